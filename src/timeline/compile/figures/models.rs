//! Makes a skeleton of each MODEL line, and finds the cameras in models.

use std::sync::Arc;

use super::skeletons::add_skeleton;
use crate::diagnostic::{Diagnostic, Problems};
use crate::model::Model;
use crate::play::{Player, figure_of_model};
use crate::rig::BoneId;
use crate::script::{ModelLine, Name, Script};
use crate::skeleton::JointPose;
use crate::timeline::compile::builder::GraphBuilder;
use crate::timeline::compile::loaded::Loaded;
use crate::timeline::model_instance::{ModelGround, ModelInstance};
use crate::timeline::pose_source::PoseSource;
use crate::timeline::query::Entity;

pub fn add_models(
    models: Vec<Loaded<'_, ModelLine, Arc<Model>>>,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    for Loaded { line, file } in models {
        if let Some(model) = file
            && let Some(instance) = instantiate(line, model, builder, problems)
        {
            builder.graph.models.push(instance);
        } else {
            builder.names.mark_broken(&line.name.value);
        }
    }
}

/// Sizes a model as its line asks, and adds its bones.
fn instantiate(
    line: &ModelLine,
    model: Arc<Model>,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<ModelInstance> {
    let hidden = hidden_nodes(line, &model, builder, problems);
    let size = model.size(&hidden);
    let unit = match line.height {
        Some(height) => height.value / size.y,
        None => line.scale.unwrap_or(1.0),
    };
    if !(size * unit).is_finite() {
        let error = Diagnostic::error("this model has no height to scale").at(line.file.span);
        problems.push(error.help("use `scale`"));
        return None;
    }

    let lamps = if line.brings_lamps { model.exposed_lamps(&hidden) } else { Vec::new() };
    if line.brings_lamps && lamps.is_empty() {
        let warning = Diagnostic::warning("this model has no lamps to bring").at(line.file.span);
        problems.push(warning.help("remove `lights`, or export the model with its lamps"));
    }

    builder.graph.landmarks.extend(line.ground.clone());
    let ground = line.ground.clone().map(|object| {
        let [low, _] = model.rest_bounds(&hidden);
        let surface = builder.graph.measurements.ground(&object.value, object.span);
        ModelGround {
            object,
            surface,
            sole_height: if low.is_finite() { low.y * unit } else { 0.0 },
        }
    });

    let source = PoseSource::Played(Player::new(figure_of_model(&model, unit)).into());
    let lengths: Vec<f64> = source.rest_pose().joints.iter().map(JointPose::length).collect();
    let clip = builder.graph.clips.next_idx();
    let joints = &model.skeleton.joints;
    let carrier = add_skeleton(&line.name, joints, &lengths, source, builder, problems)?;
    for (alias, &node) in &model.skeleton.aliases {
        let name = format!("{}.{alias}", line.name.value);
        builder.graph.names.insert(name, Entity::Bone(carrier + 1 + node));
    }

    Some(ModelInstance {
        span: line.name.span,
        morphs: vec![None; model.morph_names.len()],
        model,
        hidden,
        size: size.max_element() * unit,
        unit,
        carrier,
        tint: None,
        membership: None,
        pose_count: line.poses,
        ground,
        lamps,
        clip,
    })
}

/// Compiles each model's `tint`, which may mention any of the script's names.
pub fn add_tints(script: &Script, builder: &mut GraphBuilder, problems: &mut Problems) {
    for line in script.models() {
        if let Some(tint) = &line.tint
            && let Some(model) = builder.graph.model_named(&line.name.value)
        {
            let name = format!("MODEL:{}:tint", line.name.value);
            builder.graph.models[model].tint =
                builder.add_option_track(name, tint, &[1, 3], problems);
        }
    }
}

/// For each node, whether `hide=` names it or a node above it.
fn hidden_nodes(
    line: &ModelLine,
    model: &Model,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Vec<bool> {
    for name in &line.hide {
        if !(0..model.nodes.len()).any(|node| is_called(model, node, name)) {
            builder.names.report_unknown("node", name, model.skeleton.names(), problems);
        }
    }

    let mut hidden: Vec<bool> = Vec::new();
    for (node, joint) in model.skeleton.joints.iter().enumerate() {
        let is_named = line.hide.iter().any(|name| is_called(model, node, name));
        hidden.push(is_named || joint.parent.is_some_and(|parent| hidden[parent]));
    }
    hidden
}

/// Whether `name` is a node's identifier, its alias, or its name as the file has it.
fn is_called(model: &Model, node: usize, name: &Name) -> bool {
    let skeleton = &model.skeleton;
    skeleton.joints[node].name == name.value
        || skeleton.aliases.get(&name.value) == Some(&node)
        || model.nodes[node].written_name == name.value
}

/// The first camera node at or below the bone that `name` names.
pub fn find_lens(
    name: &Name,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<BoneId> {
    let named = builder.find_bone(name, problems)?;
    let graph = &builder.graph;
    for instance in &graph.models {
        for (bone, node) in instance.bones().zip(&instance.model.nodes) {
            if node.lens.is_some()
                && (bone == named || graph.ancestors(bone).any(|above| above == named))
            {
                return Some(bone);
            }
        }
    }
    problems.push(Diagnostic::error(format!("`{}` has no camera", name.value)).at(name.span));
    None
}
