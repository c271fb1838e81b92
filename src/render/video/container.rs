//! The kinds of video, and how ffmpeg is to make each.

use std::path::PathBuf;
use std::str::FromStr;

use crate::picture::{Depth, Layout};

/// The colours must be converted as well as tagged, and ProRes takes its tags from each frame.
const TO_BT709: &str = "scale=out_color_matrix=bt709:out_range=tv:flags=accurate_rnd+full_chroma_int,\
                        setparams=colorspace=bt709:color_primaries=bt709";
const TAGS: &str =
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Container {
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
    pub(super) container: Container,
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
            Some("mov") => Container::Mov,
            Some("gif") => Container::Gif,
            Some("apng") => Container::Apng,
            _ => return Err("end it in .mp4, .webm, .mov, .gif or .apng".into()),
        };
        Ok(Self { path: text.into(), container })
    }
}

impl VideoPath {
    /// Whether an output folder may have this name. Released scripts could use one that ends in `.mov`.
    pub fn may_be_folder(&self) -> bool {
        self.container == Container::Mov || self.path.is_dir()
    }
}

impl Container {
    /// What to hand ffmpeg, given what the images have.
    pub fn layout(self, images: Layout) -> Layout {
        let depth = if self == Self::Gif { Depth::Eight } else { images.depth.min(Depth::Sixteen) };
        Layout { depth, has_alpha: images.has_alpha && self != Self::Mp4, ..images }
    }

    /// `quality` is from 1 to 100. A GIF's options need the palette from [`palette_options`].
    pub fn picture_options(self, has_alpha: bool, quality: Option<u8>) -> String {
        // Colour that is kept for pairs of pixels needs even sizes.
        let pad = if has_alpha {
            "pad=ceil(iw/2)*2:ceil(ih/2)*2:color=black@0"
        } else {
            "pad=ceil(iw/2)*2:ceil(ih/2)*2"
        };
        let paired = |format: &str| format!("-vf {pad},{TO_BT709},format={format} {TAGS}");
        let loss = quality.map(|quality| 100 - u32::from(quality));
        match self {
            // At 0, H.264 is lossless, in a profile that few players know.
            Self::Mp4 => format!("{} -c:v libx264 -crf {} -movflags +faststart -f mp4", paired("yuv420p"), loss.map_or(17, |loss| 1 + loss / 2)),
            Self::WebM => format!(
                "{} -c:v libvpx-vp9 -crf {} -b:v 0 -row-mt 1 -cpu-used 2 -f webm",
                paired(if has_alpha { "yuva420p" } else { "yuv420p" }),
                loss.map_or(24, |loss| loss * 63 / 99)
            ),
            Self::Mov if has_alpha => {
                let profile = if quality > Some(90) { "4444xq" } else { "4444" };
                format!("-vf {TO_BT709},format=yuva444p10le {TAGS} -c:v prores_ks -profile:v {profile} -vendor apl0 -f mov")
            }
            Self::Mov => {
                let profile = ["hq", "standard", "lt", "proxy"][loss.unwrap_or(0) as usize / 25];
                format!("{} -c:v prores_ks -profile:v {profile} -vendor apl0 -f mov", paired("yuv422p10le"))
            }
            Self::Gif => "-i palette.png -lavfi paletteuse=dither=bayer:bayer_scale=4:diff_mode=rectangle -loop 0 -f gif".into(),
            Self::Apng => "-plays 0 -f apng".into(),
        }
    }

    /// `None` if it holds no sound.
    pub fn sound_options(self) -> Option<&'static str> {
        match self {
            Self::Mp4 => Some("-c:a aac -b:a 192k"),
            Self::WebM => Some("-c:a libopus -b:a 160k"),
            Self::Mov => Some("-c:a pcm_s24le"),
            Self::Gif | Self::Apng => None,
        }
    }
}

pub fn palette_options(quality: Option<u8>) -> String {
    let colours = quality.map_or(256, |quality| (256 * u32::from(quality) / 100).max(4));
    format!("-vf palettegen=max_colors={colours} -update 1 -f image2 palette.png")
}
