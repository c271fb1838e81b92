//! Reads the copies of a mesh that `EXT_mesh_gpu_instancing` places.

use anyhow::{Result, ensure};
use glam::{DAffine3, DVec3, DVec4};
use serde_json::Value as Json;

use super::accessor::Elements;
use super::container::Container;
use super::schema::{self, whole_number};
use crate::model::animation::unit_quaternion;
use crate::model::axes::ModelAxes;

/// An instance's transform takes as much memory as this many numbers.
const INSTANCE_COST: usize = 12;

/// The transform from each copy of a node's mesh to the node. There are none for a plain node.
pub fn read(
    container: &Container<'_>,
    node: &schema::Node,
    axes: ModelAxes,
) -> Result<Vec<DAffine3>> {
    let attributes = &node.extensions["EXT_mesh_gpu_instancing"]["attributes"];
    let translations = read_attribute(container, &attributes["TRANSLATION"], 3)?;
    let rotations = read_attribute(container, &attributes["ROTATION"], 4)?;
    let scales = read_attribute(container, &attributes["SCALE"], 3)?;

    let counts = [translations.count(), rotations.count(), scales.count()];
    let count = counts.into_iter().max().unwrap_or(0);
    ensure!(counts.iter().all(|&own| own == 0 || own == count), "its attributes differ in size");
    container.budget.spend(count, INSTANCE_COST)?;

    let mut instances = Vec::new();
    for index in 0..count {
        let translation = translations.get(index).try_into().map_or(DVec3::ZERO, DVec3::from_array);
        let rotation = rotations.get(index).try_into().map_or(DVec4::W, DVec4::from_array);
        let scale = scales.get(index).try_into().map_or(DVec3::ONE, DVec3::from_array);
        instances.push(DAffine3::from_scale_rotation_translation(
            scale,
            unit_quaternion(rotation * axes.quaternion_signs()),
            translation * axes.vector_signs(),
        ));
    }
    Ok(instances)
}

fn read_attribute(container: &Container<'_>, accessor: &Json, width: usize) -> Result<Elements> {
    let Some(accessor) = whole_number(accessor) else { return Ok(Elements::default()) };
    let elements = Elements::read(container, accessor)?;
    ensure!(elements.width == width, "accessor {accessor} has the wrong type");
    Ok(elements)
}
