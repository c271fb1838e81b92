//! Tells the bones that shape a character from those that only served to animate it.

use super::Model;

impl Model {
    /// For each node, whether it is a control, such as an IK target or a root on the ground. A control
    /// moves no vertex, and does not lie between two nodes that do. A model with no skin has none.
    pub fn control_nodes(&self) -> Vec<bool> {
        let count = self.nodes.len();
        if self.skins.is_empty() {
            return vec![false; count];
        }
        let moves_vertices = self.nodes_that_move_vertices();
        let joints = &self.skeleton.joints;

        // Each node comes after its parent.
        let mut is_below = moves_vertices.clone();
        for node in 0..count {
            is_below[node] |= joints[node].parent.is_some_and(|parent| is_below[parent]);
        }
        let mut is_above = moves_vertices;
        for node in (0..count).rev() {
            if let Some(parent) = joints[node].parent {
                is_above[parent] |= is_above[node];
            }
        }
        (0..count).map(|node| !(is_above[node] && is_below[node])).collect()
    }

    fn nodes_that_move_vertices(&self) -> Vec<bool> {
        let mut moves_vertices = vec![false; self.nodes.len()];
        for (node, primitive) in self.parts(&[]) {
            let Some(skin) = self.nodes[node].skin else {
                moves_vertices[node] = true;
                continue;
            };
            for joint in primitive.skin_weights.weighted_joints() {
                moves_vertices[self.skins[skin][joint].node] = true;
            }
        }
        moves_vertices
    }
}
