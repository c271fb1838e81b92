//! glTF models, in POV-Ray's axes and the file's units.

mod accessor;
mod animation;
mod compressed;
mod container;
mod image;
mod material;
mod mesh;
mod read;
mod schema;

use std::ops::Range;

pub use animation::Animation;
use glam::{DAffine3, DVec3};
pub use image::{Image, Tiling};
pub use material::{Alpha, Material, Texture};
pub use mesh::Primitive;
pub use read::{is_model, read};

use crate::skeleton::Skeleton;

#[derive(Debug, Default)]
pub struct Model {
    /// A joint for each node, in the file's units. Its rest pose is the file's own pose.
    pub skeleton: Skeleton,
    /// What each joint of the skeleton carries.
    pub nodes: Vec<Node>,
    pub meshes: Vec<Vec<Primitive>>,
    /// For each skin, its nodes, each with the transform from the mesh to that node.
    skins: Vec<Vec<(usize, DAffine3)>>,
    pub animations: Vec<Animation>,
    /// `None` for any that is not used, or could not be read.
    pub images: Vec<Option<Image>>,
    /// A hash of all that its shapes come from.
    pub fingerprint: u128,
    /// The name of each of a pose's weights. Meshes may share one.
    pub morphs: Vec<String>,
}

#[derive(Debug)]
pub struct Node {
    /// Its name as the file has it. Its joint's name is an identifier made from that.
    pub written_name: String,
    /// Whether a skin follows it.
    pub is_joint: bool,
    /// `None` too if it is not in the file's scene.
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    /// Its share of a pose's weights.
    pub weights: Range<usize>,
    pub lens: Option<Lens>,
}

#[derive(Clone, Copy, Debug)]
pub enum Lens {
    /// The view's height, in radians.
    Perspective(f64),
    /// Its height.
    Orthographic(f64),
}

impl Model {
    /// Decides which nodes are bones, and puts each node's tail at the mean of its child bones.
    ///
    /// With no skin, every node is a bone. Otherwise the bones are the nodes that a skin follows,
    /// and the nodes without a mesh that hang from those.
    fn mark_bones(&mut self) {
        let has_skin = self.nodes.iter().any(|node| node.is_joint);
        let Skeleton { joints, rest, .. } = &mut self.skeleton;
        let mut child_counts = vec![0.0_f64; joints.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            let parent = joints[index].parent;
            let hangs_from_bone = parent.is_some_and(|parent| joints[parent].is_bone);
            let is_bone = !has_skin || node.is_joint || (node.mesh.is_none() && hangs_from_bone);
            joints[index].is_bone = is_bone;
            if is_bone && let Some(parent) = parent {
                let child = rest.joints[index].translation;
                rest.joints[parent].tail += child;
                child_counts[parent] += 1.0;
            }
        }

        for (joint, count) in rest.joints.iter_mut().zip(child_counts) {
            joint.tail /= count.max(1.0);
        }
    }

    /// From a node's mesh to the world by way of each joint of its skin, given each node's place.
    pub fn joint_transforms(&self, node: &Node, worlds: &[DAffine3]) -> Vec<DAffine3> {
        node.skin
            .iter()
            .flat_map(|&skin| &self.skins[skin])
            .map(|(joint, bind)| worlds[*joint] * *bind)
            .collect()
    }

    /// Each primitive that is shown, with its node's number.
    pub fn parts<'a>(&'a self, hidden: &'a [bool]) -> impl Iterator<Item = (usize, &'a Primitive)> {
        let shown =
            self.nodes.iter().enumerate().filter(|&(index, _)| hidden.get(index) != Some(&true));
        let all = shown.flat_map(|(index, node)| {
            node.mesh.into_iter().flat_map(|mesh| &self.meshes[mesh]).map(move |part| (index, part))
        });
        all.filter(|(_, part)| !part.triangles.is_empty())
    }

    /// Along each axis, in the file's own pose.
    pub fn size(&self, hidden: &[bool]) -> DVec3 {
        let placed = self.skeleton.place(&self.skeleton.rest);
        let worlds: Vec<DAffine3> = placed.iter().map(|joint| joint.transform).collect();
        let (mut low, mut high) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        for (index, part) in self.parts(hidden) {
            let node = &self.nodes[index];
            part.deform(
                &self.skeleton.rest.morph_weights[node.weights.clone()],
                &self.joint_transforms(node, &worlds),
                &worlds[index],
                |point, _| (low, high) = (low.min(point), high.max(point)),
            );
        }
        (high - low).max(DVec3::ZERO)
    }
}
