//! The part of a path between two neighbouring points. Its parameter `u` runs from 0 to 1.

use std::f64::consts::PI;

use crate::math::{Value, denoise, smoothstep};

/// The nodes and weights of five-point Gauss-Legendre quadrature on -1..1.
const QUADRATURE: [(f64, f64); 5] = [
    (0.0, 0.568_888_888_888_888_9),
    (-0.538_469_310_105_683_1, 0.478_628_670_499_366_5),
    (0.538_469_310_105_683_1, 0.478_628_670_499_366_5),
    (-0.906_179_845_938_664, 0.236_926_885_056_189_1),
    (0.906_179_845_938_664, 0.236_926_885_056_189_1),
];

/// A curve from one point of a path to the next.
#[derive(Debug)]
pub enum PathSegment {
    Cubic(Cubic),
    Round(BlendedArcs),
}

impl PathSegment {
    /// The segment from `from` to `to` of a centripetal Catmull-Rom spline through all four.
    pub fn cubic(before: Value, from: Value, to: Value, after: Value) -> Self {
        Self::Cubic(Cubic::new(before, from, to, after))
    }

    /// A segment from `from` to `to` that leaves on the circle through them and `before`, and
    /// arrives on the circle through them and `after`.
    pub fn round(before: Value, from: Value, to: Value, after: Value) -> Self {
        Self::Round(BlendedArcs {
            leaving: CircularArc::new(from, to, before),
            arriving: CircularArc::new(from, to, after),
        })
    }

    pub fn position(&self, u: f64) -> Value {
        match self {
            Self::Cubic(cubic) => cubic.position(u),
            Self::Round(arcs) => arcs.position(u),
        }
    }

    /// The distance travelled for each unit of `u`.
    pub fn speed(&self, u: f64) -> f64 {
        match self {
            Self::Cubic(cubic) => cubic.speed(u),
            Self::Round(_) => self.velocity(u).length(),
        }
    }

    /// The unit direction of travel.
    pub fn direction(&self, u: f64) -> Value {
        let mut velocity = self.velocity(u);
        // Where a path doubles back it stops dead, and the heading is the one just beside.
        if velocity.length() <= 1e-9 * self.chord().length() {
            velocity = self.velocity(u.clamp(1e-6, 1.0 - 1e-6));
        }

        let speed = velocity.length().max(f64::MIN_POSITIVE);
        velocity.map(|part| denoise(part / speed, 1.0))
    }

    /// The length of the curve between two values of `u`.
    pub fn length(&self, from: f64, to: f64) -> f64 {
        let middle = (from + to) / 2.0;
        let half_width = (to - from) / 2.0;

        let mut sum = 0.0;
        for (node, weight) in QUADRATURE {
            sum += weight * self.speed(middle + half_width * node);
        }
        half_width * sum
    }

    fn velocity(&self, u: f64) -> Value {
        match self {
            Self::Cubic(cubic) => cubic.velocity(u),
            Self::Round(arcs) => arcs.at(u).velocity,
        }
    }

    /// The straight line from the segment's start to its end.
    fn chord(&self) -> Value {
        match self {
            Self::Cubic(cubic) => cubic.linear + cubic.square + cubic.cube,
            Self::Round(arcs) => arcs.leaving.half_chord * 2.0,
        }
    }
}

/// A polynomial in `u`, by the coefficient of each power.
#[derive(Debug)]
pub struct Cubic {
    constant: Value,
    linear: Value,
    square: Value,
    cube: Value,
    /// The squared speed as a quartic in `u`, from the constant up. It is far quicker to evaluate
    /// than the velocity.
    speed_squared: [f64; 5],
}

impl Cubic {
    fn new(before: Value, from: Value, to: Value, after: Value) -> Self {
        let own_spacing = knot_spacing(from, to);
        let start_tangent = tangent(before, from, to, own_spacing);
        let end_tangent = tangent(from, to, after, own_spacing);

        let chord = to - from;
        let square = chord * 3.0 - start_tangent * 2.0 - end_tangent;
        let cube = start_tangent + end_tangent - chord * 2.0;

        let velocity = [start_tangent, square * 2.0, cube * 3.0];
        let mut speed_squared = [0.0; 5];
        for (i, a) in velocity.iter().enumerate() {
            for (j, b) in velocity.iter().enumerate() {
                speed_squared[i + j] += a.dot(*b);
            }
        }
        Self { constant: from, linear: start_tangent, square, cube, speed_squared }
    }

    fn position(&self, u: f64) -> Value {
        let position = self.constant + (self.linear + (self.square + self.cube * u) * u) * u;
        position.zip(self.constant, |part, start| denoise(part, start.abs()))
    }

