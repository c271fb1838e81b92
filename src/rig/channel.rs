//! The properties of a bone that tracks can drive.

use glam::DVec3;

use crate::math::{Axis, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Channel {
    Angle,
    Rotate,
    RotatePart(Axis),
    Orient,
    Translate,
    Scale,
    Length,
}

impl Channel {
    pub const ALL: [Channel; 9] = [
        Self::Angle,
        Self::Rotate,
        Self::RotatePart(Axis::X),
        Self::RotatePart(Axis::Y),
        Self::RotatePart(Axis::Z),
        Self::Orient,
        Self::Translate,
        Self::Scale,
        Self::Length,
    ];

    /// Its place in [`Self::ALL`].
    pub fn index(self) -> usize {
        match self {
            Self::Angle => 0,
            Self::Rotate => 1,
            Self::RotatePart(axis) => 2 + axis.index(),
            Self::Orient => 5,
            Self::Translate => 6,
            Self::Scale => 7,
            Self::Length => 8,
        }
    }

    pub fn name(self) -> &'static str {
        [
            "angle",
            "rotate",
            "rotate.x",
            "rotate.y",
            "rotate.z",
            "orient",
            "translate",
            "scale",
            "length",
        ][self.index()]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|channel| channel.name() == name)
    }

    /// The value that leaves a bone as it is.
    pub fn neutral(self) -> Value {
        match self {
            Self::Rotate | Self::Orient | Self::Translate => Value::from_vec3(DVec3::ZERO),
            Self::Scale => Value::number(1.0),
            Self::Angle | Self::RotatePart(_) | Self::Length => Value::ZERO,
        }
    }

    pub fn accepts(self, size: usize) -> bool {
        size == self.neutral().size() || (self == Self::Orient && size == 4)
    }

    /// What [`Self::accepts`] allows, in words.
    pub fn expects(self) -> &'static str {
        match self {
            Self::Orient => "`<x,y,z>` degrees or an `<x,y,z,w>` quaternion",
            Self::Rotate | Self::Translate => "a vector of 3 parts",
            _ => "a number",
        }
    }
}
