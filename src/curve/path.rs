//! A curve through points, travelled at constant speed.

use super::Ease;
use super::segment::{CircularArc, Cubic, Segment};
use crate::math::Value;

/// How many pieces of each segment have their length measured in advance.
const PIECES: usize = 16;

#[derive(Debug)]
pub struct Path {
    extent: [f64; 2],
    ease: Ease,
    closed: bool,
    /// The first point and the last, which are the same on a closed path.
    ends: [Value; 2],
    segments: Vec<Segment>,
    /// For each point as it was given, how many segments lead up to it.
    segments_before: Vec<usize>,
    /// The distance to the start of each piece, and then to the end of the path.
    distances: Vec<f64>,
}

impl Path {
    /// `points` must not be empty.
    pub fn new(
        extent: [f64; 2],
        mut points: Vec<Value>,
        ease: Ease,
        closed: bool,
        round: bool,
    ) -> Self {
        let coincide = |a: &Value, b: &Value| (*a - *b).length() < 1e-100;
        let mut segments_before = vec![0];
        for [from, to] in points.array_windows() {
            segments_before.push(
                segments_before[segments_before.len() - 1] + usize::from(!coincide(from, to)),
            );
        }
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
        let segment = |(index, &[before, from, to, after]): (usize, &[Value; 4])| {
            if !round {
                return Segment::Cubic(Cubic::new([before, from, to, after]));
            }
            // The ends of an open path have only one circle to follow.
            let thirds = [
                if closed || index > 0 { before } else { after },
                if closed || index + 2 < count { after } else { before },
            ];
            Segment::Round(thirds.map(|third| CircularArc::new(from, to, third)))
        };
        let segments: Vec<Segment> = padded.array_windows().enumerate().map(segment).collect();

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
            segments_before,
            distances,
        }
    }

    pub(super) fn extent(&self) -> [f64; 2] {
        self.extent
    }

    pub(super) fn total_length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// When it first passes each of its points.
    pub(super) fn point_times(&self) -> Vec<f64> {
        let ([first, last], length) = (self.extent, self.total_length().max(f64::MIN_POSITIVE));
        let time = |&segments: &usize| {
            let distance = self.distances.get(segments * PIECES).copied().unwrap_or(0.0);
            first + (last - first) * self.ease.first_reaches(distance / length)
        };
        self.segments_before.iter().map(time).collect()
    }

    /// The share of the path covered. An ease that overshoots carries it beyond 0 or 1.
    pub(super) fn share_covered(&self, time: f64) -> f64 {
        let [first, last] = self.extent;
        if time >= last { 1.0 } else { self.ease.at((time - first) / (last - first)) }
    }

    fn progress(&self, time: f64) -> f64 {
        if self.closed {
            self.share_covered(time).rem_euclid(1.0)
        } else {
            self.share_covered(time)
        }
    }

    pub(super) fn position(&self, time: f64) -> Value {
        self.position_at(self.progress(time))
    }

    pub(super) fn position_at(&self, progress: f64) -> Value {
        let onward = |excess: f64| self.direction_at(progress) * (excess * self.total_length());
        match progress {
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
        self.direction_at(self.progress(time))
    }

    pub(super) fn direction_at(&self, progress: f64) -> Value {
        if self.segments.is_empty() {
            // A path that goes nowhere still needs a unit heading.
            return Value::from_fn(self.ends[0].size(), |part| f64::from(part == 0));
        }
        let (segment, u) = self.locate(progress.clamp(0.0, 1.0));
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
