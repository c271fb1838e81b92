//! Describes a timeline's bodies in the simulation's own terms.

use glam::DVec3;

use super::messages;
use super::soft_setup::{carriers_of, soft_setup};
use crate::diagnostic::Diagnostic;
use crate::math::{Transform, Value};
use crate::physics::{BodySetup, JointSetup, MOST_STATES, Role, SoftSetup, Stepping, WorldSetup};
use crate::space::CollisionShape;
use crate::timeline::ids::BodyId;
use crate::timeline::step::Step;
use crate::timeline::world_settings::Joint;
use crate::timeline::{Graph, Query, Sample, StepList, Timeline};

/// The timeline must have no world yet. The result is `None` while any body's shape is unknown.
pub fn setup_of(timeline: &Timeline) -> Result<Option<WorldSetup>, Diagnostic> {
    let graph = &timeline.graph;
    let stepping = Stepping::at_rate(graph.world.rate, &timeline.timing);
    let mut sample = Sample::new(timeline);
    let mut bodies = Vec::new();
    for (id, body) in graph.bodies.iter_enumerated() {
        let Some(shape) = body.shape.clone() else { return Ok(None) };
        let role = match body.role {
            Role::Fixed => Role::Fixed,
            Role::Driven => Role::Driven,
            Role::FreeFrom(time) => Role::FreeFrom(stepping.point_at(time).step),
        };
        let start = start_of(id, timeline, &mut sample)?;
        bodies.push(BodySetup { shape, center: body.center, start, role, options: body.options });
    }
    let joints = graph.world.joints.iter().map(|joint| joint_setup(joint, &bodies)).collect();
    let mut soft_bodies = Vec::new();
    let mut carriers = Vec::new();
    for soft in &graph.soft_bodies {
        let setup = soft_setup(soft, timeline)?;
        carriers.push(carriers_of(soft, &setup, timeline));
        soft_bodies.push(setup);
    }
    face_planes_toward_bodies(&mut bodies, &soft_bodies);

    let gravity = graph.world.gravity;
    let setup = WorldSetup { stepping, gravity, bodies, joints, soft_bodies, carriers };
    check_size(&setup, graph)?;
    Ok(Some(setup))
}

/// A point that the line leaves out is a centre of mass.
fn joint_setup(joint: &Joint, bodies: &[BodySetup]) -> JointSetup {
    let own_center = bodies[joint.body.index()].first_position();
    let base = joint.base.map(BodyId::index);
    let mut points = [joint.at.unwrap_or(own_center); 2];
    if joint.rule.kind.has_length() {
        let base_center = base.map_or(own_center, |base| bodies[base].first_position());
        points = [joint.at.unwrap_or(base_center), joint.end.unwrap_or(own_center)];
    }
    JointSetup { rule: joint.rule, body: joint.body.index(), base, points }
}

fn steps_of(id: BodyId, timeline: &Timeline) -> StepList {
    timeline.steps_for([Query::Deform(timeline.graph.bodies[id].bone)])
}

/// Whether the script might move a body.
pub fn is_animated(id: BodyId, timeline: &Timeline) -> bool {
    let body = &timeline.graph.bodies[id];
    body.walks
        || steps_of(id, timeline)
            .iter()
            .any(|step| step != Step::Pose(body.bone) && step != Step::Place(body.bone))
}

/// Where a body is on the first frame, at the size that it has when it is freed.
fn start_of(
    id: BodyId,
    timeline: &Timeline,
    sample: &mut Sample<'_>,
) -> Result<Transform, Diagnostic> {
    let body = &timeline.graph.bodies[id];
    let steps = steps_of(id, timeline);
    let time_of_scale = match body.role {
        Role::FreeFrom(time) => time,
        Role::Fixed | Role::Driven => 1.0,
    };
    sample.go_to(time_of_scale, &steps);
    let scale = sample.body_transform(id).scale;
    if !(1e-9..=1e9).contains(&scale) {
        return Err(Diagnostic::error(format!(
            "`{}` has a scale of {scale}, which no body can have",
            body.name.value
        ))
        .at(body.name.span));
    }

    sample.go_to(1.0, &steps);
    let first = checked_transform(id, 1.0, sample, &timeline.graph)?;
    let translation = first.point(body.center) - first.rotation * body.center * scale;
    Ok(Transform { scale, translation, ..first })
}

/// The transform from a body's shape to the world, in a sample that is at this `time`.
pub fn checked_transform(
    id: BodyId,
    time: f64,
    sample: &Sample<'_>,
    graph: &Graph,
) -> Result<Transform, Diagnostic> {
    let transform = sample.body_transform(id);
    if transform.rotation.is_finite() && Value::from_vec3(transform.translation).is_writable() {
        return Ok(transform);
    }
    Err(messages::not_finite(&graph.bodies[id].name, time))
}

/// A plane is solid on one side. Scenes write a wall with its normal either way, so the open side is
/// taken to be the one that has most of the free bodies, ropes and cloths.
fn face_planes_toward_bodies(bodies: &mut [BodySetup], soft_bodies: &[SoftSetup]) {
    let free = bodies.iter().filter(|body| body.role.is_ever_free());
    let mut points: Vec<DVec3> = free.map(BodySetup::first_position).collect();
    points.extend(soft_bodies.iter().map(SoftSetup::first_position));
    for body in bodies {
        let CollisionShape::Plane(plane) = &mut body.shape else { continue };
        let behind = points
            .iter()
            .filter(|&&point| body.start.inverse_point(point).dot(plane.normal) < plane.limit);
        if 2 * behind.count() > points.len() {
            plane.normal = -plane.normal;
            plane.limit = -plane.limit;
        }
    }
}

fn check_size(setup: &WorldSetup, graph: &Graph) -> Result<(), Diagnostic> {
    let steps = setup.stepping.last_step;
    let count = setup.moving_points().max(1);
    if count as f64 * steps as f64 <= MOST_STATES {
        return Ok(());
    }
    Err(Diagnostic::error(format!("this simulation is too large: {count} moving things times {steps} steps is more than {MOST_STATES}"))
        .at(graph.first_simulated().span)
        .help("shorten it, lower the `rate` of PHYSICS, or have fewer things in it"))
}
