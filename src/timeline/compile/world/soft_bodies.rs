//! ROPE and CLOTH: gives each its name, and a track for each of its ends or corners.

use crate::diagnostic::{Diagnostic, Problems};
use crate::formula::{Expression, Term};
use crate::script::{ClothLine, Name, RopeLine, Script};
use crate::timeline::compile::builder::GraphBuilder;
use crate::timeline::ids::{BodyId, TrackId};
use crate::timeline::soft_body::{SoftBody, SoftKind};
use crate::timeline::{Entity, Graph};

/// Every other name must be declared by now.
pub fn add_soft_bodies(script: &Script, builder: &mut GraphBuilder, problems: &mut Problems) {
    for line in script.ropes() {
        let rope = compile_rope(line, builder, problems);
        add(&line.name, rope, builder, problems);
    }
    for line in script.cloths() {
        let cloth = compile_cloth(line, builder, problems);
        add(&line.name, cloth, builder, problems);
    }
}

fn add(name: &Name, soft: Option<SoftBody>, builder: &mut GraphBuilder, problems: &mut Problems) {
    let Some(soft) = soft else { return builder.names.mark_broken(&name.value) };
    if builder.declare(name, Entity::SoftBody(builder.graph.soft_bodies.next_idx()), problems) {
        builder.graph.soft_bodies.push(soft);
    }
}

fn compile_rope(
    line: &RopeLine,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<SoftBody> {
    let mut handles = Vec::new();
    let mut bodies = [None; 2];
    for (end, point) in [&line.from].into_iter().chain(&line.to).enumerate() {
        let point = builder.graph.with_body_as_point(point);
        bodies[end] = body_at(&point, &builder.graph);
        handles.push(add_handle(&line.name, &point, builder, problems)?);
    }
    if bodies[0].is_some() && bodies[0] == bodies[1] {
        problems.push(
            Diagnostic::error("both ends of this rope are tied to the same body")
                .at(line.name.span),
        );
        return None;
    }
    let kind = SoftKind::Rope { length: line.length, radius: line.radius, bodies };
    Some(SoftBody { name: line.name.clone(), handles, kind })
}

/// The body whose centre a point is, if the point is just that.
fn body_at(point: &Expression, graph: &Graph) -> Option<BodyId> {
    let [term] = &point.terms[..] else { return None };
    let Term::Name(name) = &term.value else { return None };
    graph.body_named(name.strip_suffix(".position")?)
}

fn compile_cloth(
    line: &ClothLine,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<SoftBody> {
    let mut handles = Vec::new();
    for corner in &line.corners {
        handles.push(add_handle(&line.name, corner, builder, problems)?);
    }
    Some(SoftBody {
        name: line.name.clone(),
        handles,
        kind: SoftKind::Cloth { pins: line.pins, cells: line.cells },
    })
}

fn add_handle(
    name: &Name,
    point: &Expression,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<TrackId> {
    builder.add_option_track(name.value.clone(), point, &[3], problems)
}
