//! Walks a clip along a path, at the clip's own pace.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::DVec3;

use super::gait::Gait;
use super::trimmed_clip::TrimmedClip;
use crate::curve::Route;
use crate::math::{bisect, ramp};
use crate::skeleton::{Figure, Placement, Pose, yaw_of};

/// The clip's seconds over which a figure's position slows at the end of its path.
const STOPPING_TIME: f64 = 0.5;

/// A figure's heading is that of the path from this share of its height behind it to as far ahead.
const TURNING_REACH: f64 = 0.25;

/// A path, and the gait of the clip that walks it.
#[derive(Debug)]
pub struct PathWalk {
    path: Arc<Route>,
    gait: Gait,
    /// The clip's seconds until the path ends, or until the clip does if that is sooner.
    pub duration: f64,
    /// How much of the path has been walked by then.
    pub distance: f64,
}

impl PathWalk {
    /// Returns `None` if the clip does not walk.
    pub fn new(path: Arc<Route>, clip: &TrimmedClip, figure: &Figure) -> Option<Self> {
        let mut walk =
            Self { path, gait: Gait::measure(clip, figure)?, duration: 0.0, distance: 0.0 };
        walk.duration = walk.find_duration(clip, figure);
        walk.distance =
            walk.covered(clip, figure, &clip.pose(figure, walk.duration), walk.duration);
        Some(walk)
    }

    /// Whether the clip lasts as long as the path does.
    pub fn reaches_end(&self) -> bool {
        self.distance >= 0.999 * self.path.length
    }

    /// The height of the path's first point.
    pub fn start_height(&self) -> f64 {
        self.path.position_at_distance(0.0).part(1)
    }

    /// The height of the path's last point.
    pub fn end_height(&self) -> f64 {
        self.path.position_at_distance(self.path.length).part(1)
    }

    fn find_duration(&self, clip: &TrimmedClip, figure: &Figure) -> f64 {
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

    /// The figure's place on the path after `elapsed` seconds, and its turn from the rest pose. It
    /// neither sways nor surges with the steps, and it slows to its stop.
    pub fn stance(&self, clip: &TrimmedClip, figure: &Figure, elapsed: f64) -> Placement {
        let distance =
            self.distance * self.even_progress(clip, figure, self.slowed_to_stop(elapsed));
        let reach = TURNING_REACH * figure.height();
        let [behind, ahead] = [distance - reach, distance + reach].map(|at| self.point_at(at));

        // A clip may walk backwards or sideways, but any lesser turn is only the actor's posture.
        let halfway = clip.course(figure).at(self.duration / 2.0);
        let rest_yaw = yaw_of(figure.rest_forward());
        let aside = rest_yaw + halfway.yaw - yaw_of(self.gait.forward);
        let yaw = yaw_of(ahead - behind) + (aside / FRAC_PI_2).round() * FRAC_PI_2 - rest_yaw;
        Placement { yaw, shift: self.point_at(distance) }
    }

    /// The placement that takes a pose from where the clip starts to where an even pace has brought it.
    pub fn even_placement(&self, clip: &TrimmedClip, elapsed: f64) -> Placement {
        self.placement(clip.origin, self.distance * ramp(elapsed, self.duration), 0.0)
    }

    /// A time that runs a little ahead near the end, so that it can come to rest there on time.
    fn slowed_to_stop(&self, elapsed: f64) -> f64 {
        let length = STOPPING_TIME.min(self.duration / 3.0);
        let share = ramp(elapsed - (self.duration - length), length);
        elapsed + length * share * share * (1.0 - share)
    }

    /// The share of the walk that is done after `elapsed` seconds, without the surge of each step.
    fn even_progress(&self, clip: &TrimmedClip, figure: &Figure, elapsed: f64) -> f64 {
        if self.gait.strides.is_some() {
            return ramp(elapsed, self.duration);
        }
        let course = clip.course(figure);
        let [start, now, end] =
            [0.0, elapsed, self.duration].map(|at| course.at(at).shift.dot(self.gait.forward));
        ramp(now - start, end - start)
    }

    fn point_at(&self, distance: f64) -> DVec3 {
        self.path.position_at_distance(distance).to_vec3()
    }

    /// The placement that takes a point of the clip's straight line onto the path. The point lies
    /// `ahead` of `body`, which has `covered` so much of the path.
    fn placement(&self, body: DVec3, covered: f64, ahead: f64) -> Placement {
        let point = self.point_at(covered + ahead);
        let heading = self.path.direction_at_distance(covered + ahead).to_vec3();
        let yaw = yaw_of(heading) - yaw_of(self.gait.forward);
        Placement::between(body + self.gait.forward * ahead, point, yaw)
    }
}
