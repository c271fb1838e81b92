//! Each change that can be made to a track's keys, as splices.

use nom::Offset;
use serde::Deserialize;

use super::key::{EditableKey, KeySyntax};
use super::locks::{Locks, ensure_unlocked};
use super::text::{ScriptText, Splice, format_number, format_value, written_parts};
use crate::curve::builtin_eases;
use crate::math::Value;
use crate::script::{PathLine, Script, WrittenRange};
use crate::source::Span;

/// The splices that make a change, or a phrase that tells the user why it is refused.
pub type EditResult = Result<Vec<Splice>, String>;

/// A new number for one part of a value. The preview's page sends it as `[index, number]`.
#[derive(Clone, Copy, Deserialize)]
pub struct PartChange {
    pub index: usize,
    pub number: f64,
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

    /// Only what changes is written again: the time, or one part of the value.
    pub fn move_key(
        &self,
        index: usize,
        time: Option<f64>,
        part: Option<PartChange>,
    ) -> EditResult {
        let key = self.key(index)?;
        let mut splices = Vec::new();
        if let Some(time) = time
            && time != key.time
        {
            ensure_unlocked(key.time_lock.as_deref())?;
            splices.extend(key.time_spans.iter().map(|&span| self.text.replace_time(span, time)));
        }
        if let Some(part) = part
            && key.value.parts().get(part.index) != Some(&part.number)
        {
            ensure_unlocked(key.value_lock.as_deref())?;
            for &span in &key.value_spans {
                splices.push(self.replace_part(span, part)?);
            }
        }
        Ok(splices)
    }

    fn replace_part(&self, value: Span, part: PartChange) -> Result<Splice, String> {
        let written = self.text.at(value);
        let old = written_parts(&written).nth(part.index).ok_or("it has no such part")?;
        let start = value.start + written.as_str().offset(old);
        Ok(Splice::new(value.moved(start, start + old.len()), format_number(part.number)))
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

    /// Adds a key in the style of the one before it, or of the first if there is none before.
    /// Both halves of a stretch that is split keep its ease.
    pub fn add_key(&self, time: f64, value: Value) -> EditResult {
        let next = self.keys.partition_point(|key| key.time < time);
        if self.keys.get(next).is_some_and(|key| key.time == time) {
            return Err("there is a key on that frame already".into());
        }
        let comes_first = next == 0;
        let neighbour = &self.keys[next.saturating_sub(1)];
        ensure_unlocked(neighbour.line_lock.as_deref())?;

        let new_time = self.text.format_time(time, neighbour.time_spans[0]);
        let new_value = format_value(value);
        // These are copied as written, so that two ranges still meet when a constant changes.
        let old_time = self.text.at(neighbour.time_spans[0]);
        let old_value = self.text.at(neighbour.value_spans[0]);
        let ease = neighbour.ease.as_deref().filter(|ease| ease.is_ascii());

        match neighbour.syntax {
            KeySyntax::PathPoint { path, index } => self.add_point(path, index, time, &new_value),
            KeySyntax::Pair(pair) if pair.is_pose => {
                Err(format!("each key here is a whole pose, at {}", self.text.location(pair.time)))
            }
            KeySyntax::Pair(pair) => {
                let new_pair = format!("{new_time}={new_value}");
                Ok(vec![if comes_first {
                    self.text.insert_before(pair.span(), &[&new_pair])
                } else {
                    self.text.insert_after(pair.span(), &with_ease(&[&new_pair], ease))
                }])
            }
            KeySyntax::RangeStart(range) | KeySyntax::BetweenRanges { after: range, .. } => {
                if comes_first {
                    let fields = [new_time.as_str(), &old_time, &new_value, &old_value];
                    Ok(vec![self.text.insert_before(span_with_ease(range), &fields)])
                } else {
                    Ok(self.split_range(range, &new_time, &new_value, ease))
                }
            }
            KeySyntax::RangeEnd(range) => {
                let fields = [old_time.as_str(), &new_time, &old_value, &new_value];
                Ok(vec![self.text.insert_after(span_with_ease(range), &fields)])
            }
        }
    }

    /// Ends `range` at a new key, and adds a range from there to where it ended before.
    fn split_range(
        &self,
        range: &WrittenRange,
        time: &str,
        value: &str,
        ease: Option<&str>,
    ) -> Vec<Splice> {
        let end_time = self.text.at(range.time_spans[1]);
        let end_value = self.text.at(range.values[1].span);
        let second_half = with_ease(&[time, &end_time, value, &end_value], ease);
        vec![
            Splice::new(range.time_spans[1], time),
            Splice::new(range.values[1].span, value),
            self.text.insert_after(span_with_ease(range), &second_half),
        ]
    }

    /// Adds a point beside the one at `index`. Beyond an end of the path, it makes the path last
    /// longer.
    fn add_point(&self, path: &PathLine, index: usize, time: f64, value: &str) -> EditResult {
        let [start, end] = path.times.value.map(|written| written.frame(self.text.timing));
        let [start_span, end_span] = path.time_spans;
        let neighbour = path.points[index.min(path.points.len() - 1)].span;

        if time < start {
            let point = self.text.insert_before(neighbour, &[value]);
            return Ok(vec![point, self.move_path_end(start_span, time)?]);
        }
        let mut splices = vec![self.text.insert_after(neighbour, &[value])];
        if time > end {
            splices.push(self.move_path_end(end_span, time)?);
        }
        Ok(splices)
    }

    fn move_path_end(&self, end: Span, time: f64) -> Result<Splice, String> {
        ensure_unlocked(self.locks.on_time(end).as_deref())?;
        Ok(self.text.replace_time(end, time))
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

fn span_with_ease(range: &WrittenRange) -> Span {
    let last_field = range.ease.as_ref().map_or(range.values[1].span, |ease| ease.span);
    range.times.span.to(last_field)
}

fn with_ease<'a>(fields: &[&'a str], ease: Option<&'a str>) -> Vec<&'a str> {
    let mut fields = fields.to_vec();
    if let Some(ease) = ease {
        fields.push(ease);
    }
    fields
}
