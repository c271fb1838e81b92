//! Plays clips on a figure, one after another, whichever skeleton each was made for.
//!
//! Everything is in the figure's own frame, with y up.

mod gait;
mod humanoid;
mod mapping;
mod player;
mod skeleton;
mod stint;
mod take;

pub use mapping::Mapping;
pub use player::{Cue, Player};
pub use skeleton::Skeleton;
pub use take::{Footage, Take};
