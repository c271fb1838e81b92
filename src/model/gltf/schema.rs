//! The parts of glTF 2.0's JSON that kf reads.
//!
//! Types and fields have the specification's names, and a number refers to an item of one of the
//! root's lists. The `gltf` crate refuses quantised and compressed files, so these are kf's own.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value as Json;

/// The accessor of each attribute, by names such as `POSITION`.
pub type Attributes = BTreeMap<String, usize>;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Root {
    pub asset: Json,
    pub extensions_required: Vec<String>,
    pub extensions_used: Vec<String>,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub skins: Vec<Skin>,
    pub animations: Vec<Animation>,
    pub cameras: Vec<Json>,
    pub materials: Vec<Json>,
    pub textures: Vec<Json>,
    pub samplers: Vec<Json>,
    pub images: Vec<Resource>,
    pub buffers: Vec<Resource>,
    pub buffer_views: Vec<BufferView>,
    pub accessors: Vec<Accessor>,
    pub extensions: Json,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Scene {
    pub nodes: Vec<usize>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Node {
    pub name: String,
    pub children: Vec<usize>,
    pub matrix: Option<[f64; 16]>,
    pub translation: [f64; 3],
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub camera: Option<usize>,
    pub weights: Vec<f64>,
    pub extensions: Json,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Mesh {
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f64>,
    pub extras: Json,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Primitive {
    pub attributes: Attributes,
    pub indices: Option<usize>,
    pub material: Option<usize>,
    pub mode: Option<u32>,
    pub targets: Vec<Attributes>,
    pub extensions: Json,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Skin {
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Animation {
    pub name: String,
    pub channels: Vec<Channel>,
    pub samplers: Vec<Sampler>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Channel {
    pub sampler: usize,
    pub target: Target,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Target {
    pub node: Option<usize>,
    pub path: String,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sampler {
    pub input: usize,
    pub output: usize,
    pub interpolation: String,
}

/// A buffer or an image.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Resource {
    pub uri: Option<String>,
    pub buffer_view: Option<usize>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BufferView {
    pub buffer: usize,
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
    pub extensions: Json,
}

/// A typed list in a buffer view. It also serves to say where a sparse accessor's indices and values
/// are, which have some of the same fields.
#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<usize>,
    pub byte_offset: usize,
    pub component_type: u32,
    pub normalized: bool,
    pub count: usize,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Box<Sparse>>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Sparse {
    pub count: usize,
    pub indices: Accessor,
    pub values: Accessor,
}

/// An item that the file refers to by its index. `kind` names it in the error.
pub fn item<'a, T>(items: &'a [T], index: usize, kind: &str) -> Result<&'a T> {
    items.get(index).with_context(|| format!("there is no {kind} {index}"))
}

/// A count or an index, in a part of the JSON that has no type here.
pub fn whole_number(json: &Json) -> Option<usize> {
    json.as_u64()?.try_into().ok()
}

/// A number, kept within a range that is safe to multiply and to write.
pub fn number_or(json: &Json, default: f64) -> f64 {
    json.as_f64().unwrap_or(default).clamp(-1e6, 1e6)
}

/// A number from 0 to 1.
pub fn share_or(json: &Json, default: f64) -> f64 {
    number_or(json, default).clamp(0.0, 1.0)
}

pub fn numbers_or<const N: usize>(json: &Json, default: f64) -> [f64; N] {
    std::array::from_fn(|index| number_or(&json[index], default))
}
