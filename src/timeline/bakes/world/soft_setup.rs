//! Describes a timeline's ropes and cloths in the simulation's own terms.

use glam::DVec3;

use super::messages;
use crate::diagnostic::Diagnostic;
use crate::math::Precision;
use crate::physics::{Cloth, Rope, RopeEnd, SoftSetup};
use crate::script::Name;
use crate::source::Spanned;
use crate::timeline::ids::BodyId;
use crate::timeline::soft_body::{SoftBody, SoftKind};
use crate::timeline::step::Step;
use crate::timeline::{Quantity, Sample, Timeline};

/// A rope's radius, as a share of its length, unless its line gives one.
const RADIUS_SHARE: f64 = 0.005;

/// A `length` that is rounded off may fall short of the ends by this share.
const LENGTH_TOLERANCE: f64 = 0.01;

/// The timeline must have no world yet.
pub fn soft_setup(soft: &SoftBody, timeline: &Timeline) -> Result<SoftSetup, Diagnostic> {
    let name = &soft.name;
    let steps = timeline.steps_for(soft.handles.iter().map(|&track| Quantity::Track(track).into()));
    let mut sample = Sample::new(timeline);
    sample.go_to(1.0, &steps);
    if !soft.handles.iter().all(|&track| sample.track_value(track).is_writable()) {
        return Err(messages::not_finite(name, 1.0));
    }
    let points = handles_of(soft, &sample);

    match soft.kind {
        SoftKind::Rope { length, radius, bodies } => {
            let length = rope_length(name, length, &points)?;
            let radius = radius.unwrap_or(RADIUS_SHARE * length);
            let mut ends = bodies.map(end_at);
            let from = points[0];
            let to = match points.get(1) {
                Some(&to) => to,
                // A rope with one handle hangs straight down from it.
                None => {
                    ends[1] = RopeEnd::Loose;
                    from + timeline.graph.world.gravity.normalize_or(DVec3::NEG_Y) * length
                }
            };
            Ok(SoftSetup::Rope(Rope { points: [from, to], ends, length, radius }))
        }
        SoftKind::Cloth { pins, cells } => {
            let cloth =
                Cloth { corners: std::array::from_fn(|corner| points[corner]), pins, cells };
            if !cloth.is_a_quadrilateral() {
                return Err(Diagnostic::error(format!(
                    "the corners of `{}` do not go around an area",
                    name.value
                ))
                .at(name.span)
                .help("give four different points, in order around the cloth"));
            }
            Ok(SoftSetup::Cloth(cloth))
        }
    }
}

/// The indices of the free bodies on whose places a rope's or a cloth's pins depend.
pub fn carriers_of(soft: &SoftBody, setup: &SoftSetup, timeline: &Timeline) -> Vec<usize> {
    let mut pinned = Vec::new();
    for (handle, &track) in soft.handles.iter().enumerate() {
        if setup.is_held_by(handle) {
            pinned.push(Quantity::Track(track).into());
        }
    }
    let graph = &timeline.graph;
    let mut carriers = Vec::new();
    for step in timeline.steps_for(pinned).iter() {
        if let Step::Place(bone) = step
            && let Some(body) = graph.bones[bone].body
            && graph.bodies[body].role.is_ever_free()
        {
            carriers.push(body.index());
        }
    }
    carriers
}

pub fn handles_of(soft: &SoftBody, sample: &Sample<'_>) -> Vec<DVec3> {
    soft.handles.iter().map(|&track| sample.track_value(track).to_vec3()).collect()
}

fn end_at(body: Option<BodyId>) -> RopeEnd {
    body.map_or(RopeEnd::Pinned, |body| RopeEnd::Tied(body.index()))
}

fn rope_length(
    name: &Name,
    stated: Option<Spanned<f64>>,
    ends: &[DVec3],
) -> Result<f64, Diagnostic> {
    let distance = ends[0].distance(ends[ends.len() - 1]);
    match stated {
        Some(length) if length.value >= distance * (1.0 - LENGTH_TOLERANCE) => {
            Ok(length.value.max(distance))
        }
        Some(length) => {
            let distance = Precision::DISPLAY.to_string(distance);
            Err(Diagnostic::error(format!(
                "`{}` is too short for its ends, which start {distance} apart",
                name.value
            ))
            .at(length.span))
        }
        None if distance > 0.0 => Ok(distance),
        None => Err(Diagnostic::error(format!(
            "the ends of `{}` start at the same point, so it needs a `length`",
            name.value
        ))
        .at(name.span)),
    }
}
