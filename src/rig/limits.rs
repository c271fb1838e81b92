//! How far a bone may turn.

use glam::{DQuat, DVec3};

use crate::math::{Axis, Order};

/// The range that one angle may take, in degrees.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limit {
    pub min: f64,
    pub max: f64,
}

impl Limit {
    pub const FREE: Self = Self { min: f64::NEG_INFINITY, max: f64::INFINITY };

    pub fn clamp(self, angle: f64) -> f64 {
        angle.clamp(self.min, self.max)
    }

    pub fn width(self) -> f64 {
        self.max - self.min
    }

    /// The degrees that are left each way from `angle`.
    pub fn room_from(self, angle: f64) -> Self {
        Self { min: self.min - angle, max: self.max - angle }
    }

    /// Returns `angle` with whole turns added or removed to bring it as near the limit as can be.
    pub fn unwind(self, angle: f64) -> f64 {
        if self.clamp(angle) == angle {
            return angle;
        }
        let anchor = self.clamp(angle).clamp(self.min + self.margin(), self.max - self.margin());
        angle - 360.0 * ((angle - anchor) / 360.0).round()
    }

    /// How far inside each end `unwind` aims: half the width, but at most half a turn. It is a
    /// little less, so that rounding cannot make the two ends cross.
    fn margin(self) -> f64 {
        (self.width() * 0.499_999).min(180.0)
    }
}

/// A limit for the angle about each axis, and the order in which those angles apply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub order: Order,
    /// The limits about x, y and z.
    pub axes: [Limit; 3],
}

impl Limits {
    pub fn none(order: Order) -> Self {
        Self { order, axes: [Limit::FREE; 3] }
    }

    pub fn is_free(&self) -> bool {
        self.axes == [Limit::FREE; 3]
    }

    pub fn about(&self, axis: Axis) -> Limit {
        self.axes[axis.index()]
    }

    /// Applies [`Limit::clamp`] to the angle about each axis.
    pub fn clamp(&self, angles: DVec3) -> DVec3 {
        let [x, y, z] = self.axes;
        DVec3::new(x.clamp(angles.x), y.clamp(angles.y), z.clamp(angles.z))
    }

    /// Applies [`Limit::unwind`] to the angle about each axis.
    pub fn unwind(&self, angles: DVec3) -> DVec3 {
        let [x, y, z] = self.axes;
        DVec3::new(x.unwind(angles.x), y.unwind(angles.y), z.unwind(angles.z))
    }

    /// How far some angles are outside the limits, squared.
    fn excess(&self, angles: DVec3) -> f64 {
        self.clamp(angles).distance_squared(angles)
    }

    /// Whether the middle angle may pass 90 degrees. Doing so adds half a turn to both others, so
    /// unless the limits ask for it or confine both, it would let a bone slip past them.
    pub fn middle_may_tip_over(&self) -> bool {
        let [first, middle, last] = self.order.0.map(|axis| self.about(axis));
        match middle {
            Limit::FREE => first != Limit::FREE && last != Limit::FREE,
            _ => middle.min < -90.0 || middle.max > 90.0,
        }
    }

    /// The angles of `rotation` that come nearest to keeping the limits.
    pub fn angles_of(&self, rotation: DQuat) -> DVec3 {
        let upright = self.unwind(self.order.angles(rotation));

        // Every rotation has a second set of angles, whose middle one is beyond 90 degrees.
        let middle = self.order.0[1].index();
        let mut tipped = upright + 180.0;
        tipped[middle] = 180.0 - upright[middle];
        let tipped = self.unwind(tipped);

        if self.middle_may_tip_over() && self.excess(tipped) < self.excess(upright) {
            tipped
        } else {
            upright
        }
    }

    /// Brings `rotation` within the limits. Returns whether it was outside them.
    pub fn constrain(&self, rotation: &mut DQuat) -> bool {
        if self.is_free() {
            return false;
        }
        let angles = self.angles_of(*rotation);
        let is_outside = !self.clamp(angles).abs_diff_eq(angles, 1e-9);
        if is_outside {
            *rotation = self.order.rotation(self.clamp(angles));
        }
        is_outside
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unwinding_takes_the_whole_turns_that_bring_an_angle_nearest() {
        let limit = Limit { min: -20.0, max: 20.0 };
        assert_eq!(limit.unwind(350.0), -10.0);
        assert_eq!(limit.unwind(-620.0), 100.0);
        assert_eq!(Limit { min: 0.0, max: 720.0 }.unwind(400.0), 400.0);
    }
}
