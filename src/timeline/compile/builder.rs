//! The graph while it is being built. Passes add tracks and bones through it, so that every name
//! is claimed once and every channel has one track.

use std::sync::Arc;

use super::channels::{BoneChannel, channel_named};
use super::curves::{BuiltCurve, blend_for};
use super::name_table::NameTable;
use super::scope::compile_formula;
use crate::curve::{Curve, Loop};
use crate::diagnostic::{Diagnostic, Problems};
use crate::formula::{Expression, Formula};
use crate::math::{Value, part_index};
use crate::rig::{Bone, BoneId, Channel};
use crate::script::{Name, Script};
use crate::source::Span;
use crate::timeline::bone::RiggedBone;
use crate::timeline::bone_sources::Recorded;
use crate::timeline::reference::Reference;
use crate::timeline::track::TrackSource;
use crate::timeline::{Entity, Graph, Track, TrackId, TrackOrigin};

/// The graph so far, with the names that have been claimed for it.
pub struct GraphBuilder {
    pub graph: Graph,
    pub names: NameTable,
    /// These are checked last, because sizes are known only once the steps are in order.
    pub required_sizes: Vec<RequiredSize>,
}

/// The sizes that a track's value may have. Any size will do if the list is empty.
pub struct RequiredSize {
    pub track: TrackId,
    pub sizes: &'static [usize],
}

/// A track that has its name but no value yet.
#[derive(Clone, Copy)]
pub struct DeclaredTrack {
    pub id: TrackId,
    /// The channel of a bone that the track drives, if any.
    pub channel: Option<Channel>,
}

/// What a dot in a track's name may mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DottedNames {
    /// The name must be that of a bone's channel or of a model's morph.
    ChannelsOnly,
    /// The name may be any text, as an ANIMATIONPOINT's could be in KF.jar.
    Any,
}

impl GraphBuilder {
    pub fn new(script: &Script) -> Self {
        let measurements = Arc::clone(&script.constants.measurements);
        Self {
            graph: Graph { measurements, ..Graph::default() },
            names: NameTable::new(script.broken_names.clone()),
            required_sizes: Vec::new(),
        }
    }

    /// Gives a name to an entity. If the name is taken, this reports an error and returns false.
    pub fn declare(&mut self, name: &Name, entity: Entity, problems: &mut Problems) -> bool {
        if !self.names.claim(name, problems) {
            return false;
        }
        self.graph.names.insert(name.value.clone(), entity);
        true
    }

    /// Adds a bone, unless its name is taken.
    pub fn add_bone(
        &mut self,
        bone: Bone,
        span: Span,
        recorded: Option<Recorded>,
        problems: &mut Problems,
    ) -> Option<BoneId> {
        let name = span.holding(bone.name.clone());
        if !self.declare(&name, Entity::Bone(self.graph.bones.next_idx()), problems) {
            return None;
        }
        Some(self.graph.bones.push(RiggedBone::new(bone, span, recorded)))
    }

    /// Looks up a bone, and reports an error if there is none of that name.
    pub fn find_bone(&mut self, name: &Name, problems: &mut Problems) -> Option<BoneId> {
        if let Some(&Entity::Bone(bone)) = self.graph.names.get(&name.value) {
            return Some(bone);
        }
        self.names.report_unknown("bone", name, self.graph.bone_names(), problems);
        None
    }

    /// Adds a track that scripts cannot mention. Its `name` appears only in messages.
    pub fn add_anonymous_track(&mut self, name: String, span: Span) -> TrackId {
        self.graph.tracks.push(Track::new(name, span, TrackOrigin::Embedded))
    }

    /// Adds a track that scripts can mention, unless its name is taken.
    pub fn add_named_track(
        &mut self,
        name: &Name,
        origin: TrackOrigin,
        problems: &mut Problems,
    ) -> Option<TrackId> {
        if !self.declare(name, Entity::Track(self.graph.tracks.next_idx()), problems) {
            return None;
        }
        let track = self.graph.tracks.push(Track::new(name.value.clone(), name.span, origin));
        self.link_morphs(track, &name.value);
        Some(track)
    }

    /// Makes a track drive the morph targets that it is named after, if there are any.
    fn link_morphs(&mut self, track: TrackId, name: &str) {
        for morph in self.graph.morphs_named(name) {
            self.graph.models[morph.model].morphs[morph.weight] = Some(track);
            self.required_sizes.push(RequiredSize { track, sizes: &[1] });
        }
    }

