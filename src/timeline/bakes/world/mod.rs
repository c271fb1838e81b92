//! Simulates a script's bodies.
//!
//! The script is sampled for each step with the record as far as it has come. So what drives one
//! body may depend on where another is.

mod host;
mod messages;
mod setup;
mod soft_setup;

use std::ops::ControlFlow;
use std::sync::Arc;

use super::inputs::InputHasher;
use crate::bake::{BakeKey, KeyHasher};
use crate::diagnostic::Diagnostic;
use crate::physics::{Drive, Role, World, WorldSetup};
use crate::timeline::baked_tables::BakedWorld;
use crate::timeline::dependencies::needs_of_world;
use crate::timeline::ids::BodyId;
use crate::timeline::sample::NewAttachments;
use crate::timeline::step::Step;
use crate::timeline::{Sample, StepList, Timeline};
pub use host::{StepWatcher, WorldHost};
pub use messages::report_on_world;

/// Leaves the timeline without a world if the scene is not yet measured, or the host runs nothing.
pub fn bake_world(timeline: &mut Timeline, host: &dyn WorldHost) -> Result<(), Diagnostic> {
    timeline.baked.world = None;
    let Some(setup) = setup::setup_of(timeline)? else { return Ok(()) };
    let key = key_of(&setup, timeline);
    if let Some(motion) = host.kept(key) {
        timeline.baked.world = Some(BakedWorld { motion, key });
    } else if let Some(watcher) = host.start(setup.stepping.last_step) {
        let world = simulate(&setup, key, timeline, watcher)?;
        host.keep(key, &world.motion);
        timeline.baked.world = Some(world);
    }
    Ok(())
}

fn key_of(setup: &WorldSetup, timeline: &Timeline) -> BakeKey {
    let mut hasher = KeyHasher::default();
    setup.hash_inputs(&mut hasher);
    for joint in &timeline.graph.world.joints {
        hasher.debug(&joint.motor.is_some());
    }
    InputHasher::new(timeline, &mut hasher).steps(needs_of_world(&timeline.graph));
    hasher.key()
}

fn simulate(
    setup: &WorldSetup,
    key: BakeKey,
    timeline: &Timeline,
    mut watcher: StepWatcher<'_>,
) -> Result<BakedWorld, Diagnostic> {
    let graph = &timeline.graph;
    let (mut world, motion) = World::start(setup);
    let mut tables = timeline.baked.clone();
    tables.world = Some(BakedWorld { motion: Arc::new(motion), key });
    let mut driver = Driver::new(setup, timeline);

    for step in 1..=setup.stepping.last_step {
        let time = setup.stepping.time_of(step as f64);
        driver.drop_freed_bodies(step);
        driver.sample.run(time, &driver.steps, &tables, NewAttachments::Applied);
        let drive = driver.drive(time)?;

        let baked = tables.world.as_mut().expect("it was set above");
        world
            .advance(&drive, Arc::make_mut(&mut baked.motion))
            .map_err(|cause| messages::blow_up(cause, time, graph))?;
        if let ControlFlow::Break(reason) = watcher() {
            return Err(reason);
        }
    }
    let mut baked = tables.world.expect("it was set above");
    world.finish(Arc::make_mut(&mut baked.motion));
    Ok(baked)
}

/// Samples what the script says of the world.
struct Driver<'a> {
    setup: &'a WorldSetup,
    timeline: &'a Timeline,
    sample: Sample<'a>,
    /// The bodies that the script may still be moving.
    bodies: Vec<BodyId>,
    steps: StepList,
}

impl<'a> Driver<'a> {
    fn new(setup: &'a WorldSetup, timeline: &'a Timeline) -> Self {
        let bodies = timeline
            .graph
            .bodies
            .indices()
            .filter(|&id| setup::is_animated(id, timeline))
            .collect();
        let mut driver = Self {
            setup,
            timeline,
            sample: Sample::new(timeline),
            bodies,
            steps: StepList::default(),
        };
        driver.list_steps();
        driver
    }

    /// Keeps only the bodies that are driven to the end of this step.
    fn drop_freed_bodies(&mut self, step: usize) {
        let count = self.bodies.len();
        self.bodies.retain(|id| match self.setup.bodies[id.index()].role {
            Role::Fixed => false,
            Role::Driven => true,
            Role::FreeFrom(freed) => step <= freed,
        });
        if self.bodies.len() < count {
            self.list_steps();
        }
    }

    fn list_steps(&mut self) {
        let graph = &self.timeline.graph;
        let bodies = self.bodies.iter().map(|&id| Step::Place(graph.bodies[id].bone));
        let wanted = bodies.chain(graph.world_tracks().map(Step::Track)).collect();
        self.steps = self.timeline.schedule.order.step_list(wanted, graph);
    }

    /// What the sample holds, which must be at this `time`.
    fn drive(&self, time: f64) -> Result<Drive, Diagnostic> {
        let graph = &self.timeline.graph;
        for track in graph.world_tracks() {
            if !self.sample.track_value(track).is_writable() {
                let track = &graph.tracks[track];
                return Err(messages::not_finite(&track.span.holding(track.name.clone()), time));
            }
        }

        let mut drive = Drive::default();
        for &id in &self.bodies {
            let to_world = setup::checked_transform(id, time, &self.sample, graph)?;
            drive.bodies.push((id.index(), to_world));
        }
        if let Some(wind) = graph.world.wind {
            drive.wind = self.sample.track_value(wind).to_vec3();
        }
        for (index, joint) in graph.world.joints.iter().enumerate() {
            if let Some(motor) = joint.motor {
                drive.motors.push((index, self.sample.track_value(motor).part(0)));
            }
        }
        for soft in &graph.soft_bodies {
            drive.handles.push(soft_setup::handles_of(soft, &self.sample));
        }
        Ok(drive)
    }
}
