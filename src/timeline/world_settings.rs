//! What a script says of its simulated world, besides the bodies.

use glam::DVec3;

use super::ids::{BodyId, TrackId};
use crate::physics::{EARTH_GRAVITY, JointRule, USUAL_RATE};

#[derive(Debug)]
pub struct WorldSettings {
    pub gravity: DVec3,
    pub wind: Option<TrackId>,
    /// The steps in a second.
    pub rate: f64,
    pub joints: Vec<Joint>,
}

#[derive(Debug)]
pub struct Joint {
    pub rule: JointRule,
    pub body: BodyId,
    /// The body that it is joined to, or `None` for the world.
    pub base: Option<BodyId>,
    pub at: Option<DVec3>,
    pub end: Option<DVec3>,
    pub motor: Option<TrackId>,
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self {
            gravity: DVec3::new(0.0, -EARTH_GRAVITY, 0.0),
            wind: None,
            rate: USUAL_RATE,
            joints: Vec::new(),
        }
    }
}
