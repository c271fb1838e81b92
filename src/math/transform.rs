//! Placing one frame of reference in another.

use glam::{DMat3, DQuat, DVec3};

use super::scalar::denoise;

/// Takes points from a local space to its parent's: it scales evenly, rotates, then translates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub scale: f64,
    pub rotation: DQuat,
    pub translation: DVec3,
}

impl Transform {
    pub const IDENTITY: Self =
        Self { scale: 1.0, rotation: DQuat::IDENTITY, translation: DVec3::ZERO };

    /// Takes a point from the local space to the parent's.
    pub fn point(&self, point: DVec3) -> DVec3 {
        let offset = self.rotation * (point * self.scale);
        // Errors build up along a chain of bones, hence the wider margin.
        let magnitude = 10.0 * offset.abs().max_element();
        (self.translation + offset).map(|part| denoise(part, magnitude))
    }

    /// Takes a point from the parent's space to the local one.
    pub fn inverse_point(&self, point: DVec3) -> DVec3 {
        self.inverse_vector(point - self.translation)
    }

    /// Takes a displacement from the parent's space to the local one. A scale of zero has no
    /// inverse, and gives zero.
    pub fn inverse_vector(&self, vector: DVec3) -> DVec3 {
        if self.scale == 0.0 {
            DVec3::ZERO
        } else {
            self.rotation.conjugate() * vector / self.scale
        }
    }

    /// The transform that undoes this one. A scale of zero has no inverse, and gives 1.
    pub fn inverse(&self) -> Self {
        let scale = if self.scale == 0.0 { 1.0 } else { self.scale.recip() };
        Self {
            scale,
            rotation: self.rotation.conjugate(),
            translation: self.inverse_point(DVec3::ZERO),
        }
    }

    /// The transform that applies `inner`, and then this one.
    pub fn after(&self, inner: &Self) -> Self {
        Self {
            scale: self.scale * inner.scale,
            rotation: self.rotation * inner.rotation,
            translation: self.point(inner.translation),
        }
    }

    /// The rows of POV-Ray's `matrix`: where the x, y and z axes go, and then the translation.
    pub fn rows(&self) -> [DVec3; 4] {
        let matrix = DMat3::from_quat(self.rotation);
        let axes = [matrix.x_axis, matrix.y_axis, matrix.z_axis];
        let [x, y, z] = axes.map(|axis| axis.map(|part| denoise(part, 10.0)) * self.scale);
        [x, y, z, self.translation]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::rotation_about;

    fn doubled_turned_and_moved() -> Transform {
        Transform {
            scale: 2.0,
            rotation: rotation_about(DVec3::Z, 90.0),
            translation: DVec3::new(0.0, 0.0, 5.0),
        }
    }

    #[test]
    fn a_point_is_scaled_then_rotated_then_translated() {
        let transform = doubled_turned_and_moved();
        let placed = transform.point(DVec3::X);
        assert_eq!(placed.x, 0.0, "a quarter turn leaves no rounding noise");
        assert!(placed.distance(DVec3::new(0.0, 2.0, 5.0)) < 1e-12);
        assert!(transform.inverse().point(placed).distance(DVec3::X) < 1e-12);
    }

    #[test]
    fn the_inner_transform_applies_first() {
        let inner = Transform { translation: DVec3::X, ..Transform::IDENTITY };
        let both = doubled_turned_and_moved().after(&inner);
        assert!(both.translation.distance(DVec3::new(0.0, 2.0, 5.0)) < 1e-12);
    }

    #[test]
    fn a_scale_of_zero_has_a_finite_inverse() {
        let flat = Transform { scale: 0.0, translation: DVec3::X, ..Transform::IDENTITY };
        assert_eq!(flat.inverse(), Transform::IDENTITY);
    }
}
