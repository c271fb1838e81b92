//! Gathers the models that have `poses` into crowds.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::diagnostic::{Diagnostic, Problems};
use crate::timeline::crowd::{Crowd, CrowdLoop, Membership};
use crate::timeline::graph::Graph;
use crate::timeline::ids::ModelId;
use crate::timeline::model_instance::ModelInstance;

/// This comes after every pass that may move a model's bones.
pub fn gather_crowds(graph: &mut Graph, problems: &mut Problems) {
    for id in graph.models.indices() {
        let instance = &graph.models[id];
        let Some(count) = instance.pose_count else { continue };
        if let Some(reason) = reason_to_stand_alone(instance, graph) {
            let warning =
                Diagnostic::warning(format!("this figure shares no poses, because {reason}"));
            problems.push(
                warning
                    .at(count.span)
                    .help("remove `poses` from the figures that need a mesh of their own"),
            );
            continue;
        }

        let known = graph
            .crowds
            .iter()
            .position(|crowd| look_alike(&graph.models[crowd.first_member], instance));
        let crowd = known.unwrap_or(graph.crowds.len());
        if known.is_none() {
            graph.crowds.push(Crowd {
                first_member: id,
                poses_in_a_loop: count.value,
                loops: Vec::new(),
            });
        }
        graph.models[id].membership = Some(join(id, crowd, graph));
    }
}

fn reason_to_stand_alone(instance: &ModelInstance, graph: &Graph) -> Option<&'static str> {
    for bone in instance.bones() {
        let rigged = &graph.bones[bone];
        if rigged.channels.iter().any(Option::is_some)
            || rigged.solver.is_some()
            || rigged.is_attached()
        {
            return Some("a track, IK, AIM, LOOK or ATTACH moves one of its bones");
        }
        if rigged.sway.is_some() {
            return Some("some of its bones sway");
        }
    }
    if instance.morphs.iter().any(Option::is_some) {
        return Some("a track sets one of its morphs");
    }
    let mut parts = instance.model.parts(&instance.hidden);
    if instance.tint.is_some() && parts.any(|(_, part)| part.has_varying_look()) {
        return Some("it has a `tint`, and POV-Ray keeps its vertex colours inside its mesh");
    }
    None
}

/// Whether two figures can be drawn from the same meshes and images.
fn look_alike(one: &ModelInstance, other: &ModelInstance) -> bool {
    Arc::ptr_eq(&one.model, &other.model)
        && one.hidden == other.hidden
        && one.tint.is_some() == other.tint.is_some()
        && one.pose_count.map(|count| count.value) == other.pose_count.map(|count| count.value)
}

/// Gives a crowd those of a figure's loops that it lacks.
fn join(id: ModelId, crowd: usize, graph: &mut Graph) -> Membership {
    let mut membership = Membership { crowd, loops: BTreeMap::new() };
    let Some(player) = graph.clips[graph.models[id].clip].player() else { return membership };
    let loops = &mut graph.crowds[crowd].loops;
    for own in player.sampled_loops() {
        let known = loops.iter().position(|shared| shared.key == own.key);
        membership.loops.insert(own.number, known.unwrap_or(loops.len()));
        if known.is_none() {
            loops.push(CrowdLoop { key: own.key, player: id, number: own.number });
        }
    }
    membership
}
