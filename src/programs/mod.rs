//! The outside programs: finding them, and what every run of povray has in common.

mod ffmpeg;
mod find;
mod povray;
mod povray_log;
mod povray_start;

pub use ffmpeg::{Ffmpeg, log_in};
pub use find::find_program;
pub use povray::{Povray, find_povray, is_gui};
pub use povray_log::{LogMessage, PovrayTimes, unwrapped_lines};
pub use povray_start::{LOG_FILE, gui_arguments, make_scratch};
