//! JOINT: finds the bodies that each joins.

use crate::diagnostic::{Diagnostic, Problems};
use crate::script::{JointLine, Name, Script};
use crate::timeline::compile::builder::GraphBuilder;
use crate::timeline::ids::BodyId;
use crate::timeline::world_settings::Joint;

pub fn add_joints(script: &Script, builder: &mut GraphBuilder, problems: &mut Problems) {
    for line in script.joints() {
        if let Some(joint) = compile_joint(line, builder, problems) {
            builder.graph.world.joints.push(joint);
        }
    }
}

fn compile_joint(
    line: &JointLine,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<Joint> {
    let body = find_body(&line.body, builder, problems)?;
    let base = match &line.base {
        Some(name) => Some(find_body(name, builder, problems)?),
        None => None,
    };
    if base == Some(body) {
        problems.push(Diagnostic::error("a body cannot be joined to itself").at(line.body.span));
        return None;
    }
    let mut joined = base.into_iter().chain([body]);
    if !joined.any(|id| builder.graph.bodies[id].role.is_ever_free()) {
        let warning = Diagnostic::warning("this joint does nothing, because it holds no free body");
        problems.push(
            warning
                .at(line.body.span)
                .help("a `fixed` or `driven` body goes only where the script puts it"),
        );
    }

    let name = format!("JOINT:{}:motor", line.body.value);
    let motor =
        line.motor.as_ref().and_then(|speed| builder.add_option_track(name, speed, &[1], problems));
    Some(Joint { rule: line.rule, body, base, at: line.at, end: line.end, motor })
}

fn find_body(name: &Name, builder: &mut GraphBuilder, problems: &mut Problems) -> Option<BodyId> {
    let graph = &builder.graph;
    let body = graph.body_named(&name.value);
    if body.is_none() {
        let known = graph.bodies.iter().map(|body| body.name.value.as_str());
        builder.names.report_unknown("body", name, known, problems);
    }
    body
}
