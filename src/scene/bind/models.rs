//! Gives each model that the scene shows its side files, and a macro that reads them.

use std::collections::HashMap;
use std::ptr;

use xxhash_rust::xxh3::xxh3_64;

use super::trajectories;
use crate::diagnostic::{Diagnostic, Problems};
use crate::scene::edits::{Edits, quoted_path};
use crate::scene::fill::{Fill, value_of};
use crate::scene::models::{
    ModelTextures, TINT_NAME, declare_rigid, deforms, faces, identifier, instanced,
};
use crate::source::Sources;
use crate::timeline::{Graph, ModelId, ModelInstance, Probe, Quantity, Query};

/// The models and trajectories that the templates leave out, which are shown at the scene's end.
pub fn unplaced(graph: &Graph, template_queries: &[Query]) -> Vec<Query> {
    let mut models = trajectories::unplaced(graph, template_queries);
    for (id, instance) in graph.models.iter_enumerated() {
        let name = &graph.bones[instance.carrier].bone.name;
        if queries_about_figure(graph, template_queries, name).is_empty() {
            models.push(Query::Model(id));
        }
    }
    models
}

/// Declares each model that the templates show, and each that is [`unplaced`].
pub fn declare(
    sources: &Sources,
    graph: &Graph,
    template_queries: &[Query],
    edits: &mut Edits,
    problems: &mut Problems,
) {
    for (id, instance) in graph.models.iter_enumerated() {
        let name = &graph.bones[instance.carrier].bone.name;
        let own_queries = queries_about_figure(graph, template_queries, name);

        if !own_queries.is_empty() && !template_queries.contains(&Query::Model(id)) {
            if !own_queries.iter().any(|query| matches!(query, Query::Figure(_))) {
                let message =
                    format!("the template uses the bones of `{name}`, but never shows it");
                let hint = format!("add `object {{ {name}.model }}`");
                problems.push(Diagnostic::warning(message).at(instance.span).help(hint));
            }
            continue;
        }
        ModelFiles { id, instance, name, sources, edits }.declare();
    }
}

/// The queries that show the figure with this name, or that are about any of its bones.
fn queries_about_figure(graph: &Graph, queries: &[Query], name: &str) -> Vec<Query> {
    let mut found = Vec::new();
    for &query in queries {
        let is_of_whole =
            matches!(query, Query::Value(Probe { quantity: Quantity::Figure(..), .. }));
        if !is_of_whole
            && query.track().is_none()
            && graph.subject_of(query).split('.').next() == Some(name)
        {
            found.push(query);
        }
    }
    found
}

/// Adds the side files of one model to a scene.
struct ModelFiles<'a> {
    id: ModelId,
    instance: &'a ModelInstance,
    name: &'a str,
    sources: &'a Sources,
    edits: &'a mut Edits,
}

impl ModelFiles<'_> {
    /// Defines the macro that shows the model. It reads the files when it is first called, so that
    /// the scene's gamma and defaults apply to them.
    fn declare(&mut self) {
        let fixed_path = self.add_fixed_file();
        let pose_path = self.add_pose_file();

        let show = identifier(self.id, "Model", 0);
        let posed = identifier(self.id, "Posed", 0);
        let is_read = identifier(self.id, "Is_Read", 0);
        let mut fills = vec![Fill::Text(format!(
            "#declare {is_read} = 0; #macro {show}() #if (!{is_read}) #declare {is_read} = 1; "
        ))];
        fills.extend(declare_tint(self.instance));
        fills.push(Fill::text("#include "));
        fills.extend(fixed_path);
        fills.push(Fill::text(" #include "));
        fills.extend(pose_path);
        fills.push(Fill::Text(format!(" #end object {{ {posed} }} #end ")));
        self.edits.prepend(fills);
    }

    /// Adds the file of all that no pose changes: the materials, the rigid meshes, and the paths of
    /// the images and of the deforming meshes' faces.
    fn add_fixed_file(&mut self) -> Vec<Fill> {
        let model = &self.instance.model;
        let mut textures = ModelTextures::new(self.id, self.instance);
        let mut path_declarations = Vec::new();
        let mut meshes = Vec::new();
        // Several nodes may share a mesh, which is written only once.
        let mut mesh_names = HashMap::new();

        for (number, (node, part)) in model.parts(&self.instance.hidden).enumerate() {
            let look = textures.declare_for(part);
            let part_name = identifier(self.id, "Part", number);
            if deforms(&model.nodes[node], part) {
                let path = self.add_file(
                    "_faces.inc",
                    Vec::new(),
                    faces(part, &look, &look.material_code),
                );
                path_declarations.extend(declare_path(&part_name, path));
                continue;
            }

            let instances = &model.nodes[node].instances;
            let mesh_name = if instances.is_empty() {
                part_name.clone()
            } else {
                identifier(self.id, "Copied", number)
            };

            match mesh_names.insert(ptr::from_ref(part), mesh_name.clone()) {
                Some(earlier) => meshes
                    .extend(format!("#declare {mesh_name} = object {{ {earlier} }}\n").bytes()),
                None => meshes.extend(declare_rigid(&mesh_name, part, &look, &look.material_code)),
            }
            if !instances.is_empty() {
                meshes.extend(
                    format!("#declare {part_name} = {}", instanced(&mesh_name, instances)).bytes(),
                );
            }
        }

        let looks = textures.declarations.code();
        for image in textures.declarations.images {
            let path = self.add_file(".png", Vec::new(), image.png);
            path_declarations.extend(declare_path(&image.path_name, path));
        }
        self.add_file(".inc", path_declarations, [looks.as_bytes(), &meshes].concat())
    }

    /// Adds the file of the posed meshes. Its name must change with all else that its text is made
    /// from, so it ends with a comment that has the hashes of those things.
    fn add_pose_file(&mut self) -> Vec<Fill> {
        let mut choices: Vec<u8> = self.instance.hidden.iter().copied().map(u8::from).collect();
        choices.extend(self.instance.size.to_le_bytes());
        choices.extend(self.id.raw().to_le_bytes());
        if !self.instance.lamps.is_empty() {
            choices.extend(b"lights");
        }

        let fingerprint = self.instance.model.fingerprint;
        let comment = format!("// {fingerprint:032x}{:016x}\n", xxh3_64(&choices));
        self.add_file("_pose.inc", vec![Fill::Pose(self.id)], comment.into_bytes())
    }

    /// Adds a side file that has `fills` and then `bytes`, and returns the fills of its quoted path.
    fn add_file(&mut self, name_ending: &str, fills: Vec<Fill>, bytes: Vec<u8>) -> Vec<Fill> {
        let name = format!("{}{name_ending}", self.name);
        let source = self.sources.add_bytes(name.as_ref(), bytes);
        self.edits.file_mut(&source).is_generated = true;
        self.edits.insert(&source, 0, fills);
        quoted_path(Fill::SideName(source.id))
    }
}

fn declare_path(identifier: &str, path: Vec<Fill>) -> Vec<Fill> {
    let mut fills = vec![Fill::Text(format!("#declare {identifier} = "))];
    fills.extend(path);
    fills.push(Fill::text(";\n"));
    fills
}

/// The declaration that a tinted model's textures read. A number becomes a grey.
fn declare_tint(instance: &ModelInstance) -> Vec<Fill> {
    let Some(tint) = instance.tint else { return Vec::new() };
    vec![
        Fill::Text(format!("#declare {TINT_NAME} = <1, 1, 1> * ")),
        Fill::guarded(value_of(tint)),
        Fill::text("; "),
    ]
}
