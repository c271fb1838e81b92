//! The parts of a model's meshes that no pose changes.

use std::collections::HashMap;
use std::fmt::Write;

use glam::{DVec2, DVec3};

use super::looks::{Look, pigment_of};
use super::{Vertices, add_vector};
use crate::model::Primitive;

/// All of a `mesh2` after its vertices and normals. These share its indices, so it needs no others.
pub fn faces(part: &Primitive, look: &Look) -> Vec<u8> {
    let mut text = String::new();
    if let Some([first, count]) = look.tiles {
        let _ = write!(text, "uv_vectors {{ {}", part.uvs.len());
        for uv in &part.uvs {
            // glTF counts rows from the top.
            let DVec2 { x, y } = (*uv - first) / count;
            let _ = write!(text, ",<{x:.6},{:.6}>", 1.0 - y);
        }
        text += " }\n";
    }
    let (mut known, mut list) = (HashMap::new(), String::new());
    let mut texture_number = |colour| {
        let count = known.len();
        *known
            .entry(pigment_of(colour * part.material.colour, part.material.alpha))
            .or_insert_with_key(|pigment| {
                let _ = write!(list, ",{}", look.with_pigment(pigment));
                count
            })
    };
    let textures: Vec<usize> = part
        .colours
        .iter()
        .copied()
        .filter(|_| look.tiles.is_none())
        .map(&mut texture_number)
        .collect();
    if !textures.is_empty() {
        let _ = writeln!(text, "texture_list {{ {}{list} }}", known.len());
    }
    let mut out = format!("{text}face_indices {{ {}", part.triangles.len()).into_bytes();
    for triangle in &part.triangles {
        add_vector(&mut out, triangle.map(i64::from), 0);
        out.extend(
            triangle
                .iter()
                .filter_map(|&corner| textures.get(corner as usize))
                .flat_map(|number| format!(",{number}").into_bytes()),
        );
    }
    out.extend(
        format!(
            " }}\n{}texture {{ {} }}",
            if look.tiles.is_some() { "uv_mapping " } else { "" },
            look.name
        )
        .bytes(),
    );
    out
}

/// A whole `mesh2`, in its node's frame.
pub fn rigid_mesh(part: &Primitive, look: &Look) -> Vec<u8> {
    let size =
        part.positions.iter().map(|point| point.distance(part.positions[0])).fold(0.0, f64::max);
    let (mut vertices, mut out) = (Vertices::new(part, size), Vec::new());
    for (index, &point) in part.positions.iter().enumerate() {
        vertices.add(point, part.normals.get(index).copied().unwrap_or(DVec3::Y));
    }
    vertices.write(&faces(part, look), &mut out);
    out
}
