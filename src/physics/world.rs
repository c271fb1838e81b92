//! Steps a world of bodies through time, with rapier.

use rapier3d_f64::prelude::{IntegrationParameters, PhysicsWorld, SpringCoefficients};

use super::body::{Body, Kinematics};
use super::collider::BodyShape;
use super::contacts::{ContactRules, Owner, Push, Pushes, least_impact_speed};
use super::incidents;
use super::joint::Joint;
use super::motion::{BodyMotion, BodyState, Impact, SoftMotion, SoftState, WorldMotion};
use super::setup::{Drive, Role, WorldSetup};
use super::soft::{Air, SoftBody};
use super::vectors::{from_rapier, to_rapier};
use crate::math::median;

/// A body that goes this many of the world's lengths in a second has blown up.
const MOST_SPEED: f64 = 1e8;

/// The solver takes this many substeps in the time that a body needs to fall half its own length.
const SUBSTEPS_IN_A_FALL: f64 = 140.0;

pub struct World<'a> {
    setup: &'a WorldSetup,
    engine: PhysicsWorld,
    bodies: Vec<Body>,
    joints: Vec<Joint>,
    soft_bodies: Vec<SoftBody>,
    step: usize,
    air: Air,
    /// How far down a body has left the world.
    bottom: f64,
}

/// The simulation lost control of something.
#[derive(Clone, Copy, Debug)]
pub struct BlowUp(pub Owner);

impl<'a> World<'a> {
    /// Builds a world, and the record of its first state.
    pub fn start(setup: &'a WorldSetup) -> (Self, WorldMotion) {
        let shapes: Vec<BodyShape> = setup
            .bodies
            .iter()
            .map(|body| BodyShape::new(&body.shape, body.center, body.start.scale))
            .collect();
        let mut engine = PhysicsWorld::new();
        engine.gravity = to_rapier(setup.gravity);
        engine.integration_parameters = parameters(setup, typical_length(setup, &shapes));

        let mut bodies = Vec::new();
        let mut motion = WorldMotion {
            stepping: setup.stepping,
            bodies: Vec::new(),
            soft_bodies: Vec::new(),
            incidents: Vec::new(),
        };
        for (index, shape) in shapes.iter().enumerate() {
            bodies.push(Body::insert(index, shape, setup, &mut engine));
            motion.bodies.push(BodyMotion::new(&setup.bodies[index]));
            if setup.bodies[index].role == Role::Fixed {
                motion.bodies[index].takes_over_at = Some(0);
            }
        }

        let mut soft_bodies = Vec::new();
        for (index, soft) in setup.soft_bodies.iter().enumerate() {
            soft_bodies.push(SoftBody::insert(index, setup, &bodies, &mut engine));
            motion.soft_bodies.push(SoftMotion { form: soft.form(), states: Vec::new() });
            for (body_index, body) in bodies.iter_mut().enumerate() {
                if soft.is_tied_to(body_index) {
                    body.settling = None;
                }
            }
        }

        let bottom = incidents::bottom_of(&engine, setup.gravity.normalize_or_zero());
        let mut world = Self {
            setup,
            engine,
            bodies,
            joints: Vec::new(),
            soft_bodies,
            step: 0,
            air: Air::new(setup.metre(), setup.stepping.seconds),
            bottom,
        };
        world.add_joints();
        world.free_bodies(&mut motion);
        world.record(&mut motion);
        (world, motion)
    }

    /// Takes one step, and adds it to the record.
    pub fn advance(&mut self, drive: &Drive, motion: &mut WorldMotion) -> Result<(), BlowUp> {
        let before: Vec<Kinematics> = self.bodies.iter().map(|body| body.now).collect();
        self.apply(drive);

        let pushes = Pushes::default();
        self.engine.step_with_events(&ContactRules(self.setup), &pushes);
        self.step += 1;
        self.read_bodies()?;

        for push in pushes.into_list() {
            self.record_impact(&push, &before, motion);
        }
        self.free_bodies(motion);
        self.record(motion);
        Ok(())
    }

    /// Adds what can be told only at the end to the record.
    pub fn finish(self, motion: &mut WorldMotion) {
        let falls = incidents::falls(self.bottom, &self.bodies, &self.engine, motion);
        motion.incidents.extend(falls);
    }

    fn add_joints(&mut self) {
        for joint in &self.setup.joints {
            for body in joint.base.into_iter().chain([joint.body]) {
                self.bodies[body].settling = None;
            }
            let base = joint.base.map(|base| self.bodies[base].handle);
            let body = self.bodies[joint.body].handle;
            self.joints.push(Joint::insert(
                &joint.rule,
                joint.points,
                base,
                body,
                &mut self.engine,
            ));
        }
    }

