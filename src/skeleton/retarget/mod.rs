//! Poses one skeleton, the target, after another, the source.
//!
//! Both rest poses are first laid over each other, bone by bone. From there, each linked joint of
//! the target turns as its source does. So it does not matter whether either rests in a T or an A,
//! nor how their joints' axes are chosen.
//!
//! RETARGET and PLAY both use the [`Retargeter`]. They differ only in how its joints are paired.

mod check;
mod facing;
mod link;
mod overlay;
mod rest;
mod retargeter;
mod root_motion;
mod standing;

pub use check::{Mismatch, PairedPositions, find_mismatch};
pub use link::{Aim, JointLink};
pub use rest::{JointPair, RestBone, RestBones};
pub use retargeter::Retargeter;
pub use root_motion::RootMotion;
pub use standing::with_standing_rest;
