//! Tracks that hold still: the channels on BONE lines, and whatever `--set` replaces.

use super::Compiler;
use super::bones::check_size;
use super::curves::Built;
use crate::curve::Shape;
use crate::diagnostic::Diagnostic;
use crate::formula::describe_size;
use crate::math::Value;
use crate::rig::Channel;
use crate::source::Span;
use crate::timeline::graph::Step;
use crate::timeline::{Origin, UNKNOWN_SIZE};

impl Compiler<'_> {
    fn set_constant(&mut self, track: usize, value: Value) {
        let built =
            Built { shape: Shape::Constant(value), size: value.size(), has_custom_ease: false };
        self.set_curve(track, built, None, None);
    }

    /// Each channel that no track drives gets a constant, if its BONE line or `--set` gives one.
    pub(super) fn add_own_values(&mut self, sets: &[(String, Value)]) {
        let set: Vec<_> =
            sets.iter().filter_map(|(name, _)| self.channel_named(name)?.ok()).collect();
        for bone in 0..self.timeline.bones.len() {
            let rotate_is_driven = self.timeline.bones[bone].track(Channel::Rotate).is_some();
            for channel in Channel::ALL {
                let is_covered = rotate_is_driven && matches!(channel, Channel::RotatePart(_));
                let is_given = (self.own_values.contains_key(&(bone, channel)) && !is_covered)
                    || set.contains(&(bone, channel));
                if is_given
                    && self.timeline.bones[bone].track(channel).is_none()
                    && let Some(track) = self.drive(
                        bone,
                        channel,
                        self.timeline.bones[bone].span,
                        Origin::BoneOption,
                    )
                {
                    self.set_constant(track, self.own_value(bone, channel));
                }
            }
        }
    }

    /// Done last, so that whatever fed a replaced track is still checked.
    pub(super) fn apply_sets(&mut self, sets: &[(String, Value)]) {
        for (name, value) in sets {
            match self.settable(name, *value) {
                Ok(track) => {
                    self.timeline.tracks[track].former_needs =
                        self.timeline.needs(Step::Track(track), true);
                    self.set_constant(track, *value);
                }
                Err(_) if self.script.is_broken() => {}
                Err(error) => self
                    .problems
                    .push(Diagnostic::error(format!("cannot `--set {name}`: {}", error.to_line()))),
            }
        }
    }

    fn settable(&self, name: &str, value: Value) -> Result<usize, Diagnostic> {
        let probe = self.timeline.probe(name)?;
        let track = self.timeline.track_of(probe).filter(|_| probe.part.is_none());
        let track =
            track.ok_or_else(|| Diagnostic::error("only a whole track or channel can be set"))?;
        match (self.channel_named(name), self.timeline.tracks[track].size) {
            (Some(Ok((_, channel))), _) => {
                check_size(channel, value.size(), Span::default()).map(|()| track)
            }
            (_, size) if size == value.size() || size == UNKNOWN_SIZE => Ok(track),
            (_, size) => Err(Diagnostic::error(format!(
                "it is {}, not {}",
                describe_size(size),
                describe_size(value.size())
            ))),
        }
    }
}
