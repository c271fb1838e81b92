//! The kinds of image file that povray makes for kf.
//!
//! Each kind can carry a *note*: a text of kf's own, which other programs pass over.

use super::{exr, png, ppm};

/// A kind of image file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ImageFormat {
    #[default]
    Png,
    Exr,
    /// kf asks for this only where the image goes into another.
    Ppm,
}

impl ImageFormat {
    /// The format that a file's first bytes announce. Anything unknown is taken for a PNG.
    pub fn of(bytes: &[u8]) -> Self {
        if bytes.starts_with(exr::SIGNATURE) {
            Self::Exr
        } else if bytes.starts_with(ppm::SIGNATURE) {
            Self::Ppm
        } else {
            Self::Png
        }
    }

    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::Exr => "exr",
            Self::Ppm => "ppm",
        }
    }

    /// Whether `bytes` are a file of this format, through to its end.
    pub fn is_whole(self, bytes: &[u8]) -> bool {
        match self {
            Self::Png => png::is_whole(bytes),
            Self::Exr => exr::is_whole(bytes),
            Self::Ppm => ppm::is_whole(bytes),
        }
    }

    /// A copy of a whole file, with a note added.
    pub fn with_note(self, bytes: &[u8], note: &str) -> Vec<u8> {
        match self {
            Self::Png => png::with_note(bytes, note),
            Self::Exr => exr::with_note(bytes, note),
            Self::Ppm => ppm::with_note(bytes, note),
        }
    }

    /// Takes the note out of a file, which leaves the bytes that it had before.
    pub fn take_note(self, bytes: &mut Vec<u8>) -> Option<String> {
        match self {
            Self::Png => png::take_note(bytes),
            Self::Exr => exr::take_note(bytes),
            Self::Ppm => ppm::take_note(bytes),
        }
    }

    /// The part of a file without a note that its stamp's checksum covers. A PNG's last chunk is
    /// left out, as the note goes in before it.
    pub fn content(self, bytes: &[u8]) -> &[u8] {
        match self {
            Self::Png => bytes.strip_suffix(png::END).unwrap_or(bytes),
            Self::Exr | Self::Ppm => bytes,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::{Depth, LinearRgba, Picture, PixelLayout};

    fn encoded(depth: Depth) -> Vec<u8> {
        // An EXR of this height has several blocks of lines.
        let mut picture = Picture::blank(PixelLayout { depth, ..PixelLayout::plain(2, 40) });
        picture.write(1, 39, &[LinearRgba::new(1.0, 0.0, 1.0, 1.0)]);
        picture.encode().unwrap()
    }

    /// A file of each format, whose last pixel is magenta.
    fn files() -> [(ImageFormat, Vec<u8>); 3] {
        [
            (ImageFormat::Png, encoded(Depth::Eight)),
            (ImageFormat::Exr, encoded(Depth::Float)),
            (ImageFormat::Ppm, b"P6\n# POV-Ray\n1 1\n65535\n\xFF\xFF\0\0\xFF\xFF".to_vec()),
        ]
    }

    #[test]
    fn a_note_leaves_the_picture_readable_and_comes_out_again() {
        let note = "é, and long enough for several EXR attributes. ".repeat(20);
        for (format, original) in files() {
            let mut noted = format.with_note(&original, &note);
            assert_eq!(ImageFormat::of(&noted), format);
            assert!(format.is_whole(&noted), "{format:?}");

            let picture = Picture::decode(&noted).unwrap();
            let mut last = [LinearRgba::ZERO];
            picture.read(picture.layout.width - 1, picture.layout.height - 1, &mut last);
            assert_eq!(last, [LinearRgba::new(1.0, 0.0, 1.0, 1.0)], "{format:?}");

            assert_eq!(format.take_note(&mut noted).as_ref(), Some(&note));
            assert_eq!(noted, original);
        }
    }

    #[test]
    fn a_file_that_is_cut_short_anywhere_is_not_whole() {
        for (format, bytes) in files() {
            for length in 0..bytes.len() {
                assert!(!format.is_whole(&bytes[..length]), "{format:?} at {length}");
            }
        }
    }
}
