//! Finds how a foot lies on the ground near the place where its clip puts it.

use glam::DVec3;

use super::Terrain;
use super::level::LevelFoot;
use crate::skeleton::on_ground;

/// How far a sole reaches behind the ankle, before it and to either side, in figure heights.
const HEEL_LENGTH: f64 = 0.03;
const TOE_LENGTH: f64 = 0.1;
const HALF_WIDTH: f64 = 0.02;

/// A sole is tried at this many places along its length.
const SOLE_POINTS: u32 = 7;

/// A foot may be moved back or forward by so many shifts of this length, to get off an edge.
const MOST_SHIFTS: i32 = 10;
const SHIFT_LENGTH: f64 = 0.01;

/// Ground is even if it is this near to a straight sole, in figure heights.
const EVEN: f64 = 0.005;

/// Any steeper rise is an edge, on which no foot is tilted. It is about 40 degrees.
const STEEPEST: f64 = 0.85;

/// How a foot lies on the ground, in world space.
#[derive(Clone, Copy, Debug)]
pub struct Support {
    /// How far the foot is moved along the ground.
    pub shift: DVec3,
    /// The height of the ground under its ankle, once it has been moved.
    pub height: f64,
    /// How fast the ground rises along x and along z.
    pub slope: DVec3,
}

impl Support {
    /// The nearest support on even ground. Failing that, the foot stays level where it is.
    pub fn find(foot: &LevelFoot, terrain: &Terrain<'_>, fallback_height: f64) -> Self {
        for count in 0..=MOST_SHIFTS {
            for signed_count in [count, -count] {
                let shift =
                    foot.forward * (f64::from(signed_count) * SHIFT_LENGTH * foot.figure_height);
                if let Some(support) = Self::on_even_ground(foot, shift, terrain) {
                    return support;
                }
            }
        }
        Self {
            shift: DVec3::ZERO,
            height: terrain(foot.ankle).unwrap_or(fallback_height),
            slope: DVec3::ZERO,
        }
    }

    fn on_even_ground(foot: &LevelFoot, shift: DVec3, terrain: &Terrain<'_>) -> Option<Self> {
        let ankle = foot.ankle + shift;
        let height = terrain(ankle)?;
        let heel = foot.forward * (-HEEL_LENGTH * foot.figure_height);
        let toe = foot.forward * (TOE_LENGTH * foot.figure_height);
        let side = DVec3::Y.cross(foot.forward) * (HALF_WIDTH * foot.figure_height);
        let lengthwise = slope_between(ankle + heel, ankle + toe, terrain)?;
        let crosswise = slope_between(ankle - side, ankle + side, terrain).unwrap_or_default();

        let support = Self { shift, height, slope: lengthwise + crosswise };
        for offset in sole_offsets(foot) {
            if (terrain(ankle + offset)? - support.height_at(offset)).abs()
                > EVEN * foot.figure_height
            {
                return None;
            }
        }
        Some(support)
    }

    /// The height of its plane at an `offset` from the ankle.
    pub fn height_at(&self, offset: DVec3) -> f64 {
        self.height + self.slope.dot(offset)
    }

    pub fn blend(&self, other: &Self, share: f64) -> Self {
        Self {
            shift: self.shift.lerp(other.shift, share),
            height: self.height + (other.height - self.height) * share,
            slope: self.slope.lerp(other.slope, share),
        }
    }

    /// How far the foot must rise from this support to keep its sole out of the ground.
    pub fn lift_to_clear(&self, foot: &LevelFoot, terrain: &Terrain<'_>) -> f64 {
        let mut lift: f64 = 0.0;
        for offset in sole_offsets(foot) {
            if let Some(ground) = terrain(foot.ankle + self.shift + offset) {
                lift = lift.max(ground - self.height_at(offset) - foot.clearance.max(0.0));
            }
        }
        lift
    }
}

/// The level offsets from an ankle to points all along its sole.
fn sole_offsets(foot: &LevelFoot) -> impl Iterator<Item = DVec3> {
    (0..SOLE_POINTS).map(|index| {
        let share = f64::from(index) / f64::from(SOLE_POINTS - 1);
        foot.forward * ((share * (HEEL_LENGTH + TOE_LENGTH) - HEEL_LENGTH) * foot.figure_height)
    })
}

/// The ground's slope along the line between two points, unless it has an edge there.
fn slope_between(from: DVec3, to: DVec3, terrain: &Terrain<'_>) -> Option<DVec3> {
    let (direction, run) = on_ground(to - from).normalize_and_length();
    let slope = (terrain(to)? - terrain(from)?) / run;
    if slope.abs() <= STEEPEST { Some(direction * slope) } else { None }
}
