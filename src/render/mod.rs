//! From scenes to images and video, by way of povray and ffmpeg.
//!
//! Everything that a render makes is a [product](product::Product) in one graph:
//!
//! ```text
//! photons -> radiosity views -> radiosity -> sharp image, or blur samples -> blurred image
//! probe -> masks and plate -> sharp image, or blur samples
//! images -> sheet
//! images and sound -> video
//! ```
//!
//! The [plan] lists the products, the [store] keeps them and knows which are fresh, and the
//! [scheduler] makes the rest. It gives scenes to a [runner], and follows the other [recipes] itself.

mod blocks;
mod composer;
mod deliverables;
mod explain;
mod footage;
mod images;
mod ingredients;
mod insets;
mod key;
mod light_file;
mod memo;
mod observer;
mod plan;
mod povray;
mod product;
mod recipes;
mod run;
mod runner;
mod scheduler;
mod settings;
mod setup;
mod sheet;
pub mod slurm;
pub mod sound;
mod staleness;
mod store;
mod subtitle_tracks;
mod sweep;
#[cfg(test)]
mod tests;
mod video;
mod view;
mod workload;

pub use crate::programs::{Povray, find_povray, find_program};
pub use composer::{Composer, Overlays};
pub use deliverables::Deliverables;
pub use observer::{EndedImage, Observer, Progress, Silent};
pub use plan::{PlanOptions, fresh_run_id, notes};
pub use povray::{LoopFiles, Pool};
pub use run::{RenderRequest, Summary, dry_run, open, render, rough_cut, work_on_slurm_job};
pub use scheduler::{FileChanged, Finished, Scheduler};
pub use settings::{RenderSettings, Size, check_option, parse_memory};
pub use staleness::Reuse;
pub use store::Store;
pub use store::cleanup::remove_old_drafts;
pub use video::{Video, VideoPath};
pub use workload::Workload;
