//! A convex hull that stands firmly on its whole base.
//!
//! rapier's own hull rests on the first four corners of one face. On a mug's round base, or on the feet
//! of a table, those are all in one spot, so it rocks and sinks. This one differs only in choosing four
//! corners that are far apart.

use std::f64::consts::FRAC_PI_4;

use rapier3d_f64::math::{Pose, Vector};
use rapier3d_f64::parry::bounding_volume::{Aabb, BoundingSphere};
use rapier3d_f64::parry::mass_properties::MassProperties;
use rapier3d_f64::parry::query::{PointProjection, PointQuery, Ray, RayCast, RayIntersection};
use rapier3d_f64::parry::shape::{
    ConvexPolyhedron, FeatureId, PackedFeatureId, PolygonalFeature, PolygonalFeatureMap, Shape,
    ShapeType, SupportMap, TypedShape,
};

/// A corner is part of a base if it is within this share of the hull's size from the lowest.
const FLATNESS: f64 = 2e-3;

#[derive(Clone)]
pub struct HullShape {
    pub polyhedron: ConvexPolyhedron,
    tolerance: f64,
}

impl HullShape {
    pub fn around(points: &[Vector]) -> Option<Self> {
        let polyhedron = ConvexPolyhedron::from_convex_hull(points)?;
        let tolerance = FLATNESS * polyhedron.local_aabb().extents().max_element();
        Some(Self { polyhedron, tolerance })
    }

    /// The indices of up to four corners that span the base toward `direction`, in order around it.
    fn base_toward(&self, direction: Vector) -> Vec<usize> {
        let points = self.polyhedron.points();
        let lowest = self.polyhedron.local_support_point(direction);
        let base: Vec<usize> = (0..points.len())
            .filter(|&index| (lowest - points[index]).dot(direction) <= self.tolerance)
            .collect();

        let first = self.best_of(&base, |point| point.distance_squared(lowest));
        let opposite = self.best_of(&base, |point| point.distance_squared(points[first]));
        let mut corners = vec![first];
        let Some(across) = (points[opposite] - points[first]).cross(direction).try_normalize()
        else {
            return corners;
        };
        for side in [across, -across] {
            let farthest = self.best_of(&base, |point| point.dot(side));
            if (points[farthest] - points[first]).dot(side) > self.tolerance {
                corners.push(farthest);
            }
            if side == across {
                corners.push(opposite);
            }
        }
        corners
    }

    fn best_of(&self, indices: &[usize], score: impl Fn(Vector) -> f64) -> usize {
        let points = self.polyhedron.points();
        indices
            .iter()
            .copied()
            .max_by(|&a, &b| score(points[a]).total_cmp(&score(points[b])))
            .unwrap_or(0)
    }
}

impl PolygonalFeatureMap for HullShape {
    fn local_support_feature(&self, direction: Vector, feature: &mut PolygonalFeature) {
        let corners = self.base_toward(direction);
        feature.num_vertices = corners.len();
        feature.fid = PackedFeatureId::face(0);
        for (slot, corner) in corners.into_iter().enumerate() {
            feature.vertices[slot] = self.polyhedron.points()[corner];
            feature.vids[slot] = PackedFeatureId::vertex(corner as u32);
            feature.eids[slot] = PackedFeatureId::edge(corner as u32);
        }
    }
}

impl SupportMap for HullShape {
    fn local_support_point(&self, direction: Vector) -> Vector {
        self.polyhedron.local_support_point(direction)
    }
}

impl RayCast for HullShape {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        longest: f64,
        solid: bool,
    ) -> Option<RayIntersection> {
        self.polyhedron.cast_local_ray_and_get_normal(ray, longest, solid)
    }
}

impl PointQuery for HullShape {
    fn project_local_point(&self, point: Vector, solid: bool) -> PointProjection {
        self.polyhedron.project_local_point(point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vector) -> (PointProjection, FeatureId) {
        self.polyhedron.project_local_point_and_get_feature(point)
    }
}

impl Shape for HullShape {
    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, scale: Vector, subdivisions: u32) -> Option<Box<dyn Shape>> {
        self.polyhedron.scale_dyn(scale, subdivisions)
    }

    fn compute_local_aabb(&self) -> Aabb {
        self.polyhedron.compute_local_aabb()
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.polyhedron.compute_local_bounding_sphere()
    }

    fn compute_aabb(&self, pose: &Pose) -> Aabb {
        self.polyhedron.compute_aabb(pose)
    }

    fn mass_properties(&self, density: f64) -> MassProperties {
        self.polyhedron.mass_properties(density)
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Custom(self)
    }

    fn ccd_thickness(&self) -> f64 {
        self.polyhedron.ccd_thickness()
    }

    fn ccd_angular_thickness(&self) -> f64 {
        FRAC_PI_4
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        Some(self)
    }

    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, f64)> {
        Some((self, 0.0))
    }
}
