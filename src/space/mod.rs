//! Where things are in a scene: its camera, and what that camera sees.

mod camera;
mod camera_statement;

pub use camera::{Camera, Projection};
pub use camera_statement::{CameraItem, CameraRules};
