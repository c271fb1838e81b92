//! One bone of a chain, and the ways in which it may turn. No change here can break a limit.

use glam::{DQuat, DVec3};

use crate::math::{
    Axis, Order, bisect, mix, rotation_about, scatter, short_turn, slerp, square_to, turn_angle,
};
use crate::rig::{Bone, BonePose, Limit, Limits};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// From its joint to the next joint or the tip, in its own frame, at the chain's scale.
    pub offset: DVec3,
    /// From its own frame to the previous link's.
    pub rotation: DQuat,
    freedom: Freedom,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Freedom {
    /// Any rotation. The axis is the one to bend about when nothing else decides.
    Ball(Axis),
    /// The rotation is `base`, after `angle` about `axis`.
    Hinge { axis: DVec3, base: DQuat, angle: f64, limit: Limit },
    /// `bend` is the axis that it bends about.
    Limited { angles: DVec3, limits: Limits, bend: Axis },
}

/// One way to turn: its axis in the previous link's frame, and the degrees left each way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Handle {
    pub axis: DVec3,
    pub room: Limit,
}

fn room(limit: Limit, angle: f64) -> Limit {
    Limit { min: limit.min - angle, max: limit.max - angle }
}

impl Link {
    pub fn new(bone: &Bone, pose: &BonePose, offset: DVec3) -> Self {
        let mut limits = bone.limits;
        let angles = || pose.angles.unwrap_or_else(|| bone.limits.angles_of(pose.rotation));
        let freedom = if bone.is_hinged {
            hinge(bone, pose.rotation, angles())
        } else if limits.is_free() {
            Freedom::Ball(bone.hinge)
        } else {
            let (angles, middle) = (limits.clamp(angles()), limits.order.0[1].index());
            if limits.axes[middle] == Limit::FREE && !limits.middle_may_tip_over() {
                limits.axes[middle] =
                    Limit { min: angles[middle].min(-90.0), max: angles[middle].max(90.0) };
            }
            Freedom::Limited { angles, limits, bend: bending_axis(bone, offset) }
        };
        Self { offset, rotation: pose.rotation, freedom }
    }

    pub(super) fn is_ball(&self) -> bool {
        matches!(self.freedom, Freedom::Ball(_))
    }

    pub(super) fn is_hinge(&self) -> bool {
        matches!(self.freedom, Freedom::Hinge { .. })
    }

    pub(super) fn is_limited(&self) -> bool {
        matches!(self.freedom, Freedom::Limited { .. })
    }

    /// Sets the angles about x, y and z; a hinge has only the first.
    fn set_angles(&mut self, wanted: DVec3) {
        self.rotation = match &mut self.freedom {
            Freedom::Ball(_) => Order::XYZ.rotation(wanted),
            Freedom::Hinge { axis, base, angle, limit } => {
                *angle = limit.clamp(wanted.x);
                *base * rotation_about(*axis, *angle)
            }
            Freedom::Limited { angles, limits, .. } => {
                *angles = limits.clamp(wanted);
                limits.order.rotation(*angles)
            }
        };
    }

    fn angles(&self) -> DVec3 {
        match self.freedom {
            Freedom::Ball(_) => DVec3::ZERO,
            Freedom::Hinge { angle, .. } => DVec3::X * angle,
            Freedom::Limited { angles, .. } => angles,
        }
    }

    /// Whether its limits keep it from rolling anywhere near half a turn about its own length.
    pub(super) fn has_little_twist(&self) -> bool {
        let Freedom::Limited { limits, .. } = self.freedom else { return false };
        let roll = limits.axes[self.offset.abs().max_position()];
        -roll.min <= 120.0 && roll.max <= 120.0
    }

    /// The axis of a hinge that spins its bone on the spot, in the previous link's frame.
    pub(super) fn turntable_axis(&self) -> Option<DVec3> {
        let Freedom::Hinge { axis, .. } = self.freedom else { return None };
        (square_to(self.offset, axis).length() <= 1e-6 * self.offset.length())
            .then(|| self.rotation * axis)
    }

    /// Comes as near to `rotation` as the limits allow.
    pub(super) fn approach(&mut self, rotation: DQuat) {
        if self.is_ball() {
            self.rotation = rotation.normalize();
            return;
        }
        // In small steps: clamping the rotation's own angles would jump where they change branch.
        for _ in 0..60 {
            let gap = short_turn(self.rotation, rotation).clamp_length_max(0.5);
            self.nudge(DVec3::from_array(
                self.handles().map(|handle| 0.7 * handle.axis.dot(gap).to_degrees()),
            ));
        }
    }

    /// Turns about `axis`, which is in its own frame and must be a hinge's own. A limited link
    /// shares the turn among its angles, which is only roughly the same.
    pub(super) fn turn(&mut self, axis: DVec3, degrees: f64) {
        match self.freedom {
            Freedom::Ball(_) => self.approach(self.rotation * rotation_about(axis, degrees)),
            Freedom::Hinge { angle, limit, .. } => {
                self.set_angles(DVec3::X * limit.unwind(angle + degrees));
            }
            Freedom::Limited { angles, .. } => self.set_angles(angles + axis * degrees),
        }
    }

