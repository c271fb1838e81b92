//! Pipes finished pictures to ffmpeg. No name or text of the user's is in its arguments.

mod container;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ChildStdin;
use std::sync::mpsc;
use std::{fs, thread};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

use super::sound::SOUNDTRACK;
use crate::files::move_whole;
use crate::frames::Frame;
use crate::interrupt;
use crate::picture::{Depth, Picture, PixelLayout};
use crate::programs::{Ffmpeg, log_in};
pub use container::VideoPath;
use container::{VideoFormat, palette_options};

/// The most pictures to compose at once. ffmpeg is the slower side.
const MOST_AHEAD: usize = 8;
/// The names of ffmpeg's files in the scratch folder.
const VIDEO_FILE: &str = "video";
const PROGRESS_FILE: &str = "progress";

/// A video that the user has asked for.
#[derive(Clone)]
pub struct Video {
    pub ffmpeg: PathBuf,
    pub target: VideoPath,
    /// The quality from 1 to 100, if the user gave one.
    pub quality: Option<u8>,
}

/// The pictures to encode.
#[derive(Clone, Copy)]
pub struct Pictures<'a> {
    pub layout: PixelLayout,
    pub fps: f64,
    pub frames: &'a [Frame],
    pub picture_of: &'a (dyn Fn(Frame) -> Result<Picture> + Sync),
    /// This is told of each picture that ffmpeg has taken.
    pub progress: &'a dyn Fn(usize),
}

impl Video {
    pub fn is_gif(&self) -> bool {
        self.target.container == VideoFormat::Gif
    }

    pub fn holds_sound(&self) -> bool {
        self.target.container.sound_options().is_some()
    }

    /// The layout of the pictures that it is encoded from, for images of this layout.
    pub fn layout_for(&self, images: PixelLayout) -> PixelLayout {
        self.target.container.layout(images)
    }

    /// Encodes in `folder`, and replaces the video only once the new one holds every frame.
    pub fn encode(&self, folder: &Path, pictures: Pictures<'_>) -> Result<()> {
        let encoded = self.encode_in(folder, pictures, "")?;
        let wanted = pictures.frames.len();
        ensure!(
            encoded == wanted,
            "ffmpeg encoded {encoded} frames of {wanted}, so the video is discarded"
        );
        let target = &self.target.path;
        move_whole(&folder.join(VIDEO_FILE), target)
            .with_context(|| format!("cannot write {}", target.display()))
    }

    /// Encodes one small picture, to find a missing encoder before hours go into rendering.
    pub fn try_out(&self, folder: &Path) -> Result<()> {
        let layout = PixelLayout::plain(16, 16);
        let pictures = Pictures {
            layout,
            fps: 24.0,
            frames: &[Frame(1)],
            picture_of: &|_| Ok(Picture::blank(layout)),
            progress: &|_| (),
        };
        let trial = self.encode_in(folder, pictures, "-t 0.1");
        interrupt::check()?;

        // An ffmpeg that fails without a word may yet do better with real frames.
        let is_silent = fs::metadata(log_in(folder)).is_ok_and(|log| log.len() == 0);
        match trial {
            Err(error) if !is_silent => Err(error),
            _ => Ok(()),
        }
    }

    /// Writes the video in `folder`, with the soundtrack if one is there. Returns how many frames
    /// ffmpeg says that it has.
    fn encode_in(
        &self,
        folder: &Path,
        pictures: Pictures<'_>,
        more_options: &str,
    ) -> Result<usize> {
        let container = self.target.container;
        if container == VideoFormat::Gif {
            // In a single pass, ffmpeg would hold every frame in memory until it had the palette.
            let without_progress = Pictures { progress: &|_| (), ..pictures };
            self.run_ffmpeg(folder, without_progress, &palette_options(self.quality))?;
        }

        let sound_options = match container.sound_options() {
            Some(codec) if folder.join(SOUNDTRACK).exists() => {
                format!("-ignore_length 1 -i {SOUNDTRACK} {codec}")
            }
            _ => String::new(),
        };
        let picture_options = container.picture_options(pictures.layout.has_alpha, self.quality);
        let options = format!("{sound_options} {picture_options} {more_options} {VIDEO_FILE}");
        self.run_ffmpeg(folder, pictures, &options)
    }

    /// Returns how many frames ffmpeg says that it has written.
    fn run_ffmpeg(&self, folder: &Path, pictures: Pictures<'_>, options: &str) -> Result<usize> {
        let PixelLayout { width, height, .. } = pictures.layout;
        let arguments = format!(
            "-progress {PROGRESS_FILE} -f rawvideo -pixel_format {} -video_size {width}x{height} \
             -framerate {} -i - {options}",
            raw_pixel_format(pictures.layout),
            pictures.fps
        );
        // An earlier pass may have left one.
        let _ = fs::remove_file(folder.join(PROGRESS_FILE));
        let ffmpeg = Ffmpeg::start(&self.ffmpeg, folder, arguments.split_whitespace())?;
        pipe_pictures(pictures, ffmpeg.take_stdin()?)?;
        ffmpeg.finish(&["error", "no space"])?;

        let progress = fs::read_to_string(folder.join(PROGRESS_FILE)).unwrap_or_default();
        let counts = progress.lines().filter_map(|line| line.strip_prefix("frame="));
        Ok(counts.rev().find_map(|count| count.trim().parse().ok()).unwrap_or(0))
    }
}

fn raw_pixel_format(layout: PixelLayout) -> &'static str {
    match (layout.depth, layout.has_alpha) {
        (Depth::Eight, false) => "rgb24",
        (Depth::Eight, true) => "rgba",
        (_, false) => "rgb48be",
        (_, true) => "rgba64be",
    }
}

/// Composes the next few pictures on other threads while this one writes to ffmpeg.
fn pipe_pictures(pictures: Pictures<'_>, mut pipe: ChildStdin) -> Result<()> {
    let Pictures { frames, picture_of, progress, .. } = pictures;
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel::<Vec<Result<Picture>>>(0);
        scope.spawn(move || {
            for batch in frames.chunks(rayon::current_num_threads().min(MOST_AHEAD)) {
                let composed = batch.par_iter().map(|&frame| picture_of(frame)).collect();
                if sender.send(composed).is_err() {
                    break;
                }
            }
        });

        for picture in receiver.into_iter().flatten() {
            // If ffmpeg has stopped reading, its log says why.
            if pipe.write_all(&picture?.bytes).is_err() {
                break;
            }
            progress(1);
        }
        Ok(())
    })
}
