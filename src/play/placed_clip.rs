//! One PLAY line, placed in time and on the ground.

use glam::DVec3;

use super::fade::fade;
use super::footwork::Footwork;
use super::path_walk::PathWalk;
use super::request::PlayRequest;
use super::sampled_loop::{LoopSample, nearest_pose, sampled_pose};
use super::trimmed_clip::TrimmedClip;
use crate::bake::KeyHasher;
use crate::diagnostic::Diagnostic;
use crate::math::{Precision, snap_to_whole};
use crate::skeleton::{Figure, Placement, Pose};
use crate::source::{Span, Spanned};

/// A clip that gives the figure's pose for any frame.
#[derive(Debug)]
pub struct PlacedClip {
    /// Where the script names the clip.
    pub span: Span,
    pub name: String,
    /// Its index among the figure's clips, in the script's order.
    pub number: usize,
    pub clip: TrimmedClip,
    /// The frame at which it starts.
    pub start: f64,
    /// The frame at which it has played through once, or has reached the end of its path.
    pub end: f64,
    /// The clip's seconds that pass in one frame.
    pub seconds_per_frame: f64,
    /// Whether the script says when it ends its path. The figure then stays just there.
    pub arrives: bool,
    /// The point that the figure turns toward as it fades in, in figure space.
    pub faced_point: Option<DVec3>,
    /// The frames over which it fades in.
    pub blend: f64,
    pub loops: bool,
    /// How many poses it has, if it is a loop that shows only a few.
    pub pose_count: Option<u32>,
    /// For a clip that is laid over the others, whether it moves each joint.
    pub joint_mask: Option<Vec<bool>>,
    pub walk: Option<PathWalk>,
    /// Where it is put, if it walks no path.
    pub placement: Placement,
    /// What keeps the feet from sliding while it fades in.
    pub footwork: Footwork,
}

impl PlacedClip {
    /// Starts a clip at the frame `start`, standing where its file has it.
    pub fn new(
        request: PlayRequest,
        number: usize,
        start: f64,
        figure: &Figure,
    ) -> Result<Self, Diagnostic> {
        let PlayRequest { span, mut seconds_per_frame, blend, loops, joint_mask, arrival, .. } =
            request;
        let mut clip = TrimmedClip::new(request.clip, request.part, figure);
        if loops {
            clip.make_loop(figure);
        }

        let walk = match request.path {
            Some(path) => Some(PathWalk::new(path, &clip, figure).ok_or_else(|| no_pace(span))?),
            None => None,
        };
        let end = match (&walk, arrival) {
            (Some(walk), Some(arrival)) => {
                check_arrival(walk, start, arrival)?;
                seconds_per_frame = walk.duration / (arrival.value - start);
                arrival.value
            }
            (Some(walk), None) => start + walk.duration / seconds_per_frame,
            (None, _) => snap_to_whole(start + clip.period() / seconds_per_frame),
        };
        let may_share_poses = clip.repeats() && joint_mask.is_none();
        let pose_count = if may_share_poses { request.pose_count } else { None };

        Ok(Self {
            span,
            name: request.name,
            number,
            faced_point: None,
            pose_count,
            clip,
            start,
            end,
            seconds_per_frame,
            blend,
            loops,
            joint_mask,
            walk,
            arrives: arrival.is_some(),
            placement: Placement::default(),
            footwork: Footwork::default(),
        })
    }

    /// Whether it goes on moving until another clip takes over.
    pub fn is_endless(&self) -> bool {
        self.loops && self.walk.is_none()
    }

    /// How far it has faded in at a frame, from 0 to 1.
    pub fn fade_in(&self, frame: f64) -> f64 {
        fade(frame - self.start, self.blend)
    }

    /// The height of the ground on which it leaves the figure.
    pub fn end_height(&self) -> f64 {
        match &self.walk {
            Some(walk) => walk.end_height(),
            None => self.placement.shift.y,
        }
    }

    /// The figure's pose at a frame, with no other clip blended in.
    pub fn pose(&self, figure: &Figure, frame: f64) -> Pose {
        if let Some(LoopSample { index, placement }) = self.loop_sample(frame) {
            let mut pose = self.sampled_pose(figure, index);
            figure.move_pose(&mut pose, &placement);
            return pose;
        }
        if let Some(walk) = &self.walk {
            return walk.pose(&self.clip, figure, self.elapsed(frame.min(self.end)));
        }
        let mut pose = self.clip.pose(figure, self.elapsed(frame));
        figure.move_pose(&mut pose, &self.placement);
        pose
    }

    /// Which of its few poses it has at a frame, if it is a loop that has only a few.
    pub fn loop_sample(&self, frame: f64) -> Option<LoopSample> {
        let count = self.pose_count?;
        let elapsed = self.elapsed(if self.walk.is_some() { frame.min(self.end) } else { frame });
        let placement = match &self.walk {
            Some(walk) => walk.even_placement(&self.clip, elapsed),
            None => self
                .placement
                .after(&Placement::from_shift(self.clip.travel * (elapsed / self.clip.period()))),
        };
        Some(LoopSample { index: nearest_pose(&self.clip, count, elapsed), placement })
    }

    /// One of its few poses, where the loop starts in its file.
    pub fn sampled_pose(&self, figure: &Figure, index: u32) -> Pose {
        sampled_pose(&self.clip, figure, self.pose_count.unwrap_or(1), index)
    }

    /// The smoothed place of the figure at a frame, and its turn from the rest pose.
    pub fn stance(&self, figure: &Figure, frame: f64) -> Placement {
        match &self.walk {
            Some(walk) => walk.stance(&self.clip, figure, self.elapsed(frame.min(self.end))),
            None => self.placement.after(&self.clip.course(figure).at(self.elapsed(frame))),
        }
    }

    /// Hashes every field but those that tell where the script has it. They are all named, so that a new one cannot be forgotten.
    pub fn hash_inputs(&self, hasher: &mut KeyHasher) {
        let Self {
            span: _,
            name: _,
            number: _,
            pose_count,
            faced_point,
            clip,
            start,
            end,
            seconds_per_frame,
            blend,
            loops,
            joint_mask,
            walk,
            arrives,
            placement,
            footwork,
        } = self;
        clip.hash_inputs(hasher);
        hasher.numbers(&[*start, *end, *seconds_per_frame, *blend]);
        hasher.debug(&(
            loops,
            pose_count,
            joint_mask,
            walk,
            arrives,
            faced_point,
            placement,
            footwork,
        ));
    }

    /// The clip's seconds that have passed by a frame.
    fn elapsed(&self, frame: f64) -> f64 {
        (frame - self.start).max(0.0) * self.seconds_per_frame
    }
}

fn no_pace(span: Span) -> Diagnostic {
    Diagnostic::error("this clip does not walk, so it has no pace to follow a path at").at(span)
}

fn check_arrival(walk: &PathWalk, start: f64, arrival: Spanned<f64>) -> Result<(), Diagnostic> {
    if arrival.value <= start {
        return Err(Diagnostic::error("the figure must arrive after this clip starts")
            .at(arrival.span)
            .help(format!("it starts at frame {}", Precision::DISPLAY.to_string(start))));
    }
    if !walk.reaches_end() {
        return Err(Diagnostic::error("this clip ends before its path does")
            .at(arrival.span)
            .help("add `loop`"));
    }
    Ok(())
}
