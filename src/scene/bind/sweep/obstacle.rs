//! The reasons why a changing value's effect cannot be confined to some objects.

/// Why a value may change more than some objects that kf can put a box around.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Camera,
    Lamp,
    Plane,
    /// The object may be all of space but its shape, which no box holds.
    Inverse,
    /// The value is used outside any object.
    OutsideObjects,
    /// The object is measured, passed to a macro, or used in a pattern.
    UsedAsValue,
    /// The object's code does more than make it, and so cannot be run again.
    SideEffects,
}

impl Obstacle {
    /// The rest of a sentence whose subject is the value.
    pub fn predicate(self) -> &'static str {
        match self {
            Self::Camera => "moves the camera",
            Self::Lamp => "changes a lamp",
            Self::Plane => "changes a plane, which has no bounds",
            Self::Inverse => "changes an object that has `inverse` in it",
            Self::OutsideObjects => "changes, and may reach more than one object",
            Self::UsedAsValue => "changes an object that the scene uses for more than showing it",
            Self::SideEffects => "changes an object that has a loop, a declaration or `rand` in it",
        }
    }
}
