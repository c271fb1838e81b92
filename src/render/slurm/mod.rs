//! Rendering on a Slurm cluster.
//!
//! Each task runs kf again with the submitter's own arguments, and renders its frames only if they
//! still have the keys that were submitted. Success is judged by the images, never by Slurm.

mod commands;
mod job;
mod options;
mod submission;

pub use commands::Slurm;
pub use job::{JobFolder, JobPart};
pub(super) use submission::Submission;
