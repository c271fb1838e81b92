//! Says which steps each step, and each query, needs.
//!
//! The order of each list of needs decides the order of the steps, and so which names the error for
//! a cycle starts with.

use std::collections::HashSet;

use super::chart::Chart;
use super::grading::Grading;
use super::graph::Graph;
use super::ids::{TrackId, TrajectoryId};
use super::query::{FigureToken, Probe, Quantity, Query, Space};
use super::reference::Reference;
use super::step::Step;
use super::title::Title;
use super::track::{Phrase, TrackOrigin};
use crate::formula::Formula;
use crate::math::Axis;
use crate::rig::{BoneId, Channel};

/// Every step, in the order that [`step_number`] counts them.
pub fn all_steps(graph: &Graph) -> Vec<Step> {
    let mut steps: Vec<Step> = graph.tracks.indices().map(Step::Track).collect();
    for bone in graph.bones.indices() {
        steps.push(Step::Pose(bone));
        steps.push(Step::Place(bone));
    }
    steps.extend(graph.clips.indices().map(Step::Clip));
    steps.extend(graph.solvers.indices().map(Step::Solve));
    steps
}

/// A step's index in [`all_steps`].
pub fn step_number(graph: &Graph, step: Step) -> usize {
    let first_bone = graph.tracks.len();
    let first_clip = first_bone + 2 * graph.bones.len();
    let first_solver = first_clip + graph.clips.len();
    match step {
        Step::Track(track) => track.index(),
        Step::Pose(bone) => first_bone + 2 * bone.index(),
        Step::Place(bone) => first_bone + 2 * bone.index() + 1,
        Step::Clip(clip) => first_clip + clip.index(),
        Step::Solve(solver) => first_solver + solver.index(),
    }
}

/// The formulas that a step evaluates.
pub fn formulas_of(graph: &Graph, step: Step) -> Vec<&Formula<Reference>> {
    match step {
        Step::Track(track) => Vec::from_iter(graph.tracks[track].formula()),
        Step::Pose(bone) => {
            let follows = graph.bones[bone].follows.iter();
            follows.filter_map(|follow| graph.retargets[follow.retarget].weight.as_ref()).collect()
        }
        Step::Solve(solver) => graph.solvers[solver].formulas().collect(),
        Step::Clip(_) | Step::Place(_) => Vec::new(),
    }
}

/// The steps that must run before this one, at the same time.
pub fn needs_now(graph: &Graph, step: Step) -> Vec<Step> {
    let mut needs = needs_without_formulas(graph, step);
    for reference in formulas_of(graph, step).into_iter().flat_map(Formula::references) {
        if let Reference::Now(probe) = reference {
            needs.extend(needs_of_probe(graph, probe));
        }
    }
    needs
}

/// The steps that sampling this one runs, at the same time or at another.
pub fn sampled_needs(graph: &Graph, step: Step) -> Vec<Step> {
    let mut needs = needs_without_formulas(graph, step);
    for reference in formulas_of(graph, step).into_iter().flat_map(Formula::references) {
        if let Reference::Now(probe) | Reference::Shifted(probe, _) = reference {
            needs.extend(needs_of_probe(graph, probe));
        }
    }
    needs
}

/// The steps that this one read before any `--set` replaced it, and those that it samples.
pub fn needs_at_any_time(graph: &Graph, step: Step) -> Vec<Step> {
    let mut needs = sampled_needs(graph, step);
    if let Step::Track(track) = step {
        needs.splice(..0, graph.tracks[track].former_needs.iter().copied());
    }
    needs
}

