//! Finds the clip that a PLAY line names, and applies the line's options for reading it.

use std::ops::Range;
use std::sync::Arc;

use super::conversion::{conversion, warn_of_kinect_options};
use crate::diagnostic::{Diagnostic, Problems, did_you_mean, plural, quoted};
use crate::frames::Timing;
use crate::model::Model;
use crate::motion::{Clip, Playback};
use crate::play::{ClipSource, choose_animations};
use crate::script::{ClipPoint, Name, PlayLine};
use crate::source::{Span, Spanned};

/// What a PLAY line names, as the loader found it.
#[derive(Clone, Debug)]
pub enum PlaySource {
    /// The line names no file, so it must name one of the figure's own clips.
    OwnClip,
    /// A BVH or Kinect file, read with the line's options.
    Recording(Arc<Clip>),
    /// A glTF file, read with the line's `axes`.
    Model(Arc<Model>),
}

/// The clip of a PLAY line, on its own skeleton. `own_model` is the figure's model, if it has one.
pub fn clip_source(
    line: &PlayLine,
    source: &PlaySource,
    own_model: Option<&Arc<Model>>,
    problems: &mut Problems,
) -> Option<ClipSource> {
    let found = match source {
        PlaySource::OwnClip => own_clip(line, own_model),
        PlaySource::Model(model) => gltf_clip(line, model),
        PlaySource::Recording(clip) => {
            warn_of_kinect_options(&line.recording, clip, line.source.span, problems);
            recorded_clip(line, clip)
        }
    };
    problems.note(found)
}

fn own_clip(line: &PlayLine, own_model: Option<&Arc<Model>>) -> Result<ClipSource, Diagnostic> {
    refuse_clip_option(line)?;
    let Some(model) = own_model else {
        return Err(Diagnostic::error(format!("`{}` has no clips of its own", line.figure.value))
            .at(line.source.span)
            .help("give a BVH, Kinect or glTF file"));
    };
    if let Some(option) = line.recording.written.first() {
        return Err(not_for_gltf(option));
    }
    named_animations(model, &line.source)
}

fn gltf_clip(line: &PlayLine, model: &Arc<Model>) -> Result<ClipSource, Diagnostic> {
    // A glTF file's axes are chosen as it is read.
    if let Some(option) = line.recording.written.iter().find(|option| option.value != "axes") {
        return Err(not_for_gltf(option));
    }
    match &line.animation {
        Some(name) => named_animations(model, name),
        None if model.animations.len() == 1 => {
            Ok(ClipSource::Animations { model: Arc::clone(model), chosen: vec![0] })
        }
        None => Err(no_such_clip("say which clip, with `clip=`", line.source.span, "", model)),
    }
}

fn recorded_clip(line: &PlayLine, clip: &Arc<Clip>) -> Result<ClipSource, Diagnostic> {
    refuse_clip_option(line)?;
    let conversion = conversion(&line.recording, clip, clip.likely_up())?;
    let rows_per_second = line.recording.fps.unwrap_or(clip.rate);
    Ok(ClipSource::Recording(Playback::in_seconds(Arc::clone(clip), conversion, rows_per_second)))
}

/// Refuses `clip=` on a line that names no glTF file.
fn refuse_clip_option(line: &PlayLine) -> Result<(), Diagnostic> {
    match &line.animation {
        Some(name) => Err(Diagnostic::error("`clip` chooses within a glTF file")
            .at(name.span)
            .help("remove it, or name a .glb or .gltf file before it")),
        None => Ok(()),
    }
}

/// The error for one of a recording's options that is given for a glTF clip.
fn not_for_gltf(option: &Spanned<String>) -> Diagnostic {
    let help = match option.value.as_str() {
        "scale" | "height" => "a clip is fitted to its figure, so size the figure on its own line",
        "axes" => "a model's own clips have its axes, so give `axes` on the MODEL line",
        "fps" => "a glTF clip is timed in seconds; `speed` changes its pace",
        "up" => "a glTF file always has y upward, so remove it",
        _ => "it applies only to Kinect recordings, so remove it",
    };
    Diagnostic::error(format!("`{}` does not apply to a glTF clip", option.value))
        .at(option.span)
        .help(help)
}

fn named_animations(model: &Arc<Model>, name: &Name) -> Result<ClipSource, Diagnostic> {
    match choose_animations(model, &name.value) {
        Some(chosen) => Ok(ClipSource::Animations { model: Arc::clone(model), chosen }),
        None => {
            let message = format!("there is no clip {}", quoted(&name.value));
            Err(no_such_clip(&message, name.span, &name.value, model))
        }
    }
}

fn no_such_clip(message: &str, span: Span, wanted: &str, model: &Model) -> Diagnostic {
    let count = plural(model.animations.len(), "clip");
    let names = model.animations.iter().map(|animation| animation.name.as_str());
    Diagnostic::error(message)
        .at(span)
        .help(format!("the model has {count}, which `kf inspect` lists"))
        .prefer_help(did_you_mean(wanted, names))
}

/// The part of a clip that `from` and `to` choose, in the clip's own seconds.
pub fn part_to_play(
    line: &PlayLine,
    source: &ClipSource,
    timing: &Timing,
) -> Result<Range<f64>, Diagnostic> {
    let extent = source.extent();
    let rows_per_second = match source {
        ClipSource::Recording(playback) => playback.rate,
        // A glTF clip has a row for each frame.
        ClipSource::Animations { .. } => timing.script_fps,
    };

    let start = match line.from {
        Some(from) => seconds_at(from.value, rows_per_second, extent.end),
        None if line.loops => extent.start,
        None => extent.start.min(0.0),
    };
    let end = match line.to {
        Some(to) => seconds_at(to.value, rows_per_second, extent.end).min(extent.end),
        None => extent.end,
    };
    if start > end {
        return Err(Diagnostic::error("this leaves nothing to play")
            .at(line.source.span)
            .help(format!("the clip ends at {:.3} seconds", extent.end)));
    }
    Ok(start..end)
}

fn seconds_at(point: ClipPoint, rows_per_second: f64, end: f64) -> f64 {
    match point {
        ClipPoint::Row(row) => (row - 1.0) / rows_per_second,
        ClipPoint::Seconds(seconds) => seconds,
        ClipPoint::End => end,
    }
}
