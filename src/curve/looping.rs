//! Loops remap time; they copy no keys.

use crate::math::snap_to_whole;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cycle {
    Repeat,
    PingPong,
    /// Each cycle starts where the last one ended.
    Offset,
}

#[derive(Clone, Copy, Debug)]
pub struct Loop {
    pub cycle: Cycle,
    /// How many periods to play before holding still; for ever if `None`.
    pub times: Option<u32>,
}

/// Where a time falls within a loop.
#[derive(Clone, Copy, Debug)]
pub struct Phase {
    /// The matching time in the first cycle.
    pub time: f64,
    /// How many cycles came before this one.
    pub cycles: f64,
    /// How many cycles' travel to add.
    pub travelled: f64,
    pub backward: bool,
}

impl Phase {
    pub fn unlooped(time: f64) -> Self {
        Self { time, cycles: 0.0, travelled: 0.0, backward: false }
    }
}

impl Loop {
    /// When it stops, given the times of its first cycle.
    pub fn end(self, [first, last]: [f64; 2]) -> f64 {
        self.times.map_or(f64::INFINITY, |times| first + f64::from(times) * (last - first))
    }

    pub fn phase(self, time: f64, [first, last]: [f64; 2]) -> Phase {
        let period = last - first;
        if time < last || period < 1e-9 {
            return Phase::unlooped(time);
        }
        let cycles = snap_to_whole((time - first) / period).floor();
        let (cycles, into_cycle) = match self.times.map(f64::from) {
            Some(times) if cycles >= times => (times - 1.0, period),
            _ => (cycles, (time - first - cycles * period).max(0.0)),
        };
        let backward = self.cycle == Cycle::PingPong && cycles % 2.0 == 1.0;
        let time = if backward { last - into_cycle } else { first + into_cycle };
        let travelled = if self.cycle == Cycle::Offset { cycles } else { 0.0 };
        Phase { time: snap_to_whole(time), cycles, travelled, backward }
    }
}
