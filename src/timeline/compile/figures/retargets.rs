//! Makes the script's bones follow the joints of a recording, as RETARGET lines ask.

use std::collections::HashMap;

use glam::{DQuat, DVec4};

use super::clip_pairs::is_about_clips;
use super::rest::RestPoses;
use crate::diagnostic::{Diagnostic, Problems};
use crate::formula::Expression;
use crate::rig::BoneId;
use crate::script::{Name, RetargetLine, Script};
use crate::skeleton::retarget::{JointPair, RestBones, Retargeter};
use crate::source::Span;
use crate::timeline::bone_sources::{Follow, Recorded, Retarget, RetargetPlacement, Travel};
use crate::timeline::compile::bone_tree::BoneTree;
use crate::timeline::compile::builder::GraphBuilder;
use crate::timeline::compile::grouping::group_by_name;
use crate::timeline::{Entity, Graph};

/// One of the script's bones, and the recorded joint that it follows.
#[derive(Clone, Copy)]
struct BonePair {
    target: BoneId,
    source: BoneId,
}

/// Adds every RETARGET that is not about a PLAY's clips. It also notes where each bone rests.
pub fn add_retargets(
    script: &Script,
    tree: &BoneTree,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    let rests = RestPoses::of_every_bone(tree, builder);
    for (bone, rigged) in builder.graph.bones.iter_mut_enumerated() {
        rigged.rest = rests.world(bone);
    }

    let lines = script.retargets().filter(|line| !is_about_clips(line, script, &builder.graph));
    for (name, lines) in group_by_name(lines, |line| &line.clip) {
        let Some(carrier) = find_carrier(name, script, builder, problems) else { continue };
        let weight = shared_weight(name, &lines, problems);
        let weight = weight.and_then(|weight| builder.formula(weight, problems));
        let pairs = find_pairs(name, &lines, builder, problems);

        let graph = &mut builder.graph;
        let top = add_follows(&pairs, &rests, graph);
        let rig_parent = top.and_then(|top| graph.bones[top].bone.parent);
        let placement = placement(rig_parent, carrier, &rests, graph);
        graph.retargets.push(Retarget { carrier, placement, weight });
    }
}

/// The bone that carries the recording that `name` names.
fn find_carrier(
    name: &Name,
    script: &Script,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<BoneId> {
    if let Some(&Entity::Bone(bone)) = builder.graph.names.get(&name.value)
        && let Some(Recorded::Carrier) = builder.graph.bones[bone].recorded
    {
        return Some(bone);
    }
    let known = script.motions().map(|line| line.name.value.as_str());
    builder.names.report_unknown("clip", name, known, problems);
    None
}

/// The weight that one recording's lines give, if any does. They must agree.
fn shared_weight<'a>(
    name: &Name,
    lines: &[&'a RetargetLine],
    problems: &mut Problems,
) -> Option<&'a Expression> {
    let mut weights = lines.iter().filter_map(|line| line.weight.as_ref());
    let first = weights.next()?;
    if let Some(other) = weights.find(|weight| !weight.is_same_as(first)) {
        let error = Diagnostic::error(format!("`{}` is given two weights", name.value))
            .at(other.span)
            .label(first.span, "the other one")
            .help("one weight covers all of a clip's lines");
        problems.push(error);
    }
    Some(first)
}

