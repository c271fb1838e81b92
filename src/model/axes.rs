//! Takes a model from its file's right-handed axes to the scene's.

use std::f64::consts::FRAC_PI_2;

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

/// Which axes a model is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ModelAxes {
    /// POV-Ray's left-handed axes, for which z is negated.
    Pov,
    /// The file's own axes, in which POV-Ray shows the model's mirror image.
    Raw,
}

/// The axis that is upward in a model's file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UpAxis {
    Y,
    Z,
}

impl ModelAxes {
    /// The rotation, in these axes, that takes the file's z to y.
    pub(super) fn z_to_y(self) -> DQuat {
        match self {
            Self::Pov => DQuat::from_rotation_x(FRAC_PI_2),
            Self::Raw => DQuat::from_rotation_x(-FRAC_PI_2),
        }
    }

    /// The factor for each part of a point or a direction.
    pub(super) fn vector_signs(self) -> DVec3 {
        match self {
            Self::Pov => DVec3::new(1.0, 1.0, -1.0),
            Self::Raw => DVec3::ONE,
        }
    }

    /// The factor for each part of a quaternion. A mirror reverses the sense of a rotation too.
    pub(super) fn quaternion_signs(self) -> DVec4 {
        match self {
            Self::Pov => DVec4::new(-1.0, -1.0, 1.0, 1.0),
            Self::Raw => DVec4::ONE,
        }
    }

    /// Converts a matrix of 16 numbers, given column by column.
    pub(super) fn convert_matrix(self, columns: &[f64]) -> DAffine3 {
        let mirror = DAffine3::from_scale(self.vector_signs());
        mirror * DAffine3::from_mat4(DMat4::from_cols_slice(columns)) * mirror
    }
}
