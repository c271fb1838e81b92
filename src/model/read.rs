//! From a glTF file to a model in which every reference holds.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};
use serde_json::Value as Json;

use super::container::Container;
use super::schema::{self, item};
use super::{Animation, Image, Lens, Material, Model, Node, Primitive};
use crate::diagnostic::{Diagnostic, Severity};
use crate::files::{name_of, read_limited};
use crate::skeleton::{Joint, JointPose, tidy_names};
use crate::source::{LARGEST_SOURCE, Sources};

const MOST_NODES: usize = 20_000;

pub fn is_model(name: &str) -> bool {
    [".glb", ".gltf", ".vrm"].iter().any(|ending| name.to_ascii_lowercase().ends_with(ending))
}

/// Unless the axes are to stay `raw`, z is negated. Also returns what the user should know.
pub fn read(
    sources: &Sources,
    path: &Path,
    raw: bool,
) -> Result<(Model, Vec<Diagnostic>), Diagnostic> {
    sources.look_for(path);
    let read = || {
        let bytes = read_limited(path, LARGEST_SOURCE)?;
        let container = Container::open(&bytes, path, sources)?;
        let left_out = container.ignored_extensions().cloned().collect();
        let mut reader = Reader {
            container: &container,
            mirror: DVec3::new(1.0, 1.0, if raw { 1.0 } else { -1.0 }),
            model: Model::default(),
            left_out,
        };
        reader.model.fingerprint = container.fingerprint(&bytes) ^ u128::from(raw);
        reader.read_meshes()?;
        let places = reader.read_nodes()?;
        reader.read_skins(&places)?;
        reader.model.mark_bones();
        for (index, written) in container.root.animations.iter().enumerate() {
            let animation =
                Animation::read(&container, written, &reader.model.nodes, &places, reader.mirror);
            reader.model.animations.push(animation.with_context(|| format!("animation {index}"))?);
        }
        let mut remarks = reader.read_images();
        if !reader.left_out.is_empty() {
            let list = reader.left_out.into_iter().collect::<Vec<_>>().join(", ");
            remarks.push(Diagnostic::new(
                Severity::Note,
                format!("{} is shown without its {list}", name_of(path)),
            ));
        }
        anyhow::Ok((reader.model, remarks))
    };
    read().map_err(|error| {
        Diagnostic::error(format!("cannot read the model {}: {error:#}", path.display()))
    })
}

struct Reader<'a> {
    container: &'a Container<'a>,
    mirror: DVec3,
    model: Model,
    left_out: BTreeSet<String>,
}

fn lens(camera: &Json) -> Option<Lens> {
    let positive = |json: &Json| json.as_f64().filter(|number| *number > 1e-9);
    let perspective =
        positive(&camera["perspective"]["yfov"]).map(|angle| Lens::Perspective(angle.min(3.1)));
    perspective
        .or_else(|| Some(Lens::Orthographic(2.0 * positive(&camera["orthographic"]["ymag"])?)))
}

