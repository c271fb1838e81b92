//! The clips that move a whole figure, each starting where the one before it left the figure.

use std::mem;

use glam::DVec3;

use super::course::short_turn;
use super::foot_lock::{BlendedPoses, FootLock};
use super::placed_clip::PlacedClip;
use super::steps::Steps;
use crate::skeleton::{Figure, Placement, Pose, on_ground, yaw_of};

/// How many blends may be under way at once. Any earlier one is taken as finished.
const MOST_BLENDS: usize = 8;

/// Leading into a path moves a figure, and so changes the way to what it faces. Each pass mends that.
const JOINING_PASSES: usize = 3;

/// Clips in order of their starts, each blending in over those before it.
#[derive(Debug, Default)]
pub struct ClipSequence {
    pub clips: Vec<PlacedClip>,
    /// How far the clips before the first path were shifted to lead into it.
    lead_in_shift: DVec3,
}

/// The clips that have a share in one moment.
struct ActiveClips<'a> {
    /// The clip that the others fade in over, or `None` for the rest pose.
    base: Option<&'a PlacedClip>,
    fading_in: &'a [PlacedClip],
}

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
                clip.foot_lock = FootLock::default();
                clip.steps = None;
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

        clip.foot_lock = self.plan_foot_lock(clip, figure);
        clip.placement.shift += clip.foot_lock.total_shift;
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
        clip.steps = Some(Steps::starting_from(&self.pose(figure, clip.start), figure));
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
            earlier.foot_lock.follow(&moved);
            if let Some(steps) = &mut earlier.steps {
                steps.follow(&moved);
            }
        }
        if faces_point {
            self.lead_in_shift = moved.shift;
            clip.steps = Some(Steps::starting_from(&self.pose(figure, clip.start), figure));
            return;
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
        let active = self.active_at(frame);
        let mut pose = match active.base {
            Some(clip) => clip.pose(figure, frame),
            None => figure.skeleton.rest.clone(),
        };
        for clip in active.fading_in {
            let incoming = clip.pose(figure, frame);
            let progress = (frame - clip.start) / clip.blend;
            pose.blend(&incoming, clip.fade_in(frame));
            match &clip.steps {
                Some(steps) => steps.apply(figure, &mut pose, &incoming, progress),
                None => clip.foot_lock.apply(figure, &mut pose, progress),
            }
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
        active.base.filter(|_| active.fading_in.is_empty())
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
