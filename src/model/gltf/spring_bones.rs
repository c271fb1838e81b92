//! Reads the spring bones of VRM 0 and VRM 1. An entry that names no node is left out.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec3;
use serde_json::Value as Json;

use super::nodes::NodeTree;
use super::schema::{number_or, numbers_or, share_or, whole_number};
use crate::model::{Capsule, ModelAxes, SpringBone};

/// Each bone is tested against all of its colliders at every step, so any beyond these are ignored.
const MOST_COLLIDERS: usize = 256;

pub fn read(extensions: &Json, tree: &NodeTree, axes: ModelAxes) -> Vec<SpringBone> {
    let reader = Reader { tree, signs: axes.vector_signs() };
    let mut bones = reader.version_0(&extensions["VRM"]["secondaryAnimation"]);
    bones.extend(reader.version_1(&extensions["VRMC_springBone"]));
    bones.into_values().collect()
}

struct Reader<'a> {
    tree: &'a NodeTree,
    signs: DVec3,
}

impl Reader<'_> {
    /// A group names the first bones of its chains, and takes in every node below them.
    fn version_0(&self, root: &Json) -> BTreeMap<usize, SpringBone> {
        let mut bones = BTreeMap::new();
        for group in list(&root["boneGroups"]) {
            let spheres = chosen(&group["colliderGroups"], &root["colliderGroups"])
                .flat_map(|spheres| self.spheres(spheres));
            let colliders: Arc<[Capsule]> = spheres.take(MOST_COLLIDERS).collect();
            for node in list(&group["bones"]).filter_map(|index| self.node(index)) {
                let direction = named_parts(&group["gravityDir"]) * self.signs;
                let bone = SpringBone {
                    node,
                    tail: None,
                    center: self.node(&group["center"]),
                    // The specification has this spelling.
                    stiffness: number_or(&group["stiffiness"], 1.0),
                    gravity: direction * number_or(&group["gravityPower"], 0.0),
                    drag: share_or(&group["dragForce"], 0.4),
                    radius: number_or(&group["hitRadius"], 0.0),
                    colliders: Arc::clone(&colliders),
                };
                bones.insert(node, bone);
            }
        }

        for (node, joint) in self.tree.skeleton.joints.iter().enumerate() {
            if let Some(above) = joint.parent.and_then(|parent| bones.get_mut(&parent)) {
                above.tail.get_or_insert(node);
                let bone = SpringBone { node, tail: None, ..above.clone() };
                bones.entry(node).or_insert(bone);
            }
        }
        bones
    }

    fn spheres(&self, group: &Json) -> impl Iterator<Item = Capsule> {
        list(&group["colliders"]).filter_map(|sphere| {
            // VRM 0 gives this one vector in Unity's axes, where z runs the other way.
            let center = named_parts(&sphere["offset"]) * DVec3::new(1.0, 1.0, -1.0) * self.signs;
            let radius = number_or(&sphere["radius"], 0.0);
            Some(Capsule { node: self.node(&group["node"])?, ends: [center; 2], radius })
        })
    }

    /// A spring lists its joints, and the last of them is only a tail.
    fn version_1(&self, root: &Json) -> BTreeMap<usize, SpringBone> {
        let mut bones = BTreeMap::new();
        for spring in list(&root["springs"]) {
            let capsules = chosen(&spring["colliderGroups"], &root["colliderGroups"])
                .flat_map(|group| chosen(&group["colliders"], &root["colliders"]))
                .take(MOST_COLLIDERS);
            let colliders: Arc<[Capsule]> =
                capsules.filter_map(|json| self.capsule(json)).collect();

            for (joint, next) in list(&spring["joints"]).zip(list(&spring["joints"]).skip(1)) {
                let Some(node) = self.node(&joint["node"]) else { continue };
                let mut direction = DVec3::NEG_Y;
                if joint["gravityDir"].is_array() {
                    direction = self.vector(&joint["gravityDir"]);
                }
                let bone = SpringBone {
                    node,
                    tail: self.node(&next["node"]),
                    center: self.node(&spring["center"]),
                    stiffness: number_or(&joint["stiffness"], 1.0),
                    gravity: direction * number_or(&joint["gravityPower"], 0.0),
                    drag: share_or(&joint["dragForce"], 0.5),
                    radius: number_or(&joint["hitRadius"], 0.0),
                    colliders: Arc::clone(&colliders),
                };
                bones.insert(node, bone);
            }
        }
        bones
    }

    fn capsule(&self, collider: &Json) -> Option<Capsule> {
        let shape = &collider["shape"];
        let far_end = shape.pointer("/capsule/tail").unwrap_or(&shape["sphere"]["offset"]);
        let shape = shape.get("capsule").or(shape.get("sphere"))?;
        Some(Capsule {
            node: self.node(&collider["node"])?,
            ends: [self.vector(&shape["offset"]), self.vector(far_end)],
            radius: number_or(&shape["radius"], 0.0),
        })
    }

    fn node(&self, index: &Json) -> Option<usize> {
        self.tree.index_of(whole_number(index)?).ok()
    }

    fn vector(&self, json: &Json) -> DVec3 {
        DVec3::from_array(numbers_or(json, 0.0)) * self.signs
    }
}

fn list(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().into_iter().flatten()
}

/// Those of the `items` that a list of `indices` refers to.
fn chosen<'a>(indices: &'a Json, items: &'a Json) -> impl Iterator<Item = &'a Json> {
    list(indices).take(MOST_COLLIDERS).filter_map(|index| items.get(whole_number(index)?))
}

fn named_parts(json: &Json) -> DVec3 {
    DVec3::from_array(["x", "y", "z"].map(|part| number_or(&json[part], 0.0)))
}
