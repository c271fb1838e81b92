//! The passes for all that rapier simulates. A bake later runs the simulation.

mod bodies;
mod joints;
mod model_shapes;
mod moves;
mod settings;
mod soft_bodies;

pub use bodies::{add_bodies, declare_bodies};
pub use joints::add_joints;
pub use moves::add_moves;
pub use settings::add_settings;
pub use soft_bodies::add_soft_bodies;
