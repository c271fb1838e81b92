//! What the PHYSICS lines say.

use glam::DVec3;

use super::ids::TrackId;
use crate::physics::{EARTH_GRAVITY, USUAL_RATE};

#[derive(Debug)]
pub struct WorldSettings {
    pub gravity: DVec3,
    pub wind: Option<TrackId>,
    /// The steps in a second.
    pub rate: f64,
}

impl Default for WorldSettings {
    fn default() -> Self {
        Self { gravity: DVec3::new(0.0, -EARTH_GRAVITY, 0.0), wind: None, rate: USUAL_RATE }
    }
}

impl WorldSettings {
    /// The tracks that the simulation reads at every step.
    pub fn tracks(&self) -> impl Iterator<Item = TrackId> {
        self.wind.into_iter()
    }
}
