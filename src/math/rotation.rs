//! Rotations, and their angles in degrees.

use glam::{DMat3, DQuat, DVec3};

/// One of the three axes of space.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Axis {
    X,
    Y,
    Z,
}

impl Axis {
    pub const ALL: [Axis; 3] = [Axis::X, Axis::Y, Axis::Z];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|axis| name.eq_ignore_ascii_case(axis.name()))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::X => "x",
            Self::Y => "y",
            Self::Z => "z",
        }
    }

    pub fn index(self) -> usize {
        self as usize
    }

    pub fn unit(self) -> DVec3 {
        DVec3::AXES[self.index()]
    }
}

/// The order in which three Euler angles apply, each about a fixed axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order(pub [Axis; 3]);

impl Order {
    /// The order of POV-Ray's `rotate`.
    pub const XYZ: Self = Self(Axis::ALL);

    /// Reads an order such as `zxy`, which names each axis once.
    pub fn named(name: &str) -> Option<Self> {
        let first = Axis::named(name.get(0..1)?)?;
        let second = Axis::named(name.get(1..2)?)?;
        let third = Axis::named(name.get(2..)?)?;
        if first == second || second == third || first == third {
            return None;
        }
        Some(Self([first, second, third]))
    }

    /// The rotation by these degrees about x, y and z.
    pub fn rotation(self, degrees: DVec3) -> DQuat {
        let mut rotation = DQuat::IDENTITY;
        for axis in self.0 {
            let angle = degrees[axis.index()];
            if angle != 0.0 {
                rotation = rotation_about(axis.unit(), angle) * rotation;
            }
        }
        rotation
    }

    /// The degrees about x, y and z that rebuild `rotation`. The one applied second is within 90.
    pub fn angles(self, rotation: DQuat) -> DVec3 {
        let [i, j, k] = self.0.map(Axis::index);
        let is_cyclic = (i + 1) % 3 == j;
        let parity = if is_cyclic { 1.0 } else { -1.0 };
        // `m[row][column]` is an element of the rotation's matrix.
        let m = DMat3::from_quat(rotation).transpose().to_cols_array_2d();

        let cos_middle = (m[i][i] * m[i][i] + m[j][i] * m[j][i]).sqrt();
        // At 90 degrees the outer axes coincide, and the first angle takes the whole turn.
        let is_gimbal_locked = cos_middle < 1e-12;
        let cos_last = if is_gimbal_locked { 1.0 } else { m[i][i] };
        let sin_last = if is_gimbal_locked { 0.0 } else { m[j][i] };

        // The first angle is whatever the last one leaves, so their errors cancel near 90.
        let cos_first = cos_last * m[j][j] - sin_last * m[i][j];
        let sin_first = sin_last * m[i][k] - cos_last * m[j][k];

        let mut degrees = DVec3::ZERO;
        degrees[i] = denoised_angle(parity * sin_first, cos_first);
        degrees[j] = denoised_angle(-parity * m[k][i], cos_middle);
        degrees[k] = denoised_angle(parity * sin_last, cos_last);
        degrees
    }
}

/// The angle in degrees with this sine and cosine, with rounding noise removed from 0 and 180.
fn denoised_angle(sin: f64, cos: f64) -> f64 {
    if sin.abs() <= 1e-12 * cos.abs() {
        return if cos < 0.0 { 180.0 } else { 0.0 };
    }
    libm::atan2(sin, cos).to_degrees()
}

pub fn rotation_about(unit_axis: DVec3, degrees: f64) -> DQuat {
    let (sin, cos) = libm::sincos(degrees.to_radians() / 2.0);
    DQuat::from_vec4((unit_axis * sin).extend(cos))
}

/// The part of `vector` that is perpendicular to `unit_axis`.
pub fn perpendicular_part(vector: DVec3, unit_axis: DVec3) -> DVec3 {
    vector - unit_axis * vector.dot(unit_axis)
}

/// The degrees about `unit_axis` that bring `from` nearest to `to`. They are zero if either lies
/// along the axis.
pub fn turn_angle(from: DVec3, to: DVec3, unit_axis: DVec3) -> f64 {
    let flat_from = perpendicular_part(from, unit_axis);
    let flat_to = perpendicular_part(to, unit_axis);
    if is_negligible(flat_from, from) || is_negligible(flat_to, to) {
        return 0.0;
    }

    let sin = flat_from.cross(flat_to).dot(unit_axis);
    let cos = flat_from.dot(flat_to);
    libm::atan2(sin, cos).to_degrees()
}