/// The pairs on all of one recording's lines, parents first.
fn find_pairs(
    recording: &Name,
    lines: &[&RetargetLine],
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Vec<BonePair> {
    let mut mapped_at: HashMap<BoneId, Span> = HashMap::new();
    let mut pairs = Vec::new();
    for (target, source) in lines.iter().flat_map(|line| &line.pairs) {
        let Some(pair) = find_pair(recording, target, source, builder, problems) else { continue };
        let name = &target.value;
        if let Some(earlier) = mapped_at.insert(pair.target, target.span) {
            let error = Diagnostic::error(format!("`{name}` is mapped twice")).at(target.span);
            problems.push(error.label(earlier, "first mapped here"));
        } else if builder.graph.bones[pair.target].recorded.is_some() {
            let message = format!("`{name}` is not one of the script's own bones");
            problems.push(Diagnostic::error(message).at(target.span));
        } else {
            pairs.push(pair);
        }
    }
    pairs.sort_by_cached_key(|pair| builder.graph.ancestors(pair.target).count());
    pairs
}

/// Looks up both names of one pair. The `source` may leave out the recording's name.
fn find_pair(
    recording: &Name,
    target: &Name,
    source: &Name,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<BonePair> {
    let prefix = format!("{}.", recording.value);
    let names = &builder.graph.names;
    if names.contains_key(&format!("{prefix}{}", target.value))
        && !names.contains_key(&target.value)
    {
        let message = format!("`{}` is a joint of the recording, not a bone", target.value);
        problems
            .push(Diagnostic::error(message).at(target.span).help("each pair is `MyBone=Joint`"));
        return None;
    }

    let source =
        source.span.holding(format!("{prefix}{}", source.value.trim_start_matches(&prefix)));
    // Both are looked up before either is checked, so that both errors are reported.
    let target = builder.find_bone(target, problems);
    let source = builder.find_bone(&source, problems);
    Some(BonePair { target: target?, source: source? })
}

/// Links each pair, for the RETARGET that the graph gets next. Returns the first bone that travels.
fn add_follows(pairs: &[BonePair], rests: &RestPoses, graph: &mut Graph) -> Option<BoneId> {
    let joint_pairs: Vec<JointPair> = pairs
        .iter()
        .map(|pair| JointPair { target: pair.target.index(), source: pair.source.index() })
        .collect();
    let rest = RestBones { target: rests.bones(), source: rests.bones() };
    let retargeter = Retargeter::from_pairs(rest, &joint_pairs);

    let retarget = graph.retargets.next_idx();
    let mut first_to_travel = None;
    for &pair in pairs {
        let link = *retargeter.link(pair.target.index()).expect("every pair is linked");
        let travel = travel(pair, pairs, rests, graph);
        if travel.is_some() && first_to_travel.is_none() {
            first_to_travel = Some(pair.target);
        }
        graph.bones[pair.target].follows.push(Follow {
            retarget,
            source: pair.source,
            link,
            travel,
        });
    }
    first_to_travel
}

/// How a bone follows the recording across the ground. Only a bone with no paired bone above it
/// does, and only if it or its source is a root.
fn travel(top: BonePair, pairs: &[BonePair], rests: &RestPoses, graph: &Graph) -> Option<Travel> {
    let root = root_joint(top.source, graph);
    if graph.bones[top.target].bone.parent.is_some() && root != top.source {
        return None;
    }
    if graph.ancestors(top.target).any(|above| pairs.iter().any(|pair| pair.target == above)) {
        return None;
    }

    let Some(Recorded::Joint { clip, joint, .. }) = graph.bones[root].recorded else { return None };
    let start = graph.clips[clip].first_pose().joints[joint].translation;
    Some(Travel { root, start, scale: size_ratio(top, pairs, rests, graph) })
}

/// The root of the recorded skeleton that `joint` is in.
fn root_joint(joint: BoneId, graph: &Graph) -> BoneId {
    let joints_above = graph
        .ancestors(joint)
        .take_while(|&above| matches!(graph.bones[above].recorded, Some(Recorded::Joint { .. })));
    joints_above.last().unwrap_or(joint)
}

/// The size of the script's figure against the recording's, by how far the paired bones reach from
/// `top`. A lone pair says too little, and then the furthest bones below it count.
fn size_ratio(top: BonePair, pairs: &[BonePair], rests: &RestPoses, graph: &Graph) -> f64 {
    let mut target_size = 0.0;
    let mut source_size = 0.0;
    if pairs.len() == 1 {
        target_size = furthest_reach(top.target, rests, graph);
        source_size = furthest_reach(top.source, rests, graph);
    } else {
        for pair in pairs {
            target_size += reach(top.target, pair.target, rests);
            source_size += reach(top.source, pair.source, rests);
        }
    }
    if target_size > 0.0 && source_size > 0.0 { target_size / source_size } else { 1.0 }
}

fn reach(top: BoneId, bone: BoneId, rests: &RestPoses) -> f64 {
    rests.bones()[bone.index()].reach_from(&rests.bones()[top.index()])
}

fn furthest_reach(top: BoneId, rests: &RestPoses, graph: &Graph) -> f64 {
    graph.subtree(top).into_iter().map(|bone| reach(top, bone, rests)).fold(0.0, f64::max)
}

/// What places a rig that hangs from `rig_parent`, and follows the recording on `carrier`.
fn placement(
    rig_parent: Option<BoneId>,
    carrier: BoneId,
    rests: &RestPoses,
    graph: &Graph,
) -> RetargetPlacement {
    let Some(parent) = rig_parent else { return RetargetPlacement::Recording };
    for above in graph.ancestors(carrier) {
        if above == parent || graph.ancestors(parent).any(|other| other == above) {
            return RetargetPlacement::SharedParent;
        }
    }

    // A parent that rests tilted is there to stand the rig up, so only its heading counts.
    let rest = rests.world(parent).rotation;
    let heading = DQuat::from_vec4(DVec4::new(0.0, rest.y, 0.0, rest.w).normalize_or(DVec4::W));
    RetargetPlacement::OwnParent { parent, untilt: rest.conjugate() * heading }
}
