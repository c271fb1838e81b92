//! Gives every track its name or its channel, then its motion.

use std::collections::HashMap;

use super::bones::check_size;
use super::curves::{Built, blend_for};
use super::{Compiler, defined_twice};
use crate::curve::{Curve, Loop, Shape};
use crate::diagnostic::{Diagnostic, Span, quoted};
use crate::formula::describe_size;
use crate::math::{Value, part_index};
use crate::rig::Channel;
use crate::script::{FormulaLine, KeysLine, Name, PathLine, RangesLine};
use crate::timeline::graph::Step;
use crate::timeline::{Entity, Motion, Origin, Track, UNKNOWN_SIZE};

enum Definition<'a> {
    Ranges(Vec<&'a RangesLine>),
    Keys(Vec<&'a KeysLine<Value>>),
    Path(&'a PathLine),
    Formula(&'a FormulaLine),
}

/// Joins the lines that share a name, in the order of their first lines.
pub fn joined<T>(lines: &[T], name_of: fn(&T) -> &Name) -> Vec<(&Name, Vec<&T>)> {
    let mut places = HashMap::new();
    let mut groups: Vec<(&Name, Vec<&T>)> = Vec::new();
    for line in lines {
        let place = *places.entry(&name_of(line).value).or_insert(groups.len());
        if place == groups.len() {
            groups.push((name_of(line), Vec::new()));
        }
        groups[place].1.push(line);
    }
    groups
}

impl Compiler<'_> {
    pub(super) fn gather_loops(&mut self) {
        for line in &self.script.loops {
            if let Some((_, earlier)) =
                self.loops.insert(&line.name.value, (line.looping, line.name.span))
            {
                let error =
                    Diagnostic::error(format!("{} is looped twice", quoted(&line.name.value)));
                self.problems.push(
                    error
                        .at(line.name.span)
                        .label(earlier, "first looped here")
                        .help("remove one of them"),
                );
            }
        }
    }

    pub(super) fn take_loop(&mut self, name: &str) -> Option<Loop> {
        self.loops.remove(name).map(|(looping, _)| looping)
    }

    pub(super) fn add_tracks(&mut self, sets: &[(String, Value)]) {
        let script = self.script;
        let mut definitions: Vec<(&Name, Definition<'_>)> = Vec::new();
        definitions.extend(
            joined(&script.ranges, |it| &it.name)
                .into_iter()
                .map(|(name, it)| (name, Definition::Ranges(it))),
        );
        definitions.extend(
            joined(&script.keys, |it| &it.name)
                .into_iter()
                .map(|(name, it)| (name, Definition::Keys(it))),
        );
        definitions.extend(script.paths.iter().map(|it| (&it.name, Definition::Path(it))));
        definitions.extend(script.formulas.iter().map(|it| (&it.name, Definition::Formula(it))));
        definitions.sort_by_key(|(name, _)| name.span);

        // Expressions come last, because they may mention any name.
        let mut formulas = Vec::new();
        for (name, definition) in definitions {
            let is_classic = matches!(definition, Definition::Ranges(_));
            let Some((track, channel)) = self.declare_track(name, is_classic) else { continue };
            let looping = self.loops.get(name.value.as_str()).map(|(looping, _)| *looping);
            let built = match definition {
                Definition::Ranges(lines) => self.ranges(&lines, channel),
                Definition::Keys(lines) => self.keys(&lines, channel, looping),
                Definition::Path(line) => self.path(line, channel),
                Definition::Formula(line) => {
                    formulas.push((track, line));
                    continue;
                }
            };
            let looping = self.take_loop(&name.value);
            if let Some(built) = built {
                self.add_heading(track, &built, looping);
                self.set_curve(track, built, channel, looping);
            }
        }
        self.add_pose_keys();
        self.add_own_values(sets);
        for (track, line) in formulas {
            if let Some(formula) = self.formula(&line.expression) {
                self.timeline.tracks[track].motion = Motion::Formula(formula);
                self.timeline.tracks[track].is_fallible = true;
            }
        }
        self.reject_stray_loops();
    }

    fn push_track(&mut self, name: String, span: Span, origin: Origin) -> usize {
        let motion = Motion::Curve(Curve::constant(Value::ZERO));
        self.timeline.tracks.push(Track {
            name,
            span,
            origin,
            size: UNKNOWN_SIZE,
            motion,
            is_fallible: false,
            former_needs: Vec::new(),
        });
        self.timeline.tracks.len() - 1
    }

    fn declare_track(&mut self, name: &Name, is_classic: bool) -> Option<(usize, Option<Channel>)> {
        if let Some(found) = self.channel_named(&name.value) {
            let (bone, channel) = self.problems.note(found.map_err(|error| error.at(name.span)))?;
            return Some((self.drive(bone, channel, name.span, Origin::Written)?, Some(channel)));
        }
        if let Some((bone, _)) = name.value.split_once('.').filter(|_| !is_classic) {
            let bone =
                Span::new(name.span.start, name.span.start + bone.len()).holding(bone.to_owned());
            let is_part = name.value.rsplit('.').next().and_then(part_index).is_some()
                && name.value.matches('.').count() == 1;
            if is_part {
                let error =
                    Diagnostic::error("a vector's part cannot be a track of its own").at(name.span);
                self.problems.push(error.help(
                    "key a number, and build the vector from it, as in `EXPR:Cam:<0, Height, -9>`",
                ));
                return None;
            }
            let bones = self.timeline.bones.iter().map(|it| it.bone.name.as_str());
            self.report(self.unknown("bone", &bone, bones).map(|error| {
                error.label(name.span, "only a bone's channel has a dot in its name")
            }));
            return None;
        }
        let declared = self.declare(name, Entity::Track(self.timeline.tracks.len()));
        declared.then(|| (self.push_track(name.value.clone(), name.span, Origin::Written), None))
    }

    /// Adds the track for a channel, unless another drives it already.
    pub(super) fn drive(
        &mut self,
        bone: usize,
        channel: Channel,
        span: Span,
        origin: Origin,
    ) -> Option<usize> {
        let name = format!("{}.{}", self.timeline.bones[bone].bone.name, channel.name());
        if let Some(other) = self.timeline.bones[bone].track(channel) {
            let other = self.timeline.tracks[other].span;
            let error = Diagnostic::error(format!("two tracks drive `{name}`")).at(span.max(other));
            self.problems.push(
                error
                    .label(span.min(other), "the other one")
                    .help("a channel takes one track; remove or merge them"),
            );
            return None;
        }
        let track = self.push_track(name, span, origin);
        self.timeline.bones[bone].channels[channel.index()] = Some(track);
        Some(track)
    }

    pub(super) fn set_curve(
        &mut self,
        track: usize,
        built: Built,
        channel: Option<Channel>,
        looping: Option<Loop>,
    ) {
        let track = &mut self.timeline.tracks[track];
        track.motion =
            Motion::Curve(Curve { shape: built.shape, blend: blend_for(channel), looping });
        (track.size, track.is_fallible) = (built.size, built.has_custom_ease);
    }

    fn set_constant(&mut self, track: usize, value: Value) {
        let built =
            Built { shape: Shape::Constant(value), size: value.size(), has_custom_ease: false };
        self.set_curve(track, built, None, None);
    }

    fn add_heading(&mut self, track: usize, built: &Built, looping: Option<Loop>) {
        let Shape::Path(path) = &built.shape else { return };
        let Track { name, span, .. } = &self.timeline.tracks[track];
        let name = span.holding(format!("{name}.direction"));
        if let Some(&earlier) = self.declared_at.get(&name.value) {
            return self.problems.push(defined_twice(&name, earlier));
        }
        let heading = self.push_track(name.value.clone(), name.span, Origin::Heading(track));
        self.declare(&name, Entity::Track(heading));
        self.set_curve(
            heading,
            Built { shape: Shape::Heading(path.clone()), ..*built },
            None,
            looping,
        );
    }

    /// Each channel that no track drives gets a constant, if its BONE line or `--set` gives one.
    fn add_own_values(&mut self, sets: &[(String, Value)]) {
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

    fn reject_stray_loops(&mut self) {
        for line in &self.script.loops {
            if self.take_loop(&line.name.value).is_none() {
                continue;
            }
            let problem = match self.timeline.lookup(&line.name.value) {
                Some(_) => Some(
                    Diagnostic::error(format!(
                        "{} has no keys of its own to loop",
                        quoted(&line.name.value)
                    ))
                    .at(line.name.span)
                    .help("LOOP takes an ANIMATIONPOINT, KEYS, PATH, POSEKEYS or MOTION"),
                ),
                None => {
                    let tracks = self.timeline.tracks.iter().map(|track| &track.name);
                    self.unknown(
                        "track",
                        &line.name,
                        self.timeline.names.keys().chain(tracks).map(String::as_str),
                    )
                }
            };
            self.report(problem);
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