    /// Adds the track of a bone's channel, unless another track drives that already.
    pub fn add_channel_track(
        &mut self,
        target: BoneChannel,
        span: Span,
        origin: TrackOrigin,
        problems: &mut Problems,
    ) -> Option<TrackId> {
        let rigged = &mut self.graph.bones[target.bone];
        let name = format!("{}.{}", rigged.bone.name, target.channel.name());
        if let Some(other) = rigged.track(target.channel) {
            let other_span = self.graph.tracks[other].span;
            let error = Diagnostic::error(format!("two tracks drive `{name}`"))
                .at(span.max(other_span))
                .label(span.min(other_span), "the other one")
                .help("a channel takes one track; remove or merge them");
            problems.push(error);
            return None;
        }

        let track = self.graph.tracks.push(Track::new(name, span, origin));
        rigged.channels[target.channel.index()] = Some(track);
        Some(track)
    }

    /// Adds the track that a line of the script names, which may be a bone's channel.
    pub fn declare_track(
        &mut self,
        name: &Name,
        dotted_names: DottedNames,
        problems: &mut Problems,
    ) -> Option<DeclaredTrack> {
        if let Some(found) = channel_named(&self.graph, &name.value) {
            let target = problems.note(found.map_err(|error| error.at(name.span)))?;
            let id = self.add_channel_track(target, name.span, TrackOrigin::Written, problems)?;
            return Some(DeclaredTrack { id, channel: Some(target.channel) });
        }
        if dotted_names == DottedNames::ChannelsOnly
            && let Some((first, rest)) = name.value.split_once('.')
            && self.graph.morphs_named(&name.value).is_empty()
        {
            self.report_misplaced_dot(name.span, first, rest, problems);
            return None;
        }
        let id = self.add_named_track(name, TrackOrigin::Written, problems)?;
        Some(DeclaredTrack { id, channel: None })
    }

    /// Reports a dotted name whose `first` word is not a bone.
    fn report_misplaced_dot(
        &mut self,
        span: Span,
        first: &str,
        rest: &str,
        problems: &mut Problems,
    ) {
        if part_index(rest).is_some() {
            let error = Diagnostic::error("a vector's part cannot be a track of its own")
                .at(span)
                .help("key a number and build the vector, as in `EXPR:Cam:<0, Height, -9>`");
            problems.push(error);
            return;
        }
        let bone = span.moved(span.start, span.start + first.len()).holding(first.to_owned());
        if let Some(error) = self.names.unknown("bone", &bone, self.graph.bone_names(), problems) {
            problems.push(error.label(span, "only a bone's channel has a dot in its name"));
        }
    }

    /// Gives a track its curve.
    pub fn set_curve(&mut self, declared: DeclaredTrack, built: BuiltCurve, looping: Option<Loop>) {
        let curve = Curve::new(built.shape, blend_for(declared.channel), looping);
        let track = &mut self.graph.tracks[declared.id];
        track.source = TrackSource::Curve(curve);
        track.size = Some(built.size);
        track.is_fallible = built.has_custom_ease;
    }

    /// Makes a track hold one value at all times.
    pub fn set_constant(&mut self, track: TrackId, value: Value) {
        let track = &mut self.graph.tracks[track];
        track.source = TrackSource::Curve(Curve::constant(value));
        track.size = Some(value.size());
        track.is_fallible = false;
    }

    /// Gives a track its formula. Its size is found later, once the steps are in order.
    pub fn set_formula(&mut self, track: TrackId, formula: Formula<Reference>) {
        let track = &mut self.graph.tracks[track];
        track.source = TrackSource::Formula(formula);
        track.is_fallible = true;
    }

    /// Resolves an expression against the names that have been declared so far.
    pub fn formula(
        &mut self,
        expression: &Expression,
        problems: &mut Problems,
    ) -> Option<Formula<Reference>> {
        compile_formula(expression, &mut self.graph, &mut self.names, problems)
    }

    /// Adds the track of an option's expression, whose value must have one of `sizes`.
    pub fn add_option_track(
        &mut self,
        name: String,
        expression: &Expression,
        sizes: &'static [usize],
        problems: &mut Problems,
    ) -> Option<TrackId> {
        let formula = self.formula(expression, problems)?;
        let track = self.add_anonymous_track(name, expression.span);
        self.set_formula(track, formula);
        self.required_sizes.push(RequiredSize { track, sizes });
        Some(track)
    }
}
