//! Values over time: ranges, keys, measurements and paths, with their eases and loops.
//!
//! A [`Curve`] is a pure function of time, in the script's frames. Before its first key and after
//! its last it holds still, unless it loops.

mod blend;
mod builtin;
mod ease;
mod formulas;
mod interval;
mod keys;
mod looping;
mod monotone;
mod path;
mod ranges;
mod registry;
mod route;
mod segment;
mod series;

use std::sync::Arc;

pub use blend::Blend;
pub use builtin::builtin_eases;
pub use ease::{Ease, Interpolator};
pub use interval::Interval;
pub use keys::{Key, KeyEnds, Keys};
pub use looping::{Cycle, Loop, Phase};
pub use path::{Path, PathOptions};
pub use ranges::{Range, Ranges};
pub use registry::Eases;
pub use route::Route;
pub use series::{Joining, Series, Signal};

use crate::math::Value;

/// Keys that are nearer together than this many frames count as being at the same time.
pub const SAME_TIME: f64 = 1e-6;

/// What a curve does, before any looping.
#[derive(Clone, Debug)]
pub enum Shape {
    Constant(Value),
    Ranges(Ranges),
    Keys(Keys),
    Series(Series),
    /// The position along a route.
    Path(Arc<Route>),
    /// The unit direction of travel along a route.
    Heading(Arc<Route>),
    /// The ground covered along a route.
    Distance(Arc<Route>),
}

impl Shape {
    /// The times from the first key to the last.
    pub fn interval(&self) -> Interval {
        match self {
            Self::Constant(_) => Interval { first: 1.0, last: 1.0 },
            Self::Ranges(ranges) => ranges.interval(),
            Self::Keys(keys) => keys.interval(),
            Self::Series(series) => series.interval(),
            Self::Path(route) | Self::Heading(route) | Self::Distance(route) => route.interval(),
        }
    }

    fn at(&self, time: f64, blend: Blend) -> Value {
        match self {
            Self::Constant(value) => *value,
            Self::Ranges(ranges) => ranges.at(time, blend),
            Self::Keys(keys) => keys.at(time, blend),
            Self::Series(series) => series.at(time),
            Self::Path(route) => route.position(time),
            Self::Heading(route) => route.direction(time),
            Self::Distance(route) => Value::number(route.distance(time)),
        }
    }
}

/// A value for every time.
#[derive(Clone, Debug)]
pub struct Curve {
    pub shape: Shape,
    blend: Blend,
    looping: Option<Loop>,
    /// The values at the first key and at the last, whose difference an offset loop adds up.
    first_value: Value,
    last_value: Value,
}

impl Curve {
    pub fn new(shape: Shape, blend: Blend, looping: Option<Loop>) -> Self {
        let interval = shape.interval();
        let first_value = shape.at(interval.first, blend);
        let last_value = shape.at(interval.last, blend);
        Self { shape, blend, looping, first_value, last_value }
    }

    pub fn constant(value: Value) -> Self {
        Self::new(Shape::Constant(value), Blend::PartByPart, None)
    }

    pub fn at(&self, time: f64) -> Value {
        match self.looping {
            Some(looping) => self.at_phase(looping.phase_at(time, self.shape.interval())),
            None => self.shape.at(time, self.blend),
        }
    }

    fn at_phase(&self, phase: Phase) -> Value {
        let value = self.shape.at(phase.time, self.blend);
        match &self.shape {
            Shape::Heading(_) if phase.backward => value * -1.0,
            Shape::Heading(_) => value,
            // The ground covered keeps growing, whichever way a cycle goes.
            Shape::Distance(route) => {
                let along = value.part(0);
                let in_this_cycle = if phase.backward { route.length - along } else { along };
                Value::number(phase.cycles * route.length + in_this_cycle)
            }
            _ if phase.travelled == 0.0 => value,
            _ => self.blend.advanced(value, self.first_value, self.last_value, phase.travelled),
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
