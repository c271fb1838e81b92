//! Placing one frame of reference in another.

use glam::{DAffine3, DMat3, DQuat, DVec3};

use super::{denoise, slerp};

/// Scales evenly, then rotates, then translates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    pub scale: f64,
    pub rotation: DQuat,
    pub translation: DVec3,
}

impl Transform {
    pub const IDENTITY: Self =
        Self { scale: 1.0, rotation: DQuat::IDENTITY, translation: DVec3::ZERO };

    /// Where an inner point lies outside.
    pub fn point(&self, point: DVec3) -> DVec3 {
        let offset = self.rotation * (point * self.scale);
        // Errors build up along a chain of bones, hence the wider margin.
        let magnitude = 10.0 * offset.abs().max_element();
        (self.translation + offset).map(|part| denoise(part, magnitude))
    }

    /// Where an outer point lies inside.
    pub fn inverse_point(&self, point: DVec3) -> DVec3 {
        self.inverse_vector(point - self.translation)
    }

    /// An outer displacement, seen from inside. A scale of zero leaves no room for any.
    pub fn inverse_vector(&self, vector: DVec3) -> DVec3 {
        if self.scale == 0.0 {
            DVec3::ZERO
        } else {
            self.rotation.conjugate() * vector / self.scale
        }
    }

    pub fn inverse(&self) -> Self {
        let scale = if self.scale == 0.0 { 1.0 } else { self.scale.recip() };
        Self {
            scale,
            rotation: self.rotation.conjugate(),
            translation: self.inverse_point(DVec3::ZERO),
        }
    }

    /// `inner`, followed by this transform.
    pub fn after(&self, inner: &Self) -> Self {
        Self {
            scale: self.scale * inner.scale,
            rotation: self.rotation * inner.rotation,
            translation: self.point(inner.translation),
        }
    }

    /// The images of x, y and z, then the translation.
    pub fn rows(&self) -> [DVec3; 4] {
        let matrix = DMat3::from_quat(self.rotation);
        let image = |axis| matrix.col(axis).map(|part| denoise(part, 10.0)) * self.scale;
        [image(0), image(1), image(2), self.translation]
    }
}

/// As [`Transform`], but with a scale for each axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trs {
    pub translation: DVec3,
    pub rotation: DQuat,
    pub scale: DVec3,
}

impl Trs {
    pub fn rigid(translation: DVec3, rotation: DQuat) -> Self {
        Self { translation, rotation, scale: DVec3::ONE }
    }

    pub fn affine(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    pub fn mix(&self, to: &Self, share: f64) -> Self {
        Self {
            translation: self.translation.lerp(to.translation, share),
            rotation: slerp(self.rotation, to.rotation, share),
            scale: self.scale.lerp(to.scale, share),
        }
    }
}
