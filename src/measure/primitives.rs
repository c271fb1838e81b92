//! Tells from a scan whether an object is exactly a sphere, a box or a cylinder.

use glam::{DMat3, DQuat, DVec3};

use super::scan::{Crossing, Scan};
use crate::math::perpendicular_part;
use crate::space::{Bounds, CollisionShape};

/// A point may be off a shape by this share of the object's size, and a normal by this many radians.
const TOLERANCE: f64 = 1e-5;

const LEAST_CROSSINGS: usize = 30;

/// A line that only grazes a shape may meet it once.
const MOST_GRAZING_LINES: usize = 2;

/// Lengths keep this many digits of the object's size, so that 0.5 is not 0.4999999999.
const DIGITS: i32 = 8;

pub fn primitive_of(scan: &Scan) -> Option<CollisionShape> {
    if scan.crossings.len() < LEAST_CROSSINGS || !is_closed_and_convex(&scan.crossings) {
        return None;
    }
    let hits = scan
        .crossings
        .iter()
        .map(|crossing| Hit { point: scan.point_of(crossing), normal: crossing.normal });
    let fit = Fit { hits: hits.collect(), size: Bounds::of_points(scan.points())?.longest_side() };
    fit.as_box().or_else(|| fit.as_sphere()).or_else(|| fit.as_cylinder())
}

/// Whether every line that meets the object goes in once and comes out once.
fn is_closed_and_convex(crossings: &[Crossing]) -> bool {
    let lines = crossings.chunk_by(|one, other| line_of(one) == line_of(other));
    lines.filter(|line| line.len() != 2).count() <= MOST_GRAZING_LINES
}

fn line_of(crossing: &Crossing) -> DVec3 {
    let mut line = crossing.place.round();
    line[crossing.axis] = -1.0;
    line
}

#[derive(Clone, Copy)]
struct Hit {
    point: DVec3,
    normal: DVec3,
}

struct Fit {
    hits: Vec<Hit>,
    size: f64,
}

/// Where an object starts and ends along a direction.
struct Extent {
    middle: f64,
    half_length: f64,
}

impl Fit {
    fn as_sphere(&self) -> Option<CollisionShape> {
        let center = where_normals_meet(&self.hits)?;
        let radius = self.common_length(self.hits.iter().map(|hit| hit.point - center))?;
        Some(CollisionShape::Sphere { center: self.rounded_vector(center), radius })
    }

    fn as_box(&self) -> Option<CollisionShape> {
        let first = self.hits[0].normal;
        let second = self.hits.iter().find(|hit| is_perpendicular(hit.normal, first))?.normal;
        let axes = [first, second, first.cross(second)];
        if !self.hits.iter().all(|hit| axes.iter().any(|&axis| is_parallel(hit.normal, axis))) {
            return None;
        }

        let mut center = DVec3::ZERO;
        let mut half_size = DVec3::ZERO;
        let axes = nearest_to_world_axes(axes);
        for (index, axis) in axes.into_iter().enumerate() {
            let extent = self.flat_ends(axis)?;
            center += axis * extent.middle;
            half_size[index] = extent.half_length;
        }
        Some(CollisionShape::Box {
            center: self.rounded_vector(center),
            rotation: DQuat::from_mat3(&DMat3::from_cols(axes[0], axes[1], axes[2])).normalize(),
            half_size: self.rounded_vector(half_size),
        })
    }

    fn as_cylinder(&self) -> Option<CollisionShape> {
        let axis = self.hits.iter().map(|hit| hit.normal).find(|&axis| {
            self.hits
                .iter()
                .all(|hit| is_parallel(hit.normal, axis) || is_perpendicular(hit.normal, axis))
        })?;
        let extent = self.flat_ends(axis)?;
        let side: Vec<Hit> =
            self.hits.iter().copied().filter(|hit| is_perpendicular(hit.normal, axis)).collect();
        // Some circle fits any few points, such as those on the rim of a thin slab.
        if side.len() < LEAST_CROSSINGS {
            return None;
        }
        let center = perpendicular_part(where_normals_meet(&side)?, axis) + axis * extent.middle;
        let radius = self
            .common_length(side.iter().map(|hit| perpendicular_part(hit.point - center, axis)))?;
        Some(CollisionShape::Cylinder {
            center: self.rounded_vector(center),
            axis: self.rounded_vector(axis * extent.half_length),
            radius,
        })
    }

    /// The extent along an axis, if the object has a face at each end of that and no other across it.
    fn flat_ends(&self, axis: DVec3) -> Option<Extent> {
        let levels = self.hits.iter().map(|hit| hit.point.dot(axis));
        let ends = [levels.clone().reduce(f64::min)?, levels.reduce(f64::max)?];
        let mut has_face = [false; 2];
        for hit in self.hits.iter().filter(|hit| is_parallel(hit.normal, axis)) {
            let end = ends.iter().position(|&end| self.is_near(hit.point.dot(axis), end))?;
            has_face[end] = true;
        }
        let [low, high] = ends;
        let extent = Extent { middle: (low + high) / 2.0, half_length: (high - low) / 2.0 };
        if has_face == [true; 2] { Some(extent) } else { None }
    }

    /// The length of some vectors, if they all have the same.
    fn common_length(&self, mut vectors: impl Iterator<Item = DVec3>) -> Option<f64> {
        let length = vectors.next()?.length();
        let is_common = vectors.all(|vector| self.is_near(vector.length(), length));
        if is_common { Some(self.rounded(length)) } else { None }
    }

    fn is_near(&self, one: f64, other: f64) -> bool {
        (one - other).abs() < TOLERANCE * self.size
    }

    fn rounded(&self, length: f64) -> f64 {
        let factor = libm::exp10(f64::from(DIGITS - 1) - libm::log10(self.size).floor());
        // Adding 0 turns a negative zero into a plain one.
        (length * factor).round() / factor + 0.0
    }

    fn rounded_vector(&self, vector: DVec3) -> DVec3 {
        vector.map(|part| self.rounded(part))
    }
}

fn is_parallel(one: DVec3, other: DVec3) -> bool {
    one.cross(other).length() < TOLERANCE
}

fn is_perpendicular(one: DVec3, other: DVec3) -> bool {
    one.dot(other).abs() < TOLERANCE
}

/// The same three directions, in the order and with the signs that make the smallest rotation.
fn nearest_to_world_axes(axes: [DVec3; 3]) -> [DVec3; 3] {
    let mut sorted = axes;
    sorted.sort_by(|a, b| b.x.abs().total_cmp(&a.x.abs()));
    sorted[1..].sort_by(|a, b| b.y.abs().total_cmp(&a.y.abs()));
    let x = sorted[0] * sorted[0].x.signum();
    let y = sorted[1] * sorted[1].y.signum();
    [x, y, x.cross(y)]
}

/// The point that is nearest to all the lines along the normals, by least squares.
fn where_normals_meet(hits: &[Hit]) -> Option<DVec3> {
    let mut matrix = DMat3::ZERO;
    let mut sum = DVec3::ZERO;
    for &Hit { point, normal } in hits {
        matrix += DMat3::IDENTITY - outer_product(normal);
        sum += perpendicular_part(point, normal);
    }
    Some(matrix.inverse() * sum).filter(|point| point.is_finite())
}

/// The matrix that projects onto a unit vector.
pub fn outer_product(unit: DVec3) -> DMat3 {
    DMat3::from_cols(unit * unit.x, unit * unit.y, unit * unit.z)
}
