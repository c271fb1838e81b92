//! Gives normals to a mesh that has none: smooth over gentle edges, and sharp at creases.
//!
//! A *corner* is one of a triangle's three, and corner `c` belongs to triangle `c / 3`. The corners
//! at one point that are joined across gentle edges form a group, which has one normal.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::contents::MeshPiece;
use super::polygons::area_vector;

/// Faces that meet at more degrees than this keep a sharp edge. A cylinder of 12 sides is round.
const CREASE_DEGREES: f64 = 32.0;
/// A corner keeps its face's normal if its group's is further off than this, as at a cone's tip.
const MAX_BEND_DEGREES: f64 = 45.0;

/// The piece with new normals. A vertex on a crease becomes one for each side.
pub fn with_creased_normals(piece: MeshPiece) -> MeshPiece {
    let face_normals: Vec<DVec3> =
        piece.triangles.iter().map(|&face| face_area(&piece, face).normalize_or_zero()).collect();
    let mut groups = group_corners(&piece, &face_normals);
    let sums = sum_normals(&piece, &mut groups);

    let min_cosine = libm::cos(MAX_BEND_DEGREES.to_radians());
    let mut creased = MeshPiece::new(&piece.object, piece.material);
    let mut new_vertices = FxHashMap::default();
    for (face, triangle) in piece.triangles.iter().enumerate() {
        let mut new_triangle = [0; 3];
        for (side, &vertex) in triangle.iter().enumerate() {
            let mut normal = sums[groups.root(3 * face + side)].normalize_or_zero();
            if normal.dot(face_normals[face]) < min_cosine {
                normal = face_normals[face];
            }
            let key = (vertex, normal.as_vec3().to_array().map(f32::to_bits));
            new_triangle[side] = *new_vertices
                .entry(key)
                .or_insert_with(|| copy_vertex(&piece, vertex as usize, normal, &mut creased));
        }
        creased.triangles.push(new_triangle);
    }
    creased
}

/// Adds a vertex of one piece to another, with a new normal, and returns its index there.
fn copy_vertex(from: &MeshPiece, vertex: usize, normal: DVec3, to: &mut MeshPiece) -> u32 {
    to.positions.push(from.positions[vertex]);
    to.normals.push(normal);
    to.uvs.extend(from.uvs.get(vertex));
    to.colours.extend(from.colours.get(vertex));
    to.positions.len() as u32 - 1
}

fn face_area(piece: &MeshPiece, triangle: [u32; 3]) -> DVec3 {
    area_vector(&piece.positions, triangle.map(|vertex| vertex as usize))
}

/// For each vertex, the first that has the same position. A seam of colour or texture splits
/// vertices, but is no crease.
fn weld(positions: &[DVec3]) -> Vec<u32> {
    let mut firsts = FxHashMap::default();
    let mut welded = Vec::with_capacity(positions.len());
    for (vertex, &position) in positions.iter().enumerate() {
        // Adding zero turns a negative zero into a positive one.
        let key = (position + 0.0).to_array().map(f64::to_bits);
        welded.push(*firsts.entry(key).or_insert(vertex as u32));
    }
    welded
}

fn group_corners(piece: &MeshPiece, face_normals: &[DVec3]) -> CornerGroups {
    let min_cosine = libm::cos(CREASE_DEGREES.to_radians());
    let welded = weld(&piece.positions);
    let corners = piece.triangles.as_flattened();
    let mut groups = CornerGroups::new(corners.len());

    // These are the edges that have only one face so far, each with the corner that it starts at.
    let mut open_edges: FxHashMap<[u32; 2], u32> = FxHashMap::default();
    for corner in 0..corners.len() {
        if face_normals[corner / 3] == DVec3::ZERO {
            continue;
        }
        let start = welded[corners[corner] as usize];
        let end = welded[corners[next_corner(corner)] as usize];

        // The face across an edge runs along it the other way.
        let Some(across) = open_edges.remove(&[end, start]) else {
            open_edges.insert([start, end], corner as u32);
            continue;
        };
        let across = across as usize;
        if face_normals[corner / 3].dot(face_normals[across / 3]) >= min_cosine {
            groups.join(corner, next_corner(across));
            groups.join(next_corner(corner), across);
        }
    }
    groups
}

