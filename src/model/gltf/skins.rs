//! Reads a glTF file's skins.

use anyhow::{Result, ensure};
use glam::DAffine3;

use super::accessor::Elements;
use super::container::Container;
use super::nodes::NodeTree;
use super::schema::item;
use crate::model::axes::ModelAxes;
use crate::model::mesh::Primitive;
use crate::model::node::SkinJoint;

/// Reads the joints of each skin, and checks that each skinned mesh has all that it needs.
pub fn read(
    container: &Container<'_>,
    tree: &NodeTree,
    meshes: &[Vec<Primitive>],
    axes: ModelAxes,
) -> Result<Vec<Vec<SkinJoint>>> {
    let skins =
        (0..container.root.skins.len()).map(|index| read_skin(container, index, tree, axes));
    let skins: Vec<Vec<SkinJoint>> = skins.collect::<Result<_>>()?;

    for node in &tree.nodes {
        let Some(skin) = node.skin else { continue };
        let joint_count = item(&skins, skin, "skin")?.len();
        let Some(mesh) = node.mesh else { continue };
        let has_enough =
            meshes[mesh].iter().all(|part| part.skin_weights.joints_needed() <= joint_count);
        ensure!(has_enough, "skin {skin} has too few joints");
    }
    Ok(skins)
}

fn read_skin(
    container: &Container<'_>,
    index: usize,
    tree: &NodeTree,
    axes: ModelAxes,
) -> Result<Vec<SkinJoint>> {
    let skin = &container.root.skins[index];
    let matrices = skin
        .inverse_bind_matrices
        .map(|accessor| Elements::read(container, accessor))
        .transpose()?;
    if let Some(matrices) = &matrices {
        let has_enough = matrices.width == 16 && matrices.count() >= skin.joints.len();
        ensure!(has_enough, "skin {index} has too few matrices");
    }

    let mut joints = Vec::new();
    for (joint, &node) in skin.joints.iter().enumerate() {
        let mesh_to_joint = match &matrices {
            Some(matrices) => axes.convert_matrix(matrices.get(joint)),
            None => DAffine3::IDENTITY,
        };
        joints.push(SkinJoint { node: tree.index_of(node)?, mesh_to_joint });
    }
    Ok(joints)
}
