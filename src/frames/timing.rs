//! Converts between output frames, the script's times, seconds and POV-Ray's clock.

use super::{Frame, MOST_FRAMES};
use crate::math::snap_to_whole;

/// The instant that one run of POV-Ray's parser shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// The frame that it belongs to, which gives `frame_number`.
    pub frame: Frame,
    /// The time at which the timeline is sampled, in the script's frames.
    pub time: f64,
}

/// The script's own length and rate, and those of the output, which `--fps` can change.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub script_frames: u32,
    pub script_fps: f64,
    pub frames: u32,
    pub fps: f64,
}

impl Timing {
    /// The timing of an output at the script's own rate.
    pub fn new(frames: u32, fps: f64) -> Self {
        Self { script_frames: frames, script_fps: fps, frames, fps }
    }

    /// The same length in seconds at another rate, unless that is too many frames.
    pub fn resampled(self, fps: f64) -> Option<Self> {
        let frames = (f64::from(self.script_frames) * fps / self.script_fps).round().max(1.0);
        if frames > f64::from(MOST_FRAMES) {
            return None;
        }
        Some(Self { frames: frames as u32, fps, ..self })
    }

    /// The time that an output frame shows.
    pub fn time_of(&self, frame: Frame) -> f64 {
        snap_to_whole(1.0 + frame.index() as f64 * self.script_fps / self.fps)
    }

    pub fn moment(&self, frame: Frame) -> Moment {
        Moment { frame, time: self.time_of(frame) }
    }

    /// The time of an output frame that may be fractional.
    pub fn time_at(&self, frame: f64) -> f64 {
        1.0 + (frame - 1.0) / (self.fps / self.script_fps)
    }

    /// The output frame, perhaps fractional, at a time.
    pub fn frame_at(&self, time: f64) -> f64 {
        1.0 + (time - 1.0) * (self.fps / self.script_fps)
    }

    /// The seconds from the first frame to a time.
    pub fn seconds_at(&self, time: f64) -> f64 {
        (time - 1.0) / self.script_fps
    }

    /// POV-Ray's `clock` at a time, which is 0 at the first output frame and 1 at the last.
    pub fn clock_at(&self, time: f64) -> f64 {
        if self.frames == 1 {
            return 0.0;
        }
        let last_time = self.time_of(Frame(self.frames));
        (time - 1.0) / (last_time - 1.0)
    }

    pub fn all_frames(&self) -> impl Iterator<Item = Frame> + use<> {
        (1..=self.frames).map(Frame)
    }
}

/// Evenly spaced times, at which a film samples a shot in place of the shot's own frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Retiming {
    /// The time that the first frame shows.
    pub first: f64,
    /// The time from one frame to the next.
    pub step: f64,
    pub frames: u32,
}

impl Retiming {
    pub fn time_of(&self, frame: Frame) -> f64 {
        rounded_time(self.first + frame.index() as f64 * self.step)
    }
}

/// Rounds a time to nine decimals, so that it is the same whichever steps led to it.
pub fn rounded_time(time: f64) -> f64 {
    time.trunc() + (time.fract() * 1e9).round() / 1e9
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_rate_keeps_the_length_in_seconds() {
        let timing = Timing::new(48, 24.0).resampled(60.0).unwrap();
        assert_eq!(timing.frames, 120);
        assert_eq!(timing.time_of(Frame(61)), 25.0);
        assert_eq!(timing.seconds_at(25.0), 1.0);
        assert_eq!(timing.frame_at(25.0), 61.0);
        assert_eq!(timing.clock_at(timing.time_of(Frame(120))), 1.0);
    }

    #[test]
    fn another_rate_gives_at_least_one_frame_and_never_too_many() {
        let timing = Timing::new(48, 24.0);
        assert_eq!(timing.resampled(0.01).unwrap().frames, 1);
        assert!(timing.resampled(1e7).is_none());
    }

    #[test]
    fn two_paces_agree_on_a_time_that_they_share() {
        let slow = Retiming { first: 1.0, step: 0.1, frames: 100 };
        let quick = Retiming { first: 1.0, step: 0.7, frames: 100 };
        assert_eq!(slow.time_of(Frame(8)), quick.time_of(Frame(2)));
    }
}
