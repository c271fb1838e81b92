//! The controls of a script's bones: their channels, their limits, and inverse kinematics.
//!
//! Angles are in degrees throughout. The spaces are those of [`crate::skeleton`], but that a bone
//! with a pivot has its joint there, and not at the origin of its joint space.

mod bone;
mod channel;
pub mod ik;
mod limits;
mod mannequin;

pub use bone::{Bone, BoneId, KeyedPose, rotate_angles};
pub use channel::Channel;
pub use limits::{Limit, Limits};
pub use mannequin::{BodyPart, MannequinShape, PosedBone, mannequin};
