//! Finds where values jump, by sampling alone. That sees a cut, a hold, a step, a loop's return and
//! a condition in an expression alike.
//!
//! A smooth value strays less and less from a straight line as a stretch is split. One that jumps
//! strays as far as ever.

use super::{Query, Sample, StepList, Timeline};
use crate::math::Transform;

/// Not a half, or evenly spaced steps would pass for a straight line.
const SPLIT: f64 = 0.381_966_011_250_105;
/// A value jumps if it still strays within a stretch this short, in frames.
const INSTANT: f64 = 1e-6;
/// What counts as straying: this share of how far a value moves, and of its size.
const SHARE_OF_MOTION: f64 = 0.01;
const SHARE_OF_SIZE: f64 = 1e-5;

/// A time, with the numbers of each query.
type Reading = (f64, Vec<Vec<f64>>);

pub struct JumpFinder<'a> {
    sample: Sample<'a>,
    queries: &'a [Query],
    steps: &'a StepList,
    tolerances: Vec<f64>,
}

fn largest(numbers: impl Iterator<Item = f64>) -> f64 {
    numbers.map(f64::abs).fold(0.0, f64::max)
}

impl Sample<'_> {
    fn numbers(&self, query: Query) -> Vec<f64> {
        let of_rows =
            |transform: Transform| transform.rows().iter().flat_map(|row| row.to_array()).collect();
        match query {
            Query::Value(probe) => self.read(probe).parts().to_vec(),
            Query::Text(track) => self.values[track].parts().to_vec(),
            Query::Transform(bone, space) | Query::Matrix(bone, space) => {
                of_rows(self.transform(bone, space))
            }
            Query::Deform(bone) => of_rows(self.deformation(bone)),
            Query::Figure(bone) => self
                .segments(bone)
                .iter()
                .flat_map(|segment| [segment.head, segment.tail])
                .flat_map(|point| point.to_array())
                .collect(),
            Query::Model(model) => {
                let (worlds, weights) = self.model_pose(model);
                worlds.iter().flat_map(|world| world.to_cols_array()).chain(weights).collect()
            }
        }
    }
}

impl<'a> JumpFinder<'a> {
    /// `steps` are those of `queries`.
    pub fn new(timeline: &'a Timeline, queries: &'a [Query], steps: &'a StepList) -> Self {
        Self { sample: Sample::new(timeline), queries, steps, tolerances: Vec::new() }
    }

    /// How far from `time` toward `limit` all the values go without a jump.
    pub fn smooth_until(&mut self, time: f64, limit: f64) -> f64 {
        let [near, between, far] =
            [time, time + SPLIT * (limit - time), limit].map(|time| self.read(time));
        let tolerance = |query: usize| {
            let distance = |other: &Reading| {
                largest(near.1[query].iter().zip(&other.1[query]).map(|(from, to)| to - from))
            };
            SHARE_OF_MOTION * distance(&between).max(distance(&far))
                + SHARE_OF_SIZE * largest(near.1[query].iter().copied())
        };
        self.tolerances = (0..self.queries.len()).map(tolerance).collect();
        self.first_jump(&near, &far).unwrap_or(limit)
    }

    fn read(&mut self, time: f64) -> Reading {
        self.sample.go_to(time, self.steps);
        (time, self.queries.iter().map(|&query| self.sample.numbers(query)).collect())
    }

    /// The last time on the near side of it.
    fn first_jump(&mut self, near: &Reading, far: &Reading) -> Option<f64> {
        let between = self.read(near.0 + SPLIT * (far.0 - near.0));
        let strays = |(query, tolerance): (usize, &f64)| {
            let on_line = near.1[query]
                .iter()
                .zip(&far.1[query])
                .map(|(from, to)| from + SPLIT * (to - from));
            largest(on_line.zip(&between.1[query]).map(|(expected, found)| found - expected))
                > *tolerance
        };
        if !self.tolerances.iter().enumerate().any(strays) {
            return None;
        }
        if (far.0 - near.0).abs() < INSTANT {
            return Some(near.0);
        }
        self.first_jump(near, &between).or_else(|| self.first_jump(&between, far))
    }
}
