//! The videos and the contact sheet that the user asks for.

use std::path::{Path, PathBuf};

use super::composer::Overlays;
use super::sound::has_sound;
use super::subtitle_tracks::languages_of;
use super::video::Video;
use crate::diagnostic::{Diagnostic, Report};
use crate::project::Film;

/// GIF counts in hundredths of a second, and browsers slow down any frame shorter than two.
const FASTEST_GIF: f64 = 50.0;

/// What is to be made from the images. The default is nothing.
#[derive(Clone, Default)]
pub struct Deliverables {
    pub videos: Vec<Video>,
    pub sheet: Option<PathBuf>,
    pub overlays: Overlays,
}

impl Deliverables {
    /// The videos' paths and then the sheet's, as far as they are wanted.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let videos = self.videos.iter().map(|video| video.target.path.as_path());
        videos.chain(self.sheet.as_deref())
    }

    pub fn needs_sound(&self, film: &Film) -> bool {
        self.videos.iter().any(Video::holds_sound) && has_sound(film)
    }

    /// Warnings about what the kind of video cannot show of the film.
    pub fn notes(&self, film: &Film) -> Report {
        let mut notes = Report::default();
        if self.videos.iter().any(Video::is_gif) && film.timing().fps > FASTEST_GIF {
            notes.push(
                Diagnostic::warning("browsers play a GIF of more than 50 frames a second slowly")
                    .help("use `--fps 50`, or write .mp4, .webm or .apng"),
            );
        }
        if !self.videos.iter().all(Video::holds_sound) && has_sound(film) {
            notes.push(
                Diagnostic::warning("a GIF or an APNG holds no sound, so AUDIO is left out")
                    .help("write .mp4, .webm or .mov"),
            );
        }
        if !self.videos.iter().all(Video::holds_subtitles) && !languages_of(film).is_empty() {
            notes.push(
                Diagnostic::warning(
                    "a GIF or an APNG holds no subtitle track, so that is left out",
                )
                .help("without `track`, SUBTITLES are drawn on the picture"),
            );
        }
        notes
    }
}
