//! Reads a glTF primitive's vertices and triangles.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use glam::{DVec2, DVec3, DVec4};

use super::accessor::Elements;
use super::container::Container;
use super::{draco, schema};
use crate::model::axes::ModelAxes;
use crate::model::material::{Material, UvMapping};
use crate::model::mesh::{Influence, MorphTarget, Primitive, SkinWeights};
use crate::model::sides::{BackFaces, settle_back_faces};

/// OpenGL's codes for how indices make triangles. The lower ones are points and lines.
const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// How many joints each `JOINTS_n` attribute gives a vertex.
const JOINTS_PER_SET: usize = 4;

pub fn is_points_or_lines(written: &schema::Primitive) -> bool {
    written.mode.is_some_and(|mode| mode < TRIANGLES)
}

pub fn read(
    container: &Container<'_>,
    written: &schema::Primitive,
    material: Material,
    axes: ModelAxes,
) -> Result<Primitive> {
    let mut reader = AttributeReader::new(container, written, axes)?;
    let positions = reader.attribute("POSITION")?;
    reader.vertex_count = positions.count();

    let triangles = reader.triangles()?;
    let skin_weights = reader.skin_weights()?;
    let uvs = match material.uv_mapping {
        Some(mapping) => reader.uvs(mapping)?,
        None => Vec::new(),
    };
    let emission_uvs = match material.emission_mapping {
        Some(mapping) if !uvs.is_empty() => reader.uvs(mapping)?,
        _ => Vec::new(),
    };
    let colours = reader.colours()?;
    let positions = reader.vectors(&positions)?;
    let normals = reader.attribute("NORMAL")?;
    let normals = reader.vectors(&normals)?;

    let mut morphs = Vec::new();
    for target in &written.targets {
        morphs.push(reader.morph_target(target).context("a morph target")?);
    }
    let mut part = Primitive {
        positions,
        normals,
        uvs,
        emission_uvs,
        colours,
        triangles,
        material,
        back_faces: BackFaces::Drawn,
        morphs,
        skin_weights,
    };
    settle_back_faces(&mut part, axes);
    Ok(part)
}

/// Reads the attributes of one primitive, from its Draco data or else from its accessors.
struct AttributeReader<'a> {
    container: &'a Container<'a>,
    written: &'a schema::Primitive,
    axes: ModelAxes,
    draco_attributes: BTreeMap<String, Elements>,
    draco_indices: Option<Vec<u32>>,
    /// The number of positions, which every other attribute must match.
    vertex_count: usize,
}

impl<'a> AttributeReader<'a> {
    fn new(
        container: &'a Container<'a>,
        written: &'a schema::Primitive,
        axes: ModelAxes,
    ) -> Result<Self> {
        let mut draco_attributes = BTreeMap::new();
        let mut draco_indices = None;
        if let Some(extension) = written.extensions.get(draco::EXTENSION) {
            let mesh = draco::unpack(container, written, extension)?;
            draco_attributes = mesh.attributes;
            draco_indices = Some(mesh.indices);
        }
        Ok(Self { container, written, axes, draco_attributes, draco_indices, vertex_count: 0 })
    }

    /// An attribute, which is empty if the primitive has none of that name.
    fn attribute(&self, name: &str) -> Result<Elements> {
        match self.draco_attributes.get(name) {
            Some(elements) => Ok(elements.clone()),
            None => self.read_accessor(&self.written.attributes, name),
        }
    }

    /// As [`Self::attribute`], for an attribute that needs `min_width` numbers for each vertex.
    fn checked_attribute(&self, name: &str, min_width: usize) -> Result<Elements> {
        let elements = self.attribute(name)?;
        self.check_size(&elements, min_width)?;
        Ok(elements)
    }

    fn read_accessor(&self, attributes: &schema::Attributes, name: &str) -> Result<Elements> {
        match attributes.get(name) {
            Some(&index) => Elements::read(self.container, index),
            None => Ok(Elements::default()),
        }
    }

    fn check_size(&self, elements: &Elements, min_width: usize) -> Result<()> {
        let fits = elements.count() == self.vertex_count && elements.width >= min_width;
        ensure!(elements.values.is_empty() || fits, "its attributes differ in size");
        Ok(())
    }

