//! Gives each figure the clips that its PLAY lines ask for.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::clip_pairs::ClipPairs;
use super::facings::PlacedLine;
use super::play_request::{PlayContext, play_request};
use super::play_source::PlaySource;
use super::players::{NewPlayer, new_player};
use crate::diagnostic::{Diagnostic, Problems, did_you_mean, quoted};
use crate::play::Player;
use crate::script::{Name, PlayLine, Script};
use crate::timeline::Graph;
use crate::timeline::bone_sources::Recorded;
use crate::timeline::compile::bone_tree::BoneTree;
use crate::timeline::compile::builder::GraphBuilder;
use crate::timeline::compile::curves::CurveContext;
use crate::timeline::compile::grouping::group_by_name;
use crate::timeline::compile::loaded::Loaded;
use crate::timeline::pose_source::PoseSource;

/// The paces, against a clip's own, at which it still looks right.
const NATURAL_PACES: RangeInclusive<f64> = 0.6..=1.6;

type LoadedPlay<'a> = Loaded<'a, PlayLine, PlaySource>;

/// Returns the lines that have become clips.
pub fn add_plays<'a>(
    plays: Vec<LoadedPlay<'a>>,
    script: &Script,
    curves: &CurveContext<'_>,
    tree: &BoneTree,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Vec<PlacedLine<'a>> {
    let mut placed = Vec::new();
    for (name, plays) in group_by_name(plays.iter(), |play| &play.line.figure) {
        let may_be_notes = plays.iter().all(|play| play.line.may_be_note);
        if may_be_notes && !builder.graph.names.contains_key(&name.value) {
            warn_of_ignored_lines(name, &plays, builder, problems);
            continue;
        }
        if let Some(root) = builder.find_bone(name, problems)
            && let Some(new) = new_player(root, name.span, &curves.timing, tree, builder, problems)
        {
            placed.extend(give_clips(new, name, &plays, script, curves, builder, problems));
        }
    }
    placed
}

/// Resolves all of one figure's lines, and makes its player the source of its poses.
fn give_clips<'a>(
    NewPlayer { root, clip, mut player, own_recording }: NewPlayer,
    name: &Name,
    plays: &[&LoadedPlay<'a>],
    script: &Script,
    curves: &CurveContext<'_>,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Vec<PlacedLine<'a>> {
    let instance = builder.graph.models.iter().find(|instance| instance.clip == clip);
    let context = PlayContext {
        script,
        curves,
        figure: &player.figure,
        own_model: instance.map(|instance| Arc::clone(&instance.model)),
        has_ground: instance.is_some_and(|instance| instance.ground.is_some()),
        pose_count: instance.and_then(|instance| instance.pose_count).map(|count| count.value),
    };
    let mut pairs = ClipPairs::new(&name.value, script, &builder.graph);

    let mut requests = Vec::from_iter(own_recording);
    let mut placed = Vec::new();
    let mut has_failed_line = false;
    for Loaded { line, file } in plays {
        if let Some(source) = file
            && let Some(request) =
                play_request(line, source, &context, &mut pairs, builder, problems)
        {
            placed.push(PlacedLine { line, root, clip, number: requests.len() });
            requests.push(request);
        } else {
            has_failed_line = true;
        }
    }
    // A pair may be meant for a clip that failed.
    if !has_failed_line {
        pairs.report_unused(problems);
    }

    problems.note(player.play(requests));
    check_arrivals(&player, curves.timing.script_fps, problems);
    builder.graph.clips[clip] = PoseSource::Played(player.into());
    placed
}

/// Warns of each arrival that makes its clip look hurried, or like slow motion, or that never comes.
fn check_arrivals(player: &Player, fps: f64, problems: &mut Problems) {
    for clip in player.schedule() {
        let Some(arrival) = clip.arrival else { continue };
        let pace = clip.seconds_per_frame * fps;
        if !NATURAL_PACES.contains(&pace) {
            let natural_end = (clip.start - 1.0 + (arrival - clip.start) * pace) / fps;
            let warning = Diagnostic::warning(format!(
                "to arrive on time, this plays at {pace:.2} times its own pace"
            ));
            let hint = format!(
                "at its own pace it arrives at {natural_end:.1}s; change the time, the path or the clip"
            );
            problems.push(warning.at(clip.span).help(hint));
        }
        if player.next_start_after(clip.start).is_some_and(|next| next < arrival) {
            let warning = Diagnostic::warning("the next clip starts before this one arrives");
            problems
                .push(warning.at(clip.span).help("remove the next line's `at=`, or arrive sooner"));
        }
    }
}

/// Lines such as `PLAY: Hamlet: the second act`, whose figure does not exist, are taken for notes.
/// This warns of each that looks like a statement all the same: it has options, it names a file, or
/// its figure's name is nearly that of a real one.
fn warn_of_ignored_lines(
    name: &Name,
    plays: &[&LoadedPlay<'_>],
    builder: &GraphBuilder,
    problems: &mut Problems,
) {
    if builder.names.broken().covers(&name.value) {
        return;
    }
    let hint = did_you_mean(&name.value, figure_names(&builder.graph));
    for Loaded { line, file } in plays {
        let names_file = matches!(file, Some(PlaySource::Recording(_) | PlaySource::Model(_)));
        if line.has_options || names_file || hint.is_some() {
            let message =
                format!("there is no figure {}, so this line is ignored", quoted(&name.value));
            let warning = Diagnostic::warning(message)
                .at(line.figure.span)
                .help("define the figure, or start the line with `//` if it is a note")
                .prefer_help(hint.clone());
            problems.push(warning);
        }
    }
}

/// The name of each MOTION, each MODEL and each root of the script's own bones.
fn figure_names(graph: &Graph) -> impl Iterator<Item = &str> {
    let figures = graph.bones.iter().filter(|rigged| {
        rigged.bone.parent.is_none() || matches!(rigged.recorded, Some(Recorded::Carrier))
    });
    figures.map(|rigged| rigged.bone.name.as_str())
}
