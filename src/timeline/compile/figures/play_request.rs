//! Resolves the names and times on one PLAY line.

use std::sync::Arc;

use super::clip_pairs::{ClipPairs, joint_named};
use super::mismatch::mismatch_warning;
use super::play_source::{PlaySource, clip_source, part_to_play};
use crate::curve::{Route, Shape};
use crate::diagnostic::{Diagnostic, Problems};
use crate::frames::Timing;
use crate::model::Model;
use crate::play::{BoundClip, ClipSource, PlayRequest};
use crate::script::{Name, PathLine, PlayLine, Script, TrackLine};
use crate::skeleton::Figure;
use crate::source::Spanned;
use crate::timeline::compile::builder::GraphBuilder;
use crate::timeline::compile::curves::{BuiltCurve, CurveContext, level_path_curve, path_curve};
use crate::timeline::compile::timing::start_time;

/// What all the PLAY lines of one figure are resolved against.
pub struct PlayContext<'a> {
    pub script: &'a Script,
    pub curves: &'a CurveContext<'a>,
    pub figure: &'a Figure,
    /// The figure's model, if it is a MODEL.
    pub own_model: Option<Arc<Model>>,
    /// Whether the figure stands on a `ground`, which then gives the heights of its paths.
    pub has_ground: bool,
    pub pose_count: Option<u32>,
}

/// What a line asks for, or `None` after an error.
pub fn play_request(
    line: &PlayLine,
    source: &PlaySource,
    context: &PlayContext<'_>,
    pairs: &mut ClipPairs<'_>,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<PlayRequest> {
    let timing = &context.curves.timing;
    let clip = clip_source(line, source, context.own_model.as_ref(), problems)?;
    let name = clip_name(line, source, &clip);
    let part = problems.note(part_to_play(line, &clip, timing))?;
    let clip = match source {
        PlaySource::OwnClip => BoundClip::own(clip),
        _ => problems.note(retarget(line, clip, context.figure, pairs))?,
    };
    if let Some(mismatch) = clip.mismatch() {
        problems.extend(mismatch_warning(mismatch, line, source));
    }
    let joint_mask = match &line.only {
        Some(top) => Some(joint_mask(line, top, context.figure, builder, problems)?),
        None => None,
    };
    let start = problems.note(start_time(line.at, context.script, timing))?;
    let path = match &line.along {
        Some(name) => Some(walked_path(name, context, builder, problems)?),
        None => None,
    };
    let arrival = problems.note(arrival(line, context.script, timing))?;

    Some(PlayRequest {
        span: line.source.span,
        name,
        clip,
        start,
        part,
        seconds_per_frame: line.speed / timing.script_fps,
        blend: line.blend,
        loops: line.loops,
        pose_count: context.pose_count,
        path,
        arrival,
        joint_mask,
    })
}

/// An animation's own name, however the line chooses it, or else the name of the file.
fn clip_name(line: &PlayLine, source: &PlaySource, clip: &ClipSource) -> String {
    let is_chosen = matches!(source, PlaySource::OwnClip) || line.animation.is_some();
    if let ClipSource::Animations { model, chosen } = clip
        && let [index] = chosen[..]
        && is_chosen
        && !model.animations[index].name.is_empty()
    {
        return model.animations[index].name.clone();
    }
    line.animation.as_ref().unwrap_or(&line.source).value.clone()
}

fn arrival(
    line: &PlayLine,
    script: &Script,
    timing: &Timing,
) -> Result<Option<Spanned<f64>>, Diagnostic> {
    let Some(written) = line.arrive else { return Ok(None) };
    if line.along.is_none() {
        return Err(Diagnostic::error("`arrive` needs a path")
            .at(written.span)
            .help("add `along=` and a PATH"));
    }
    if line.speed != 1.0 {
        return Err(Diagnostic::error("`arrive` and `speed` both set the pace")
            .at(written.span)
            .help("keep one"));
    }
    Ok(start_time(line.arrive, script, timing)?.map(|frame| written.span.holding(frame)))
}

/// Binds a clip from a file to the figure.
fn retarget(
    line: &PlayLine,
    clip: ClipSource,
    figure: &Figure,
    pairs: &mut ClipPairs<'_>,
) -> Result<BoundClip, Diagnostic> {
    let clip_figure = clip.figure();
    let given = pairs.resolve(&figure.skeleton, &clip_figure.skeleton);
    BoundClip::retargeted(clip, clip_figure, figure, &given).ok_or_else(|| {
        let name = &line.figure.value;
        Diagnostic::error(format!(
            "cannot tell which of this clip's joints move which of `{name}`'s"
        ))
        .at(line.source.span)
        .help(format!(
            "kf recognises people, and skeletons with the same names; for others, add lines \
                 such as `RETARGET:{name}:MyJoint=Joint`"
        ))
    })
}

/// For each of the figure's joints, whether it is the one that `top` names or lies below that.
fn joint_mask(
    line: &PlayLine,
    top: &Name,
    figure: &Figure,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<Vec<bool>> {
    let skeleton = &figure.skeleton;
    let Some(joint) = joint_named(skeleton, &line.figure.value, &top.value) else {
        builder.names.report_unknown("joint", top, skeleton.names(), problems);
        return None;
    };
    Some(skeleton.subtree_mask(joint))
}

/// The route of the PATH that `name` names.
///
/// It is built here, ahead of its track, because the length of the film may depend on its shape.
/// Its own errors are left for the pass that makes the track.
fn walked_path(
    name: &Name,
    context: &PlayContext<'_>,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<Arc<Route>> {
    let lines: Vec<&PathLine> =
        path_lines(context.script).filter(|path| path.name.value == name.value).collect();
    if lines.is_empty() {
        let known = path_lines(context.script).map(|path| path.name.value.as_str());
        builder.names.report_unknown("path", name, known, problems);
    }
    builder.graph.walked_paths.insert(name.value.clone());

    let built = if context.has_ground {
        level_path_curve(&lines, context.curves)?
    } else {
        path_curve(&lines, None, context.curves, &mut Problems::default())?
    };
    if let BuiltCurve { shape: Shape::Path(route), size: 3, .. } = built {
        return Some(route);
    }
    problems.push(Diagnostic::error("a figure walks along points of 3 parts").at(name.span));
    None
}

fn path_lines(script: &Script) -> impl Iterator<Item = &PathLine> {
    script.tracks().filter_map(|line| match line {
        TrackLine::Path(path) => Some(&**path),
        _ => None,
    })
}
