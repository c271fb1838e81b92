//! Hands a body the options of its MOVE lines, since its simulation must know where those put it.

use std::collections::HashMap;

use crate::diagnostic::{Diagnostic, Problems};
use crate::script::OverrideTarget;
use crate::space::ObjectName;
use crate::timeline::body::{Body, BodySubject};
use crate::timeline::compile::builder::{GraphBuilder, RequiredSize};
use crate::timeline::ids::BodyId;
use crate::timeline::{Graph, SceneOverride, option_given_twice};

/// Of a body's MOVE, only `visible` is left in `overrides`.
pub fn add_moves(
    overrides: &mut Vec<SceneOverride>,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    let mut places = HashMap::new();
    overrides.retain_mut(|line| {
        let Some(id) = moved_body(line, &builder.graph) else { return true };
        let carrier = line.bone.map(|bone| bone.span.holding("bone"));
        for option in line.values.iter().map(|&(option, _)| option).chain(carrier) {
            if let Some(first) = places.insert((id, option.value), option.span) {
                problems.push(option_given_twice(option, first));
            }
        }
        take_options(line, &mut builder.graph.bodies[id]);
        !line.values.is_empty()
    });

    for body in &builder.graph.bodies {
        // A shape that was stretched would have to be measured again.
        if let Some(track) = body.movement.scale {
            builder.required_sizes.push(RequiredSize { track, sizes: &[1] });
        }
        problems.note(check_original(body, overrides));
    }
}

fn moved_body(line: &SceneOverride, graph: &Graph) -> Option<BodyId> {
    let OverrideTarget::Object(object) = &line.target.value else { return None };
    graph.body_named(&object.to_string())
}

fn take_options(line: &mut SceneOverride, body: &mut Body) {
    let movement = &mut body.movement;
    if let Some(bone) = line.bone.take()
        && bone.value != body.bone
    {
        movement.carrier = Some(bone.value);
    }
    line.values.retain(|&(option, track)| {
        match option.value {
            "pivot" => movement.pivot = Some(track),
            "scale" => movement.scale = Some(track),
            "rotate" => movement.rotate = Some(track),
            "translate" => movement.translate = Some(track),
            _ => return true,
        }
        false
    });
}

/// A MOVE changes a declaration, and so would move every copy away from its own shape.
fn check_original(body: &Body, overrides: &[SceneOverride]) -> Result<(), Diagnostic> {
    let BodySubject::Copy(original) = &body.subject else { return Ok(()) };
    let target = OverrideTarget::Object(ObjectName::Declared(original.value.clone()));
    for line in overrides.iter().filter(|line| line.target.value == target) {
        if line.bone.is_some() || line.values.iter().any(|(option, _)| option.value != "visible") {
            return Err(Diagnostic::error(format!(
                "a body cannot be a copy of `{}`, because a MOVE moves that",
                original.value
            ))
            .at(original.span)
            .label(line.target.span, "this one")
            .help("have the MOVE name the line that shows the object, as in `MOVE:@12`"));
        }
    }
    Ok(())
}
