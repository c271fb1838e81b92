//! The part of a clip that plays, once or in a loop.

use std::ops::Range;
use std::sync::OnceLock;

use glam::DVec3;

use super::clip::BoundClip;
use super::course::Course;
use super::seam::LoopSeam;
use crate::bake::{BakeKey, KeyHasher};
use crate::math::snap_to_whole;
use crate::skeleton::{Figure, Placement, Pose};

/// A part of a clip that is any shorter, in seconds, is one pose and cannot loop.
const SHORTEST_LOOP: f64 = 1e-6;

/// A part of a clip, timed in seconds from the start of that part. It stands where its file has it.
#[derive(Debug)]
pub struct TrimmedClip {
    clip: BoundClip,
    /// The part that plays, in the clip's own seconds.
    part: Range<f64>,
    /// The point on the ground where it starts.
    pub origin: DVec3,
    /// The ground that it covers in one cycle.
    pub travel: DVec3,
    /// `None` unless it loops.
    seam: Option<LoopSeam>,
    /// It is worked out only if something asks where the figure is.
    course: OnceLock<Course>,
}

impl TrimmedClip {
    /// A part that plays once, and then holds its last pose.
    pub fn new(clip: BoundClip, part: Range<f64>, figure: &Figure) -> Self {
        let origin = figure.placement_of(&clip.pose(figure, part.start)).shift;
        let travel = figure.placement_of(&clip.pose(figure, part.end)).shift - origin;
        Self { clip, part, origin, travel, seam: None, course: OnceLock::new() }
    }

    /// Makes it repeat, with each cycle starting where the last one ended.
    pub fn make_loop(&mut self, figure: &Figure) {
        if self.period() > SHORTEST_LOOP {
            let last = self.clip.pose(figure, self.part.end);
            let mut next_first = self.clip.pose(figure, self.part.start);
            figure.move_pose(&mut next_first, &Placement::from_shift(self.travel));
            self.seam = Some(LoopSeam::new(&last, &next_first, self.period()));
        }
    }

    pub fn course(&self, figure: &Figure) -> &Course {
        self.course.get_or_init(|| Course::of(self, figure))
    }

    pub fn repeats(&self) -> bool {
        self.seam.is_some()
    }

    /// The seconds in one cycle.
    pub fn period(&self) -> f64 {
        self.part.end - self.part.start
    }

    pub fn hash_inputs(&self, hasher: &mut KeyHasher) {
        let Self { clip, part, origin, travel, seam, course: _ } = self;
        clip.hash_inputs(hasher);
        hasher.debug(&(part, origin, travel, seam.is_some()));
    }

    /// A key that is the same for each figure of one model that plays this part of this clip.
    pub fn motion_key(&self) -> BakeKey {
        let mut hasher = KeyHasher::default();
        self.clip.hash_motion(&mut hasher);
        hasher.debug(&self.part);
        hasher.key()
    }

    /// The pose as the file has it, with no seam closed and no cycles added up.
    pub fn raw_pose(&self, figure: &Figure, elapsed: f64) -> Pose {
        self.clip.pose(figure, self.part.start + elapsed)
    }

    /// The pose so many seconds after its start.
    pub fn pose(&self, figure: &Figure, elapsed: f64) -> Pose {
        let Some(seam) = &self.seam else {
            return self.clip.pose(figure, (self.part.start + elapsed).min(self.part.end));
        };
        let cycles = snap_to_whole(elapsed / self.period()).floor();
        let into_cycle = (elapsed - cycles * self.period()).max(0.0);

        let mut pose = self.raw_pose(figure, into_cycle);
        seam.close(&mut pose, into_cycle);
        figure.move_pose(&mut pose, &Placement::from_shift(self.travel * cycles));
        pose
    }
}
