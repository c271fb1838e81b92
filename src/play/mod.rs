//! Plays clips on a figure, one after another, whichever skeleton each was made for.
//!
//! A PLAY line becomes a [`PlayRequest`] for a [`BoundClip`]. The [`Player`] places each in time
//! and on the ground once, so that a pose then depends only on the time. Every position is in
//! figure space, with y up.

mod clip;
mod course;
mod fade;
mod foot_lock;
mod footing;
mod footwork;
mod gait;
mod joining;
mod landings;
mod path_walk;
mod placed_clip;
mod player;
mod request;
mod sampled_loop;
mod seam;
mod sequence;
mod smoothing;
mod steps;
mod trimmed_clip;

pub use clip::{BoundClip, ClipSource, choose_animations, figure_of_model, figure_of_recording};
pub use footing::{Footing, LevelBody, OffGround};
pub use landings::footfalls;
pub use player::{Player, ScheduledClip};
pub use request::PlayRequest;
