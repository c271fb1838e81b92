//! Joins all of a posed model's triangles into one mesh.

use glam::DAffine3;

use super::Model;
use crate::space::TriangleMesh;

/// Instancing can multiply a small file's points without end.
const MOST_POINTS: usize = 20_000_000;

impl Model {
    /// The parts that are shown, in a pose. This is `None` if they have too many points.
    pub fn triangle_mesh(
        &self,
        hidden: &[bool],
        nodes_to_world: &[DAffine3],
        morph_weights: &[f64],
    ) -> Option<TriangleMesh> {
        let mut mesh = TriangleMesh::default();
        for (index, part) in self.parts(hidden) {
            let node = &self.nodes[index];
            let weights = &morph_weights[node.morph_weights.clone()];
            let joints = self.joint_transforms(node, nodes_to_world);
            let copies =
                if node.instances.is_empty() { &[DAffine3::IDENTITY] } else { &node.instances[..] };
            if mesh.points.len() + copies.len() * part.positions.len() > MOST_POINTS {
                return None;
            }
            for &copy in copies {
                let first = mesh.points.len() as u32;
                let to_world = nodes_to_world[index] * copy;
                part.deform(weights, &joints, &to_world, |point, _| mesh.points.push(point));
                for corners in &part.triangles {
                    mesh.triangles.push(corners.map(|corner| first + corner));
                }
            }
        }
        Some(mesh)
    }
}
