//! SWAY and MODEL's `sway`: finds the bones that sway. A bake later works out how far.

use std::collections::HashMap;

use super::builder::GraphBuilder;
use crate::diagnostic::{Diagnostic, Problems};
use crate::rig::{BoneId, Channel};
use crate::script::{Name, Script};
use crate::timeline::Graph;
use crate::timeline::sway::{Sway, SwayKind, SwayMember};

pub fn add_sways(script: &Script, builder: &mut GraphBuilder, problems: &mut Problems) {
    for line in script.sways() {
        if line.may_be_note && !builder.graph.names.contains_key(&line.bone.value) {
            let error =
                builder.names.unknown("bone", &line.bone, builder.graph.bone_names(), problems);
            problems.extend(error.map(|error| error.into_warning("this line is ignored")));
            continue;
        }
        let Some(root) = builder.find_bone(&line.bone, problems) else { continue };
        let graph = &mut builder.graph;
        let bones = graph.subtree(root);
        if !bones.iter().any(|&bone| has_length(bone, graph)) {
            let message = format!("`{}` has no length, so it cannot sway", line.bone.value);
            let hint = "give its BONE line a `length`, and an `axis` to point along";
            problems.push(Diagnostic::error(message).at(line.bone.span).help(hint));
            continue;
        }
        let parents = parents_among(&bones, graph);
        let sway =
            Sway { name: line.bone.clone(), bones, parents, kind: SwayKind::Trailing(line.spring) };
        problems.note(add_sway(sway, graph));
    }
    for line in script.models().filter(|line| line.sways) {
        problems.note(add_spring_bones(&line.name, &mut builder.graph));
    }
}

fn add_spring_bones(name: &Name, graph: &mut Graph) -> Result<(), Diagnostic> {
    let Some(id) = graph.model_named(&name.value) else { return Ok(()) };
    let instance = &graph.models[id];
    if instance.model.spring_bones.is_empty() {
        return Err(Diagnostic::warning(format!(
            "`{}` has no spring bones, so `sway` does nothing",
            name.value
        ))
        .at(name.span)
        .help(format!("only a VRM has them; `SWAY:{}.Tail` sways any bone", name.value)));
    }

    let bones: Vec<BoneId> =
        instance.model.spring_bones.iter().map(|bone| instance.carrier + 1 + bone.node).collect();
    let parents = parents_among(&bones, graph);
    add_sway(Sway { name: name.clone(), bones, parents, kind: SwayKind::SpringBones(id) }, graph)
}

fn has_length(bone: BoneId, graph: &Graph) -> bool {
    let rigged = &graph.bones[bone];
    rigged.recorded.is_some() || rigged.track(Channel::Length).is_some()
}

fn parents_among(bones: &[BoneId], graph: &Graph) -> Vec<Option<usize>> {
    let indices: HashMap<BoneId, usize> = bones.iter().copied().zip(0..).collect();
    let mut parents = Vec::new();
    for &bone in bones {
        parents.push(graph.ancestors(bone).find_map(|above| indices.get(&above).copied()));
    }
    parents
}

fn add_sway(sway: Sway, graph: &mut Graph) -> Result<(), Diagnostic> {
    for &bone in &sway.bones {
        check_is_free(bone, &sway.name, graph)?;
    }
    for (index, &bone) in sway.bones.iter().enumerate() {
        graph.bones[bone].sway = Some(SwayMember { sway: graph.sways.next_idx(), index });
    }
    graph.sways.push(sway);
    Ok(())
}

fn check_is_free(bone: BoneId, sway: &Name, graph: &Graph) -> Result<(), Diagnostic> {
    let rigged = &graph.bones[bone];
    let cause = if rigged.sway.is_some() {
        "another line sways it already"
    } else if rigged.solver.is_some() {
        "an IK, an AIM or a LOOK turns it"
    } else if rigged.is_attached() {
        "an ATTACH carries it"
    } else if rigged.body.is_some() {
        "it is a BODY"
    } else {
        return Ok(());
    };
    Err(Diagnostic::error(format!("`{}` cannot sway, because {cause}", rigged.bone.name))
        .at(sway.span)
        .help("a SWAY takes its bone and all below it; start at a lower one"))
}
