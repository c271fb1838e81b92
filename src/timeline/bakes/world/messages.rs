//! The errors and the warnings about a simulation.

use super::setup::is_animated;
use crate::diagnostic::{Diagnostic, Problems, Severity};
use crate::math::Transform;
use crate::physics::{BlowUp, Incident, Owner, Role, Stepping};
use crate::script::Name;
use crate::timeline::baked_tables::BakedTables;
use crate::timeline::ids::BodyId;
use crate::timeline::sample::NewAttachments;
use crate::timeline::{Graph, Query, Sample, Timeline};

/// How many times a body's animation is sampled, to see whether it moves the body.
const ANIMATION_SAMPLES: u32 = 17;

pub fn blow_up(BlowUp(owner): BlowUp, time: f64, graph: &Graph) -> Diagnostic {
    let name = match owner {
        Owner::Body(index) => &graph.bodies[index].name,
        Owner::SoftBody(index) => &graph.soft_bodies[index].name,
    };
    Diagnostic::error(format!(
        "the simulation blows up at `{}`, at frame {}",
        name.value,
        time.ceil()
    ))
    .at(name.span)
    .help("look for a huge speed or force, or raise the `rate` of PHYSICS")
}

pub fn not_finite(name: &Name, time: f64) -> Diagnostic {
    Diagnostic::error(format!(
        "`{}` is not finite by frame {}, so kf cannot simulate it",
        name.value,
        time.ceil()
    ))
    .at(name.span)
    .help("look for a division by zero, or the root or logarithm of a negative number")
}

/// Warns of what a baked world does that its author is unlikely to want.
pub fn report_on_world(timeline: &Timeline, problems: &mut Problems) {
    let graph = &timeline.graph;
    let Some(world) = &timeline.baked.world else {
        if graph.has_world() && graph.bodies.iter().all(|body| body.shape.is_some()) {
            let message =
                "this has not been simulated, so the values that depend on it are not yet right";
            let note = Diagnostic::new(Severity::Note, message).at(graph.first_simulated().span);
            problems.push(note.help("run kf on this script, with the usual output folder"));
        }
        return;
    };

    let mut overlaps = Vec::new();
    let mut falls = Vec::new();
    for &incident in &world.motion.incidents {
        match incident {
            Incident::Overlap { .. } => overlaps.push(incident),
            Incident::Fall { .. } => falls.push(incident),
        }
    }
    problems.extend(describe_some(&overlaps, world.motion.stepping, graph));
    problems.extend(describe_some(&falls, world.motion.stepping, graph));
    for id in graph.bodies.indices() {
        problems.extend(ignored_animation(id, timeline));
    }
}

/// A FOR can make a thousand bodies go wrong alike, so only the first few are named.
fn describe_some(incidents: &[Incident], stepping: Stepping, graph: &Graph) -> Vec<Diagnostic> {
    const MOST_NAMED: usize = 5;
    let mut warnings = Vec::new();
    for (index, incident) in incidents.iter().enumerate().take(MOST_NAMED) {
        let left = incidents.len() - index - 1;
        let more = if index + 1 == MOST_NAMED && left > 0 {
            format!(", and {left} more like it")
        } else {
            String::new()
        };
        warnings.push(describe(*incident, &more, stepping, graph));
    }
    warnings
}

fn describe(incident: Incident, more: &str, stepping: Stepping, graph: &Graph) -> Diagnostic {
    match incident {
        Incident::Overlap { body, other } => {
            let name = &graph.bodies[body].name;
            let other = &graph.bodies[other].name;
            Diagnostic::warning(format!("`{}` starts inside `{}`{more}", name.value, other.value))
                .at(name.span)
                .help("they will spring apart; `kf render --colliders` shows their shapes, and a hollow room needs `shape=surface`")
        }
        Incident::Fall { body, step } => {
            let name = &graph.bodies[body].name;
            let frame = stepping.time_of(step as f64).ceil();
            Diagnostic::warning(format!(
                "`{}` falls out of the world by frame {frame}{more}",
                name.value
            ))
            .at(name.span)
            .help("only a body can stop it; a floor needs a line such as `BODY:Floor:fixed`")
        }
    }
}

/// The warning for a body that is fixed or free from the start, though the script animates it.
fn ignored_animation(id: BodyId, timeline: &Timeline) -> Option<Diagnostic> {
    let body = &timeline.graph.bodies[id];
    if body.is_meant_to_follow || !is_animated(id, timeline) {
        return None;
    }
    let tables = BakedTables { world: None, ..timeline.baked.clone() };
    let steps = timeline.steps_for([Query::Deform(body.bone)]);
    let mut sample = Sample::new(timeline);
    let mut transforms: Vec<Transform> = Vec::new();
    for index in 0..=ANIMATION_SAMPLES {
        let time = 1.0
            + f64::from(timeline.timing.script_frames - 1) * f64::from(index)
                / f64::from(ANIMATION_SAMPLES);
        sample.run(time, &steps, &tables, NewAttachments::Applied);
        transforms.push(sample.body_transform(id));
    }
    if transforms.iter().all(|transform| *transform == transforms[0]) {
        return None;
    }

    let role = if body.role == Role::Fixed { "fixed" } else { "free from the start" };
    let message =
        format!("`{}` is {role}, so its animation counts only on the first frame", body.name.value);
    let hint = "with `driven` it follows that for ever, and with `from=` until that time";
    Some(Diagnostic::warning(message).at(body.name.span).help(hint))
}