    /// Positions or normals, in the scene's axes.
    fn vectors(&self, elements: &Elements) -> Result<Vec<DVec3>> {
        self.check_size(elements, 3)?;
        let signs = self.axes.vector_signs();
        Ok(elements.iter().map(|parts| DVec3::from_slice(parts) * signs).collect())
    }

    /// The triangles that have three different corners.
    fn triangles(&mut self) -> Result<Vec<[u32; 3]>> {
        let indices = match (self.draco_indices.take(), self.written.indices) {
            (Some(indices), _) => indices,
            (None, Some(accessor)) => {
                let values = Elements::read(self.container, accessor)?.values;
                values.into_iter().map(|index| index as u32).collect()
            }
            (None, None) => (0..self.vertex_count as u32).collect(),
        };
        if self.vertex_count == 0 {
            return Ok(Vec::new());
        }
        let are_in_range = indices.iter().all(|&index| (index as usize) < self.vertex_count);
        ensure!(are_in_range, "an index is out of range");

        let mut triangles = triangles_in(&indices, self.written.mode.unwrap_or(TRIANGLES));
        triangles.retain(|[a, b, c]| a != b && b != c && a != c);
        Ok(triangles)
    }

    fn skin_weights(&self) -> Result<SkinWeights> {
        let mut sets = Vec::new();
        while self.written.attributes.contains_key(&format!("JOINTS_{}", sets.len())) {
            let joints =
                self.checked_attribute(&format!("JOINTS_{}", sets.len()), JOINTS_PER_SET)?;
            let weights =
                self.checked_attribute(&format!("WEIGHTS_{}", sets.len()), JOINTS_PER_SET)?;
            sets.push((joints, weights));
        }

        let mut skin_weights = SkinWeights::default();
        if sets.is_empty() {
            return Ok(skin_weights);
        }
        let mut influences = Vec::new();
        for vertex in 0..self.vertex_count {
            influences.clear();
            for (joints, weights) in &sets {
                let pairs = joints.get(vertex).iter().zip(weights.get(vertex));
                for (&joint, &weight) in pairs.take(JOINTS_PER_SET) {
                    if weight > 0.0 {
                        influences.push(Influence { joint: joint as u32, weight });
                    }
                }
            }
            skin_weights.add_vertex(&influences);
        }
        Ok(skin_weights)
    }

    fn uvs(&self, mapping: UvMapping) -> Result<Vec<DVec2>> {
        let uvs = self.checked_attribute(&format!("TEXCOORD_{}", mapping.set), 2)?;
        Ok(uvs.iter().map(|uv| mapping.transform.transform_point2(DVec2::from_slice(uv))).collect())
    }

    fn colours(&self) -> Result<Vec<DVec4>> {
        let elements = self.checked_attribute("COLOR_0", 3)?;
        let colours = elements.iter().map(|parts| {
            let alpha = parts.get(3).copied().unwrap_or(1.0);
            DVec3::from_slice(parts).extend(alpha)
        });
        Ok(colours.collect())
    }

    fn morph_target(&self, target: &schema::Attributes) -> Result<MorphTarget> {
        let positions = self.vectors(&self.read_accessor(target, "POSITION")?)?;
        let normals = self.vectors(&self.read_accessor(target, "NORMAL")?)?;
        Ok(MorphTarget { positions, normals })
    }
}

fn triangles_in(indices: &[u32], mode: u32) -> Vec<[u32; 3]> {
    match mode {
        TRIANGLES => indices.as_chunks().0.to_vec(),
        TRIANGLE_STRIP => triangles_of_strip(indices),
        TRIANGLE_FAN => indices.array_windows().skip(1).map(|&[b, c]| [indices[0], b, c]).collect(),
        _ => Vec::new(),
    }
}

/// Every second triangle of a strip is reversed, so that all have the same front.
fn triangles_of_strip(indices: &[u32]) -> Vec<[u32; 3]> {
    let mut triangles: Vec<[u32; 3]> = indices.array_windows().copied().collect();
    for triangle in triangles.iter_mut().skip(1).step_by(2) {
        triangle.swap(1, 2);
    }
    triangles
}
