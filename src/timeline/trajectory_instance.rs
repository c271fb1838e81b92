//! One TRAJECTORY line: a trajectory with its look, its axes and the track that plays it.

use std::sync::Arc;

use glam::{DMat3, DVec3};

use super::ids::TrackId;
use crate::rig::BoneId;
use crate::trajectory::{Look, Playhead, Trajectory};

/// A trajectory as one line shows it. Several lines may share the trajectory itself.
#[derive(Debug)]
pub struct TrajectoryInstance {
    pub trajectory: Arc<Trajectory>,
    pub look: Look,
    /// The scene's units in one of the file's.
    pub unit: f64,
    /// Takes a direction from the file's axes to the carrier's.
    pub axes: DMat3,
    /// The bone that carries it.
    pub carrier: BoneId,
    /// The track of the place among the steps that is shown, counted from 1.
    pub(super) index: TrackId,
}

impl TrajectoryInstance {
    /// Takes a point from the file's axes and units to the carrier's.
    pub fn to_carrier(&self, point: DVec3) -> DVec3 {
        self.axes * point * self.unit
    }

    /// An atom's position in the carrier's frame. It is NaN if the file can no longer be read.
    pub(super) fn position(&self, id: u64, playhead: Playhead) -> DVec3 {
        let placed = self.trajectory.atom_at(id, playhead);
        placed.map_or(DVec3::NAN, |placed| self.to_carrier(placed.atom.position))
    }

    pub(super) fn presence(&self, id: u64, playhead: Playhead) -> f64 {
        self.trajectory.atom_at(id, playhead).map_or(f64::NAN, |placed| placed.presence)
    }

    /// The corners of a shape that holds all of its steps, in the carrier's frame.
    pub(super) fn corners(&self) -> Vec<DVec3> {
        let corners = self.look.envelope(&self.trajectory).corners();
        corners.into_iter().map(|corner| self.to_carrier(corner)).collect()
    }

    /// All that decides how it is drawn, besides the steps themselves.
    pub fn signature(&self) -> String {
        format!("{} {:?} {}", self.look.signature(&self.trajectory), self.axes, self.unit)
    }
}