    fn velocity(&self, u: f64) -> Value {
        self.linear + (self.square * 2.0 + self.cube * (3.0 * u)) * u
    }

    fn speed(&self, u: f64) -> f64 {
        let mut squared = 0.0;
        for coefficient in self.speed_squared.iter().rev() {
            squared = squared * u + coefficient;
        }
        squared.max(0.0).sqrt()
    }
}

/// Knots that are spaced by the square root of distance rule out loops and cusps within a segment.
fn knot_spacing(from: Value, to: Value) -> f64 {
    (to - from).length().sqrt()
}

/// The tangent at `point`, scaled for a segment whose own knots are `own_spacing` apart.
fn tangent(before: Value, point: Value, after: Value, own_spacing: f64) -> Value {
    let left = knot_spacing(before, point);
    let right = knot_spacing(point, after);
    let weighted = (point - before) * (right / left) + (after - point) * (left / right);
    weighted * (own_spacing / (left + right))
}

/// Two arcs between the same points. The curve fades from one to the other as it goes.
#[derive(Debug)]
pub struct BlendedArcs {
    leaving: CircularArc,
    arriving: CircularArc,
}

/// Where a curve is at one `u`, and how fast that changes with `u`.
struct MovingPoint {
    position: Value,
    velocity: Value,
}

impl BlendedArcs {
    fn at(&self, u: f64) -> MovingPoint {
        let leaving = self.leaving.at(u);
        let arriving = self.arriving.at(u);
        let share = smoothstep(u);
        let share_rate = 6.0 * u * (1.0 - u);

        let fading_velocity = (arriving.position - leaving.position) * share_rate;
        MovingPoint {
            position: leaving.position.mix(arriving.position, share),
            velocity: leaving.velocity.mix(arriving.velocity, share) + fading_velocity,
        }
    }

    fn position(&self, u: f64) -> Value {
        let magnitude = 10.0 * self.leaving.half_chord.length();
        self.at(u).position.map(|part| denoise(part, magnitude))
    }
}

/// The arc between two points, of the circle through them and a third.
#[derive(Debug)]
struct CircularArc {
    chord_middle: Value,
    half_chord: Value,
    /// A vector as long as `half_chord` and perpendicular to it, on the arc's side.
    outward: Value,
    /// Half the angle that the arc turns through, in radians.
    half_turn: f64,
}

impl CircularArc {
    fn new(from: Value, to: Value, third: Value) -> Self {
        let chord_middle = from.mix(to, 0.5);
        let half_chord = (to - from) * 0.5;
        let away = chord_middle - third;
        let across = away - half_chord * (away.dot(half_chord) / half_chord.dot(half_chord));

        // An arc turns through twice the angle that its chord takes up as seen from the circle.
        let sin = 2.0 * across.length() * half_chord.length();
        let cos = (from - third).dot(to - third);
        let half_turn = libm::atan2(sin, cos);

        let is_straight =
            !(1e-6..0.95 * PI).contains(&half_turn) || across.length() < 1e-9 * half_chord.length();
        if is_straight {
            // A tiny turn stands for none, since `at` divides by its sine.
            return Self { chord_middle, half_chord, outward: across * 0.0, half_turn: 1e-9 };
        }

        let outward = across * (half_chord.length() / across.length());
        Self { chord_middle, half_chord, outward, half_turn }
    }

    fn at(&self, u: f64) -> MovingPoint {
        let (sin, cos) = libm::sincos((2.0 * u - 1.0) * self.half_turn);
        let (end_sin, end_cos) = libm::sincos(self.half_turn);

        let along = self.half_chord * (sin / end_sin);
        let bulge = self.outward * ((cos - end_cos) / end_sin);
        let heading = self.half_chord * cos - self.outward * sin;
        MovingPoint {
            position: self.chord_middle + along + bulge,
            velocity: heading * (2.0 * self.half_turn / end_sin),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_joins_its_points_at_the_velocity_that_it_reports() {
        let points = [[-1.0, 2.0], [0.0, 0.0], [3.0, 1.0], [4.0, -2.0]];
        let [before, from, to, after] = points.map(|point| Value::from_parts(&point));

        for new in [PathSegment::cubic, PathSegment::round] {
            let segment = new(before, from, to, after);
            assert!((segment.position(0.0) - from).length() < 1e-12);
            assert!((segment.position(1.0) - to).length() < 1e-12);

            let measured = (segment.position(0.3001) - segment.position(0.2999)) * 5000.0;
            assert!((segment.velocity(0.3) - measured).length() < 1e-6);
            assert!((segment.speed(0.3) - measured.length()).abs() < 1e-6);
        }
    }
}
