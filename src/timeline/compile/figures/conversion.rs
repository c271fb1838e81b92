//! Applies the options of a recording, which MOTION and PLAY share.

use glam::DVec3;

use crate::diagnostic::{Diagnostic, Problems};
use crate::motion::{Clip, Conversion, Format};
use crate::script::RecordingOptions;
use crate::source::Span;

/// The change from a recording's axes and units to the scene's. `usual_up` is the file's vertical
/// if `up=` does not say.
pub fn conversion(
    options: &RecordingOptions,
    clip: &Clip,
    usual_up: DVec3,
) -> Result<Conversion, Diagnostic> {
    let up = match options.z_up {
        Some(true) => DVec3::Z,
        Some(false) => DVec3::Y,
        None => usual_up,
    };
    let mut conversion =
        if options.raw_axes { Conversion::raw(up) } else { Conversion::to_pov(clip.format, up) };

    let Some(wanted) = options.height else {
        conversion.scale = options.scale.unwrap_or(1.0);
        return Ok(conversion);
    };
    let height = conversion.height_of(clip);
    if height > 1e-9 {
        conversion.scale = wanted.value / height;
        Ok(conversion)
    } else {
        Err(Diagnostic::error("this figure has no height to scale")
            .at(wanted.span)
            .help("use `scale`, or `up=z` if it is lying down"))
    }
}

/// Warns if options for Kinect are given for a BVH file, whose name is written at `file`.
pub fn warn_of_kinect_options(
    options: &RecordingOptions,
    clip: &Clip,
    file: Span,
    problems: &mut Problems,
) {
    if clip.format == Format::Bvh && options.reading.is_for_kinect() {
        let message = "`body`, `time`, `seated` and smoothing apply only to Kinect recordings";
        let warning = Diagnostic::warning(message).label(file, "this is a BVH file");
        problems.push(warning.help("remove those options"));
    }
}
