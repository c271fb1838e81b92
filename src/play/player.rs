//! Plays all of one figure's clips.

use glam::{DQuat, DVec3};

use super::fade::fade;
use super::footing::Footing;
use super::placed_clip::PlacedClip;
use super::request::PlayRequest;
use super::sampled_loop::{LoopSample, SampledLoop};
use super::sequence::ClipSequence;
use crate::bake::KeyHasher;
use crate::diagnostic::Diagnostic;
use crate::math::Transform;
use crate::skeleton::{Face, Figure, Pose, yaw_of};
use crate::source::Span;

/// A figure with its clips. A pose depends only on the time.
#[derive(Debug)]
pub struct Player {
    pub figure: Figure,
    pub face: Option<Face>,
    sequence: ClipSequence,
    /// The clips that are laid over some of the joints, in order of their starts.
    layers: Vec<PlacedClip>,
    /// What fits the figure to uneven ground, once that has been planned.
    pub footing: Option<Footing>,
}

/// When one clip plays.
#[derive(Clone, Debug)]
pub struct ScheduledClip {
    /// Where the script names the clip.
    pub span: Span,
    pub name: String,
    pub start: f64,
    /// The frame at which it ends, or has given way to the next. It is infinite for a last loop.
    pub end: f64,
    /// The clip's seconds that pass in one frame.
    pub seconds_per_frame: f64,
    /// The frame by which it must end its path, if that has set the pace.
    pub arrival: Option<f64>,
    /// If it walks a path, the ground that it covers in one frame.
    pub ground_per_frame: Option<f64>,
}

impl Player {
    /// A player with no clips, whose figure stays in its rest pose.
    pub fn new(figure: Figure) -> Self {
        Self {
            face: Face::of(&figure),
            figure,
            sequence: ClipSequence::default(),
            layers: Vec::new(),
            footing: None,
        }
    }

    /// Places all of the figure's clips, which come in the script's order. One with no start of its
    /// own follows the last one before it that is not a layer.
    pub fn play(&mut self, requests: Vec<PlayRequest>) -> Result<(), Diagnostic> {
        let mut clips = Vec::new();
        let mut next_start = 1.0;
        for (number, request) in requests.into_iter().enumerate() {
            let start = request.start.unwrap_or(next_start);
            let clip = PlacedClip::new(request, number, start, &self.figure)?;
            if clip.joint_mask.is_none() {
                next_start = clip.end;
            }
            clips.push(clip);
        }

        clips.sort_by(|a, b| a.start.total_cmp(&b.start));
        for clip in clips {
            if clip.joint_mask.is_some() {
                self.layers.push(clip);
            } else {
                self.sequence.push(clip, &self.figure);
            }
        }
        Ok(())
    }

    /// The frame at which a clip starts, given its index among the requests.
    pub fn start_of(&self, number: usize) -> Option<f64> {
        Some(self.clip_numbered(number)?.start)
    }

    /// The first frame after `frame` at which a clip for the whole figure starts.
    pub fn next_start_after(&self, frame: f64) -> Option<f64> {
        self.sequence.clips.iter().map(|clip| clip.start).find(|&start| start > frame)
    }

    /// Has the figure turn toward a point of figure space as a clip fades in, or not turn.
    pub fn set_faced_point(&mut self, number: usize, point: Option<DVec3>) {
        for clip in self.sequence.clips.iter_mut().filter(|clip| clip.number == number) {
            clip.faced_point = point;
        }
        self.sequence.join_again(&self.figure);
    }

    /// The figure's pose at a frame, which may be fractional.
    pub fn pose(&self, frame: f64) -> Pose {
        let mut pose = self.sequence.pose(&self.figure, frame);
        for layer in &self.layers {
            let share = layer_share(layer, frame);
            if share > 0.0
                && let Some(joint_mask) = &layer.joint_mask
            {
                pose.blend_joints(&layer.pose(&self.figure, frame), share, joint_mask);
            }
        }
        if let Some(footing) = &self.footing {
            footing.apply(&self.figure, frame, &mut pose);
        }
        pose
    }

    /// The loops that have only a few poses.
    pub fn sampled_loops(&self) -> Vec<SampledLoop> {
        let clips = self.sequence.clips.iter().filter(|clip| clip.pose_count.is_some());
        clips.map(|clip| SampledLoop { number: clip.number, key: clip.clip.motion_key() }).collect()
    }

