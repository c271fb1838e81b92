//! The clips that move a whole figure, and how they blend. `joining` places them on the ground.

use glam::DVec3;

use super::course::short_turn;
use super::placed_clip::PlacedClip;
use crate::skeleton::{Figure, Placement, Pose};

/// How many blends may be under way at once. Any earlier one is taken as finished.
const MOST_BLENDS: usize = 8;

/// Clips in order of their starts, each blending in over those before it.
#[derive(Debug, Default)]
pub struct ClipSequence {
    pub clips: Vec<PlacedClip>,
    /// How far the clips before the first path were shifted to lead into it.
    pub(super) lead_in_shift: DVec3,
}

/// The clips that have a share in one moment.
struct ActiveClips<'a> {
    /// The clip that the others fade in over, or `None` for the rest pose.
    base: Option<&'a PlacedClip>,
    fading_in: &'a [PlacedClip],
}

impl ClipSequence {
    /// The figure's pose at a frame. With no clips, that is its rest pose.
    pub fn pose(&self, figure: &Figure, frame: f64) -> Pose {
        let active = self.active_at(frame);
        let mut pose = match active.base {
            Some(clip) => clip.pose(figure, frame),
            None => figure.skeleton.rest.clone(),
        };
        for clip in active.fading_in {
            let incoming = clip.pose(figure, frame);
            let progress = (frame - clip.start) / clip.blend;
            pose.blend(&incoming, clip.fade_in(frame));
            clip.footwork.apply(figure, &mut pose, &incoming, progress);
        }
        pose
    }

    /// The smoothed place of the figure at a frame, and its turn from the rest pose.
    pub fn stance(&self, figure: &Figure, frame: f64) -> Placement {
        let active = self.active_at(frame);
        let mut stance = match active.base {
            Some(clip) => clip.stance(figure, frame),
            None => figure.placement_of(&figure.skeleton.rest),
        };
        for clip in active.fading_in {
            let incoming = clip.stance(figure, frame);
            let share = clip.fade_in(frame);
            stance.yaw += short_turn(stance.yaw, incoming.yaw) * share;
            stance.shift = stance.shift.lerp(incoming.shift, share);
        }
        stance
    }

    /// The clip that has the figure to itself at a frame, with no blend under way.
    pub fn sole_clip_at(&self, frame: f64) -> Option<&PlacedClip> {
        let active = self.active_at(frame);
        if active.fading_in.is_empty() { active.base } else { None }
    }

    /// The latest clip to have started, and those that it is still fading in over. Before any has
    /// started, the first one counts.
    fn active_at(&self, frame: f64) -> ActiveClips<'_> {
        let end =
            self.clips.partition_point(|clip| clip.start <= frame).max(1).min(self.clips.len());
        for index in (0..end).rev() {
            let clip = &self.clips[index];
            let fading_in = &self.clips[index + 1..end];
            let opens_without_blend = index == 0 && clip.blend == 0.0;
            if clip.fade_in(frame) == 1.0 || fading_in.len() == MOST_BLENDS || opens_without_blend {
                return ActiveClips { base: Some(clip), fading_in };
            }
        }
        ActiveClips { base: None, fading_in: &self.clips[..end] }
    }
}
