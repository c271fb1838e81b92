//! One PLAY line: a take with its timing, its loop and its way across the ground.

use crate::math::smoothed;
use glam::{DQuat, DVec3};

use super::gait::Gait;
use super::skeleton::{Placement, yaw_of};
use super::{Cue, Skeleton};
use crate::math::{bisect, mix, slerp, snap_to_whole};
use crate::skeleton::{JointPose, Pose};

/// The most seconds over which the end of a loop is eased into its start.
const LONGEST_SEAM: f64 = 0.3;

#[derive(Debug)]
pub struct Stint {
    pub cue: Cue,
    /// The frames at which it starts, and at which it has played through once or ended its path.
    pub start: f64,
    pub end: f64,
    /// What takes a loop's last pose to its first.
    seam: Option<Pose>,
    /// The ground that one cycle covers, and where that starts.
    travel: DVec3,
    origin: DVec3,
    gait: Option<Gait>,
    /// Where it is put, if it follows no path.
    pub placement: Placement,
    /// Evenly spread over its blend.
    pub footholds: Vec<Foothold>,
}

/// What keeps the feet from sliding at one moment of a blend.
#[derive(Clone, Copy, Debug, Default)]
pub struct Foothold {
    /// It keeps the planted foot still.
    pub shift: DVec3,
    /// How far to raise each foot, so that the other one steps to its new place.
    pub lifts: [f64; 2],
}

/// From 0 to 1 as `elapsed` covers `length`, with no jolt at either end.
pub fn fade(elapsed: f64, length: f64) -> f64 {
    smoothed(if elapsed >= length { 1.0 } else { (elapsed / length).max(0.0) })
}

impl Stint {
    /// `None` if it has a path, but does not walk.
    pub fn new(cue: Cue, start: f64, figure: &Skeleton) -> Option<Self> {
        let [mut first, last] = cue.seconds.map(|seconds| cue.take.pose(figure, seconds));
        let origin = figure.footing(&first).0;
        let travel = figure.footing(&last).0 - origin;
        figure.carry(&mut first, &Placement { yaw: 0.0, shift: travel });
        let gap = |(to, from): (&JointPose, &JointPose)| JointPose {
            translation: to.translation - from.translation,
            rotation: from.rotation.conjugate() * to.rotation,
            scale: to.scale - from.scale,
            tail: DVec3::ZERO,
        };
        let seam = Pose {
            joints: first.joints.iter().zip(&last.joints).map(gap).collect(),
            morph_weights: first
                .morph_weights
                .iter()
                .zip(&last.morph_weights)
                .map(|(to, from)| to - from)
                .collect(),
        };
        let gait =
            if cue.path.is_some() { Some(Gait::of(&cue.take, figure, cue.seconds)?) } else { None };
        let period = cue.seconds[1] - cue.seconds[0];
        let end = snap_to_whole(start + period / cue.seconds_per_frame);
        let seam = (cue.loops && period > 1e-6).then_some(seam);
        let mut stint = Self {
            cue,
            start,
            end,
            seam,
            travel,
            origin,
            gait,
            placement: Placement::default(),
            footholds: Vec::new(),
        };

        if let Some((path, gait)) = stint.cue.path.as_ref().zip(gait) {
            let cycles = if stint.seam.is_some() {
                (path.length / gait.covered(1.0).unwrap_or(travel.length())).ceil()
            } else {
                1.0
            };
            let is_short = |seconds: f64| {
                stint.covered(figure, &stint.own_pose(figure, seconds), seconds) < path.length
            };
            stint.end =
                start + bisect(0.0, cycles * period, is_short) / stint.cue.seconds_per_frame;
        }
        Some(stint)
    }

    /// Where its own file has it, so many of its seconds after its start.
    fn own_pose(&self, figure: &Skeleton, elapsed: f64) -> Pose {
        let [from, to] = self.cue.seconds;
        let Some(seam) = &self.seam else {
            return self.cue.take.pose(figure, (from + elapsed).min(to));
        };
        let (period, cycles) = (to - from, snap_to_whole(elapsed / (to - from)).floor());
        let into = (elapsed - cycles * period).max(0.0);
        let (mut pose, length) =
            (self.cue.take.pose(figure, from + into), LONGEST_SEAM.min(period / 4.0));
        let share = fade(into - (period - length), length);
        for (joint, gap) in pose.joints.iter_mut().zip(&seam.joints) {
            joint.translation += gap.translation * share;
            joint.rotation *= slerp(DQuat::IDENTITY, gap.rotation, share);
            joint.scale += gap.scale * share;
        }
        pose.morph_weights
            .iter_mut()
            .zip(&seam.morph_weights)
            .for_each(|(weight, gap)| *weight += gap * share);
        figure.carry(&mut pose, &Placement { yaw: 0.0, shift: self.travel * cycles });
        pose
    }

    /// How far it has walked.
    fn covered(&self, figure: &Skeleton, own: &Pose, elapsed: f64) -> f64 {
        let cycles = elapsed / (self.cue.seconds[1] - self.cue.seconds[0]);
        let travelled = |gait: &Gait| (figure.footing(own).0 - self.origin).dot(gait.forward);
        self.gait
            .as_ref()
            .map_or(0.0, |gait| gait.covered(cycles).unwrap_or_else(|| travelled(gait)))
    }

    pub fn pose(&self, figure: &Skeleton, frame: f64) -> Pose {
        let frame = if self.gait.is_some() { frame.min(self.end) } else { frame };
        let elapsed = (frame - self.start).max(0.0) * self.cue.seconds_per_frame;
        let mut pose = self.own_pose(figure, elapsed);
        let Some((path, gait)) = self.cue.path.as_ref().zip(self.gait) else {
            figure.carry(&mut pose, &self.placement);
            return pose;
        };
        let covered = self.covered(figure, &pose, elapsed);
        let own = self.origin + gait.forward * if gait.strides.is_some() { 0.0 } else { covered };
        let placement = |ahead: f64| {
            let [point, heading] = path.at_distance(covered + ahead).map(|value| value.to_vec3());
            Placement::taking(
                own + gait.forward * ahead,
                point,
                yaw_of(heading) - yaw_of(gait.forward),
            )
        };
        let (straight, body) = (figure.positions(&pose), placement(0.0));
        figure.carry(&mut pose, &body);
        // Each foot goes by its own place along the path, so that a planted one stays put on a curve.
        for &leg in figure.human.iter().flat_map(|human| &human.legs) {
            let ankle = straight[leg[2]];
            figure.move_foot(
                &mut pose,
                leg,
                placement((ankle - own).dot(gait.forward)).point(ankle) - body.point(ankle),
            );
        }
        pose
    }

    pub fn foothold(&self, frame: f64) -> Foothold {
        let place = (frame - self.start) / self.cue.blend * (self.footholds.len() as f64 - 1.0);
        let around = self.footholds.get(place as usize..).and_then(<[_]>::first_chunk);
        around.map_or_else(Foothold::default, |[before, after]| Foothold {
            shift: before.shift.lerp(after.shift, place.fract()),
            lifts: [0, 1].map(|leg| mix(before.lifts[leg], after.lifts[leg], place.fract())),
        })
    }
}
