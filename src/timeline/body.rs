//! One BODY line: what it shows, its shape, and what moves it until it flies free.

use glam::DVec3;
use index_vec::IndexVec;

use super::ids::{ModelId, TrackId};
use crate::math::{Order, Transform, Value};
use crate::physics::{BodyOptions, Role};
use crate::rig::BoneId;
use crate::script::Name;
use crate::source::Spanned;
use crate::space::{CollisionShape, ObjectName};

/// A body is a bone, which a simulation places. The bone's deformation takes the body's shape to the
/// world.
#[derive(Debug)]
pub struct Body {
    pub name: Name,
    pub bone: BoneId,
    pub subject: BodySubject,
    /// This is `None` until the scene has been measured.
    pub shape: Option<CollisionShape>,
    /// The centre of mass, in the shape's space.
    pub(super) center: DVec3,
    /// Its time is in the script's frames.
    pub role: Role<f64>,
    /// Whether the script has it follow its animation for any time.
    pub(super) is_meant_to_follow: bool,
    pub(super) options: BodyOptions,
    pub(super) movement: Movement,
    /// Whether it is a driven model whose clips carry its shape along the ground.
    pub(super) walks: bool,
}

#[derive(Debug)]
pub enum BodySubject {
    /// An object of the scene, where that shows it.
    Object(Spanned<ObjectName>),
    /// A new copy of a declared object.
    Copy(Name),
    Model(ModelId),
}

/// What a body's own line and then its MOVE lines do to it.
#[derive(Debug)]
pub struct Movement {
    pub placement: Transform,
    /// The point that it turns about, before it is placed, if it has no `pivot`.
    pub middle: DVec3,
    pub pivot: Option<TrackId>,
    pub scale: Option<TrackId>,
    pub rotate: Option<TrackId>,
    pub translate: Option<TrackId>,
    /// The bone that carries it, after all of that.
    pub carrier: Option<BoneId>,
}

impl Movement {
    pub fn new(placement: Transform, middle: DVec3) -> Self {
        Self {
            placement,
            middle,
            pivot: None,
            scale: None,
            rotate: None,
            translate: None,
            carrier: None,
        }
    }

    pub fn tracks(&self) -> [Option<TrackId>; 4] {
        [self.pivot, self.scale, self.rotate, self.translate]
    }

    /// All of it but the carrier's part.
    pub fn transform(&self, values: &IndexVec<TrackId, Value>) -> Transform {
        let [pivot, scale, rotate, translate] =
            self.tracks().map(|track| Some(values[track?].to_vec3()));
        let pivot = pivot.unwrap_or_else(|| self.placement.point(self.middle));
        let scale = scale.map_or(1.0, |scale| scale.x);
        let rotation = Order::XYZ.rotation(rotate.unwrap_or_default());
        let translation = pivot - rotation * pivot * scale + translate.unwrap_or_default();
        Transform { scale, rotation, translation }.after(&self.placement)
    }
}

/// What a simulation says of a body at one time, besides its place.
#[derive(Clone, Copy, Debug, Default)]
pub struct BodyReading {
    pub velocity: DVec3,
    pub impact: f64,
}
