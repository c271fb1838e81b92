//! From scenes to images and video, by way of povray and ffmpeg.

mod blur;
mod composer;
mod explain;
mod ffmpeg;
mod film_store;
mod footage;
mod key;
mod light;
mod plan;
mod povray;
mod program;
mod release_key;
mod renderer;
mod run;
mod settings;
mod sheet;
pub mod slurm;
pub mod sound;
mod stamp;
mod store;
mod video;

pub use composer::{Composer, Overlays};
pub use film_store::{FilmStore, Planner};
pub use key::ImageKey;
pub use plan::{RenderPlan, fresh_run_id};
pub use povray::{LoopFiles, Povray, find_povray};
pub use program::find_program;
pub use renderer::{FileChanged, Finished, Renderer};
pub use run::{Observer, RenderRequest, Summary, render, rough_cut, work_on_slurm_job};
pub use settings::{Settings, Size, check_option, parse_memory};
pub use store::ImageStore;
pub use video::{Video, VideoPath};
