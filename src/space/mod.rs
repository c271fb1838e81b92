//! Where things are in a scene: its camera, the shapes of its objects, and the ground.

mod bounds;
mod camera;
mod camera_fit;
mod camera_move;
mod camera_statement;
mod collision_shape;
mod ground;
mod height_grid;
mod hull;
mod measurements;
mod scenery;
mod target;

pub use bounds::Bounds;
pub use camera::{Camera, Projection};
pub use camera_fit::{FitRequest, FittedCamera, is_inside};
pub use camera_move::{CameraMove, LineOfSight};
pub use camera_statement::{CameraItem, CameraRules};
pub use collision_shape::{CollisionShape, MeasuredShape, ShapeKind, ShapeRequest, TriangleMesh};
pub use ground::{COARSE_CELLS, Ground};
pub use height_grid::{GridArea, HeightGrid, SurfaceSample};
pub use hull::{HalfSpace, Hull};
pub use measurements::{Answers, Measurements, Question, Subject};
pub use scenery::{Scenery, SceneryShape};
pub use target::{Measurable, ObjectName};
