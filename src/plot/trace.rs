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
    let timing = &timeline.timing;
    let frames = (last.0 - first.0) as usize;
    // A short animation is sampled between its frames too, to show the shape of its curves.
    let per_frame = SLICES.div_ceil(frames.max(1));
    let count = frames * per_frame + 1;
    let frames_per_time = timing.fps / timing.script_fps;

    let trace = |(name, probe): &(String, Probe)| {
        let (steps, mut sample) =
            (timeline.steps_for([Query::Value(*probe)]), Sample::new(timeline));
        let mut value_at = |frame: f64| {
            sample.go_to(1.0 + (frame - 1.0) / frames_per_time, &steps);
            sample.read(*probe)
        };
        let mut lines = vec![Vec::new(); timeline.graph.size_of(*probe).unwrap_or(1)];
        let mut slice: Vec<(f64, Value)> = Vec::new();
        for start in (0..count).step_by(count.div_ceil(SLICES)) {
            let indices = start..count.min(start + count.div_ceil(SLICES));
            let frames = indices.map(|index| f64::from(first.0) + index as f64 / per_frame as f64);
            slice.clear();
            slice.extend(
                frames
                    .map(|frame| (frame, value_at(frame)))
                    .filter(|(_, value)| value.is_writable()),
            );
            for (part, line) in lines.iter_mut().enumerate() {
                line.extend(extremes(
                    slice.iter().map(|(frame, value)| [*frame, value.part(part)]),
                ));
            }
        }

        let times = timeline
            .graph
            .track_of(*probe)
            .map(|track| timeline.graph.tracks[track].key_times())
            .unwrap_or_default();
        let mut keys: Vec<f64> =
            times.into_iter().map(|time| 1.0 + (time - 1.0) * frames_per_time).collect();
        keys.retain(|frame| (f64::from(first.0)..=f64::from(last.0)).contains(frame));
        keys.dedup();
        let keys = if keys.len() > MOST_KEYS { Vec::new() } else { keys };
        Trace {
            name: name.clone(),
            lines,
            keys: keys.into_iter().map(|frame| (frame, value_at(frame))).collect(),
        }
    };
    named.par_iter().map(trace).collect()
}

/// The lowest and the highest point, in order of time.
fn extremes(points: impl Iterator<Item = Point> + Clone) -> Vec<Point> {
    let by_value = |a: &Point, b: &Point| a[1].total_cmp(&b[1]);
    let mut both: Vec<Point> =
        points.clone().min_by(by_value).into_iter().chain(points.max_by(by_value)).collect();
    both.sort_by(|a, b| a[0].total_cmp(&b[0]));
    both.dedup();
    both
}
