//! The space that a script's models and trajectories take up, over the whole animation.

use glam::DVec3;

use super::query::Space;
use super::{Query, Sample, Timeline};
use crate::math::bounds;

/// The most times at which the models are posed.
const MAX_SAMPLES: u32 = 49;

/// The lowest and the highest corner of the box around every model, at even times from the script's
/// first frame to its last. Neither `--fps` nor `--frames` changes those times.
pub fn model_bounds(timeline: &Timeline) -> [DVec3; 2] {
    let models = &timeline.graph.models;
    let trajectories = &timeline.graph.trajectories;
    let queries = models.indices().map(Query::Model);
    let steps = timeline.steps_for(queries.chain(trajectories.indices().map(Query::Trajectory)));
    let envelopes: Vec<_> = trajectories.iter().map(|instance| instance.corners()).collect();
    let frames = timeline.timing.script_frames;
    let count = frames.min(MAX_SAMPLES);

    let mut corners = Vec::new();
    let mut last_poses = vec![None; models.len()];
    let mut sample = Sample::new(timeline);
    for index in 0..count {
        let progress = f64::from(index) / f64::from((count - 1).max(1));
        sample.go_to((1.0 + progress * f64::from(frames - 1)).round(), &steps);

        for (instance, envelope) in trajectories.iter().zip(&envelopes) {
            let to_world = sample.transform(instance.carrier, Space::World);
            corners.extend(envelope.iter().map(|&corner| to_world.point(corner)));
        }
        for (id, instance) in models.iter_enumerated() {
            let pose = sample.model_pose(id);
            // A large mesh that stands still is measured only once.
            if last_poses[id.index()].as_ref() == Some(&pose) {
                continue;
            }
            let (nodes_to_world, morph_weights) = &pose;
            corners.extend(instance.model.bounds(&instance.hidden, nodes_to_world, morph_weights));
            last_poses[id.index()] = Some(pose);
        }
    }
    // A model with nothing shown has no corners, and the audit reports a pose that is not finite.
    bounds(corners.into_iter().filter(|corner| corner.is_finite()))
}
