//! Simulations, and the records of their motion.
//!
//! Nothing here knows a script or a scene. A simulation is given plain numbers at each step, and
//! gives the same record for the same numbers on every platform.

mod spring;
mod stepping;
mod sway;

pub use spring::{Spring, SpringMotion};
pub use stepping::{MOST_STATES, Stepping};
pub use sway::{BonePlace, SwayMotion, TrailingBones};
