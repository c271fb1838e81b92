//! Blends a bone's pose toward the recorded joints that RETARGET lines make it follow.

use glam::{DQuat, DVec3};

use super::bone_poses::BonePoses;
use crate::math::slerp;
use crate::rig::ik::{ChainSolver, Link};
use crate::rig::{Bone, BoneId};
use crate::skeleton::JointPose;
use crate::skeleton::retarget::Aim;
use crate::timeline::bone_sources::{Follow, RetargetPlacement};

/// Blends `pose` toward each joint that the bone follows, by `weights`. Returns whether any of them
/// had a share.
///
/// The last recording takes its weight, each earlier one takes its own out of what is left, and the
/// keyed pose has the rest. So `Fade` over 1 and `Fade` over `1 - Fade` both cross-fade.
pub fn follow_sources(
    id: BoneId,
    weights: &[f64],
    bones: &BonePoses<'_>,
    pose: &mut JointPose,
) -> bool {
    let parent = bones.parent_world_before_ik(id);
    let mut blended = pose.rotation;
    let mut taken = 0.0;
    for (follow, weight) in bones.graph.bones[id].follows.iter().zip(weights).rev() {
        let share = weight.clamp(0.0, 1.0 - taken);
        if share != 0.0 {
            taken = (taken + share).min(1.0);
            let rotation =
                parent.rotation.conjugate() * followed_rotation(follow, pose.tail, bones);
            blended = slerp(blended, rotation, share / taken);
            pose.translation += parent.inverse_vector(travel(follow, bones)) * share;
        }
    }

    if taken == 0.0 {
        return false;
    }
    pose.rotation = slerp(pose.rotation, blended, taken).normalize();
    true
}

/// Brings a retargeted pose within its bone's limits.
pub fn keep_limits(bone: &Bone, pose: &mut JointPose, solver: &mut ChainSolver) {
    let direction = pose.rotation * pose.tail;
    let was_outside = bone.limits.constrain(&mut pose.rotation);
    // Clamping the twist also swings the bone, and the limits may well let it swing back.
    if was_outside && direction != DVec3::ZERO {
        solver.links.clear();
        solver.links.push(Link::new(bone, pose.rotation, None, pose.tail));
        solver.aim(direction, DVec3::Z, None, 1.0);
        pose.rotation = solver.links[0].rotation;
    }
}

/// The rotation from joint space to world space that points `tail` where the source points, with
/// the source's twist.
fn followed_rotation(follow: &Follow, tail: DVec3, bones: &BonePoses<'_>) -> DQuat {
    let aim = Aim::AlongTail { bone: tail, tail: bones.local[follow.source].tail };
    follow.link.follow(bones.world[follow.source].rotation, aim, rig_turn(follow, bones))
}

/// How far the recording has moved the bone, in world space.
fn travel(follow: &Follow, bones: &BonePoses<'_>) -> DVec3 {
    let Some(travel) = follow.travel else { return DVec3::ZERO };
    let retarget = &bones.graph.retargets[follow.retarget];
    let carrier = retarget.carrier;

    let carried = match retarget.placement {
        RetargetPlacement::SharedParent => {
            bones.parent_world(carrier).rotation * bones.local[carrier].translation
        }
        _ => bones.world[carrier].translation,
    };
    let moved = bones.local[travel.root].translation - travel.start;
    rig_turn(follow, bones) * (bones.world[carrier].rotation * moved * travel.scale + carried)
}

/// The turn in world space that the rig's own parent adds to the recording.
fn rig_turn(follow: &Follow, bones: &BonePoses<'_>) -> DQuat {
    match bones.graph.retargets[follow.retarget].placement {
        RetargetPlacement::OwnParent { parent, untilt } => {
            bones.world_before_ik[parent].rotation * untilt
        }
        RetargetPlacement::Recording | RetargetPlacement::SharedParent => DQuat::IDENTITY,
    }
}
