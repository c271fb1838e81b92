//! A centripetal Catmull-Rom curve, travelled at constant speed.

use super::Ease;
use crate::math::{Value, denoise};

/// Nodes and weights of five-point Gauss-Legendre quadrature on -1..1.
const QUADRATURE: [(f64, f64); 5] = [
    (0.0, 0.568_888_888_888_888_9),
    (-0.538_469_310_105_683_1, 0.478_628_670_499_366_5),
    (0.538_469_310_105_683_1, 0.478_628_670_499_366_5),
    (-0.906_179_845_938_664, 0.236_926_885_056_189_1),
    (0.906_179_845_938_664, 0.236_926_885_056_189_1),
];

/// How many pieces of each segment have their length measured in advance.
const PIECES: usize = 16;

/// The cubic between two neighbouring points, for u from 0 to 1.
#[derive(Debug)]
struct Segment {
    /// Of 1, u, u^2 and u^3.
    coefficients: [Value; 4],
    /// The squared speed as a quartic in u, which is far quicker to evaluate than the velocity.
    speed_squared: [f64; 5],
}

impl Segment {
    fn new([before, from, to, after]: [Value; 4]) -> Self {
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

    fn direction(&self, u: f64) -> Value {
        let [_, b, c, d] = self.coefficients;
        let velocity = |u: f64| b + (c * 2.0 + d * (3.0 * u)) * u;
        // Where a path doubles back it stops dead, and the heading is the one just beside.
        let heading = if velocity(u).length() > 1e-9 * (b + c + d).length() {
            velocity(u)
        } else {
            velocity(u.clamp(1e-6, 1.0 - 1e-6))
        };
        let length = heading.length().max(f64::MIN_POSITIVE);
        heading.map(|part| denoise(part / length, 1.0))
    }

    fn speed(&self, u: f64) -> f64 {
        self.speed_squared.iter().rev().fold(0.0, |sum, term| sum * u + term).max(0.0).sqrt()
    }

    fn length(&self, from: f64, to: f64) -> f64 {
        let (middle, half) = ((from + to) / 2.0, (to - from) / 2.0);
        half * QUADRATURE
            .iter()
            .map(|(node, weight)| weight * self.speed(middle + half * node))
            .sum::<f64>()
    }
}

#[derive(Debug)]
pub struct Path {
    extent: [f64; 2],
    ease: Ease,
    closed: bool,
    /// The first point and the last, which are the same on a closed path.
    ends: [Value; 2],
    segments: Vec<Segment>,
    /// The distance to the start of each piece, and then to the end of the path.
    distances: Vec<f64>,
}

impl Path {
    /// `points` must not be empty.
    pub fn new(extent: [f64; 2], mut points: Vec<Value>, ease: Ease, closed: bool) -> Self {
        let coincide = |a: &Value, b: &Value| (*a - *b).length() < 1e-100;
        points.dedup_by(|a, b| coincide(a, b));
        if closed && points.len() > 1 && coincide(&points[0], &points[points.len() - 1]) {
            points.pop();
        }
        let (count, first, last) = (points.len(), points[0], points[points.len() - 1]);
        let (before, after) = match (count, closed) {
            (1, _) => (first, Vec::new()),
            (_, true) => (last, vec![first, points[1]]),
            // An open path is continued straight on, so that it leaves along its first chord.
            (_, false) => (first * 2.0 - points[1], vec![last * 2.0 - points[count - 2]]),
        };
        let padded = [&[before], points.as_slice(), &after].concat();
        let segments: Vec<Segment> = padded.array_windows().copied().map(Segment::new).collect();

        let mut distances = vec![0.0];
        for index in 0..segments.len() * PIECES {
            let [from, to] = piece_bounds(index);
            distances.push(distances[index] + segments[index / PIECES].length(from, to));
        }
        Self {
            extent,
            ease,
            closed,
            ends: [first, if closed { first } else { last }],
            segments,
            distances,
        }
    }

    pub(super) fn extent(&self) -> [f64; 2] {
        self.extent
    }

    fn total_length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// The share of the path covered. An ease that overshoots carries it beyond 0 or 1.
    fn progress(&self, time: f64) -> f64 {
        let [first, last] = self.extent;
        let progress =
            if time >= last { 1.0 } else { self.ease.at((time - first) / (last - first)) };
        if self.closed { progress.rem_euclid(1.0) } else { progress }
    }

    pub(super) fn position(&self, time: f64) -> Value {
        let onward = |excess: f64| self.direction(time) * (excess * self.total_length());
        match self.progress(time) {
            _ if self.segments.is_empty() => self.ends[0],
            progress if progress <= 0.0 => self.ends[0] + onward(progress),
            progress if progress >= 1.0 => self.ends[1] + onward(progress - 1.0),
            progress => {
                let (segment, u) = self.locate(progress);
                segment.position(u)
            }
        }
    }

    pub(super) fn direction(&self, time: f64) -> Value {
        if self.segments.is_empty() {
            // A path that goes nowhere still needs a unit heading.
            return Value::from_fn(self.ends[0].size(), |part| f64::from(part == 0));
        }
        let (segment, u) = self.locate(self.progress(time).clamp(0.0, 1.0));
        segment.direction(u)
    }

    fn locate(&self, progress: f64) -> (&Segment, f64) {
        let distance = progress * self.total_length();
        let inner = &self.distances[1..self.distances.len() - 1];
        let index = inner.partition_point(|&start| start <= distance);
        let segment = &self.segments[index / PIECES];
        let wanted = distance - self.distances[index];
        let piece_length =
            (self.distances[index + 1] - self.distances[index]).max(f64::MIN_POSITIVE);

        // Newton's method, falling back on bisection where the curve all but stops.
        let [start, mut high] = piece_bounds(index);
        let mut low = start;
        let mut u = start + (high - start) * wanted / piece_length;
        for _ in 0..50 {
            let miss = segment.length(start, u) - wanted;
            if miss.abs() <= 1e-12 * piece_length {
                break;
            }
            *(if miss < 0.0 { &mut low } else { &mut high }) = u;
            let next = u - miss / segment.speed(u);
            u = if (low..=high).contains(&next) { next } else { (low + high) / 2.0 };
        }
        (segment, u)
    }
}

/// The range of u that a piece covers within its segment.
fn piece_bounds(index: usize) -> [f64; 2] {
    [index % PIECES, index % PIECES + 1].map(|piece| piece as f64 / PIECES as f64)
}
