//! Runs one LOOK.
//!
//! It works in body space, which turns with the bone below the chest, and has y up and z forward.

use glam::{DQuat, DVec2, DVec3};

use super::bone_poses::BonePoses;
use crate::math::{Transform, smoothstep};
use crate::rig::BoneId;
use crate::timeline::bone::LookRig;

/// How many degrees a person can look to the side, and up or down.
const LIMITS: DVec2 = DVec2::new(100.0, 60.0);

/// A figure loses interest as its target goes from this many degrees aside to straight behind. So
/// it faces forward again before it turns the other way.
const LAST_WHOLE_ANGLE: f64 = 120.0;

/// The share of a turn that the head makes, if there are eyes to make the rest.
const HEAD_SHARE: f64 = 0.85;

/// Turning moves the eyes, and so changes the direction to the target. Each pass mends that.
const PASSES: usize = 4;

/// A turn of the face, from one direction to another.
struct FaceTurn {
    body_to_world: DQuat,
    /// The yaw and the pitch of the face before it, in body space.
    from: DVec2,
    change: DVec2,
}

impl FaceTurn {
    /// A share of the turn, in world space. It never rolls the head.
    fn share(&self, share: f64) -> DQuat {
        let before = self.body_to_world * rotation_of(self.from);
        let after = self.body_to_world * rotation_of(self.from + self.change * share);
        after * before.conjugate()
    }
}

/// Turns the bones of `chain`, which are the rig's joints and then its eyes, toward a world point.
pub fn look(
    rig: &LookRig,
    chain: &[BoneId],
    target: DVec3,
    weight: f64,
    bones: &mut BonePoses<'_>,
) {
    let root = chain[0];
    let (joints, eyes) = chain.split_at(rig.shares.len());
    let viewers = if eyes.is_empty() { &joints[joints.len() - 1..] } else { eyes };
    let head_share = if eyes.is_empty() { 1.0 } else { HEAD_SHARE };
    let unturned: Vec<DQuat> =
        chain.iter().map(|&bone| posed_world(bone, root, bones).rotation).collect();

    let body_to_world = bones.parent_world(root).rotation * rig.body_to_base;
    let to_body = body_to_world.conjugate();
    let gazing = if eyes.is_empty() { joints.len() - 1 } else { joints.len() };
    let from = angles_of(to_body * unturned[gazing] * rig.forward);

    for _ in 0..PASSES {
        let viewpoint = mean_position(viewers, root, bones);
        let Some(direction) = (to_body * (target - viewpoint)).try_normalize() else { return };
        let change =
            (angles_of(within_limits(direction)) - from) * (weight * interest_in(direction));
        let turn = FaceTurn { body_to_world, from, change };

        for (index, &bone) in chain.iter().enumerate() {
            let share = rig.shares.get(index).map_or(1.0, |share| share * head_share);
            let parent = posed_parent(bone, root, bones).rotation;
            bones.local[bone].rotation =
                (parent.conjugate() * turn.share(share) * unturned[index]).normalize();
        }
    }
}

/// Where a bone at or below `root` is in the world, though it has not been placed yet.
fn posed_world(bone: BoneId, root: BoneId, bones: &BonePoses<'_>) -> Transform {
    posed_parent(bone, root, bones).after(&bones.to_parent(bone))
}

fn posed_parent(bone: BoneId, root: BoneId, bones: &BonePoses<'_>) -> Transform {
    match bones.bone(bone).parent {
        Some(parent) if bone != root => posed_world(parent, root, bones),
        _ => bones.parent_world(root),
    }
}

fn mean_position(of: &[BoneId], root: BoneId, bones: &BonePoses<'_>) -> DVec3 {
    of.iter().map(|&bone| posed_world(bone, root, bones).translation).sum::<DVec3>()
        / of.len() as f64
}

/// The yaw and the pitch of a unit direction, in radians.
fn angles_of(direction: DVec3) -> DVec2 {
    DVec2::new(libm::atan2(direction.x, direction.z), libm::asin(direction.y.clamp(-1.0, 1.0)))
}

fn rotation_of(DVec2 { x: yaw, y: pitch }: DVec2) -> DQuat {
    DQuat::from_rotation_y(yaw) * DQuat::from_rotation_x(-pitch)
}

fn degrees_from_forward(direction: DVec3) -> f64 {
    libm::acos(direction.z.clamp(-1.0, 1.0)).to_degrees()
}

/// The furthest that the face can turn on the straight way from forward to a unit direction.
fn within_limits(direction: DVec3) -> DVec3 {
    let aside = direction.truncate().normalize_or(DVec2::X);
    let furthest = (aside / LIMITS).length_recip();
    let (sin, cos) = libm::sincos(degrees_from_forward(direction).min(furthest).to_radians());
    (aside * sin).extend(cos)
}

/// How much the figure still follows a target in a unit direction, from 0 to 1.
fn interest_in(direction: DVec3) -> f64 {
    let from_behind = 180.0 - degrees_from_forward(direction);
    smoothstep((from_behind / (180.0 - LAST_WHOLE_ANGLE)).min(1.0))
}
