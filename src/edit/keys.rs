//! A track's keys, with the places where they are written. Where two ranges meet on one value, they
//! share a key.

use super::{Editor, is_number};
use crate::curve::Curve;
use crate::math::Value;
use crate::script::{Group, KeysLine, Name, PathLine, Time, TrackLine, WrittenKey};
use crate::source::{Span, Spanned};
use crate::timeline::{Origin, Track};

/// A `time=value` or a `time=pose`, and the ease after it.
#[derive(Clone, Copy)]
pub(super) struct Pair {
    pub time: Span,
    pub value: Span,
    pub ease: Option<Span>,
    pub is_pose: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Form<'a> {
    Pair(Pair),
    /// The range that ends at it, and the one that starts there.
    Ranges([Option<&'a Group>; 2]),
    /// Which of a path's points it is. A closed path ends one past its last.
    Point(&'a PathLine, usize),
}

pub struct Key<'a> {
    pub time: f64,
    pub value: Value,
    /// That of the stretch which starts here, as it is written.
    pub ease: Option<String>,
    /// Why its time, or its value, cannot be changed.
    pub time_lock: Option<String>,
    pub value_lock: Option<String>,
    pub(super) line_lock: Option<String>,
    pub(super) form: Form<'a>,
    pub(super) times: Vec<Span>,
    pub(super) values: Vec<Span>,
}

impl Pair {
    fn of<T>(key: &WrittenKey<T>, is_pose: bool) -> Self {
        let ease = key.ease.as_ref().map(|ease| ease.span);
        Self { time: key.time.span, value: key.value.span, ease, is_pose }
    }

    pub fn span(self) -> Span {
        self.time.to(self.ease.unwrap_or(self.value))
    }
}

impl<'a> Editor<'a> {
    /// In order of time. There are none unless the track's curve is made from them.
    pub fn keys(&self, name: &str) -> Vec<Key<'a>> {
        let track = self.script.timeline.graph.tracks.iter().find(|track| track.name == name);
        let curve = track.and_then(Track::curve).filter(|curve| !curve.key_times().is_empty());
        let Some((track, curve)) = track.zip(curve) else { return Vec::new() };
        let (mut keys, mut ranges, mut paths) = (Vec::new(), Vec::new(), Vec::new());
        for line in self.script.written.tracks().filter(|line| line.name().value == name) {
            match line {
                TrackLine::Keys(line) => keys.extend(line.keys.iter().map(|key| {
                    let form = Form::Pair(Pair::of(key, false));
                    self.key(&line.name, self.timed(key.time), key.value, form)
                })),
                TrackLine::Ranges(line) => {
                    ranges.extend(line.groups.iter().map(|group| self.ends(&line.name, group)))
                }
                TrackLine::Path(line) => paths.push(&**line),
                _ => {}
            }
        }
        ranges.sort_by(|[one_start, one_end], [other_start, other_end]| {
            one_start
                .time
                .total_cmp(&other_start.time)
                .then(one_end.time.total_cmp(&other_end.time))
        });
        keys.extend(ranges.into_iter().flatten().chain(self.points(paths, curve)));
        if track.origin == Origin::Posed {
            keys.extend(self.pose_keys(track, curve));
        }
        keys.sort_by(|one, other| one.time.total_cmp(&other.time));
        keys.dedup_by(|later, earlier| earlier.absorb(later));
        keys
    }

    pub(super) fn timed(&self, time: Spanned<Time>) -> Spanned<f64> {
        time.span.holding(time.value.frame(&self.script.timeline.timing))
    }

    /// Why a value on the line with this name cannot be changed.
    fn value_lock(&self, name: &Name, value: Span) -> Option<String> {
        let written = self.text(value);
        let is_plain =
            written.trim_start_matches('<').trim_end_matches('>').split(',').all(is_number);
        self.line_lock(name.span).or_else(|| (!is_plain).then(|| self.expression_lock(value)))
    }

    pub(super) fn key(
        &self,
        name: &Name,
        time: Spanned<f64>,
        value: Spanned<Value>,
        form: Form<'a>,
    ) -> Key<'a> {
        let line_lock = self.line_lock(name.span);
        Key {
            time: time.value,
            value: value.value,
            ease: form.ease().map(|span| self.text(span)),
            time_lock: line_lock.clone().or_else(|| self.time_lock(time.span)),
            value_lock: self.value_lock(name, value.span),
            line_lock,
            form,
            times: vec![time.span],
            values: vec![value.span],
        }
    }

    fn ends(&self, name: &Name, group: &'a Group) -> [Key<'a>; 2] {
        [(0, [None, Some(group)]), (1, [Some(group), None])].map(|(end, ranges)| {
            let time = self.timed(group.time_spans[end].holding(group.times.value[end]));
            self.key(name, time, group.values[end], Form::Ranges(ranges))
        })
    }

    /// The time of each is on a POSEKEYS line, and its value on a POSE line.
    fn pose_keys(&self, track: &Track, curve: &Curve) -> Vec<Key<'a>> {
        let script = &self.script.written;
        let owner = script.pose_keys().find(|line| line.name.span == track.span);
        let is_own = |line: &&KeysLine<String>| {
            owner.is_some_and(|owner| owner.name.value == line.name.value)
        };
        let key = |line: &KeysLine<String>, key: &WrittenKey<String>| {
            let (time, pose) = (self.timed(key.time), &key.value.value);
            let setting = script.poses().filter(|line| line.name.value == *pose).find_map(|line| {
                let (_, value) =
                    line.channels.iter().find(|(channel, _)| channel.value == track.name)?;
                Some((*value, self.value_lock(&line.name, value.span)))
            });
            let (value, value_lock) = setting.unwrap_or_else(|| {
                let lock = format!("the pose `{pose}` does not set it");
                (key.value.span.holding(curve.at(time.value)), Some(lock))
            });
            Key { value_lock, ..self.key(&line.name, time, value, Form::Pair(Pair::of(key, true))) }
        };
        let lines = script.pose_keys().filter(is_own);
        lines.flat_map(|line| line.keys.iter().map(|written| key(line, written))).collect()
    }
}

impl Form<'_> {
    /// The ease of the stretch that starts here.
    pub fn ease(self) -> Option<Span> {
        match self {
            Self::Pair(pair) => pair.ease,
            Self::Ranges([_, opened]) => Some(opened?.ease.as_ref()?.span),
            Self::Point(path, _) => Some(path.ease.as_ref()?.span),
        }
    }
}

impl Key<'_> {
    /// Takes in the start of the next range, if that carries straight on from this end.
    fn absorb(&mut self, next: &mut Self) -> bool {
        let (Form::Ranges([Some(closed), None]), Form::Ranges([None, Some(opened)])) =
            (self.form, next.form)
        else {
            return false;
        };
        if (self.time, self.value) != (next.time, next.value)
            || self.times[0].file != next.times[0].file
        {
            return false;
        }
        (self.form, self.ease) = (Form::Ranges([Some(closed), Some(opened)]), next.ease.take());
        self.times.append(&mut next.times);
        self.values.append(&mut next.values);
        self.time_lock = self.time_lock.take().or(next.time_lock.take());
        self.value_lock = self.value_lock.take().or(next.value_lock.take());
        self.line_lock = self.line_lock.take().or(next.line_lock.take());
        true
    }
}
