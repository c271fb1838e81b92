//! Encodes finished pictures with ffmpeg. No name or text of the user's is in its arguments.

mod format;
mod pass;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::sound::SOUNDTRACK;
use crate::files::move_whole;
use crate::frames::Frame;
use crate::interrupt;
use crate::picture::{LinearRgba, Picture, PixelLayout};
use crate::programs::log_in;
use crate::subtitles::to_web_vtt;
use crate::timeline::SubtitleTrack;
pub use format::VideoPath;
use format::{VideoFormat, palette_options};
pub use pass::Pictures;
use pass::{EncoderRun, run_pass};

/// The name of the video in its encoder's folder.
const VIDEO_FILE: &str = "video";

/// A video that the user has asked for.
#[derive(Clone)]
pub struct Video {
    pub ffmpeg: PathBuf,
    pub target: VideoPath,
    /// The quality from 1 to 100, if the user gave one.
    pub quality: Option<u8>,
}

/// Encodes the videos side by side, with the soundtrack if one is in `scratch`. Each replaces its file only
/// once all of them hold every frame.
pub fn encode_all(
    videos: &[Video],
    scratch: &Path,
    pictures: Pictures<'_>,
    subtitles: &[SubtitleTrack],
) -> Result<()> {
    let counts = encode_in(videos, scratch, pictures, subtitles, "")?;
    let wanted = pictures.frames.len();
    for encoded in counts {
        ensure!(
            encoded == wanted,
            "ffmpeg encoded {encoded} frames of {wanted}, so the video is discarded"
        );
    }
    for (index, video) in videos.iter().enumerate() {
        let target = &video.target.path;
        move_whole(&encoder_folder(scratch, index).join(VIDEO_FILE), target)
            .with_context(|| format!("cannot write {}", target.display()))?;
    }
    Ok(())
}

/// Writes each video in a folder of its own. Returns how many frames ffmpeg says that each has.
fn encode_in(
    videos: &[Video],
    scratch: &Path,
    pictures: Pictures<'_>,
    subtitles: &[SubtitleTrack],
    more_options: &str,
) -> Result<Vec<usize>> {
    let mut palette_runs = Vec::new();
    let mut runs = Vec::new();
    for (index, video) in videos.iter().enumerate() {
        let folder = encoder_folder(scratch, index);
        fs::create_dir_all(&folder)?;
        let layout = video.layout_for(pictures.layout);
        let streams = video.add_other_streams(&folder, scratch, subtitles)?;
        let picture_options = video.target.format.picture_options(layout.has_alpha, video.quality);
        let options = format!("{streams} {picture_options} {more_options} {VIDEO_FILE}");
        let run = EncoderRun { ffmpeg: &video.ffmpeg, folder, layout, options };
        // In a single pass, ffmpeg would hold every frame of a GIF in memory until it had the palette.
        if video.is_gif() {
            let options = palette_options(video.quality);
            palette_runs.push(EncoderRun { options, ..run.clone() });
        }
        runs.push(run);
    }

    if !palette_runs.is_empty() {
        run_pass(&palette_runs, Pictures { progress: &|_| (), ..pictures })?;
    }
    run_pass(&runs, pictures)
}

fn encoder_folder(scratch: &Path, video: usize) -> PathBuf {
    scratch.join(format!("encoder-{video}"))
}

impl Video {
    pub fn is_gif(&self) -> bool {
        self.target.format == VideoFormat::Gif
    }

    pub fn holds_sound(&self) -> bool {
        self.target.format.sound_options().is_some()
    }

    pub fn holds_subtitles(&self) -> bool {
        self.target.format.subtitle_codec().is_some()
    }

    /// The layout of the pictures that it is encoded from, for images of this layout.
    pub fn layout_for(&self, images: PixelLayout) -> PixelLayout {
        self.target.format.layout(images)
    }

    /// Encodes one small picture, to find a missing encoder before hours go into rendering.
    pub fn try_out(&self, scratch: &Path) -> Result<()> {
        let layout = PixelLayout::plain(16, 16);
        let pictures = Pictures {
            layout,
            fps: 24.0,
            frames: &[Frame(1)],
            picture_of: &|_| Ok(Picture::blank(layout)),
            backdrop_of: &|_| LinearRgba::ZERO,
            progress: &|_| (),
        };
        let trial = encode_in(std::slice::from_ref(self), scratch, pictures, &[], "-t 0.1");
        interrupt::check()?;

        // An ffmpeg that fails without a word may yet do better with real frames.
        let is_silent =
            fs::metadata(log_in(&encoder_folder(scratch, 0))).is_ok_and(|log| log.len() == 0);
        match trial {
            Err(error) if !is_silent => Err(error),
            _ => Ok(()),
        }
    }

    /// Writes the subtitles in the encoder's `folder`. Returns the options that add them and the sound.
    fn add_other_streams(
        &self,
        folder: &Path,
        scratch: &Path,
        subtitles: &[SubtitleTrack],
    ) -> Result<String> {
        let format = self.target.format;
        let mut inputs = Vec::new();
        let mut options = Vec::new();
        if let Some(codec) = format.sound_options()
            && scratch.join(SOUNDTRACK).exists()
        {
            inputs.push(format!("-ignore_length 1 -i ../{SOUNDTRACK}"));
            options.push(codec.to_owned());
        }
        if let Some(codec) = format.subtitle_codec() {
            for (index, SubtitleTrack { language, cues }) in subtitles.iter().enumerate() {
                fs::write(folder.join(format!("{index}.vtt")), to_web_vtt(cues))?;
                inputs.push(format!("-i {index}.vtt"));
                options.push(format!(
                    "-c:s:{index} {codec} -disposition:s:{index} 0 -metadata:s:s:{index} language={language}"
                ));
            }
        }
        // By itself, ffmpeg would take only one stream of each kind.
        if !inputs.is_empty() {
            options.extend((0..=inputs.len()).map(|input| format!("-map {input}")));
        }
        Ok([inputs, options].concat().join(" "))
    }
}
