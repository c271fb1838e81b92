//! The one skeleton and the one pose that recordings, models and a script's bones share.
//!
//! Every transform's comment names its space:
//!
//! - *Joint space* has a joint at its origin, and turns with that joint.
//! - *Parent space* is the joint space of a joint's parent.
//! - *Figure space* holds a whole skeleton, in the scene's units and with y up.
//! - *World space* is the scene's. Only the timeline knows where a figure stands in it.
//!
//! A joint always comes after its parent, so one pass in order visits parents first.

mod names;
mod pose;
#[cfg(test)]
pub mod testing;
mod tree;
mod two_bone;

pub use names::tidy_names;
pub use pose::{JointPose, Pose};
pub use tree::{Joint, PlacedJoint, Skeleton};
pub use two_bone::TwoBoneChain;
