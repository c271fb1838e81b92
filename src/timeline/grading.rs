//! A compiled GRADE line, and its values at one time.

use std::ops::RangeInclusive;

use super::ids::TrackId;
use super::{Quantity, Query, Sample, Timeline};
use crate::picture::{Grade, Tone};

#[derive(Debug)]
pub struct Grading {
    pub(super) exposure: Option<TrackId>,
    pub(super) glow: Option<TrackId>,
    pub(super) vignette: Option<TrackId>,
    pub(super) saturation: Option<TrackId>,
    pub(super) tone: Tone,
}

impl Grading {
    pub(super) fn queries(&self) -> impl Iterator<Item = Query> + use<> {
        let tracks = [self.exposure, self.glow, self.vignette, self.saturation];
        tracks.into_iter().flatten().map(|track| Quantity::Track(track).into())
    }
}

impl Timeline {
    /// The script's grade at a time, unless that changes nothing.
    pub fn grade_at(&self, time: f64) -> Option<Grade> {
        let grading = self.graph.grading.as_ref()?;
        let mut sample = Sample::new(self);
        sample.go_to(time, &self.steps_for(grading.queries()));

        let neutral = Grade::NEUTRAL;
        let grade = Grade {
            exposure: read(&sample, grading.exposure, -20.0..=20.0).unwrap_or(neutral.exposure),
            glow: read(&sample, grading.glow, 0.0..=100.0).unwrap_or(neutral.glow),
            vignette: read(&sample, grading.vignette, 0.0..=1.0).unwrap_or(neutral.vignette),
            saturation: read(&sample, grading.saturation, 0.0..=100.0)
                .unwrap_or(neutral.saturation),
            tone: grading.tone,
        };
        (grade != neutral).then_some(grade)
    }
}

/// An ease may overshoot, so a value beyond its range is no error.
fn read(sample: &Sample<'_>, track: Option<TrackId>, range: RangeInclusive<f32>) -> Option<f32> {
    let value = sample.track_value(track?).part(0) as f32;
    Some(value.clamp(*range.start(), *range.end()))
}
