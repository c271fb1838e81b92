//! The parts of a model's meshes that no pose changes.
//!
//! Each function takes the `material` to give its object, which is empty if it gets one later.

use std::fmt::Write;

use glam::{DAffine3, DVec3};

use super::matrix::matrix_code;

use super::texture_list::TextureList;
use super::textures::PartTexture;
use super::vertices::{MeshText, append_vector};
use crate::model::{BackFaces, ImageLayout, Primitive, front_directions};

/// How far a single-sided surface is moved towards its front, as a share of its size. Of two that
/// lie back to back, a ray then meets the one that faces it.
const FRONT_OFFSET: f64 = 1e-5;

/// Rays pass through a hidden back, and would lose any fog inside an object that was not `hollow`.
const SHADOWLESS: &str = "no_shadow hollow ";

/// Declares a part that no pose deforms, in its node's frame.
pub fn declare_rigid(
    name: &str,
    part: &Primitive,
    texture: &PartTexture,
    material: &str,
) -> Vec<u8> {
    let mut out = format!("#declare {name} = ").into_bytes();
    if part.back_faces != BackFaces::Hidden {
        rigid_vertices(part).write(&faces(part, texture, material), &mut out);
        return out;
    }

    // A shadow's ray meets a lit surface from behind. So one copy is seen, and another casts shadows.
    rigid_vertices(part).write(&faces(part, texture, ""), &mut out);
    let look = &texture.name;
    let seen = format!("object {{ {name} {SHADOWLESS}}}");
    let shadow = format!(
        "object {{ {name} no_image no_reflection hollow texture {{ {look} }} interior_texture {{ {look} }} }}"
    );
    let mapping = texture.mapping_code();
    out.extend(
        format!("#declare {name} = union {{ {seen} {shadow} {mapping}{material} }}\n").bytes(),
    );
    out
}

fn rigid_vertices(part: &Primitive) -> MeshText {
    let distances = part.positions.iter().map(|point| point.distance(part.positions[0]));
    let size = distances.fold(0.0, f64::max);
    let fronts =
        if part.back_faces == BackFaces::Hidden { front_directions(part) } else { Vec::new() };

    let mut mesh = MeshText::new(part, size);
    for (vertex, &point) in part.positions.iter().enumerate() {
        let moved =
            fronts.get(vertex).map_or(point, |&front| point + front * (FRONT_OFFSET * size));
        mesh.add_vertex(moved, part.normals.get(vertex).copied().unwrap_or(DVec3::Y));
    }
    mesh
}

/// All of a `mesh2` that comes after its vertices and normals. Normals and texture coordinates
/// share the vertices' indices, so it needs no others.
pub fn faces(part: &Primitive, texture: &PartTexture, material: &str) -> Vec<u8> {
    let mut lists = String::new();
    if let Some(layout) = texture.layout {
        write_uvs(part, layout, &mut lists);
    }
    let mut corner_textures = Vec::new();
    if part.has_varying_look() {
        let list = TextureList::of(part, texture);
        lists += &list.code();
        corner_textures = list.corners;
    }

    let mut out = format!("{lists}face_indices {{ {}", part.triangles.len()).into_bytes();
    for (index, triangle) in part.triangles.iter().enumerate() {
        append_vector(&mut out, triangle.map(i64::from), 0);
        if let Some([a, b, c]) = corner_textures.get(index) {
            out.extend_from_slice(format!(",{a},{b},{c}").as_bytes());
        }
    }

    let back = if part.back_faces == BackFaces::HiddenShell { SHADOWLESS } else { "" };
    out.extend(format!(" }}\n{}{back}{material}", texture.mapping_code()).bytes());
    out
}

fn write_uvs(part: &Primitive, layout: ImageLayout, out: &mut String) {
    let _ = write!(out, "uv_vectors {{ {}", part.uvs.len());
    for &uv in &part.uvs {
        let in_image = layout.to_image(uv);
        let _ = write!(out, ",<{:.6},{:.6}>", in_image.x, in_image.y);
    }
    *out += " }\n";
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
