//! Numbered steps: a SOURCE such as `md_*.pov`, which has a scene of its own for each step.

mod list;
mod scenes;
mod setup;
mod unfinished;

pub use list::{StepFiles, find_steps, is_step_pattern, read_pattern};
pub use scenes::{StepScenes, bind_steps};
