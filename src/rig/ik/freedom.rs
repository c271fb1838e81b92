//! The ways in which one bone of a chain may turn.

use glam::{DQuat, DVec3};

use crate::math::{Axis, bisect, perpendicular_part, rotation_about};
use crate::rig::bone::Bone;
use crate::rig::limits::{Limit, Limits};

/// The degrees between the angles that are tried in the search for a tilted hinge's stops.
const STOP_SEARCH_STEP: f64 = 5.0;
/// The number of those steps in a whole turn.
const STOP_SEARCH_STEPS: u32 = 72;

/// How a bone may turn, with its present angles. Each axis is in its joint space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Freedom {
    /// The bone may take any rotation. It bends about `bend_axis` when nothing else decides.
    Ball { bend_axis: Axis },
    /// The bone's rotation is `angle` about `axis`, and then `base`.
    Hinge { axis: DVec3, base: DQuat, angle: f64, limit: Limit },
    /// The bone's rotation is three angles, each within its limit.
    Limited { angles: DVec3, limits: Limits, bend_axis: Axis },
}

impl Freedom {
    /// The freedom of a bone that has `rotation`, which the script may have given as `angles`.
    /// `offset` leads to the chain's next joint.
    pub fn new(bone: &Bone, rotation: DQuat, angles: Option<DVec3>, offset: DVec3) -> Self {
        if !bone.is_hinged && bone.limits.is_free() {
            return Self::Ball { bend_axis: bone.hinge };
        }
        let angles = angles.unwrap_or_else(|| bone.limits.angles_of(rotation));
        if bone.is_hinged {
            Self::hinge(bone, rotation, angles)
        } else {
            Self::limited(bone, angles, offset)
        }
    }

    fn hinge(bone: &Bone, rotation: DQuat, angles: DVec3) -> Self {
        let axis = bone.hinge.unit();
        let angle = angles[bone.hinge.index()];
        if angles == axis * angle {
            let limit = bone.limits.about(bone.hinge);
            return Self::Hinge { axis, base: DQuat::IDENTITY, angle, limit };
        }

        // The hinge is tilted, so turning it changes all three limited angles.
        let mut limit = Limit::FREE;
        if !bone.limits.is_free() {
            limit.min = find_stop(bone, rotation, -STOP_SEARCH_STEP);
            limit.max = find_stop(bone, rotation, STOP_SEARCH_STEP);
        }
        Self::Hinge { axis, base: rotation, angle: 0.0, limit }
    }

    fn limited(bone: &Bone, angles: DVec3, offset: DVec3) -> Self {
        let mut limits = bone.limits;
        let angles = limits.clamp(angles);
        let middle = limits.order.0[1].index();
        if limits.axes[middle] == Limit::FREE && !limits.middle_may_tip_over() {
            limits.axes[middle] =
                Limit { min: angles[middle].min(-90.0), max: angles[middle].max(90.0) };
        }
        Self::Limited { angles, limits, bend_axis: bend_axis(bone, offset) }
    }
}

/// The degrees that a hinge can turn from `rotation`, the way that `step` goes, before a limit
/// stops it. The most is a whole turn.
fn find_stop(bone: &Bone, rotation: DQuat, step: f64) -> f64 {
    for count in 1..=STOP_SEARCH_STEPS {
        let angle = f64::from(count) * step;
        if !hinge_allows(bone, rotation, angle) {
            return bisect(angle - step, angle, |angle| hinge_allows(bone, rotation, angle));
        }
    }
    f64::from(STOP_SEARCH_STEPS) * step
}

/// Whether a bone stays within its limits when its hinge turns by `angle` from `rotation`.
fn hinge_allows(bone: &Bone, rotation: DQuat, angle: f64) -> bool {
    let mut turned = rotation * rotation_about(bone.hinge.unit(), angle);
    !bone.limits.constrain(&mut turned)
}

/// The axis across a limited bone that has the most room.
fn bend_axis(bone: &Bone, offset: DVec3) -> Axis {
    let along = offset.normalize_or(bone.axis);
    Axis::ALL
        .into_iter()
        .max_by(|&a, &b| room_to_bend(bone, a, along).total_cmp(&room_to_bend(bone, b, along)))
        .unwrap_or(Axis::Z)
}

/// How well `axis` serves to bend a bone that lies `along` a unit direction.
///
/// An axis that the script limits is taken to be the one that it means to bend about, unless that
/// is all but locked. So a free axis counts for only 45 degrees, and the hinge for one more.
fn room_to_bend(bone: &Bone, axis: Axis, along: DVec3) -> f64 {
    let room = match bone.limits.about(axis) {
        Limit::FREE if axis == bone.hinge => 46.0,
        Limit::FREE => 45.0,
        limit => limit.width().min(360.0),
    };
    room * perpendicular_part(axis.unit(), along).length()
}
