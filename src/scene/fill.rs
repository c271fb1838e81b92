//! Slots, which are the places where a scene's files change, and the fills that go into them.

use crate::source::{FileId, Span};
use crate::timeline::{ModelId, Probe, Quantity, Query, TrackId, TrajectoryId};

index_vec::define_index_type! {
    /// The index of a fill. Slots whose fills are equal share one.
    pub struct FillId = u32;
}

/// An object that cannot be seen, for a place that must have one.
pub const NOTHING: &str = "sphere { 0, 1e-9 no_image no_shadow no_reflection }";

/// Bytes of a file that a fill replaces. If the span is empty, the fill is inserted there.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub span: Span,
    pub fill: FillId,
}

impl Slot {
    pub fn is_insertion(&self) -> bool {
        self.span.start == self.span.end
    }
}

/// What goes into a slot.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fill {
    /// Something that is sampled from the timeline.
    Query {
        query: Query,
        /// Whether a negative number gets parentheses, so that it is not read as a subtraction.
        guarded: bool,
    },
    /// A TEXT track inside one of the scene's strings, and so without quotes of its own.
    TextInString(TrackId),
    /// A value inside a comment, where it changes no picture.
    ValueInComment(Probe),
    /// Text that is the same at every moment.
    Text(String),
    /// A model's posed vertices, which are worked out only if they are to be written.
    Pose(ModelId),
    /// A trajectory's atoms, which likewise are read only if they are to be written.
    Atoms(TrajectoryId),
    /// The folder that the side files are in, ending in a slash.
    Folder,
    /// The name of the side file that stands in for this file.
    SideName(FileId),
}

impl Fill {
    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }

    /// A query's result, for a place where a minus sign cannot be read as a subtraction.
    pub fn unguarded(query: Query) -> Self {
        Self::Query { query, guarded: false }
    }

    /// A query's result, in parentheses if it is a negative number.
    pub fn guarded(query: Query) -> Self {
        Self::Query { query, guarded: true }
    }

    /// What the fill needs from the timeline, if it changes with time.
    pub fn query(&self) -> Option<Query> {
        match *self {
            Self::Query { query, .. } => Some(query),
            Self::Pose(model) => Some(Query::Model(model)),
            Self::Atoms(id) => Some(Query::Trajectory(id)),
            Self::TextInString(track) => Some(Query::Text(track)),
            Self::ValueInComment(probe) => Some(Query::Value(probe)),
            Self::Text(_) | Self::Folder | Self::SideName(_) => None,
        }
    }
}

/// The query for the whole value of a track.
pub fn value_of(track: TrackId) -> Query {
    Query::Value(Quantity::Track(track).into())
}
