//! Follows a sway's bones through all of time.

use glam::DQuat;

use super::inputs::InputHasher;
use crate::bake::{Bake, KeyHasher};
use crate::physics::{BonePlace, Stepping, SwayMotion, TrailingBones};
use crate::rig::BoneId;
use crate::timeline::step::Step;
use crate::timeline::sway::Sway;
use crate::timeline::{Graph, Sample, Timeline};

/// The timeline must have no motion for this sway, so that sampling it gives the plain animation.
pub struct SwayBake<'a> {
    pub timeline: &'a Timeline,
    pub sway: &'a Sway,
}

impl Bake for SwayBake<'_> {
    type Table = SwayMotion;

    const KIND: &'static str = "sway";

    fn hash_inputs(&self, hasher: &mut KeyHasher) {
        hasher.debug(&(self.sway.spring, Stepping::on_frames(&self.timeline.timing)));
        InputHasher::new(self.timeline, hasher).steps(inputs_of(self.sway));
    }

    fn run(&self) -> SwayMotion {
        let Self { timeline, sway } = *self;
        let graph = &timeline.graph;
        let stepping = Stepping::on_frames(&timeline.timing);
        let steps = timeline.schedule.order.step_list(inputs_of(sway), graph);
        let mut sample = Sample::new(timeline);
        sample.go_to(1.0, &steps);

        let first_places = places_of(&sway.bones, graph, &sample);
        let mut solver =
            TrailingBones::new(sway.spring, &sway.parents, &first_places, stepping.seconds);
        let mut motion = SwayMotion::new(stepping, sway.parents.clone());
        for step in 0..=stepping.last_step {
            sample.go_to(stepping.time_of(step as f64), &steps);
            motion.advance(&places_of(&sway.bones, graph, &sample), &mut solver);
        }
        motion
    }

    fn size_of(motion: &SwayMotion) -> usize {
        motion.turns.iter().map(|turns| turns.len() * size_of::<DQuat>()).sum()
    }
}

pub fn inputs_of(sway: &Sway) -> Vec<Step> {
    sway.bones.iter().copied().map(Step::Place).collect()
}

fn places_of(bones: &[BoneId], graph: &Graph, sample: &Sample<'_>) -> Vec<BonePlace> {
    let mut places = Vec::with_capacity(bones.len());
    for &bone in bones {
        let world = sample.figures().world(bone);
        places.push(BonePlace {
            rotation: world.rotation,
            head: world.point(graph.bones[bone].bone.pivot),
            tail: sample.figures().tail(bone),
        });
    }
    places
}
