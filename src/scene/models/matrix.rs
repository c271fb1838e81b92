//! A transform as POV-Ray's `matrix`.

use glam::DAffine3;

use crate::model::with_thickness;

/// The code of a transform, unless it leaves nothing to see. POV-Ray refuses such a matrix.
pub fn matrix_code(transform: &DAffine3) -> Option<String> {
    let solid = with_thickness(*transform);
    if !solid.is_finite() || solid.matrix3.determinant().abs() <= 1e-30 {
        return None;
    }
    let entries = solid.to_cols_array().map(|entry| format!("{entry:.9e}"));
    Some(format!("matrix <{}>", entries.join(",")))
}
