//! Runs the simulations, each after those whose motion it reads.

use std::collections::HashMap;

use super::BakeContext;
use super::springs::SpringBake;
use super::sways::{self, SwayBake};
use super::world::bake_world;
use crate::diagnostic::Diagnostic;
use crate::order::{dependency_order, describe_cycle};
use crate::physics::{MOST_STATES, Stepping};
use crate::script::Name;
use crate::timeline::dependencies::{needs_of_world, sampled_needs, with_all_needs};
use crate::timeline::ids::{SpringId, SwayId};
use crate::timeline::step::Step;
use crate::timeline::{Graph, Timeline};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Simulation {
    Spring(SpringId),
    Sway(SwayId),
    /// All the bodies together.
    World,
}

impl Simulation {
    fn all(graph: &Graph) -> Vec<Self> {
        let mut all = Vec::new();
        for (id, spring) in graph.springs.iter_enumerated() {
            // `--set` may have replaced the track.
            if graph.tracks[spring.track].spring().is_some() {
                all.push(Self::Spring(id));
            }
        }
        all.extend(graph.sways.indices().map(Self::Sway));
        if graph.has_world() {
            all.push(Self::World);
        }
        all
    }

    /// The simulation whose motion a step reads, if any.
    fn read_by(step: Step, graph: &Graph) -> Option<Self> {
        match step {
            Step::Track(track) => graph.tracks[track].spring().map(Self::Spring),
            Step::Pose(bone) => Some(Self::Sway(graph.bones[bone].sway?.sway)),
            Step::Place(bone) => graph.bones[bone].body.map(|_| Self::World),
            _ => None,
        }
    }

    /// The steps that it samples as it runs.
    fn inputs(self, graph: &Graph) -> Vec<Step> {
        match self {
            Self::Spring(id) => vec![Step::Track(graph.springs[id].target)],
            Self::Sway(id) => sways::inputs_of(&graph.sways[id], graph),
            Self::World => needs_of_world(graph),
        }
    }

    fn name(self, graph: &Graph) -> Name {
        match self {
            Self::Spring(id) => {
                let track = &graph.tracks[graph.springs[id].track];
                track.span.holding(track.name.clone())
            }
            Self::Sway(id) => graph.sways[id].name.clone(),
            Self::World => graph.first_simulated().clone(),
        }
    }
}

pub fn has_simulations(graph: &Graph) -> bool {
    !Simulation::all(graph).is_empty()
}

pub fn bake_simulations(
    timeline: &mut Timeline,
    context: BakeContext<'_>,
) -> Result<(), Diagnostic> {
    let cache = context.cache;
    let simulations = in_order(&timeline.graph)?;
    check_length(&simulations, timeline)?;
    for simulation in simulations {
        match simulation {
            Simulation::Spring(spring) => {
                let motion = cache.table(&SpringBake { timeline, spring });
                timeline.baked.springs[spring] = Some(motion);
            }
            Simulation::Sway(id) => {
                timeline.baked.sways[id] = None;
                let motion = cache.table(&SwayBake { timeline, sway: &timeline.graph.sways[id] });
                timeline.baked.sways[id] = Some(motion);
            }
            Simulation::World => bake_world(timeline, context.host)?,
        }
    }
    Ok(())
}

fn in_order(graph: &Graph) -> Result<Vec<Simulation>, Diagnostic> {
    let all = Simulation::all(graph);
    let numbers: HashMap<Simulation, usize> = all.iter().copied().zip(0..).collect();
    let ordered = dependency_order(all.len(), |number| {
        let steps = with_all_needs(all[number].inputs(graph), |step| sampled_needs(graph, step));
        let read = steps.into_iter().filter_map(|step| Simulation::read_by(step, graph));
        read.map(|other| numbers[&other]).filter(|&other| other != number).collect::<Vec<_>>()
    });

    let Some(cycle) = ordered.cycles.first() else {
        return Ok(ordered.order.into_iter().map(|number| all[number]).collect());
    };
    let names = cycle.iter().map(|&number| all[number].name(graph).value).collect();
    let message = format!("these simulations depend on each other: {}", describe_cycle(names));
    Err(Diagnostic::error(message)
        .at(all[cycle[0]].name(graph).span)
        .help("each runs from start to end by itself, so one of them must come first"))
}

fn check_length(simulations: &[Simulation], timeline: &Timeline) -> Result<(), Diagnostic> {
    let steps = Stepping::on_frames(&timeline.timing).last_step as f64;
    let mut states = 0.0;
    for simulation in simulations {
        states += match simulation {
            Simulation::Spring(_) => steps,
            // The world has a limit of its own.
            Simulation::World => 0.0,
            Simulation::Sway(id) => {
                let sway = &timeline.graph.sways[*id];
                sway.stepping(&timeline.timing).last_step as f64 * sway.bones.len() as f64
            }
        };
        if states > MOST_STATES {
            return Err(Diagnostic::error("there are too many springs and swaying bones for so long an animation")
                .at(simulation.name(&timeline.graph).span)
                .help(format!(
                    "each takes {steps} steps, and the limit is {MOST_STATES} in all; split it into shots"
                )));
        }
    }
    Ok(())
}
