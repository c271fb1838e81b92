//! What a template, an expression or a user can ask of a timeline.

use super::ids::{BodyId, ModelId, SoftBodyId, TrackId, TrajectoryId};
use crate::math::part_index;
use crate::rig::{BoneId, Channel};

/// The suffixes that every bone has, besides its channels.
pub const BONE_TOKENS: [&str; 10] = [
    "world",
    "local",
    "world.matrix",
    "local.matrix",
    "world.quat",
    "local.quat",
    "head",
    "tail",
    "figure",
    "deform",
];

/// A vector that a whole figure has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FigureToken {
    /// The point on the ground under it.
    Position,
    /// The unit direction in which its body faces.
    Heading,
    /// The unit direction in which it looks.
    Gaze,
}

impl FigureToken {
    pub const ALL: [Self; 3] = [Self::Position, Self::Heading, Self::Gaze];

    pub fn name(self) -> &'static str {
        match self {
            Self::Position => "position",
            Self::Heading => "heading",
            Self::Gaze => "gaze",
        }
    }
}

/// A value that a body has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BodyToken {
    /// Its centre of mass.
    Position,
    Velocity,
    /// The speed of its hardest impact since the frame before.
    Impact,
}

impl BodyToken {
    pub const ALL: [Self; 3] = [Self::Position, Self::Velocity, Self::Impact];

    pub fn name(self) -> &'static str {
        match self {
            Self::Position => "position",
            Self::Velocity => "velocity",
            Self::Impact => "impact",
        }
    }
}

/// Something that a script names. All entities share one namespace.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Entity {
    Track(TrackId),
    Bone(BoneId),
    SoftBody(SoftBodyId),
    PoseKeys,
}

/// The frame of reference in which a bone's transform is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Space {
    World,
    /// The frame of the bone's parent.
    Local,
}

/// A number or a vector that changes over time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantity {
    Track(TrackId),
    Channel(BoneId, Channel),
    /// The position of a bone's joint in the world.
    Head(BoneId),
    /// The position of a bone's far end in the world.
    Tail(BoneId),
    /// A bone's rotation, as a quaternion.
    Quat(BoneId, Space),
    /// A vector in the world, of the figure that this bone carries.
    Figure(BoneId, FigureToken),
    Body(BodyId, BodyToken),
    /// The position in the world of the atom with this id.
    Atom(TrajectoryId, u64),
    /// How much the atom with this id is there, from 0 to 1.
    Presence(TrajectoryId, u64),
}

/// A quantity or one part of it, such as `Cam` or `Hand.tail.y`. An expression can read any probe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Probe {
    pub quantity: Quantity,
    pub part: Option<usize>,
}

/// Anything that a template can ask for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Query {
    Value(Probe),
    /// What a TEXT says.
    Text(TrackId),
    /// A bone's transform, as a scale, a rotation and a translation.
    Transform(BoneId, Space),
    /// A bone's transform, as a matrix.
    Matrix(BoneId, Space),
    /// A mannequin of a bone and all the bones below it.
    Figure(BoneId),
    /// A model in its current pose.
    Model(ModelId),
    /// A trajectory's atoms as they are now.
    Trajectory(TrajectoryId),
    /// The transform from the space of a body's collision shape to the world.
    Collider(BodyId),
    /// A rope or a cloth as it is now.
    SoftBody(SoftBodyId),
    /// The transform from where a bone rests in the world to where it is.
    Deform(BoneId),
}

impl From<Quantity> for Probe {
    fn from(quantity: Quantity) -> Self {
        Self { quantity, part: None }
    }
}

impl From<Quantity> for Query {
    fn from(quantity: Quantity) -> Self {
        Self::Value(quantity.into())
    }
}

impl Query {
    /// The track that the query reads, whole or in part.
    pub fn track(self) -> Option<TrackId> {
        match self {
            Self::Value(Probe { quantity: Quantity::Track(track), .. }) => Some(track),
            Self::Text(track) => Some(track),
            _ => None,
        }
    }

    /// What a suffix such as `world`, `angle` or `tail.y` asks of a bone.
    pub(super) fn of_bone(bone: BoneId, suffix: &str) -> Option<Self> {
        if let Some(query) = Self::of_bone_token(bone, suffix) {
            return Some(query);
        }
        let (token, part) = suffix.rsplit_once('.')?;
        let Self::Value(whole) = Self::of_bone_token(bone, token)? else { return None };
        Some(Self::Value(Probe { part: Some(part_index(part)?), ..whole }))
    }

    fn of_bone_token(bone: BoneId, token: &str) -> Option<Self> {
        let (first, rest) = token.split_once('.').unwrap_or((token, ""));
        let space = if first == "world" { Space::World } else { Space::Local };
        Some(match (first, rest) {
            ("world" | "local", "") => Self::Transform(bone, space),
            ("world" | "local", "matrix") => Self::Matrix(bone, space),
            ("world" | "local", "quat") => Quantity::Quat(bone, space).into(),
            ("head", "") => Quantity::Head(bone).into(),
            ("tail", "") => Quantity::Tail(bone).into(),
            ("deform", "") => Self::Deform(bone),
            ("figure", "") => Self::Figure(bone),
            _ => Quantity::Channel(bone, Channel::named(token)?).into(),
        })
    }
}

/// Splits a suffix such as `velocity.y` into its token and the index of its part, if it has one. The
/// result is `None` if what follows the dot names no part.
pub(super) fn split_part(suffix: &str) -> Option<(&str, Option<usize>)> {
    match suffix.split_once('.') {
        Some((token, part)) => Some((token, Some(part_index(part)?))),
        None => Some((suffix, None)),
    }
}
