//! The properties of a bone that tracks can drive.

use glam::DVec3;

use crate::math::{Axis, Value};

/// One property of a bone. A bone's rotation applies `Angle`, then `Rotate`, then `Orient`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Channel {
    /// The rotation about the hinge.
    Angle,
    /// The rotations about x, y and z, each blended by itself.
    Rotate,
    /// One of those rotations, which overrules that part of `Rotate`.
    RotatePart(Axis),
    /// A whole rotation, blended along the shortest arc.
    Orient,
    /// A move of the bone's joint from its place at rest.
    Translate,
    Scale,
    /// The distance from the bone's head to its tail.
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

    /// The channel's index in [`Self::ALL`].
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

    /// What follows a bone's name and a dot in a script.
    pub fn name(self) -> &'static str {
        match self {
            Self::Angle => "angle",
            Self::Rotate => "rotate",
            Self::RotatePart(Axis::X) => "rotate.x",
            Self::RotatePart(Axis::Y) => "rotate.y",
            Self::RotatePart(Axis::Z) => "rotate.z",
            Self::Orient => "orient",
            Self::Translate => "translate",
            Self::Scale => "scale",
            Self::Length => "length",
        }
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

    /// Whether a value with this many parts can drive the channel.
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
