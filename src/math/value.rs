//! What a track holds: a number or a short vector.

use std::ops::{Add, Mul, Sub};

use glam::{DQuat, DVec3};

use super::rotation::Order;
use super::scalar::{LARGEST, denoise, denoised_sum, mix};

const MOST_PARTS: usize = 5;

/// The usual name of each part of a vector.
pub const PART_NAMES: [&str; MOST_PARTS] = ["x", "y", "z", "w", "transmit"];

/// Which part `.name` selects, by kf's names or POV-Ray's.
pub fn part_index(name: &str) -> Option<usize> {
    match name {
        "x" | "u" | "red" => Some(0),
        "y" | "v" | "green" => Some(1),
        "z" | "blue" => Some(2),
        "w" | "t" | "filter" => Some(3),
        "transmit" => Some(4),
        _ => None,
    }
}

/// A number, or a vector of two to five parts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Value {
    /// The parts beyond `size` are zero, so that equal values compare as equal.
    parts: [f64; MOST_PARTS],
    size: usize,
}

impl Value {
    /// The parts of a vector, or a number as a slice of one.
    #[must_use]
    pub fn parts(&self) -> &[f64] {
        &self.parts[..self.size]
    }

    /// The number, or `None` for a vector.
    #[must_use]
    pub fn as_number(&self) -> Option<f64> {
        if self.size == 1 { Some(self.parts[0]) } else { None }
    }

    pub(crate) const ZERO: Self = Self::number(0.0);

    pub(crate) const fn number(number: f64) -> Self {
        Self { parts: [number, 0.0, 0.0, 0.0, 0.0], size: 1 }
    }

    /// A value of `size` parts, each of which `part` gives from its index.
    #[inline]
    pub(crate) fn from_fn(size: usize, mut part: impl FnMut(usize) -> f64) -> Self {
        // Most values are numbers, and this keeps them in registers.
        if size == 1 {
            return Self::number(part(0));
        }
        let mut parts = [0.0; MOST_PARTS];
        for (index, slot) in parts[..size].iter_mut().enumerate() {
            *slot = part(index);
        }
        Self { parts, size }
    }

    pub(crate) fn from_parts(parts: &[f64]) -> Self {
        Self::from_fn(parts.len(), |index| parts[index])
    }

    pub(crate) fn from_vec3(vector: DVec3) -> Self {
        Self::from_parts(&vector.to_array())
    }

    /// A rotation as `<x,y,z>` degrees if `size` is 3, or else as `<x,y,z,w>` with w not negative.
    pub(crate) fn from_rotation(rotation: DQuat, size: usize) -> Self {
        if size == 3 {
            return Self::from_vec3(Order::XYZ.angles(rotation));
        }
        let quaternion = Self::from_parts(&rotation.to_array()).map(|part| denoise(part, 1.0));
        if quaternion.parts[3] < 0.0 { quaternion * -1.0 } else { quaternion }
    }

    /// How many parts it has, which is 1 for a number.
    pub(crate) fn size(&self) -> usize {
        self.size
    }

    /// One part. As in POV-Ray, a number stands for a vector with that number in every part.
    pub(crate) fn part(&self, index: usize) -> f64 {
        self.parts[if self.size == 1 { 0 } else { index }]
    }

    pub(crate) fn to_vec3(self) -> DVec3 {
        DVec3::new(self.part(0), self.part(1), self.part(2))
    }

    /// Reads four parts as a quaternion, and fewer as the degrees of POV-Ray's `rotate`.
    pub(crate) fn to_rotation(self) -> DQuat {
        if self.size != 4 {
            return Order::XYZ.rotation(self.to_vec3());
        }
        let length = self.length();
        if length > 0.0 { DQuat::from_slice(self.parts()) / length } else { DQuat::IDENTITY }
    }

    pub(crate) fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self::from_fn(self.size, |index| change(self.parts[index]))
    }

    /// Combines two values part by part, into one of the larger size.
    pub(crate) fn zip(self, other: Self, combine: impl Fn(f64, f64) -> f64) -> Self {
        let size = self.size.max(other.size);
        Self::from_fn(size, |index| combine(self.part(index), other.part(index)))
    }

    pub(crate) fn mix(self, to: Self, progress: f64) -> Self {
        self.zip(to, |from, to| mix(from, to, progress))
    }

    pub(crate) fn dot(self, other: Self) -> f64 {
        self.zip(other, |a, b| a * b).parts().iter().sum()
    }

    pub(crate) fn length(self) -> f64 {
        self.parts().iter().map(|part| part * part).sum::<f64>().sqrt()
    }

    /// Whether a scene can hold it: no part is NaN, infinite or beyond [`LARGEST`].
    pub(crate) fn is_writable(&self) -> bool {
        self.parts().iter().all(|part| part.abs() <= LARGEST)
    }
}

impl Add for Value {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.zip(other, denoised_sum)
    }
}

impl Sub for Value {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.zip(other, |a, b| denoised_sum(a, -b))
    }
}

impl Mul<f64> for Value {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        self.map(|part| part * factor)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_adds_to_every_part_of_a_vector() {
        let sum = Value::number(10.0) + Value::from_parts(&[1.0, 2.0, 3.0]);
        assert_eq!(sum.parts(), [11.0, 12.0, 13.0]);
        assert_eq!(sum.as_number(), None);
    }

    #[test]
    fn a_quaternion_is_normalised_and_written_with_a_positive_w() {
        let rotation = Value::from_parts(&[3.0, 0.0, 0.0, -4.0]).to_rotation();
        assert_eq!(Value::from_rotation(rotation, 4).parts(), [-0.6, 0.0, 0.0, 0.8]);
        assert_eq!(Value::from_parts(&[0.0; 4]).to_rotation(), DQuat::IDENTITY);
    }
}
