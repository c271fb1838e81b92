//! Reads a glTF file's nodes into a skeleton, in which each comes after its parent.

use std::collections::HashSet;

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DQuat, DVec3, DVec4};
use serde_json::Value as Json;

use super::container::Container;
use super::schema::{self, item};
use super::{instances, lamps, vrm};
use crate::model::animation::unit_quaternion;
use crate::model::axes::ModelAxes;
use crate::model::mesh::with_thickness;
use crate::model::node::{Lens, MAX_NODES, Node, SkinJoint};
use crate::skeleton::{Joint, JointPose, Skeleton, aliases_of, tidy_names};

/// A view must be narrower than half a turn.
const MAX_VIEW_ANGLE: f64 = 3.1;
/// A morph's name and weight take about as much memory as this many numbers.
const MORPH_COST: usize = 16;

/// A model's nodes, in the skeleton's order.
#[derive(Default)]
pub struct NodeTree {
    pub skeleton: Skeleton,
    pub nodes: Vec<Node>,
    /// The name of each of the rest pose's morph weights.
    pub morph_names: Vec<String>,
    pub morph_aliases: Vec<Option<String>>,
    /// For each node in the file's order, its index in the skeleton.
    indices: Vec<usize>,
}

/// A node that is still to be added.
struct PendingNode {
    file_index: usize,
    /// The parent's index in the skeleton.
    parent: Option<usize>,
    is_in_scene: bool,
}

impl NodeTree {
    pub fn read(container: &Container<'_>, axes: ModelAxes) -> Result<Self> {
        let written = &container.root.nodes;
        ensure!(!written.is_empty(), "it has no nodes");
        ensure!(written.len() <= MAX_NODES, "it has more than the limit of {MAX_NODES} nodes");

        // The walk is depth first, and the next node to add is the last in the list.
        let scene_nodes = scene_nodes(&container.root);
        let mut pending = roots(&container.root, &scene_nodes)?;
        pending.reverse();
        let mut tree = Self { indices: vec![0; written.len()], ..Self::default() };
        while let Some(node) = pending.pop() {
            let parent = Some(tree.nodes.len());
            for &file_index in written[node.file_index].children.iter().rev() {
                // Some exporters list a node in the scene, though it has a parent that is not.
                let is_in_scene = node.is_in_scene || scene_nodes.contains(&file_index);
                pending.push(PendingNode { file_index, parent, is_in_scene });
            }
            tree.add(container, &node, axes)?;
        }

        ensure!(tree.nodes.len() == written.len(), "some of its nodes are their own ancestors");
        let is_bounded = tree.skeleton.rest.joints.iter().all(is_within_bounds);
        ensure!(is_bounded, "a node's transform is beyond 1e30");

        for (role, file_index) in vrm::read_roles(&container.root.extensions) {
            tree.skeleton.roles.extend(tree.indices.get(file_index).map(|&node| (role, node)));
        }
        Ok(tree)
    }

    /// The index in the skeleton of a node that the file refers to.
    pub fn index_of(&self, file_index: usize) -> Result<usize> {
        item(&self.indices, file_index, "node").copied()
    }

    fn add(
        &mut self,
        container: &Container<'_>,
        node: &PendingNode,
        axes: ModelAxes,
    ) -> Result<()> {
        let PendingNode { file_index, parent, is_in_scene } = *node;
        let written = &container.root.nodes[file_index];
        self.indices[file_index] = self.nodes.len();

        let first_weight = self.morph_names.len();
        if let Some(mesh) = written.mesh {
            self.add_morphs(container, written, item(&container.root.meshes, mesh, "mesh")?)?;
        }

        let name = if written.name.is_empty() {
            format!("Node{file_index}")
        } else {
            written.name.clone()
        };
        self.skeleton.push(Joint { name, parent, is_bone: true }, rest_pose(written, axes));
        self.nodes.push(Node {
            written_name: written.name.clone(),
            is_skin_joint: false,
            mesh: if is_in_scene { written.mesh } else { None },
            skin: written.skin,
            instances: instances::read(container, written, axes)
                .with_context(|| format!("the instances of node {file_index}"))?,
            morph_weights: first_weight..self.morph_names.len(),
            lamp: if is_in_scene { lamps::read(&container.root, written, axes) } else { None },
            lens: written.camera.and_then(|camera| lens_of(container.root.cameras.get(camera)?)),
        });
        Ok(())
    }

    /// Adds a name and a rest weight for each morph target of a node's mesh.
    fn add_morphs(
        &mut self,
        container: &Container<'_>,
        node: &schema::Node,
        mesh: &schema::Mesh,
    ) -> Result<()> {
        let count = mesh.primitives.iter().map(|part| part.targets.len()).max().unwrap_or(0);
        container.budget.spend(count, MORPH_COST)?;

        let mut names = Vec::new();
        for target in 0..count {
            names.push(match mesh.extras["targetNames"][target].as_str() {
                Some(name) => name.to_owned(),
                None => format!("Target{}", target + 1),
            });
            let weight = node.weights.get(target).or(mesh.weights.get(target));
            self.skeleton.rest.morph_weights.push(weight.copied().unwrap_or(0.0));
        }
        self.morph_aliases.extend(aliases_of(names.iter().map(String::as_str)));
        tidy_names(names.iter_mut().collect(), count);
        self.morph_names.extend(names);
        Ok(())
    }

