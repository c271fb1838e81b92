//! What a script may say about how a Kinect recording is read.

use super::sensor::Posture;
use super::smoothing::Smoothing;

/// The options that apply while reading a Kinect recording.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadOptions {
    /// Which body to play, counted from 1 in order of appearance, or else its id.
    pub body: Option<usize>,
    /// Whether to leave out the joints below the chest, even if they are tracked.
    pub seated: bool,
    pub smoothing: Option<Smoothing>,
    /// The heading or the number of the column of times to play by.
    pub time: Option<String>,
    /// Whether the script gives a rate of its own.
    pub has_rate: bool,
}

impl ReadOptions {
    /// Whether any option is set that means nothing for a BVH file.
    pub fn is_for_kinect(&self) -> bool {
        self.body.is_some() || self.seated || self.smoothing.is_some() || self.time.is_some()
    }

    pub(super) fn posture(&self) -> Posture {
        if self.seated { Posture::Seated } else { Posture::Standing }
    }
}
