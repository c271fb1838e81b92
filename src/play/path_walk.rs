//! Walks a clip along a path, at the clip's own pace.

use std::sync::Arc;

use glam::DVec3;

use super::gait::Gait;
use super::trimmed_clip::TrimmedClip;
use crate::curve::Route;
use crate::math::bisect;
use crate::skeleton::{Figure, Placement, Pose, yaw_of};

/// A path, and the gait of the clip that walks it.
#[derive(Debug)]
pub struct PathWalk {
    path: Arc<Route>,
    gait: Gait,
}

impl PathWalk {
    /// Returns `None` if the clip does not walk.
    pub fn new(path: Arc<Route>, clip: &TrimmedClip, figure: &Figure) -> Option<Self> {
        Some(Self { path, gait: Gait::measure(clip, figure)? })
    }

    /// The height of the path's first point.
    pub fn start_height(&self) -> f64 {
        self.path.position_at_distance(0.0).part(1)
    }

    /// The height of the path's last point.
    pub fn end_height(&self) -> f64 {
        self.path.position_at_distance(self.path.length).part(1)
    }

    /// The clip's seconds until the path ends, or until the clip does if that is sooner.
    pub fn duration(&self, clip: &TrimmedClip, figure: &Figure) -> f64 {
        let per_cycle = match &self.gait.strides {
            Some(strides) => strides.covered(1.0),
            None => clip.travel.length(),
        };
        let cycles = if clip.repeats() { (self.path.length / per_cycle).ceil() } else { 1.0 };
        bisect(0.0, cycles * clip.period(), |elapsed| {
            self.covered(clip, figure, &clip.pose(figure, elapsed), elapsed) < self.path.length
        })
    }

    /// How far the clip has walked after `elapsed` seconds, when it has `pose`.
    fn covered(&self, clip: &TrimmedClip, figure: &Figure, pose: &Pose, elapsed: f64) -> f64 {
        match &self.gait.strides {
            Some(strides) => strides.covered(elapsed / clip.period()),
            None => (figure.placement_of(pose).shift - clip.origin).dot(self.gait.forward),
        }
    }

    /// The clip's pose after `elapsed` seconds, at its place on the path.
    pub fn pose(&self, clip: &TrimmedClip, figure: &Figure, elapsed: f64) -> Pose {
        let mut pose = clip.pose(figure, elapsed);
        let covered = self.covered(clip, figure, &pose, elapsed);
        let travelled = if self.gait.strides.is_some() { 0.0 } else { covered };
        let body = clip.origin + self.gait.forward * travelled;

        let straight_positions = figure.skeleton.positions(&pose);
        let body_placement = self.placement(body, covered, 0.0);
        figure.move_pose(&mut pose, &body_placement);

        // Each foot goes by its own place along the path, so that a planted one stays put on a
        // curve.
        for &leg in figure.legs() {
            let ankle = straight_positions[leg.end];
            let ahead = (ankle - body).dot(self.gait.forward);
            let wanted = self.placement(body, covered, ahead).transform_point(ankle);
            figure.move_ankle(&mut pose, leg, wanted - body_placement.transform_point(ankle));
        }
        pose
    }

    /// The placement that takes a point of the clip's straight line onto the path. The point lies
    /// `ahead` of `body`, which has `covered` so much of the path.
    fn placement(&self, body: DVec3, covered: f64, ahead: f64) -> Placement {
        let point = self.path.position_at_distance(covered + ahead).to_vec3();
        let heading = self.path.direction_at_distance(covered + ahead).to_vec3();
        let yaw = yaw_of(heading) - yaw_of(self.gait.forward);
        Placement::between(body + self.gait.forward * ahead, point, yaw)
    }
}
