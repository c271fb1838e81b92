//! The keys of KEYS and ANIMATIONPOINT lines. Where two ranges meet on one value, they share a key.

use super::{Editor, is_number};
use crate::math::Value;
use crate::script::{Group, Name, TrackLine, WrittenKey};
use crate::source::{Span, Spanned};

#[derive(Clone, Copy)]
pub(super) enum Form<'a> {
    Key(&'a WrittenKey<Value>),
    /// The range that ends at it, and the one that starts there.
    Ranges([Option<&'a Group>; 2]),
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

impl<'a> Editor<'a> {
    /// In order of time. There are none unless the track's curve is made from them.
    pub fn keys(&self, track: &str) -> Vec<Key<'a>> {
        let (timeline, mut keys) = (&self.script.timeline, Vec::new());
        let is_keyed = timeline
            .graph
            .tracks
            .iter()
            .any(|known| known.name == track && !known.key_times().is_empty());
        for line in
            self.script.written.tracks().filter(|line| is_keyed && line.name().value == track)
        {
            match line {
                TrackLine::Keys(line) => keys.extend(line.keys.iter().map(|key| {
                    let time = key.time.span.holding(key.time.value.frame(&timeline.timing));
                    self.key(
                        &line.name,
                        time,
                        key.value,
                        key.ease.as_ref().map(|ease| ease.span),
                        Form::Key(key),
                    )
                })),
                TrackLine::Ranges(line) => {
                    keys.extend(line.groups.iter().flat_map(|group| self.ends(&line.name, group)))
                }
                _ => {}
            }
        }
        // Of two ranges that meet, the one that ends comes first.
        keys.sort_by(|one, other| {
            one.time.total_cmp(&other.time).then(one.opens().cmp(&other.opens()))
        });
        keys.dedup_by(|later, earlier| earlier.absorb(later));
        keys
    }

    fn key(
        &self,
        name: &Name,
        time: Spanned<f64>,
        value: Spanned<Value>,
        ease: Option<Span>,
        form: Form<'a>,
    ) -> Key<'a> {
        let (line_lock, written) = (self.line_lock(name.span), self.text(value.span));
        let is_plain =
            written.trim_start_matches('<').trim_end_matches('>').split(',').all(is_number);
        Key {
            time: time.value,
            value: value.value,
            ease: ease.map(|span| self.text(span)),
            time_lock: line_lock.clone().or_else(|| self.time_lock(time.span)),
            value_lock: line_lock
                .clone()
                .or_else(|| (!is_plain).then(|| self.expression_lock(value.span))),
            line_lock,
            form,
            times: vec![time.span],
            values: vec![value.span],
        }
    }

    fn ends(&self, name: &Name, group: &'a Group) -> [Key<'a>; 2] {
        [0, 1].map(|end| {
            let time = group.time_spans[end]
                .holding(group.times.value[end].frame(&self.script.timeline.timing));
            let ease = group.ease.as_ref().filter(|_| end == 0).map(|ease| ease.span);
            self.key(
                name,
                time,
                group.values[end],
                ease,
                Form::Ranges([1, 0].map(|side| Some(group).filter(|_| side == end))),
            )
        })
    }
}

impl Key<'_> {
    fn opens(&self) -> bool {
        matches!(self.form, Form::Ranges([_, Some(_)]))
    }

    /// Takes in the start of the next range, if that carries straight on from this end.
    fn absorb(&mut self, next: &mut Self) -> bool {
        let (Form::Ranges([Some(closed), None]), Form::Ranges([None, Some(opened)])) =
            (self.form, next.form)
        else {
            return false;
        };
        if (self.time, self.value) != (next.time, next.value)
            || std::ptr::eq(closed, opened)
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
