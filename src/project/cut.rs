//! Where each shot falls in a film, and how strongly it shows.

use crate::frames::Timing;
use crate::math::ramp;

/// Quotients that should be whole may be this far out.
const SLACK: f64 = 1e-6;

/// How many steps it takes to reach or pass a distance.
pub(super) fn steps_to_cover(distance: f64, step: f64) -> f64 {
    (distance / step - SLACK).ceil().max(0.0)
}

/// How many whole steps fit in a distance.
pub(super) fn steps_within(distance: f64, step: f64) -> f64 {
    (distance / step + SLACK).floor()
}

/// One SHOT line, placed. Times and lengths are the film's, unless they are said to be its own.
#[derive(Clone, Debug)]
pub struct Shot {
    /// Its script, as the line writes it.
    pub name: String,
    /// The first time that shows it, and the first that does not. Both are whole.
    pub start: f64,
    pub end: f64,
    /// Likewise, in its own time.
    pub from: f64,
    pub to: f64,
    pub speed: f64,
    /// How many of its own frames pass in one of the film's.
    pub step: f64,
    pub fade_in: f64,
    pub fade_out: f64,
    /// How long the next shot takes to cover it.
    pub overlap: f64,
}

impl Shot {
    pub fn own_time(&self, time: f64) -> f64 {
        self.from + (time - self.start) * self.step
    }

    /// Its share of the picture. A fade's first frame has none of it, and nor has a fade-out's last.
    pub fn weight(&self, time: f64) -> f64 {
        if !(self.start..self.end).contains(&time) {
            return 0.0;
        }
        ramp(time - self.start, self.fade_in)
            * ramp(self.end - 1.0 - time, self.fade_out)
            * ramp(self.end - time, self.overlap)
    }

    /// The output frames that show it, which under `--fps` may be none.
    pub fn frames(&self, timing: &Timing) -> std::ops::Range<u32> {
        let first_from = |time: f64| {
            (1.0 + steps_to_cover(timing.frame_at(time) - 1.0, 1.0))
                .min(f64::from(timing.frames) + 1.0) as u32
        };
        first_from(self.start)..first_from(self.end)
    }
}
