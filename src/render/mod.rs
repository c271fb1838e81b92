//! From frames to images and video, by way of povray and ffmpeg.

mod batch;
mod driver;
mod image;
mod images;
mod loop_files;
mod messages;
mod plan;
mod pool;
mod povray;
mod program;
mod settings;
mod setup;
mod sheet;
mod sizing;
pub mod slurm;
mod video;

pub use image::{ImageKey, Stamp, read_stamped, stamped};
pub use images::Images;
pub use loop_files::LoopFiles;
pub use plan::{RenderPlan, fresh_nonce};
pub use pool::{Event, Pool, TICK};
pub use povray::Povray;
pub use program::find_program;
pub use settings::{Settings, Size, check_option, parse_memory};
pub use sheet::write_sheet;
pub use video::{Video, VideoPath};
