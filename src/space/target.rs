//! How a script names the things in a scene.

use std::fmt;

/// How a script names an object of the scene.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ObjectName {
    /// The name that the scene declares it by.
    Declared(String),
    /// The one copy of a declared object that the scene shows, with any transforms that it gets there.
    Shown(String),
    /// The include that it is in, or `None` for the template, and the number of its line.
    OnLine(Option<String>, u32),
}

/// Something whose shape can be measured.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Measurable {
    /// What the scene shows, less its lamps, floors, backdrops and sky.
    Subject,
    Object(ObjectName),
}

impl From<ObjectName> for Measurable {
    fn from(name: ObjectName) -> Self {
        match name {
            ObjectName::Declared(word) if word == "subject" => Self::Subject,
            object => Self::Object(object),
        }
    }
}

impl fmt::Display for ObjectName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Declared(name) | Self::Shown(name) => formatter.write_str(name),
            Self::OnLine(file, line) => {
                write!(formatter, "{}@{line}", file.as_deref().unwrap_or(""))
            }
        }
    }
}
