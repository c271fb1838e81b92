//! Runs one solver: takes its bones and its goal into chain space, and its result back out.

use glam::DVec3;

use super::bone_poses::BonePoses;
use super::looking::look;
use crate::math::Value;
use crate::rig::BoneId;
use crate::rig::ik::{ChainSolver, Goal, Link, TOLERANCE};
use crate::timeline::bone::{Solver, SolverKind};

/// The values of a solver's formulas at one time.
#[derive(Clone, Copy)]
pub struct SolverGoal {
    /// A point in world space.
    pub target: Value,
    /// The pole of an IK or the up direction of an AIM, in world space.
    pub guide: Option<Value>,
    pub weight: f64,
}

impl SolverGoal {
    fn is_finite(&self) -> bool {
        self.target.is_writable()
            && self.guide.is_none_or(|guide| guide.is_writable())
            && !self.weight.is_nan()
    }
}

/// Turns a solver's bones toward `goal`. An IK starts from the pose `detour`, if one is given.
///
/// Returns how far it fell short, in world units: 0 for a hit, and NaN for a goal that is not
/// finite.
pub fn solve(
    solver: &Solver,
    goal: &SolverGoal,
    detour: Option<&[Link]>,
    chain_solver: &mut ChainSolver,
    bones: &mut BonePoses<'_>,
) -> f64 {
    chain_solver.solution = None;
    if !goal.is_finite() {
        return f64::NAN;
    }
    if goal.weight == 0.0 {
        return 0.0;
    }

    build_links(&solver.chain, bones, &mut chain_solver.links);
    let root = solver.chain[0];
    let mut miss = 0.0;
    match &solver.kind {
        SolverKind::Reach => miss = reach(root, goal, detour, chain_solver, bones),
        SolverKind::Aim { axis } => aim(root, *axis, goal, chain_solver, bones),
        SolverKind::Look(rig) => {
            look(rig, &solver.chain, goal.target.to_vec3(), goal.weight, bones);
            return 0.0;
        }
    }

    for (&bone, link) in solver.chain.iter().zip(&chain_solver.links) {
        bones.local[bone].rotation = link.rotation;
    }
    miss
}

/// Replaces `links` with the bones of `chain`, as they are posed.
fn build_links(chain: &[BoneId], bones: &BonePoses<'_>, links: &mut Vec<Link>) {
    links.clear();
    let mut scale = 1.0;
    for (index, &id) in chain.iter().enumerate() {
        let bone = bones.bone(id);
        let pose = &bones.local[id];
        let offset = match chain.get(index + 1) {
            Some(&next) => bones.local[next].translation - bone.pivot,
            None => pose.tail,
        };
        scale *= pose.uniform_scale();
        links.push(Link::new(bone, pose.rotation, bones.angles[id], offset * scale));
    }
}

/// Takes a point from world space to the space of the chain that starts at `root`.
fn to_chain_space(point: Value, root: BoneId, bones: &BonePoses<'_>) -> DVec3 {
    bones.parent_world(root).inverse_point(point.to_vec3()) - bones.local[root].translation
}

fn aim(
    id: BoneId,
    axis: Option<DVec3>,
    goal: &SolverGoal,
    chain_solver: &mut ChainSolver,
    bones: &BonePoses<'_>,
) {
    let pointing = axis.unwrap_or(bones.local[id].tail).normalize_or(bones.bone(id).axis);
    // A bone's top is its y, unless it lies along that.
    let top = if pointing.y.abs() > 0.7 { DVec3::Z } else { DVec3::Y };
    let up = goal.guide.map(|up| bones.parent_world(id).inverse_vector(up.to_vec3()));
    chain_solver.links[0].offset = pointing;
    chain_solver.aim(to_chain_space(goal.target, id, bones), top, up, goal.weight);
}

/// Returns the miss in world units, or 0 if it is within the tolerance.
fn reach(
    root: BoneId,
    goal: &SolverGoal,
    detour: Option<&[Link]>,
    chain_solver: &mut ChainSolver,
    bones: &BonePoses<'_>,
) -> f64 {
    let chain_goal = Goal {
        target: to_chain_space(goal.target, root, bones),
        pole: goal.guide.map(|pole| to_chain_space(pole, root, bones)),
    };
    let miss = match detour {
        Some(near) => chain_solver.resume(near, &chain_goal, goal.weight),
        None => chain_solver.reach(&chain_goal, goal.weight),
    };
    if miss.is_nan() || miss > TOLERANCE * chain_solver.chain_length() {
        miss * bones.parent_world(root).scale.abs()
    } else {
        0.0
    }
}
