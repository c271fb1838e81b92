//! Gathers a track's keys from its KEYS, range, PATH, POSEKEYS and TEXT lines.

use super::identity::unique_ids;
use super::key::{EditableKey, KeyPair, KeySyntax, PairContent};
use super::locks::Locks;
use super::text::ScriptText;
use crate::curve::{Curve, Shape};
use crate::math::Value;
use crate::script::{Name, PathLine, Script, Time, TrackLine, WrittenKey, WrittenRange};
use crate::source::{Span, Spanned};
use crate::timeline::{Track, TrackOrigin};

/// Why only the two ends of a path have times of their own.
const STEADY_SPEED: &str = "a path keeps a steady speed between its ends";

pub struct KeyReader<'a, 'l> {
    pub script: &'a Script,
    pub text: ScriptText<'a>,
    pub locks: &'l Locks<'a>,
}

/// The times at which a range or a path starts and ends.
struct Ends {
    start: Spanned<f64>,
    end: Spanned<f64>,
}

impl<'a> KeyReader<'a, '_> {
    /// The keys of `track` in order of time. There are none unless its curve is made from keys.
    pub fn keys_of(&self, track: &Track) -> Vec<EditableKey<'a>> {
        let Some(curve) = track.curve().filter(|curve| !curve.key_times().is_empty()) else {
            return Vec::new();
        };

        let mut keys = Vec::new();
        let mut ranges = Vec::new();
        let mut paths = Vec::new();
        for line in self.script.tracks().filter(|line| line.name().value == track.name) {
            match line {
                TrackLine::Keys(line) => {
                    keys.extend(line.keys.iter().map(|key| self.value_key(&line.name, key)));
                }
                TrackLine::Ranges(line) => {
                    ranges.extend(line.ranges.iter().map(|range| (&line.name, range)));
                }
                TrackLine::Path(line) => paths.push(&**line),
                TrackLine::Text(line) => {
                    keys.extend(line.keys.iter().map(|key| self.text_key(&line.name, key)));
                }
                TrackLine::Formula(_) => {}
            }
        }
        keys.extend(self.range_keys(ranges));
        keys.extend(self.path_keys(paths, curve));
        if track.origin == TrackOrigin::Posed {
            keys.extend(self.pose_keys(track, curve));
        }

        // The sort is stable, so the end of one range stays just before the start of the next.
        keys.sort_by(|one, other| one.time.total_cmp(&other.time));
        keys.dedup_by(|later, earlier| earlier.merge_with(later));

        let texts: Vec<String> = keys.iter().map(|key| key.own_text(self.text)).collect();
        for (key, id) in keys.iter_mut().zip(unique_ids(&texts)) {
            key.id = id;
        }
        keys
    }

    fn text_key<T>(&self, name: &Name, written: &WrittenKey<T>) -> EditableKey<'a> {
        let syntax = KeySyntax::Pair(KeyPair::of(written, PairContent::Text));
        let value = written.value.span.holding(Value::ZERO);
        let value_lock = Some("a text is changed in the script".to_owned());
        EditableKey { value_lock, ..self.key(name, self.resolve(written.time), value, syntax) }
    }

    fn value_key(&self, name: &Name, key: &WrittenKey<Value>) -> EditableKey<'a> {
        self.key(
            name,
            self.resolve(key.time),
            key.value,
            KeySyntax::Pair(KeyPair::of(key, PairContent::Value)),
        )
    }

    /// Both ends of each range. Each range comes with the name on its line.
    fn range_keys(&self, mut ranges: Vec<(&Name, &'a WrittenRange)>) -> Vec<EditableKey<'a>> {
        ranges.sort_by(|(_, one), (_, other)| self.range_ends(one).order(&self.range_ends(other)));
        let mut keys = Vec::new();
        for (name, range) in ranges {
            let Ends { start, end } = self.range_ends(range);
            let [from, to] = range.values;
            keys.push(self.key(name, start, from, KeySyntax::RangeStart(range)));
            keys.push(self.key(name, end, to, KeySyntax::RangeEnd(range)));
        }
        keys
    }

    fn path_keys(&self, mut paths: Vec<&'a PathLine>, curve: &Curve) -> Vec<EditableKey<'a>> {
        let Shape::Path(route) = &curve.shape else { return Vec::new() };
        // The route has its paths in this same order.
        paths.sort_by(|one, other| self.path_ends(one).order(&self.path_ends(other)));
        let mut keys = Vec::new();
        for (path, point_times) in paths.into_iter().zip(route.point_times()) {
            keys.extend(self.point_keys(path, &point_times));
        }
        keys
    }

    fn point_keys(&self, path: &'a PathLine, point_times: &[f64]) -> Vec<EditableKey<'a>> {
        let count = path.points.len();
        let returns_to_start = path.closed && path.points[0].value != path.points[count - 1].value;
        let last = if returns_to_start { count } else { count - 1 };
        let Ends { start, end } = self.path_ends(path);

        let mut keys = vec![self.point_key(path, 0, start)];
        for (index, &time) in point_times.iter().enumerate().take(last).skip(1) {
            let mut key = self.point_key(path, index, start.span.holding(time));
            key.time_lock = key.line_lock.clone().or(Some(STEADY_SPEED.into()));
            keys.push(key);
        }
        if last > 0 {
            keys.push(self.point_key(path, last, end));
        }
        keys
    }

    fn point_key(&self, path: &'a PathLine, index: usize, time: Spanned<f64>) -> EditableKey<'a> {
        let point = path.points[index % path.points.len()];
        self.key(&path.name, time, point, KeySyntax::PathPoint { path, index })
    }

    /// The keys of a posed track. Each has its time on a POSEKEYS line, and its value on a POSE line.
    fn pose_keys(&self, track: &Track, curve: &Curve) -> Vec<EditableKey<'a>> {
        let Some(first_line) = self.script.pose_keys().find(|line| line.name.span == track.span)
        else {
            return Vec::new();
        };
        let mut keys = Vec::new();
        for line in self.script.pose_keys().filter(|line| line.name.value == first_line.name.value)
        {
            keys.extend(line.keys.iter().map(|key| self.pose_key(&line.name, key, track, curve)));
        }
        keys
    }

    fn pose_key(
        &self,
        name: &Name,
        written: &WrittenKey<String>,
        track: &Track,
        curve: &Curve,
    ) -> EditableKey<'a> {
        let time = self.resolve(written.time);
        let syntax = KeySyntax::Pair(KeyPair::of(written, PairContent::Pose));
        let pose = &written.value.value;

        for line in self.script.poses().filter(|line| line.name.value == *pose) {
            let mut channels = line.channels.iter();
            if let Some((_, value)) = channels.find(|(channel, _)| channel.value == track.name) {
                let value_lock = self.locks.on_value(line.name.span, value.span);
                return EditableKey { value_lock, ..self.key(name, time, *value, syntax) };
            }
        }

        let value = written.value.span.holding(curve.at(time.value));
        let value_lock = Some(format!("the pose `{pose}` does not set it"));
        EditableKey { value_lock, ..self.key(name, time, value, syntax) }
    }

    /// A key on the line with this `name`. It gets its id once all the keys are known.
    fn key(
        &self,
        name: &Name,
        time: Spanned<f64>,
        value: Spanned<Value>,
        syntax: KeySyntax<'a>,
    ) -> EditableKey<'a> {
        let line_lock = self.locks.on_line(name.span);
        EditableKey {
            id: String::new(),
            time: time.value,
            value: value.value,
            ease: syntax.ease().map(|span| self.text.at(span)),
            time_lock: line_lock.clone().or_else(|| self.locks.on_time(time.span)),
            value_lock: self.locks.on_value(name.span, value.span),
            line_lock,
            syntax,
            time_spans: vec![time.span],
            value_spans: vec![value.span],
        }
    }

    fn range_ends(&self, range: &WrittenRange) -> Ends {
        self.ends(range.times.value, range.time_spans)
    }

    fn path_ends(&self, path: &PathLine) -> Ends {
        self.ends(path.times.value, path.time_spans)
    }

    fn ends(&self, [start, end]: [Time; 2], [start_span, end_span]: [Span; 2]) -> Ends {
        Ends {
            start: self.resolve(start_span.holding(start)),
            end: self.resolve(end_span.holding(end)),
        }
    }

    /// A written time as a frame number at the script's own rate.
    fn resolve(&self, time: Spanned<Time>) -> Spanned<f64> {
        time.span.holding(time.value.frame(self.text.timing))
    }
}

impl Ends {
    fn order(&self, other: &Self) -> std::cmp::Ordering {
        let by_start = self.start.value.total_cmp(&other.start.value);
        by_start.then(self.end.value.total_cmp(&other.end.value))
    }
}
