//! Curves thinned to what a picture can show, however many frames they span.
//!
//! Time is cut into slices, and each slice keeps only its lowest and its highest point, so no spike
//! is lost.

use std::ops::Range;

use rayon::prelude::*;

use crate::frames::Frame;
use crate::math::Value;
use crate::timeline::{Probe, Query, Sample, StepList, Timeline};

const MOST_SLICES: usize = 400;
/// Two neighbours on a line are never further apart than this share of all its frames, unless the
/// value is missing between them. A slice is at most twice its even share, and they span two.
pub const WIDEST_STEP: f64 = 4.0 / MOST_SLICES as f64;
/// With more keys than this, their dots could not be told apart.
const MOST_KEYS: usize = 100;

/// A frame, perhaps fractional, and a value. The preview's page takes it as such a pair.
pub type TracePoint = [f64; 2];

/// What there is to draw of one value.
pub struct Trace {
    pub name: String,
    /// One line for each part of the value.
    pub lines: Vec<Vec<TracePoint>>,
    /// The frame and the value of each key, or none if there are too many.
    pub keys: Vec<(f64, Value)>,
}

impl Trace {
    /// The least and the greatest value, moved apart if they are all but equal.
    pub fn range(&self) -> [f64; 2] {
        let values = self.lines.iter().flatten().map(|&[_, value]| value);
        let low = values.clone().reduce(f64::min).unwrap_or(0.0);
        let high = values.reduce(f64::max).unwrap_or(0.0);
        widened(low, high)
    }
}

/// The ends of a range, moved apart if they are all but equal.
pub fn widened(low: f64, high: f64) -> [f64; 2] {
    if high - low > (1e-9 * high.abs()).max(1e-100) {
        return [low, high];
    }

    let margin = (low.abs() / 10.0).max(1.0);
    [low - margin, high + margin]
}

/// Traces each named value between two output frames.
pub fn traces(
    timeline: &Timeline,
    named: &[(String, Probe)],
    [first, last]: [Frame; 2],
) -> Vec<Trace> {
    let probes: Vec<Probe> = named.iter().map(|(_, probe)| *probe).collect();
    let tracer = Tracer::new(timeline, &probes, SampleGrid::new(first, last));
    let slices = tracer.sample_slices();

    let mut sample = Sample::new(timeline);
    let mut traces = Vec::new();
    for (index, (name, probe)) in named.iter().enumerate() {
        let mut lines = vec![Vec::new(); tracer.part_count(*probe)];
        for slice in &slices {
            for (line, extremes) in lines.iter_mut().zip(&slice[index]) {
                extremes.append_to(line);
            }
        }
        traces.push(Trace { name: name.clone(), lines, keys: tracer.keys(&mut sample, *probe) });
    }
    traces
}

/// The evenly spaced frames at which values are sampled.
struct SampleGrid {
    first_frame: f64,
    last_frame: f64,
    samples_per_frame: usize,
    count: usize,
}

impl SampleGrid {
    fn new(first: Frame, last: Frame) -> Self {
        let frames = (last.0 - first.0) as usize;
        // A short animation is sampled between its frames too, to show the shape of its curves.
        let samples_per_frame = MOST_SLICES.div_ceil(frames.max(1));
        Self {
            first_frame: f64::from(first.0),
            last_frame: f64::from(last.0),
            samples_per_frame,
            count: frames * samples_per_frame + 1,
        }
    }

    fn frame_of(&self, index: usize) -> f64 {
        self.first_frame + index as f64 / self.samples_per_frame as f64
    }

    /// The indices of the samples in each slice.
    fn slices(&self) -> Vec<Range<usize>> {
        let length = self.count.div_ceil(MOST_SLICES);
        (0..self.count).step_by(length).map(|start| start..self.count.min(start + length)).collect()
    }
}

/// The extremes within one slice of time, by probe and then by part.
type SliceExtremes = Vec<Vec<ExtremePoints>>;

/// Samples several values together, since they often depend on each other.
struct Tracer<'a> {
    timeline: &'a Timeline,
    probes: &'a [Probe],
    steps: StepList,
    grid: SampleGrid,
}

impl<'a> Tracer<'a> {
    fn new(timeline: &'a Timeline, probes: &'a [Probe], grid: SampleGrid) -> Self {
        let steps = timeline.steps_for(probes.iter().copied().map(Query::Value));
        Self { timeline, probes, steps, grid }
    }

