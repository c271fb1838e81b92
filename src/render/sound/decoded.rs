//! A sound file as plain samples on disk, so that its length costs no memory.

use std::ffi::OsString;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::Vec2;

use super::RATE;
use crate::files::{folder_of, name_of};
use crate::render::ffmpeg::Ffmpeg;

pub struct Decoded {
    file: File,
    /// Where the samples start.
    start: u64,
    channels: usize,
    /// In samples.
    pub length: u64,
}

impl Decoded {
    /// Decodes the first `seconds` of a file into `scratch`. It is in Sun's format, whose header is
    /// simple, and stays mono if it is mono: ffmpeg would make it quieter in stereo.
    pub fn new(ffmpeg: &Path, path: &Path, seconds: f64, scratch: &Path) -> Result<Self> {
        // With this prefix no name is taken for an option or an address, and nor is one in a playlist.
        let mut input = OsString::from("file:");
        input.push(std::path::absolute(path)?);
        let options = format!(
            "-map 0:a:0 -t {seconds:.6} -af aformat=channel_layouts=mono|stereo -ar {RATE} -c:a pcm_f32be -f au {}",
            name_of(scratch)
        );
        let arguments = ["-protocol_whitelist".into(), "file".into(), "-i".into(), input];
        Ffmpeg::start(
            ffmpeg,
            folder_of(scratch),
            arguments.into_iter().chain(options.split(' ').map(OsString::from)),
        )?
        .finish(&["no space"])?;

        let (mut file, mut header) = (File::open(scratch)?, [[0; 4]; 6]);
        file.read_exact(header.as_flattened_mut()).context("it holds no sound")?;
        let [_, start, _, _, _, channels] = header.map(|word| u64::from(u32::from_be_bytes(word)));
        let length = file.metadata()?.len().saturating_sub(start) / (4 * channels.max(1));
        ensure!(length > 0 && (1..=2).contains(&channels), "it holds no sound");
        Ok(Self { file, start, channels: channels as usize, length })
    }

    /// Left and right of up to `count` samples from `first` on.
    pub fn read(&self, first: u64, count: u64) -> Result<Vec<Vec2>> {
        let (mut file, size, mut bytes) = (&self.file, 4 * self.channels as u64, Vec::new());
        file.seek(SeekFrom::Start(self.start + first * size))?;
        file.take(count * size).read_to_end(&mut bytes)?;
        let samples = bytes.as_chunks().0.chunks_exact(self.channels);
        Ok(samples
            .map(|sample| {
                Vec2::new(
                    f32::from_be_bytes(sample[0]),
                    f32::from_be_bytes(sample[self.channels - 1]),
                )
            })
            .collect())
    }
}
