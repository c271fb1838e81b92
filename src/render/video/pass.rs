//! One pass through a film's pictures, which pipes each to one or more runs of ffmpeg.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ChildStdin;
use std::sync::mpsc;
use std::{fs, thread};

use anyhow::Result;
use rayon::prelude::*;

use crate::frames::Frame;
use crate::picture::{Depth, LinearRgba, Picture, PixelLayout};
use crate::programs::Ffmpeg;

/// The most pictures to compose at once. ffmpeg is the slower side.
const MOST_AHEAD: usize = 8;
const PROGRESS_FILE: &str = "progress";

/// The pictures to encode.
#[derive(Clone, Copy)]
pub struct Pictures<'a> {
    /// This has as much depth and alpha as any of the videos takes.
    pub layout: PixelLayout,
    pub fps: f64,
    pub frames: &'a [Frame],
    pub picture_of: &'a (dyn Fn(Frame) -> Result<Picture> + Sync),
    /// What a frame is laid on, for a video that has no alpha.
    pub backdrop_of: &'a (dyn Fn(Frame) -> LinearRgba + Sync),
    /// This is told of each picture that ffmpeg has taken.
    pub progress: &'a dyn Fn(usize),
}

#[derive(Clone)]
pub struct EncoderRun<'a> {
    pub ffmpeg: &'a Path,
    pub folder: PathBuf,
    /// The layout of the pictures that it takes.
    pub layout: PixelLayout,
    /// Its arguments after that input, between blanks.
    pub options: String,
}

/// Returns how many frames each run says that it has written.
pub fn run_pass(runs: &[EncoderRun<'_>], pictures: Pictures<'_>) -> Result<Vec<usize>> {
    let mut encoders = Vec::new();
    let mut pipes = Vec::new();
    for run in runs {
        let encoder = run.start(pictures.fps)?;
        pipes.push(encoder.take_stdin()?);
        encoders.push(encoder);
    }
    let layouts: Vec<PixelLayout> = runs.iter().map(|run| run.layout).collect();
    pipe_pictures(pictures, &layouts, pipes)?;

    for encoder in encoders {
        encoder.finish(&["error", "no space"])?;
    }
    Ok(runs.iter().map(EncoderRun::frames_written).collect())
}

impl EncoderRun<'_> {
    fn start(&self, fps: f64) -> Result<Ffmpeg> {
        let PixelLayout { width, height, .. } = self.layout;
        let arguments = format!(
            "-progress {PROGRESS_FILE} -f rawvideo -pixel_format {} -video_size {width}x{height} \
             -framerate {fps} -i - {}",
            raw_pixel_format(self.layout),
            self.options
        );
        // An earlier pass may have left one.
        let _ = fs::remove_file(self.folder.join(PROGRESS_FILE));
        Ffmpeg::start(self.ffmpeg, &self.folder, arguments.split_whitespace())
    }

    fn frames_written(&self) -> usize {
        let progress = fs::read_to_string(self.folder.join(PROGRESS_FILE)).unwrap_or_default();
        let counts = progress.lines().filter_map(|line| line.strip_prefix("frame="));
        counts.rev().find_map(|count| count.trim().parse().ok()).unwrap_or(0)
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
fn pipe_pictures(
    pictures: Pictures<'_>,
    layouts: &[PixelLayout],
    mut pipes: Vec<ChildStdin>,
) -> Result<()> {
    let Pictures { frames, picture_of, backdrop_of, progress, .. } = pictures;
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::sync_channel::<Vec<Result<Vec<Picture>>>>(0);
        scope.spawn(move || {
            for batch in frames.chunks(rayon::current_num_threads().min(MOST_AHEAD)) {
                let composed = batch.par_iter().map(|&frame| {
                    Ok(in_each_layout(picture_of(frame)?, backdrop_of(frame), layouts))
                });
                if sender.send(composed.collect()).is_err() {
                    break;
                }
            }
        });

        for copies in receiver.into_iter().flatten() {
            for (pipe, picture) in pipes.iter_mut().zip(copies?) {
                // If ffmpeg has stopped reading, its log says why.
                if pipe.write_all(&picture.bytes).is_err() {
                    return Ok(());
                }
            }
            progress(1);
        }
        Ok(())
    })
}

fn in_each_layout(picture: Picture, backdrop: LinearRgba, layouts: &[PixelLayout]) -> Vec<Picture> {
    let mut copies = Vec::new();
    for (copy, &layout) in std::iter::repeat_n(picture, layouts.len()).zip(layouts) {
        let backdrop = if layout.has_alpha { LinearRgba::ZERO } else { backdrop };
        copies.push(Picture::mix(vec![(copy, 1.0)], backdrop, layout));
    }
    copies
}
