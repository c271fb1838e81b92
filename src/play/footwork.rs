//! The two ways to keep a figure's feet from sliding through a blend.

use super::foot_lock::FootLock;
use super::steps::Steps;
use crate::skeleton::{Figure, Placement, Pose};

#[derive(Debug)]
pub enum Footwork {
    /// The planted foot stays put, and the body moves to suit.
    Lock(FootLock),
    /// The body stays put, and the feet step to suit.
    Steps(Steps),
}

/// The default leaves the feet alone.
impl Default for Footwork {
    fn default() -> Self {
        Self::Lock(FootLock::default())
    }
}

impl Footwork {
    /// Goes along with the clips of the blend, which `placement` has moved.
    pub fn follow(&mut self, placement: &Placement) {
        match self {
            Self::Lock(lock) => lock.follow(placement),
            Self::Steps(steps) => steps.follow(placement),
        }
    }

    /// Corrects a pose that is blended toward `incoming`. `progress` goes from 0 to 1.
    pub fn apply(&self, figure: &Figure, pose: &mut Pose, incoming: &Pose, progress: f64) {
        match self {
            Self::Lock(lock) => lock.apply(figure, pose, progress),
            Self::Steps(steps) => steps.apply(figure, pose, incoming, progress),
        }
    }
}
