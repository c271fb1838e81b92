//! BONE: adds the script's own bones, and joins all the bones into a tree.

use std::collections::HashMap;

use glam::DVec3;

use super::bone_tree::BoneTree;
use super::builder::GraphBuilder;
use super::channels::check_value;
use super::figures::RestPoses;
use crate::diagnostic::{Diagnostic, Problems};
use crate::math::{Axis, Order, Transform, Value};
use crate::order::{dependency_order, describe_cycle};
use crate::rig::{Bone, BoneId, Channel, Limit, Limits};
use crate::script::{BoneLine, Name, Script};
use crate::timeline::{Entity, Graph};

/// Adds a bone for each BONE line. The skeletons of MOTION and MODEL lines must be there already.
pub fn add_bones(script: &Script, builder: &mut GraphBuilder, problems: &mut Problems) -> BoneTree {
    let mut tree = BoneTree::default();
    let mut lines = HashMap::new();
    let mut parent_names = Vec::new();
    for line in script.bones() {
        let Some(bone) = builder.add_bone(bone_of(line), line.name.span, None, problems) else {
            continue;
        };
        lines.insert(bone, line);
        if let Some(parent) = &line.parent {
            parent_names.push((bone, parent));
        }
        for (channel, value) in &line.channels {
            if problems.note(check_value(*channel, value)).is_some() {
                tree.written_values.insert((bone, *channel), value.value);
            }
        }
    }
    parent_names.extend(figure_parents(script, &builder.graph));

    for (bone, parent_name) in parent_names {
        let parent = builder.find_bone(parent_name, problems);
        if parent.is_none() {
            tree.orphans.insert(bone);
        }
        builder.graph.bones[bone].bone.parent = parent;
    }

    tree.order = order_parents_first(&mut builder.graph, problems);
    link_children(&tree.order, &mut builder.graph);
    orient_bones(&lines, &mut tree, builder);
    tree
}

fn bone_of(line: &BoneLine) -> Bone {
    Bone {
        name: line.name.value.clone(),
        parent: None,
        axis: line.axis.unwrap_or(DVec3::X),
        // A bone with a pivot turns geometry that is already in place, so its frame stays put.
        head: line.head.or(line.pivot.map(|_| DVec3::ZERO)),
        pivot: line.pivot.unwrap_or_default(),
        hinge: line.hinge.unwrap_or(Axis::Z),
        is_hinged: line.hinge.is_some(),
        limits: Limits {
            order: line.order.unwrap_or(Order::XYZ),
            axes: line.limits.map(|limit| limit.unwrap_or(Limit::FREE)),
        },
    }
}

/// The top bone of each MOTION, MODEL or TRAJECTORY that names a parent, with that name.
fn figure_parents<'a>(script: &'a Script, graph: &Graph) -> Vec<(BoneId, &'a Name)> {
    let motions = script.motions().map(|line| (&line.name, &line.parent));
    let models = script.models().map(|line| (&line.name, &line.parent));

    let trajectories = script.trajectories().map(|line| (&line.name, &line.parent));
    let mut parents = Vec::new();
    for (name, parent) in motions.chain(models).chain(trajectories) {
        if let Some(&Entity::Bone(top)) = graph.names.get(&name.value)
            && let Some(parent) = parent
        {
            parents.push((top, parent));
        }
    }
    parents
}

/// Lists the bones, each after its parent. Any cycle of parents is reported and cut.
fn order_parents_first(graph: &mut Graph, problems: &mut Problems) -> Vec<BoneId> {
    let bones = &mut graph.bones;
    let ordered =
        dependency_order(bones.len(), |index| bones[index].bone.parent.map(BoneId::index));

    for cycle in ordered.cycles {
        let names = cycle.iter().map(|&index| bones[index].bone.name.clone()).collect();
        let message = format!("these bones are their own ancestors: {}", describe_cycle(names));
        let error = Diagnostic::error(message)
            .at(bones[cycle[0]].span)
            .help("make one of them a root, with no `parent`");
        problems.push(error);

        // The order is correct once the link that closed the cycle is cut.
        bones[cycle[cycle.len() - 1]].bone.parent = None;
    }
    ordered.order.into_iter().map(BoneId::new).collect()
}

fn link_children(order: &[BoneId], graph: &mut Graph) {
    for &bone in order {
        if let Some(parent) = graph.bones[bone].bone.parent {
            graph.bones[parent].children.push(bone);
        }
    }
}

/// Gives each BONE without an `axis` its direction, from its two ends or else from its parent.
///
/// The ends are points of the world, so this must work out where every parent rests as it goes.
fn orient_bones(
    lines: &HashMap<BoneId, &BoneLine>,
    tree: &mut BoneTree,
    builder: &mut GraphBuilder,
) {
    let mut rests = RestPoses::new(builder);
    for bone in tree.order.clone() {
        if let Some(line) = lines.get(&bone) {
            let bones = &mut builder.graph.bones;
            let parent = bones[bone].bone.parent;
            if let Some(ends) = line.ends {
                let parent_world = parent.map_or(Transform::IDENTITY, |parent| rests.world(parent));
                let [head, tail] = ends.map(|point| parent_world.inverse_point(point));
                bones[bone].bone.head = Some(head);
                bones[bone].bone.axis = (tail - head).normalize_or(DVec3::X);
                let length = Value::number(head.distance(tail));
                tree.written_values.insert((bone, Channel::Length), length);
            } else if line.axis.is_none()
                && let Some(parent) = parent
            {
                bones[bone].bone.axis = bones[parent].bone.axis;
            }
        }
        rests.add(bone, tree, builder);
    }
}
