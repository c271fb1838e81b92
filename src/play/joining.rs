//! Starts each clip of a sequence where the one before it left the figure.

use std::mem;

use glam::DVec3;

use super::foot_lock::{BlendedPoses, FootLock};
use super::footwork::Footwork;
use super::placed_clip::PlacedClip;
use super::sequence::ClipSequence;
use super::steps::Steps;
use crate::skeleton::{Figure, Placement, on_ground, yaw_of};

/// Leading into a path moves a figure, and so changes the way to what it faces. Each pass mends that.
const JOINING_PASSES: usize = 3;

impl ClipSequence {
    /// Adds a clip that starts no earlier than the others, and joins it to them on the ground.
    ///
    /// A path cannot move. So the clips before the first path are moved to lead into it, and a
    /// later path is not joined at all.
    pub fn push(&mut self, mut clip: PlacedClip, figure: &Figure) {
        let has_earlier_path = self.has_path();
        match (&clip.walk, self.clips.last()) {
            (None, _) if clip.faced_point.is_some() => self.place_on_the_spot(&mut clip, figure),
            (None, Some(previous)) if previous.arrives => self.place_on_the_spot(&mut clip, figure),
            (None, Some(previous)) => self.place_after(&mut clip, previous.end_height(), figure),
            (Some(walk), Some(_)) if !has_earlier_path => {
                let height = walk.start_height();
                self.lead_into(&mut clip, height, figure);
            }
            _ => {}
        }
        self.clips.push(clip);
    }

    /// Places every clip afresh, after a change to what one of them faces.
    pub fn join_again(&mut self, figure: &Figure) {
        self.lead_in_shift = DVec3::ZERO;
        for _ in 0..JOINING_PASSES {
            for mut clip in mem::take(&mut self.clips) {
                clip.placement = Placement::default();
                clip.footwork = Footwork::default();
                self.push(clip, figure);
            }
        }
    }

    fn has_path(&self) -> bool {
        self.clips.iter().any(|clip| clip.walk.is_some())
    }

    /// Moves `clip` to where the sequence has the figure as it starts, on ground of that `height`.
    fn place_after(&self, clip: &mut PlacedClip, height: f64, figure: &Figure) {
        let outgoing = figure.placement_of(&self.pose(figure, clip.start));
        let incoming = figure.placement_of(&clip.pose(figure, clip.start));
        let meeting_point = outgoing.shift.with_y(height);
        clip.placement =
            Placement::between(incoming.shift, meeting_point, outgoing.yaw - incoming.yaw);

        let lock = self.plan_foot_lock(clip, figure);
        clip.placement.shift += lock.total_shift;
        clip.footwork = Footwork::Lock(lock);
    }

    /// Starts `clip` exactly where the figure stands, facing its point or else the same way. The
    /// feet step to suit.
    fn place_on_the_spot(&self, clip: &mut PlacedClip, figure: &Figure) {
        let incoming = clip.stance(figure, clip.start);
        let outgoing =
            if self.clips.is_empty() { incoming } else { self.stance(figure, clip.start) };
        let final_place =
            if self.has_path() { outgoing.shift } else { outgoing.shift + self.lead_in_shift };

        let mut yaw = outgoing.yaw;
        if let Some(point) = clip.faced_point
            && let Some(direction) = on_ground(point - final_place).try_normalize()
        {
            yaw = yaw_of(direction) - yaw_of(figure.rest_forward());
        }
        clip.placement = Placement::between(incoming.shift, outgoing.shift, yaw - incoming.yaw);
        clip.footwork =
            Footwork::Steps(Steps::starting_from(&self.pose(figure, clip.start), figure));
    }

    /// Moves the whole sequence to where `clip` starts, on ground of that `height`.
    fn lead_into(&mut self, clip: &mut PlacedClip, height: f64, figure: &Figure) {
        let outgoing = figure.placement_of(&self.pose(figure, clip.start));
        let incoming = figure.placement_of(&clip.pose(figure, clip.start));
        let meeting_point = incoming.shift.with_y(height);
        // A figure that faces something keeps to it, and turns onto the path through the blend.
        let faces_point = self.clips.iter().any(|earlier| earlier.faced_point.is_some());
        let yaw = if faces_point { 0.0 } else { incoming.yaw - outgoing.yaw };
        let moved = Placement::between(outgoing.shift, meeting_point, yaw);
        for earlier in &mut self.clips {
            earlier.placement = moved.after(&earlier.placement);
            earlier.footwork.follow(&moved);
        }
        if faces_point {
            self.lead_in_shift = moved.shift;
            clip.footwork =
                Footwork::Steps(Steps::starting_from(&self.pose(figure, clip.start), figure));
            return;
        }

        let lock = self.plan_foot_lock(clip, figure);
        for earlier in &mut self.clips {
            earlier.placement.shift -= lock.total_shift;
        }
        clip.footwork = Footwork::Lock(lock);
    }

    fn plan_foot_lock(&self, clip: &PlacedClip, figure: &Figure) -> FootLock {
        FootLock::plan(figure, clip.start, clip.blend, |frame| BlendedPoses {
            outgoing: self.pose(figure, frame),
            incoming: clip.pose(figure, frame),
        })
    }
}
