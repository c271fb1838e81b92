//! The parts of a model's meshes that no pose changes.

use std::collections::HashMap;
use std::fmt::Write;

use glam::{DAffine3, DVec3};

use super::matrix::matrix_code;
use super::textures::{PartTexture, UvArea, plain_pigment};
use super::vertices::{MeshText, append_vector};
use crate::model::Primitive;

/// A whole `mesh2`, in its node's frame.
pub fn rigid_mesh(part: &Primitive, texture: &PartTexture) -> Vec<u8> {
    let distances = part.positions.iter().map(|point| point.distance(part.positions[0]));
    let mut mesh = MeshText::new(part, distances.fold(0.0, f64::max));
    for (vertex, &point) in part.positions.iter().enumerate() {
        mesh.add_vertex(point, part.normals.get(vertex).copied().unwrap_or(DVec3::Y));
    }

    let mut out = Vec::new();
    mesh.write(&faces(part, texture), &mut out);
    out
}

/// All of a `mesh2` that comes after its vertices and normals. Normals and texture coordinates
/// share the vertices' indices, so it needs no others.
pub fn faces(part: &Primitive, texture: &PartTexture) -> Vec<u8> {
    let mut lists = String::new();
    let mut vertex_textures = Vec::new();
    if let Some(area) = texture.image_area {
        write_uvs(part, area, &mut lists);
    } else if !part.colours.is_empty() {
        vertex_textures = write_texture_list(part, texture, &mut lists);
    }

    let mut out = format!("{lists}face_indices {{ {}", part.triangles.len()).into_bytes();
    for triangle in &part.triangles {
        append_vector(&mut out, triangle.map(i64::from), 0);
        if !vertex_textures.is_empty() {
            let [a, b, c] = triangle.map(|corner| vertex_textures[corner as usize]);
            out.extend_from_slice(format!(",{a},{b},{c}").as_bytes());
        }
    }

    let mapping = if texture.image_area.is_some() { "uv_mapping " } else { "" };
    out.extend_from_slice(format!(" }}\n{mapping}texture {{ {} }}", texture.name).as_bytes());
    out
}

fn write_uvs(part: &Primitive, area: UvArea, out: &mut String) {
    let _ = write!(out, "uv_vectors {{ {}", part.uvs.len());
    for &uv in &part.uvs {
        let in_image = (uv - area.corner) / area.size;
        // glTF counts rows from the top, and POV-Ray from the bottom.
        let _ = write!(out, ",<{:.6},{:.6}>", in_image.x, 1.0 - in_image.y);
    }
    *out += " }\n";
}

/// Writes a texture for each different colour that a vertex has. Returns each vertex's index in
/// that list.
fn write_texture_list(part: &Primitive, texture: &PartTexture, out: &mut String) -> Vec<usize> {
    let mut indices_by_pigment = HashMap::new();
    let mut list = String::new();
    let mut vertex_textures = Vec::with_capacity(part.colours.len());
    for &colour in &part.colours {
        let pigment = plain_pigment(colour * part.material.colour, part.material.alpha);
        let next_index = indices_by_pigment.len();
        let index = indices_by_pigment.entry(pigment).or_insert_with_key(|pigment| {
            let _ = write!(list, ",{}", texture.surface.with_pigment(pigment));
            next_index
        });
        vertex_textures.push(*index);
    }

    let _ = writeln!(out, "texture_list {{ {}{list} }}", indices_by_pigment.len());
    vertex_textures
}

/// An object that has a copy of the object `name` at each of the `instances`.
pub fn instanced(name: &str, instances: &[DAffine3]) -> String {
    let mut copies = Vec::new();
    for matrix in instances.iter().filter_map(matrix_code) {
        copies.push(format!("object {{ {name} {matrix} }}\n"));
    }
    format!("{}\n{}}}\n", group_opening(copies.len()), copies.concat())
}

/// The start of one object that holds so many others. POV-Ray warns of a union with fewer than two.
pub fn group_opening(object_count: usize) -> &'static str {
    match object_count {
        0 => "sphere { 0, 1e-9 no_image no_shadow no_reflection",
        1 => "object {",
        _ => "union {",
    }
}
