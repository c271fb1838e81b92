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

use crate::math::Trs;

#[derive(Debug, Default)]
pub struct Model {
    /// Each comes after its parent.
    pub nodes: Vec<Node>,
    pub meshes: Vec<Vec<Primitive>>,
    /// For each skin, its nodes, each with the transform from the mesh to that node.
    skins: Vec<Vec<(usize, DAffine3)>>,
    pub animations: Vec<Animation>,
    /// `None` for any that is not used, or could not be read.
    pub images: Vec<Option<Image>>,
    /// A hash of all that its shapes come from.
    pub fingerprint: u128,
    /// The file's own pose.
    pub rest: Pose,
    /// The name of each of a pose's weights. Meshes may share one.
    pub morphs: Vec<String>,
}

#[derive(Debug)]
pub struct Node {
    /// A POV-Ray identifier that no other has.
    pub name: String,
    pub written_name: String,
    pub parent: Option<usize>,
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

#[derive(Clone, Debug, Default)]
pub struct Pose {
    /// From each joint to its parent.
    pub joints: Vec<Trs>,
    pub weights: Vec<f64>,
}

impl Model {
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
        let mut worlds: Vec<DAffine3> = Vec::new();
        for (node, local) in self.nodes.iter().zip(&self.rest.joints) {
            worlds.push(
                node.parent.map_or(DAffine3::IDENTITY, |parent| worlds[parent]) * local.affine(),
            );
        }
        let (mut low, mut high) = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        for (index, part) in self.parts(hidden) {
            let node = &self.nodes[index];
            part.deform(
                &self.rest.weights[node.weights.clone()],
                &self.joint_transforms(node, &worlds),
                &worlds[index],
                |point, _| (low, high) = (low.min(point), high.max(point)),
            );
        }
        (high - low).max(DVec3::ZERO)
    }
}
