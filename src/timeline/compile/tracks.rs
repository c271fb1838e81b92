//! Gives every track its name or its channel, then its motion.

use crate::formula::Expression;
use crate::script::{FormulaLine, KeysLine, Name, PathLine, Piece, RangesLine, Script, TrackLine};
use std::collections::HashMap;
use std::mem;
use std::sync::Arc;

use super::curves::{Built, blend_for};
use super::{Compiler, defined_twice};
use crate::curve::{Curve, Cycle, Loop, Route, Shape};
use crate::diagnostic::Diagnostic;
use crate::math::{Value, part_index};
use crate::rig::{BoneId, Channel};
use crate::source::Span;
use crate::timeline::{Entity, Motion, Origin, Track, TrackId};

/// Tracks whose expressions wait until every name is known.
pub type Pending<'a> = Vec<(TrackId, &'a Expression)>;

enum Definition<'a> {
    Ranges(Vec<&'a RangesLine>),
    Keys(Vec<&'a KeysLine<Value>>),
    Path(Vec<&'a PathLine>),
    Text(Vec<&'a KeysLine<Vec<Piece>>>),
    Formula(&'a FormulaLine),
}

/// Joins the lines that share a name, in the order of their first lines.
pub fn joined<'a, T>(
    lines: impl Iterator<Item = &'a T>,
    name_of: fn(&T) -> &Name,
) -> Vec<(&'a Name, Vec<&'a T>)> {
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

/// Each track's lines, in the order of their first ones.
fn definitions(script: &Script) -> Vec<(&Name, Definition<'_>)> {
    let mut definitions: Vec<(&Name, Definition<'_>)> = Vec::new();
    let mut places: HashMap<_, usize> = HashMap::new();
    for line in script.tracks() {
        let (name, new) = match line {
            TrackLine::Ranges(line) => (&line.name, Definition::Ranges(vec![line])),
            TrackLine::Keys(line) => (&line.name, Definition::Keys(vec![line])),
            TrackLine::Path(line) => (&line.name, Definition::Path(vec![line])),
            TrackLine::Text(line) => (&line.name, Definition::Text(vec![line])),
            TrackLine::Formula(line) => (&line.name, Definition::Formula(line)),
        };
        let first =
            *places.entry((&name.value, mem::discriminant(line))).or_insert(definitions.len());
        match (definitions.get_mut(first), new) {
            (Some((_, Definition::Ranges(lines))), Definition::Ranges(more)) => lines.extend(more),
            (Some((_, Definition::Keys(lines))), Definition::Keys(more)) => lines.extend(more),
            (Some((_, Definition::Path(lines))), Definition::Path(more)) => lines.extend(more),
            (Some((_, Definition::Text(lines))), Definition::Text(more)) => lines.extend(more),
            (_, new) => definitions.push((name, new)),
        }
    }
    definitions
}

impl Compiler<'_> {
    pub(super) fn add_tracks(&mut self, sets: &[(String, Value)]) {
        // Expressions come last, because they may mention any name.
        let (mut formulas, mut paths) = (Pending::new(), Vec::new());
        for (name, definition) in definitions(self.script) {
            let is_classic = matches!(definition, Definition::Ranges(_));
            let Some((track, channel)) = self.declare_track(name, is_classic) else { continue };
            // A LOOP on an expression stays unclaimed, and is reported below.
            let has_keys = !matches!(definition, Definition::Formula(_));
            let mut looping = has_keys.then(|| self.take_loop(&name.value)).flatten();
            let built = match definition {
                Definition::Ranges(lines) => self.ranges(&lines, channel),
                Definition::Keys(lines) => self.keys(&lines, channel, looping),
                Definition::Path(lines) => self.route(&lines, channel),
                Definition::Text(lines) => {
                    looping
                        .iter_mut()
                        .filter(|looping| looping.cycle == Cycle::Offset)
                        .for_each(|looping| looping.cycle = Cycle::Repeat);
                    Some(self.texts(track, &lines, &mut formulas))
                }
                Definition::Formula(line) => {
                    formulas.push((track, &line.expression));
                    continue;
                }
            };
            if let Some(built) = built {
                self.add_heading(track, &built, looping);
                if let Shape::Path(route) = &built.shape {
                    paths.push((track, Arc::clone(route), looping));
                }
                self.set_curve(track, built, channel, looping);
            }
        }
        paths
            .into_iter()
            .for_each(|(track, route, looping)| self.add_measures(track, route, looping));
        self.add_pose_keys();
        self.add_own_values(sets);
        for (track, expression) in formulas {
            if let Some(formula) = self.formula(expression) {
                self.graph.tracks[track].motion = Motion::Formula(formula);
                self.graph.tracks[track].is_fallible = true;
            }
        }
        self.reject_stray_loops();
    }

    pub(super) fn push_track(&mut self, name: String, span: Span, origin: Origin) -> TrackId {
        let motion = Motion::Curve(Curve::constant(Value::ZERO));
        self.graph.tracks.push(Track {
            name,
            span,
            origin,
            size: None,
            motion,
            is_fallible: false,
            former_needs: Vec::new(),
            texts: Vec::new(),
        })
    }

    pub(super) fn declare_track(
        &mut self,
        name: &Name,
        is_classic: bool,
    ) -> Option<(TrackId, Option<Channel>)> {
        if let Some(found) = self.channel_named(&name.value) {
            let (bone, channel) = self.problems.note(found.map_err(|error| error.at(name.span)))?;
            return Some((self.drive(bone, channel, name.span, Origin::Written)?, Some(channel)));
        }
        if let Some((first, rest)) = name
            .value
            .split_once('.')
            .filter(|_| !is_classic && self.morphs_named(&name.value).is_empty())
        {
            self.report(self.misplaced_dot(name.span, first, rest));
            return None;
        }
        let declared = self.declare(name, Entity::Track(self.graph.tracks.next_idx()));
        let track =
            declared.then(|| self.push_track(name.value.clone(), name.span, Origin::Written))?;
        self.link_morph(track);
        Some((track, None))
    }

    /// The error for a dotted name whose `first` word is no bone.
    fn misplaced_dot(&self, span: Span, first: &str, rest: &str) -> Option<Diagnostic> {
        if part_index(rest).is_some() {
            let hint = "key a number and build the vector, as in `EXPR:Cam:<0, Height, -9>`";
            let error = Diagnostic::error("a vector's part cannot be a track of its own");
            return Some(error.at(span).help(hint));
        }
        let bone = span.moved(span.start, span.start + first.len()).holding(first.to_owned());
        let bones = self.graph.bone_names();
        let error = self.unknown("bone", &bone, bones)?;
        Some(error.label(span, "only a bone's channel has a dot in its name"))
    }

    /// Adds the track for a channel, unless another drives it already.
    pub(super) fn drive(
        &mut self,
        bone: BoneId,
        channel: Channel,
        span: Span,
        origin: Origin,
    ) -> Option<TrackId> {
        let name = format!("{}.{}", self.graph.bones[bone].bone.name, channel.name());
        if let Some(other) = self.graph.bones[bone].track(channel) {
            let other = self.graph.tracks[other].span;
            let error = Diagnostic::error(format!("two tracks drive `{name}`")).at(span.max(other));
            self.problems.push(
                error
                    .label(span.min(other), "the other one")
                    .help("a channel takes one track; remove or merge them"),
            );
            return None;
        }
        let track = self.push_track(name, span, origin);
        self.graph.bones[bone].channels[channel.index()] = Some(track);
        Some(track)
    }

    pub(super) fn set_curve(
        &mut self,
        track: TrackId,
        built: Built,
        channel: Option<Channel>,
        looping: Option<Loop>,
    ) {
        let track = &mut self.graph.tracks[track];
        track.motion = Motion::Curve(Curve::new(built.shape, blend_for(channel), looping));
        (track.size, track.is_fallible) = (Some(built.size), built.has_custom_ease);
    }

    /// An older script may have its own tracks of these names, which then hide them.
    fn add_measures(&mut self, path: TrackId, route: Arc<Route>, looping: Option<Loop>) {
        for (suffix, shape) in [
            ("length", Shape::Constant(Value::number(route.length))),
            ("distance", Shape::Distance(route)),
        ] {
            let Track { name, span, is_fallible, .. } = &self.graph.tracks[path];
            let (name, has_custom_ease) = (span.holding(format!("{name}.{suffix}")), *is_fallible);
            if !self.declared_at.contains_key(&name.value) {
                let track = self.push_track(name.value.clone(), name.span, Origin::Measure(path));
                self.declare(&name, Entity::Track(track));
                self.set_curve(track, Built { shape, size: 1, has_custom_ease }, None, looping);
            }
        }
    }

    fn add_heading(&mut self, track: TrackId, built: &Built, looping: Option<Loop>) {
        let Shape::Path(path) = &built.shape else { return };
        let Track { name, span, .. } = &self.graph.tracks[track];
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
}
