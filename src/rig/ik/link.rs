//! One bone of a chain. No change that is made here can break a limit.

use glam::{DQuat, DVec3};

use super::freedom::Freedom;
use crate::math::{
    Axis, Order, mix, perpendicular_part, rotation_about, seeded_random, short_turn, slerp,
    turn_angle,
};
use crate::rig::bone::Bone;
use crate::rig::limits::Limit;

/// One bone of a chain, in its present pose. Its parent space is the previous link's joint space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    /// The vector to the next joint or to the tip, in joint space but at the scale of chain space.
    pub offset: DVec3,
    /// The rotation from joint space to parent space.
    pub rotation: DQuat,
    freedom: Freedom,
}

/// One way in which a link can turn.
#[derive(Clone, Copy, Debug)]
pub(super) struct TurnAxis {
    pub axis: DVec3,
    /// The degrees that are left each way.
    pub room: Limit,
}

impl Link {
    /// The link of a bone that has `rotation`, which the script may have given as `angles`.
    pub fn new(bone: &Bone, rotation: DQuat, angles: Option<DVec3>, offset: DVec3) -> Self {
        Self { offset, rotation, freedom: Freedom::new(bone, rotation, angles, offset) }
    }

    pub(super) fn is_ball(&self) -> bool {
        matches!(self.freedom, Freedom::Ball { .. })
    }

    pub(super) fn is_hinge(&self) -> bool {
        matches!(self.freedom, Freedom::Hinge { .. })
    }

    pub(super) fn is_limited(&self) -> bool {
        matches!(self.freedom, Freedom::Limited { .. })
    }

    /// The angles about x, y and z. A hinge has only the first, and a ball keeps none.
    fn angles(&self) -> DVec3 {
        match self.freedom {
            Freedom::Ball { .. } => DVec3::ZERO,
            Freedom::Hinge { angle, .. } => DVec3::X * angle,
            Freedom::Limited { angles, .. } => angles,
        }
    }

