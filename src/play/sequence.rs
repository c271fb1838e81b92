//! The clips that move a whole figure, each starting where the one before it left the figure.

use super::foot_lock::{BlendedPoses, FootLock};
use super::placed_clip::PlacedClip;
use crate::skeleton::{Figure, Placement, Pose};

/// How many blends may be under way at once. Any earlier one is taken as finished.
const MOST_BLENDS: usize = 8;

/// Clips in order of their starts, each blending in over those before it.
#[derive(Debug, Default)]
pub struct ClipSequence {
    pub clips: Vec<PlacedClip>,
}

impl ClipSequence {
    /// Adds a clip that starts no earlier than the others, and joins it to them on the ground.
    ///
    /// A path cannot move. So the clips before the first path are moved to lead into it, and a
    /// later path is not joined at all.
    pub fn push(&mut self, mut clip: PlacedClip, figure: &Figure) {
        if let Some(previous) = self.clips.last() {
            let has_earlier_path = self.clips.iter().any(|earlier| earlier.walk.is_some());
            match &clip.walk {
                None => self.place_after(&mut clip, previous.end_height(), figure),
                Some(_) if has_earlier_path => {}
                Some(walk) => {
                    let height = walk.start_height();
                    self.lead_into(&mut clip, height, figure);
                }
            }
        }
        self.clips.push(clip);
    }

    /// Moves `clip` to where the sequence has the figure as it starts, on ground of that `height`.
    fn place_after(&self, clip: &mut PlacedClip, height: f64, figure: &Figure) {
        let outgoing = figure.placement_of(&self.pose(figure, clip.start));
        let incoming = figure.placement_of(&clip.pose(figure, clip.start));
        let meeting_point = outgoing.shift.with_y(height);
        clip.placement =
            Placement::between(incoming.shift, meeting_point, outgoing.yaw - incoming.yaw);

        clip.foot_lock = self.plan_foot_lock(clip, figure);
        clip.placement.shift += clip.foot_lock.total_shift;
    }

    /// Moves the whole sequence to where `clip` starts, on ground of that `height`.
    fn lead_into(&mut self, clip: &mut PlacedClip, height: f64, figure: &Figure) {
        let outgoing = figure.placement_of(&self.pose(figure, clip.start));
        let incoming = figure.placement_of(&clip.pose(figure, clip.start));
        let meeting_point = incoming.shift.with_y(height);
        let moved = Placement::between(outgoing.shift, meeting_point, incoming.yaw - outgoing.yaw);
        for earlier in &mut self.clips {
            earlier.placement = moved.after(&earlier.placement);
            earlier.foot_lock.follow(&moved);
        }

        clip.foot_lock = self.plan_foot_lock(clip, figure);
        for earlier in &mut self.clips {
            earlier.placement.shift -= clip.foot_lock.total_shift;
        }
    }

    fn plan_foot_lock(&self, clip: &PlacedClip, figure: &Figure) -> FootLock {
        FootLock::plan(figure, clip.start, clip.blend, |frame| BlendedPoses {
            outgoing: self.pose(figure, frame),
            incoming: clip.pose(figure, frame),
        })
    }

    /// The figure's pose at a frame. With no clips, that is its rest pose.
    pub fn pose(&self, figure: &Figure, frame: f64) -> Pose {
        blended_pose(&self.clips, figure, frame, MOST_BLENDS)
    }
}

/// The pose of the latest of `clips` to have started, blended in over the earlier ones. Before any
/// has started, the first one counts.
fn blended_pose(clips: &[PlacedClip], figure: &Figure, frame: f64, blends_left: usize) -> Pose {
    let index = clips.partition_point(|clip| clip.start <= frame).saturating_sub(1);
    let Some(clip) = clips.get(index) else { return figure.skeleton.rest.clone() };

    let incoming = clip.pose(figure, frame);
    let share = clip.fade_in(frame);
    let opens_without_blend = index == 0 && clip.blend == 0.0;
    if share == 1.0 || blends_left == 0 || opens_without_blend {
        return incoming;
    }

    let mut pose = blended_pose(&clips[..index], figure, frame, blends_left - 1);
    pose.blend(&incoming, share);
    clip.foot_lock.apply(figure, &mut pose, (frame - clip.start) / clip.blend);
    pose
}
