//! The sound that the page plays.

use std::path::Path;
use std::{env, fs};

use anyhow::Result;

use crate::files::Staging;
use crate::frames::Frame;
use crate::project::Film;
use crate::render::{find_program, sound};

/// The whole film's sound, as a WAV file.
pub fn soundtrack(film: &Film, ffmpeg: Option<&Path>) -> Result<Vec<u8>> {
    let ffmpeg = find_program("ffmpeg", ffmpeg)?;
    let scratch = Staging::new(&env::temp_dir(), "kf-sound-")?;
    let frames: Vec<Frame> = film.timing().all_frames().collect();
    sound::mix(film, &frames, &ffmpeg, scratch.path())?;
    Ok(fs::read(scratch.path().join(sound::SOUNDTRACK))?)
}
