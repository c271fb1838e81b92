//! Pipes the images to ffmpeg. Its own name patterns trip on odd names and on stale files.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::ImageStore;
use crate::files::move_whole;
use crate::frames::Frame;
use crate::interrupt;
use crate::process::Process;

/// Players want 4:2:0, which needs even sizes. The colours must be converted as well as tagged.
const FOR_BROWSERS: &str = "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:\
                            out_range=tv:flags=accurate_rnd+full_chroma_int,format=yuv420p \
                            -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 \
                            -color_range tv";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Container {
    Mp4,
    WebM,
    Gif,
    Apng,
}

/// A path whose extension names a kind of video.
#[derive(Clone, Debug)]
pub struct VideoPath {
    pub path: PathBuf,
    container: Container,
}

impl FromStr for VideoPath {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let container = match text
            .rsplit_once('.')
            .map(|(_, extension)| extension.to_ascii_lowercase())
            .as_deref()
        {
            Some("mp4") => Container::Mp4,
            Some("webm") => Container::WebM,
            Some("gif") => Container::Gif,
            Some("apng") => Container::Apng,
            _ => return Err("end it in .mp4, .webm, .gif or .apng".into()),
        };
        Ok(Self { path: text.into(), container })
    }
}

impl VideoPath {
    /// GIF counts in hundredths of a second, and browsers slow down anything under two.
    pub fn is_too_fast(&self, fps: f64) -> bool {
        self.container == Container::Gif && fps > 50.0
    }
}

pub struct Video {
    pub ffmpeg: PathBuf,
    pub target: VideoPath,
}

impl Video {
    /// Replaces the video only once the new one is known to hold every frame.
    pub fn encode(&self, images: &ImageStore, frames: &[Frame]) -> Result<()> {
        let (folder, fps) = (images.staging.path(), images.plan.project.timeline().timing.fps);
        let encoded =
            self.encode_in(folder, fps, frames.iter().map(|&frame| images.read(frame)))?;
        let wanted = frames.len();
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
        let mut png = Vec::new();
        png::Encoder::new(&mut png, 16, 16).write_header()?.write_image_data(&[0; 256])?;
        let trial = self.encode_in(folder, 24.0, [&png].into_iter().map(|png| Ok(png.clone())));
        // One that fails without a word may yet do better with real frames.
        let is_silent = fs::metadata(folder.join("log")).is_ok_and(|log| log.len() == 0);
        interrupt::check()?;
        trial.map(drop).or_else(|error| if is_silent { Ok(()) } else { Err(error) })
    }

    /// Writes `video` in `folder`, and returns how many frames ffmpeg says that it has.
    fn encode_in(
        &self,
        folder: &Path,
        fps: f64,
        pngs: impl Iterator<Item = Result<Vec<u8>>> + Clone,
    ) -> Result<usize> {
        let options = match self.target.container {
            Container::Mp4 => {
                format!("{FOR_BROWSERS} -c:v libx264 -crf 17 -movflags +faststart -f mp4")
            }
            Container::WebM => format!(
                "{FOR_BROWSERS} -c:v libvpx-vp9 -crf 24 -b:v 0 -row-mt 1 -cpu-used 2 -f webm"
            ),
            Container::Apng => "-plays 0 -f apng".into(),
            Container::Gif => {
                // In a single pass, ffmpeg would hold every frame in memory until it had the palette.
                self.run(
                    folder,
                    fps,
                    pngs.clone(),
                    "-vf palettegen -update 1 -f image2 palette.png",
                )?;
                "-i palette.png -lavfi paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle \
                 -loop 0 -f gif"
                    .into()
            }
        };
        self.run(folder, fps, pngs, &format!("{options} video"))
    }

    fn run(
        &self,
        folder: &Path,
        fps: f64,
        pngs: impl Iterator<Item = Result<Vec<u8>>>,
        options: &str,
    ) -> Result<usize> {
        let input = format!(
            "-y -v error -nostats -progress progress -f image2pipe -framerate {fps} -c:v png -i -"
        );
        let mut command = Command::new(&self.ffmpeg);
        command.args(input.split(' ').chain(options.split(' '))).current_dir(folder);
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(File::create(folder.join("log"))?);
        let _ = fs::remove_file(folder.join("progress"));
        let encoder = Process::start(&mut command).context("cannot start ffmpeg")?;

        let mut pipe = encoder.input().context("ffmpeg has no input")?;
        for png in pngs {
            // If ffmpeg has stopped reading, its log says why.
            if pipe.write_all(&png?).is_err() {
                break;
            }
        }
        drop(pipe);
        let status = encoder.wait(Duration::MAX).context("ffmpeg never ended")?;
        let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap_or_default();
        // It can report a full disk and still exit with 0.
        let log = read("log");
        let complains = ["error", "no space"].iter().any(|word| log.to_lowercase().contains(word));
        ensure!(status.success() && !complains, "ffmpeg failed ({status}): {}", log.trim());
        let count = |line: &str| line.strip_prefix("frame=")?.trim().parse().ok();
        Ok(read("progress").lines().rev().find_map(count).unwrap_or(0))
    }
}
