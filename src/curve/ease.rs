//! Eases, which shape how a value travels from one key to the next.

use std::fmt;
use std::sync::Arc;

use crate::math::bisect;

/// Shapes how a value travels from one key to the next.
///
/// Any `Fn(f64) -> f64` is an interpolator. See [`Eases`](super::Eases) for an example.
pub trait Interpolator: Send + Sync {
    /// How far the value has travelled when the fraction `t` of the time has passed.
    ///
    /// `t` lies strictly between 0 and 1: kf lands on the keys themselves exactly. The result may
    /// overshoot 0 or 1, and must depend on `t` alone.
    fn progress(&self, t: f64) -> f64;
}

impl<F: Fn(f64) -> f64 + Send + Sync> Interpolator for F {
    fn progress(&self, t: f64) -> f64 {
        self(t)
    }
}

/// An interpolator that gives exactly 0 and 1 at its ends. The default is linear.
#[derive(Clone, Default)]
pub struct Ease {
    curve: Option<Arc<EaseCurve<dyn Interpolator>>>,
    /// Whether a user supplied it, in which case its results may not be finite.
    pub is_custom: bool,
}

struct EaseCurve<I: ?Sized> {
    /// A text that tells this curve from any other, since a function cannot be printed or hashed.
    definition: String,
    interpolator: I,
}

/// The speeds at the two ends of an ease, as multiples of its mean speed.
#[derive(Clone, Copy, Debug)]
pub(super) struct EndSlopes {
    pub start: f64,
    pub end: f64,
}

impl Ease {
    pub(super) fn builtin(definition: &str, interpolator: impl Interpolator + 'static) -> Self {
        let curve = EaseCurve { definition: definition.to_owned(), interpolator };
        Self { curve: Some(Arc::new(curve)), is_custom: false }
    }

    pub(super) fn custom(definition: &str, interpolator: impl Interpolator + 'static) -> Self {
        Self { is_custom: true, ..Self::builtin(definition, interpolator) }
    }

    /// The progress when the share `t` of the time has passed.
    pub fn at(&self, t: f64) -> f64 {
        match &self.curve {
            Some(curve) if t > 0.0 && t < 1.0 => curve.interpolator.progress(t),
            _ => t.clamp(0.0, 1.0),
        }
    }

    /// The share of the time at which it first gets as far as `progress`, which is from 0 to 1.
    pub(super) fn first_reaches(&self, progress: f64) -> f64 {
        const STEP: f64 = 1.0 / 64.0;

        if progress <= 0.0 || progress >= 1.0 {
            return progress;
        }

        // An ease may get there several times, so a scan picks the first before bisection starts.
        let mut reached = STEP;
        while reached < 1.0 && !self.has_reached(progress, reached) {
            reached += STEP;
        }
        bisect(reached, reached - STEP, |t| self.has_reached(progress, t))
    }

    fn has_reached(&self, progress: f64, t: f64) -> bool {
        self.at(t) >= progress
    }

    pub(super) fn end_slopes(&self) -> EndSlopes {
        const STEP: f64 = 1e-5;

        EndSlopes { start: self.slope_inside(0.0, STEP), end: self.slope_inside(1.0, -STEP) }
    }

    /// The slope at `end` of the parabola through three points that lie one, two and three steps
    /// inside it. The end itself is left out, so that a jump there does not count.
    fn slope_inside(&self, end: f64, step: f64) -> f64 {
        let near = self.at(end + step);
        let middle = self.at(end + 2.0 * step);
        let far = self.at(end + 3.0 * step);

        let slope = (4.0 * (middle - near) - 1.5 * (far - near)) / step;
        if slope.abs() > 1e-8 { slope } else { 0.0 }
    }
}

/// Cache keys hash a curve's debug text, so that of an ease says which ease it is.
impl fmt::Debug for Ease {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Ease")
            .field("definition", &self.curve.as_ref().map(|curve| &curve.definition))
            .field("is_custom", &self.is_custom)
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_is_inverted_and_has_the_slopes_of_its_derivative() {
        let square = Ease::builtin("square", |t: f64| t * t);
        assert!((square.first_reaches(0.09) - 0.3).abs() < 1e-12);
        assert_eq!(square.end_slopes().start, 0.0);
        assert!((square.end_slopes().end - 2.0).abs() < 1e-8);
    }

    #[test]
    fn a_jump_at_the_end_is_no_slope() {
        let hold = Ease::builtin("hold", |_| 0.0);
        assert_eq!(hold.at(1.0), 1.0);
        assert_eq!(hold.end_slopes().end, 0.0);
    }
}
