//! Writes a WAV file of stereo floats.

use std::io::{self, Write};

use glam::Vec2;

use crate::audio::SAMPLE_RATE;

pub fn write_header(wav: &mut impl Write, samples: u64) -> io::Result<()> {
    const FLOAT_FORMAT: u16 = 3;
    const CHANNELS: u16 = 2;
    const BITS: u16 = 32;
    const SAMPLE_BYTES: u16 = CHANNELS * BITS / 8;
    const FORMAT_BYTES: u32 = 16;
    const HEADER_BYTES_AFTER_SIZE: u32 = 36;

    // After three hours this is too small, so ffmpeg is told to ignore it.
    let data_bytes = u32::try_from(u64::from(SAMPLE_BYTES) * samples).unwrap_or(u32::MAX);
    let fields: [&[u8]; 12] = [
        b"RIFF",
        &data_bytes.saturating_add(HEADER_BYTES_AFTER_SIZE).to_le_bytes(),
        b"WAVEfmt ",
        &FORMAT_BYTES.to_le_bytes(),
        &FLOAT_FORMAT.to_le_bytes(),
        &CHANNELS.to_le_bytes(),
        &SAMPLE_RATE.to_le_bytes(),
        &(SAMPLE_RATE * u32::from(SAMPLE_BYTES)).to_le_bytes(),
        &SAMPLE_BYTES.to_le_bytes(),
        &BITS.to_le_bytes(),
        b"data",
        &data_bytes.to_le_bytes(),
    ];
    wav.write_all(&fields.concat())
}

pub fn write_samples(wav: &mut impl Write, samples: &[Vec2]) -> io::Result<()> {
    for sample in samples {
        wav.write_all(&sample.x.to_le_bytes())?;
        wav.write_all(&sample.y.to_le_bytes())?;
    }
    Ok(())
}
