//! Counting frames: which exist, when each falls, and which a run is asked for.
//!
//! A [`Frame`] is a whole frame of the output. A *time* is a frame number at the script's own rate,
//! and may be fractional. Both start from 1.

mod selection;
mod timing;

use std::fmt;

pub use selection::{FrameSet, Shard};
pub use timing::{Moment, Retiming, Timing, rounded_time};

/// The most frames that an animation may have.
pub const MOST_FRAMES: u32 = 10_000_000;

/// An output frame, counted from 1 whatever its file is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Frame(pub u32);

impl Frame {
    /// How many frames come before this one.
    pub fn index(self) -> usize {
        self.0 as usize - 1
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}
