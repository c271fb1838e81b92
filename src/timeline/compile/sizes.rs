//! Works out how many parts each formula's value has, and checks that against where it is used.

use super::builder::{GraphBuilder, RequiredSize};
use super::channels::check_size;
use crate::diagnostic::{Diagnostic, Problems};
use crate::formula::{Formula, describe_size};
use crate::rig::Channel;
use crate::source::Span;
use crate::timeline::Graph;
use crate::timeline::reference::Reference;
use crate::timeline::step::Step;

/// Gives a size to each track that has a formula or a spring. `steps` must be in dependency order.
pub fn infer_sizes(steps: &[Step], graph: &mut Graph, problems: &mut Problems) {
    for &step in steps {
        let Step::Track(track) = step else { continue };
        if let Some(spring) = graph.tracks[track].spring() {
            graph.tracks[track].size = graph.tracks[graph.springs[spring].target].size;
        } else if let Some(formula) = graph.tracks[track].formula()
            && let Some(size) = formula_size(formula, graph, problems)
        {
            graph.tracks[track].size = Some(size);
        }
    }
}

/// This is `None` after an error, or if the formula reads something whose own error is reported.
fn formula_size(
    formula: &Formula<Reference>,
    graph: &Graph,
    problems: &mut Problems,
) -> Option<usize> {
    if !formula.references().filter_map(Reference::probe).all(|probe| graph.has_size(probe)) {
        return None;
    }
    problems.note(formula.size(|reference| match reference.probe() {
        Some(probe) => graph.size_of(probe),
        None => Ok(1),
    }))
}

/// Checks that each track that drives a bone's channel has a size that the channel takes.
pub fn check_channels(graph: &Graph, problems: &mut Problems) {
    for bone in &graph.bones {
        for channel in Channel::ALL {
            let Some(track) = bone.track(channel) else { continue };
            let track = &graph.tracks[track];
            if let Some(size) = track.size {
                problems.note(check_size(channel, size, track.span));
            }
        }
    }
}

/// Checks that the targets and guides of solvers are points, and that weights are numbers.
pub fn check_goals(graph: &Graph, problems: &mut Problems) {
    for solver in &graph.solvers {
        check_formula(&solver.target, 3, graph, problems);
        if let Some(guide) = &solver.guide {
            check_formula(guide, 3, graph, problems);
        }
    }

    let solver_weights = graph.solvers.iter().filter_map(|solver| solver.weight.as_ref());
    let retarget_weights = graph.retargets.iter().filter_map(|retarget| retarget.weight.as_ref());
    for weight in solver_weights.chain(retarget_weights) {
        check_formula(weight, 1, graph, problems);
    }
}

fn check_formula(
    formula: &Formula<Reference>,
    wanted: usize,
    graph: &Graph,
    problems: &mut Problems,
) {
    if let Some(size) = formula_size(formula, graph, problems)
        && size != wanted
    {
        problems.push(wrong_size(&[wanted], size, formula.span));
    }
}

/// Checks the tracks of options and of morph targets.
pub fn check_required_sizes(builder: &GraphBuilder, problems: &mut Problems) {
    for &RequiredSize { track, sizes } in &builder.required_sizes {
        let track = &builder.graph.tracks[track];
        if let Some(size) = track.size
            && !sizes.is_empty()
            && !sizes.contains(&size)
        {
            problems.push(wrong_size(sizes, size, track.span));
        }
    }
}

fn wrong_size(wanted: &[usize], found: usize, span: Span) -> Diagnostic {
    let wanted: Vec<String> = wanted.iter().copied().map(describe_size).collect();
    let message = format!("expected {}, found {}", wanted.join(" or "), describe_size(found));
    Diagnostic::error(message).at(span)
}
