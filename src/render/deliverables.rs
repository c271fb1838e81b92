//! The video and the contact sheet that the user asks for.

use std::path::{Path, PathBuf};

use super::composer::Overlays;
use super::sound::has_sound;
use super::video::Video;
use crate::diagnostic::{Diagnostic, Report};
use crate::project::Film;

/// GIF counts in hundredths of a second, and browsers slow down any frame shorter than two.
const FASTEST_GIF: f64 = 50.0;

/// What is to be made from the images. The default is nothing.
#[derive(Clone, Default)]
pub struct Deliverables {
    pub video: Option<Video>,
    pub sheet: Option<PathBuf>,
    pub overlays: Overlays,
}

impl Deliverables {
    /// The video's path and then the sheet's, as far as they are wanted.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let video = self.video.as_ref().map(|video| video.target.path.as_path());
        video.into_iter().chain(self.sheet.as_deref())
    }

    pub fn needs_sound(&self, film: &Film) -> bool {
        self.video.as_ref().is_some_and(Video::holds_sound) && has_sound(film)
    }

    /// Warnings about what the kind of video cannot show of the film.
    pub fn notes(&self, film: &Film) -> Report {
        let mut notes = Report::default();
        let Some(video) = &self.video else { return notes };
        if video.is_gif() && film.timing().fps > FASTEST_GIF {
            notes.push(
                Diagnostic::warning("browsers play a GIF of more than 50 frames a second slowly")
                    .help("use `--fps 50`, or write .mp4, .webm or .apng"),
            );
        }
        if !video.holds_sound() && has_sound(film) {
            notes.push(
                Diagnostic::warning("a GIF or an APNG holds no sound, so AUDIO is left out")
                    .help("write .mp4, .webm or .mov"),
            );
        }
        notes
    }
}