fn next_corner(corner: usize) -> usize {
    if corner % 3 == 2 { corner - 2 } else { corner + 1 }
}

/// The sum of each group's face normals, at the index of its root.
///
/// Weighting by area keeps a large flat face flat beside a narrow fillet. Weighting by the corner's
/// angle makes it matter little how a face was cut into triangles.
fn sum_normals(piece: &MeshPiece, groups: &mut CornerGroups) -> Vec<DVec3> {
    let mut sums = vec![DVec3::ZERO; 3 * piece.triangles.len()];
    for (face, &triangle) in piece.triangles.iter().enumerate() {
        let area = face_area(piece, triangle);
        let points = triangle.map(|vertex| piece.positions[vertex as usize]);
        for side in 0..3 {
            let to_next = points[(side + 1) % 3] - points[side];
            let to_previous = points[(side + 2) % 3] - points[side];
            let angle = libm::atan2(area.length(), to_next.dot(to_previous));
            sums[groups.root(3 * face + side)] += area * angle;
        }
    }
    sums
}

/// Disjoint sets of corners. Each corner has a parent, and a set's root is its own.
struct CornerGroups {
    parents: Vec<u32>,
}

impl CornerGroups {
    fn new(corner_count: usize) -> Self {
        Self { parents: (0..corner_count as u32).collect() }
    }

    fn root(&mut self, mut corner: usize) -> usize {
        while self.parents[corner] as usize != corner {
            // Skipping a generation on the way keeps later searches short.
            self.parents[corner] = self.parents[self.parents[corner] as usize];
            corner = self.parents[corner] as usize;
        }
        corner
    }

    fn join(&mut self, one: usize, other: usize) {
        let root = self.root(one);
        let other_root = self.root(other);
        self.parents[root.max(other_root)] = root.min(other_root) as u32;
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::TAU;

    use super::*;
    use crate::model::mesh_file::contents::PLAIN_MATERIAL;

    /// A piece whose triangles share no vertices, with its new normals.
    fn creased(triangles: &[[DVec3; 3]]) -> MeshPiece {
        let mut piece = MeshPiece::new("", PLAIN_MATERIAL);
        piece.positions = triangles.as_flattened().to_vec();
        for face in 0..triangles.len() as u32 {
            piece.triangles.push([3 * face, 3 * face + 1, 3 * face + 2]);
        }
        with_creased_normals(piece)
    }

    fn on_circle(step: usize, steps: usize) -> DVec3 {
        let angle = TAU * (step % steps) as f64 / steps as f64;
        DVec3::new(libm::cos(angle), libm::sin(angle), 0.0)
    }

    /// A prism along z, with a lid at its top. Its first two triangles are on a side.
    fn prism(sides: usize) -> MeshPiece {
        let mut triangles = Vec::new();
        for side in 0..sides {
            let left = on_circle(side, sides);
            let right = on_circle(side + 1, sides);
            triangles.push([left, right, right + DVec3::Z]);
            triangles.push([left, right + DVec3::Z, left + DVec3::Z]);
            triangles.push([DVec3::Z, left + DVec3::Z, right + DVec3::Z]);
        }
        creased(&triangles)
    }

    #[test]
    fn a_cylinder_is_round_and_its_lid_is_flat() {
        let cylinder = prism(16);
        for (face, triangle) in cylinder.triangles.iter().enumerate() {
            for &vertex in triangle {
                let outward = cylinder.positions[vertex as usize].with_z(0.0);
                let expected = if face % 3 == 2 { DVec3::Z } else { outward };
                assert!(cylinder.normals[vertex as usize].abs_diff_eq(expected, 1e-6));
            }
        }
    }

    #[test]
    fn an_octagonal_bar_keeps_its_edges() {
        let bar = prism(8);
        for vertex in bar.triangles[0] {
            assert!(bar.normals[vertex as usize].abs_diff_eq(on_circle(1, 16), 1e-6));
        }
    }

    #[test]
    fn a_spike_does_not_take_its_axis_for_a_normal() {
        let tip = DVec3::Z * 10.0;
        let sides: Vec<[DVec3; 3]> =
            (0..24).map(|side| [on_circle(side, 24), on_circle(side + 1, 24), tip]).collect();
        assert!(creased(&sides).normals.iter().all(|normal| normal.z < 0.11));
    }
}