/// What a step needs besides the values that its formulas read.
fn needs_without_formulas(graph: &Graph, step: Step) -> Vec<Step> {
    let mut needs = Vec::new();
    match step {
        Step::Track(track) => {
            let track = &graph.tracks[track];
            if let Some(path) = track.origin.path() {
                needs.push(Step::Track(path));
            }
            if let Some(spring) = track.spring() {
                needs.push(Step::Track(graph.springs[spring].target));
            }
            needs.extend(track.texts.iter().flatten().filter_map(Phrase::track).map(Step::Track));
        }
        Step::Clip(_) => {}
        Step::Pose(bone) => {
            let rigged = &graph.bones[bone];
            needs.extend(rigged.channels.into_iter().flatten().map(Step::Track));
            if let Some(parent) = graph.parent(bone) {
                needs.push(Step::Pose(parent));
            }
            if let Some(clip) = rigged.clip() {
                needs.push(Step::Clip(clip));
            }
            needs.extend(rigged.follows.iter().map(|follow| Step::Place(follow.source)));
        }
        Step::Solve(solver) => {
            let chain = &graph.solvers[solver].chain;
            if let Some(parent) = graph.parent(chain[0]) {
                needs.push(Step::Place(parent));
            }
            needs.extend(chain.iter().copied().map(Step::Pose));
        }
        Step::Place(bone) => {
            needs = posing_steps(graph, bone);
            if let Some(parent) = graph.parent(bone) {
                needs.push(Step::Place(parent));
            }
            needs.extend(graph.bones[bone].carriers.iter().copied().map(Step::Place));
            if let Some(body) = graph.bones[bone].body {
                let movement = &graph.bodies[body].movement;
                needs.extend(movement.tracks().into_iter().flatten().map(Step::Track));
                needs.extend(movement.carrier.map(Step::Place));
            }
        }
    }
    needs
}

/// The steps that pose a bone and then turn it toward any goal.
fn posing_steps(graph: &Graph, bone: BoneId) -> Vec<Step> {
    match graph.bones[bone].solver {
        Some(solver) => vec![Step::Pose(bone), Step::Solve(solver)],
        None => vec![Step::Pose(bone)],
    }
}

/// The steps after which a bone's transform in `space` is final.
fn needs_of_transform(graph: &Graph, bone: BoneId, space: Space) -> Vec<Step> {
    if space == Space::World {
        return vec![Step::Place(bone)];
    }
    let mut needs = posing_steps(graph, bone);
    if graph.bones[bone].is_placed_from_outside() {
        needs.push(Step::Place(bone));
    }
    needs
}

/// The steps that a value needs, and no more, so that a bone's angle or its IK may depend on the
/// bone's own head.
pub fn needs_of_probe(graph: &Graph, probe: Probe) -> Vec<Step> {
    match probe.quantity {
        Quantity::Track(track) => vec![Step::Track(track)],
        Quantity::Channel(bone, channel) => needs_of_channel(graph, bone, channel),
        Quantity::Head(bone) => needs_of_head(graph, bone),
        Quantity::Tail(bone) => vec![Step::Place(bone)],
        Quantity::Quat(bone, space) => needs_of_transform(graph, bone, space),
        Quantity::Figure(carrier, token) => needs_of_figure(graph, carrier, token),
        Quantity::Atom(id, _) => needs_of_trajectory(graph, id),
        Quantity::Body(body, _) => vec![Step::Place(graph.bodies[body].bone)],
        Quantity::Presence(id, _) => vec![Step::Track(graph.trajectories[id].index)],
    }
}

fn needs_of_figure(graph: &Graph, carrier: BoneId, token: FigureToken) -> Vec<Step> {
    let mut needs = vec![Step::Place(carrier)];
    needs.extend(graph.clip_carried_by(carrier).map(Step::Clip));
    if token == FigureToken::Gaze {
        needs.extend(graph.gazing_bone(carrier).map(Step::Place));
    }
    needs
}

fn needs_of_trajectory(graph: &Graph, id: TrajectoryId) -> Vec<Step> {
    let instance = &graph.trajectories[id];
    vec![Step::Track(instance.index), Step::Place(instance.carrier)]
}

fn needs_of_head(graph: &Graph, bone: BoneId) -> Vec<Step> {
    let rigged = &graph.bones[bone];
    let mut needs = Vec::new();
    if let Some(track) = rigged.track(Channel::Translate) {
        needs.push(Step::Track(track));
    }
    if let Some(parent) = graph.parent(bone) {
        needs.push(Step::Place(parent));
    }
    if let Some(clip) = rigged.clip() {
        needs.push(Step::Clip(clip));
    }
    if !rigged.follows.is_empty() || rigged.played.is_some() {
        needs.push(Step::Pose(bone));
    }
    if rigged.is_placed_from_outside() {
        needs.push(Step::Place(bone));
    }
    needs
}

