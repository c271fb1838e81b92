//! Numbers, vectors and rotations.
//!
//! Every transcendental function goes through libm, so that all platforms agree to the bit.

mod precision;
mod rotation;
mod scalar;
mod transform;
mod value;

use glam::DVec3;

pub use precision::Precision;
pub use rotation::{
    Axis, Order, perpendicular_part, rotation_about, rotation_between, short_turn, slerp,
    turn_angle,
};
pub use scalar::{
    LARGEST, bisect, denoise, median, mix, ramp, seeded_random, smoothstep, snap_to_whole,
};
pub use transform::Transform;
pub use value::{PART_NAMES, Value, part_index};

/// The lowest and the highest corner of the box around some points.
pub fn bounds(points: impl IntoIterator<Item = DVec3>) -> [DVec3; 2] {
    let mut low = DVec3::INFINITY;
    let mut high = DVec3::NEG_INFINITY;
    for point in points {
        low = low.min(point);
        high = high.max(point);
    }
    [low, high]
}
