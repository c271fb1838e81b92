//! How ffmpeg is told to read a sound file. Mixing and analysing share it, so their times agree.

use std::ffi::OsString;
use std::io;
use std::path::Path;

/// How many samples a second every sound is decoded to.
pub const SAMPLE_RATE: u32 = 48_000;

/// The arguments that read a file's first sound, and then the `options`, which are between blanks.
pub fn arguments(path: &Path, options: &str) -> io::Result<Vec<OsString>> {
    // With this prefix no name is taken for an option or an address, and nor is one in a playlist.
    let mut input = OsString::from("file:");
    input.push(std::path::absolute(path)?);

    let mut arguments = vec!["-protocol_whitelist".into(), "file".into(), "-i".into(), input];
    arguments.extend(["-map", "0:a:0"].map(OsString::from));
    arguments.extend(options.split(' ').map(OsString::from));
    Ok(arguments)
}

/// In a video, the sound may start later than the picture. This fills the time before it with silence.
pub fn resampling_filter() -> String {
    format!("aresample={SAMPLE_RATE}:first_pts=0")
}

/// What to tell the user of a file that ffmpeg could not decode.
pub fn failure_message(path: &Path, cause: &anyhow::Error) -> String {
    let cause = cause.to_string();
    let reason = if cause.contains("matches no streams") {
        "it holds no sound"
    } else {
        cause.rsplit(": ").next().unwrap_or_default()
    };
    format!("ffmpeg cannot read {}: {reason}", path.display())
}
