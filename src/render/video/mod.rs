//! Pipes finished pictures to ffmpeg. No name or text of the user's is in its arguments.

mod container;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::ffmpeg::{Ffmpeg, log_in};
use super::footage::Footage;
use super::sound::{self, SOUNDTRACK};
use crate::diagnostic::{Diagnostic, Report};
use crate::files::move_whole;
use crate::frames::Frame;
use crate::interrupt;
use crate::picture::{Depth, Layout, Picture};
use crate::project::Film;
pub use container::VideoPath;
use container::{Container, palette_options};

/// The most pictures to compose at once. ffmpeg is the slower side.
const MOST_AHEAD: usize = 8;

pub struct Video {
    pub ffmpeg: PathBuf,
    pub target: VideoPath,
    /// From 1 to 100.
    pub quality: Option<u8>,
}

/// Pictures to encode.
struct Input<'a> {
    layout: Layout,
    fps: f64,
    frames: &'a [Frame],
    picture: &'a (dyn Fn(Frame) -> Result<Picture> + Sync),
    progress: &'a dyn Fn(usize),
}

impl Video {
    pub fn notes(&self, film: &Film) -> Report {
        let (container, mut notes) = (self.target.container, Report::default());
        // GIF counts in hundredths of a second, and browsers slow down anything under two.
        if container == Container::Gif && film.timing().fps > 50.0 {
            notes.push(
                Diagnostic::warning("browsers play a GIF of more than 50 frames a second slowly")
                    .help("use `--fps 50`, or write .mp4, .webm or .apng"),
            );
        }
        if container.sound_options().is_none() && sound::has_sound(film) {
            notes.push(
                Diagnostic::warning("a GIF or an APNG holds no sound, so AUDIO is left out")
                    .help("write .mp4, .webm or .mov"),
            );
        }
        notes
    }

    /// Leaves the sound of `frames` in `folder`, for encoding there.
    pub fn mix_sound(&self, film: &Film, frames: &[Frame], folder: &Path) -> Result<()> {
        let is_wanted = self.target.container.sound_options().is_some() && sound::has_sound(film);
        if is_wanted { sound::mix(film, frames, &self.ffmpeg, folder) } else { Ok(()) }
    }

    /// Replaces the video only once the new one is known to hold every frame.
    pub fn encode(&self, footage: &Footage<'_>, progress: &dyn Fn(usize)) -> Result<()> {
        let (folder, layout) =
            (footage.store.scratch(), self.target.container.layout(footage.layout()?));
        let picture = |frame| footage.picture(frame, layout);
        let input = Input {
            layout,
            fps: footage.store.film.timing().fps,
            frames: footage.frames,
            picture: &picture,
            progress,
        };
        let (encoded, wanted) = (self.encode_in(folder, &input, "")?, footage.frames.len());
        ensure!(
            encoded == wanted,
            "ffmpeg encoded {encoded} frames of {wanted}, so the video is discarded"
        );
        let target = &self.target.path;
        move_whole(&folder.join("video"), target)
            .with_context(|| format!("cannot write {}", target.display()))
    }

    /// Encodes one small picture, to find a missing encoder before hours go into rendering.
    pub fn try_out(&self, folder: &Path) -> Result<()> {
        let layout = Layout::plain(16, 16);
        let input = Input {
            layout,
            fps: 24.0,
            frames: &[Frame(1)],
            picture: &|_| Ok(Picture::blank(layout)),
            progress: &|_| (),
        };
        let trial = self.encode_in(folder, &input, "-t 0.1");
        // One that fails without a word may yet do better with real frames.
        let is_silent = fs::metadata(log_in(folder)).is_ok_and(|log| log.len() == 0);
        interrupt::check()?;
        trial.map(drop).or_else(|error| if is_silent { Ok(()) } else { Err(error) })
    }

    /// Writes `video` in `folder`, and returns how many frames ffmpeg says that it has.
    fn encode_in(&self, folder: &Path, input: &Input<'_>, more: &str) -> Result<usize> {
        let container = self.target.container;
        if container == Container::Gif {
            // In a single pass, ffmpeg would hold every frame in memory until it had the palette.
            self.run(
                folder,
                &Input { progress: &|_| (), ..*input },
                &palette_options(self.quality),
            )?;
        }
        let sound = container.sound_options().filter(|_| folder.join(SOUNDTRACK).exists());
        let sound = sound
            .map(|options| format!("-ignore_length 1 -i {SOUNDTRACK} {options}"))
            .unwrap_or_default();
        self.run(
            folder,
            input,
            &format!(
                "{sound} {} {more} video",
                container.picture_options(input.layout.has_alpha, self.quality)
            ),
        )
    }

    fn run(&self, folder: &Path, input: &Input<'_>, options: &str) -> Result<usize> {
        let Input {
            layout: Layout { width, height, depth, has_alpha, .. },
            fps,
            frames,
            picture,
            progress,
        } = *input;
        let format = match (depth, has_alpha) {
            (Depth::Eight, false) => "rgb24",
            (Depth::Eight, true) => "rgba",
            (_, false) => "rgb48be",
            (_, true) => "rgba64be",
        };
        let arguments = format!(
            "-progress progress -f rawvideo -pixel_format {format} -video_size {width}x{height} -framerate {fps} -i - {options}"
        );
        let _ = fs::remove_file(folder.join("progress"));
        let ffmpeg = Ffmpeg::start(&self.ffmpeg, folder, arguments.split_whitespace())?;

        let mut pipe = ffmpeg.take_stdin()?;
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::sync_channel(0);
            scope.spawn(move || {
                let mut batches = frames.chunks(rayon::current_num_threads().min(MOST_AHEAD));
                batches.try_for_each(|batch| {
                    sender
                        .send(batch.par_iter().map(|&frame| picture(frame)).collect::<Vec<_>>())
                        .ok()
                })
            });
            for picture in receiver.into_iter().flatten() {
                // If ffmpeg has stopped reading, its log says why.
                if pipe.write_all(&picture?.bytes).is_err() {
                    break;
                }
                progress(1);
            }
            anyhow::Ok(())
        })?;
        drop(pipe);
        ffmpeg.finish(&["error", "no space"])?;
        let count = |line: &str| line.strip_prefix("frame=")?.trim().parse().ok();
        Ok(fs::read_to_string(folder.join("progress"))
            .unwrap_or_default()
            .lines()
            .rev()
            .find_map(count)
            .unwrap_or(0))
    }
}
