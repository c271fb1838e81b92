//! A convex shape that holds an object closely.

use glam::DVec3;

use super::bounds::Bounds;

/// Corners that are nearer than this share of the hull's size count as one.
const SAME_CORNER: f64 = 1e-6;

/// The points whose dot product with `normal` is at most `limit`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HalfSpace {
    pub normal: DVec3,
    pub limit: f64,
}

impl HalfSpace {
    /// How far a point is outside, in lengths of the normal. It is negative inside.
    pub(super) fn excess(self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.limit
    }
}

/// An object's tight box, and the corners of a convex shape around the object.
#[derive(Clone, Debug, PartialEq)]
pub struct Hull {
    pub bounds: Bounds,
    points: Vec<DVec3>,
}

impl Hull {
    /// The hull of an object that is known only by its box.
    pub fn of_box(bounds: Bounds) -> Self {
        Self { bounds, points: bounds.corners() }
    }

    /// What is left of a box when all that is outside any of the half-spaces is cut away.
    pub fn cut_from(bounds: Bounds, cuts: &[HalfSpace]) -> Self {
        let mut half_spaces = cuts.to_vec();
        for axis in DVec3::AXES {
            half_spaces.push(HalfSpace { normal: axis, limit: axis.dot(bounds.max) });
            half_spaces.push(HalfSpace { normal: -axis, limit: -axis.dot(bounds.min) });
        }

        let tolerance = SAME_CORNER * bounds.longest_side();
        let mut points: Vec<DVec3> = Vec::new();
        for index in 0..half_spaces.len() {
            for corner in face_on(index, &half_spaces, bounds) {
                if !points.iter().any(|point| point.abs_diff_eq(corner, tolerance)) {
                    points.push(corner);
                }
            }
        }
        if points.is_empty() { Self::of_box(bounds) } else { Self { bounds, points } }
    }

    /// A hull around several. It has a fixed set of faces, so that it stays small however many there
    /// are, and stays the same when one that lies within the others is added.
    pub fn around(hulls: &[Self]) -> Option<Self> {
        let bounds = Bounds::of_boxes(hulls.iter().map(|hull| hull.bounds))?;
        let points: Vec<DVec3> = hulls.iter().flat_map(|hull| &hull.points).copied().collect();
        let mut cuts = Vec::new();
        for normal in face_normals() {
            let limit = points.iter().map(|point| point.dot(normal)).fold(f64::MIN, f64::max);
            cuts.push(HalfSpace { normal, limit });
        }
        Some(Self { bounds, ..Self::cut_from(Bounds::of_points(points)?, &cuts) })
    }

    /// Points whose convex hull holds the object.
    pub fn points(&self) -> &[DVec3] {
        &self.points
    }
}

/// Directions all round: to each point on the outside of a cube of 5 by 5 by 5 points.
fn face_normals() -> Vec<DVec3> {
    let mut normals = Vec::new();
    for x in -2..=2 {
        for y in -2..=2 {
            for z in -2..=2 {
                let normal = DVec3::new(x.into(), y.into(), z.into());
                if normal.abs().max_element() == 2.0 {
                    normals.push(normal);
                }
            }
        }
    }
    normals
}

/// The corners of the face that lies on the boundary of one of the half-spaces. There are none if
/// the others cut all of that boundary away.
fn face_on(index: usize, half_spaces: &[HalfSpace], bounds: Bounds) -> Vec<DVec3> {
    let own = half_spaces[index];
    let normal = own.normal.normalize();
    let middle = bounds.center() - normal * own.excess(bounds.center()) / own.normal.length();
    let across = normal.any_orthonormal_vector() * bounds.size().length();
    let along = normal.cross(across);

    let mut face = vec![middle + across, middle + along, middle - across, middle - along];
    for (other_index, &other) in half_spaces.iter().enumerate() {
        if other_index != index {
            face = clip(&face, other);
        }
    }
    face
}

/// The part of a convex polygon that is inside a half-space.
fn clip(polygon: &[DVec3], half_space: HalfSpace) -> Vec<DVec3> {
    let mut clipped = Vec::new();
    for (index, &start) in polygon.iter().enumerate() {
        let end = polygon[(index + 1) % polygon.len()];
        let start_excess = half_space.excess(start);
        let end_excess = half_space.excess(end);
        if start_excess <= 0.0 {
            clipped.push(start);
        }
        if (start_excess <= 0.0) != (end_excess <= 0.0) {
            clipped.push(start.lerp(end, start_excess / (start_excess - end_excess)));
        }
    }
    clipped
}

#[cfg(test)]
mod tests {
    use super::*;

    const UNIT: Bounds = Bounds { min: DVec3::ZERO, max: DVec3::ONE };

    #[test]
    fn a_cut_through_three_corners_of_a_cube_leaves_a_tetrahedron() {
        let hull = Hull::cut_from(UNIT, &[HalfSpace { normal: DVec3::splat(2.0), limit: 2.0 }]);
        assert_eq!(hull.points().len(), 4);
        for corner in [DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z] {
            assert!(hull.points().iter().any(|point| point.abs_diff_eq(corner, 1e-9)));
        }
    }

    #[test]
    fn cuts_that_leave_nothing_are_ignored() {
        let hull = Hull::cut_from(UNIT, &[HalfSpace { normal: DVec3::X, limit: -1.0 }]);
        assert_eq!(hull, Hull::of_box(UNIT));
    }
}
