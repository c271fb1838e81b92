//! Draco and meshopt.

use std::collections::BTreeMap;

use anyhow::{Context, Result, anyhow, bail, ensure};
use draco_core::{DecoderBuffer, Mesh, MeshDecoder};
use glam::DVec3;
use meshopt_rs::index::{buffer::decode_index_buffer, sequence::decode_index_sequence};
use meshopt_rs::vertex::buffer::decode_vertex_buffer;
use serde_json::Value as Json;

use super::accessor::Numbers;
use super::container::Container;
use super::schema::{Primitive, item, whole_number};

/// A primitive's attributes by name, and its indices.
pub fn draco(
    container: &Container<'_>,
    primitive: &Primitive,
    packed: &Json,
) -> Result<(BTreeMap<String, Numbers>, Vec<u32>)> {
    let bytes = container
        .view(whole_number(&packed["bufferView"]).context("its Draco data has no buffer view")?)?;
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(bytes), &mut mesh)
        .map_err(|error| anyhow!("its Draco data is damaged: {error}"))?;
    let mut attributes = BTreeMap::new();
    for (name, &index) in &primitive.attributes {
        let Some(id) = whole_number(&packed["attributes"][name]) else { continue };
        let accessor = item(&container.root.accessors, index, "accessor")?;
        let attribute =
            mesh.attribute_by_unique_id(id as u32).context("its Draco data lacks an attribute")?;
        container.spend(mesh.num_points(), accessor.width()?)?;
        let values = attribute.read_f32s(mesh.num_points(), accessor.width()?);
        attributes
            .insert(name.clone(), accessor.finish(values.into_iter().map(f64::from).collect())?);
    }
    Ok((attributes, mesh.faces().iter().flatten().map(|point| point.0).collect()))
}

fn vertices<const STRIDE: usize>(count: usize, packed: &[u8]) -> Option<Vec<u8>> {
    let mut vertices = vec![[0u8; STRIDE]; count];
    decode_vertex_buffer(&mut vertices, packed).ok().map(|()| vertices.into_flattened())
}

/// The decoder takes a vertex's size as a type.
macro_rules! vertices_of_stride {
    ($stride:expr, $count:expr, $packed:expr; $($size:literal)+) => {
        match $stride {
            $($size => vertices::<$size>($count, $packed),)+
            other => bail!("kf reads no stride of {other}; unpack it with `gltfpack -noq -i IN -o OUT.glb`"),
        }
    };
}

fn octahedral([x, y, one, w]: [f64; 4], most: f64) -> [f64; 4] {
    let z = one - x.abs() - y.abs();
    let [x, y] = [x, y].map(|part| part + z.min(0.0) * 1f64.copysign(part));
    (DVec3::new(x, y, z).normalize_or_zero() * most).extend(w).to_array()
}

/// The last number holds the scale, and which part was left out.
fn quaternion([a, b, c, last]: [f64; 4]) -> [f64; 4] {
    let given = DVec3::new(a, b, c) * std::f64::consts::FRAC_1_SQRT_2 / f64::from(last as i32 | 3);
    let mut parts = [(1.0 - given.length_squared()).max(0.0).sqrt(), given.x, given.y, given.z]
        .map(|part| part * 32767.0);
    parts.rotate_right(last as usize & 3);
    parts
}

/// The crate's own filters take signed numbers for unsigned ones, so they are not used.
fn unfiltered(bytes: Vec<u8>, name: &str, stride: usize) -> Result<Vec<u8>> {
    let shorts = |filter: &dyn Fn([f64; 4]) -> [f64; 4]| {
        let elements = bytes.as_chunks::<8>().0.iter().map(|element| {
            [0, 2, 4, 6].map(|at| i16::from_le_bytes([element[at], element[at + 1]]).into())
        });
        elements.flat_map(filter).flat_map(|part| (part.round() as i16).to_le_bytes()).collect()
    };
    let words = bytes.as_chunks::<4>().0.iter();
    Ok(match (name, stride) {
        ("NONE", _) => bytes,
        ("OCTAHEDRAL", 4) => words
            .flat_map(|word| octahedral(word.map(|byte| (byte as i8).into()), 127.0))
            .map(|part| part.round() as i8 as u8)
            .collect(),
        ("OCTAHEDRAL", 8) => shorts(&|parts| octahedral(parts, 32767.0)),
        ("QUATERNION", 8) => shorts(&quaternion),
        ("EXPONENTIAL", _) => words
            .map(|&word| i32::from_le_bytes(word))
            .flat_map(|word| libm::ldexpf((word << 8 >> 8) as f32, word >> 24).to_le_bytes())
            .collect(),
        _ => bail!("its filter is unknown"),
    })
}

pub fn meshopt(container: &Container<'_>, view: &Json) -> Result<Vec<u8>> {
    let [buffer, offset, length, stride, count] =
        ["buffer", "byteOffset", "byteLength", "byteStride", "count"]
            .map(|key| whole_number(&view[key]).unwrap_or(0));
    let (packed, mode) =
        (container.slice(buffer, offset, length)?, view["mode"].as_str().unwrap_or_default());
    container.spend(count, stride.max(4))?;
    if mode == "ATTRIBUTES" {
        let bytes = vertices_of_stride!(stride, count, packed; 4 8 12 16 20 24 28 32 36 40 44 48 52 56 60 64);
        return unfiltered(
            bytes.context("its meshopt data is damaged")?,
            view["filter"].as_str().unwrap_or("NONE"),
            stride,
        );
    }
    ensure!(
        matches!(stride, 2 | 4) && (mode == "INDICES" || count % 3 == 0),
        "its indices have the wrong size"
    );
    let mut indices = vec![0u32; count];
    let is_sound = if mode == "INDICES" {
        decode_index_sequence(&mut indices, packed).is_ok()
    } else {
        decode_index_buffer(&mut indices, packed).is_ok()
    };
    ensure!(is_sound, "its meshopt data is damaged");
    Ok(indices.into_iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}
