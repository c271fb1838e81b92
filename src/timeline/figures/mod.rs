//! Poses bones at one time. It evaluates no formulas.
//!
//! A bone's pose starts from its channels. Any recording or clip is added to that, any RETARGET is
//! blended over it, and IK comes last. The spaces are those of [`crate::skeleton`].

mod bone_poses;
mod channels;
mod looking;
mod retargeting;
mod solving;
mod state;

pub use solving::SolverGoal;
pub use state::FigureState;