    fn part_count(&self, probe: Probe) -> usize {
        self.timeline.graph.size_of(probe).unwrap_or(1)
    }

    fn sample_slices(&self) -> Vec<SliceExtremes> {
        let slices = self.grid.slices().into_par_iter();
        slices
            .map_init(
                || Sample::new(self.timeline),
                |sample, indices| self.sample_slice(sample, indices),
            )
            .collect()
    }

    fn sample_slice(&self, sample: &mut Sample<'_>, indices: Range<usize>) -> SliceExtremes {
        let mut slice = SliceExtremes::new();
        for &probe in self.probes {
            slice.push(vec![ExtremePoints::default(); self.part_count(probe)]);
        }

        for index in indices {
            let frame = self.grid.frame_of(index);
            sample.go_to(self.timeline.timing.time_at(frame), &self.steps);
            for (&probe, parts) in self.probes.iter().zip(&mut slice) {
                let value = sample.read(probe);
                if !value.is_writable() {
                    continue;
                }
                for (extremes, &part) in parts.iter_mut().zip(value.parts()) {
                    extremes.add(frame, part);
                }
            }
        }
        slice
    }

    /// The frame and the value of each key in view, unless there are too many.
    fn keys(&self, sample: &mut Sample<'_>, probe: Probe) -> Vec<(f64, Value)> {
        let frames = self.key_frames(probe);
        if frames.is_empty() || frames.len() > MOST_KEYS {
            return Vec::new();
        }

        let steps = self.timeline.steps_for([Query::Value(probe)]);
        let mut keys = Vec::new();
        for frame in frames {
            sample.go_to(self.timeline.timing.time_at(frame), &steps);
            keys.push((frame, sample.read(probe)));
        }
        keys
    }

    fn key_frames(&self, probe: Probe) -> Vec<f64> {
        let graph = &self.timeline.graph;
        let Some(track) = graph.track_of(probe) else { return Vec::new() };

        let mut frames = Vec::new();
        for time in graph.tracks[track].key_times() {
            let frame = self.timeline.timing.frame_at(time);
            if (self.grid.first_frame..=self.grid.last_frame).contains(&frame) {
                frames.push(frame);
            }
        }
        frames.dedup();
        frames
    }
}

/// The earliest lowest point and the latest highest one, of points that come in order of time.
#[derive(Clone, Copy, Default)]
struct ExtremePoints {
    lowest: Option<TracePoint>,
    highest: Option<TracePoint>,
}

impl ExtremePoints {
    fn add(&mut self, frame: f64, value: f64) {
        if self.lowest.is_none_or(|[_, lowest]| value < lowest) {
            self.lowest = Some([frame, value]);
        }
        if self.highest.is_none_or(|[_, highest]| value >= highest) {
            self.highest = Some([frame, value]);
        }
    }

    /// Adds the points to a line in order of time. If they are one point, it is added once.
    fn append_to(&self, line: &mut Vec<TracePoint>) {
        let Some(lowest @ [lowest_frame, _]) = self.lowest else { return };
        let Some(highest @ [highest_frame, _]) = self.highest else { return };
        if lowest == highest {
            line.push(lowest);
        } else if lowest_frame <= highest_frame {
            line.extend([lowest, highest]);
        } else {
            line.extend([highest, lowest]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn thinned(values: &[f64]) -> Vec<TracePoint> {
        let mut extremes = ExtremePoints::default();
        for (frame, &value) in values.iter().enumerate() {
            extremes.add(frame as f64, value);
        }
        let mut line = Vec::new();
        extremes.append_to(&mut line);
        line
    }

    #[test]
    fn a_slice_keeps_its_spikes_in_order_and_both_ends_of_a_flat_line() {
        assert_eq!(thinned(&[1.0, 9.0, 1.0, -4.0, 1.0]), [[1.0, 9.0], [3.0, -4.0]]);
        assert_eq!(thinned(&[5.0, 5.0, 5.0]), [[0.0, 5.0], [2.0, 5.0]]);
        assert_eq!(thinned(&[5.0]), [[0.0, 5.0]]);
    }

    #[test]
    fn the_slices_cover_every_sample_from_the_first_frame_to_the_last() {
        for last in [3, 4, 50, 403, 10_000] {
            let grid = SampleGrid::new(Frame(3), Frame(last));
            assert!(grid.slices().len() <= 400);
            assert!(grid.slices().into_iter().flatten().eq(0..grid.count));
            assert_eq!(grid.frame_of(grid.count - 1), f64::from(last));
        }
    }
}
