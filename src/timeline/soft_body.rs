//! One ROPE or CLOTH line.

use super::ids::{BodyId, TrackId};
use crate::physics::ClothPins;
use crate::script::Name;
use crate::source::Spanned;

#[derive(Debug)]
pub struct SoftBody {
    pub name: Name,
    /// The points of a rope's ends, or of a cloth's corners. A rope with a loose end has only one.
    pub(super) handles: Vec<TrackId>,
    pub(super) kind: SoftKind,
}

#[derive(Debug)]
pub enum SoftKind {
    Rope {
        length: Option<Spanned<f64>>,
        radius: Option<f64>,
        /// The body that each end is tied to, if any.
        bodies: [Option<BodyId>; 2],
    },
    Cloth {
        pins: ClothPins,
        cells: u32,
    },
}
