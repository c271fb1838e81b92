//! Checks the lines of one track against each other, and builds its curve.

use std::sync::Arc;

use super::Compiler;
use super::bones::check_value;
use crate::curve::{Blend, Cycle, Ease, Key, Keys, Loop, Path, Range, Ranges, Route, Shape};
use crate::diagnostic::Diagnostic;
use crate::formula::describe_size;
use crate::math::Value;
use crate::rig::Channel;
use crate::script::{KeysLine, PathLine, RangesLine, WrittenKey};
use crate::source::{Span, Spanned};

/// Keys nearer together than this many frames count as being at the same time.
const SAME_TIME: f64 = 1e-6;

/// A curve's shape, and what else building it found out.
pub struct Built {
    pub shape: Shape,
    pub size: usize,
    pub has_custom_ease: bool,
}

/// A key at its final time, with whatever its line gave as the value.
pub struct TimedKey<'a, T> {
    pub time: f64,
    pub value: &'a Spanned<T>,
    pub ease: Option<Ease>,
}

pub fn blend_for(channel: Option<Channel>) -> Blend {
    if channel == Some(Channel::Orient) { Blend::ShortestArc } else { Blend::PartByPart }
}

/// A rotation in degrees becomes a quaternion if its track has any.
fn resized(value: Value, size: usize) -> Value {
    if value.size() == size { value } else { Value::from_rotation(value.to_rotation(), size) }
}

pub fn smooth_keys(mut keys: Vec<Key>, channel: Option<Channel>, looping: Option<Loop>) -> Built {
    let size = keys.iter().map(|key| key.value.size()).max().unwrap_or(1);
    keys.iter_mut().for_each(|key| key.value = resized(key.value, size));
    let has_custom_ease =
        keys.iter().any(|key| key.ease.as_ref().is_some_and(|ease| ease.is_custom));
    let wraps = looping.is_some_and(|looping| looping.cycle != Cycle::PingPong);
    Built { shape: Shape::Keys(Keys::new(keys, blend_for(channel), wraps)), size, has_custom_ease }
}

