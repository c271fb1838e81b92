//! Simulations, and the records of their motion.
//!
//! Nothing here knows a script or a scene. A simulation is given plain numbers at each step, and
//! gives the same record for the same numbers on every platform.

mod spring;
mod spring_bones;
mod stepping;
mod sway;

pub use spring::{Spring, SpringMotion};
pub use spring_bones::SpringBoneSolver;
pub use stepping::{MOST_STATES, Stepping};
pub use sway::{BonePlace, SwayMotion, TrailingBones};
