//! Adds a key to a track, in the way that its other keys are written.

use super::key::{EditableKey, KeyPair, KeySyntax, PairContent, span_with_ease};
use super::locks::ensure_unlocked;
use super::text::{Splice, format_value};
use super::track::{EditResult, TrackEditor};
use crate::math::Value;
use crate::script::{PathLine, WrittenRange};
use crate::source::Span;

impl<'a> TrackEditor<'a> {
    /// Adds a key in the style of the one before it, or of the first if there is none before.
    /// Both halves of a stretch that is split keep its ease.
    pub fn add_key(&self, time: f64, value: Value) -> EditResult {
        let neighbour = self.neighbour_of_new_key(time)?;
        let comes_first = time < neighbour.time;

        let new_time = self.text.format_time(time, neighbour.time_spans[0]);
        let new_value = format_value(value);
        // These are copied as written, so that two ranges still meet when a constant changes.
        let old_time = self.text.at(neighbour.time_spans[0]);
        let old_value = self.text.at(neighbour.value_spans[0]);
        let ease = neighbour.copied_ease();

        match neighbour.syntax {
            KeySyntax::PathPoint { path, index } => self.add_point(path, index, time, &new_value),
            KeySyntax::Pair(pair) => {
                let place = self.text.location(pair.time);
                match pair.content {
                    PairContent::Value => Ok(self.add_pair(neighbour, pair, time, &new_value)),
                    PairContent::Pose => Err(format!("each key here is a whole pose, at {place}")),
                    PairContent::Text => {
                        Err(format!("a text is written in the script, at {place}"))
                    }
                }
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

    pub fn add_pose_key(&self, time: f64, pose: &str) -> EditResult {
        let neighbour = self.neighbour_of_new_key(time)?;
        let is_known = self.script.poses().any(|line| line.name.value == pose);
        match neighbour.syntax {
            KeySyntax::Pair(pair) if neighbour.has_pose() && is_known => {
                Ok(self.add_pair(neighbour, pair, time, pose))
            }
            _ => Err("there is no such pose".into()),
        }
    }

    /// The key that a new one is written beside: the one before it, or else the first.
    fn neighbour_of_new_key(&self, time: f64) -> Result<&EditableKey<'a>, String> {
        if self.keys.iter().any(|key| key.is_at(time)) {
            return Err("there is a key on that frame already".into());
        }
        let next = self.keys.partition_point(|key| key.time < time);
        let neighbour = &self.keys[next.saturating_sub(1)];
        ensure_unlocked(neighbour.line_lock.as_deref())?;
        Ok(neighbour)
    }

    /// Writes `time=value` beside the `pair` of its `neighbour`.
    fn add_pair(
        &self,
        neighbour: &EditableKey<'_>,
        pair: KeyPair,
        time: f64,
        value: &str,
    ) -> Vec<Splice> {
        let new_pair = format!("{}={value}", self.text.format_time(time, pair.time));
        if time < neighbour.time {
            return vec![self.text.insert_before(pair.span(), &[&new_pair])];
        }
        vec![self.text.insert_after(pair.span(), &with_ease(&[&new_pair], neighbour.copied_ease()))]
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
}

fn with_ease<'a>(fields: &[&'a str], ease: Option<&'a str>) -> Vec<&'a str> {
    let mut fields = fields.to_vec();
    if let Some(ease) = ease {
        fields.push(ease);
    }
    fields
}
