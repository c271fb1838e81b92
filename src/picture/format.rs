//! The kinds of image file that povray makes for kf.

use anyhow::Result;

use super::{Picture, exr, png, ppm};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    #[default]
    Png,
    Exr,
    /// Only for the moments of a blurred frame.
    Ppm,
}

impl Format {
    pub fn of(bytes: &[u8]) -> Self {
        let known = [(Self::Exr, exr::SIGNATURE), (Self::Ppm, ppm::SIGNATURE)];
        known
            .into_iter()
            .find(|(_, signature)| bytes.starts_with(signature))
            .map_or(Self::Png, |(format, _)| format)
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Exr => "exr",
            Self::Ppm => "ppm",
        }
    }

    /// Whether `bytes` are such a file, through to its end.
    pub fn is_whole(self, bytes: &[u8]) -> bool {
        match self {
            Self::Png => png::is_whole(bytes),
            Self::Exr => exr::is_whole(bytes),
            Self::Ppm => ppm::is_whole(bytes),
        }
    }

    /// A copy of a whole file, with a note that other programs pass over.
    pub fn with_note(self, bytes: &[u8], note: &str) -> Vec<u8> {
        match self {
            Self::Png => png::with_note(bytes, note),
            Self::Exr => exr::with_note(bytes, note),
            Self::Ppm => ppm::with_note(bytes, note),
        }
    }

    /// Takes the note out again.
    pub fn take_note(self, bytes: &mut Vec<u8>) -> Option<String> {
        match self {
            Self::Png => png::take_note(bytes),
            Self::Exr => exr::take_note(bytes),
            Self::Ppm => ppm::take_note(bytes),
        }
    }

    /// The bytes that stay the same when a note is added.
    pub fn content(self, bytes: &[u8]) -> &[u8] {
        bytes.strip_suffix(png::END).filter(|_| self == Self::Png).unwrap_or(bytes)
    }
}

impl Picture {
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        match Format::of(bytes) {
            Format::Png => png::decode(bytes),
            Format::Exr => exr::decode(bytes),
            Format::Ppm => ppm::decode(bytes),
        }
    }

    /// As an EXR if its samples are floats, and otherwise as a PNG.
    pub fn encode(&self) -> Result<Vec<u8>> {
        if self.layout.depth == super::Depth::Float { exr::encode(self) } else { png::encode(self) }
    }
}
