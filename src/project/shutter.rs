//! The moments that a blurred frame is made of.

use std::sync::Arc;

use super::Project;
use crate::frames::{Frame, Moment, rounded_time};
use crate::script::Blur;
use crate::timeline::{JumpFinder, Query, StepList};

/// What a run makes of BLUR lines.
#[derive(Clone, Copy, Debug, Default)]
pub enum BlurChoice {
    #[default]
    Sharp,
    AsWritten,
    /// Whether or not there is such a line.
    Samples(u32),
}

#[derive(Debug)]
pub(super) struct Shutter {
    blur: Blur,
    /// The scene's values, across whose jumps it must not stay open.
    queries: Vec<Query>,
    steps: StepList,
}

impl BlurChoice {
    pub(super) fn apply(self, written: Option<Blur>) -> Option<Blur> {
        let blur = match self {
            Self::Sharp => None,
            Self::AsWritten => written,
            Self::Samples(samples) => Some(Blur { samples, ..written.unwrap_or_default() }),
        };
        blur.filter(|blur| blur.samples > 1 && blur.shutter > 0.0)
    }
}

impl Project {
    pub(super) fn with_blur(self, blur: Option<Blur>) -> Self {
        let shutter = |blur| {
            let queries: Vec<Query> = self.scene().queries().collect();
            Arc::new(Shutter {
                blur,
                steps: self.timeline().steps_for(queries.iter().copied()),
                queries,
            })
        };
        Self { shutter: blur.map(shutter), ..self }
    }

    pub fn is_blurred(&self) -> bool {
        self.shutter.is_some()
    }

    /// In order. A shutter that meets a jump or an end closes there, and its samples move closer.
    pub fn moments(&self, frame: Frame) -> Vec<Moment> {
        let (centre, timing) = (self.moment(frame), &self.timeline().timing);
        let Some(Shutter { blur, queries, steps }) = self.shutter.as_deref() else {
            return vec![centre];
        };
        let half = blur.shutter / 2.0
            * self.retiming.map_or(timing.script_fps / timing.fps, |retiming| retiming.step);
        let last = timing.time_of(Frame(timing.frames)).max(centre.time);
        let mut finder = JumpFinder::new(self.timeline(), queries, steps);
        let [opens, closes] = [-half, half]
            .map(|reach| finder.smooth_until(centre.time, (centre.time + reach).clamp(1.0, last)));
        let time = |sample: u32| {
            opens + (closes - opens) * (f64::from(sample) + 0.5) / f64::from(blur.samples)
        };
        (0..blur.samples)
            .map(|sample| Moment { time: rounded_time(time(sample)), ..centre })
            .collect()
    }
}
