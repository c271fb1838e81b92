//! BODY: gives each body a bone, a shape, and the time from which it is free.

use std::collections::HashSet;

use glam::DVec3;

use super::model_shapes::ModelShapes;
use crate::diagnostic::{Diagnostic, Problems};
use crate::frames::Timing;
use crate::math::Transform;
use crate::physics::{Role, center_of_mass};
use crate::rig::{Bone, BoneId};
use crate::script::{BodyLine, Script};
use crate::source::Spanned;
use crate::space::{CollisionShape, MeasuredShape, ObjectName, ShapeRequest};
use crate::timeline::Graph;
use crate::timeline::body::{Body, BodySubject, Movement};
use crate::timeline::compile::builder::GraphBuilder;
use crate::timeline::compile::name_table::defined_twice;

/// A body whose name is declared.
pub struct DeclaredBody<'a> {
    line: &'a BodyLine,
    subject: BodySubject,
    /// A model's shape comes later, once its clips are known.
    measured: Option<MeasuredShape>,
}

/// Adds a bone for each body that is no MODEL or BONE, so that other bones may hang from it.
pub fn declare_bodies<'a>(
    script: &'a Script,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Vec<DeclaredBody<'a>> {
    let bone_names: HashSet<&str> = script.bones().map(|line| line.name.value.as_str()).collect();
    let mut declared = Vec::new();
    for line in script.bodies() {
        let name = &line.name;
        if builder.names.broken().covers(&name.value) {
            continue;
        }
        let Some(subject) = problems.note(subject_of(line, &builder.graph)) else {
            builder.names.mark_broken(&name.value);
            continue;
        };
        let object = measured_object(&subject);
        let mut measured = None;
        if let Some(object) = &object {
            measured = builder.graph.measurements.shape(object, request_of(line)).cloned();
        }

        if object.is_some() && !bone_names.contains(name.value.as_str()) {
            let pivot =
                measured.as_ref().map_or(DVec3::ZERO, |measured| center_of_mass(&measured.shape));
            let bone = Bone { pivot, ..Bone::plain(name.value.clone(), None) };
            if builder.add_bone(bone, name.span, None, problems).is_none() {
                continue;
            }
        }
        declared.push(DeclaredBody { line, subject, measured });
    }
    declared
}

fn subject_of(line: &BodyLine, graph: &Graph) -> Result<BodySubject, Diagnostic> {
    let name = &line.name;
    if let Some(original) = &line.copied {
        if graph.model_named(&original.value).is_some() {
            return Err(Diagnostic::error(
                "`object=` copies an object of the scene, and not a MODEL",
            )
            .at(original.span)
            .help("give each copy a MODEL line of its own, and its BODY an `at=`"));
        }
        return Ok(BodySubject::Copy(original.clone()));
    }
    if let Some(model) = graph.model_named(&name.value) {
        return Ok(BodySubject::Model(model));
    }

    let Some(object) = line.own_object.clone() else {
        return Err(Diagnostic::error(format!(
            "`{}` is no MODEL, so it needs an object to copy",
            name.value
        ))
        .at(name.span)
        .help("add `object=` and a name that the scene declares"));
    };
    if line.placement.is_some() {
        return Err(Diagnostic::error("`at`, `rotate` and `scale` place only a copy or a MODEL")
            .at(name.span)
            .help(format!("to start it elsewhere, add `MOVE:{object}:translate=<0,2,0>`")));
    }
    let shown = match object {
        ObjectName::Declared(name) => ObjectName::Shown(name),
        on_line => on_line,
    };
    Ok(BodySubject::Object(name.span.holding(shown)))
}

fn measured_object(subject: &BodySubject) -> Option<Spanned<ObjectName>> {
    match subject {
        BodySubject::Object(object) => Some(object.clone()),
        BodySubject::Copy(name) => {
            Some(name.span.holding(ObjectName::Declared(name.value.clone())))
        }
        BodySubject::Model(_) => None,
    }
}

fn request_of(line: &BodyLine) -> ShapeRequest {
    ShapeRequest { choice: line.shape, is_fixed: line.role == Some(Role::Fixed) }
}

/// The bones, their clips and their attachments must be there already.
pub fn add_bodies(
    declared: Vec<DeclaredBody<'_>>,
    timing: &Timing,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    let mut model_shapes = ModelShapes::default();
    for body in declared {
        let name = &body.line.name;
        let Some(bone) = builder.find_bone(name, problems) else { continue };
        let graph = &mut builder.graph;
        if let Some(other) = graph.bones[bone].body {
            problems.push(defined_twice(name, graph.bodies[other].name.span));
            continue;
        }
        let completed = complete(body, bone, timing, &mut model_shapes, graph);
        if let Some(body) = problems.note(completed) {
            graph.bones[bone].body = Some(graph.bodies.push(body));
        }
    }
}

fn complete(
    declared: DeclaredBody<'_>,
    bone: BoneId,
    timing: &Timing,
    model_shapes: &mut ModelShapes,
    graph: &Graph,
) -> Result<Body, Diagnostic> {
    let DeclaredBody { line, subject, mut measured } = declared;
    let name = &line.name;
    let stated_role = role_of(line, bone, timing, graph);
    let role = stated_role.unwrap_or(Role::FreeFrom(1.0));

    let mut walks = false;
    if let BodySubject::Model(model) = subject {
        walks = role == Role::Driven
            && graph.player_carried_by(bone).is_some_and(|player| !player.schedule().is_empty());
        let kind = request_of(line).general_kind();
        measured = model_shapes.shape_of(&graph.models[model], walks, kind, graph);
        if measured.is_none() {
            let message = format!("`{}` has no surface to collide with", name.value);
            return Err(Diagnostic::error(message).at(name.span));
        }
    }
    let shape = measured.as_ref().map(|measured| measured.shape.clone());
    if role.is_ever_free() && matches!(shape, Some(CollisionShape::Plane(_))) {
        return Err(Diagnostic::error(format!("`{}` is a plane, which cannot fall", name.value))
            .at(name.span)
            .help("add `:fixed`"));
    }

    let middle = measured.map_or(DVec3::ZERO, |measured| measured.middle);
    Ok(Body {
        name: name.clone(),
        bone,
        subject,
        center: shape.as_ref().map_or(DVec3::ZERO, center_of_mass),
        shape,
        role,
        is_meant_to_follow: stated_role.is_some_and(|role| role != Role::Fixed),
        options: line.options,
        movement: Movement::new(line.placement.unwrap_or(Transform::IDENTITY), middle),
        walks,
    })
}

/// With no role on its line, a body that is carried is free from when it is last let go.
fn role_of(line: &BodyLine, bone: BoneId, timing: &Timing, graph: &Graph) -> Option<Role<f64>> {
    Some(match line.role {
        Some(Role::Fixed) => Role::Fixed,
        Some(Role::Driven) => Role::Driven,
        Some(Role::FreeFrom(time)) => Role::FreeFrom(time.frame(timing)),
        None => {
            let until = graph.attachments[*graph.bones[bone].attachments.last()?].until;
            if until.is_finite() { Role::FreeFrom(until) } else { Role::Driven }
        }
    })
}
