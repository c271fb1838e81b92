//! Loops, which map every later time back into the first cycle. They copy no keys.

use super::interval::Interval;
use crate::math::snap_to_whole;

/// How each cycle of a loop follows the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cycle {
    /// Each cycle starts afresh.
    Repeat,
    /// Every other cycle runs backward.
    PingPong,
    /// Each cycle starts from the value at which the last one ended.
    Offset,
}

/// What a LOOP statement asks for.
#[derive(Clone, Copy, Debug)]
pub struct Loop {
    pub cycle: Cycle,
    /// How many cycles to play before holding still. With `None` the loop never ends.
    pub times: Option<u32>,
}

/// Where a time falls within a loop.
#[derive(Clone, Copy, Debug)]
pub struct Phase {
    /// The matching time in the first cycle.
    pub time: f64,
    /// How many cycles came before this one.
    pub cycles: f64,
    /// How many cycles' travel to add to the value, which is none unless the loop is an offset.
    pub travelled: f64,
    /// Whether this cycle runs backward.
    pub backward: bool,
}

impl Phase {
    /// The phase of a time in the first cycle, or of any time where there is no loop.
    pub fn unlooped(time: f64) -> Self {
        Self { time, cycles: 0.0, travelled: 0.0, backward: false }
    }
}

impl Loop {
    /// When the loop stops, which is infinity if it never does.
    pub fn end_time(self, first_cycle: Interval) -> f64 {
        match self.times {
            Some(times) => first_cycle.first + f64::from(times) * first_cycle.duration(),
            None => f64::INFINITY,
        }
    }

    pub fn phase_at(self, time: f64, first_cycle: Interval) -> Phase {
        let Interval { first, last } = first_cycle;
        let period = first_cycle.duration();
        if time < last || period < 1e-9 {
            return Phase::unlooped(time);
        }

        let mut cycles = snap_to_whole((time - first) / period).floor();
        let mut into_cycle = (time - first - cycles * period).max(0.0);
        // A loop that has finished stays at the end of its last cycle.
        if let Some(times) = self.times.map(f64::from)
            && cycles >= times
        {
            cycles = times - 1.0;
            into_cycle = period;
        }

        let backward = self.cycle == Cycle::PingPong && cycles % 2.0 == 1.0;
        let time = if backward { last - into_cycle } else { first + into_cycle };
        let travelled = if self.cycle == Cycle::Offset { cycles } else { 0.0 };
        Phase { time: snap_to_whole(time), cycles, travelled, backward }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST_CYCLE: Interval = Interval { first: 1.0, last: 11.0 };

    #[test]
    fn a_ping_pong_returns_and_then_holds_at_its_end() {
        let there_and_back = Loop { cycle: Cycle::PingPong, times: Some(2) };
        assert_eq!(there_and_back.end_time(FIRST_CYCLE), 21.0);

        let returning = there_and_back.phase_at(14.0, FIRST_CYCLE);
        assert_eq!(returning.time, 8.0);
        assert!(returning.backward);
        assert_eq!(there_and_back.phase_at(99.0, FIRST_CYCLE).time, 1.0);
    }

    #[test]
    fn rounding_does_not_keep_a_time_in_the_cycle_before() {
        let endless = Loop { cycle: Cycle::Offset, times: None };
        let phase = endless.phase_at(31.0 - 1e-12, FIRST_CYCLE);
        assert_eq!(phase.time, 1.0);
        assert_eq!(phase.travelled, 3.0);
    }
}
