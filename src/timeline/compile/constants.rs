//! Tracks that hold still: each CONST, the channels on BONE lines, and whatever `--set` replaces.

use super::Compiler;
use super::bones::check_value;
use super::curves::Built;
use crate::curve::Shape;
use crate::diagnostic::Diagnostic;
use crate::formula::describe_size;
use crate::math::Value;
use crate::rig::Channel;
use crate::script::{Name, is_identifier};
use crate::source::Span;
use crate::timeline::{Entity, Motion, Origin, Step, TrackId};

impl Compiler<'_> {
    fn set_constant(&mut self, track: TrackId, value: Value) {
        let built =
            Built { shape: Shape::Constant(value), size: value.size(), has_custom_ease: false };
        self.set_curve(track, built, None, None);
    }

    /// The script's lines have their values already. As tracks, they reach the template too.
    pub(super) fn add_constants(&mut self) {
        for line in self.script.constant_lines() {
            let value = self.script.constants.value(&line.name.value).unwrap_or(line.value);
            if line.is_mark {
                let is_free = self.reserve(&line.name);
                self.graph.marks.extend(is_free.then(|| (line.name.value.clone(), value.part(0))));
            } else {
                self.add_constant(&line.name, value, Origin::Constant);
            }
        }
    }

    fn add_constant(&mut self, name: &Name, value: Value, origin: Origin) {
        if self.declare(name, Entity::Track(self.graph.tracks.next_idx())) {
            let track = self.push_track(name.value.clone(), name.span, origin);
            self.set_constant(track, value);
            self.link_morph(track);
        }
    }

    /// Each channel that no track drives gets a constant, if its BONE line or `--set` gives one.
    pub(super) fn add_own_values(&mut self, sets: &[(String, Value)]) {
        for (name, value) in sets {
            if !self.morphs_named(name).is_empty() && !self.declared_at.contains_key(name) {
                self.add_constant(
                    &Span::default().holding(name.clone()),
                    value.map(|_| 0.0),
                    Origin::BoneOption,
                );
            }
        }
        let set: Vec<_> =
            sets.iter().filter_map(|(name, _)| self.channel_named(name)?.ok()).collect();
        for bone in self.graph.bones.indices() {
            let rotate_is_driven = self.graph.bones[bone].track(Channel::Rotate).is_some()
                || set.contains(&(bone, Channel::Rotate));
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
    pub(super) fn apply_sets(&mut self, sets: &[(String, Value)], has_scene: bool) {
        for (name, value) in sets {
            if value.size() == 1 && self.graph.marks.iter().any(|(mark, _)| mark == name) {
                continue;
            }
            if has_scene && is_identifier(name) && !self.declared_at.contains_key(name) {
                self.add_constant(&Span::default().holding(name.clone()), *value, Origin::Set);
            }
            match self.settable(name, *value) {
                Ok(track) => {
                    self.stop_path(track);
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

    /// A path that is replaced keeps its length and its first heading, and covers no ground.
    fn stop_path(&mut self, path: TrackId) {
        for track in self.graph.tracks.indices() {
            let Motion::Curve(curve) = &self.graph.tracks[track].motion else { continue };
            if [Origin::Heading(path), Origin::Measure(path)]
                .contains(&self.graph.tracks[track].origin)
            {
                self.set_constant(track, curve.at(curve.shape.extent()[0]));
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
                check_value(channel, &Span::default().holding(value)).map(|_| track)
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
