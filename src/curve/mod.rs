//! Values over time: ranges, keys and paths, with their eases and loops.

mod builtin;
mod ease;
mod keys;
mod looping;
mod path;
mod ranges;
mod route;
mod segment;
mod series;

use std::sync::Arc;

pub use builtin::builtin_eases;
pub use ease::{Ease, Eases, Interpolator};
pub use keys::{Key, Keys};
pub use looping::{Cycle, Loop, Phase};
pub use path::Path;
pub use ranges::{Range, Ranges};
pub use route::Route;
pub use series::{Joining, Series, Signal};

use crate::math::{Value, slerp};

/// How a curve gets from one value to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blend {
    PartByPart,
    /// The values are rotations.
    ShortestArc,
}

impl Blend {
    fn between(self, from: Value, to: Value, progress: f64) -> Value {
        match (self, progress) {
            (_, 0.0) => from,
            (_, 1.0) => to,
            (Self::PartByPart, _) => from.mix(to, progress),
            (Self::ShortestArc, _) => {
                let rotation = slerp(from.to_rotation(), to.to_rotation(), progress);
                Value::from_rotation(rotation, from.size())
            }
        }
    }

    /// `value`, carried on by `cycles` times the travel from `first` to `last`.
    fn advanced(self, value: Value, [first, last]: [Value; 2], cycles: f64) -> Value {
        match self {
            Self::PartByPart => value + (last - first) * cycles,
            Self::ShortestArc => {
                let first = first.to_rotation();
                let travel = slerp(first, last.to_rotation(), cycles) * first.conjugate();
                Value::from_rotation(travel * value.to_rotation(), value.size())
            }
        }
    }
}

#[derive(Clone, Debug)]
pub enum Shape {
    Constant(Value),
    Ranges(Ranges),
    Keys(Keys),
    Series(Series),
    Path(Arc<Route>),
    /// The unit direction of travel along a path.
    Heading(Arc<Route>),
    /// The ground covered along it.
    Distance(Arc<Route>),
}

impl Shape {
    /// The times of the first and the last key.
    pub fn extent(&self) -> [f64; 2] {
        match self {
            Self::Constant(_) => [1.0, 1.0],
            Self::Ranges(ranges) => ranges.extent(),
            Self::Keys(keys) => keys.extent(),
            Self::Series(series) => series.extent(),
            Self::Path(route) | Self::Heading(route) | Self::Distance(route) => route.extent(),
        }
    }

    fn at(&self, time: f64, blend: Blend) -> Value {
        match self {
            Self::Constant(value) => *value,
            Self::Ranges(ranges) => ranges.at(time, blend),
            Self::Keys(keys) => keys.at(time, blend),
            Self::Series(series) => series.at(time),
            Self::Path(route) => route.leg_at(time).0.position(time),
            Self::Heading(route) => route.leg_at(time).0.direction(time),
            Self::Distance(route) => Value::number(route.distance(time)),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Curve {
    pub shape: Shape,
    blend: Blend,
    looping: Option<Loop>,
    /// The values at the first and the last key.
    ends: [Value; 2],
}

impl Curve {
    pub fn new(shape: Shape, blend: Blend, looping: Option<Loop>) -> Self {
        let ends = shape.extent().map(|end| shape.at(end, blend));
        Self { shape, blend, looping, ends }
    }

    pub fn constant(value: Value) -> Self {
        Self::new(Shape::Constant(value), Blend::PartByPart, None)
    }

    pub fn at(&self, time: f64) -> Value {
        let Some(looping) = self.looping else { return self.shape.at(time, self.blend) };
        let phase = looping.phase(time, self.shape.extent());
        let value = self.shape.at(phase.time, self.blend);
        match self.shape {
            Shape::Heading(_) if phase.backward => value * -1.0,
            Shape::Heading(_) => value,
            Shape::Distance(ref route) => value.map(|along| {
                phase.cycles * route.length
                    + if phase.backward { route.length - along } else { along }
            }),
            _ if phase.travelled == 0.0 => value,
            _ => self.blend.advanced(value, self.ends, phase.travelled),
        }
    }

    /// The times that the script names, before any looping.
    pub fn key_times(&self) -> Vec<f64> {
        match &self.shape {
            Shape::Constant(_) | Shape::Series(_) => Vec::new(),
            Shape::Ranges(ranges) => ranges.key_times().collect(),
            Shape::Keys(keys) => keys.key_times().collect(),
            Shape::Path(route) | Shape::Heading(route) | Shape::Distance(route) => {
                route.key_times().collect()
            }
        }
    }
}
