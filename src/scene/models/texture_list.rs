//! The textures of a part whose look changes from vertex to vertex, or from triangle to triangle.

use std::collections::HashMap;
use std::fmt::Write;

use glam::{DAffine2, DVec2, DVec4};

use super::textures::PartTexture;
use crate::model::Primitive;

/// A triangle with less than this area in texture coordinates shows a single colour.
const LEAST_UV_AREA: f64 = 1e-10;

/// An image that is enlarged this much shows a single colour.
const ENLARGEMENT: f64 = 1e6;

/// The different textures of a mesh, and which one each corner has.
#[derive(Default)]
pub struct TextureList {
    /// Each texture, with a comma before it.
    textures: String,
    indices: HashMap<String, usize>,
    /// For each triangle, the index of each corner's texture.
    pub corners: Vec<[usize; 3]>,
}

impl TextureList {
    pub fn of(part: &Primitive, texture: &PartTexture) -> Self {
        let mut list = Self::default();
        if part.emission_uvs.is_empty() {
            list.add_by_vertex(part, texture);
        } else {
            list.add_by_triangle(part, texture);
        }
        list
    }

    /// The `texture_list` block.
    pub fn code(&self) -> String {
        format!("texture_list {{ {}{} }}\n", self.indices.len(), self.textures)
    }

    fn add_by_vertex(&mut self, part: &Primitive, texture: &PartTexture) {
        let mut vertex_textures = Vec::with_capacity(part.colours.len());
        for &colour in &part.colours {
            vertex_textures.push(self.index_of(texture.code(colour, DAffine2::IDENTITY)));
        }
        for triangle in &part.triangles {
            self.corners.push(triangle.map(|vertex| vertex_textures[vertex as usize]));
        }
    }

    /// A POV-Ray mesh has one set of texture coordinates. So an emission that has a set of its own
    /// is moved into place for each triangle.
    fn add_by_triangle(&mut self, part: &Primitive, texture: &PartTexture) {
        for triangle in &part.triangles {
            let vertices = triangle.map(|vertex| vertex as usize);
            let emission = vertices.map(|vertex| part.emission_uvs[vertex]);
            let base = vertices.map(|vertex| part.uvs[vertex]);
            let emission_to_base = transform_between(emission, base);
            let corners = vertices.map(|vertex| {
                let colour = part.colours.get(vertex).copied().unwrap_or(DVec4::ONE);
                self.index_of(texture.code(colour, emission_to_base))
            });
            self.corners.push(corners);
        }
    }

    fn index_of(&mut self, code: String) -> usize {
        let next_index = self.indices.len();
        *self.indices.entry(code).or_insert_with_key(|code| {
            let _ = write!(self.textures, ",{code}");
            next_index
        })
    }
}

/// The transform that takes one triangle to another. If either has no area, it spreads the middle
/// of the first over all of the second.
fn transform_between(from: [DVec2; 3], to: [DVec2; 3]) -> DAffine2 {
    let [from, to] = [from, to].map(|[a, b, c]| DAffine2::from_cols(b - a, c - a, a));
    if from.matrix2.determinant().abs().min(to.matrix2.determinant().abs()) > LEAST_UV_AREA {
        return to * from.inverse();
    }
    let middle = from.transform_point2(DVec2::splat(1.0 / 3.0));
    DAffine2::from_scale(DVec2::splat(ENLARGEMENT)) * DAffine2::from_translation(-middle)
}
