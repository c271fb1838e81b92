//! An animation as the JSON that the page draws.

use std::sync::Arc;

use glam::DVec3;
use serde_json::{Value as Json, json};

use crate::frames::Frame;
use crate::math::Precision;
use crate::plot::{Trace, traces};
use crate::project::Film;
use crate::render::sound;
use crate::rig::{BodyPart, BoneId, Segment};
use crate::timeline::{Probe, Query, Sample, StepList};

const MOST_CURVES: usize = 200;
/// How many frames to look at when framing the skeleton.
const FRAMING_SAMPLES: usize = 100;

pub struct AnimationView {
    pub film: Arc<Film>,
    /// The length, the curves and the framing of the skeleton.
    pub overview: Json,
    probes: Vec<Probe>,
    roots: Vec<BoneId>,
    steps: StepList,
}

fn trace_json(trace: &Trace) -> Json {
    let keys: Vec<Json> =
        trace.keys.iter().map(|(frame, value)| json!([frame, value.parts()])).collect();
    json!({ "name": trace.name, "range": trace.range(), "lines": trace.lines, "keys": keys })
}

fn bounds(points: impl Iterator<Item = DVec3>) -> [DVec3; 2] {
    points.fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[low, high], point| {
        [low.min(point), high.max(point)]
    })
}

impl AnimationView {
    pub fn new(film: Film) -> Self {
        let film = Arc::new(film);
        let (timeline, timing) = (&film.script.timeline, *film.timing());
        let mut named = timeline.graph.probes(&[]).unwrap_or_default();
        named.truncate(MOST_CURVES);
        let probes: Vec<Probe> = named.iter().map(|(_, probe)| *probe).collect();
        let roots: Vec<BoneId> = timeline
            .graph
            .bones
            .indices()
            .filter(|&bone| timeline.graph.bones[bone].bone.parent.is_none())
            .collect();
        let steps = timeline.steps_for(
            probes
                .iter()
                .copied()
                .map(Query::Value)
                .chain(roots.iter().copied().map(Query::Figure)),
        );
        let curves: Vec<Json> = traces(timeline, &named, [Frame(1), Frame(timing.frames)])
            .iter()
            .map(trace_json)
            .collect();

        let mut shown =
            Self { film: Arc::clone(&film), overview: Json::Null, probes, roots, steps };
        shown.overview = json!({
            "name": film.script.source.path.display().to_string(),
            "frames": timing.frames,
            "fps": timing.fps,
            "curves": curves,
            "marks": timeline.marks(),
            "sound": sound::has_sound(&film).then(|| sound::version_of(&film).to_string()),
            "stage": shown.stage(),
        });
        shown
    }

    fn sample(&self, frame: Frame) -> (Sample<'_>, Vec<Vec<Segment>>) {
        let mut sample = Sample::new(&self.film.script.timeline);
        sample.go_to_frame(frame, &self.steps);
        let figures = self.roots.iter().map(|&root| sample.segments(root)).collect();
        (sample, figures)
    }

    /// The size to fit in the skeleton's views, and their centre, or null to follow a figure that
    /// travels.
    fn stage(&self) -> Option<Json> {
        let timing = self.roots.first().map(|_| self.film.timing())?;
        let boxes: Vec<[DVec3; 2]> = timing
            .all_frames()
            .step_by((timing.frames as usize).div_ceil(FRAMING_SAMPLES))
            .map(|frame| {
                bounds(
                    self.sample(frame)
                        .1
                        .iter()
                        .flatten()
                        .filter(|it| it.role != BodyPart::Hidden)
                        .flat_map(|it| [it.head, it.tail]),
                )
            })
            .collect();
        let largest =
            boxes.iter().map(|[low, high]| (*high - *low).max_element()).fold(1e-6, f64::max);
        let [low, high] = bounds(boxes.into_iter().flatten());
        let whole = (high - low).max_element();
        let stays = whole < 1.3 * largest;
        let size = if stays { whole.max(largest) } else { largest };
        Some(json!({ "size": size, "centre": stays.then(|| low.midpoint(high).to_array()) }))
    }

    /// The values and the bones at one frame. Each bone is its head, its tail, and where it joins
    /// its parent.
    pub fn moment(&self, frame: Frame) -> Json {
        let (sample, figures) = self.sample(frame);
        let spell = |&probe: &Probe| {
            sample
                .read(probe)
                .parts()
                .iter()
                .map(|&it| Precision::DISPLAY.to_string(it))
                .collect::<Vec<_>>()
        };
        let bones = figures.iter().flat_map(|figure| {
            figure.iter().filter(|it| it.role != BodyPart::Hidden).map(|bone| {
                let parent =
                    bone.parent.map(|it| &figure[it]).filter(|it| it.role != BodyPart::Hidden);
                [bone.head, bone.tail, parent.map_or(bone.head, |it| it.nearest_point(bone.head))]
                    .map(|point| point.to_array())
            })
        });
        let values: Vec<Vec<String>> = self.probes.iter().map(spell).collect();
        json!({ "values": values, "bones": bones.collect::<Vec<_>>() })
    }
}
