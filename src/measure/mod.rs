//! Asks POV-Ray where things are in a scene.
//!
//! POV-Ray's own boxes are loose around anything that is rotated or cut, and its `trace` is slow on
//! a large union. So kf takes the loose box only as a first guess. It then has POV-Ray render the
//! object's silhouette from several sides, and reads the tight bounds from those. The ground is
//! found with `trace`.
//!
//! Each run of povray is cached by all that goes into it.

mod cache;
mod collision_shapes;
mod contour;
mod heights;
mod layout;
mod objects;
mod povray;
mod primitives;
mod questions;
mod report;
mod scan;
mod scene_copy;
mod scenery;
mod shape;
mod subject;
mod views;

pub use collision_shapes::{WantedShape, measure_shapes};
pub use heights::measure_grids;
pub use layout::{Layout, PlacedPart, measure_layout, trace_parts};
pub use objects::{ObjectRequest, measure_objects};
pub use scene_copy::{MeasureError, MeasureOptions, MeasureWatcher, SceneCopy, SceneState};
pub use subject::{MeasuredWorld, measure_camera, measure_world};
