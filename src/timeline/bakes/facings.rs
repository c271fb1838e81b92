//! Turns each figure toward what its clips `face`.
//!
//! A point may depend on where any figure is, so the turns are made in order of time.

use glam::DVec3;

use crate::timeline::Timeline;
use crate::timeline::bone::Facing;
use crate::timeline::query::{Quantity, Query, Space};
use crate::timeline::sample::Sample;

pub fn bake_facings(timeline: &mut Timeline) {
    let facings = timeline.graph.facings.clone();
    for facing in &facings {
        set_point(timeline, facing, None);
    }
    for facing in &facings {
        let point = faced_point(timeline, facing);
        set_point(timeline, facing, Some(point));
    }
}

/// Where the point is as the clip starts, in figure space.
fn faced_point(timeline: &Timeline, facing: &Facing) -> DVec3 {
    let target = Quantity::Track(facing.target);
    let carrier = facing.carrier.map(|bone| Query::Transform(bone, Space::World));
    let mut sample = Sample::new(timeline);
    sample.go_to(facing.time, &timeline.steps_for([target.into()].into_iter().chain(carrier)));

    let point = sample.read(target.into()).to_vec3();
    match facing.carrier {
        Some(bone) => sample.transform(bone, Space::World).inverse_point(point),
        None => point,
    }
}

fn set_point(timeline: &mut Timeline, facing: &Facing, point: Option<DVec3>) {
    if let Some(player) = timeline.graph.clips[facing.clip].player_mut() {
        player.set_faced_point(facing.number, point);
    }
}
