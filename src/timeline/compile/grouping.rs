//! Gathers the lines that define one thing together.

use std::collections::HashMap;
use std::mem;

use crate::math::Value;
use crate::script::{
    FormulaLine, KeysLine, Name, PathLine, RangesLine, Script, TextPiece, TrackLine,
};

/// Groups the lines that share a name. The groups are in the order of their first lines.
pub fn group_by_name<'a, T>(
    lines: impl Iterator<Item = &'a T>,
    name_of: fn(&T) -> &Name,
) -> Vec<(&'a Name, Vec<&'a T>)> {
    let mut index_of_name = HashMap::new();
    let mut groups: Vec<(&Name, Vec<&T>)> = Vec::new();
    for line in lines {
        let name = name_of(line);
        let index = *index_of_name.entry(&name.value).or_insert(groups.len());
        match groups.get_mut(index) {
            Some((_, members)) => members.push(line),
            None => groups.push((name, vec![line])),
        }
    }
    groups
}

/// All the lines of one track. They are of one kind.
pub enum TrackDefinition<'a> {
    Ranges(Vec<&'a RangesLine>),
    Keys(Vec<&'a KeysLine<Value>>),
    Path(Vec<&'a PathLine>),
    Text(Vec<&'a KeysLine<Vec<TextPiece>>>),
    Formula(&'a FormulaLine),
}

impl<'a> TrackDefinition<'a> {
    fn new(line: &'a TrackLine) -> Self {
        match line {
            TrackLine::Ranges(line) => Self::Ranges(vec![line]),
            TrackLine::Keys(line) => Self::Keys(vec![line]),
            TrackLine::Path(line) => Self::Path(vec![line]),
            TrackLine::Text(line) => Self::Text(vec![line]),
            TrackLine::Formula(line) => Self::Formula(line),
        }
    }

    /// Adds a further line, or returns false if lines of its kind do not join.
    fn join(&mut self, line: &'a TrackLine) -> bool {
        match (self, line) {
            (Self::Ranges(lines), TrackLine::Ranges(line)) => lines.push(line),
            (Self::Keys(lines), TrackLine::Keys(line)) => lines.push(line),
            (Self::Path(lines), TrackLine::Path(line)) => lines.push(line),
            (Self::Text(lines), TrackLine::Text(line)) => lines.push(line),
            _ => return false,
        }
        true
    }
}

/// Each track's name and lines, in the order of their first lines.
///
/// Lines of one name that cannot join are listed apart, so that the name is reported as defined
/// twice.
pub fn track_definitions(script: &Script) -> Vec<(&Name, TrackDefinition<'_>)> {
    let mut index_of_track = HashMap::new();
    let mut definitions: Vec<(&Name, TrackDefinition<'_>)> = Vec::new();
    for line in script.tracks() {
        let name_and_kind = (&line.name().value, mem::discriminant(line));
        let index = *index_of_track.entry(name_and_kind).or_insert(definitions.len());
        let is_joined = definitions.get_mut(index).is_some_and(|(_, earlier)| earlier.join(line));
        if !is_joined {
            definitions.push((line.name(), TrackDefinition::new(line)));
        }
    }
    definitions
}
