//! The closed form for a chain of two bones, such as an arm or a leg.
//!
//! Both bones and the line from the root to the tip make a triangle, which the law of cosines
//! solves. What is left open is the triangle's plane. The caller gives that, either as the axis of
//! a hinge or as a direction to bend toward.

use glam::{DQuat, DVec3};

use crate::math::{perpendicular_part, rotation_between};

/// The three joints of two bones in a row, all in any one space.
#[derive(Clone, Copy, Debug)]
pub struct TwoBoneChain {
    pub root: DVec3,
    pub middle: DVec3,
    pub tip: DVec3,
}

/// How each bone of a chain must turn, in the chain's space.
#[derive(Clone, Copy, Debug)]
pub struct TwoBoneTurns {
    pub upper: DQuat,
    /// The lower bone's whole turn, which includes the upper bone's.
    pub lower: DQuat,
}

impl TwoBoneChain {
    fn upper(&self) -> DVec3 {
        self.middle - self.root
    }

    fn lower(&self) -> DVec3 {
        self.tip - self.middle
    }

    /// How the middle joint stands out from the line between the root and the tip.
    pub fn bend_direction(&self) -> DVec3 {
        self.upper().reject_from(self.tip - self.root)
    }

    /// The degrees from straight at which a hinge at the middle joint puts the tip `distance` from
    /// the root, or as near to that as it can. The hinge's `unit_axis` need not be perpendicular
    /// to the bones.
    ///
    /// Returns `None` if a bone lies along the axis, for then no angle changes the distance.
    pub fn hinge_angle(&self, unit_axis: DVec3, distance: f64) -> Option<f64> {
        let upper = self.upper();
        let lower = self.lower();
        let projected_length_product = perpendicular_part(upper, unit_axis).length()
            * perpendicular_part(lower, unit_axis).length();
        if projected_length_product <= 1e-12 * upper.length() * lower.length() {
            return None;
        }

        // The law of cosines gives the bones' dot product.
        let dot = (distance * distance - upper.length_squared() - lower.length_squared()) / 2.0;
        let cos = (dot - upper.dot(unit_axis) * lower.dot(unit_axis)) / projected_length_product;
        // The arc cosine would magnify the last bit of a straight arm into a visible millionth.
        let cos = if cos.abs() > 1.0 - 1e-14 { cos.signum() } else { cos };
        Some(libm::acos(cos).to_degrees())
    }

    /// The least turns of two free joints that bring the tip to `target`, with the middle joint on
    /// the side of `bend_toward`. A chain that is too short points straight at the target.
    ///
    /// Returns `None` if that gives the middle joint no finite place, as a target at the root may.
    pub fn reach(&self, target: DVec3, bend_toward: DVec3) -> Option<TwoBoneTurns> {
        let upper_length = self.upper().length();
        let lower_length = self.lower().length();
        let (target_direction, distance) = (target - self.root).normalize_and_length();
        let bend_direction =
            bend_toward.reject_from_normalized(target_direction).normalize_or_zero();

        let upper_squared = upper_length * upper_length;
        let middle_along =
            (upper_squared - lower_length * lower_length + distance * distance) / (2.0 * distance);
        let middle_along = middle_along.min(upper_length);
        let middle_across = (upper_squared - middle_along * middle_along).max(0.0).sqrt();
        let middle = self.root + target_direction * middle_along + bend_direction * middle_across;
        if !middle.is_finite() {
            return None;
        }

        let upper = rotation_between(self.upper(), middle - self.root, DVec3::X);
        let lower = rotation_between(upper * self.lower(), target - middle, DVec3::X) * upper;
        Some(TwoBoneTurns { upper, lower })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::skeleton::testing::assert_near;

    /// Bones of 3 and 4, straight along x.
    const CHAIN: TwoBoneChain = TwoBoneChain {
        root: DVec3::ZERO,
        middle: DVec3::new(3.0, 0.0, 0.0),
        tip: DVec3::new(7.0, 0.0, 0.0),
    };

    #[test]
    fn a_hinge_makes_the_right_angle_of_a_3_4_5_triangle() {
        assert_eq!(CHAIN.hinge_angle(DVec3::Z, 5.0), Some(90.0));
    }

    #[test]
    fn a_hinge_straightens_or_folds_for_a_distance_out_of_reach() {
        assert_eq!(CHAIN.hinge_angle(DVec3::Z, 9.0), Some(0.0));
        assert_eq!(CHAIN.hinge_angle(DVec3::Z, 0.5), Some(180.0));
        assert_eq!(CHAIN.hinge_angle(DVec3::X, 5.0), None);
    }

    #[test]
    fn free_joints_make_the_same_triangle_on_the_side_that_is_asked_for() {
        let turns = CHAIN.reach(DVec3::X * 5.0, DVec3::Y).unwrap();
        assert_near(turns.upper * CHAIN.upper(), [1.8, 2.4, 0.0]);
        assert_near(turns.lower * CHAIN.lower(), [3.2, -2.4, 0.0]);
    }

    #[test]
    fn free_joints_point_straight_at_a_target_out_of_reach() {
        let turns = CHAIN.reach(DVec3::Z * 20.0, DVec3::Y).unwrap();
        assert_near(turns.upper * CHAIN.upper() + turns.lower * CHAIN.lower(), [0.0, 0.0, 7.0]);
    }
}
