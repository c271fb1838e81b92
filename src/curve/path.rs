//! The curve of a PATH statement: it runs through points, at a constant speed but for its ease.
//!
//! *Progress* is a share of the path's length. A segment's own parameter `u` does not run evenly
//! along it, so each segment is cut into pieces whose lengths are measured in advance.

use super::ease::Ease;
use super::interval::Interval;
use super::segment::PathSegment;
use crate::math::Value;

const PIECES_PER_SEGMENT: usize = 16;

/// All that decides a path, besides its points.
#[derive(Debug)]
pub struct PathOptions {
    pub interval: Interval,
    pub ease: Ease,
    /// Whether the last point leads back to the first.
    pub closed: bool,
    /// Whether circular arcs join the points, in place of cubics.
    pub round: bool,
}

/// A curve through points, and when it is travelled.
#[derive(Debug)]
pub struct Path {
    options: PathOptions,
    start: Value,
    /// On a closed path, this is the same point as `start`.
    end: Value,
    segments: Vec<PathSegment>,
    /// For each point as it was given, how many segments lead up to it.
    segments_before: Vec<usize>,
    /// The distance to the start of each piece, and then to the end of the path.
    distances: Vec<f64>,
}

impl Path {
    /// `points` must not be empty. A point that repeats the one before it adds no segment.
    pub fn through(mut points: Vec<Value>, options: PathOptions) -> Self {
        let segments_before = count_segments_before(&points);

        points.dedup_by(|a, b| coincide(*a, *b));
        if options.closed && points.len() > 1 && coincide(points[0], points[points.len() - 1]) {
            points.pop();
        }

        let start = points[0];
        let end = if options.closed { start } else { points[points.len() - 1] };
        let segments = join_points(&points, &options);
        let distances = measure_pieces(&segments);
        Self { options, start, end, segments, segments_before, distances }
    }

    pub(super) fn interval(&self) -> Interval {
        self.options.interval
    }

    pub(super) fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// When it first passes each of its points.
    pub(super) fn point_times(&self) -> Vec<f64> {
        let PathOptions { interval, ease, .. } = &self.options;
        let length = self.length().max(f64::MIN_POSITIVE);

        let mut times = Vec::with_capacity(self.segments_before.len());
        for segments in &self.segments_before {
            let distance = self.distances.get(segments * PIECES_PER_SEGMENT).unwrap_or(&0.0);
            times
                .push(interval.first + interval.duration() * ease.first_reaches(distance / length));
        }
        times
    }

    /// The share of the path covered by `time`. An ease that overshoots carries it beyond 0 or 1.
    pub(super) fn share_covered(&self, time: f64) -> f64 {
        let PathOptions { interval, ease, .. } = &self.options;
        if time >= interval.last { 1.0 } else { ease.at(interval.share_at(time)) }
    }

    /// The share covered, except that an overshoot on a closed path goes on round it.
    fn progress(&self, time: f64) -> f64 {
        let share = self.share_covered(time);
        if self.options.closed { share.rem_euclid(1.0) } else { share }
    }

    pub(super) fn position(&self, time: f64) -> Value {
        self.position_at(self.progress(time))
    }

    pub(super) fn direction(&self, time: f64) -> Value {
        self.direction_at(self.progress(time))
    }

    /// The point at `progress`. Beyond either end, the path carries straight on.
    pub(super) fn position_at(&self, progress: f64) -> Value {
        if self.segments.is_empty() {
            return self.start;
        }
        if progress <= 0.0 {
            return self.start + self.direction_at(progress) * (progress * self.length());
        }
        if progress >= 1.0 {
            return self.end + self.direction_at(progress) * ((progress - 1.0) * self.length());
        }

        let (segment, u) = self.locate(progress);
        segment.position(u)
    }

    /// The unit direction of travel at `progress`.
    pub(super) fn direction_at(&self, progress: f64) -> Value {
        if self.segments.is_empty() {
            // A path that goes nowhere still needs a unit heading, and takes that of x.
            return Value::from_fn(self.start.size(), |part| if part == 0 { 1.0 } else { 0.0 });
        }

        let (segment, u) = self.locate(progress.clamp(0.0, 1.0));
        segment.direction(u)
    }

    /// The segment in which `progress` lies, and its `u` there.
    fn locate(&self, progress: f64) -> (&PathSegment, f64) {
        const MOST_STEPS: usize = 50;

        let distance = progress * self.length();
        let boundaries = &self.distances[1..self.distances.len() - 1];
        let index = boundaries.partition_point(|&boundary| boundary <= distance);
        let piece = PathPiece::nth(&self.segments, index);
        let wanted = distance - self.distances[index];
        let piece_length =
            (self.distances[index + 1] - self.distances[index]).max(f64::MIN_POSITIVE);

        // This is Newton's method, falling back on bisection where the curve all but stops.
        let mut low = piece.start;
        let mut high = piece.end;
        let mut u = low + (high - low) * wanted / piece_length;
        for _ in 0..MOST_STEPS {
            let error = piece.segment.length(piece.start, u) - wanted;
            if error.abs() <= 1e-12 * piece_length {
                break;
            }
            if error < 0.0 {
                low = u;
            } else {
                high = u;
            }
            let next = u - error / piece.segment.speed(u);
            u = if (low..=high).contains(&next) { next } else { (low + high) / 2.0 };
        }
        (piece.segment, u)
    }
}

