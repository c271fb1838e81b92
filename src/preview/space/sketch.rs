//! The bones and the paths of a script, as lines in space.

use crate::curve::{Curve, Shape};
use crate::preview::protocol::Sketch;
use crate::preview::skeleton::StickFigures;
use crate::timeline::Timeline;

/// More paths than this could not be told apart.
const MOST_PATHS: usize = 50;
/// How many straight pieces a path is drawn in.
const PATH_PIECES: u32 = 300;

pub fn sketch(timeline: &Timeline, time: f64) -> Sketch {
    let figures = StickFigures::new(timeline).at(timeline, time);
    let bones = figures.iter().flatten().map(|stick| stick.points().map(Into::into)).collect();

    let mut paths = Vec::new();
    for track in &timeline.graph.tracks {
        if let Some(curve) = track.curve()
            && matches!(curve.shape, Shape::Path(_))
            && curve.at(time).size() == 3
            && paths.len() < MOST_PATHS
        {
            paths.push((track.name.clone(), values_along(curve)));
        }
    }
    Sketch { bones, paths }
}

fn values_along(path: &Curve) -> Vec<[f64; 3]> {
    let times = path.key_times();
    let (Some(&first), Some(&last)) = (times.first(), times.last()) else { return Vec::new() };
    let mut values = Vec::new();
    for piece in 0..=PATH_PIECES {
        // At its very end, a path that loops is back at its start.
        let share = (f64::from(piece) / f64::from(PATH_PIECES)).min(1.0 - 1e-9);
        values.push(path.at(first + share * (last - first)).to_vec3().into());
    }
    values
}
