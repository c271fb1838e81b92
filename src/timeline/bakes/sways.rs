//! Follows a sway's bones through all of time.

use glam::DQuat;

use super::inputs::InputHasher;
use crate::bake::{Bake, KeyHasher};
use crate::physics::{BonePlace, Spring, SpringBoneSolver, SwayMotion, TrailingBones};
use crate::timeline::dependencies::needs_of_query;
use crate::timeline::step::Step;
use crate::timeline::sway::{Sway, SwayKind};
use crate::timeline::{Graph, ModelId, Query, Sample, StepList, Timeline};

/// Spring bones sag under their weight, so they get this many steps to settle before the first frame.
const SETTLING_STEPS: usize = 120;

/// The timeline must have no motion for this sway, so that sampling it gives the plain animation.
pub struct SwayBake<'a> {
    pub timeline: &'a Timeline,
    pub sway: &'a Sway,
}

impl Bake for SwayBake<'_> {
    type Table = SwayMotion;

    const KIND: &'static str = "sway";

    fn hash_inputs(&self, hasher: &mut KeyHasher) {
        let graph = &self.timeline.graph;
        hasher.debug(&(self.sway.kind, self.sway.stepping(&self.timeline.timing)));
        if let SwayKind::SpringBones(model) = self.sway.kind {
            hasher.debug(&graph.models[model].model.fingerprint);
        }
        InputHasher::new(self.timeline, hasher).steps(inputs_of(self.sway, graph));
    }

    fn run(&self) -> SwayMotion {
        let graph = &self.timeline.graph;
        let steps = self.timeline.schedule.order.step_list(inputs_of(self.sway, graph), graph);
        match self.sway.kind {
            SwayKind::Trailing(spring) => self.trail(spring, &steps),
            SwayKind::SpringBones(model) => self.swing(model, &steps),
        }
    }

    fn size_of(motion: &SwayMotion) -> usize {
        motion.turns.iter().map(|turns| turns.len() * size_of::<DQuat>()).sum()
    }
}

impl SwayBake<'_> {
    fn trail(&self, spring: Spring, steps: &StepList) -> SwayMotion {
        let stepping = self.sway.stepping(&self.timeline.timing);
        let parents = &self.sway.parents;
        let mut sample = Sample::new(self.timeline);
        sample.go_to(1.0, steps);
        let mut solver =
            TrailingBones::new(spring, parents, &self.places(&sample), stepping.seconds);

        let mut motion = SwayMotion::new(stepping, parents.clone());
        for step in 0..=stepping.last_step {
            sample.go_to(stepping.time_of(step as f64), steps);
            motion.advance(&self.places(&sample), &mut solver);
        }
        motion
    }

    fn swing(&self, model: ModelId, steps: &StepList) -> SwayMotion {
        let stepping = self.sway.stepping(&self.timeline.timing);
        let mut sample = Sample::new(self.timeline);
        let mut solver = SpringBoneSolver::new(&self.timeline.graph.models[model].model);
        let mut motion = SwayMotion::new(stepping, self.sway.parents.clone());
        for step in 0..=stepping.last_step {
            sample.go_to(stepping.time_of(step as f64), steps);
            let (nodes_to_world, _) = sample.model_pose(model);
            let mut places = self.places(&sample);
            for (place, ends) in places.iter_mut().zip(solver.pose(nodes_to_world)) {
                [place.head, place.tail] = ends;
            }

            if step == 0 {
                let mut settling = SwayMotion::new(stepping, self.sway.parents.clone());
                for _ in 0..SETTLING_STEPS {
                    settling.advance(&places, &mut solver);
                }
            }
            motion.advance(&places, &mut solver);
        }
        motion
    }

    fn places(&self, sample: &Sample<'_>) -> Vec<BonePlace> {
        let mut places = Vec::with_capacity(self.sway.bones.len());
        for &bone in &self.sway.bones {
            let world = sample.figures().world(bone);
            places.push(BonePlace {
                rotation: world.rotation,
                head: world.point(self.timeline.graph.bones[bone].bone.pivot),
                tail: sample.figures().tail(bone),
            });
        }
        places
    }
}

pub fn inputs_of(sway: &Sway, graph: &Graph) -> Vec<Step> {
    match sway.kind {
        SwayKind::Trailing(_) => sway.bones.iter().copied().map(Step::Place).collect(),
        SwayKind::SpringBones(model) => needs_of_query(graph, Query::Model(model)),
    }
}
