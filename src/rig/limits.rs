//! How far a bone may turn.

use glam::{DQuat, DVec3};

use crate::math::{Axis, Order};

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

    /// `angle`, with whole turns added or removed to bring it as near the limit as can be.
    pub fn unwind(self, angle: f64) -> f64 {
        if self.clamp(angle) == angle {
            return angle;
        }
        let anchor = self.clamp(angle).clamp(self.min + self.margin(), self.max - self.margin());
        angle - 360.0 * ((angle - anchor) / 360.0).round()
    }

    /// Half the width, at most half a turn, less a hair so that rounding cannot cross the bounds.
    fn margin(self) -> f64 {
        (self.width() * 0.499_999).min(180.0)
    }
}

/// A limit for the angle about each axis, and the order in which those angles apply.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub order: Order,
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

    fn each(&self, angles: DVec3, apply: fn(Limit, f64) -> f64) -> DVec3 {
        DVec3::from_array(std::array::from_fn(|index| apply(self.axes[index], angles[index])))
    }

    pub fn clamp(&self, angles: DVec3) -> DVec3 {
        self.each(angles, Limit::clamp)
    }

    pub fn unwind(&self, angles: DVec3) -> DVec3 {
        self.each(angles, Limit::unwind)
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
        let middle = self.order.0[1].index();
        let mut tipped = upright + 180.0;
        tipped[middle] = 180.0 - upright[middle];
        let tipped = self.unwind(tipped);
        let excess = |angles: DVec3| self.clamp(angles).distance_squared(angles);
        if self.middle_may_tip_over() && excess(tipped) < excess(upright) {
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
        let outside = !self.clamp(angles).abs_diff_eq(angles, 1e-9);
        if outside {
            *rotation = self.order.rotation(self.clamp(angles));
        }
        outside
    }
}