    fn apply(&mut self, drive: &Drive) {
        for &(index, ref to_world) in &drive.bodies {
            self.bodies[index]
                .drive_to(self.setup.bodies[index].pose_under(to_world), &mut self.engine);
        }
        for body in &mut self.bodies {
            if body.is_free {
                body.guard_against_tunnelling(&mut self.engine);
                body.settle(&mut self.engine);
            }
            if drive.wind != self.air.wind() {
                body.blow(drive.wind, &mut self.engine);
            }
        }
        for &(joint, speed) in &drive.motors {
            self.joints[joint].run_motor(speed, &mut self.engine);
        }
        self.air.advance(drive.wind);
        for (index, soft) in self.soft_bodies.iter_mut().enumerate() {
            soft.drive_to(&drive.handles[index], &mut self.engine);
            soft.blow(&self.setup.soft_bodies[index], &self.air, &mut self.engine);
        }
    }

    fn read_bodies(&mut self) -> Result<(), BlowUp> {
        let most_speed = MOST_SPEED * self.engine.integration_parameters.length_unit;
        for (index, body) in self.bodies.iter_mut().enumerate() {
            if body.is_free {
                body.read(&self.engine);
            }
            let is_sound = body.now.velocity.length() < most_speed && body.now.spin.is_finite();
            if !is_sound || self.engine.quarantine().bodies().contains(&body.handle) {
                return Err(BlowUp(Owner::Body(index)));
            }
        }
        match self.soft_bodies.iter().position(|soft| soft.has_blown_up(most_speed, &self.engine)) {
            Some(index) => Err(BlowUp(Owner::SoftBody(index))),
            None => Ok(()),
        }
    }

    /// Frees the bodies whose time has come.
    fn free_bodies(&mut self, motion: &mut WorldMotion) {
        let mut freed = Vec::new();
        for (index, setup) in self.setup.bodies.iter().enumerate() {
            if setup.role == Role::FreeFrom(self.step) {
                self.bodies[index].free(setup, &mut self.engine);
                self.bodies[index].blow(self.air.wind(), &mut self.engine);
                motion.bodies[index].takes_over_at = Some(self.step);
                freed.push(index);
            }
        }
        if !freed.is_empty() {
            // A step of no length finds the contacts, and moves nothing.
            self.engine.integration_parameters.dt = 0.0;
            self.engine.step_with_events(&ContactRules(self.setup), &());
            self.engine.integration_parameters.dt = self.setup.stepping.seconds;
            motion.incidents.extend(incidents::overlaps(&freed, &self.bodies, &self.engine));
        }
    }

    fn record(&self, motion: &mut WorldMotion) {
        for (body, record) in self.bodies.iter().zip(&mut motion.bodies) {
            record.record(BodyState {
                step: self.step,
                pose: body.now.pose,
                velocity: body.now.velocity,
            });
        }
        for (soft, record) in self.soft_bodies.iter().zip(&mut motion.soft_bodies) {
            record.record(SoftState { step: self.step, points: soft.points(&self.engine) });
        }
    }

    /// A push is an impact if it ended an approach. One that only bears a load, or a rolling ball, is not.
    fn record_impact(&self, push: &Push, before: &[Kinematics], motion: &mut WorldMotion) {
        let start = push.bodies.map(|body| &before[body]);
        let end = push.bodies.map(|body| &self.bodies[body].now);
        // Both speeds are taken with the bodies where they were as the step began.
        let speed = push.closing_speed(start, start);
        let speed_after = push.closing_speed(start, end);
        let least = least_impact_speed(
            &self.engine.integration_parameters,
            from_rapier(self.engine.gravity),
        );
        if speed > least && speed - speed_after > least {
            for body in push.bodies {
                motion.bodies[body].impacts.push(Impact { step: self.step, speed });
            }
        }
    }
}

/// The size of a typical free body. All of rapier's tolerances are shares of it, so a scene's units
/// do not matter.
fn typical_length(setup: &WorldSetup, shapes: &[BodyShape]) -> f64 {
    let mut lengths = Vec::new();
    for (body, shape) in setup.bodies.iter().zip(shapes) {
        if body.role.is_ever_free()
            && let Some(size) = shape.size()
        {
            lengths.push(size.max_element().min(10.0 * size.min_element()));
        }
    }
    // A fold of a rope or a cloth is much smaller than the whole.
    lengths.extend(setup.soft_bodies.iter().map(|soft| soft.size() / 5.0));
    if lengths.is_empty() { setup.metre() } else { median(lengths.into_iter()) }
}

fn parameters(setup: &WorldSetup, length_unit: f64) -> IntegrationParameters {
    let seconds = setup.stepping.seconds;
    // A small thing falls through its own length sooner, and so needs more substeps.
    let fall_time = (length_unit / setup.gravity.length()).sqrt();
    let substeps = (SUBSTEPS_IN_A_FALL * seconds / fall_time).clamp(4.0, 16.0).round();
    let mut parameters = IntegrationParameters {
        dt: seconds,
        min_ccd_dt: seconds / 100.0,
        length_unit,
        normalized_max_linear_velocity: f64::MAX,
        num_solver_iterations: substeps as usize,
        ..IntegrationParameters::default()
    };
    // Contacts are springs. They are as stiff as the substeps allow, so that a stack does not sag, and
    // heavily damped, so that it does not tremble.
    let softness = SpringCoefficients::new(0.25 * substeps / seconds, 40.0);
    parameters.contact_softness = softness;
    parameters.static_contact_softness = softness;
    parameters
}
