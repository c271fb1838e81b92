//! What moves a whole skeleton: one recording, or the clips of PLAY lines.

use crate::bake::KeyHasher;
use crate::motion::Playback;
use crate::play::{Player, ScheduledClip};
use crate::skeleton::{Pose, RigidPose};
use crate::source::Span;

/// The frames that are added to the end of a PLAY. Files keep times as single floats, so a clip of
/// 2 seconds may be a hair short, and would otherwise lose its last frame.
const END_MARGIN: f64 = 1e-3;

/// What a list of clips calls a MOTION's own.
pub(super) const RECORDING_NAME: &str = "its recording";

/// The source of one figure's poses.
#[derive(Debug)]
pub(super) enum PoseSource {
    /// A MOTION that no PLAY names.
    Recorded(Playback),
    /// A MODEL, or any figure that a PLAY names.
    Played(Box<Player>),
}

impl PoseSource {
    pub fn player(&self) -> Option<&Player> {
        match self {
            Self::Recorded(_) => None,
            Self::Played(player) => Some(player),
        }
    }

    pub fn player_mut(&mut self) -> Option<&mut Player> {
        match self {
            Self::Recorded(_) => None,
            Self::Played(player) => Some(player),
        }
    }

    /// Replaces `sampled` with the pose at a time. A recording reuses its memory.
    pub fn sample(&self, time: f64, sampled: &mut RigidPose) {
        match self {
            Self::Recorded(playback) => playback.sample(time, &mut sampled.pose),
            Self::Played(player) => {
                *sampled = RigidPose::new(&player.figure.skeleton, player.pose(time));
            }
        }
    }

    /// The rest pose, in the scene's units and with no joint scaled.
    pub fn rest_pose(&self) -> Pose {
        match self {
            Self::Recorded(playback) => playback.skeleton().rest,
            Self::Played(player) => {
                let skeleton = &player.figure.skeleton;
                RigidPose::new(skeleton, skeleton.rest.clone()).pose
            }
        }
    }

    /// The pose that it starts in, in the scene's units and with no joint scaled.
    pub fn first_pose(&self) -> Pose {
        let start = match self {
            Self::Recorded(playback) => playback.start,
            Self::Played(_) => 1.0,
        };
        let mut sampled = RigidPose::default();
        self.sample(start, &mut sampled);
        sampled.pose
    }

    /// The time by which it has played through, if it plays anything.
    pub fn end(&self) -> Option<f64> {
        match self {
            Self::Recorded(playback) => Some(playback.end()),
            Self::Played(player) => Some(player.end()? + END_MARGIN),
        }
    }

    /// When the recording or each clip plays. `span` is the place of the figure's name.
    pub fn schedule(&self, span: Span) -> Vec<ScheduledClip> {
        let playback = match self {
            Self::Recorded(playback) => playback,
            Self::Played(player) => return player.schedule(),
        };
        let cycle = playback.first_cycle();
        vec![ScheduledClip {
            span,
            name: RECORDING_NAME.to_owned(),
            start: cycle.first,
            end: playback.looping.map_or(cycle.last, |looping| looping.end_time(cycle)),
            seconds_per_frame: playback.rate / playback.clip.rate,
            arrival: None,
            ground_per_frame: None,
        }]
    }

    /// Whether the mannequin leaves a joint out.
    pub fn hides(&self, joint: usize) -> bool {
        match self {
            Self::Recorded(playback) => playback.clip.joints[joint].is_still,
            Self::Played(player) => !player.figure.skeleton.joints[joint].is_bone,
        }
    }

    /// Hashes all that [`Self::sample`] depends on, and nothing about where the script says it.
    pub fn hash_inputs(&self, hasher: &mut KeyHasher) {
        match self {
            Self::Recorded(playback) => {
                hasher.text("recorded");
                playback.hash_inputs(hasher);
            }
            Self::Played(player) => {
                hasher.text("played");
                player.hash_inputs(hasher);
            }
        }
    }
}
