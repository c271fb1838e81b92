//! Builds a smooth curve from keys.

use super::{BuiltCurve, CurveContext, blend_for, common_size, resized};
use crate::curve::SAME_TIME;
use crate::curve::{Cycle, Ease, Key, KeyEnds, Keys, Loop, Shape};
use crate::diagnostic::{Diagnostic, Problems};
use crate::frames::Timing;
use crate::math::Value;
use crate::rig::Channel;
use crate::script::{KeysLine, WrittenKey};
use crate::source::Spanned;

/// A key at its final time, with whatever its line gave as the value.
pub struct TimedKey<'a, T> {
    pub time: f64,
    pub value: &'a Spanned<T>,
    pub ease: Option<Ease>,
}

/// A key as it was written, with its time in frames.
struct SortedKey<'a, T> {
    time: f64,
    written: &'a WrittenKey<T>,
}

/// The curve of a track's KEYS lines.
pub fn keys_curve(
    lines: &[&KeysLine<Value>],
    channel: Option<Channel>,
    looping: Option<Loop>,
    context: &CurveContext<'_>,
    problems: &mut Problems,
) -> Option<BuiltCurve> {
    let timed = timed_keys(lines, context, problems);
    common_size(timed.iter().map(|key| key.value), channel, problems)?;

    let keys = timed
        .into_iter()
        .map(|key| Key { time: key.time, value: key.value.value, ease: key.ease })
        .collect();
    Some(smooth_curve(keys, channel, looping))
}

/// The curve through keys that have been checked, and are in order of time.
pub fn smooth_curve(
    mut keys: Vec<Key>,
    channel: Option<Channel>,
    looping: Option<Loop>,
) -> BuiltCurve {
    let size = keys.iter().map(|key| key.value.size()).max().unwrap_or(1);
    for key in &mut keys {
        key.value = resized(key.value, size);
    }

    let has_custom_ease =
        keys.iter().filter_map(|key| key.ease.as_ref()).any(|ease| ease.is_custom);
    let ends = match looping {
        Some(looping) if looping.cycle != Cycle::PingPong => KeyEnds::Wrapped,
        _ => KeyEnds::Flat,
    };
    let shape = Shape::Keys(Keys::through(keys, blend_for(channel), ends));
    BuiltCurve { shape, size, has_custom_ease }
}

/// The keys of several lines, in order of time and with their eases looked up.
pub fn timed_keys<'a, T>(
    lines: &[&'a KeysLine<T>],
    context: &CurveContext<'_>,
    problems: &mut Problems,
) -> Vec<TimedKey<'a, T>> {
    let sorted = sort_keys(lines, &context.timing);
    problems.note(check_jumps(&sorted));
    problems.note(check_last_ease(&sorted));

    let mut timed = Vec::with_capacity(sorted.len());
    for SortedKey { time, written } in sorted {
        let ease = written.ease.as_ref().map(|call| context.eases.find(call, problems));
        timed.push(TimedKey { time, value: &written.value, ease });
    }
    timed
}

fn sort_keys<'a, T>(lines: &[&'a KeysLine<T>], timing: &Timing) -> Vec<SortedKey<'a, T>> {
    let mut keys: Vec<SortedKey<'a, T>> = lines
        .iter()
        .flat_map(|line| &line.keys)
        .map(|written| SortedKey { time: written.time.value.frame(timing), written })
        .collect();

    // The sort is stable, so of two keys at one time the first is where the curve arrives.
    keys.sort_by(|a, b| a.time.total_cmp(&b.time));
    for index in 1..keys.len() {
        if keys[index].time - keys[index - 1].time < SAME_TIME {
            keys[index].time = keys[index - 1].time;
        }
    }
    keys
}

/// Two keys at one time are a jump, but a third could never be seen.
fn check_jumps<T>(keys: &[SortedKey<'_, T>]) -> Result<(), Diagnostic> {
    for [first, _, third] in keys.array_windows() {
        if first.time == third.time {
            return Err(Diagnostic::error(format!("there are three keys at frame {}", first.time))
                .at(third.written.time.span)
                .label(first.written.time.span, "the first")
                .help("two at one time are a jump; remove the other"));
        }
    }
    Ok(())
}

fn check_last_ease<T>(keys: &[SortedKey<'_, T>]) -> Result<(), Diagnostic> {
    match keys.last().and_then(|key| key.written.ease.as_ref()) {
        Some(ease) => Err(Diagnostic::error("this ease comes after the last key")
            .at(ease.span)
            .help("write an ease between the two keys that it joins")),
        None => Ok(()),
    }
}
