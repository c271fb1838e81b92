//! Checks the lines of one track against each other, and builds its curve. Nothing here touches
//! the graph.

mod keys;
mod paths;
mod ranges;

use super::channels::check_value;
use super::eases::EaseTable;
use crate::curve::{Blend, Interval, Shape};
use crate::diagnostic::{Diagnostic, Problems};
use crate::formula::describe_size;
use crate::frames::Timing;
use crate::math::Value;
use crate::rig::Channel;
use crate::script::Time;
use crate::source::Spanned;
pub use keys::{TimedKey, keys_curve, smooth_curve, timed_keys};
pub use paths::{level_path_curve, path_curve};
pub use ranges::ranges_curve;

/// What gives a line's times and eases their meaning.
pub struct CurveContext<'a> {
    pub timing: Timing,
    pub eases: &'a EaseTable,
}

/// A curve's shape, and what else building it found out.
pub struct BuiltCurve {
    pub shape: Shape,
    /// How many parts its values have.
    pub size: usize,
    /// Whether it uses an ease that is not built in, and so may give values that are not finite.
    pub has_custom_ease: bool,
}

/// How the curve of a track moves between its values, given the channel that it drives.
pub fn blend_for(channel: Option<Channel>) -> Blend {
    if channel == Some(Channel::Orient) { Blend::ShortestArc } else { Blend::PartByPart }
}

/// Gives a value the size of its track. Only `orient` may mix sizes: a rotation in degrees becomes
/// a quaternion if its track has any.
fn resized(value: Value, size: usize) -> Value {
    if value.size() == size { value } else { Value::from_rotation(value.to_rotation(), size) }
}

/// The size of a track with these values, or `None` after reporting one that does not fit.
fn common_size<'v>(
    values: impl Iterator<Item = &'v Spanned<Value>>,
    channel: Option<Channel>,
    problems: &mut Problems,
) -> Option<usize> {
    let mut values = values.peekable();
    let first = *values.peek()?;
    let mut size = first.value.size();
    for value in values {
        let checked = match channel {
            Some(channel) => check_value(channel, value),
            None => check_same_size(first, value),
        };
        problems.note(checked)?;
        size = size.max(value.value.size());
    }
    Some(size)
}

fn check_same_size(first: &Spanned<Value>, other: &Spanned<Value>) -> Result<(), Diagnostic> {
    if first.value.size() == other.value.size() {
        return Ok(());
    }
    Err(Diagnostic::error("one track cannot mix sizes")
        .label(other.span, describe_size(other.value.size()))
        .label(first.span, describe_size(first.value.size()))
        .help("give every value the same number of parts"))
}

/// The first and the last frame of a range or a path.
fn frame_range(times: &Spanned<[Time; 2]>, timing: &Timing) -> Result<Interval, Diagnostic> {
    let [first, last] = times.value.map(|time| time.frame(timing));
    if first > last {
        let message = format!("this ends at frame {last}, before it starts at frame {first}");
        return Err(Diagnostic::error(message).at(times.span).help("give the earlier time first"));
    }
    Ok(Interval { first, last })
}
