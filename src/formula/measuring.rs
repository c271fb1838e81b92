//! The functions that ask about the scene: `min_extent`, `max_extent`, `center` and `ground`.
//!
//! Their first argument names a thing in the scene, and is no value. So the parser gives a call to
//! one of them a term of its own.

use super::operation::Operation;
use crate::diagnostic::Diagnostic;
use crate::math::Value;
use crate::source::Spanned;
use crate::space::{Measurable, Measurements};

/// A function whose first argument is an object of the scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeasuringFunction {
    MinExtent,
    MaxExtent,
    Center,
    Ground,
}

impl MeasuringFunction {
    pub const ALL: [Self; 4] = [Self::MinExtent, Self::MaxExtent, Self::Center, Self::Ground];

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|function| function.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::MinExtent => "min_extent",
            Self::MaxExtent => "max_extent",
            Self::Center => "center",
            Self::Ground => "ground",
        }
    }

    /// The error for a call whose arguments are not those that the function takes.
    pub fn usage_error(self) -> Diagnostic {
        let name = self.name();
        if self == Self::Ground {
            return Diagnostic::error("`ground` takes an object of the scene, and a point")
                .help("write it as `ground(Hill, Route)` or `ground(@12, <3, 0, 4>)`");
        }
        Diagnostic::error(format!("`{name}` takes `subject`, or one object of the scene"))
            .help(format!("write it as `{name}(subject)`, `{name}(Chair)` or `{name}(@12)`"))
    }
}

/// A call to a measuring function.
#[derive(Clone, Debug, PartialEq)]
pub struct MeasuringCall {
    pub function: MeasuringFunction,
    pub target: Spanned<Measurable>,
    /// How many arguments follow the target. They are the terms before this one.
    pub more_arguments: usize,
}

impl MeasuringCall {
    /// A box's corner or middle is a constant. The ground depends on a point, so it is looked up
    /// each time that the formula runs.
    pub fn operation<R>(&self, measurements: &Measurements) -> Result<Operation<R>, Diagnostic> {
        let target = &self.target.value;
        let span = self.target.span;
        let point = match (self.function, self.more_arguments, target) {
            (MeasuringFunction::MinExtent, 0, _) => measurements.bounds(target, span).min,
            (MeasuringFunction::MaxExtent, 0, _) => measurements.bounds(target, span).max,
            (MeasuringFunction::Center, 0, _) => measurements.bounds(target, span).center(),
            (MeasuringFunction::Ground, 1, Measurable::Object(object)) => {
                return Ok(Operation::Ground(measurements.ground(object, span)));
            }
            (MeasuringFunction::Ground, 1, Measurable::Subject) => {
                return Err(Diagnostic::error("`subject` has no ground")
                    .help("name the object to stand on, as in `ground(Hill, Route)`"));
            }
            _ => return Err(self.function.usage_error()),
        };
        Ok(Operation::Constant(Value::from_vec3(point)))
    }
}
