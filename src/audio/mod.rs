//! Sound files, which ffmpeg decodes.

mod decoded;
mod reading;

pub use decoded::DecodedSound;
pub use reading::{SAMPLE_RATE, failure_message};
