//! AUDIO: adds a track for a volume that varies, and finds what `on=` names.

use super::builder::GraphBuilder;
use crate::diagnostic::{Diagnostic, Problems, quoted};
use crate::frames::Timing;
use crate::play::figure_of_recording;
use crate::script::{Name, Script, Volume};
use crate::timeline::graph::Graph;
use crate::timeline::ids::{BodyId, ClipId};
use crate::timeline::pose_source::PoseSource;
use crate::timeline::query::Entity;
use crate::timeline::sound_control::{SoundControl, Trigger};

/// The most seconds through which a figure's feet are followed.
const LONGEST_WALK: f64 = 3600.0;

pub fn add_sound_controls(
    script: &Script,
    timing: &Timing,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    for line in script.sounds() {
        let mut control = SoundControl::default();
        if let Volume::Varying(volume) = &line.volume {
            control.volume =
                builder.add_option_track("AUDIO:volume".into(), volume, &[1], problems);
        }
        if let Some(name) = &line.trigger {
            control.trigger = find_trigger(name, timing, builder, problems);
        }
        builder.graph.sound_controls.push(control);
    }
}

/// A person who is also a body is heard by the feet.
fn find_trigger(
    name: &Name,
    timing: &Timing,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<Trigger> {
    let graph = &builder.graph;
    if let Some(clip) = person_named(&name.value, graph) {
        if f64::from(timing.script_frames) / timing.script_fps > LONGEST_WALK {
            let error =
                Diagnostic::error("this is too long to find every footfall in").at(name.span);
            problems.push(error.help("the limit is an hour; split it into shots"));
        }
        return Some(Trigger::Footfalls(clip));
    }
    let bodies = bodies_named(&name.value, graph);
    if !bodies.is_empty() {
        return Some(Trigger::Impacts(bodies));
    }
    if graph.names.contains_key(&name.value) {
        let message =
            format!("{} is neither a BODY nor a figure with a person's legs", quoted(&name.value));
        problems.push(Diagnostic::error(message).at(name.span));
    } else {
        builder.names.report_unknown("body or figure", name, graph.bone_names(), problems);
    }
    None
}

/// One body, or all those of a family.
fn bodies_named(name: &str, graph: &Graph) -> Vec<BodyId> {
    let Some(family) = graph.families.get(name) else {
        return graph.body_named(name).into_iter().collect();
    };
    family
        .members
        .iter()
        .filter_map(|indices| graph.body_named(&format!("{name}{indices}")))
        .collect()
}

/// What poses the figure of this name, if it has a person's legs.
fn person_named(name: &str, graph: &Graph) -> Option<ClipId> {
    let &Entity::Bone(bone) = graph.names.get(name)? else { return None };
    let clip = graph.clip_of_figure(bone)?;
    let is_person = match &graph.clips[clip] {
        PoseSource::Played(player) => player.figure.humanoid.is_some(),
        PoseSource::Recorded(playback) => figure_of_recording(playback).humanoid.is_some(),
    };
    if is_person { Some(clip) } else { None }
}
