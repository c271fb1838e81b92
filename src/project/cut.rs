//! Where each shot falls in a film, and how strongly it shows.

use std::ops::Range;
use std::path::PathBuf;

use crate::frames::Timing;
use crate::math::ramp;
use crate::script::SetOption;
use crate::source::Span;

/// A quotient that should be whole may be off by this much through rounding.
const ROUNDING: f64 = 1e-6;

/// How many steps it takes to reach or pass a distance.
pub(super) fn steps_to_cover(distance: f64, step: f64) -> f64 {
    (distance / step - ROUNDING).ceil().max(0.0)
}

/// How many whole steps fit in a distance.
pub(super) fn steps_within(distance: f64, step: f64) -> f64 {
    (distance / step + ROUNDING).floor()
}

/// One SHOT line, placed in its film.
///
/// Times and lengths are in the film's frames, unless they are said to be the shot's own.
#[derive(Clone, Debug)]
pub struct Shot {
    /// The shot's script, as the line writes it.
    pub name: String,
    /// The shot's line in the film.
    pub span: Span,
    /// The path that its script was loaded from.
    pub path: PathBuf,
    /// The values that its line sets.
    pub set_options: Vec<SetOption>,
    /// The first time that shows the shot. It is a whole number.
    pub start: f64,
    /// The first time that no longer shows it. It is a whole number too.
    pub end: f64,
    /// The first of the shot's own times that is shown.
    pub from: f64,
    /// The first of its own times that is no longer shown.
    pub to: f64,
    pub speed: f64,
    /// How many of the shot's own frames pass in one of the film's.
    pub step: f64,
    pub fade_in: f64,
    pub fade_out: f64,
    /// The length of the cross-fade to the next shot.
    pub overlap: f64,
}

impl Shot {
    /// The shot's own time at a time of the film.
    pub fn own_time(&self, time: f64) -> f64 {
        self.from + (time - self.start) * self.step
    }

    /// The time of the film at which the shot would show one of its own times.
    pub fn film_time(&self, own_time: f64) -> f64 {
        self.start + (own_time - self.from) / self.step
    }

    /// The shot's share of the picture. That is zero on the first frame of a fade-in, and on the
    /// last frame of a fade-out.
    pub fn weight(&self, time: f64) -> f64 {
        if !(self.start..self.end).contains(&time) {
            return 0.0;
        }
        ramp(time - self.start, self.fade_in)
            * ramp(self.end - 1.0 - time, self.fade_out)
            * ramp(self.end - time, self.overlap)
    }

    /// The output frames that show the shot. Under `--fps` there may be none.
    pub fn frames(&self, timing: &Timing) -> Range<u32> {
        first_frame_from(self.start, timing)..first_frame_from(self.end, timing)
    }
}

/// The first output frame at or after a time, or one past the last frame if there is none.
fn first_frame_from(time: f64, timing: &Timing) -> u32 {
    let frame = 1.0 + steps_to_cover(timing.frame_at(time) - 1.0, 1.0);
    frame.min(f64::from(timing.frames) + 1.0) as u32
}
