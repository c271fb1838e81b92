//! Writes a rope or a cloth as one POV-Ray object, on one line.

use glam::DVec3;

use super::fill::NOTHING;
use crate::math::Value;
use crate::physics::{Grid, SoftForm, SoftShape};
use crate::pov::ValueFormatter;
use crate::space::Bounds;

/// Points keep this many digits of the shape's size, which keeps the frames small.
const DIGITS: f64 = 5.0;

pub fn write_soft_shape(shape: Option<SoftShape>, formatter: &mut ValueFormatter<'_>) {
    let Some(shape) = shape else { return formatter.text(NOTHING) };
    let SoftShape { form, mut points } = shape.refined();
    let size = Bounds::of_points(points.iter().copied()).map_or(0.0, Bounds::longest_side);
    let factor = libm::exp10(DIGITS - libm::log10(size.max(1e-9)).floor());
    for point in &mut points {
        *point = (*point * factor).round() / factor;
    }

    match form {
        SoftForm::Rope { radius } => write_rope(points, radius, formatter),
        SoftForm::Cloth(grid) => write_cloth(&points, grid, formatter),
    }
}

/// POV-Ray's `sphere_sweep` would be smoother, but is slow and leaves specks.
fn write_rope(mut points: Vec<DVec3>, radius: f64, formatter: &mut ValueFormatter<'_>) {
    // POV-Ray refuses a cylinder of no length.
    points.dedup();
    formatter.text("union { ");
    for &point in &points {
        write_round_shape("sphere", &[point], radius, formatter);
    }
    for ends in points.windows(2) {
        write_round_shape("cylinder", ends, radius, formatter);
    }
    formatter.text("}");
}

fn write_round_shape(
    keyword: &str,
    points: &[DVec3],
    radius: f64,
    formatter: &mut ValueFormatter<'_>,
) {
    formatter.text(keyword);
    formatter.text("{");
    for &point in points {
        formatter.value(Value::from_vec3(point));
        formatter.text(",");
    }
    formatter.value(Value::number(radius));
    formatter.text("} ");
}

fn write_cloth(points: &[DVec3], grid: Grid, formatter: &mut ValueFormatter<'_>) {
    let mut normals = Vec::new();
    let mut uvs = Vec::new();
    for index in 0..grid.count() {
        let normal = grid.normal_at(index, points).normalize_or(DVec3::Y);
        normals.push(Value::from_vec3((normal * 1e3).round() / 1e3));
        uvs.push(Value::from_parts(&((grid.uv_of(index) * 1e5).round() / 1e5).to_array()));
    }
    let faces = grid
        .triangles()
        .into_iter()
        .map(|corners| Value::from_parts(&corners.map(|corner| corner as f64)));

    formatter.text("mesh2 { ");
    formatter.mesh_list("vertex_vectors", points.iter().copied().map(Value::from_vec3));
    formatter.mesh_list("normal_vectors", normals.into_iter());
    formatter.mesh_list("uv_vectors", uvs.into_iter());
    formatter.mesh_list("face_indices", faces);
    formatter.text("}");
}
