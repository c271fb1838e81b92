//! The bones as the page draws them, and how to frame them.

use glam::DVec3;
use serde_json::{Value as Json, json};

use crate::frames::Frame;
use crate::math::bounds;
use crate::rig::{BodyPart, BoneId};
use crate::timeline::{Query, Sample, Space, StepList, Timeline};

/// How many frames to look at when framing.
const FRAMING_SAMPLES: usize = 100;
/// The views follow a figure only if it travels more than this many times its size.
const FAR: f64 = 3.0;

/// A bone's head, its tail, and where it joins its parent.
type Stick = [DVec3; 3];

pub struct Skeletons {
    roots: Vec<BoneId>,
    steps: StepList,
}

fn sticks(timeline: &Timeline, sample: &Sample<'_>, root: BoneId) -> Vec<Stick> {
    let (segments, bones) = (sample.segments(root), timeline.graph.subtree(root));
    let mut sticks = Vec::new();
    for (index, segment) in
        segments.iter().enumerate().filter(|(_, segment)| segment.role != BodyPart::Hidden)
    {
        let Some(above) = segment.parent.filter(|&above| segments[above].role != BodyPart::Hidden)
        else {
            sticks.push([segment.head, segment.tail, segment.head]);
            continue;
        };
        let parent = &segments[above];
        if parent.length > 0.0 {
            sticks.push([segment.head, segment.tail, parent.nearest_point(segment.head)]);
            continue;
        }
        // Parts that are modelled in place have only pivots. Such a limb runs from its hinge to the
        // next pivot, and the last one goes on as far again.
        let (bone, carrier) = (
            &timeline.graph.bones[bones[above]].bone,
            sample.transform(bones[above], Space::World).rotation,
        );
        let hinge = if bone.is_hinged { carrier * bone.hinge.unit() } else { DVec3::ZERO };
        let start = parent.head + hinge * hinge.dot(segment.head - parent.head);
        sticks.push([start, segment.head, parent.head]);
        let is_last =
            segment.length == 0.0 && segments.iter().all(|other| other.parent != Some(index));
        let onward = sample.transform(bones[index], Space::World).rotation
            * carrier.conjugate()
            * (segment.head - start);
        sticks.push([
            segment.head,
            if is_last && bone.is_hinged { segment.head + onward } else { segment.tail },
            segment.head,
        ]);
    }
    sticks
}

impl Skeletons {
    pub fn new(timeline: &Timeline) -> Self {
        let roots: Vec<BoneId> = timeline
            .graph
            .bones
            .iter_enumerated()
            .filter(|(_, rigged)| rigged.bone.parent.is_none())
            .map(|(bone, _)| bone)
            .collect();
        Self { steps: timeline.steps_for(roots.iter().copied().map(Query::Figure)), roots }
    }

    /// The sticks of each figure.
    pub fn at(&self, timeline: &Timeline, frame: Frame) -> Vec<Vec<Stick>> {
        let mut sample = Sample::new(timeline);
        sample.go_to_frame(frame, &self.steps);
        self.roots.iter().map(|&root| sticks(timeline, &sample, root)).collect()
    }

    /// The size to fit in the views, their centre, the axes along which they follow the figures
    /// instead, and how far aside to draw each figure.
    pub fn stage(&self, timeline: &Timeline) -> Option<Json> {
        let timing = self.roots.first().map(|_| timeline.timing)?;
        let frames =
            timing.all_frames().step_by((timing.frames as usize).div_ceil(FRAMING_SAMPLES));
        let poses: Vec<Vec<Vec<Stick>>> = frames.map(|frame| self.at(timeline, frame)).collect();
        let boxes: Vec<[DVec3; 2]> = poses
            .iter()
            .map(|figures| bounds(figures.iter().flatten().flatten().copied()))
            .collect();
        let largest =
            boxes.iter().map(|[low, high]| *high - *low).fold(DVec3::splat(1e-6), DVec3::max);
        let [low, high] = bounds(boxes.into_iter().flatten());
        let follows =
            [0, 1, 2].map(|axis| axis != 1 && (high - low)[axis] > FAR * largest.max_element());
        let extent = DVec3::select(follows.into(), largest, (high - low).max(largest));

        // A scene often parts figures that the script has in one place.
        let places: Vec<[DVec3; 2]> =
            poses[0].iter().map(|figure| bounds(figure.iter().flatten().copied())).collect();
        let bodies: Vec<usize> =
            (0..places.len()).filter(|&figure| poses[0][figure].len() > 3).collect();
        let middle = |figure: usize| places[figure][0].midpoint(places[figure][1]).with_y(0.0);
        let overlaps = bodies
            .windows(2)
            .any(|pair| middle(pair[0]).distance(middle(pair[1])) < 0.2 * largest.max_element());
        let (gap, count) =
            (if overlaps { extent.x.max(extent.z) } else { 0.0 }, bodies.len().max(1) as f64);
        let aside = |figure| {
            bodies
                .iter()
                .position(|&body| body == figure)
                .map_or(0.0, |place| (place as f64 - (count - 1.0) / 2.0) * gap)
        };
        Some(json!({
            "size": extent.max_element(),
            "width": extent.x.max(extent.z) + (count - 1.0) * gap,
            "height": extent.y,
            "centre": (!follows.contains(&true)).then(|| low.midpoint(high).to_array()),
            "middle": low.midpoint(high).to_array(),
            "follows": follows,
            "aside": (0..places.len()).map(aside).collect::<Vec<_>>(),
        }))
    }
}
