//! The statements that define a track, as one type.

use super::formula::FormulaLine;
use super::keys::KeysLine;
use super::path::PathLine;
use super::ranges::RangesLine;
use crate::math::Value;
use crate::script::syntax::{Name, TextPiece};

/// A line that defines a track, or a part of one.
#[derive(Debug)]
pub enum TrackLine {
    Ranges(RangesLine),
    Keys(KeysLine<Value>),
    Path(Box<PathLine>),
    Formula(FormulaLine),
    Text(KeysLine<Vec<TextPiece>>),
}

impl TrackLine {
    pub fn name(&self) -> &Name {
        match self {
            Self::Ranges(line) => &line.name,
            Self::Keys(line) => &line.name,
            Self::Path(line) => &line.name,
            Self::Formula(line) => &line.name,
            Self::Text(line) => &line.name,
        }
    }
}

impl From<RangesLine> for TrackLine {
    fn from(line: RangesLine) -> Self {
        Self::Ranges(line)
    }
}

impl From<KeysLine<Value>> for TrackLine {
    fn from(line: KeysLine<Value>) -> Self {
        Self::Keys(line)
    }
}

impl From<PathLine> for TrackLine {
    fn from(line: PathLine) -> Self {
        Self::Path(Box::new(line))
    }
}

impl From<FormulaLine> for TrackLine {
    fn from(line: FormulaLine) -> Self {
        Self::Formula(line)
    }
}

impl From<KeysLine<Vec<TextPiece>>> for TrackLine {
    fn from(line: KeysLine<Vec<TextPiece>>) -> Self {
        Self::Text(line)
    }
}
