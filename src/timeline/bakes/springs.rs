//! Follows a SPRING's target through all of time.

use super::inputs::InputHasher;
use crate::bake::{Bake, KeyHasher};
use crate::physics::{SpringMotion, Stepping};
use crate::timeline::ids::SpringId;
use crate::timeline::step::Step;
use crate::timeline::{Quantity, Sample, Timeline};

pub struct SpringBake<'a> {
    pub timeline: &'a Timeline,
    pub spring: SpringId,
}

impl Bake for SpringBake<'_> {
    type Table = SpringMotion;

    const KIND: &'static str = "spring";

    fn hash_inputs(&self, hasher: &mut KeyHasher) {
        let track = &self.timeline.graph.springs[self.spring];
        hasher.debug(&(track.spring, Stepping::on_frames(&self.timeline.timing)));
        InputHasher::new(self.timeline, hasher).steps(vec![Step::Track(track.target)]);
    }

    fn run(&self) -> SpringMotion {
        let track = &self.timeline.graph.springs[self.spring];
        let steps = self.timeline.steps_for([Quantity::Track(track.target).into()]);
        let mut sample = Sample::new(self.timeline);
        track.spring.follow(Stepping::on_frames(&self.timeline.timing), |time| {
            sample.go_to(time, &steps);
            sample.track_value(track.target)
        })
    }

    fn size_of(motion: &SpringMotion) -> usize {
        motion.parts.iter().map(|numbers| size_of_val(&numbers[..])).sum()
    }
}
