//! Inverse kinematics: turning a chain of bones so that its tip meets a target.
//!
//! Everything here is in *chain space*: the parent space of the chain's first bone, moved so that
//! the first joint is at the origin. A solve starts from the keyed pose and takes up to four steps,
//! each only if it is needed:
//!
//! 1. Bend the chain until its tip is as far from the root as the target is.
//! 2. Swing the root to the target, and twist it toward the pole.
//! 3. Where a hinge or a limit got in the way, descend on the remaining error.
//! 4. If that is trapped, descend from other starting poses, always the same ones, until one does
//!    as well as a map of the chain's reach says that any can.
//!
//! The first three are continuous in the target, which is what keeps motion free of flips.

mod bend;
mod chain;
mod descent;
mod detour;
mod freedom;
mod guess;
mod link;
mod reach;
mod solver;

pub use chain::{Goal, TOLERANCE};
pub use detour::{Solution, detours};
pub use link::Link;
pub use solver::ChainSolver;