fn is_negligible(part: DVec3, whole: DVec3) -> bool {
    part.length_squared() <= 1e-20 * whole.length_squared()
}

/// The least rotation from one direction to another. Opposite directions turn about `tie_axis`.
pub fn rotation_between(from: DVec3, to: DVec3, tie_axis: DVec3) -> DQuat {
    let Some(from) = from.try_normalize() else { return DQuat::IDENTITY };
    let Some(to) = to.try_normalize() else { return DQuat::IDENTITY };

    let halfway = from + to;
    if halfway.length_squared() < 1e-16 {
        let axis = perpendicular_part(tie_axis, from).try_normalize();
        return rotation_about(axis.unwrap_or_else(|| from.any_orthonormal_vector()), 180.0);
    }

    // This is `1 + from.dot(to)`, in a form that keeps its digits when the two are nearly opposite.
    let w = halfway.length_squared() / 2.0;
    DQuat::from_vec4(from.cross(halfway).extend(w)).normalize()
}

/// The short way from one rotation to another, as its axis times its angle in radians.
pub fn short_turn(from: DQuat, to: DQuat) -> DVec3 {
    let step = to * from.conjugate();
    let short_step = if step.w < 0.0 { -step } else { step };
    short_step.to_scaled_axis()
}

/// Blends along the shortest arc at a steady rate. `progress` may lie outside 0..1.
pub fn slerp(from: DQuat, to: DQuat, progress: f64) -> DQuat {
    let step = to * from.conjugate();
    // The margin keeps rounding from choosing which way a half turn goes.
    let step = if step.w < -1e-15 { -step } else { step };
    let Some(axis) = step.xyz().try_normalize() else { return from };

    let degrees = 2.0 * libm::atan2(step.xyz().length(), step.w).to_degrees();
    rotation_about(axis, degrees * progress) * from
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_rebuild_the_rotation_in_every_order_even_at_the_poles() {
        let mut random = fastrand::Rng::with_seed(1);
        for name in ["xyz", "xzy", "yxz", "yzx", "zxy", "zyx"] {
            let order = Order::named(name).unwrap();
            for middle in [90.0, -90.0, 90.0 - 1e-7, 90.0 + 1e-10, 0.0, 37.0, 160.0] {
                let shares = DVec3::new(random.f64(), random.f64(), random.f64());
                let mut degrees = shares * 360.0 - 180.0;
                degrees[order.0[1].index()] = middle;
                let rotation = order.rotation(degrees);
                let rebuilt = order.rotation(order.angles(rotation));
                let point = DVec3::new(1.0, 2.0, 3.0);
                assert!((rotation * point).distance(rebuilt * point) < 1e-10, "{name} {degrees}");
            }
        }
    }

    #[test]
    fn an_order_names_each_axis_once() {
        assert_eq!(Order::named("ZxY"), Some(Order([Axis::Z, Axis::X, Axis::Y])));
        for name in ["", "xy", "xyx", "xyzx", "xyé"] {
            assert_eq!(Order::named(name), None, "{name}");
        }
    }

    #[test]
    fn a_turn_is_measured_across_the_axis_alone() {
        assert_eq!(turn_angle(DVec3::new(1.0, 0.0, 5.0), DVec3::Y, DVec3::Z), 90.0);
        assert_eq!(turn_angle(DVec3::Y, DVec3::X, DVec3::Z), -90.0);
        assert_eq!(turn_angle(DVec3::Z, DVec3::X, DVec3::Z), 0.0);
    }

    #[test]
    fn slerp_takes_the_short_way_and_survives_equal_ends() {
        let from = rotation_about(DVec3::Y, 1.0);
        let to = rotation_about(DVec3::Y, 359.0);
        assert!(slerp(from, to, 0.5).angle_between(DQuat::IDENTITY) < 1e-7);
        assert_eq!(slerp(DQuat::IDENTITY, -DQuat::IDENTITY, 0.3), DQuat::IDENTITY);
    }

    #[test]
    fn rotation_between_is_exact_for_opposite_and_nearly_opposite_directions() {
        for gap in [0.0, 1e-12, 1e-7, 1e-4] {
            let to = DVec3::new(-1.0, gap, 0.0).normalize();
            assert!((rotation_between(DVec3::X, to, DVec3::Z) * DVec3::X).distance(to) < 1e-8);
        }
    }
}