    /// One of the poses of the sampled loop that has this number, where the loop starts in its file.
    pub fn sampled_pose(&self, number: usize, index: u32) -> Option<Pose> {
        Some(self.clip_numbered(number)?.sampled_pose(&self.figure, index))
    }

    /// If the figure is in just one of a sampled loop's poses, that loop's number and the pose.
    pub fn loop_sample(&self, frame: f64) -> Option<(usize, LoopSample)> {
        if self.layers.iter().any(|layer| layer_share(layer, frame) > 0.0) {
            return None;
        }
        let clip = self.sequence.sole_clip_at(frame)?;
        let mut sample = clip.loop_sample(frame)?;
        if let Some(footing) = &self.footing {
            sample.placement.shift += footing.body_shift(frame);
        }
        Some((clip.number, sample))
    }

    fn clip_numbered(&self, number: usize) -> Option<&PlacedClip> {
        self.sequence.clips.iter().find(|clip| clip.number == number)
    }

    /// The point on the ground under the figure, without the sway of its steps.
    pub fn position(&self, frame: f64) -> DVec3 {
        let level = self.sequence.stance(&self.figure, frame).shift;
        self.footing.as_ref().map_or(level, |footing| footing.position(level, frame))
    }

    /// The level unit direction in which the figure faces, without the sway of its steps.
    pub fn heading(&self, frame: f64) -> DVec3 {
        DQuat::from_rotation_y(self.sequence.stance(&self.figure, frame).yaw)
            * self.figure.rest_forward()
    }

    /// The transform that takes the origin to the figure's position, and z to its heading.
    pub fn stance_transform(&self, frame: f64) -> Transform {
        let rotation = DQuat::from_rotation_y(yaw_of(self.heading(frame)));
        Transform { scale: 1.0, rotation, translation: self.position(frame) }
    }

    /// When each clip plays: first those that move the whole figure, and then the layers.
    pub fn schedule(&self) -> Vec<ScheduledClip> {
        let clips = &self.sequence.clips;
        let mut schedule = Vec::new();
        for (index, clip) in clips.iter().enumerate() {
            let replaced =
                clips.get(index + 1).map_or(f64::INFINITY, |next| next.start + next.blend);
            schedule.push(scheduled(clip, replaced));
        }
        for layer in &self.layers {
            schedule.push(scheduled(layer, f64::INFINITY));
        }
        schedule
    }

    /// Hashes all that [`Self::pose`] depends on, and nothing about where the script says it.
    pub fn hash_inputs(&self, hasher: &mut KeyHasher) {
        hasher.debug(&self.figure);
        hasher.debug(&self.footing);
        for clips in [&self.sequence.clips, &self.layers] {
            hasher.count(clips.len());
            for clip in clips {
                clip.hash_inputs(hasher);
            }
        }
    }

    /// The frame by which every clip has played through, if there are any.
    pub fn end(&self) -> Option<f64> {
        let mut ends: Vec<f64> = self.layers.iter().map(|layer| layer.end).collect();
        if let Some(last) = self.sequence.clips.last() {
            ends.push(last.end);
        }
        ends.into_iter().reduce(f64::max)
    }
}

/// How much of a layer shows at a frame. Unless it loops, it fades out again after its end.
fn layer_share(layer: &PlacedClip, frame: f64) -> f64 {
    let is_playing = layer.loops || frame <= layer.end;
    let fade_out = if is_playing { 0.0 } else { fade(frame - layer.end, layer.blend) };
    layer.fade_in(frame) * (1.0 - fade_out)
}

/// The times of a clip that another has wholly replaced by the frame `replaced`.
fn scheduled(clip: &PlacedClip, replaced: f64) -> ScheduledClip {
    let end = if clip.is_endless() { replaced } else { clip.end.min(replaced) };
    ScheduledClip {
        span: clip.span,
        name: clip.name.clone(),
        start: clip.start,
        end,
        seconds_per_frame: clip.seconds_per_frame,
        arrival: if clip.arrives { Some(clip.end) } else { None },
        ground_per_frame: clip
            .walk
            .as_ref()
            .map(|walk| walk.distance / (clip.end - clip.start).max(f64::MIN_POSITIVE)),
    }
}
