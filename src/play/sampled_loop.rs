//! A loop that shows only a few poses, so that many figures can share them.

use super::trimmed_clip::TrimmedClip;
use crate::bake::BakeKey;
use crate::skeleton::{Figure, Placement, Pose};

/// A loop that has only a few poses.
pub struct SampledLoop {
    /// Its index among its figure's clips, in the script's order.
    pub number: usize,
    /// This is the same for each figure of one model that plays that loop.
    pub key: BakeKey,
}

/// One of a loop's poses, and where it stands. The pose changes in steps, and the place smoothly.
#[derive(Clone, Copy, Debug)]
pub struct LoopSample {
    pub index: u32,
    pub placement: Placement,
}

/// Which of a loop's `count` poses is nearest, so many seconds after its start.
pub fn nearest_pose(clip: &TrimmedClip, count: u32, elapsed: f64) -> u32 {
    ((elapsed / clip.period()).fract() * f64::from(count)).round() as u32 % count
}

/// One of a loop's `count` poses, moved back to where the loop starts.
pub fn sampled_pose(clip: &TrimmedClip, figure: &Figure, count: u32, index: u32) -> Pose {
    let share = f64::from(index) / f64::from(count);
    let mut pose = clip.pose(figure, share * clip.period());
    figure.move_pose(&mut pose, &Placement::from_shift(-clip.travel * share));
    pose
}
