//! The formulas of the built-in eases. Each takes `t`, the share of the time that has passed.

use std::f64::consts::TAU;

use crate::math::{bisect, snap_to_whole};

/// Draws back before it sets off.
pub fn back(t: f64, overshoot: f64) -> f64 {
    t * t * ((overshoot + 1.0) * t - overshoot)
}

/// A wave that doubles ten times, with `period` in tenths of the whole.
pub fn elastic(t: f64, period: f64) -> f64 {
    let tenths = 10.0 * (t - 1.0);
    -libm::exp2(tenths) * libm::sin((tenths - period / 4.0) * TAU / period)
}

/// A fall and three rebounds, each a quarter as high as the one before.
pub fn bounce(t: f64) -> f64 {
    // In this unit of time the fall takes 1, and the rebounds take 1, 0.5 and 0.25.
    let time = 2.75 * t;
    match time {
        ..1.0 => parabola(time, 0.0),
        ..2.0 => parabola(time - 1.5, 0.75),
        ..2.5 => parabola(time - 2.25, 0.9375),
        _ => parabola(time - 2.625, 0.984_375),
    }
}

fn parabola(since_peak: f64, peak: f64) -> f64 {
    peak + since_peak * since_peak
}

/// Jumps at the end of each of `count` equal shares of the time.
pub fn steps(t: f64, count: f64) -> f64 {
    snap_to_whole(t * count).floor() / count
}

/// CSS's `cubic-bezier`: a curve from (0, 0) to (1, 1), whose x is time and whose y is progress.
pub struct CubicBezier {
    x: BezierCoordinate,
    y: BezierCoordinate,
}

impl CubicBezier {
    /// Takes the two control points in the order that CSS writes them.
    pub fn new([x1, y1, x2, y2]: [f64; 4]) -> Self {
        Self { x: BezierCoordinate::new(x1, x2), y: BezierCoordinate::new(y1, y2) }
    }

    pub fn progress(&self, t: f64) -> f64 {
        self.y.at(self.parameter_at(t))
    }

    /// The curve's own parameter where its x is `t`.
    fn parameter_at(&self, t: f64) -> f64 {
        const NEWTON_STEPS: usize = 8;

        let mut s = t;
        for _ in 0..NEWTON_STEPS {
            let error = self.x.at(s) - t;
            if error.abs() < 1e-15 && (0.0..=1.0).contains(&s) {
                return s;
            }
            s -= error / self.x.slope(s);
        }
        // Newton's method stalls where the curve stands upright.
        bisect(0.0, 1.0, |s| self.x.at(s) <= t)
    }
}

/// One coordinate of a Bezier curve from 0 to 1, as a polynomial in the curve's parameter `s`.
struct BezierCoordinate {
    linear: f64,
    square: f64,
    cube: f64,
}

impl BezierCoordinate {
    /// `first` and `second` are this coordinate of the two control points.
    fn new(first: f64, second: f64) -> Self {
        Self {
            linear: 3.0 * first,
            square: 3.0 * second - 6.0 * first,
            cube: 1.0 + 3.0 * (first - second),
        }
    }

    fn at(&self, s: f64) -> f64 {
        ((self.cube * s + self.square) * s + self.linear) * s
    }

    fn slope(&self, s: f64) -> f64 {
        (3.0 * self.cube * s + 2.0 * self.square) * s + self.linear
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bezier_is_solved_even_where_it_stands_upright() {
        // With these control points, x is s^3 and y is s.
        let cube_root = CubicBezier::new([0.0, 1.0 / 3.0, 0.0, 2.0 / 3.0]);
        assert!((cube_root.progress(0.125) - 0.5).abs() < 1e-12);
        assert!((cube_root.progress(1e-9) - 1e-3).abs() < 1e-12);
    }

    #[test]
    fn a_step_is_not_late_because_of_rounding() {
        assert_eq!(steps(0.29, 100.0), 0.29);
        assert_eq!(steps(0.24, 4.0), 0.0);
    }
}