/// The part of a segment between two values of `u`.
struct PathPiece<'a> {
    segment: &'a PathSegment,
    start: f64,
    end: f64,
}

impl<'a> PathPiece<'a> {
    /// The piece at `index`, counted along the whole path.
    fn nth(segments: &'a [PathSegment], index: usize) -> Self {
        let in_segment = index % PIECES_PER_SEGMENT;
        Self {
            segment: &segments[index / PIECES_PER_SEGMENT],
            start: in_segment as f64 / PIECES_PER_SEGMENT as f64,
            end: (in_segment + 1) as f64 / PIECES_PER_SEGMENT as f64,
        }
    }
}

fn coincide(a: Value, b: Value) -> bool {
    (a - b).length() < 1e-100
}

fn count_segments_before(points: &[Value]) -> Vec<usize> {
    let mut counts = vec![0];
    let mut count = 0;
    for &[from, to] in points.array_windows() {
        if !coincide(from, to) {
            count += 1;
        }
        counts.push(count);
    }
    counts
}

/// The segments through `points`, of which no two neighbours coincide.
fn join_points(points: &[Value], options: &PathOptions) -> Vec<PathSegment> {
    let count = points.len();
    if count == 1 {
        return Vec::new();
    }

    // The shape of a segment depends on the point before it and the point after it.
    let first = points[0];
    let last = points[count - 1];
    let padded = if options.closed {
        [&[last], points, &[first, points[1]]].concat()
    } else {
        // An open path is continued straight on, so that it leaves along its first chord.
        [&[first * 2.0 - points[1]], points, &[last * 2.0 - points[count - 2]]].concat()
    };

    let mut segments = Vec::with_capacity(count);
    for (index, &[before, from, to, after]) in padded.array_windows().enumerate() {
        if options.round {
            // At each end of an open path there is only one circle to follow.
            let has_before = options.closed || index > 0;
            let has_after = options.closed || index + 2 < count;
            let on_first_circle = if has_before { before } else { after };
            let on_second_circle = if has_after { after } else { before };
            segments.push(PathSegment::round(on_first_circle, from, to, on_second_circle));
        } else {
            segments.push(PathSegment::cubic(before, from, to, after));
        }
    }
    segments
}

fn measure_pieces(segments: &[PathSegment]) -> Vec<f64> {
    let mut distances = vec![0.0];
    let mut distance = 0.0;
    for index in 0..segments.len() * PIECES_PER_SEGMENT {
        let piece = PathPiece::nth(segments, index);
        distance += piece.segment.length(piece.start, piece.end);
        distances.push(distance);
    }
    distances
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;

    fn open_options() -> PathOptions {
        let interval = Interval { first: 0.0, last: 8.0 };
        PathOptions { interval, ease: Ease::default(), closed: false, round: false }
    }

    fn values(points: &[[f64; 2]]) -> Vec<Value> {
        points.iter().map(|point| Value::from_parts(point)).collect()
    }

    #[test]
    fn a_round_closed_path_through_three_points_is_their_circle() {
        let points = values(&[[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0]]);
        let circle =
            Path::through(points, PathOptions { closed: true, round: true, ..open_options() });

        assert!((circle.length() - TAU).abs() < 1e-9);
        assert!((circle.position(6.0) - Value::from_parts(&[0.0, -1.0])).length() < 1e-9);
        assert!((circle.direction(6.0) - Value::from_parts(&[1.0, 0.0])).length() < 1e-9);
    }

    #[test]
    fn points_are_timed_by_distance_and_a_repeat_takes_no_time() {
        let points = values(&[[0.0, 0.0], [1.0, 0.0], [1.0, 0.0], [4.0, 0.0]]);
        let times = Path::through(points, open_options()).point_times();

        assert_eq!(times.len(), 4);
        for (time, expected) in times.into_iter().zip([0.0, 2.0, 2.0, 8.0]) {
            assert!((time - expected).abs() < 1e-9, "{time}");
        }
    }

    #[test]
    fn an_overshoot_carries_straight_on() {
        let line = Path::through(values(&[[0.0, 0.0], [4.0, 0.0]]), open_options());
        assert!((line.position_at(1.25).part(0) - 5.0).abs() < 1e-9);
        assert!((line.position_at(-0.25).part(0) + 1.0).abs() < 1e-9);
    }
}
