//! Subtitles, in the SRT and WebVTT formats.

mod markup;
mod overlaps;
mod reader;
mod writer;

pub use reader::{LARGEST_FILE, read};
pub use writer::to_web_vtt;

/// Words that show for a while.
#[derive(Clone, Debug, PartialEq)]
pub struct Cue {
    /// In seconds.
    pub start: f64,
    pub end: f64,
    /// Plain text, which may have several lines.
    pub text: String,
}
