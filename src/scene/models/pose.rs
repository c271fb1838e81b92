//! A model as it stands at one moment.

use super::lamps::lamp_code;
use super::matrix::matrix_code;
use super::names::identifier;
use super::shapes::group_opening;
use super::vertices::MeshText;
use crate::model::{Node, Primitive};
use crate::space::Bounds;
use crate::timeline::{ModelId, ModelInstance, Sample};

/// Whether a part's vertices differ from pose to pose.
pub fn deforms(node: &Node, part: &Primitive) -> bool {
    node.instances.is_empty() && (node.skin.is_some() || !part.morphs.is_empty())
}

/// Declares the posed model as one object. The text names no folder, so any copy of it will do.
pub fn write_pose(id: ModelId, instance: &ModelInstance, sample: &Sample<'_>, out: &mut Vec<u8>) {
    let model = &instance.model;
    let (nodes_to_world, morph_weights) = sample.model_pose(id);

    let mut objects = Vec::new();
    let mut object_count = 0;
    for (number, (node_index, part)) in model.parts(&instance.hidden).enumerate() {
        let node = &model.nodes[node_index];
        let to_world = &nodes_to_world[node_index];
        let name = identifier(id, "Part", number);

        if deforms(node, part) {
            let mut mesh = MeshText::new(part, instance.size);
            part.deform(
                &morph_weights[node.morph_weights.clone()],
                &model.joint_transforms(node, &nodes_to_world),
                to_world,
                |point, normal| mesh.add_vertex(point, normal),
            );
            mesh.write(format!("#include {name}").as_bytes(), &mut objects);
            object_count += 1;
        } else if let Some(matrix) = matrix_code(to_world) {
            objects.extend_from_slice(format!("object {{ {name} {matrix} }}\n").as_bytes());
            object_count += 1;
        }
    }

    for lamp in &instance.lamps {
        objects.extend(lamp_code(lamp, &nodes_to_world[lamp.node], instance.unit).bytes());
        object_count += 1;
    }

    let opening = group_opening(object_count);
    let name = identifier(id, "Posed", 0);
    out.extend_from_slice(format!("#declare {name} = {opening}\n").as_bytes());
    out.extend_from_slice(&objects);
    out.extend_from_slice(b"}\n");
}

/// The box around all of the posed model, unless it shows nothing.
pub fn pose_bounds(id: ModelId, instance: &ModelInstance, sample: &Sample<'_>) -> Option<Bounds> {
    let (nodes_to_world, morph_weights) = sample.model_pose(id);
    let [min, max] = instance.model.bounds(&instance.hidden, &nodes_to_world, &morph_weights);
    if min.cmple(max).all() { Some(Bounds { min, max }) } else { None }
}
