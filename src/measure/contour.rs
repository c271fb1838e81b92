//! Joins a scan's crossings into triangles, by dual contouring.
//!
//! Each cell of the lattice gets a vertex where the surface's tangent planes meet, which keeps edges
//! and corners sharp. Each crossing then joins the vertices of the four cells around it. That needs no
//! inside or outside, so it serves an open surface too.

use std::collections::BTreeMap;

use glam::{DMat3, DVec3};

use super::primitives::outer_product;
use super::scan::{Crossing, Scan};
use crate::space::{Bounds, TriangleMesh};

/// Normals with a smaller dot product than this are on opposite sides of a thin wall.
const OPPOSITE: f64 = -0.5;

/// How strongly a vertex is drawn to the middle of its crossings. The next is tried if it strays.
const PULLS: [f64; 3] = [1e-4, 0.02, 0.5];

/// A vertex may lie this far outside its cell, in cells.
const MOST_STRAY: f64 = 0.5;

/// Triangles are merged while that moves the surface by less than this share of its size.
const MERGING_ERROR: f32 = 1e-4;

type Cell = [u32; 3];

/// The vertex of one cell, or its two if both sides of a thin wall are in it.
struct CellVertices {
    first: u32,
    /// The normal of the first vertex's side, if there is a second vertex.
    front: Option<DVec3>,
}

pub fn contour(scan: &Scan) -> TriangleMesh {
    let mut crossings_by_cell: BTreeMap<Cell, Vec<Crossing>> = BTreeMap::new();
    for crossing in &scan.crossings {
        for cell in cells_around(crossing) {
            crossings_by_cell.entry(cell).or_default().push(*crossing);
        }
    }

    let mut mesh = TriangleMesh::default();
    let mut vertices = BTreeMap::new();
    for (cell, crossings) in crossings_by_cell {
        let front = front_of_wall(&crossings);
        vertices.insert(cell, CellVertices { first: mesh.points.len() as u32, front });
        for side in sides_of(crossings, front) {
            mesh.points.push(scan.lattice.to_world(vertex_of(cell, &side, scan.lattice.cell_size)));
        }
    }

    for crossing in &scan.crossings {
        let [a, b, c, d] = cells_around(crossing).map(|cell| vertices[&cell].on_side_of(crossing));
        if crossing.normal[crossing.axis] > 0.0 {
            mesh.triangles.extend([[a, b, c], [a, c, d]]);
        } else {
            mesh.triangles.extend([[a, c, b], [a, d, c]]);
        }
    }
    mesh
}

/// The four cells that share the edge that a crossing is on, in order around it.
fn cells_around(crossing: &Crossing) -> [Cell; 4] {
    let axis = crossing.axis;
    let mut highest = crossing.place.round();
    highest[axis] = crossing.place[axis].floor();
    let first = DVec3::AXES[(axis + 1) % 3];
    let second = DVec3::AXES[(axis + 2) % 3];
    [highest, highest - first, highest - first - second, highest - second]
        .map(|cell| cell.as_uvec3().to_array())
}

fn front_of_wall(crossings: &[Crossing]) -> Option<DVec3> {
    let mut normals = crossings.iter().map(|crossing| crossing.normal);
    normals.find(|normal| crossings.iter().any(|other| other.normal.dot(*normal) < OPPOSITE))
}

/// The crossings of each vertex of a cell. The rim of a wall belongs to both of its sides.
fn sides_of(crossings: Vec<Crossing>, front: Option<DVec3>) -> Vec<Vec<Crossing>> {
    let Some(front) = front else { return vec![crossings] };
    let mut sides = Vec::new();
    for outward in [front, -front] {
        let own = crossings.iter().filter(|crossing| crossing.normal.dot(outward) >= OPPOSITE);
        sides.push(own.copied().collect());
    }
    sides
}

impl CellVertices {
    fn on_side_of(&self, crossing: &Crossing) -> u32 {
        let is_behind = self.front.is_some_and(|front| crossing.normal.dot(front) < 0.0);
        self.first + u32::from(is_behind)
    }
}

/// The point that is nearest to the tangent planes at some crossings, in lattice space.
fn vertex_of(cell: Cell, crossings: &[Crossing], cell_size: DVec3) -> DVec3 {
    let middle =
        crossings.iter().map(|crossing| crossing.place).sum::<DVec3>() / crossings.len() as f64;
    let mut matrix = DMat3::ZERO;
    let mut sum = DVec3::ZERO;
    for crossing in crossings {
        let normal = (crossing.normal * cell_size).normalize();
        matrix += outer_product(normal);
        sum += normal * normal.dot(crossing.place - middle);
    }

    let cell_center = DVec3::from_array(cell.map(f64::from)) + 0.5;
    for pull in PULLS {
        let vertex = middle + (matrix + DMat3::IDENTITY * pull).inverse() * sum;
        if (vertex - cell_center).abs().max_element() <= 0.5 + MOST_STRAY {
            return vertex;
        }
    }
    middle
}

/// The same surface with few triangles where it is flat, so that things slide over it smoothly.
pub fn simplified(mesh: &TriangleMesh) -> TriangleMesh {
    let center = Bounds::of_points(mesh.points.iter().copied()).map_or(DVec3::ZERO, Bounds::center);
    let points: Vec<[f32; 3]> = mesh
        .points
        .iter()
        .map(|&point| (point - center).to_array().map(|part| part as f32))
        .collect();
    let all_corners = mesh.triangles.as_flattened();
    let mut corners = vec![0; all_corners.len()];
    let count =
        meshopt_rs::simplify::simplify(&mut corners, all_corners, &points, 0, MERGING_ERROR);
    corners.truncate(count);

    let mut simple = TriangleMesh::default();
    let mut new_indices = BTreeMap::new();
    for corner in &mut corners {
        *corner = *new_indices.entry(*corner).or_insert_with_key(|&old| {
            simple.points.push(mesh.points[old as usize]);
            simple.points.len() as u32 - 1
        });
    }
    simple.triangles = corners.as_chunks().0.to_vec();
    simple
}
