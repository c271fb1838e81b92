//! Turns a collision shape into one of rapier's.

use glam::{DQuat, DVec3};
use rapier3d_f64::math::{Pose, Vector};
use rapier3d_f64::prelude::{ColliderBuilder, Shape, SharedShape, TriMeshFlags};

use super::hull_shape::HullShape;
use super::vectors::{from_rapier, rapier_pose, to_rapier};
use crate::math::{denoise, rotation_between};
use crate::space::{Bounds, CollisionShape, TriangleMesh};

/// A flat shape is given this share of its size as a thickness, so that it has a mass.
const LEAST_THICKNESS: f64 = 2e-3;

/// A shape in the space of its body, whose origin is the centre of mass.
pub struct BodyShape {
    shape: SharedShape,
    /// The convex shape that gives it its mass, which is the shape itself unless that is a surface.
    solid: SharedShape,
    pose: Pose,
}

impl BodyShape {
    /// `center` is the point of the shape that becomes the origin, before it is scaled.
    pub fn new(shape: &CollisionShape, center: DVec3, scale: f64) -> Self {
        let to_body = |point: DVec3| (point - center) * scale;
        match *shape {
            CollisionShape::Plane(plane) => {
                let shape = SharedShape::halfspace(to_rapier(plane.normal));
                Self::convex(shape, to_body(plane.normal * plane.limit), DQuat::IDENTITY)
            }
            CollisionShape::Sphere { center, radius } => {
                Self::convex(SharedShape::ball(radius * scale), to_body(center), DQuat::IDENTITY)
            }
            CollisionShape::Box { center, rotation, half_size } => {
                let DVec3 { x, y, z } = half_size * scale;
                Self::convex(SharedShape::cuboid(x, y, z), to_body(center), rotation)
            }
            CollisionShape::Cylinder { center, axis, radius } => {
                let shape = SharedShape::cylinder(axis.length() * scale, radius * scale);
                Self::convex(shape, to_body(center), rotation_between(DVec3::Y, axis, DVec3::X))
            }
            CollisionShape::Hull(ref points) => {
                let points: Vec<DVec3> = points.iter().copied().map(to_body).collect();
                Self::convex(hull_of(&points), DVec3::ZERO, DQuat::IDENTITY)
            }
            CollisionShape::Surface(ref mesh) => {
                let points = mesh.points.iter().copied().map(to_body).collect();
                Self::surface(&TriangleMesh { points, triangles: mesh.triangles.clone() })
            }
        }
    }

    fn convex(shape: SharedShape, position: DVec3, rotation: DQuat) -> Self {
        Self { solid: shape.clone(), shape, pose: rapier_pose(position, rotation) }
    }

    fn surface(mesh: &TriangleMesh) -> Self {
        let solid = hull_of(&mesh.outermost_points());
        let points = mesh.points.iter().copied().map(to_rapier).collect();
        // Without the first flag, a box that slides would catch on the seams between triangles.
        let flags =
            TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
        let shape = SharedShape::trimesh_with_flags(points, mesh.triangles.clone(), flags);
        Self { shape: shape.unwrap_or_else(|_| solid.clone()), solid, pose: Pose::IDENTITY }
    }

    /// The sides of the box around it, along its own axes. A plane has none.
    pub fn size(&self) -> Option<DVec3> {
        if self.shape.as_halfspace().is_some() {
            return None;
        }
        Some(from_rapier(self.solid.compute_local_aabb().extents()))
    }

    pub fn volume(&self) -> f64 {
        self.solid.mass_properties(1.0).mass()
    }

    /// Whether it is a hull or a surface.
    pub fn is_irregular(&self) -> bool {
        self.solid.as_shape::<HullShape>().is_some()
    }

    pub fn is_ball(&self) -> bool {
        self.shape.as_ball().is_some()
    }

    pub fn collider(&self, density: f64) -> ColliderBuilder {
        ColliderBuilder::new(self.shape.clone())
            .position(self.pose)
            .mass_properties(self.solid.mass_properties(density))
    }
}

/// The centre of mass of a shape that is the same all through. A plane's is its point nearest the origin.
pub fn center_of_mass(shape: &CollisionShape) -> DVec3 {
    match shape {
        CollisionShape::Plane(plane) => plane.normal * plane.limit,
        CollisionShape::Sphere { center, .. }
        | CollisionShape::Box { center, .. }
        | CollisionShape::Cylinder { center, .. } => *center,
        CollisionShape::Hull(points) => center_of_hull(points),
        CollisionShape::Surface(mesh) => center_of_hull(&mesh.outermost_points()),
    }
}

fn center_of_hull(points: &[DVec3]) -> DVec3 {
    let hull = hull_of(points);
    let size = hull.compute_local_aabb().extents().max_element();
    from_rapier(hull.mass_properties(1.0).local_com).map(|part| denoise(part, size))
}

/// The convex hull of some points that are not all the same.
fn hull_of(points: &[DVec3]) -> SharedShape {
    let size = Bounds::of_points(points.iter().copied()).map_or(1.0, Bounds::longest_side);
    let points: Vec<Vector> = points.iter().copied().map(to_rapier).collect();
    if let Some(hull) = HullShape::around(&points)
        && hull.mass_properties(1.0).mass() > 1e-9 * size * size * size
    {
        return SharedShape::new(hull);
    }

    let reach = LEAST_THICKNESS * size / 2.0;
    let mut thickened = Vec::new();
    for point in points {
        for axis in Vector::AXES {
            thickened.extend([point + axis * reach, point - axis * reach]);
        }
    }
    HullShape::around(&thickened).map_or_else(|| SharedShape::ball(reach), SharedShape::new)
}

/// The surface of the convex hull of some points.
pub fn hull_mesh(points: &[DVec3]) -> TriangleMesh {
    let hull = hull_of(points);
    let Some(hull) = hull.as_shape::<HullShape>() else { return TriangleMesh::default() };
    let (points, triangles) = hull.polyhedron.to_trimesh();
    TriangleMesh { points: points.into_iter().map(from_rapier).collect(), triangles }
}
