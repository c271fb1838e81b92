//! Pipes the images to ffmpeg. Its own name patterns trip on odd names and on stale files.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::str::FromStr;

use anyhow::{Context, Result, ensure};

use super::{Images, TICK};
use crate::files::sibling_of;
use crate::{interrupt, platform};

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

/// Kills ffmpeg if it is abandoned.
struct Encoder(Child);

impl Drop for Encoder {
    fn drop(&mut self) {
        if matches!(self.0.try_wait(), Ok(None)) {
            platform::kill(&mut self.0);
            let _ = self.0.wait();
        }
    }
}

impl Video {
    /// Replaces the video only once the new one is known to hold every frame.
    pub fn encode(&self, images: &Images<'_>) -> Result<()> {
        let options = match self.target.container {
            Container::Mp4 => {
                format!("{FOR_BROWSERS} -c:v libx264 -crf 17 -movflags +faststart -f mp4")
            }
            Container::WebM => format!(
                "{FOR_BROWSERS} -c:v libvpx-vp9 -crf 24 -b:v 0 -row-mt 1 -cpu-used 2 -f webm"
            ),
            Container::Apng => "-plays 0 -f apng".into(),
            Container::Gif => {
                // In a single pass, ffmpeg would hold every frame in memory until it had the
                // palette.
                self.run(images, "-vf palettegen -update 1 -f image2 palette.png")?;
                "-i palette.png -lavfi paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle \
                 -loop 0 -f gif"
                    .into()
            }
        };
        let (encoded, wanted) =
            (self.run(images, &format!("{options} video"))?, images.output.frames.len());
        ensure!(
            encoded == wanted,
            "ffmpeg encoded {encoded} frames of {wanted}, so the video is discarded"
        );
        let target = &self.target.path;
        move_whole(&images.staging.path().join("video"), target)
            .with_context(|| format!("cannot write {}", target.display()))
    }

    /// Runs ffmpeg in the staging folder, and returns how many frames it says that it wrote.
    fn run(&self, images: &Images<'_>, options: &str) -> Result<usize> {
        let folder = images.staging.path();
        let fps = images.output.project.timeline().timing.fps;
        let input = format!(
            "-y -v error -nostats -progress progress -f image2pipe -framerate {fps} -c:v png -i -"
        );
        let mut command = Command::new(&self.ffmpeg);
        command.args(input.split(' ').chain(options.split(' '))).current_dir(folder);
        platform::supervise(
            command
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(File::create(folder.join("log"))?),
        );
        let mut encoder = Encoder(command.spawn().context("cannot start ffmpeg")?);

        let mut pipe = encoder.0.stdin.take().context("ffmpeg has no input")?;
        for &frame in images.output.frames {
            // If ffmpeg has stopped reading, its log says why.
            if pipe.write_all(&images.read(frame)?).is_err() {
                break;
            }
        }
        drop(pipe);
        let status = loop {
            interrupt::check()?;
            match encoder.0.try_wait()? {
                Some(status) => break status,
                None => std::thread::sleep(TICK),
            }
        };
        let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap_or_default();
        // It can report a full disk and still exit with 0.
        let log = read("log");
        let complains = ["error", "no space"].iter().any(|word| log.to_lowercase().contains(word));
        ensure!(status.success() && !complains, "ffmpeg failed ({status}): {}", log.trim());
        Ok(read("progress")
            .lines()
            .rev()
            .find_map(|line| line.strip_prefix("frame=")?.trim().parse().ok())
            .unwrap_or(0))
    }
}

fn move_whole(from: &Path, to: &Path) -> io::Result<()> {
    if fs::rename(from, to).is_ok() {
        return Ok(());
    }
    // It is on another disk.
    let mut copy = sibling_of(to)?;
    io::copy(&mut File::open(from)?, &mut copy)?;
    copy.persist(to)?;
    Ok(())
}
