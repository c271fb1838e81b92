//! Models: a skeleton of nodes, with meshes, materials and animations, in the file's units.
//!
//! Every index in a [`Model`] is in range, because its reader has checked it. Only `gltf` and
//! `mesh_file` know formats; the other files describe a model whatever it was read from.

mod animation;
mod axes;
mod controls;
mod gltf;
mod image;
mod lamp;
mod material;
mod mesh;
mod mesh_file;
mod node;
mod pixels;
mod sides;
mod spring_bones;
mod tiling;
mod triangle_mesh;

use std::path::Path;

pub use animation::ModelAnimation;
pub use axes::{ModelAxes, UpAxis};
use glam::{DAffine3, DQuat, DVec3};
pub use image::TextureImage;
pub use lamp::{ExposedLamp, LampKind};
pub use material::{AlphaMode, Material, Texture};
pub use mesh::{Primitive, with_thickness};
use mesh_file::MeshFormat;
use node::SkinJoint;
pub use node::{Lens, Node};
pub use sides::{BackFaces, front_directions};
pub use spring_bones::{Capsule, SpringBone};
pub use tiling::ImageLayout;
use xxhash_rust::xxh3::Xxh3Default;

use crate::diagnostic::Diagnostic;
use crate::file_type::FileType;
use crate::skeleton::{Skeleton, aliases_of};
use crate::source::Sources;

/// Reads a model, and stands it upright. It and every file that it names are noted in `sources`.
///
/// `up` overrules the axis that is usually upward in that type of file.
pub fn read_model(
    sources: &Sources,
    path: &Path,
    axes: ModelAxes,
    up: Option<UpAxis>,
) -> Result<LoadedModel, Diagnostic> {
    sources.look_for(path);
    let file_type = FileType::from_name(path);
    let read = match file_type {
        Some(FileType::Stl) => mesh_file::read(sources, path, MeshFormat::Stl, axes),
        Some(FileType::Obj) => mesh_file::read(sources, path, MeshFormat::Obj, axes),
        Some(FileType::Ply) => mesh_file::read(sources, path, MeshFormat::Ply, axes),
        _ => gltf::read(sources, path, axes),
    };
    let mut loaded = read.map_err(|error| {
        Diagnostic::error(format!("cannot read the model {}: {error:#}", path.display()))
    })?;

    loaded.model.add_aliases();

    let usual_up = if file_type == Some(FileType::Stl) { UpAxis::Z } else { UpAxis::Y };
    if up.unwrap_or(usual_up) == UpAxis::Z {
        loaded.model.rotate(axes.z_to_y());
    }
    Ok(loaded)
}

/// A model that has just been read.
pub struct LoadedModel {
    pub model: Model,
    /// The warnings and notes about what is left out of its looks.
    pub remarks: Vec<Diagnostic>,
}

/// All that kf takes from a model's file.
#[derive(Debug)]
pub struct Model {
    /// A joint for each node, in the file's units. Its rest pose is the file's own pose.
    pub skeleton: Skeleton,
    /// What each joint of the skeleton carries.
    pub nodes: Vec<Node>,
    /// The primitives of each mesh.
    pub meshes: Vec<Vec<Primitive>>,
    /// The joints of each skin.
    skins: Vec<Vec<SkinJoint>>,
    pub animations: Vec<ModelAnimation>,
    /// A VRM's spring bones, in the order of their nodes.
    pub spring_bones: Vec<SpringBone>,
    /// The file's images, with `None` for any that is not used or could not be read.
    pub images: Vec<Option<TextureImage>>,
    /// A hash of all that the model's shapes come from.
    pub fingerprint: u128,
    /// The name of each of a pose's morph weights. Several meshes may use one name.
    pub morph_names: Vec<String>,
    /// For each morph weight, a second name if the file has it in another alphabet.
    pub morph_aliases: Vec<Option<String>>,
}

