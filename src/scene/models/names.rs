//! The names that a model's pieces are declared under.

use crate::timeline::ModelId;

/// The identifier of a model's `number`th thing of some kind, such as `Part` or `Image`.
pub fn identifier(model: ModelId, kind: &str, number: usize) -> String {
    format!("Kf_{kind}_{}_{number}", model.index())
}
