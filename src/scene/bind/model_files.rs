//! Adds a model's side files to a scene. Each public method returns the code that reads its files.

use std::collections::HashMap;
use std::ptr;

use xxhash_rust::xxh3::xxh3_64;

use crate::scene::edits::{Edits, quoted_path};
use crate::scene::fill::Fill;
use crate::scene::models::{
    ModelTextures, crowd_pose_code, declare_rigid, deforms, faces, identifier, instanced,
};
use crate::source::Sources;
use crate::timeline::{Crowd, Graph, ModelId, ModelInstance};

pub struct ModelFiles<'a> {
    id: ModelId,
    instance: &'a ModelInstance,
    graph: &'a Graph,
    sources: &'a Sources,
    edits: &'a mut Edits,
}

/// All that no pose changes.
struct FixedCode {
    /// The declarations of the paths of the images, and of the deforming meshes' faces.
    paths: Vec<Fill>,
    /// The declarations of the textures and of the rigid meshes.
    declarations: Vec<u8>,
    /// The declarations that a crowd must run again for each tint.
    materials: String,
}

impl<'a> ModelFiles<'a> {
    pub fn new(id: ModelId, graph: &'a Graph, sources: &'a Sources, edits: &'a mut Edits) -> Self {
        Self { id, instance: &graph.models[id], graph, sources, edits }
    }

    /// Adds all that no pose changes, for a model that is in no crowd.
    pub fn add_fixed(&mut self) -> Vec<Fill> {
        let fixed = self.fixed_code();
        include(self.add_file(".inc", fixed.paths, fixed.declarations))
    }

    /// Adds all that a crowd shares. The model must be its first member.
    pub fn add_for_crowd(&mut self, crowd: &Crowd) -> Vec<Fill> {
        let mut fixed = self.fixed_code();
        for (index, pose) in self.graph.poses_of(crowd).iter().enumerate() {
            let code = crowd_pose_code(self.id, self.instance, index, pose);
            let path = self.add_file("_shared.inc", Vec::new(), code);
            fixed.paths.extend(declare_path(&identifier(self.id, "Pose", index), path));
        }

        let is_read = identifier(self.id, "Is_Crowd_Read", 0);
        let mut reading = vec![Fill::Text(format!("#ifndef ({is_read}) #declare {is_read} = 1; "))];
        reading.extend(include(self.add_file(".inc", fixed.paths, fixed.declarations)));
        if self.instance.tint.is_some() {
            reading.push(Fill::text("#else "));
            reading.extend(include(self.add_file(
                "_materials.inc",
                Vec::new(),
                fixed.materials.into_bytes(),
            )));
        }
        reading.push(Fill::text("#end "));
        reading
    }

    /// Adds the file of the posed meshes. Its name must change with all else that its text is made
    /// from, so it ends with a comment that has the hashes of those things.
    pub fn add_pose(&mut self) -> Vec<Fill> {
        let mut choices: Vec<u8> = self.instance.hidden.iter().copied().map(u8::from).collect();
        choices.extend(self.instance.size.to_le_bytes());
        choices.extend(self.id.raw().to_le_bytes());
        if !self.instance.lamps.is_empty() {
            choices.extend(b"lights");
        }
        if let Some(crowd) = self.graph.crowd_of(self.id) {
            choices.extend(crowd.first_member.raw().to_le_bytes());
        }
        let fingerprint = self.instance.model.fingerprint;
        let comment = format!("// {fingerprint:032x}{:016x}\n", xxh3_64(&choices));
        include(self.add_file("_pose.inc", vec![Fill::Pose(self.id)], comment.into_bytes()))
    }

    fn fixed_code(&mut self) -> FixedCode {
        let model = &self.instance.model;
        let is_in_crowd = self.graph.crowd_of(self.id).is_some();
        let mut textures = ModelTextures::new(self.id, self.instance);
        let mut paths = Vec::new();
        let mut materials = String::new();
        let mut meshes = Vec::new();
        // Several nodes may share a mesh, which is written only once.
        let mut mesh_names = HashMap::new();

        for (number, (node, part)) in model.parts(&self.instance.hidden).enumerate() {
            let node = &model.nodes[node];
            let look = textures.declare_for(part);
            let mut own_material = look.material_code.as_str();
            if is_in_crowd {
                materials += &format!(
                    "#declare {} = material {{ {own_material} }}\n",
                    identifier(self.id, "Material", number)
                );
                own_material = "";
            }

            let part_name = identifier(self.id, "Part", number);
            if deforms(node, part) {
                let path =
                    self.add_file("_faces.inc", Vec::new(), faces(part, &look, own_material));
                paths.extend(declare_path(&part_name, path));
                continue;
            }

            let name = identifier(
                self.id,
                if node.instances.is_empty() { "Part" } else { "Copied" },
                number,
            );
            match mesh_names.insert(ptr::from_ref(part), name.clone()) {
                Some(earlier) => {
                    meshes.extend(format!("#declare {name} = object {{ {earlier} }}\n").bytes())
                }
                None => meshes.extend(declare_rigid(&name, part, &look, own_material)),
            }
            if !node.instances.is_empty() {
                meshes.extend(
                    format!("#declare {part_name} = {}", instanced(&name, &node.instances)).bytes(),
                );
            }
        }

        let looks = textures.declarations;
        let declarations = [looks.code().as_bytes(), materials.as_bytes(), &meshes].concat();
        let materials = looks.texture_code() + &materials;
        for image in looks.images {
            let path = self.add_file(".png", Vec::new(), image.png);
            paths.extend(declare_path(&image.path_name, path));
        }
        FixedCode { paths, declarations, materials }
    }

    /// Adds a side file that has `fills` and then `bytes`, and returns the fills of its quoted path.
    fn add_file(&mut self, name_ending: &str, fills: Vec<Fill>, bytes: Vec<u8>) -> Vec<Fill> {
        let name = format!("{}{name_ending}", self.graph.bones[self.instance.carrier].bone.name);
        let source = self.sources.add_bytes(name.as_ref(), bytes);
        self.edits.file_mut(&source).is_generated = true;
        self.edits.insert(&source, 0, fills);
        quoted_path(Fill::SideName(source.id))
    }
}

fn include(path: Vec<Fill>) -> Vec<Fill> {
    [vec![Fill::text("#include ")], path, vec![Fill::text(" ")]].concat()
}

fn declare_path(identifier: &str, path: Vec<Fill>) -> Vec<Fill> {
    [vec![Fill::Text(format!("#declare {identifier} = "))], path, vec![Fill::text(";\n")]].concat()
}
