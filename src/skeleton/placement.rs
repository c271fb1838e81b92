//! Where a figure stands on the ground, and which way it faces.

use glam::{DQuat, DVec3};

/// A turn about the vertical, and then a shift. It moves a figure within figure space.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placement {
    /// The turn, in radians.
    pub yaw: f64,
    pub shift: DVec3,
}

impl Placement {
    /// The placement that only shifts.
    pub fn from_shift(shift: DVec3) -> Self {
        Self { yaw: 0.0, shift }
    }

    /// The placement that turns by `yaw`, and takes the point `from` to the point `to`.
    pub fn between(from: DVec3, to: DVec3, yaw: f64) -> Self {
        Self { yaw, shift: to - DQuat::from_rotation_y(yaw) * from }
    }

    pub fn transform_point(&self, point: DVec3) -> DVec3 {
        DQuat::from_rotation_y(self.yaw) * point + self.shift
    }

    /// The placement that applies `inner` first, and then this one.
    pub fn after(&self, inner: &Self) -> Self {
        Self { yaw: inner.yaw + self.yaw, shift: self.transform_point(inner.shift) }
    }
}

/// A point or a vector without its vertical part.
pub fn on_ground(point: DVec3) -> DVec3 {
    point.with_y(0.0)
}

/// The radians about the vertical from +z to `direction`.
pub fn yaw_of(direction: DVec3) -> f64 {
    libm::atan2(direction.x, direction.z)
}
