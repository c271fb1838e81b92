//! The shape with which a body collides.

use std::f64::consts::TAU;
use std::sync::Arc;

use glam::{DQuat, DVec3};

use super::bounds::Bounds;
use super::hull::HalfSpace;

/// A hull keeps the farthest point in each of this many directions, which is within half a percent
/// of a round object.
const HULL_DIRECTIONS: u32 = 600;

/// The share of a turn between one of those directions and the next, which spreads them evenly.
const GOLDEN_TURN: f64 = 0.381_966_011_250_105;

#[derive(Clone, Debug, PartialEq)]
pub enum CollisionShape {
    /// Its normal has a length of 1.
    Plane(HalfSpace),
    Sphere {
        center: DVec3,
        radius: f64,
    },
    Box {
        center: DVec3,
        rotation: DQuat,
        half_size: DVec3,
    },
    /// `axis` leads from its middle to the middle of one end.
    Cylinder {
        center: DVec3,
        axis: DVec3,
        radius: f64,
    },
    /// The least convex shape around these points.
    Hull(Arc<[DVec3]>),
    Surface(Arc<TriangleMesh>),
}

/// A surface with two sides, which need not be closed.
#[derive(Debug, Default, PartialEq)]
pub struct TriangleMesh {
    pub points: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

/// The kinds of shape that a script can choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ShapeKind {
    Sphere,
    Box,
    Cylinder,
    Hull,
    Surface,
}

/// Which shape is wanted for an object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShapeRequest {
    /// The kind that the script has chosen, if any.
    pub choice: Option<ShapeKind>,
    pub is_fixed: bool,
}

#[derive(Clone, Debug)]
pub struct MeasuredShape {
    pub shape: CollisionShape,
    /// The middle of POV-Ray's own box, about which a MOVE turns the object.
    pub middle: DVec3,
}

impl ShapeKind {
    pub const ALL: [Self; 5] = [Self::Sphere, Self::Box, Self::Cylinder, Self::Hull, Self::Surface];

    pub fn word(self) -> &'static str {
        match self {
            Self::Sphere => "sphere",
            Self::Box => "box",
            Self::Cylinder => "cylinder",
            Self::Hull => "hull",
            Self::Surface => "surface",
        }
    }
}

impl ShapeRequest {
    /// The kind for an object that is no exact sphere, box or cylinder.
    pub fn general_kind(self) -> ShapeKind {
        self.choice.unwrap_or(if self.is_fixed { ShapeKind::Surface } else { ShapeKind::Hull })
    }
}

impl CollisionShape {
    /// The shape of one kind that fits a mesh. This is `None` if the mesh is empty.
    pub fn around(mesh: TriangleMesh, kind: ShapeKind) -> Option<Self> {
        let bounds = Bounds::of_points(mesh.points.iter().copied())?;
        if mesh.triangles.is_empty() || !(bounds.longest_side() > 0.0 && bounds.size().is_finite())
        {
            return None;
        }
        let center = bounds.center();
        let half_size = thickened(bounds.size()) / 2.0;
        Some(match kind {
            ShapeKind::Sphere => Self::Sphere { center, radius: half_size.max_element() },
            ShapeKind::Box => Self::Box { center, rotation: DQuat::IDENTITY, half_size },
            ShapeKind::Cylinder => cylinder_in(center, half_size),
            ShapeKind::Hull => Self::Hull(mesh.outermost_points().into()),
            ShapeKind::Surface => Self::Surface(Arc::new(mesh)),
        })
    }

    /// This is `None` for a plane, which no script can choose.
    pub fn kind(&self) -> Option<ShapeKind> {
        match self {
            Self::Plane(_) => None,
            Self::Sphere { .. } => Some(ShapeKind::Sphere),
            Self::Box { .. } => Some(ShapeKind::Box),
            Self::Cylinder { .. } => Some(ShapeKind::Cylinder),
            Self::Hull(_) => Some(ShapeKind::Hull),
            Self::Surface(_) => Some(ShapeKind::Surface),
        }
    }
}

/// The cylinder in a box, along the axis that has the squarest cross-section. A cube's is upright.
fn cylinder_in(center: DVec3, half_size: DVec3) -> CollisionShape {
    let DVec3 { x, y, z } = half_size;
    let mismatches = DVec3::new((y - z).abs(), 0.5 * (x - z).abs() - 0.01 * y, (x - y).abs());
    let axis = half_size * DVec3::AXES[mismatches.min_position()];
    CollisionShape::Cylinder { center, axis, radius: (half_size - axis).max_element() }
}

/// The size of a box, with some thickness even if it is flat.
fn thickened(size: DVec3) -> DVec3 {
    size.max(DVec3::splat(1e-3 * size.max_element()))
}

impl TriangleMesh {
    /// The points that give its hull. A thin shape gets as many directions across it as along it.
    pub fn outermost_points(&self) -> Vec<DVec3> {
        let points = &self.points;
        let size = Bounds::of_points(points.iter().copied())
            .map_or(DVec3::ONE, |bounds| thickened(bounds.size()));
        let mut outermost = Vec::new();
        for index in 0..HULL_DIRECTIONS {
            let height = 1.0 - 2.0 * f64::from(index) / f64::from(HULL_DIRECTIONS - 1);
            let (sine, cosine) = libm::sincos(TAU * GOLDEN_TURN * f64::from(index));
            let across = (1.0 - height * height).sqrt();
            let direction = DVec3::new(across * cosine, height, across * sine) / size;

            let farthest =
                points.iter().max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)));
            if let Some(&point) = farthest
                && !outermost.contains(&point)
            {
                outermost.push(point);
            }
        }
        outermost
    }
}
