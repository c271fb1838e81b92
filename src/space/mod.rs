//! Where things are in a scene: its camera, the shapes of its objects, and the ground.

mod bounds;
mod camera;
mod camera_statement;
mod ground;
mod height_grid;
mod hull;

pub use bounds::Bounds;
pub use camera::{Camera, Projection};
pub use camera_statement::{CameraItem, CameraRules};
pub use ground::{COARSE_CELLS, Ground};
pub use height_grid::{GridArea, HeightGrid, SurfaceSample};
pub use hull::{HalfSpace, Hull};
