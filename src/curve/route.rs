//! The paths of one track, one after another.

use super::Path;
use crate::math::Value;

#[derive(Debug)]
pub struct Route {
    /// Each path, with the length of those before it.
    legs: Vec<(Path, f64)>,
    pub length: f64,
}

impl Route {
    /// There must be one path or more, in order, which overlap at most by sharing an end.
    pub fn new(paths: Vec<Path>) -> Self {
        let mut length = 0.0;
        let leg = |path: Path| {
            let before = length;
            length += path.total_length();
            (path, before)
        };
        Self { legs: paths.into_iter().map(leg).collect(), length }
    }

    pub(super) fn key_times(&self) -> impl Iterator<Item = f64> {
        self.legs.iter().flat_map(|(path, _)| path.extent())
    }

    /// For each path in turn, when it passes each of its points.
    pub fn point_times(&self) -> impl Iterator<Item = Vec<f64>> {
        self.legs.iter().map(|(path, _)| path.point_times())
    }

    pub(super) fn extent(&self) -> [f64; 2] {
        [self.legs[0].0.extent()[0], self.legs[self.legs.len() - 1].0.extent()[1]]
    }

    /// The path in force at a time, and the length of those before it.
    pub(super) fn leg_at(&self, time: f64) -> &(Path, f64) {
        &self.legs[self
            .legs
            .partition_point(|(path, _)| path.extent()[0] <= time + 1e-9)
            .saturating_sub(1)]
    }

    /// The point so far along it, and the heading there.
    pub fn at_distance(&self, distance: f64) -> [Value; 2] {
        let (path, before) = &self.legs
            [self.legs.partition_point(|(_, before)| *before <= distance).saturating_sub(1)];
        let progress = (distance - before) / path.total_length().max(f64::MIN_POSITIVE);
        [path.position_at(progress), path.direction_at(progress)]
    }

    pub(super) fn distance(&self, time: f64) -> f64 {
        let (path, before) = self.leg_at(time);
        before + path.share_covered(time) * path.total_length()
    }
}