impl Reader<'_> {
    fn mirrored(&self, columns: &[f64]) -> DAffine3 {
        let mirror = DAffine3::from_scale(self.mirror);
        mirror * DAffine3::from_mat4(DMat4::from_cols_slice(columns)) * mirror
    }

    fn rest_of(&self, node: &schema::Node) -> JointPose {
        let unit = |parts: DVec4| DQuat::from_vec4(parts.normalize_or(DVec4::W));
        if let Some(matrix) = node.matrix.map(|columns| self.mirrored(&columns)) {
            let is_flat = matrix.matrix3.determinant() == 0.0;
            let (scale, rotation, _) =
                if is_flat { Default::default() } else { matrix.to_scale_rotation_translation() };
            return JointPose {
                translation: matrix.translation,
                rotation: unit(rotation.into()),
                scale,
                tail: DVec3::ZERO,
            };
        }
        let rotation =
            node.rotation.map_or(DVec4::W, DVec4::from) * (self.mirror * self.mirror.z).extend(1.0);
        JointPose {
            translation: DVec3::from(node.translation) * self.mirror,
            rotation: unit(rotation),
            scale: node.scale.map_or(DVec3::ONE, DVec3::from),
            tail: DVec3::ZERO,
        }
    }

    fn read_meshes(&mut self) -> Result<()> {
        let root = &self.container.root;
        for (index, mesh) in root.meshes.iter().enumerate() {
            let mut primitives = Vec::new();
            for written in &mesh.primitives {
                let json = written
                    .material
                    .map_or(Ok(&Json::Null), |index| item(&root.materials, index, "material"))?;
                let material = Material::read(root, json, &mut self.left_out);
                let primitive = Primitive::read(self.container, written, material, self.mirror)
                    .with_context(|| format!("mesh {index}"))?;
                self.left_out.extend(
                    written.mode.is_some_and(|mode| mode < 4).then(|| "points and lines".into()),
                );
                let is_tinted = material.uv.is_some()
                    && primitive.colours.iter().any(|colour| *colour != DVec4::ONE);
                self.left_out.extend(is_tinted.then(|| "vertex colours on textured parts".into()));
                primitives.push(primitive);
            }
            self.model.meshes.push(primitives);
        }
        Ok(())
    }

    /// Returns the place of each of the file's nodes.
    fn read_nodes(&mut self) -> Result<Vec<usize>> {
        let root = &self.container.root;
        ensure!(!root.nodes.is_empty(), "it has no nodes");
        ensure!(root.nodes.len() <= MOST_NODES, "it has more than the limit of {MOST_NODES} nodes");
        let mut parents = vec![None; root.nodes.len()];
        for (parent, &child) in root
            .nodes
            .iter()
            .enumerate()
            .flat_map(|(parent, node)| node.children.iter().map(move |child| (parent, child)))
        {
            ensure!(item(&parents, child, "node")?.is_none(), "node {child} has two parents");
            parents[child] = Some(parent);
        }
        let scene = root.scenes.get(root.scene.unwrap_or(0));
        let roots = (0..parents.len()).rev().filter(|&node| parents[node].is_none());
        let mut pending: Vec<(usize, bool)> = roots
            .map(|node| (node, scene.is_none_or(|scene| scene.nodes.contains(&node))))
            .collect();
        let mut places = vec![0; parents.len()];
        while let Some((index, is_shown)) = pending.pop() {
            let written = &root.nodes[index];
            places[index] = self.model.nodes.len();
            pending.extend(written.children.iter().rev().map(|&child| (child, is_shown)));
            let first_weight = self.model.morphs.len();
            written.mesh.map_or(Ok(()), |mesh| self.add_morphs(written, mesh))?;
            let name =
                if written.name.is_empty() { format!("Node{index}") } else { written.name.clone() };
            let parent = parents[index].map(|parent| places[parent]);
            self.model.skeleton.push(Joint { name, parent, is_bone: true }, self.rest_of(written));
            self.model.nodes.push(Node {
                written_name: written.name.clone(),
                is_joint: false,
                mesh: written.mesh.filter(|_| is_shown),
                skin: written.skin,
                weights: first_weight..self.model.morphs.len(),
                lens: written.camera.and_then(|camera| lens(root.cameras.get(camera)?)),
            });
        }
        ensure!(
            self.model.nodes.len() == parents.len(),
            "some of its nodes are their own ancestors"
        );
        let is_sound = |joint: &JointPose| {
            joint.translation.abs().max(joint.scale.abs()).cmple(DVec3::splat(1e30)).all()
        };
        ensure!(
            self.model.skeleton.rest.joints.iter().all(is_sound),
            "a node's transform is beyond 1e30"
        );
        Ok(places)
    }

    fn add_morphs(&mut self, node: &schema::Node, index: usize) -> Result<()> {
        let mesh = item(&self.container.root.meshes, index, "mesh")?;
        let count =
            mesh.primitives.iter().map(|primitive| primitive.targets.len()).max().unwrap_or(0);
        self.container.spend(count, 16)?;
        let name = |target: usize| {
            mesh.extras["targetNames"][target]
                .as_str()
                .map_or_else(|| format!("Target{}", target + 1), str::to_owned)
        };
        let mut names: Vec<String> = (0..count).map(name).collect();
        tidy_names(names.iter_mut().collect(), count);
        self.model.morphs.extend(names);
        self.model.skeleton.rest.morph_weights.extend((0..count).map(|target| {
            node.weights.get(target).or(mesh.weights.get(target)).copied().unwrap_or(0.0)
        }));
        Ok(())
    }

    fn read_skins(&mut self, places: &[usize]) -> Result<()> {
        for (index, skin) in self.container.root.skins.iter().enumerate() {
            let binds = skin
                .inverse_bind_matrices
                .map(|accessor| self.container.numbers(accessor))
                .transpose()?;
            ensure!(
                binds
                    .as_ref()
                    .is_none_or(|binds| binds.width == 16 && binds.count() >= skin.joints.len()),
                "skin {index} has too few matrices"
            );
            let mut joints = Vec::new();
            for (number, &joint) in skin.joints.iter().enumerate() {
                let node = *item(places, joint, "node")?;
                self.model.nodes[node].is_joint = true;
                joints.push((
                    node,
                    binds.as_ref().map_or(DAffine3::IDENTITY, |binds| {
                        self.mirrored(&binds.values[16 * number..])
                    }),
                ));
            }
            self.model.skins.push(joints);
        }
        for (node, skin) in self.model.nodes.iter().filter_map(|node| Some((node, node.skin?))) {
            let needed = node
                .mesh
                .iter()
                .flat_map(|&mesh| &self.model.meshes[mesh])
                .map(Primitive::joints_needed)
                .max();
            ensure!(
                needed <= Some(item(&self.model.skins, skin, "skin")?.len()),
                "skin {skin} has too few joints"
            );
        }
        // Of two with one name, the first keeps it.
        let mut nodes: Vec<(&Node, &mut Joint)> =
            self.model.nodes.iter().zip(&mut self.model.skeleton.joints).collect();
        nodes.sort_by_key(|(node, _)| (!node.is_joint, node.mesh.is_some()));
        let joints = nodes.iter().filter(|(node, _)| node.is_joint).count();
        tidy_names(
            nodes.into_iter().map(|(_, joint)| &mut joint.name).collect(),
            if joints == 0 { usize::MAX } else { joints },
        );
        Ok(())
    }

    fn read_images(&mut self) -> Vec<Diagnostic> {
        let materials = self.model.meshes.iter().flatten().map(|primitive| &primitive.material);
        let used: BTreeSet<usize> = materials
            .flat_map(|material| [material.texture, material.emission_texture])
            .flatten()
            .map(|texture| texture.image)
            .collect();
        let mut warnings = Vec::new();
        for (index, image) in self.container.root.images.iter().enumerate() {
            let decode = || match (&image.uri, image.buffer_view) {
                (Some(uri), _) => Image::decode(&self.container.fetch(uri)?),
                (None, view) => {
                    Image::decode(self.container.view(view.context("it has no data")?)?)
                }
            };
            let warn = |error| {
                warnings.push(Diagnostic::warning(format!(
                    "the model's image {index} is left out: {error:#}"
                )))
            };
            self.model
                .images
                .push(used.contains(&index).then(|| decode().map_err(warn).ok()).flatten());
        }
        warnings
    }
}
