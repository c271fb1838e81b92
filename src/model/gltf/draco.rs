//! Unpacks a primitive that `KHR_draco_mesh_compression` has packed.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow};
use draco_core::{DecoderBuffer, Mesh, MeshDecoder};
use serde_json::Value as Json;

use super::accessor::{Elements, element_width};
use super::container::Container;
use super::schema::{self, item, whole_number};

pub const EXTENSION: &str = "KHR_draco_mesh_compression";

/// What a primitive's Draco data holds. Its other attributes are in accessors, as usual.
pub struct DracoMesh {
    pub attributes: BTreeMap<String, Elements>,
    pub indices: Vec<u32>,
}

pub fn unpack(
    container: &Container<'_>,
    primitive: &schema::Primitive,
    extension: &Json,
) -> Result<DracoMesh> {
    let view =
        whole_number(&extension["bufferView"]).context("its Draco data has no buffer view")?;
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(container.view(view)?), &mut mesh)
        .map_err(|error| anyhow!("its Draco data is damaged: {error}"))?;

    let mut attributes = BTreeMap::new();
    for (name, &index) in &primitive.attributes {
        let Some(id) = whole_number(&extension["attributes"][name]) else { continue };
        let accessor = item(&container.root.accessors, index, "accessor")?;
        let attribute =
            mesh.attribute_by_unique_id(id as u32).context("its Draco data lacks an attribute")?;

        let width = element_width(accessor)?;
        container.budget.spend(mesh.num_points(), width)?;
        let values = attribute.read_f32s(mesh.num_points(), width).into_iter().map(f64::from);
        attributes.insert(name.clone(), Elements::from_stored(accessor, values.collect())?);
    }

    let indices = mesh.faces().iter().flatten().map(|point| point.0).collect();
    Ok(DracoMesh { attributes, indices })
}
