//! Takes a model from its file's right-handed axes to the scene's.

use glam::{DAffine3, DMat4, DVec3, DVec4};

/// Which axes a model is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ModelAxes {
    /// POV-Ray's left-handed axes, for which z is negated.
    Pov,
    /// The file's own axes, in which POV-Ray shows the model's mirror image.
    Raw,
}

impl ModelAxes {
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
