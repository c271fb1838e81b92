//! Cubic interpolation that never overshoots.
//!
//! Fritsch and Carlson showed that a cubic is monotone if each of its end speeds has the sign of
//! its travel, and is at most three times its mean speed.

use crate::math::{mix, smoothstep};

/// The most that a speed at a key may be, as a multiple of the mean speed on either side.
pub const STEEPEST_SLOPE: f64 = 3.0;

/// The straight line from one key to the next.
#[derive(Clone, Copy)]
pub struct Secant {
    pub speed: f64,
    pub duration: f64,
}

/// The speed at the key between two secants.
pub fn speed_between(own: Secant, other: Secant) -> f64 {
    // This is the slope of the parabola through the three keys.
    let speed = mix(own.speed, other.speed, own.duration / (own.duration + other.duration));
    let limit = STEEPEST_SLOPE * own.speed.abs().min(other.speed.abs());

    let keeps_direction = own.speed * other.speed > 0.0;
    if keeps_direction { speed.clamp(-limit, limit) } else { 0.0 }
}

/// The cubic from 0 to 1 with the given slopes at its ends.
pub fn hermite(t: f64, start_slope: f64, end_slope: f64) -> f64 {
    let rest = 1.0 - t;
    smoothstep(t) + t * rest * (start_slope * rest - end_slope * t)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_takes_the_parabolas_speed_within_the_limit_and_none_at_a_turn() {
        // These join the points of x^2 at 0, 1 and 3. Its slope at 1 is 2.
        let before = Secant { speed: 1.0, duration: 1.0 };
        let after = Secant { speed: 4.0, duration: 2.0 };
        assert_eq!(speed_between(before, after), 2.0);

        assert_eq!(speed_between(before, Secant { speed: 100.0, ..after }), 3.0);
        assert_eq!(speed_between(before, Secant { speed: -4.0, ..after }), 0.0);
    }
}
