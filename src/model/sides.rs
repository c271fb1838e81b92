//! Decides what becomes of the backs of a single-sided part's triangles.
//!
//! POV-Ray tells a back from a front by the smoothed normal, and hiding one costs a further ray. So
//! backs are hidden only where that can be seen, and where it makes no false holes.

use glam::DVec3;
use rustc_hash::FxHashMap;

use super::axes::ModelAxes;
use super::material::AlphaMode;
use super::mesh::Primitive;

/// A normal follows its triangle if the cosine between them is above this.
const FOLLOWS: f64 = 0.85;

/// The share of a part's corners or vertices that may be exceptions to a rule.
const EXCEPTIONS: f64 = 0.1;

/// A surface faces inward if its volume is below this share of its area to the power 1.5. That
/// share is 0.09 for a ball and 0.03 for a person, and is negative if they are inside out.
const INWARD_VOLUME: f64 = -0.004;

/// A surface encloses something if less than this share of its area faces any one way.
const MOST_OPENING: f64 = 0.5;

/// How the backs of a part's triangles are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BackFaces {
    Drawn,
    /// They cannot be seen, though they cast shadows.
    Hidden,
    /// The part faces inward, as a room or a cartoon's outline does. Neither sight nor light stops
    /// at it on the way in.
    HiddenShell,
}

/// Sets a part's `back_faces`, and makes sure that POV-Ray will find the same fronts.
pub fn settle_back_faces(part: &mut Primitive, axes: ModelAxes) {
    if part.material.is_double_sided || part.material.volume.is_some() {
        return;
    }

    // glTF's fronts run anticlockwise and POV-Ray's clockwise, which negating z makes the same.
    if axes == ModelAxes::Raw {
        reverse_winding(part);
    }
    part.back_faces = choose_back_faces(part);
    if part.back_faces == BackFaces::Drawn {
        if axes == ModelAxes::Raw {
            reverse_winding(part);
        }
    } else if part.material.is_unlit || !normals_follow_faces(part) {
        part.normals.clear();
    }
}

fn reverse_winding(part: &mut Primitive) {
    for triangle in &mut part.triangles {
        triangle.swap(1, 2);
    }
}

fn choose_back_faces(part: &Primitive) -> BackFaces {
    if faces_inward(part) {
        return BackFaces::HiddenShell;
    }
    let deforms = !part.morphs.is_empty() || part.skin_weights.joints_needed() > 0;
    let has_true_normals = part.material.is_unlit || normals_follow_faces(part);
    if deforms || !has_true_normals {
        return BackFaces::Drawn;
    }
    let is_opaque = part.material.alpha == AlphaMode::Opaque && part.material.transmission == 0.0;
    if (is_opaque && is_closed(part)) || is_doubled(part) {
        BackFaces::Drawn
    } else {
        BackFaces::Hidden
    }
}

/// The vector out of a triangle's front that is as long as its area.
fn area_vector(part: &Primitive, triangle: [u32; 3]) -> DVec3 {
    let [a, b, c] = triangle.map(|vertex| part.positions[vertex as usize]);
    (c - a).cross(b - a) / 2.0
}

fn faces_inward(part: &Primitive) -> bool {
    let middle = part.positions.iter().sum::<DVec3>() / part.positions.len() as f64;
    let mut area = 0.0;
    let mut opening = DVec3::ZERO;
    let mut volume = 0.0;
    for &triangle in &part.triangles {
        let vector = area_vector(part, triangle);
        area += vector.length();
        opening += vector;
        volume += vector.dot(part.positions[triangle[0] as usize] - middle) / 3.0;
    }
    volume < INWARD_VOLUME * area * area.sqrt() && opening.length() < MOST_OPENING * area
}

fn normals_follow_faces(part: &Primitive) -> bool {
    let mut area = 0.0;
    let mut straying_area = 0.0;
    for &triangle in &part.triangles {
        let (front, size) = area_vector(part, triangle).normalize_and_length();
        for normal in triangle.iter().filter_map(|&vertex| part.normals.get(vertex as usize)) {
            area += size;
            if normal.normalize_or_zero().dot(front) < FOLLOWS {
                straying_area += size;
            }
        }
    }
    straying_area <= EXCEPTIONS * area
}

/// For each vertex, the first one that has the same position.
fn welded_vertices(part: &Primitive) -> Vec<usize> {
    let mut first_at = FxHashMap::default();
    let mut welded = Vec::with_capacity(part.positions.len());
    for (vertex, &position) in part.positions.iter().enumerate() {
        // Adding zero turns a negative zero into a positive one.
        let bits = (position + 0.0).to_array().map(f64::to_bits);
        welded.push(*first_at.entry(bits).or_insert(vertex));
    }
    welded
}

/// Whether every edge is run as often in one direction as in the other.
fn is_closed(part: &Primitive) -> bool {
    let welded = welded_vertices(part);
    let mut balances: FxHashMap<[usize; 2], i32> = FxHashMap::default();
    for triangle in &part.triangles {
        let [a, b, c] = triangle.map(|vertex| welded[vertex as usize]);
        for [from, to] in [[a, b], [b, c], [c, a]] {
            *balances.entry([from.min(to), from.max(to)]).or_default() += from.cmp(&to) as i32;
        }
    }
    balances.values().all(|&balance| balance == 0)
}

/// Whether the part has its own triangles again, back to back, so that both sides show anyway.
fn is_doubled(part: &Primitive) -> bool {
    let fronts = front_directions(part);
    let corners = part.triangles.as_flattened();
    let undecided = corners.iter().filter(|&&vertex| fronts[vertex as usize] == DVec3::ZERO);
    undecided.count() as f64 > EXCEPTIONS * corners.len() as f64
}

/// For each vertex, the unit direction in which the triangles at its position face. It is zero
/// where they cancel out.
pub fn front_directions(part: &Primitive) -> Vec<DVec3> {
    let welded = welded_vertices(part);
    let mut sums = vec![DVec3::ZERO; welded.len()];
    for &triangle in &part.triangles {
        let front = area_vector(part, triangle).normalize_or_zero();
        for vertex in triangle {
            sums[welded[vertex as usize]] += front;
        }
    }
    let directions = welded.iter().map(|&vertex| sums[vertex]);
    directions.map(|sum| if sum.length() < 1e-3 { DVec3::ZERO } else { sum.normalize() }).collect()
}
