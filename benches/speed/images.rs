//! Reads and compares rendered images.

use std::fs;
use std::io::Cursor;
use std::path::Path;

/// The samples of one image, each from 0 to 255.
pub type ImageSamples = Vec<f64>;

/// The PNG files of a folder, in the order of their names.
pub fn read_images(folder: &Path) -> Vec<ImageSamples> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "png") {
            paths.push(path);
        }
    }
    paths.sort();
    paths.iter().map(|path| read_image(path)).collect()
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
