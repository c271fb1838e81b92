//! Bones, their limits, and inverse kinematics. Angles are in degrees throughout.

mod bone;
mod channel;
mod figure;
pub mod ik;
mod limits;

pub use bone::{Bone, BoneId, BonePose, rotate_angles};
pub use channel::Channel;
pub use figure::{BodyPart, Part, Segment, mannequin};
pub use limits::{Limit, Limits};
