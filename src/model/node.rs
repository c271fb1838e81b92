//! What the joints of a model's skeleton carry.

use std::ops::Range;

use glam::DAffine3;

use super::lamp::Lamp;

/// The most nodes that a model may have.
pub const MAX_NODES: usize = 20_000;

/// What one joint of a model's skeleton carries.
#[derive(Debug)]
pub struct Node {
    /// The name as the file has it. The joint's name is an identifier made from this.
    pub written_name: String,
    /// Whether a skin follows the node.
    pub is_skin_joint: bool,
    /// The index of its mesh. A node that is not in the file's scene has none.
    pub mesh: Option<usize>,
    /// The index of the skin that moves its mesh.
    pub skin: Option<usize>,
    /// If its mesh is shown many times, the transform from each copy to the node. No skin or morph
    /// moves such copies.
    pub instances: Vec<DAffine3>,
    /// Which of a pose's morph weights are its mesh's.
    pub morph_weights: Range<usize>,
    /// The projection of its camera, if it has one.
    pub lens: Option<Lens>,
    /// Its lamp. A node that is not in the file's scene has none.
    pub lamp: Option<Lamp>,
}

/// A camera's projection.
#[derive(Clone, Copy, Debug)]
pub enum Lens {
    /// A perspective view that is this many radians high.
    Perspective(f64),
    /// An orthographic view that is this many of the file's units high.
    Orthographic(f64),
}

/// One of the nodes that a skin follows.
#[derive(Debug)]
pub struct SkinJoint {
    pub node: usize,
    /// The inverse bind matrix, which takes the mesh's space to the joint's.
    pub mesh_to_joint: DAffine3,
}
