//! A named value that changes over time.

use super::ids::{SpringId, TrackId};
use super::reference::Reference;
use super::step::Step;
use crate::curve::{Curve, Shape};
use crate::formula::Formula;
use crate::math::Value;
use crate::physics::Spring;
use crate::source::Span;

/// A number, a vector or a text, with the curve or the formula that gives it at any time.
#[derive(Debug)]
pub struct Track {
    pub name: String,
    pub span: Span,
    pub origin: TrackOrigin,
    /// How many parts its value has: 1 for a number. This is `None` if its definition failed.
    pub(super) size: Option<usize>,
    pub(super) source: TrackSource,
    /// Whether its value could fail to be finite.
    pub(super) is_fallible: bool,
    /// What it needed before `--set` replaced it. Those tracks still count as used.
    pub(super) former_needs: Vec<Step>,
    /// The texts of a TEXT, whose curve gives the index of the one that is shown.
    pub(super) texts: Vec<Vec<Phrase>>,
    /// For a value in a text, the TEXT that holds it. That track's step works the value out, and
    /// only while the text is shown.
    pub(super) shown_by: Option<TrackId>,
}

/// What caused a track to be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TrackOrigin {
    /// A line of the script names it.
    Written,
    /// It is one channel of a POSEKEYS.
    Posed,
    /// It is the `.direction` of this PATH.
    Heading(TrackId),
    /// It is the `.length` or the `.distance` of this PATH.
    Measure(TrackId),
    /// It is a number that a TRAJECTORY has for each step, such as `Md.step`.
    Simulated,
    /// It is a CONST.
    Constant,
    /// `--set` gives a name that only the scene has.
    Set,
    /// A BONE line or `--set` gives a value to a channel or a morph target that has no track.
    BoneOption,
    /// It is part of another statement: an option of a CAMERA, MOVE, REPLACE or TITLE, or a value
    /// in a text.
    Embedded,
}

/// Where a track's value comes from.
#[derive(Debug)]
pub enum TrackSource {
    Curve(Curve),
    Formula(Formula<Reference>),
    /// A SPRING, whose values are baked.
    Spring(SpringId),
}

/// A track that chases another.
#[derive(Debug)]
pub struct SpringTrack {
    pub track: TrackId,
    pub target: TrackId,
    pub spring: Spring,
}

/// One piece of a text.
#[derive(Debug)]
pub enum Phrase {
    Words(String),
    /// A value in braces, such as `{time:.2}`.
    Value {
        track: TrackId,
        decimals: Option<usize>,
    },
}

impl Track {
    /// A track with no value yet, which is how it stays if its definition fails.
    pub(super) fn new(name: String, span: Span, origin: TrackOrigin) -> Self {
        Self {
            name,
            span,
            origin,
            size: None,
            source: TrackSource::Curve(Curve::constant(Value::ZERO)),
            is_fallible: false,
            former_needs: Vec::new(),
            texts: Vec::new(),
            shown_by: None,
        }
    }

    pub fn is_text(&self) -> bool {
        !self.texts.is_empty()
    }

    pub fn curve(&self) -> Option<&Curve> {
        match &self.source {
            TrackSource::Curve(curve) => Some(curve),
            TrackSource::Formula(_) | TrackSource::Spring(_) => None,
        }
    }

    pub(super) fn formula(&self) -> Option<&Formula<Reference>> {
        match &self.source {
            TrackSource::Formula(formula) => Some(formula),
            TrackSource::Curve(_) | TrackSource::Spring(_) => None,
        }
    }

    pub(super) fn spring(&self) -> Option<SpringId> {
        match self.source {
            TrackSource::Spring(spring) => Some(spring),
            TrackSource::Curve(_) | TrackSource::Formula(_) => None,
        }
    }

    pub(super) fn reads_ground(&self) -> bool {
        self.formula().is_some_and(Formula::reads_ground)
    }

    /// Its value, if that is the same at all times.
    pub(super) fn constant(&self) -> Option<Value> {
        match self.curve()?.shape {
            Shape::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// The times of its keys, before any looping.
    pub fn key_times(&self) -> Vec<f64> {
        self.curve().map(Curve::key_times).unwrap_or_default()
    }
}

impl TrackOrigin {
    /// The PATH that a track derives from.
    pub(super) fn path(self) -> Option<TrackId> {
        match self {
            Self::Heading(path) | Self::Measure(path) => Some(path),
            _ => None,
        }
    }
}

impl Phrase {
    /// The track that gives the phrase its value, unless it is only words.
    pub fn track(&self) -> Option<TrackId> {
        match *self {
            Self::Value { track, .. } => Some(track),
            Self::Words(_) => None,
        }
    }
}
