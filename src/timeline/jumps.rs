//! Finds where values jump, by sampling alone. That sees a cut, an attachment, a stepped ease, a
//! loop's return and a condition in an expression alike.
//!
//! As an interval is split, a smooth value strays less and less from a straight line across it. A
//! value that jumps strays as far as ever.

use super::Timeline;
use super::graph::Graph;
use super::query::{Query, Space};
use super::sample::Sample;
use super::step::StepList;
use crate::math::Transform;

/// Where an interval is split. At a half, evenly spaced steps would pass for a straight line.
const SPLIT: f64 = 0.381_966_011_250_105;
/// A value jumps if it still strays within an interval this short, in frames.
const INSTANT: f64 = 1e-6;
/// A value may stray by this share of how far it moves in the whole interval.
const SHARE_OF_MOTION: f64 = 0.01;
/// It may stray by this share of its own size too, which covers rounding.
const SHARE_OF_SIZE: f64 = 1e-5;

/// Searches the values of some queries for jumps.
pub struct JumpFinder<'a> {
    graph: &'a Graph,
    sample: Sample<'a>,
    queries: &'a [Query],
    steps: &'a StepList,
    /// How far each query may stray from a straight line.
    tolerances: Vec<f64>,
}

/// The numbers that each query gives at one time.
struct Snapshot {
    time: f64,
    numbers: Vec<Vec<f64>>,
}

impl<'a> JumpFinder<'a> {
    /// `steps` must be those of `queries`.
    pub fn new(timeline: &'a Timeline, queries: &'a [Query], steps: &'a StepList) -> Self {
        Self {
            graph: &timeline.graph,
            sample: Sample::new(timeline),
            queries,
            steps,
            tolerances: Vec::new(),
        }
    }

    /// The furthest time from `time` toward `limit` that all the values reach without a jump.
    pub fn smooth_until(&mut self, time: f64, limit: f64) -> f64 {
        let near = self.snapshot(time);
        let between = self.snapshot(time + SPLIT * (limit - time));
        let far = self.snapshot(limit);

        self.tolerances.clear();
        for (query, start) in near.numbers.iter().enumerate() {
            let motion =
                distance(start, &between.numbers[query]).max(distance(start, &far.numbers[query]));
            let size = largest_magnitude(start.iter().copied());
            self.tolerances.push(SHARE_OF_MOTION * motion + SHARE_OF_SIZE * size);
        }
        self.first_jump(&near, &far).unwrap_or(limit)
    }

    fn snapshot(&mut self, time: f64) -> Snapshot {
        self.sample.go_to(time, self.steps);
        let numbers =
            self.queries.iter().map(|&query| numbers_of(query, self.graph, &self.sample)).collect();
        Snapshot { time, numbers }
    }

    /// The last time on the `near` side of the jump that is nearest to it, if there is a jump.
    fn first_jump(&mut self, near: &Snapshot, far: &Snapshot) -> Option<f64> {
        let between = self.snapshot(near.time + SPLIT * (far.time - near.time));
        if !self.strays(near, &between, far) {
            return None;
        }
        if (far.time - near.time).abs() < INSTANT {
            return Some(near.time);
        }
        self.first_jump(near, &between).or_else(|| self.first_jump(&between, far))
    }

    /// Whether any value at `between` is off the straight line from `near` to `far`.
    fn strays(&self, near: &Snapshot, between: &Snapshot, far: &Snapshot) -> bool {
        for (query, &tolerance) in self.tolerances.iter().enumerate() {
            let ends = near.numbers[query].iter().zip(&far.numbers[query]);
            let on_line = ends.map(|(from, to)| from + SPLIT * (to - from));
            let errors =
                on_line.zip(&between.numbers[query]).map(|(expected, found)| found - expected);
            if largest_magnitude(errors) > tolerance {
                return true;
            }
        }
        false
    }
}

fn largest_magnitude(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.map(f64::abs).fold(0.0, f64::max)
}

/// The largest difference between matching numbers.
fn distance(from: &[f64], to: &[f64]) -> f64 {
    largest_magnitude(from.iter().zip(to).map(|(from, to)| to - from))
}

/// All the numbers that make up a query's answer.
fn numbers_of(query: Query, graph: &Graph, sample: &Sample<'_>) -> Vec<f64> {
    match query {
        Query::Value(probe) => sample.read(probe).parts().to_vec(),
        Query::Text(track) => sample.track_value(track).parts().to_vec(),
        Query::Transform(bone, space) | Query::Matrix(bone, space) => {
            matrix_numbers(sample.transform(bone, space))
        }
        Query::Deform(bone) => matrix_numbers(sample.deformation(bone)),
        Query::Collider(body) => matrix_numbers(sample.body_transform(body)),
        Query::Figure(bone) => {
            let segments = sample.segments(bone);
            let points = segments.iter().flat_map(|segment| [segment.head, segment.tail]);
            points.flat_map(|point| point.to_array()).collect()
        }
        Query::Trajectory(id) => {
            let instance = &graph.trajectories[id];
            let mut numbers = matrix_numbers(sample.transform(instance.carrier, Space::World));
            numbers.push(sample.track_value(instance.index).part(0));
            numbers
        }
        // A simulation never jumps.
        Query::SoftBody(_) => Vec::new(),
        Query::Model(model) => {
            let (worlds, morph_weights) = sample.model_pose(model);
            worlds.iter().flat_map(|world| world.to_cols_array()).chain(morph_weights).collect()
        }
    }
}

fn matrix_numbers(transform: Transform) -> Vec<f64> {
    transform.rows().iter().flat_map(|row| row.to_array()).collect()
}
