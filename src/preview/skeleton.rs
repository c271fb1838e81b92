//! The bones as the stick figures that the page draws.

use std::collections::{HashMap, HashSet};

use glam::DVec3;

use crate::rig::{BodyPart, BoneId, PosedBone};
use crate::timeline::{Query, Sample, Space, StepList, Timeline};

/// One line of a stick figure, in world space.
pub struct Stick {
    head: DVec3,
    tail: DVec3,
    /// The point of its parent that the head is joined to.
    anchor: DVec3,
}

impl Stick {
    /// A stick that needs no line to join it to its parent.
    fn unjoined(head: DVec3, tail: DVec3) -> Self {
        Self { head, tail, anchor: head }
    }

    /// The points in the order that the page expects.
    pub fn points(&self) -> [DVec3; 3] {
        [self.head, self.tail, self.anchor]
    }
}

/// The figures of one timeline: one for each bone that has no parent.
pub struct StickFigures {
    roots: Vec<BoneId>,
    steps: StepList,
    /// The bones that only served to animate a model, which are not drawn.
    controls: HashSet<BoneId>,
}

impl StickFigures {
    pub fn new(timeline: &Timeline) -> Self {
        let bones = timeline.graph.bones.iter_enumerated();
        let roots: Vec<BoneId> =
            bones.filter(|(_, rigged)| rigged.bone.parent.is_none()).map(|(id, _)| id).collect();
        let steps = timeline.steps_for(roots.iter().copied().map(Query::Figure));
        Self { roots, steps, controls: control_bones(timeline) }
    }

    pub fn is_empty(&self) -> bool {
        self.roots.is_empty()
    }

    /// The sticks of each figure at one time.
    pub fn at(&self, timeline: &Timeline, time: f64) -> Vec<Vec<Stick>> {
        let mut sample = Sample::new(timeline);
        sample.go_to(time, &self.steps);
        self.roots
            .iter()
            .map(|&root| SampledFigure::new(timeline, &sample, root, &self.controls).sticks())
            .collect()
    }
}

fn control_bones(timeline: &Timeline) -> HashSet<BoneId> {
    // A crowd has many instances of one model.
    let mut by_model: HashMap<u128, Vec<bool>> = HashMap::new();
    let mut bones = HashSet::new();
    for instance in &timeline.graph.models {
        let model = &instance.model;
        let controls = by_model.entry(model.fingerprint).or_insert_with(|| model.control_nodes());
        for (bone, &is_control) in instance.bones().zip(controls.iter()) {
            if is_control {
                bones.insert(bone);
            }
        }
    }
    bones
}

/// One figure on one frame. Each segment belongs to the bone with the same index.
struct SampledFigure<'a> {
    timeline: &'a Timeline,
    sample: &'a Sample<'a>,
    bones: Vec<BoneId>,
    segments: Vec<PosedBone>,
}

impl<'a> SampledFigure<'a> {
    fn new(
        timeline: &'a Timeline,
        sample: &'a Sample<'a>,
        root: BoneId,
        controls: &HashSet<BoneId>,
    ) -> Self {
        let bones = timeline.graph.subtree(root);
        let mut segments = sample.segments(root);
        for (segment, bone) in segments.iter_mut().zip(&bones) {
            if controls.contains(bone) {
                segment.role = BodyPart::Hidden;
            }
        }
        Self { timeline, sample, bones, segments }
    }

    fn sticks(&self) -> Vec<Stick> {
        let mut sticks = Vec::new();
        for (index, segment) in self.segments.iter().enumerate() {
            if !self.is_visible(index) {
                continue;
            }
            match segment.parent.filter(|&parent| self.is_visible(parent)) {
                None => sticks.push(Stick::unjoined(segment.head, segment.tail)),
                Some(parent) if self.segments[parent].length > 0.0 => {
                    let anchor = self.segments[parent].nearest_point(segment.head);
                    sticks.push(Stick { head: segment.head, tail: segment.tail, anchor });
                }
                Some(parent) => sticks.extend(self.sticks_below_pivot(index, parent)),
            }
        }
        sticks
    }

    fn is_visible(&self, index: usize) -> bool {
        self.segments[index].role != BodyPart::Hidden
    }

    /// The sticks for a segment and for its parent, which has no length. Parts that are modelled in
    /// place have only pivots. Such a limb runs from its hinge to the next pivot, and the last one
    /// goes on as far again.
    fn sticks_below_pivot(&self, index: usize, parent: usize) -> [Stick; 2] {
        let segment = &self.segments[index];
        let pivot = self.segments[parent].head;
        let parent_bone = &self.timeline.graph.bones[self.bones[parent]].bone;
        let parent_rotation = self.sample.transform(self.bones[parent], Space::World).rotation;

        let axis = if parent_bone.is_hinged {
            parent_rotation * parent_bone.hinge.unit()
        } else {
            DVec3::ZERO
        };
        let start = pivot + axis * axis.dot(segment.head - pivot);
        let parent_stick = Stick { head: start, tail: segment.head, anchor: pivot };

        let is_last =
            segment.length == 0.0 && self.segments.iter().all(|other| other.parent != Some(index));
        let tail = if is_last && parent_bone.is_hinged {
            let rotation = self.sample.transform(self.bones[index], Space::World).rotation;
            segment.head + rotation * parent_rotation.conjugate() * (segment.head - start)
        } else {
            segment.tail
        };
        [parent_stick, Stick::unjoined(segment.head, tail)]
    }
}
