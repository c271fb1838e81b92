//! Each kind of change, as pieces of text to replace. A refusal is a phrase for the user.

use super::Editor;
use super::keys::{Form, Key};
use crate::curve::builtin_eases;
use crate::math::{Precision, Value};
use crate::script::{Group, Script};
use crate::source::Span;

/// Its text is ASCII.
pub type Splice = (Span, String);
pub(super) type Splices = Result<Vec<Splice>, String>;

/// The eases on offer, as they are written.
pub fn ease_names(script: &Script) -> Vec<String> {
    let own = script.eases().map(|line| line.name.value.clone());
    builtin_eases().iter().map(|entry| entry.example().0).chain(own).collect()
}

fn spell(value: Value) -> String {
    let parts: Vec<String> =
        value.parts().iter().map(|&part| Precision::default().to_string(part)).collect();
    if parts.len() == 1 { parts.concat() } else { format!("<{}>", parts.join(",")) }
}

fn unlocked(lock: &Option<String>) -> Result<(), String> {
    lock.clone().map_or(Ok(()), Err)
}

/// With its ease.
fn span_of_range(range: &Group) -> Span {
    range.times.span.to(range.ease.as_ref().map_or(range.values[1].span, |ease| ease.span))
}

impl Editor<'_> {
    /// The colon before a field, with the blanks around it.
    fn separator(&self, field: Span) -> Span {
        let line = self.line(field);
        let before = self.text(field.moved(line.start, field.start));
        field.moved(
            line.start + before.trim_end().trim_end_matches(':').trim_end().len(),
            field.start,
        )
    }

    /// That colon, for writing another in the same style.
    fn colon(&self, field: Span) -> String {
        Some(self.text(self.separator(field)))
            .filter(|colon| colon.is_ascii())
            .unwrap_or(":".into())
    }

    pub(super) fn before(&self, span: Span, fields: &[&str]) -> Splice {
        let text = fields.iter().map(|field| field.to_string() + &self.colon(span));
        (span.moved(span.start, span.start), text.collect())
    }

    pub(super) fn behind(&self, span: Span, fields: &[&str]) -> Splice {
        (
            span.moved(span.end, span.end),
            fields.iter().map(|field| self.colon(span) + field).collect(),
        )
    }

    pub(super) fn removal(&self, field: Span) -> Splice {
        (self.separator(field).to(field), String::new())
    }

    pub fn move_mark(&self, name: &str, time: f64) -> Splices {
        let mark = self
            .marks()
            .into_iter()
            .find(|mark| mark.name == name)
            .ok_or("there is no such mark")?;
        unlocked(&mark.lock)?;
        Ok(vec![(mark.span, self.spell_time(time, mark.span))])
    }

    /// Only what changes is written again: the time, or one part of the value.
    pub fn move_key(
        &self,
        key: &Key<'_>,
        time: Option<f64>,
        part: Option<(usize, f64)>,
    ) -> Splices {
        let mut splices = Vec::new();
        if let Some(time) = time.filter(|&time| time != key.time) {
            unlocked(&key.time_lock)?;
            splices.extend(key.times.iter().map(|&span| (span, self.spell_time(time, span))));
        }
        if let Some((part, number)) =
            part.filter(|&(part, number)| key.value.parts().get(part) != Some(&number))
        {
            unlocked(&key.value_lock)?;
            for &span in &key.values {
                let written = self.text(span);
                let old = written
                    .trim_start_matches('<')
                    .trim_end_matches('>')
                    .split(',')
                    .nth(part)
                    .ok_or("it has no such part")?
                    .trim();
                let start = span.start + nom::Offset::offset(written.as_str(), old);
                splices.push((span.moved(start, start + old.len()), spell(Value::number(number))));
            }
        }
        Ok(splices)
    }

    /// `None` takes the ease away.
    pub fn set_ease(&self, keys: &[Key<'_>], index: usize, ease: Option<&str>) -> Splices {
        unlocked(&keys[index].line_lock)?;
        if ease
            .is_some_and(|ease| !ease_names(&self.script.written).iter().any(|known| known == ease))
        {
            return Err("there is no such ease".into());
        }
        let stretch = match keys[index].form {
            Form::Pair(pair) if index + 1 < keys.len() => pair.time.to(pair.value),
            Form::Ranges([_, Some(range)]) => range.values[1].span,
            Form::Point(path, _) => path.points[path.points.len() - 1].span,
            _ => return Err("an ease shapes the stretch after a key, and this key has none".into()),
        };
        Ok(Vec::from_iter(match (keys[index].form.ease(), ease) {
            (Some(old), Some(ease)) => Some((old, ease.into())),
            (Some(old), None) => Some(self.removal(old)),
            (None, ease) => ease.map(|ease| self.behind(stretch, &[ease])),
        }))
    }

    /// Both halves of a stretch that is split keep its ease.
    pub fn add_key(&self, keys: &[Key<'_>], time: f64, value: Value) -> Splices {
        let next = keys.partition_point(|key| key.time < time);
        if keys.get(next).is_some_and(|key| key.time == time) {
            return Err("there is a key on that frame already".into());
        }
        let (neighbour, is_first) = (&keys[next.saturating_sub(1)], next == 0);
        unlocked(&neighbour.line_lock)?;
        let (when, what) = (self.spell_time(time, neighbour.times[0]), spell(value));
        // As written, so that the two ranges still meet when a constant changes.
        let (own_time, own_value) = (self.text(neighbour.times[0]), self.text(neighbour.values[0]));
        let ease = neighbour.ease.as_deref().filter(|ease| ease.is_ascii());
        let pair = format!("{when}={what}");
        Ok(match neighbour.form {
            Form::Point(path, index) => self.add_point(path, index, time, &what)?,
            Form::Pair(old) if old.is_pose => {
                return Err(format!("each key here is a whole pose, at {}", self.place(old.time)));
            }
            Form::Pair(old) if is_first => vec![self.before(old.span(), &[&pair])],
            Form::Pair(old) => {
                vec![self.behind(old.span(), &[&[pair.as_str()], ease.as_slice()].concat())]
            }
            Form::Ranges([_, Some(range)]) if is_first => {
                vec![self.before(span_of_range(range), &[&when, &own_time, &what, &own_value])]
            }
            Form::Ranges([_, Some(range)]) => {
                let ends = [range.time_spans[1], range.values[1].span];
                let [last, to] = ends.map(|span| self.text(span));
                let rest = [&[when.as_str(), &last, &what, &to], ease.as_slice()].concat();
                let rest = self.behind(span_of_range(range), &rest);
                vec![(ends[0], when), (ends[1], what), rest]
            }
            Form::Ranges([range, None]) => Vec::from_iter(range.map(|range| {
                self.behind(span_of_range(range), &[&own_time, &when, &own_value, &what])
            })),
        })
    }

    pub fn delete_key(&self, keys: &[Key<'_>], index: usize) -> Splices {
        unlocked(&keys[index].line_lock)?;
        let (fields, mut splices, fewest) = match keys[index].form {
            // No ease may follow the last key.
            Form::Pair(pair) if index + 1 == keys.len() && index > 0 => {
                (pair.span(), self.set_ease(keys, index - 1, None)?, 1)
            }
            Form::Pair(pair) => (pair.span(), Vec::new(), 1),
            Form::Point(path, index) => return self.delete_point(path, index),
            Form::Ranges([Some(closed), Some(opened)]) => {
                let joined = [
                    (closed.time_spans[1], opened.time_spans[1]),
                    (closed.values[1].span, opened.values[1].span),
                ];
                (span_of_range(opened), joined.map(|(old, new)| (old, self.text(new))).into(), 2)
            }
            Form::Ranges([Some(range), None] | [None, Some(range)]) => {
                (span_of_range(range), Vec::new(), 2)
            }
            Form::Ranges([None, None]) => return Ok(Vec::new()),
        };
        if keys.len() <= fewest {
            return Err("the track would have no keys left".into());
        }
        let line = self.line(fields);
        let is_alone = keys.iter().flat_map(|key| &key.times).all(|time| {
            self.line(*time) != line || (fields.start..fields.end).contains(&time.start)
        });
        splices.push(if is_alone {
            self.statement_removal(line, fields)
        } else {
            self.removal(fields)
        });
        Ok(splices)
    }

    /// Removes a statement that ends with `fields`, and its line too unless that has a comment.
    fn statement_removal(&self, line: Span, fields: Span) -> Splice {
        let source = self.script.sources.get(line.file);
        let rest = source.text().whole[fields.end..].trim_start_matches([' ', '\t', ':']);
        let rest = rest.strip_prefix("\r\n").or(rest.strip_prefix(['\n', '\r'])).unwrap_or(rest);
        (line.moved(line.start, source.bytes().len() - rest.len()), String::new())
    }
}
