//! The kinds of video, and the options with which ffmpeg makes each.

use std::path::PathBuf;
use std::str::FromStr;

use crate::picture::{Depth, PixelLayout};

/// The colours must be converted as well as tagged. ProRes takes its tags from each frame, and so does
/// every codec from ffmpeg 7.1 on.
const TO_BT709: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,\
                        setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1";
const TAGS: &str =
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";
/// Formats that keep colour for pairs of pixels need even sizes.
const PAD_TO_EVEN: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum VideoFormat {
    Mp4,
    WebM,
    Mov,
    Gif,
    Apng,
}

/// A path whose extension names a kind of video.
#[derive(Clone, Debug)]
pub struct VideoPath {
    pub path: PathBuf,
    pub(super) format: VideoFormat,
}

impl FromStr for VideoPath {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let extension = text.rsplit_once('.').map_or("", |(_, extension)| extension);
        let format = match extension.to_ascii_lowercase().as_str() {
            "mp4" => VideoFormat::Mp4,
            "webm" => VideoFormat::WebM,
            "mov" => VideoFormat::Mov,
            "gif" => VideoFormat::Gif,
            "apng" => VideoFormat::Apng,
            _ => return Err("end it in .mp4, .webm, .mov, .gif or .apng".into()),
        };
        Ok(Self { path: text.into(), format })
    }
}

impl VideoPath {
    /// Whether an output folder may have this name. Released scripts could use one that ends in
    /// `.mov`.
    pub fn may_be_folder(&self) -> bool {
        self.format == VideoFormat::Mov || self.path.is_dir()
    }
}

impl VideoFormat {
    /// The layout of the pictures that ffmpeg is given, for images of this layout.
    pub fn layout(self, images: PixelLayout) -> PixelLayout {
        let depth = if self == Self::Gif { Depth::Eight } else { images.depth.min(Depth::Sixteen) };
        PixelLayout { depth, has_alpha: images.has_alpha && self != Self::Mp4, ..images }
    }

    /// `quality` is from 1 to 100. A GIF's options need the palette that [`palette_options`] makes.
    pub fn picture_options(self, has_alpha: bool, quality: Option<u8>) -> String {
        let loss = quality.map(|quality| 100 - u32::from(quality));
        match self {
            Self::Mp4 => {
                // At a CRF of 0, H.264 is lossless, in a profile that few players know.
                let crf = loss.map_or(17, |loss| 1 + loss / 2);
                let filters = subsampled("yuv420p", has_alpha);
                format!("{filters} -c:v libx264 -crf {crf} -movflags +faststart -f mp4")
            }
            Self::WebM => {
                let crf = loss.map_or(24, |loss| loss * 63 / 99);
                let filters = subsampled(if has_alpha { "yuva420p" } else { "yuv420p" }, has_alpha);
                format!("{filters} -c:v libvpx-vp9 -crf {crf} -b:v 0 -row-mt 1 -cpu-used 2 -f webm")
            }
            Self::Mov if has_alpha => {
                let profile = if quality > Some(90) { "4444xq" } else { "4444" };
                prores(&format!("-vf {TO_BT709},format=yuva444p10le {TAGS}"), profile)
            }
            Self::Mov => {
                let profile = ["hq", "standard", "lt", "proxy"][loss.unwrap_or(0) as usize / 25];
                prores(&subsampled("yuv422p10le", has_alpha), profile)
            }
            Self::Gif => {
                let dither = "dither=bayer:bayer_scale=4:diff_mode=rectangle";
                format!("-i palette.png -lavfi paletteuse={dither} -loop 0 -f gif")
            }
            Self::Apng => "-plays 0 -f apng".into(),
        }
    }

    /// Returns `None` if this kind of video holds no subtitle tracks.
    pub fn subtitle_codec(self) -> Option<&'static str> {
        match self {
            Self::Mp4 | Self::Mov => Some("mov_text"),
            Self::WebM => Some("copy"),
            Self::Gif | Self::Apng => None,
        }
    }

    /// Returns `None` if this kind of video holds no sound.
    pub fn sound_options(self) -> Option<&'static str> {
        match self {
            Self::Mp4 => Some("-c:a aac -b:a 192k"),
            Self::WebM => Some("-c:a libopus -b:a 160k"),
            Self::Mov => Some("-c:a pcm_s24le"),
            Self::Gif | Self::Apng => None,
        }
    }
}

/// The filters and tags for a pixel format that keeps colour for pairs of pixels.
fn subsampled(pixel_format: &str, has_alpha: bool) -> String {
    let padding_colour = if has_alpha { ":color=black@0" } else { "" };
    format!("-vf {PAD_TO_EVEN}{padding_colour},{TO_BT709},format={pixel_format} {TAGS}")
}

fn prores(filters: &str, profile: &str) -> String {
    format!("{filters} -c:v prores_ks -profile:v {profile} -vendor apl0 -f mov")
}

/// The options for a first pass over a GIF's frames, which finds its palette.
pub fn palette_options(quality: Option<u8>) -> String {
    let colours = quality.map_or(256, |quality| (256 * u32::from(quality) / 100).max(4));
    format!("-vf palettegen=max_colors={colours} -update 1 -f image2 palette.png")
}