fn needs_of_channel(graph: &Graph, bone: BoneId, channel: Channel) -> Vec<Step> {
    let rigged = &graph.bones[bone];
    let mut needs = Vec::new();
    if let Some(track) = rigged.track(channel) {
        needs.push(Step::Track(track));
    }
    match channel {
        Channel::Rotate => {
            let parts =
                Axis::ALL.into_iter().filter_map(|axis| rigged.track(Channel::RotatePart(axis)));
            needs.extend(parts.map(Step::Track));
        }
        Channel::RotatePart(_) => {
            if needs.is_empty()
                && let Some(whole) = rigged.track(Channel::Rotate)
            {
                needs.push(Step::Track(whole));
            }
        }
        Channel::Length => {
            if let Some(clip) = rigged.clip() {
                needs.push(Step::Clip(clip));
            }
        }
        _ => {}
    }
    needs
}

pub fn needs_of_query(graph: &Graph, query: Query) -> Vec<Step> {
    match query {
        Query::Value(probe) => needs_of_probe(graph, probe),
        Query::Text(track) => vec![Step::Track(track)],
        Query::Transform(bone, space) | Query::Matrix(bone, space) => {
            needs_of_transform(graph, bone, space)
        }
        Query::Deform(bone) => vec![Step::Place(bone)],
        Query::Figure(bone) => graph.subtree(bone).into_iter().map(Step::Place).collect(),
        Query::Trajectory(id) => needs_of_trajectory(graph, id),
        Query::SoftBody(_) => Vec::new(),
        Query::Collider(body) => vec![Step::Place(graph.bodies[body].bone)],
        Query::Model(model) => {
            let instance = &graph.models[model];
            let morph_tracks = instance.morphs.iter().flatten().copied().map(Step::Track);
            instance.bones().map(Step::Place).chain(morph_tracks).collect()
        }
    }
}

/// The steps that the simulation of bodies samples.
pub fn needs_of_world(graph: &Graph) -> Vec<Step> {
    let bodies = graph.bodies.iter().map(|body| Step::Place(body.bone));
    bodies.chain(graph.world_tracks().map(Step::Track)).collect()
}

/// The `wanted` steps and all that they need, directly or not, each once.
///
/// The order depends only on how the steps are connected, and not on their ids.
pub fn with_all_needs(wanted: Vec<Step>, needs: impl Fn(Step) -> Vec<Step>) -> Vec<Step> {
    let mut pending = wanted;
    let mut seen = HashSet::new();
    let mut reached = Vec::new();
    while let Some(step) = pending.pop() {
        if seen.insert(step) {
            reached.push(step);
            pending.extend(needs(step));
        }
    }
    reached
}

/// The tracks that the script writes but that nothing needs, neither one of `queries` nor the
/// script's own titles, graphs, grade, sounds, attachments, walks and bodies.
pub fn unused_tracks(graph: &Graph, queries: impl IntoIterator<Item = Query>) -> Vec<TrackId> {
    let fixed_values = graph.fixed_values.iter().map(|fixed| Query::Value(fixed.probe));
    let titles = graph.titles.iter().flat_map(Title::queries);
    let charts = graph.charts.iter().flat_map(Chart::queries);
    let volumes = graph
        .sound_controls
        .iter()
        .filter_map(|control| Some(Quantity::Track(control.volume?).into()));
    let shown_step = graph.shown_step.map(|track| Quantity::Track(track).into());
    let faced = graph.facings.iter().map(|facing| Quantity::Track(facing.target).into());
    let queries = queries
        .into_iter()
        .chain(faced)
        .chain(fixed_values)
        .chain(titles)
        .chain(charts)
        .chain(graph.grading.iter().flat_map(Grading::queries))
        .chain(volumes)
        .chain(shown_step);
    let wanted = queries
        .flat_map(|query| needs_of_query(graph, query))
        .chain(needs_of_world(graph))
        .collect();
    let used = with_all_needs(wanted, |step| needs_at_any_time(graph, step));
    let used: HashSet<Step> = used.into_iter().collect();

    let mut unused = Vec::new();
    for (id, track) in graph.tracks.iter_enumerated() {
        let is_used = used.contains(&Step::Track(id)) || graph.walked_paths.contains(&track.name);
        if track.origin == TrackOrigin::Written && !is_used {
            unused.push(id);
        }
    }
    unused
}