    /// Settles what depends on which nodes the skins follow: the joints' names, and which are bones.
    pub fn apply_skins(&mut self, skins: &[Vec<SkinJoint>]) {
        for joint in skins.iter().flatten() {
            self.nodes[joint.node].is_skin_joint = true;
        }
        self.tidy_joint_names();
        self.mark_bones();
    }

    /// Of nodes with one name, a skin's joint keeps it, or else one without a mesh.
    fn tidy_joint_names(&mut self) {
        let mut by_claim: Vec<_> = self.nodes.iter().zip(&mut self.skeleton.joints).collect();
        by_claim.sort_by_key(|(node, _)| (!node.is_skin_joint, node.mesh.is_some()));
        let names = by_claim.into_iter().map(|(_, joint)| &mut joint.name).collect();

        // A namespace is dropped if all the skins' joints share it, or all the nodes if it has none.
        let skin_joint_count = self.nodes.iter().filter(|node| node.is_skin_joint).count();
        tidy_names(names, if skin_joint_count == 0 { usize::MAX } else { skin_joint_count });
    }

    /// Decides which nodes are bones, and puts each node's tail at the mean of its child bones.
    ///
    /// With no skin, every node is a bone. Otherwise the bones are the nodes that a skin follows or that have a role,
    /// and the nodes without a mesh that hang from those.
    fn mark_bones(&mut self) {
        let has_skin = self.nodes.iter().any(|node| node.is_skin_joint);
        let Skeleton { joints, rest, roles, .. } = &mut self.skeleton;
        let mut child_counts = vec![0.0_f64; joints.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            let parent = joints[index].parent;
            let hangs_from_bone = parent.is_some_and(|parent| joints[parent].is_bone);
            let has_role = roles.values().any(|&joint| joint == index);
            let is_bone = !has_skin
                || node.is_skin_joint
                || has_role
                || (node.mesh.is_none() && hangs_from_bone);
            joints[index].is_bone = is_bone;
            if is_bone && let Some(parent) = parent {
                let child = rest.joints[index].translation;
                rest.joints[parent].tail += child;
                child_counts[parent] += 1.0;
            }
        }

        for (joint, count) in rest.joints.iter_mut().zip(child_counts) {
            joint.tail /= count.max(1.0);
        }
    }
}

/// The nodes that the file's scene lists. A file with no scene shows every node.
fn scene_nodes(root: &schema::Root) -> HashSet<usize> {
    match root.scenes.get(root.scene.unwrap_or(0)) {
        Some(scene) => scene.nodes.iter().copied().collect(),
        None => (0..root.nodes.len()).collect(),
    }
}

/// The nodes that have no parent. This also checks that every child exists, and has only one.
fn roots(root: &schema::Root, scene_nodes: &HashSet<usize>) -> Result<Vec<PendingNode>> {
    let mut has_parent = vec![false; root.nodes.len()];
    for &child in root.nodes.iter().flat_map(|node| &node.children) {
        ensure!(!item(&has_parent, child, "node")?, "node {child} has two parents");
        has_parent[child] = true;
    }

    let mut roots = Vec::new();
    for file_index in (0..root.nodes.len()).filter(|&node| !has_parent[node]) {
        let is_in_scene = scene_nodes.contains(&file_index);
        roots.push(PendingNode { file_index, parent: None, is_in_scene });
    }
    Ok(roots)
}

/// A node's transform from its own space to its parent's.
fn rest_pose(node: &schema::Node, axes: ModelAxes) -> JointPose {
    if let Some(columns) = &node.matrix {
        return decompose(axes.convert_matrix(columns));
    }
    let rotation = node.rotation.map_or(DVec4::W, DVec4::from) * axes.quaternion_signs();
    JointPose {
        translation: DVec3::from(node.translation) * axes.vector_signs(),
        rotation: unit_quaternion(rotation),
        scale: node.scale.map_or(DVec3::ONE, DVec3::from),
        tail: DVec3::ZERO,
    }
}

fn decompose(matrix: DAffine3) -> JointPose {
    let translation = matrix.translation;
    let solid = with_thickness(matrix);
    // A matrix that leaves only a line or a point has no rotation to find.
    if solid.matrix3.determinant() == 0.0 {
        let rotation = DQuat::IDENTITY;
        return JointPose { translation, rotation, scale: DVec3::ZERO, tail: DVec3::ZERO };
    }
    let (scale, rotation, _) = solid.to_scale_rotation_translation();
    JointPose { translation, rotation: unit_quaternion(rotation.into()), scale, tail: DVec3::ZERO }
}

fn is_within_bounds(pose: &JointPose) -> bool {
    pose.translation.abs().max(pose.scale.abs()).cmple(DVec3::splat(1e30)).all()
}

fn lens_of(camera: &Json) -> Option<Lens> {
    if let Some(angle) = positive(&camera["perspective"]["yfov"]) {
        return Some(Lens::Perspective(angle.min(MAX_VIEW_ANGLE)));
    }
    let half_height = positive(&camera["orthographic"]["ymag"])?;
    Some(Lens::Orthographic(2.0 * half_height))
}

fn positive(json: &Json) -> Option<f64> {
    json.as_f64().filter(|&number| number > 1e-9)
}
