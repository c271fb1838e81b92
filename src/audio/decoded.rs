//! A part of a sound file as plain samples on disk, so that its length costs no memory.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::Vec2;

use super::reading::{SAMPLE_RATE, arguments, resampling_filter};
use crate::files::{folder_of, name_of};
use crate::programs::Ffmpeg;

/// The bytes in one channel's share of a sample.
const FLOAT_BYTES: u64 = 4;

pub struct DecodedSound {
    file: File,
    /// The offset in that file of the first sample.
    data_offset: u64,
    /// 1 or 2.
    channels: usize,
    /// Which of the sound's samples it has. It ends early if the sound does.
    pub samples: Range<u64>,
}

impl DecodedSound {
    /// Decodes some `seconds` of the file at `path` into the file `scratch`.
    pub fn new(ffmpeg: &Path, path: &Path, seconds: Range<f64>, scratch: &Path) -> Result<Self> {
        let first_sample = (seconds.start * f64::from(SAMPLE_RATE)) as u64;
        run_ffmpeg(ffmpeg, path, first_sample, seconds.end - seconds.start, scratch)?;

        // The header of Sun's format is six words, of which these are the second and the last.
        let mut file = File::open(scratch)?;
        let mut header = [[0; 4]; 6];
        file.read_exact(header.as_flattened_mut()).context("it holds no sound")?;
        let data_offset = u64::from(u32::from_be_bytes(header[1]));
        let channels = u64::from(u32::from_be_bytes(header[5]));
        ensure!((1..=2).contains(&channels), "it holds no sound");

        let count = file.metadata()?.len().saturating_sub(data_offset) / (FLOAT_BYTES * channels);
        ensure!(count > 0 || first_sample > 0, "it holds no sound");
        let samples = first_sample..first_sample + count;
        Ok(Self { file, data_offset, channels: channels as usize, samples })
    }

    /// The left and the right of up to `count` samples, from the sound's sample `first` on.
    pub fn read(&self, first: u64, count: u64) -> Result<Vec<Vec2>> {
        let sample_bytes = FLOAT_BYTES * self.channels as u64;
        let skipped = first.saturating_sub(self.samples.start);
        let mut file = &self.file;
        file.seek(SeekFrom::Start(self.data_offset + skipped * sample_bytes))?;
        let mut bytes = Vec::new();
        file.take(count * sample_bytes).read_to_end(&mut bytes)?;

        let (floats, _) = bytes.as_chunks();
        let samples = floats.chunks_exact(self.channels).map(|sample| {
            let left = f32::from_be_bytes(sample[0]);
            let right = f32::from_be_bytes(sample[self.channels - 1]);
            Vec2::new(left, right)
        });
        Ok(samples.collect())
    }
}

fn run_ffmpeg(
    ffmpeg: &Path,
    path: &Path,
    first_sample: u64,
    seconds: f64,
    scratch: &Path,
) -> Result<()> {
    // Mono stays mono, since ffmpeg would make it quieter in stereo. Seeking would be quicker than
    // trimming, but in many formats it lands only near the sample.
    let options = format!(
        "-t {seconds:.6} -af aformat=channel_layouts=mono|stereo,{},atrim=start_sample={first_sample},\
         asetpts=PTS-STARTPTS -c:a pcm_f32be -f au {}",
        resampling_filter(),
        name_of(scratch)
    );
    Ffmpeg::start(ffmpeg, folder_of(scratch), arguments(path, &options)?)?.finish(&["no space"])
}
