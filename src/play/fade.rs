//! The curve of every blend between clips.

use crate::math::smoothstep;

/// A share that goes from 0 to 1 as `elapsed` covers `length`, with no jolt at either end.
pub fn fade(elapsed: f64, length: f64) -> f64 {
    smoothstep(if elapsed >= length { 1.0 } else { (elapsed / length).max(0.0) })
}
