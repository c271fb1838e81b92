//! Makes a solver of each LOOK line.

use glam::DQuat;

use super::points::point_formula;
use crate::diagnostic::{Diagnostic, Problems};
use crate::rig::BoneId;
use crate::script::{LookLine, Name, Script};
use crate::skeleton::{Face, Figure, yaw_of};
use crate::timeline::bone::{LookRig, Solver, SolverKind};
use crate::timeline::compile::builder::GraphBuilder;
use crate::timeline::compile::solvers::{add_solver, check_unsolved};
use crate::timeline::graph::Graph;

pub fn add_looks(script: &Script, builder: &mut GraphBuilder, problems: &mut Problems) {
    for line in script.looks() {
        if let Some(solver) = compile_look(line, script, builder, problems) {
            add_solver(solver, &mut builder.graph);
        }
    }
}

fn compile_look(
    line: &LookLine,
    script: &Script,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<Solver> {
    let carrier = builder.find_bone(&line.figure, problems);
    let target = point_formula(&line.target, script, builder, problems);
    let weight = line.weight.as_ref().and_then(|weight| builder.formula(weight, problems));

    let carrier = carrier?;
    let figure = problems.note(figure_carried_by(carrier, &line.figure, &builder.graph))?;
    let face = problems.note(Face::of(figure).ok_or_else(|| no_head(&line.figure)))?;
    let chain: Vec<BoneId> =
        face.joints.iter().chain(&face.eyes).map(|&joint| carrier + 1 + joint).collect();
    let hint =
        "a figure takes one LOOK, and no IK or AIM on those bones; `target=` can change over time";
    problems.note(
        check_unsolved(&chain, line.figure.span, &builder.graph).map_err(|error| error.help(hint)),
    )?;

    let kind = SolverKind::Look(rig_of(figure, face));
    Some(Solver { span: line.figure.span, chain, kind, target: target?, guide: None, weight })
}

fn figure_carried_by<'a>(
    carrier: BoneId,
    name: &Name,
    graph: &'a Graph,
) -> Result<&'a Figure, Diagnostic> {
    let Some(player) = graph.player_carried_by(carrier) else {
        return Err(Diagnostic::error("LOOK needs a MODEL, or a MOTION that has a PLAY")
            .at(name.span)
            .help("name the whole figure, or turn one bone with AIM and its `axis=`"));
    };
    Ok(&player.figure)
}

fn no_head(name: &Name) -> Diagnostic {
    Diagnostic::error(format!("kf cannot find the head of `{}`", name.value))
        .at(name.span)
        .help("turn one of its bones with AIM and its `axis=`")
}

fn rig_of(figure: &Figure, face: Face) -> LookRig {
    let skeleton = &figure.skeleton;
    let base = skeleton.placed_parent(face.joints[0], &skeleton.place(&skeleton.rest));
    let body_to_figure = DQuat::from_rotation_y(yaw_of(figure.rest_forward()));
    LookRig {
        body_to_base: base.rotation.conjugate() * body_to_figure,
        forward: figure.forward_in(face.gazing_joint()),
        shares: face.shares,
    }
}
