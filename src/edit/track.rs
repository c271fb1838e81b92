//! Moves, eases and deletes a track's keys. [`super::new_keys`] adds them.

use super::key::{EditableKey, KeySyntax, span_with_ease};
use super::locks::{Locks, ensure_unlocked};
use super::text::{ScriptText, Splice};
use crate::curve::builtin_eases;
use crate::math::Value;
use crate::script::{PathLine, Script};
use crate::source::Span;

/// The splices that make a change, or a phrase that tells the user why it is refused.
pub type EditResult = Result<Vec<Splice>, String>;

/// A new number for one part of a value.
#[derive(Clone, Copy)]
pub struct PartChange {
    pub index: usize,
    pub number: f64,
}

impl PartChange {
    /// The changes that give a value all of these parts.
    pub fn of_all(numbers: &[f64]) -> Vec<Self> {
        numbers.iter().enumerate().map(|(index, &number)| Self { index, number }).collect()
    }
}

/// Changes the keys of one track.
pub struct TrackEditor<'a> {
    pub(super) script: &'a Script,
    pub(super) text: ScriptText<'a>,
    pub(super) locks: &'a Locks<'a>,
    /// The keys in order of time. There is at least one.
    pub(super) keys: Vec<EditableKey<'a>>,
}

impl<'a> TrackEditor<'a> {
    fn key(&self, index: usize) -> Result<&EditableKey<'a>, String> {
        self.keys.get(index).ok_or_else(|| "there is no such key".into())
    }

    /// The index of the key with this id, which another edit may have changed or removed.
    pub fn index_of(&self, id: &str) -> Result<usize, String> {
        let index = self.keys.iter().position(|key| key.id == id);
        index.ok_or_else(|| "that key has been changed elsewhere".into())
    }

    /// The id that the key at `index` has in the `changed` track, once it has moved to `time`.
    pub fn id_after_move(
        &self,
        index: usize,
        time: Option<f64>,
        changed: &TrackEditor<'_>,
    ) -> Option<String> {
        let key = self.keys.get(index)?;
        if key.is_path_point() {
            return Some(changed.keys.get(index)?.id.clone());
        }
        let time = time.unwrap_or(key.time);
        let at_time = (0..changed.keys.len()).filter(|&at| changed.keys[at].is_at(time));
        // A jump has two keys at one time, and the value tells them apart.
        let moved =
            at_time.min_by_key(|&at| (changed.keys[at].value != key.value, at.abs_diff(index)))?;
        Some(changed.keys[moved].id.clone())
    }

    /// Only what changes is written again: the time, or some parts of the value.
    pub fn move_key(&self, index: usize, time: Option<f64>, parts: &[PartChange]) -> EditResult {
        let key = self.key(index)?;
        let mut splices = Vec::new();
        if let Some(time) = time
            && time != key.time
        {
            ensure_unlocked(key.time_lock.as_deref())?;
            splices.extend(key.time_spans.iter().map(|&span| self.text.replace_time(span, time)));
        }
        for &part in parts {
            if key.value.parts().get(part.index) == Some(&part.number) {
                continue;
            }
            ensure_unlocked(key.value_lock.as_deref())?;
            for &span in &key.value_spans {
                splices.push(self.text.replace_part(span, part.index, part.number)?);
            }
        }
        Ok(splices)
    }

    /// Gives the track a value at a time, by changing the key that is there or by adding one.
    pub fn set_key(&self, time: f64, value: Value) -> EditResult {
        // Of the two keys of a jump, the second gives the value at that time.
        match self.keys.iter().rposition(|key| key.is_at(time)) {
            Some(index) => self.move_key(index, None, &PartChange::of_all(value.parts())),
            None => self.add_key(time, value),
        }
    }

    /// Sets the ease of the stretch that starts at a key. `None` takes the ease away.
    pub fn set_ease(&self, index: usize, ease: Option<&str>) -> EditResult {
        let key = self.key(index)?;
        ensure_unlocked(key.line_lock.as_deref())?;
        if ease.is_some_and(|ease| !self.is_offered_ease(ease)) {
            return Err("there is no such ease".into());
        }

        let field_before_ease = match key.syntax {
            KeySyntax::Pair(pair) if index + 1 < self.keys.len() => pair.time.to(pair.value),
            KeySyntax::RangeStart(range) | KeySyntax::BetweenRanges { after: range, .. } => {
                range.values[1].span
            }
            KeySyntax::PathPoint { path, .. } => path.points[path.points.len() - 1].span,
            KeySyntax::Pair(_) | KeySyntax::RangeEnd(_) => {
                return Err("an ease shapes the stretch after a key, and this key has none".into());
            }
        };
        Ok(match (key.syntax.ease(), ease) {
            (Some(old), Some(new)) => vec![Splice::new(old, new)],
            (Some(old), None) => vec![self.text.remove_field(old)],
            (None, Some(new)) => vec![self.text.insert_after(field_before_ease, &[new])],
            (None, None) => Vec::new(),
        })
    }

    /// Whether `ease` is a built-in one, as the page writes it, or one of the script's own.
    fn is_offered_ease(&self, ease: &str) -> bool {
        builtin_eases().iter().any(|entry| entry.example().0 == ease)
            || self.script.eases().any(|line| line.name.value == ease)
    }

    /// The time of the key that would go with the one at `index`, as the other end of its range.
    pub fn also_deleted(&self, index: usize) -> Option<f64> {
        let other = match self.keys.get(index)?.syntax {
            KeySyntax::RangeStart(_) => self.keys.get(index + 1)?,
            KeySyntax::RangeEnd(_) => &self.keys[index.checked_sub(1)?],
            _ => return None,
        };
        // An end that the next range shares stays, as that range's start.
        if matches!(other.syntax, KeySyntax::BetweenRanges { .. }) {
            None
        } else {
            Some(other.time)
        }
    }

    /// Deleting the key between two ranges joins them. Deleting any other end removes its range.
    pub fn delete_key(&self, index: usize) -> EditResult {
        let key = self.key(index)?;
        ensure_unlocked(key.line_lock.as_deref())?;

        let mut splices = Vec::new();
        let fields = match key.syntax {
            KeySyntax::PathPoint { path, index } => return self.delete_point(path, index),
            KeySyntax::Pair(pair) => {
                // No ease may follow the key that becomes the last.
                if index > 0 && index + 1 == self.keys.len() {
                    splices = self.set_ease(index - 1, None)?;
                }
                pair.span()
            }
            KeySyntax::BetweenRanges { before, after } => {
                splices.push(Splice::new(before.time_spans[1], self.text.at(after.time_spans[1])));
                splices
                    .push(Splice::new(before.values[1].span, self.text.at(after.values[1].span)));
                span_with_ease(after)
            }
            KeySyntax::RangeStart(range) | KeySyntax::RangeEnd(range) => span_with_ease(range),
        };

        let keys_in_fields = if matches!(key.syntax, KeySyntax::Pair(_)) { 1 } else { 2 };
        if self.keys.len() <= keys_in_fields {
            return Err("the track would have no keys left".into());
        }
        if self.line_has_other_keys(fields) {
            splices.push(self.text.remove_field(fields));
        } else {
            splices.push(self.text.remove_statement(fields));
        }
        Ok(splices)
    }

    fn delete_point(&self, path: &PathLine, index: usize) -> EditResult {
        if path.points.len() <= 2 {
            return Err("a path needs two points".into());
        }
        Ok(vec![self.text.remove_field(path.points[index % path.points.len()].span)])
    }

    /// Whether the line that `fields` are on has a key outside them.
    fn line_has_other_keys(&self, fields: Span) -> bool {
        let line = self.text.line(fields);
        self.keys.iter().flat_map(|key| &key.time_spans).any(|&time| {
            self.text.line(time) == line && !(fields.start..fields.end).contains(&time.start)
        })
    }
}
