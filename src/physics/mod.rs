//! Simulations, and the records of their motion.
//!
//! Nothing here knows a script or a scene. A simulation is given plain numbers at each step, and
//! gives the same record for the same numbers on every platform.

mod body;
mod collider;
mod contacts;
mod hull_shape;
mod incidents;
mod joint;
mod motion;
mod settling;
mod setup;
mod soft;
mod spring;
mod spring_bones;
mod stepping;
mod sway;
mod vectors;
mod world;

pub use collider::{center_of_mass, hull_mesh};
pub use contacts::Owner;
pub use joint::{JointKind, JointRule, JointSetup};
pub use motion::{Impact, Incident, WorldMotion};
pub use setup::{BodyOptions, BodySetup, Drive, EARTH_GRAVITY, Role, WorldSetup};
pub use soft::{Cloth, ClothPins, Grid, Rope, RopeEnd, SoftForm, SoftSetup, SoftShape};
pub use spring::{Spring, SpringMotion};
pub use spring_bones::SpringBoneSolver;
pub use stepping::{MOST_STATES, Stepping, USUAL_RATE};
pub use sway::{BonePlace, SwayMotion, TrailingBones};
pub use world::{BlowUp, World};
