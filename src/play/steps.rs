//! Brings a person's feet to a new clip's places one after the other, so that the body can stay put.

use std::f64::consts::PI;

use glam::DVec3;

use super::fade::fade;
use crate::skeleton::{Figure, Placement, Pose, on_ground};

/// A foot is lifted by this share of the way that it goes, up to [`HIGHEST_LIFT`] of the figure.
const LIFT_SHARE: f64 = 0.25;
const HIGHEST_LIFT: f64 = 0.04;

/// The two steps of one blend.
#[derive(Debug)]
pub struct Steps {
    /// Where the left and the right ankle are as the blend begins, in figure space.
    starts: Vec<DVec3>,
}

impl Steps {
    /// `pose` is the figure's as the blend begins.
    pub fn starting_from(pose: &Pose, figure: &Figure) -> Self {
        let positions = figure.skeleton.positions(pose);
        Self { starts: figure.legs().iter().map(|leg| positions[leg.end]).collect() }
    }

    /// Moves the steps along with the clips of the blend, which `placement` has moved.
    pub fn follow(&mut self, placement: &Placement) {
        for start in &mut self.starts {
            *start = placement.transform_point(*start);
        }
    }

    /// Moves the feet of a blended pose toward those of `incoming`, the higher one first.
    /// `progress` goes from 0 to 1 through the blend.
    pub fn apply(&self, figure: &Figure, pose: &mut Pose, incoming: &Pose, progress: f64) {
        let [left, right] = self.starts[..] else { return };
        let first_side = usize::from(right.y > left.y);
        let blended = figure.skeleton.positions(pose);
        let ends = figure.skeleton.positions(incoming);

        for (side, &leg) in figure.legs().iter().enumerate() {
            let begins = if side == first_side { 0.0 } else { 0.5 };
            let share = fade(progress - begins, 0.5);
            let start = self.starts[side];
            let way = on_ground(ends[leg.end] - start).length();
            let lift =
                (LIFT_SHARE * way).min(HIGHEST_LIFT * figure.height()) * libm::sin(PI * share);
            let wanted = start.lerp(ends[leg.end], share) + DVec3::Y * lift;
            figure.move_ankle(pose, leg, wanted - blended[leg.end]);
        }
    }
}
