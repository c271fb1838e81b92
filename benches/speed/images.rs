//! Reads and compares rendered images.

use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

/// The samples of one image, each from 0 to 255.
pub type ImageSamples = Vec<f64>;

/// The PNG files of a folder, in the order of their names.
pub fn read_images(folder: &Path) -> Vec<ImageSamples> {
    images_in(folder).iter().map(|path| read_image(path)).collect()
}

fn images_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "png") {
            paths.push(path);
        }
    }
    paths.sort();
    paths
}

fn read_image(path: &Path) -> ImageSamples {
    let file = Cursor::new(fs::read(path).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut bytes).unwrap();
    bytes.into_iter().map(f64::from).collect()
}

/// How alike two images are, in decibels.
pub fn peak_signal_to_noise(one: &[f64], other: &[f64]) -> f64 {
    let squared_error: f64 = one.iter().zip(other).map(|(one, other)| (one - other).powi(2)).sum();
    10.0 * (255.0 * 255.0 * one.len() as f64 / squared_error).log10()
}

/// How the images of two folders differ.
#[derive(Clone, Copy)]
pub struct Differences {
    /// How many samples differ, in all the images together.
    pub samples: usize,
    /// The largest difference in a sample, in levels of 255.
    pub largest: f64,
    /// The likeness of the least alike pair, in decibels.
    pub worst_likeness: f64,
}

/// Compares each image in the `plain` folder with the one of that name in `other`.
pub fn compare_folders(plain: &Path, other: &Path) -> Differences {
    let mut found = Differences { samples: 0, largest: 0.0, worst_likeness: f64::INFINITY };
    for path in images_in(plain) {
        let one = read_image(&path);
        let another = read_image(&other.join(path.file_name().unwrap()));
        for (a, b) in one.iter().zip(&another).filter(|(a, b)| a != b) {
            found.samples += 1;
            found.largest = found.largest.max((a - b).abs());
        }
        found.worst_likeness = found.worst_likeness.min(peak_signal_to_noise(&one, &another));
    }
    found
}

impl fmt::Display for Differences {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { samples, largest, worst_likeness } = *self;
        if samples == 0 {
            return formatter.write_str("identical");
        }
        write!(
            formatter,
            "{samples} samples differ, by up to {largest}; the worst frame has {worst_likeness:.1} dB"
        )
    }
}
