//! Sound files, which ffmpeg decodes, and what a DATA line can find in them.
//!
//! An analysis goes through the sound once, and keeps only a few numbers for each short slice of it.

mod analysis;
mod beats;
mod decoded;
mod loudness;
mod onsets;
mod reading;
mod spectrum;
mod tempo;

pub use analysis::{Analysis, Feature, analyse};
pub use decoded::DecodedSound;
pub use loudness::LoudnessOptions;
pub use reading::{SAMPLE_RATE, failure_message};
pub use spectrum::HIGHEST_FREQUENCY;
