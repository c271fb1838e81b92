//! The sound that the page plays.

use std::fs;

use anyhow::Result;

use crate::files::Staging;
use crate::frames::Frame;
use crate::project::Film;
use crate::render::{find_program, sound};

/// The whole film's sound, as a WAV file.
pub fn soundtrack(film: &Film) -> Result<Vec<u8>> {
    let (ffmpeg, scratch) =
        (find_program("ffmpeg", None)?, Staging::new(&std::env::temp_dir(), "kf-sound-")?);
    sound::mix(film, &film.timing().all_frames().collect::<Vec<Frame>>(), &ffmpeg, scratch.path())?;
    Ok(fs::read(scratch.path().join(sound::SOUNDTRACK))?)
}
