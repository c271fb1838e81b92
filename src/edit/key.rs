//! One key of a track, with the places where it is written.

use super::text::ScriptText;
use crate::curve::SAME_TIME;
use crate::math::Value;
use crate::script::{PathLine, WrittenKey, WrittenRange};
use crate::source::Span;

/// A key as the user sees it. Where two ranges meet on one value, they share a key.
pub struct EditableKey<'a> {
    /// What the key is known by among those of its track. See [`super::identity`].
    pub id: String,
    pub time: f64,
    pub value: Value,
    /// The ease of the stretch that starts at this key, as it is written.
    pub ease: Option<String>,
    /// Why the time cannot be changed.
    pub time_lock: Option<String>,
    /// Why the value cannot be changed.
    pub value_lock: Option<String>,
    /// Why nothing can be added to the key's line, or taken from it.
    pub(super) line_lock: Option<String>,
    pub(super) syntax: KeySyntax<'a>,
    /// Where the time is written: in two places, if two ranges share the key.
    pub(super) time_spans: Vec<Span>,
    /// Where the value is written, likewise.
    pub(super) value_spans: Vec<Span>,
}

/// The way that a key is written.
#[derive(Clone, Copy)]
pub(super) enum KeySyntax<'a> {
    Pair(KeyPair),
    RangeStart(&'a WrittenRange),
    RangeEnd(&'a WrittenRange),
    /// The end of one range, from which the next carries straight on.
    BetweenRanges {
        before: &'a WrittenRange,
        after: &'a WrittenRange,
    },
    /// On a closed path, the last key's `index` is one past the last point's.
    PathPoint {
        path: &'a PathLine,
        index: usize,
    },
}

/// A `time=value`, a `time=pose` or a `time=text`, and the ease after it.
#[derive(Clone, Copy)]
pub(super) struct KeyPair {
    pub time: Span,
    pub value: Span,
    pub ease: Option<Span>,
    pub content: PairContent,
}

/// What stands after the `=` of a key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PairContent {
    Value,
    Pose,
    Text,
}

impl EditableKey<'_> {
    pub fn is_at(&self, time: f64) -> bool {
        (self.time - time).abs() < SAME_TIME
    }

    /// The ease that a new key after this one takes. Only ASCII can be written in any encoding.
    pub(super) fn copied_ease(&self) -> Option<&str> {
        self.ease.as_deref().filter(|ease| ease.is_ascii())
    }

    pub(super) fn has_pose(&self) -> bool {
        matches!(self.syntax, KeySyntax::Pair(KeyPair { content: PairContent::Pose, .. }))
    }

    pub fn is_path_point(&self) -> bool {
        matches!(self.syntax, KeySyntax::PathPoint { .. })
    }

    /// The text by which the key is known. A path's point has no time of its own.
    pub(super) fn own_text(&self, text: ScriptText<'_>) -> String {
        let value = match self.syntax {
            KeySyntax::PathPoint { .. } => return text.at(self.value_spans[0]),
            KeySyntax::Pair(pair) => pair.value,
            _ => self.value_spans[0],
        };
        format!("{}={}", text.at(self.time_spans[0]), text.at(value))
    }

    /// Merges `next` into this key if it starts a range just where this key ends one, in the same
    /// file. Returns whether it did.
    pub(super) fn merge_with(&mut self, next: &mut Self) -> bool {
        let (KeySyntax::RangeEnd(before), KeySyntax::RangeStart(after)) =
            (self.syntax, next.syntax)
        else {
            return false;
        };
        let is_same_key = self.time == next.time
            && self.value == next.value
            && self.time_spans[0].file == next.time_spans[0].file;
        if !is_same_key {
            return false;
        }

        self.syntax = KeySyntax::BetweenRanges { before, after };
        self.ease = next.ease.take();
        self.time_spans.append(&mut next.time_spans);
        self.value_spans.append(&mut next.value_spans);
        self.time_lock = self.time_lock.take().or(next.time_lock.take());
        self.value_lock = self.value_lock.take().or(next.value_lock.take());
        self.line_lock = self.line_lock.take().or(next.line_lock.take());
        true
    }
}

impl KeySyntax<'_> {
    /// Where the ease of the stretch that starts at this key is written.
    pub fn ease(self) -> Option<Span> {
        match self {
            Self::Pair(pair) => pair.ease,
            Self::RangeStart(range) | Self::BetweenRanges { after: range, .. } => {
                Some(range.ease.as_ref()?.span)
            }
            Self::RangeEnd(_) => None,
            Self::PathPoint { path, .. } => Some(path.ease.as_ref()?.span),
        }
    }
}

impl KeyPair {
    pub fn of<T>(key: &WrittenKey<T>, content: PairContent) -> Self {
        let ease = key.ease.as_ref().map(|ease| ease.span);
        Self { time: key.time.span, value: key.value.span, ease, content }
    }

    /// The whole pair, with its ease.
    pub fn span(self) -> Span {
        self.time.to(self.ease.unwrap_or(self.value))
    }
}

/// All the fields of a range.
pub(super) fn span_with_ease(range: &WrittenRange) -> Span {
    let last_field = range.ease.as_ref().map_or(range.values[1].span, |ease| ease.span);
    range.times.span.to(last_field)
}
