//! The stretch of a path between two of its points.

use std::f64::consts::PI;

use crate::math::{Value, denoise};

/// Nodes and weights of five-point Gauss-Legendre quadrature on -1..1.
const QUADRATURE: [(f64, f64); 5] = [
    (0.0, 0.568_888_888_888_888_9),
    (-0.538_469_310_105_683_1, 0.478_628_670_499_366_5),
    (0.538_469_310_105_683_1, 0.478_628_670_499_366_5),
    (-0.906_179_845_938_664, 0.236_926_885_056_189_1),
    (0.906_179_845_938_664, 0.236_926_885_056_189_1),
];

/// The cubic between two neighbouring points, for u from 0 to 1.
#[derive(Debug)]
pub struct Cubic {
    /// Of 1, u, u^2 and u^3.
    coefficients: [Value; 4],
    /// The squared speed as a quartic in u, which is far quicker to evaluate than the velocity.
    speed_squared: [f64; 5],
}

impl Cubic {
    pub fn new([before, from, to, after]: [Value; 4]) -> Self {
        // Knots spaced by the square root of distance rule out loops and cusps within a segment.
        let gap = |a: Value, b: Value| (b - a).length().sqrt();
        let tangent = |a: Value, b: Value, c: Value| {
            let (left, right) = (gap(a, b), gap(b, c));
            ((b - a) * (right / left) + (c - b) * (left / right)) * (gap(from, to) / (left + right))
        };
        let (start, end, chord) = (tangent(before, from, to), tangent(from, to, after), to - from);
        let (square, cube) = (chord * 3.0 - start * 2.0 - end, start + end - chord * 2.0);

        let velocity = [start, square * 2.0, cube * 3.0];
        let mut speed_squared = [0.0; 5];
        for (i, a) in velocity.iter().enumerate() {
            for (j, b) in velocity.iter().enumerate() {
                speed_squared[i + j] += a.zip(*b, |a, b| a * b).parts().iter().sum::<f64>();
            }
        }
        Self { coefficients: [from, start, square, cube], speed_squared }
    }

    fn position(&self, u: f64) -> Value {
        let [a, b, c, d] = self.coefficients;
        let position = a + (b + (c + d * u) * u) * u;
        position.zip(a, |part, start| denoise(part, start.abs()))
    }

    fn velocity(&self, u: f64) -> Value {
        let [_, b, c, d] = self.coefficients;
        b + (c * 2.0 + d * (3.0 * u)) * u
    }

    fn speed(&self, u: f64) -> f64 {
        self.speed_squared.iter().rev().fold(0.0, |sum, term| sum * u + term).max(0.0).sqrt()
    }
}

/// The arc between two points, of the circle through them and a third.
#[derive(Clone, Copy, Debug)]
pub struct CircularArc {
    middle: Value,
    half_chord: Value,
    /// As long as `half_chord`, and square to it, on the arc's side.
    outward: Value,
    /// Half the angle that it turns through; 0 for a straight line.
    half_turn: f64,
}

impl CircularArc {
    pub fn new(from: Value, to: Value, third: Value) -> Self {
        let dot = |a: Value, b: Value| a.zip(b, |a, b| a * b).parts().iter().sum::<f64>();
        let (middle, half_chord) = (from.mix(to, 0.5), (to - from) * 0.5);
        let away = middle - third;
        let outward = away - half_chord * (dot(away, half_chord) / dot(half_chord, half_chord));
        // An arc turns through twice the angle that its chord takes up as seen from the circle.
        let turn = libm::atan2(
            2.0 * outward.length() * half_chord.length(),
            dot(from - third, to - third),
        );
        let is_straight =
            !(1e-6..0.95 * PI).contains(&turn) || outward.length() < 1e-9 * half_chord.length();
        let outward =
            outward * if is_straight { 0.0 } else { half_chord.length() / outward.length() };
        Self { middle, half_chord, outward, half_turn: if is_straight { 1e-9 } else { turn } }
    }

    /// The position and the velocity.
    fn at(&self, u: f64) -> [Value; 2] {
        let ((sin, cos), (end_sin, end_cos)) =
            (libm::sincos((2.0 * u - 1.0) * self.half_turn), libm::sincos(self.half_turn));
        let position = self.middle
            + self.half_chord * (sin / end_sin)
            + self.outward * ((cos - end_cos) / end_sin);
        [position, (self.half_chord * cos - self.outward * sin) * (2.0 * self.half_turn / end_sin)]
    }
}

/// For u from 0 to 1.
#[derive(Debug)]
pub enum Segment {
    Cubic(Cubic),
    /// It fades from the arc through the point before to that through the point after.
    Round([CircularArc; 2]),
}

fn blend([first, second]: &[CircularArc; 2], u: f64) -> [Value; 2] {
    let ([a, a_velocity], [b, b_velocity]) = (first.at(u), second.at(u));
    let (share, its_rate) = (u * u * (3.0 - 2.0 * u), 6.0 * u * (1.0 - u));
    [a.mix(b, share), a_velocity.mix(b_velocity, share) + (b - a) * its_rate]
}

impl Segment {
    pub fn position(&self, u: f64) -> Value {
        match self {
            Self::Cubic(cubic) => cubic.position(u),
            Self::Round(arcs) => {
                blend(arcs, u)[0].map(|part| denoise(part, 10.0 * arcs[0].half_chord.length()))
            }
        }
    }

    fn velocity(&self, u: f64) -> Value {
        match self {
            Self::Cubic(cubic) => cubic.velocity(u),
            Self::Round(arcs) => blend(arcs, u)[1],
        }
    }

    pub fn speed(&self, u: f64) -> f64 {
        match self {
            Self::Cubic(cubic) => cubic.speed(u),
            Self::Round(_) => self.velocity(u).length(),
        }
    }

    pub fn direction(&self, u: f64) -> Value {
        let chord = match self {
            Self::Cubic(Cubic { coefficients: [_, b, c, d], .. }) => *b + *c + *d,
            Self::Round([arc, _]) => arc.half_chord * 2.0,
        };
        // Where a path doubles back it stops dead, and the heading is the one just beside.
        let has_stopped = self.velocity(u).length() <= 1e-9 * chord.length();
        let heading = self.velocity(if has_stopped { u.clamp(1e-6, 1.0 - 1e-6) } else { u });
        let length = heading.length().max(f64::MIN_POSITIVE);
        heading.map(|part| denoise(part / length, 1.0))
    }

    pub fn length(&self, from: f64, to: f64) -> f64 {
        let (middle, half) = ((from + to) / 2.0, (to - from) / 2.0);
        half * QUADRATURE
            .iter()
            .map(|(node, weight)| weight * self.speed(middle + half * node))
            .sum::<f64>()
    }
}
