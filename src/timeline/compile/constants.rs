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
use crate::timeline::{Origin, Step, TrackId};

impl Compiler<'_> {
    fn set_constant(&mut self, track: TrackId, value: Value) {
        let built =
            Built { shape: Shape::Constant(value), size: value.size(), has_custom_ease: false };
        self.set_curve(track, built, None, None);
    }

    /// Each channel that no track drives gets a constant, if its BONE line or `--set` gives one.
    pub(super) fn add_own_values(&mut self, sets: &[(String, Value)]) {
        let set: Vec<_> =
            sets.iter().filter_map(|(name, _)| self.channel_named(name)?.ok()).collect();
        for bone in self.graph.bones.indices() {
            let rotate_is_driven = self.graph.bones[bone].track(Channel::Rotate).is_some();
            for channel in Channel::ALL {
                let is_covered = rotate_is_driven && matches!(channel, Channel::RotatePart(_));
                let is_given = (self.own_values.contains_key(&(bone, channel)) && !is_covered)
                    || set.contains(&(bone, channel));
                if is_given
                    && self.graph.bones[bone].track(channel).is_none()
                    && let Some(track) =
                        self.drive(bone, channel, self.graph.bones[bone].span, Origin::BoneOption)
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
                    self.graph.tracks[track].former_needs =
                        self.graph.needs(Step::Track(track), true);
                    self.set_constant(track, *value);
                }
                Err(_) if self.script.is_broken() => {}
                Err(error) => self
                    .problems
                    .push(Diagnostic::error(format!("cannot `--set {name}`: {}", error.to_line()))),
            }
        }
    }

    fn settable(&self, name: &str, value: Value) -> Result<TrackId, Diagnostic> {
        let probe = self.graph.probe(name)?;
        let track = self.graph.track_of(probe).filter(|_| probe.part.is_none());
        let track =
            track.ok_or_else(|| Diagnostic::error("only a whole track or channel can be set"))?;
        match (self.channel_named(name), self.graph.tracks[track].size) {
            (Some(Ok((_, channel))), _) => {
                check_size(channel, value.size(), Span::default()).map(|()| track)
            }
            (_, Some(size)) if size != value.size() => Err(Diagnostic::error(format!(
                "it is {}, not {}",
                describe_size(size),
                describe_size(value.size())
            ))),
            _ => Ok(track),
        }
    }
}
