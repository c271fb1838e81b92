//! Times and durations, in frames or in seconds.

use super::constants::{ConstantScope, Constants, Counter, DEFAULT_FPS};
use super::expression::SecondsAs;
use super::field::Field;
use super::number::is_meant_as_number;
use super::value::{constant_number, number, number_in};
use crate::diagnostic::Diagnostic;
use crate::frames::Timing;
use crate::math::snap_to_whole;

/// Times stay within this many frames or seconds, where a double still resolves a millionth.
const LATEST: f64 = 1e9;
const WITHIN_LATEST: &str = "a time within 1e9";

/// A time as a script writes it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Time {
    /// A frame, counted from 1.
    Frame(f64),
    /// Seconds, counted from 0.
    Seconds(f64),
    /// The last frame.
    End,
}

impl Time {
    /// This time as a frame at the script's own rate.
    pub fn frame(self, timing: &Timing) -> f64 {
        match self {
            Self::Frame(frame) => frame,
            Self::Seconds(seconds) => frame_at(seconds, timing.script_fps),
            Self::End => f64::from(timing.script_frames),
        }
    }
}

fn frame_at(seconds: f64, fps: f64) -> f64 {
    snap_to_whole(1.0 + seconds * fps)
}

/// The number in `2.5s`, if the field has that form.
pub fn seconds(field: Field<'_>) -> Option<Field<'_>> {
    let number = field.slice(field.text.strip_suffix('s')?).trim();
    if is_meant_as_number(number.text) { Some(number) } else { None }
}

pub fn time(field: Field<'_>) -> Result<Time, Diagnostic> {
    if let Some(seconds) = seconds(field) {
        return number_in(seconds, -LATEST..=LATEST, WITHIN_LATEST).map(Time::Seconds);
    }
    if field.text == "end" {
        return Ok(Time::End);
    }
    if is_meant_as_number(field.text) {
        return number_in(field, -LATEST..=LATEST, WITHIN_LATEST).map(Time::Frame);
    }

    match constant_number(field, SecondsAs::Time)? {
        Some(frame) if frame.abs() <= LATEST => Ok(Time::Frame(snap_to_whole(frame))),
        Some(_) => Err(field.expected(WITHIN_LATEST)),
        None => Err(field
            .expected("a time")
            .help("a time is a frame (12), seconds (2.5s) or `end`")
            .prefer_help(field.scope.spelling_hint(field.text))),
    }
}

/// Reads a time, and gives it as a frame at once, from the rate and the length in the field's scope.
pub fn frame(field: Field<'_>) -> Result<f64, Diagnostic> {
    match time(field)? {
        Time::Frame(frame) => Ok(frame),
        Time::Seconds(seconds) => Ok(frame_at(seconds, field.scope.fps().unwrap_or(DEFAULT_FPS))),
        Time::End => number(field),
    }
}

/// Reads a time that came from outside a script, as a frame of that script. It may use the script's
/// constants, and the further names in `counters`.
pub fn parse_time(
    text: &str,
    constants: &Constants,
    counters: &[Counter],
) -> Result<f64, Diagnostic> {
    let scope = ConstantScope { constants: Some(constants), counters };
    frame(Field::in_no_file(text).with_scope(scope).trim())
}

/// Reads a length of time, and gives it in frames.
pub fn duration(field: Field<'_>) -> Result<f64, Diagnostic> {
    number_in(field, 0.0..=LATEST, "a length, such as 6 or 0.25s")
}
