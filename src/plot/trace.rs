//! Curves thinned to what a picture can show, however many frames they span.

use rayon::prelude::*;

use crate::frames::Frame;
use crate::math::Value;
use crate::timeline::{Probe, Query, Sample, Timeline};

/// Each slice of time keeps only its lowest and highest point, so no spike is lost.
const SLICES: usize = 400;
const MOST_KEYS: usize = 100;

/// A frame, perhaps fractional, and a value.
pub type Point = [f64; 2];

pub struct Trace {
    pub name: String,
    /// One line for each part of the value.
    pub lines: Vec<Vec<Point>>,
    /// Empty if there are too many to tell apart.
    pub keys: Vec<(f64, Value)>,
}

impl Trace {
    /// The least and the greatest value, set apart if they are equal.
    pub fn range(&self) -> [f64; 2] {
        let values = || self.lines.iter().flatten().map(|point| point[1]);
        let (low, high) =
            (values().reduce(f64::min).unwrap_or(0.0), values().reduce(f64::max).unwrap_or(0.0));
        if high - low > (1e-9 * high.abs()).max(1e-100) {
            return [low, high];
        }
        let margin = (low.abs() / 10.0).max(1.0);
        [low - margin, high + margin]
    }
}

/// Traces each named value between two output frames.
pub fn traces(
    timeline: &Timeline,
    named: &[(String, Probe)],
    [first, last]: [Frame; 2],
) -> Vec<Trace> {
    let frames = (last.0 - first.0) as usize;
    // A short animation is sampled between its frames too, to show the shape of its curves.
    let per_frame = SLICES.div_ceil(frames.max(1));
    let count = frames * per_frame + 1;
    let frame_of = |index: usize| f64::from(first.0) + index as f64 / per_frame as f64;
    let blank: Vec<Vec<Extremes>> = named
        .iter()
        .map(|(_, probe)| vec![Extremes::default(); timeline.graph.size_of(*probe).unwrap_or(1)])
        .collect();

    // One sample serves every trace, since they often depend on each other.
    let steps = timeline.steps_for(named.iter().map(|(_, probe)| Query::Value(*probe)));
    let sample_slice = |sample: &mut Sample<'_>, indices: Vec<usize>| {
        let mut slice = blank.clone();
        for frame in indices.into_iter().map(frame_of) {
            sample.go_to(timeline.timing.time_at(frame), &steps);
            for ((_, probe), parts) in named.iter().zip(&mut slice) {
                let value = Some(sample.read(*probe)).filter(Value::is_writable);
                for (extremes, &part) in parts.iter_mut().zip(value.iter().flat_map(Value::parts)) {
                    extremes.add([frame, part]);
                }
            }
        }
        slice
    };
    let slices = (0..count).into_par_iter().chunks(count.div_ceil(SLICES));
    let slices: Vec<_> = slices.map_init(|| Sample::new(timeline), sample_slice).collect();

    let mut sample = Sample::new(timeline);
    let trace = |(index, (name, probe)): (usize, &(String, Probe))| {
        let line =
            |part: usize| slices.iter().flat_map(|slice| slice[index][part].points()).collect();
        Trace {
            name: name.clone(),
            lines: (0..blank[index].len()).map(line).collect(),
            keys: keys(timeline, &mut sample, *probe, [first, last]),
        }
    };
    named.iter().enumerate().map(trace).collect()
}

fn keys(
    timeline: &Timeline,
    sample: &mut Sample<'_>,
    probe: Probe,
    [first, last]: [Frame; 2],
) -> Vec<(f64, Value)> {
    let track = timeline.graph.track_of(probe).map(|track| &timeline.graph.tracks[track]);
    let times = track.map(|track| track.key_times()).unwrap_or_default();
    let mut frames: Vec<f64> =
        times.into_iter().map(|time| timeline.timing.frame_at(time)).collect();
    frames.retain(|frame| (f64::from(first.0)..=f64::from(last.0)).contains(frame));
    frames.dedup();
    if frames.is_empty() || frames.len() > MOST_KEYS {
        return Vec::new();
    }
    let steps = timeline.steps_for([Query::Value(probe)]);
    let with_value = |frame: f64| {
        sample.go_to(timeline.timing.time_at(frame), &steps);
        (frame, sample.read(probe))
    };
    frames.into_iter().map(with_value).collect()
}

/// The lowest and the highest point so far.
#[derive(Clone, Copy, Default)]
struct Extremes(Option<[Point; 2]>);

impl Extremes {
    fn add(&mut self, point: Point) {
        let [low, high] = self.0.get_or_insert([point; 2]);
        if point[1] < low[1] {
            *low = point;
        }
        if point[1] >= high[1] {
            *high = point;
        }
    }

    /// In order of time.
    fn points(self) -> Vec<Point> {
        let mut both: Vec<Point> = self.0.into_iter().flatten().collect();
        both.sort_by(|a, b| a[0].total_cmp(&b[0]));
        both.dedup();
        both
    }
}