    /// Sets the angles about x, y and z, as far as the limits allow. A hinge takes only the first.
    fn set_angles(&mut self, wanted: DVec3) {
        self.rotation = match &mut self.freedom {
            Freedom::Ball { .. } => Order::XYZ.rotation(wanted),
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

    /// Whether its limits keep it from rolling anywhere near half a turn about its own length.
    pub(super) fn has_little_twist(&self) -> bool {
        let Freedom::Limited { limits, .. } = self.freedom else { return false };
        let roll = limits.axes[self.offset.abs().max_position()];
        -roll.min <= 120.0 && roll.max <= 120.0
    }

    /// If the link is a hinge that spins its bone on the spot, the axis of that in parent space.
    pub(super) fn turntable_axis(&self) -> Option<DVec3> {
        let Freedom::Hinge { axis, .. } = self.freedom else { return None };
        let lies_along_axis =
            perpendicular_part(self.offset, axis).length() <= 1e-6 * self.offset.length();
        if lies_along_axis { Some(self.rotation * axis) } else { None }
    }

    /// Comes as near to `rotation` as the limits allow.
    pub(super) fn approach(&mut self, rotation: DQuat) {
        if self.is_ball() {
            self.rotation = rotation.normalize();
            return;
        }
        // It goes in small steps, since clamping the rotation's own angles would jump where they
        // change branch.
        for _ in 0..60 {
            let gap = short_turn(self.rotation, rotation).clamp_length_max(0.5);
            let degrees = self.turn_axes().map(|turn| 0.7 * turn.axis.dot(gap).to_degrees());
            self.nudge(DVec3::from_array(degrees));
        }
    }

    /// Turns about `axis`, which is in joint space and must be a hinge's own. A limited link shares
    /// the turn among its angles, which is only roughly the same.
    pub(super) fn turn(&mut self, axis: DVec3, degrees: f64) {
        match self.freedom {
            Freedom::Ball { .. } => self.approach(self.rotation * rotation_about(axis, degrees)),
            Freedom::Hinge { angle, limit, .. } => {
                self.set_angles(DVec3::X * limit.unwind(angle + degrees));
            }
            Freedom::Limited { angles, .. } => self.set_angles(angles + axis * degrees),
        }
    }

    /// Turns a hinge so that `from` comes nearest to `to`. Both are in parent space.
    pub(super) fn swing_hinge(&mut self, from: DVec3, to: DVec3) {
        if let Freedom::Hinge { axis, .. } = self.freedom {
            self.turn(axis, turn_angle(from, to, self.rotation * axis));
        }
    }

    /// The best way to change the angle between `incoming`, which is the bone before it, and its
    /// own offset. Both `incoming` and the result are in joint space.
    pub(super) fn bend_axis(&self, incoming: DVec3) -> TurnAxis {
        match self.freedom {
            Freedom::Hinge { axis, angle, limit, .. } => {
                TurnAxis { axis, room: limit.room_from(angle) }
            }
            Freedom::Limited { angles, limits, bend_axis } => TurnAxis {
                axis: bend_axis.unit(),
                room: limits.about(bend_axis).room_from(angles[bend_axis.index()]),
            },
            Freedom::Ball { bend_axis } => {
                // A joint that is bent already goes on bending in the same plane.
                let along = self.offset.normalize_or(DVec3::X);
                let normal = incoming.normalize_or_zero().cross(self.offset.normalize_or_zero());
                let is_bent = normal.length() > 1e-9;
                let axis =
                    if is_bent { normal } else { perpendicular_part(bend_axis.unit(), along) };
                let axis = axis.normalize_or(along.any_orthonormal_vector());
                TurnAxis { axis, room: Limit::FREE }
            }
        }
    }

    /// The three ways to turn that [`Self::nudge`] takes, in parent space. A hinge's last two have
    /// an axis of zero.
    pub(super) fn turn_axes(&self) -> [TurnAxis; 3] {
        match self.freedom {
            Freedom::Ball { .. } => DVec3::AXES.map(|axis| TurnAxis { axis, room: Limit::FREE }),
            Freedom::Hinge { axis, base, angle, limit } => {
                let room = limit.room_from(angle);
                [base * axis, DVec3::ZERO, DVec3::ZERO].map(|axis| TurnAxis { axis, room })
            }
            Freedom::Limited { angles, limits, .. } => Axis::ALL.map(|axis| TurnAxis {
                axis: self.turn_after(axis, limits.order, angles) * axis.unit(),
                room: limits.about(axis).room_from(angles[axis.index()]),
            }),
        }
    }

    /// The rotation that carries the axis of one of three `angles` round: the turns that apply
    /// after it.
    fn turn_after(&self, axis: Axis, order: Order, angles: DVec3) -> DQuat {
        let [first, middle, last] = order.0;
        if axis == first {
            self.rotation
        } else if axis == middle {
            rotation_about(last.unit(), angles[last.index()])
        } else {
            DQuat::IDENTITY
        }
    }

    /// Turns by so many degrees about each of its [`Self::turn_axes`].
    pub(super) fn nudge(&mut self, degrees: DVec3) {
        if self.is_ball() {
            self.approach(DQuat::from_scaled_axis(degrees.map(f64::to_radians)) * self.rotation);
        } else {
            self.set_angles(self.angles() + degrees);
        }
    }

    /// Moves `share` of the way to another pose of the same link.
    pub(super) fn move_toward(&mut self, other: &Self, share: f64) {
        if self.is_ball() {
            self.rotation = slerp(self.rotation, other.rotation, share);
        } else {
            self.set_angles(self.angles().lerp(other.angles(), share));
        }
    }

    /// Takes an arbitrary allowed pose, which depends on `seed` alone.
    pub(super) fn scatter(&mut self, seed: u64) {
        let [x, y, z] = match self.freedom {
            Freedom::Ball { .. } => [Limit::FREE; 3],
            Freedom::Hinge { limit, .. } => [limit; 3],
            Freedom::Limited { limits, .. } => limits.axes,
        };
        self.set_angles(DVec3::new(
            arbitrary_angle(x, 3 * seed),
            arbitrary_angle(y, 3 * seed + 1),
            arbitrary_angle(z, 3 * seed + 2),
        ));
    }
}

/// An angle within `limit` that depends on `seed` alone.
fn arbitrary_angle(limit: Limit, seed: u64) -> f64 {
    if limit == Limit::FREE {
        mix(-180.0, 180.0, seeded_random(seed))
    } else {
        mix(limit.min, limit.max, seeded_random(seed))
    }
}
