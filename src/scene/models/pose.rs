//! A model as it stands at one moment.
//!
//! A crowd's meshes have no textures, since each figure may have its own tint. So a member of a
//! crowd gives each part its material here.

use glam::DAffine3;

use super::lamps::lamp_code;
use super::matrix::matrix_code;
use super::names::identifier;
use super::shapes::group_opening;
use super::vertices::MeshText;
use crate::model::{Model, Node, Primitive};
use crate::space::Bounds;
use crate::timeline::{CrowdPose, Graph, ModelId, ModelInstance, Sample, Space};

/// Whether a part's vertices differ from pose to pose.
pub fn deforms(node: &Node, part: &Primitive) -> bool {
    node.instances.is_empty() && (node.skin.is_some() || !part.morphs.is_empty())
}

/// Declares the posed model as one object. The text names no folder, so any copy of it will do.
pub fn write_pose(id: ModelId, graph: &Graph, sample: &Sample<'_>, out: &mut Vec<u8>) {
    let instance = &graph.models[id];
    let model = &instance.model;
    let (nodes_to_world, morph_weights) = sample.model_pose(id);
    let posed = PosedModel {
        model,
        nodes_to_world: &nodes_to_world,
        morph_weights: &morph_weights,
        size: instance.size,
    };
    let crowd = graph.crowd_of(id);
    let owner = crowd.map_or(id, |crowd| crowd.first_member);
    let shared_pose = sample.pose_instance(id);
    if let Some(shared) = &shared_pose {
        let is_read = identifier(owner, "Is_Pose_Read", shared.index);
        let path = identifier(owner, "Pose", shared.index);
        out.extend(
            format!("#ifndef ({is_read}) #declare {is_read} = 1; #include {path} #end\n").bytes(),
        );
    }

    let mut objects: Vec<Vec<u8>> = Vec::new();
    for (number, (node, part)) in model.parts(&instance.hidden).enumerate() {
        let name = identifier(owner, "Part", number);
        let mut material = String::new();
        if crowd.is_some() {
            material = format!(" material {{ {} }}", identifier(owner, "Material", number));
        }

        if !deforms(&model.nodes[node], part) {
            objects.extend(placed_copy(&name, &nodes_to_world[node], &material));
        } else if let Some(shared) = &shared_pose {
            let mesh = shared_mesh_name(owner, shared.index, number);
            objects.extend(placed_copy(&mesh, &shared.to_world, &material));
        } else {
            objects.push(posed.mesh(node, part, &format!("#include {name}{material}")));
        }
    }
    let unit = instance.unit * sample.transform(instance.carrier, Space::World).scale.abs();
    for lamp in &instance.lamps {
        objects.push(lamp_code(lamp, &nodes_to_world[lamp.node], unit).into_bytes());
    }

    let name = identifier(id, "Posed", 0);
    out.extend(format!("#declare {name} = {}\n", group_opening(objects.len())).bytes());
    for object in objects {
        out.extend_from_slice(&object);
    }
    out.extend_from_slice(b"}\n");
}

/// Declares each deforming part in the pose of a crowd that has this index.
pub fn crowd_pose_code(
    owner: ModelId,
    instance: &ModelInstance,
    index: usize,
    pose: &CrowdPose,
) -> Vec<u8> {
    let model = &instance.model;
    let size = instance.size / instance.unit;
    let posed = PosedModel {
        model,
        nodes_to_world: &pose.node_transforms,
        morph_weights: &pose.morph_weights,
        size,
    };
    let mut code = Vec::new();
    for (number, (node, part)) in model.parts(&instance.hidden).enumerate() {
        if deforms(&model.nodes[node], part) {
            code.extend(format!("#declare {} = ", shared_mesh_name(owner, index, number)).bytes());
            code.extend(posed.mesh(
                node,
                part,
                &format!("#include {}", identifier(owner, "Part", number)),
            ));
        }
    }
    code
}

fn shared_mesh_name(owner: ModelId, pose: usize, part: usize) -> String {
    identifier(owner, &format!("Pose{pose}_Part"), part)
}

/// A copy of a declared object, unless the transform leaves nothing to see.
fn placed_copy(name: &str, to_world: &DAffine3, material: &str) -> Option<Vec<u8>> {
    Some(format!("object {{ {name} {}{material} }}\n", matrix_code(to_world)?).into_bytes())
}

/// A model, with all that moves its vertices.
struct PosedModel<'a> {
    model: &'a Model,
    nodes_to_world: &'a [DAffine3],
    morph_weights: &'a [f64],
    /// About how large it is, which sets the precision.
    size: f64,
}

impl PosedModel<'_> {
    /// The `mesh2` of one of a node's parts, given the code of its faces.
    fn mesh(&self, node_index: usize, part: &Primitive, faces: &str) -> Vec<u8> {
        let node = &self.model.nodes[node_index];
        let mut mesh = MeshText::new(part, self.size);
        part.deform(
            &self.morph_weights[node.morph_weights.clone()],
            &self.model.joint_transforms(node, self.nodes_to_world),
            &self.nodes_to_world[node_index],
            |point, normal| mesh.add_vertex(point, normal),
        );
        let mut code = Vec::new();
        mesh.write(faces.as_bytes(), &mut code);
        code
    }
}

/// The box around all of the posed model, unless it shows nothing.
pub fn pose_bounds(id: ModelId, instance: &ModelInstance, sample: &Sample<'_>) -> Option<Bounds> {
    let (nodes_to_world, morph_weights) = sample.model_pose(id);
    let [min, max] = instance.model.bounds(&instance.hidden, &nodes_to_world, &morph_weights);
    if min.cmple(max).all() { Some(Bounds { min, max }) } else { None }
}