    /// Turns a hinge so that `from` comes nearest to `to`, both in the previous link's frame.
    pub(super) fn swing_hinge(&mut self, from: DVec3, to: DVec3) {
        if let Freedom::Hinge { axis, .. } = self.freedom {
            self.turn(axis, turn_angle(from, to, self.rotation * axis));
        }
    }

    /// How best to change the angle between `incoming` and `outgoing`. All in its own frame.
    pub(super) fn bending_handle(&self, incoming: DVec3, outgoing: DVec3) -> Handle {
        let along = outgoing.normalize_or(DVec3::X);
        let normal = incoming.normalize_or_zero().cross(outgoing.normalize_or_zero());
        match self.freedom {
            Freedom::Hinge { axis, angle, limit, .. } => Handle { axis, room: room(limit, angle) },
            Freedom::Limited { angles, limits, bend } => {
                Handle { axis: bend.unit(), room: room(limits.about(bend), angles[bend.index()]) }
            }
            Freedom::Ball(bend) => {
                let keyed =
                    if normal.length() > 1e-9 { normal } else { square_to(bend.unit(), along) };
                Handle {
                    axis: keyed.normalize_or(along.any_orthonormal_vector()),
                    room: Limit::FREE,
                }
            }
        }
    }

    /// The three ways to turn that [`Self::nudge`] takes. A hinge's last two have no axis.
    pub(super) fn handles(&self) -> [Handle; 3] {
        match self.freedom {
            Freedom::Ball(_) => DVec3::AXES.map(|axis| Handle { axis, room: Limit::FREE }),
            Freedom::Hinge { axis, base, angle, limit } => [base * axis, DVec3::ZERO, DVec3::ZERO]
                .map(|axis| Handle { axis, room: room(limit, angle) }),
            Freedom::Limited { angles, limits, .. } => Axis::ALL.map(|axis| {
                // Each axis is carried round by the turns that apply after it.
                let [first, middle, last] = limits.order.0;
                let carrier = match axis {
                    _ if axis == first => self.rotation,
                    _ if axis == middle => rotation_about(last.unit(), angles[last.index()]),
                    _ => DQuat::IDENTITY,
                };
                Handle {
                    axis: carrier * axis.unit(),
                    room: room(limits.about(axis), angles[axis.index()]),
                }
            }),
        }
    }

    pub(super) fn nudge(&mut self, degrees: DVec3) {
        match self.freedom {
            Freedom::Ball(_) => {
                self.approach(
                    DQuat::from_scaled_axis(degrees.map(f64::to_radians)) * self.rotation,
                );
            }
            _ => self.set_angles(self.angles() + degrees),
        }
    }

    /// Moves part of the way to another pose of the same link.
    pub(super) fn move_toward(&mut self, other: &Self, share: f64) {
        match self.freedom {
            Freedom::Ball(_) => self.rotation = slerp(self.rotation, other.rotation, share),
            _ => self.set_angles(self.angles().lerp(other.angles(), share)),
        }
    }

    /// Takes an arbitrary allowed pose, which depends on `seed` alone.
    pub(super) fn scatter(&mut self, seed: u64) {
        let limits = match self.freedom {
            Freedom::Ball(_) => [Limit::FREE; 3],
            Freedom::Hinge { limit, .. } => [limit; 3],
            Freedom::Limited { limits, .. } => limits.axes,
        };
        self.set_angles(DVec3::from_array(std::array::from_fn(|index| {
            let Limit { min, max } = match limits[index] {
                Limit::FREE => Limit { min: -180.0, max: 180.0 },
                limit => limit,
            };
            mix(min, max, scatter(3 * seed + index as u64))
        })));
    }
}

/// The axis across a limited bone with the most room. One that the script limits is taken to be the
/// one that it means to bend about, unless it is all but locked.
fn bending_axis(bone: &Bone, offset: DVec3) -> Axis {
    let merit = |axis: &Axis| {
        let room = match bone.limits.about(*axis) {
            Limit::FREE => 45.0 + f64::from(*axis == bone.hinge),
            limit => limit.width().min(360.0),
        };
        room * square_to(axis.unit(), offset.normalize_or(bone.axis)).length()
    };
    Axis::ALL.into_iter().max_by(|a, b| merit(a).total_cmp(&merit(b))).unwrap_or(Axis::Z)
}

fn hinge(bone: &Bone, rotation: DQuat, angles: DVec3) -> Freedom {
    let (axis, angle) = (bone.hinge.unit(), angles[bone.hinge.index()]);
    if angles == axis * angle {
        return Freedom::Hinge {
            axis,
            base: DQuat::IDENTITY,
            angle,
            limit: bone.limits.about(bone.hinge),
        };
    }
    // The hinge is tilted, so turning it changes all three limited angles. Feel for the stops.
    let allowed =
        |angle: f64| !bone.limits.constrain(&mut (rotation * rotation_about(axis, angle)));
    let stop = |step: f64| {
        let blocked = (1..=72).map(|count| f64::from(count) * step).find(|&angle| !allowed(angle));
        blocked.map_or(72.0 * step, |angle| bisect(angle - step, angle, allowed))
    };
    let limit =
        if bone.limits.is_free() { Limit::FREE } else { Limit { min: stop(-5.0), max: stop(5.0) } };
    Freedom::Hinge { axis, base: rotation, angle: 0.0, limit }
}
