//! One MODEL line: a model with its size, its bones and the tracks of its morphs.

use std::sync::Arc;

use super::crowd::Membership;
use super::ids::{ClipId, TrackId};
use crate::model::{ExposedLamp, Model};
use crate::rig::BoneId;
use crate::source::{Span, Spanned};
use crate::space::{Ground, ObjectName};

/// A model as one MODEL line shows it. Several lines may share the model itself.
#[derive(Debug)]
pub struct ModelInstance {
    pub span: Span,
    pub model: Arc<Model>,
    /// For each node, whether it is left out.
    pub hidden: Vec<bool>,
    /// The longest side of the box around it, in the scene's units.
    pub size: f64,
    /// The scene's units in one of the file's.
    pub unit: f64,
    /// The track of the colour or the grey by which its own colours are multiplied.
    pub tint: Option<TrackId>,
    /// The lamps that it brings into the scene.
    pub lamps: Vec<ExposedLamp>,
    pub(super) ground: Option<ModelGround>,
    /// How many poses each of its loops is sampled at, if the line says.
    pub(super) pose_count: Option<Spanned<u32>>,
    pub(super) membership: Option<Membership>,
    /// The bone that carries it. The bones of its nodes follow this one, in order.
    pub carrier: BoneId,
    /// The source of its poses.
    pub(super) clip: ClipId,
    /// For each of a pose's morph weights, the track that overrules it.
    pub(super) morphs: Vec<Option<TrackId>>,
}

/// What a model stands on.
#[derive(Debug)]
pub struct ModelGround {
    pub object: Spanned<ObjectName>,
    pub surface: Arc<Ground>,
    /// The height of the model's lowest point at rest, in figure space.
    pub sole_height: f64,
}

impl ModelInstance {
    /// The bone of each node.
    pub fn bones(&self) -> impl Iterator<Item = BoneId> + use<> {
        let first = self.carrier + 1;
        (0..self.model.nodes.len()).map(move |node| first + node)
    }
}