impl Model {
    fn add_aliases(&mut self) {
        let aliases = aliases_of(self.nodes.iter().map(|node| node.written_name.as_str()));
        for (node, alias) in aliases.into_iter().enumerate() {
            self.skeleton.aliases.extend(alias.map(|alias| (alias, node)));
        }
    }

    /// Rotates the whole model about the origin, with its animations.
    fn rotate(&mut self, rotation: DQuat) {
        let Skeleton { joints, rest, .. } = &mut self.skeleton;
        for (joint, pose) in joints.iter().zip(&mut rest.joints) {
            if joint.parent.is_none() {
                pose.translation = rotation * pose.translation;
                pose.rotation = rotation * pose.rotation;
            }
        }
        for animation in &mut self.animations {
            animation.rotate_roots(&self.skeleton, rotation);
        }

        let mut hasher = Xxh3Default::new();
        hasher.update(&self.fingerprint.to_le_bytes());
        hasher.update(rotation.to_array().map(f64::to_le_bytes).as_flattened());
        self.fingerprint = hasher.digest128();
    }

    /// The transform from a node's mesh to the world by way of each joint of its skin. The list is
    /// empty if it has no skin.
    pub fn joint_transforms(&self, node: &Node, nodes_to_world: &[DAffine3]) -> Vec<DAffine3> {
        let Some(skin) = node.skin else {
            return Vec::new();
        };
        self.skins[skin]
            .iter()
            .map(|joint| nodes_to_world[joint.node] * joint.mesh_to_joint)
            .collect()
    }

    /// Each primitive that is shown, with its node's index. `hidden` has a flag for each node, or
    /// is empty to show them all.
    pub fn parts<'a>(&'a self, hidden: &'a [bool]) -> impl Iterator<Item = (usize, &'a Primitive)> {
        let shown_nodes = (0..self.nodes.len()).filter(|&node| hidden.get(node) != Some(&true));
        shown_nodes
            .flat_map(|node| self.primitives_of(node).iter().map(move |part| (node, part)))
            .filter(|(_, part)| !part.triangles.is_empty())
    }

    fn primitives_of(&self, node: usize) -> &[Primitive] {
        self.nodes[node].mesh.map_or(&[], |mesh| &self.meshes[mesh])
    }

    /// The transform from each node to the world, in the file's own pose.
    fn rest_transforms(&self) -> Vec<DAffine3> {
        self.skeleton.place(&self.skeleton.rest).iter().map(|joint| joint.transform).collect()
    }

    /// The lowest and the highest corner of the parts that are shown, in the file's own pose.
    pub fn rest_bounds(&self, hidden: &[bool]) -> [DVec3; 2] {
        self.bounds(hidden, &self.rest_transforms(), &self.skeleton.rest.morph_weights)
    }

    /// The size along each axis of the parts that are shown, in the file's own pose.
    pub fn size(&self, hidden: &[bool]) -> DVec3 {
        let [low, high] = self.rest_bounds(hidden);
        (high - low).max(DVec3::ZERO)
    }

    /// The lowest and the highest corner of the box around the parts that are shown, in a pose.
    pub fn bounds(
        &self,
        hidden: &[bool],
        nodes_to_world: &[DAffine3],
        morph_weights: &[f64],
    ) -> [DVec3; 2] {
        let mut low = DVec3::INFINITY;
        let mut high = DVec3::NEG_INFINITY;
        let mut include = |point: DVec3| {
            low = low.min(point);
            high = high.max(point);
        };
        for (index, part) in self.parts(hidden) {
            let node = &self.nodes[index];
            let to_world = &nodes_to_world[index];
            if node.instances.is_empty() {
                let weights = &morph_weights[node.morph_weights.clone()];
                let joints = self.joint_transforms(node, nodes_to_world);
                part.deform(weights, &joints, to_world, |point, _| include(point));
                continue;
            }

            // There may be very many copies, so each counts only by the corners of its own box.
            let corners = part.box_corners();
            for instance in &node.instances {
                for corner in corners {
                    include(to_world.transform_point3(instance.transform_point3(corner)));
                }
            }
        }
        [low, high]
    }
}
