//! Rotations, and their angles in degrees.

use glam::{DMat3, DQuat, DVec3};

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
        ["x", "y", "z"][self.index()]
    }

    pub fn index(self) -> usize {
        self as usize
    }

    pub fn unit(self) -> DVec3 {
        DVec3::AXES[self.index()]
    }
}

/// The order in which three angles apply, each about a fixed axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order(pub [Axis; 3]);

impl Order {
    /// The order of POV-Ray's `rotate`.
    pub const XYZ: Self = Self(Axis::ALL);

    pub fn named(name: &str) -> Option<Self> {
        let axis = |index| Axis::named(name.get(index..=index)?);
        let [a, b, c] = [axis(0)?, axis(1)?, axis(2)?];
        (name.len() == 3 && a != b && b != c && a != c).then_some(Self([a, b, c]))
    }

    pub fn rotation(self, degrees: DVec3) -> DQuat {
        self.0.into_iter().fold(DQuat::IDENTITY, |so_far, axis| match degrees[axis.index()] {
            0.0 => so_far,
            angle => rotation_about(axis.unit(), angle) * so_far,
        })
    }

    /// The degrees about x, y and z that rebuild `rotation`; the middle one is within 90.
    pub fn angles(self, rotation: DQuat) -> DVec3 {
        let [i, j, k] = self.0.map(Axis::index);
        let parity = if (i + 1) % 3 == j { 1.0 } else { -1.0 };
        let columns = DMat3::from_quat(rotation).to_cols_array_2d();
        let at = |row: usize, column: usize| columns[column][row];

        let cos_middle = (at(i, i) * at(i, i) + at(j, i) * at(j, i)).sqrt();
        // At 90 degrees the outer axes coincide, and the first angle takes the whole turn.
        let (cos_last, sin_last) =
            if cos_middle < 1e-12 { (1.0, 0.0) } else { (at(i, i), at(j, i)) };
        // The first angle is whatever the last one leaves, so their errors cancel near 90.
        let cos_first = cos_last * at(j, j) - sin_last * at(i, j);
        let sin_first = sin_last * at(i, k) - cos_last * at(j, k);

        let mut degrees = DVec3::ZERO;
        degrees[i] = tidy_angle(parity * sin_first, cos_first);
        degrees[j] = tidy_angle(-parity * at(k, i), cos_middle);
        degrees[k] = tidy_angle(parity * sin_last, cos_last);
        degrees
    }
}

/// The angle in degrees, with rounding noise removed from 0 and from 180.
fn tidy_angle(sin: f64, cos: f64) -> f64 {
    if sin.abs() <= 1e-12 * cos.abs() {
        return if cos < 0.0 { 180.0 } else { 0.0 };
    }
    libm::atan2(sin, cos).to_degrees()
}

pub fn rotation_about(unit_axis: DVec3, degrees: f64) -> DQuat {
    let (sin, cos) = libm::sincos(degrees.to_radians() / 2.0);
    DQuat::from_vec4((unit_axis * sin).extend(cos))
}

/// The part of `vector` that is square to `unit_axis`.
pub fn square_to(vector: DVec3, unit_axis: DVec3) -> DVec3 {
    vector - unit_axis * vector.dot(unit_axis)
}

/// The degrees about `unit_axis` that bring `from` nearest to `to`: zero if either lies along it.
pub fn turn_angle(from: DVec3, to: DVec3, unit_axis: DVec3) -> f64 {
    let (flat_from, flat_to) = (square_to(from, unit_axis), square_to(to, unit_axis));
    let along = |flat: DVec3, whole: DVec3| flat.length_squared() <= 1e-20 * whole.length_squared();
    if along(flat_from, from) || along(flat_to, to) {
        return 0.0;
    }
    libm::atan2(flat_from.cross(flat_to).dot(unit_axis), flat_from.dot(flat_to)).to_degrees()
}

/// The least rotation from one direction to another. Opposites turn about `tie_axis`.
pub fn arc(from: DVec3, to: DVec3, tie_axis: DVec3) -> DQuat {
    let (Some(from), Some(to)) = (from.try_normalize(), to.try_normalize()) else {
        return DQuat::IDENTITY;
    };
    let halfway = from + to;
    if halfway.length_squared() < 1e-16 {
        let axis = square_to(tie_axis, from).try_normalize();
        return rotation_about(axis.unwrap_or_else(|| from.any_orthonormal_vector()), 180.0);
    }
    // 1 + from.to, in a form that keeps its digits when the two are nearly opposite.
    let w = halfway.length_squared() / 2.0;
    DQuat::from_vec4(from.cross(halfway).extend(w)).normalize()
}

/// The short way from one rotation to another, as its axis times its angle in radians.
pub fn short_turn(from: DQuat, to: DQuat) -> DVec3 {
    let step = to * from.conjugate();
    if step.w < 0.0 { -step } else { step }.to_scaled_axis()
}

/// Blends along the shortest arc at a steady rate. `progress` may lie outside 0..1.
pub fn slerp(from: DQuat, to: DQuat, progress: f64) -> DQuat {
    let step = to * from.conjugate();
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
                let mut degrees = DVec3::from([(); 3].map(|()| random.f64() * 360.0 - 180.0));
                degrees[order.0[1].index()] = middle;
                let rotation = order.rotation(degrees);
                let rebuilt = order.rotation(order.angles(rotation));
                let point = DVec3::new(1.0, 2.0, 3.0);
                assert!((rotation * point).distance(rebuilt * point) < 1e-10, "{name} {degrees}");
            }
        }
    }

    #[test]
    fn slerp_takes_the_short_way_and_survives_equal_ends() {
        let about_y = |degrees| rotation_about(DVec3::Y, degrees);
        assert!(slerp(about_y(1.0), about_y(359.0), 0.5).angle_between(DQuat::IDENTITY) < 1e-7);
        assert_eq!(slerp(DQuat::IDENTITY, -DQuat::IDENTITY, 0.3), DQuat::IDENTITY);
    }

    #[test]
    fn arc_is_exact_for_opposite_and_nearly_opposite_directions() {
        for gap in [0.0, 1e-12, 1e-7, 1e-4] {
            let to = DVec3::new(-1.0, gap, 0.0).normalize();
            assert!((arc(DVec3::X, to, DVec3::Z) * DVec3::X).distance(to) < 1e-8);
        }
    }
}