impl Compiler<'_> {
    /// The one size that a track's values must share.
    fn common_size<'v>(
        &mut self,
        values: impl Iterator<Item = &'v Spanned<Value>>,
        channel: Option<Channel>,
    ) -> Option<usize> {
        let mut values = values.peekable();
        let first = *values.peek()?;
        let mut size = first.value.size();
        for value in values {
            let checked = match channel {
                Some(channel) => check_value(channel, value).map(drop),
                None if value.value.size() == size => Ok(()),
                None => Err(Diagnostic::error("one track cannot mix sizes")
                    .label(value.span, describe_size(value.value.size()))
                    .label(first.span, describe_size(size))
                    .help("give every value the same number of parts")),
            };
            self.problems.note(checked)?;
            size = size.max(value.value.size());
        }
        Some(size)
    }

    pub(super) fn ranges(
        &mut self,
        lines: &[&RangesLine],
        channel: Option<Channel>,
    ) -> Option<Built> {
        let groups = || lines.iter().flat_map(|line| &line.groups);
        let size = self.common_size(groups().flat_map(|group| &group.values), channel);
        let mut ranges: Vec<(Range, Span)> = Vec::new();
        for group in groups() {
            let ease = group.ease.as_deref().map(|call| self.ease(call)).unwrap_or_default();
            let Some([first, last]) = self.extent(&group.times) else { continue };
            let [from, to] =
                group.values.map(|end| size.map_or(end.value, |size| resized(end.value, size)));
            ranges.push((Range { first, last, from, to, ease }, group.times.span));
        }
        ranges
            .sort_by(|(a, _), (b, _)| a.first.total_cmp(&b.first).then(a.last.total_cmp(&b.last)));

        let mut furthest = ranges.first()?;
        for entry @ (range, span) in &ranges[1..] {
            let (earlier, earlier_span) = furthest;
            if range.first < earlier.last || range.last == earlier.first {
                let note = |range: &Range| format!("frames {} to {}", range.first, range.last);
                let error = Diagnostic::error("these ranges overlap")
                    .label(*span, note(range))
                    .label(*earlier_span, note(earlier));
                self.problems
                    .push(error.help("the ranges of one track may share only an end frame"));
            }
            if range.last >= earlier.last {
                furthest = entry;
            }
        }
        let has_custom_ease = ranges.iter().any(|(range, _)| range.ease.is_custom);
        let ranges = Ranges(ranges.into_iter().map(|(range, _)| range).collect());
        Some(Built { shape: Shape::Ranges(ranges), size: size?, has_custom_ease })
    }

    /// The keys of several lines, in order of time.
    pub(super) fn timed_keys<'k, T>(&mut self, lines: &[&'k KeysLine<T>]) -> Vec<TimedKey<'k, T>> {
        let all = lines.iter().flat_map(|line| &line.keys);
        let mut written: Vec<(f64, &WrittenKey<T>)> =
            all.map(|key| (self.frame_at(key.time.value), key)).collect();
        written.sort_by(|a, b| a.0.total_cmp(&b.0));
        // The sort is stable, so of two keys at one time the first is where the curve arrives.
        for place in 1..written.len() {
            if written[place].0 - written[place - 1].0 < SAME_TIME {
                written[place].0 = written[place - 1].0;
            }
        }
        if let Some([(time, first), _, (_, third)]) =
            written.array_windows().find(|[first, _, third]| first.0 == third.0)
        {
            let error = Diagnostic::error(format!("there are three keys at frame {time}"))
                .at(third.time.span);
            self.problems.push(
                error
                    .label(first.time.span, "the first")
                    .help("two at one time are a jump; remove the other"),
            );
        }
        if let Some(ease) = written.last().and_then(|(_, key)| key.ease.as_ref()) {
            let error = Diagnostic::error("this ease comes after the last key").at(ease.span);
            self.problems.push(error.help("write an ease between the two keys that it joins"));
        }
        let timed = |(time, key): (f64, &'k WrittenKey<T>)| TimedKey {
            time,
            value: &key.value,
            ease: key.ease.as_ref().map(|call| self.ease(call)),
        };
        written.into_iter().map(timed).collect()
    }

    pub(super) fn keys(
        &mut self,
        lines: &[&KeysLine<Value>],
        channel: Option<Channel>,
        looping: Option<Loop>,
    ) -> Option<Built> {
        let timed = self.timed_keys(lines);
        self.common_size(timed.iter().map(|key| key.value), channel)?;
        let keys = timed.into_iter().map(|key| Key {
            time: key.time,
            value: key.value.value,
            ease: key.ease,
        });
        Some(smooth_keys(keys.collect(), channel, looping))
    }

    pub(super) fn route(&mut self, lines: &[&PathLine], channel: Option<Channel>) -> Option<Built> {
        let size = self.common_size(lines.iter().flat_map(|line| &line.points), channel);
        let (mut paths, mut has_custom_ease) = (Vec::new(), false);
        for line in lines {
            let own_round = line
                .round
                .as_ref()
                .filter(|_| line.ease.is_none() && self.eases.find("round", &[]).is_ok());
            let ease =
                line.ease.as_ref().or(own_round).map(|call| self.ease(call)).unwrap_or_default();
            let Some((extent, size)) = self.extent(&line.times).zip(size) else { continue };
            let points = line.points.iter().map(|point| resized(point.value, size)).collect();
            has_custom_ease |= ease.is_custom;
            paths.push((
                line.times.span.holding(extent),
                Path::new(
                    extent,
                    points,
                    ease,
                    line.closed,
                    line.round.is_some() && own_round.is_none(),
                ),
            ));
        }
        paths.sort_by(|(a, _), (b, _)| {
            a.value[0].total_cmp(&b.value[0]).then(a.value[1].total_cmp(&b.value[1]))
        });
        for [(earlier, _), (later, _)] in paths.array_windows() {
            if later.value[0] < earlier.value[1] || later.value[1] == earlier.value[0] {
                let error = Diagnostic::error("these paths overlap in time")
                    .at(later.span)
                    .label(earlier.span, "the other one");
                self.problems
                    .push(error.help("the paths of one track may share only an end frame"));
            }
        }
        let route = (!paths.is_empty())
            .then(|| Route::new(paths.into_iter().map(|(_, path)| path).collect()))?;
        Some(Built { shape: Shape::Path(Arc::new(route)), size: size?, has_custom_ease })
    }
}
