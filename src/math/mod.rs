//! Numbers, vectors and rotations. Everything goes through libm, so platforms agree to the bit.

mod precision;
mod rotation;
mod transform;
mod value;

use glam::DVec3;

pub use precision::Precision;
pub use rotation::{Axis, Order, arc, rotation_about, short_turn, slerp, square_to, turn_angle};
pub use transform::{Transform, Trs};
pub use value::{PART_NAMES, Value, part_index};

/// No number may be larger. It keeps products finite, and plain decimals short enough for POV-Ray.
pub const LARGEST: f64 = 1e100;

/// Zero, if `result` is only the rounding error of arithmetic on numbers of size `magnitude`.
pub fn denoise(result: f64, magnitude: f64) -> f64 {
    // Beside a large number, such as a timestamp, a small share of it can still be a real amount.
    let size = result.abs();
    if size < 1e-13 * magnitude && size < (8.0 * f64::EPSILON * magnitude).max(1e-9) {
        0.0
    } else {
        result
    }
}

/// `a + b`, or zero if they cancel but for rounding. Whole numbers below 2^53 have none.
fn sum(a: f64, b: f64) -> f64 {
    let is_exact = || a.abs() < 9e15 && a.fract() == 0.0 && b.fract() == 0.0;
    match denoise(a + b, a.abs()) {
        0.0 if is_exact() => a + b + 0.0,
        rounded => rounded,
    }
}

/// The whole number that `x` misses only by rounding, or else `x`.
pub fn snap_to_whole(x: f64) -> f64 {
    if (x - x.round()).abs() < 1e-9 { x.round() } else { x }
}

/// A straight blend that gives `from` and `to` exactly, and holds still between equal ends.
pub fn mix(from: f64, to: f64, progress: f64) -> f64 {
    if progress == 1.0 {
        return to;
    }
    denoise(from + (to - from) * progress, from.abs())
}

/// Halves the gap between a point where `holds` is true and one where it is false, until it closes.
/// Returns the last point at which it held.
pub fn bisect(mut inside: f64, mut outside: f64, mut holds: impl FnMut(f64) -> bool) -> f64 {
    for _ in 0..52 {
        let middle = 0.5 * (inside + outside);
        *(if holds(middle) { &mut inside } else { &mut outside }) = middle;
    }
    inside
}

/// A repeatable number in 0..1 for each `seed`, by the SplitMix64 mixing function.
pub fn scatter(seed: u64) -> f64 {
    let mut bits = seed.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    ((bits ^ (bits >> 31)) >> 11) as f64 / (1u64 << 53) as f64
}

/// The middle value, or zero if there are none.
pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or_default()
}

/// How far `distance` is along a fade of this `length`, from 0 to 1. With no length it is a cut.
pub fn ramp(distance: f64, length: f64) -> f64 {
    if length > 0.0 { (distance / length).clamp(0.0, 1.0) } else { 1.0 }
}

/// Eases in and out as `t` goes from 0 to 1.
pub fn smoothed(t: f64) -> f64 {
    t * t * (3.0 - 2.0 * t)
}

/// The lowest and the highest corner of the box around some points.
pub fn bounds(points: impl IntoIterator<Item = DVec3>) -> [DVec3; 2] {
    points.into_iter().fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[low, high], point| {
        [low.min(point), high.max(point)]
    })
}
