//! IK and AIM: finds each one's chain of bones, and compiles its goal.

use super::bone_tree::BoneTree;
use super::builder::GraphBuilder;
use crate::diagnostic::{Diagnostic, Problems, plural};
use crate::rig::BoneId;
use crate::script::{Script, SolverLine};
use crate::source::Span;
use crate::timeline::Graph;
use crate::timeline::bone::{Solver, SolverKind};

const LONGEST_CHAIN: usize = 1000;

pub fn add_solvers(
    script: &Script,
    tree: &BoneTree,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    for line in script.solvers() {
        if let Some(solver) = compile_solver(line, tree, builder, problems) {
            add_solver(solver, &mut builder.graph);
        }
    }
}

pub fn add_solver(solver: Solver, graph: &mut Graph) {
    let id = graph.solvers.next_idx();
    for &bone in &solver.chain {
        graph.bones[bone].solver = Some(id);
    }
    graph.solvers.push(solver);
}

/// Every part of the line is checked, even if an earlier part fails.
fn compile_solver(
    line: &SolverLine,
    tree: &BoneTree,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<Solver> {
    let tip = builder.find_bone(&line.bone, problems);
    let chain = tip.and_then(|tip| problems.note(find_chain(line, tip, tree, &builder.graph)));
    let target = builder.formula(&line.target, problems);
    let guide = line.guide.as_ref().and_then(|guide| builder.formula(guide, problems));
    let weight = line.weight.as_ref().and_then(|weight| builder.formula(weight, problems));

    Some(Solver {
        span: line.bone.span,
        chain: chain?,
        kind: if line.chain.is_some() {
            SolverKind::Reach
        } else {
            SolverKind::Aim { axis: line.axis }
        },
        target: target?,
        guide,
        weight,
    })
}

/// The bones that a line turns, from the root of its chain to `tip`.
fn find_chain(
    line: &SolverLine,
    tip: BoneId,
    tree: &BoneTree,
    graph: &Graph,
) -> Result<Vec<BoneId>, Diagnostic> {
    let wanted = line.chain.unwrap_or(1) as usize;
    let upward = std::iter::once(tip).chain(graph.ancestors(tip));
    let mut chain: Vec<BoneId> = upward.take(wanted.min(LONGEST_CHAIN)).collect();

    // A chain that an unknown parent cuts short has had its error.
    if chain.len() < wanted && !chain.iter().any(|bone| tree.orphans.contains(bone)) {
        let most = plural(chain.len(), "bone");
        let message = format!("a chain of {wanted} is too long: the most here is {most}");
        return Err(Diagnostic::error(message)
            .at(line.bone.span)
            .help(format!("write `chain={}`", chain.len())));
    }

    check_unsolved(&chain, line.bone.span, graph)?;
    chain.reverse();
    Ok(chain)
}

/// Refuses a chain that another solver turns already, since the second would undo its work.
pub fn check_unsolved(chain: &[BoneId], span: Span, graph: &Graph) -> Result<(), Diagnostic> {
    for &bone in chain {
        let rigged = &graph.bones[bone];
        if let Some(other) = rigged.solver {
            return Err(Diagnostic::error(format!("two solvers turn `{}`", rigged.bone.name))
                .at(span)
                .label(graph.solvers[other].span, "the other one")
                .help("shorten a chain, so that each bone has one IK or AIM"));
        }
    }
    Ok(())
}
