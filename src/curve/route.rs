//! The paths of one track, one after another.

use super::interval::Interval;
use super::path::Path;
use crate::math::Value;

/// One or more paths in order of time, which overlap at most by sharing an end.
#[derive(Debug)]
pub struct Route {
    legs: Vec<RouteLeg>,
    /// The length of all the paths together.
    pub length: f64,
}

#[derive(Debug)]
struct RouteLeg {
    path: Path,
    /// The length of all the paths before this one.
    start_distance: f64,
}

impl Route {
    pub fn new(paths: Vec<Path>) -> Self {
        let mut legs = Vec::with_capacity(paths.len());
        let mut length = 0.0;
        for path in paths {
            let start_distance = length;
            length += path.length();
            legs.push(RouteLeg { path, start_distance });
        }
        Self { legs, length }
    }

    /// For each path in turn, when it passes each of its points.
    pub fn point_times(&self) -> impl Iterator<Item = Vec<f64>> {
        self.legs.iter().map(|leg| leg.path.point_times())
    }

    /// The point at `distance` along the route.
    pub fn position_at_distance(&self, distance: f64) -> Value {
        let leg = self.leg_at_distance(distance);
        leg.path.position_at(leg.progress_at_distance(distance))
    }

    /// The unit direction of travel at `distance` along the route.
    pub fn direction_at_distance(&self, distance: f64) -> Value {
        let leg = self.leg_at_distance(distance);
        leg.path.direction_at(leg.progress_at_distance(distance))
    }

    pub(super) fn interval(&self) -> Interval {
        Interval {
            first: self.legs[0].path.interval().first,
            last: self.legs[self.legs.len() - 1].path.interval().last,
        }
    }

    pub(super) fn key_times(&self) -> impl Iterator<Item = f64> {
        self.legs.iter().flat_map(|leg| [leg.path.interval().first, leg.path.interval().last])
    }

    pub(super) fn position(&self, time: f64) -> Value {
        self.leg_at(time).path.position(time)
    }

    pub(super) fn direction(&self, time: f64) -> Value {
        self.leg_at(time).path.direction(time)
    }

    /// The ground covered by `time`.
    pub(super) fn distance(&self, time: f64) -> f64 {
        let RouteLeg { path, start_distance } = self.leg_at(time);
        start_distance + path.share_covered(time) * path.length()
    }

    /// The latest leg that has begun by `time`, or else the first.
    fn leg_at(&self, time: f64) -> &RouteLeg {
        let begun = self.legs.partition_point(|leg| leg.path.interval().first <= time + 1e-9);
        &self.legs[begun.saturating_sub(1)]
    }

    fn leg_at_distance(&self, distance: f64) -> &RouteLeg {
        let begun = self.legs.partition_point(|leg| leg.start_distance <= distance);
        &self.legs[begun.saturating_sub(1)]
    }
}

impl RouteLeg {
    /// The share of this leg that is covered at `distance` along the whole route.
    fn progress_at_distance(&self, distance: f64) -> f64 {
        (distance - self.start_distance) / self.path.length().max(f64::MIN_POSITIVE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::curve::{Ease, PathOptions};

    fn straight(first: f64, last: f64, from: [f64; 2], to: [f64; 2]) -> Path {
        let interval = Interval { first, last };
        let options = PathOptions { interval, ease: Ease::default(), closed: false, round: false };
        Path::through(vec![Value::from_parts(&from), Value::from_parts(&to)], options)
    }

    #[test]
    fn distance_carries_on_from_one_path_to_the_next() {
        let east = straight(0.0, 10.0, [0.0, 0.0], [3.0, 0.0]);
        let north = straight(20.0, 30.0, [3.0, 0.0], [3.0, 4.0]);
        let route = Route::new(vec![east, north]);

        assert!((route.length - 7.0).abs() < 1e-12);
        assert!((route.distance(15.0) - 3.0).abs() < 1e-12);
        assert!((route.distance(25.0) - 5.0).abs() < 1e-12);
        assert!((route.position_at_distance(5.0).part(1) - 2.0).abs() < 1e-9);
        assert_eq!(route.direction_at_distance(5.0).parts(), [0.0, 1.0]);
    }
}
