//! A stretch of time.

/// The times from `first` to `last`, both included, in the script's frames.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub first: f64,
    pub last: f64,
}

impl Interval {
    pub fn duration(self) -> f64 {
        self.last - self.first
    }

    /// How far through the interval `time` is: 0 at its first time, and 1 at its last.
    pub fn share_at(self, time: f64) -> f64 {
        (time - self.first) / self.duration()
    }
}
