//! Pictures in memory, and what is done to them between povray and a video.
//!
//! A picture keeps its samples as its file had them, so one that nothing touches passes through
//! unchanged. All arithmetic is on [`LinearRgba`].

mod anchor;
mod callout;
mod canvas;
mod colour;
mod colour_scale;
mod exr;
mod font;
mod format;
mod glow;
mod grade;
mod layout;
mod lettering;
mod mix;
mod png;
mod ppm;
mod samples;
mod shaping;
mod transfer;

use anyhow::Result;

pub use anchor::{Anchor, room_in};
pub use callout::Callout;
pub use canvas::Canvas;
pub use colour::Colour;
pub use colour_scale::ColourScale;
pub use font::Font;
pub use format::ImageFormat;
pub use grade::{Grade, Tone};
pub use layout::{Depth, PixelLayout};
pub use lettering::{Lettering, draw_text, text_width};
pub use mix::Exposure;
pub use samples::LinearRgba;
pub use transfer::Transfer;

/// An image's pixels.
#[derive(Clone, Debug)]
pub struct Picture {
    pub layout: PixelLayout,
    pub bytes: Vec<u8>,
}

impl Picture {
    /// A black picture, which is also clear if it has alpha.
    pub fn blank(layout: PixelLayout) -> Self {
        Self { layout, bytes: vec![0; layout.total_bytes()] }
    }

    /// Reads an image file of any [`ImageFormat`].
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        match ImageFormat::of(bytes) {
            ImageFormat::Png => png::decode(bytes),
            ImageFormat::Exr => exr::decode(bytes),
            ImageFormat::Ppm => ppm::decode(bytes),
        }
    }

    /// Makes an EXR file if the samples are floats, and otherwise a PNG file.
    pub fn encode(&self) -> Result<Vec<u8>> {
        match self.layout.depth {
            Depth::Float => exr::encode(self),
            Depth::Eight | Depth::Sixteen => png::encode(self),
        }
    }

    /// Makes a file of the same format as the `original`, from which its samples came.
    pub fn encode_like(&self, original: &[u8]) -> Result<Vec<u8>> {
        match ImageFormat::of(original) {
            ImageFormat::Ppm => Ok(ppm::encode(self)),
            ImageFormat::Png | ImageFormat::Exr => self.encode(),
        }
    }

    /// Fills `colours` from the pixels that start at `column` of `row`.
    pub fn read(&self, column: usize, row: usize, colours: &mut [LinearRgba]) {
        let start = self.layout.offset(column, row);
        samples::decode(self.layout, &self.bytes[start..], colours);
    }

    /// Sets the pixels that start at `column` of `row`. A picture without alpha takes `colours` as
    /// they look over black.
    pub fn write(&mut self, column: usize, row: usize, colours: &[LinearRgba]) {
        let start = self.layout.offset(column, row);
        samples::encode(self.layout, colours, &mut self.bytes[start..]);
    }

    /// Copies in a picture whose samples are of the same kind, and which fits.
    pub fn paste(&mut self, other: &Self, left: usize, top: usize) {
        for (row, bytes) in other.bytes.chunks(other.layout.row_bytes()).enumerate() {
            let start = self.layout.offset(left, top + row);
            self.bytes[start..start + bytes.len()].copy_from_slice(bytes);
        }
    }

    /// A copy of a part of the picture, which must lie within it.
    pub fn cropped(&self, left: usize, top: usize, [width, height]: [usize; 2]) -> Self {
        let layout = PixelLayout { width, height, ..self.layout };
        let mut bytes = Vec::with_capacity(layout.total_bytes());
        for row in top..top + height {
            bytes.extend_from_slice(
                &self.bytes[self.layout.offset(left, row)..][..layout.row_bytes()],
            );
        }
        Self { layout, bytes }
    }

    /// The sum of `layers`, each a picture of the layout's size with its weight. Where the weights
    /// fall short of 1, opaque black makes up the rest. Where the sum is clear, `backdrop` shows.
    pub fn mix(layers: Vec<(Self, f32)>, backdrop: LinearRgba, layout: PixelLayout) -> Self {
        mix::weighted_sum(layers, backdrop, layout)
    }

    /// A copy that is no larger. Each of its pixels is the mean of those that it covers.
    pub fn shrunk(&self, width: usize, height: usize) -> Self {
        mix::shrink(self, width, height)
    }
}
