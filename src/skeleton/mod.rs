mod face;
mod figure;
mod humanoid;
mod names;
mod placement;
mod pose;
pub mod retarget;
mod rigid;
#[cfg(test)]
pub mod testing;
mod tree;
mod two_bone;

pub use face::Face;
pub use figure::Figure;
pub use names::{aliases_of, tidy_names};
pub use placement::{Placement, on_ground, yaw_of};
pub use pose::{JointPose, Pose};
pub use rigid::RigidPose;
pub use tree::{Joint, Skeleton};
pub use two_bone::TwoBoneChain;
