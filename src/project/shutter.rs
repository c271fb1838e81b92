//! The moments that a blurred frame is made of.

use std::sync::Arc;

use super::Project;
use crate::frames::{Frame, Moment, rounded_time};
use crate::script::Blur;
use crate::timeline::{JumpFinder, Query, StepList};

/// What a run makes of BLUR lines.
#[derive(Clone, Copy, Debug, Default)]
pub enum BlurChoice {
    /// No frame is blurred.
    #[default]
    Sharp,
    AsWritten,
    /// Each frame has this many samples, whether or not the script has a BLUR line.
    Samples(u32),
}

/// The camera's shutter, which stays open for a while around each frame.
#[derive(Debug)]
pub(super) struct Shutter {
    blur: Blur,
    /// The scene's values. The shutter must not stay open across a jump in any of them.
    queries: Vec<Query>,
    /// The steps that compute those values.
    steps: StepList,
}

impl BlurChoice {
    /// The blur to render with, given the script's own. It is `None` if frames would be sharp.
    pub(super) fn apply(self, written: Option<Blur>) -> Option<Blur> {
        let blur = match self {
            Self::Sharp => return None,
            Self::AsWritten => written?,
            Self::Samples(samples) => Blur { samples, ..written.unwrap_or_default() },
        };
        if blur.samples > 1 && blur.shutter > 0.0 { Some(blur) } else { None }
    }
}

impl Project {
    pub(super) fn with_blur(self, blur: Option<Blur>) -> Self {
        let Some(blur) = blur else { return Self { shutter: None, ..self } };
        let queries: Vec<Query> =
            self.scene().queries().chain(self.timeline().shown_step_query()).collect();
        let steps = self.timeline().steps_for(queries.iter().copied());
        Self { shutter: Some(Arc::new(Shutter { blur, queries, steps })), ..self }
    }

    pub fn is_blurred(&self) -> bool {
        self.shutter.is_some()
    }

    /// The moments that a frame shows, in order: one for a sharp frame, and otherwise its samples.
    ///
    /// A shutter that meets a jump or an end of the script closes there, and its samples move
    /// closer together.
    pub fn moments(&self, frame: Frame) -> Vec<Moment> {
        let centre = self.moment(frame);
        let Some(shutter) = &self.shutter else { return vec![centre] };

        let timing = &self.timeline().timing;
        let frame_length = match self.retiming {
            Some(retiming) => retiming.step,
            None => timing.script_fps / timing.fps,
        };
        let half_open = shutter.blur.shutter / 2.0 * frame_length;
        let last_time = timing.time_of(Frame(timing.frames)).max(centre.time);
        let earliest = (centre.time - half_open).clamp(1.0, last_time);
        let latest = (centre.time + half_open).clamp(1.0, last_time);

        let mut jumps = JumpFinder::new(self.timeline(), &shutter.queries, &shutter.steps);
        let opens = jumps.smooth_until(centre.time, earliest);
        let closes = jumps.smooth_until(centre.time, latest);

        let samples = f64::from(shutter.blur.samples);
        let mut moments = Vec::new();
        for sample in 0..shutter.blur.samples {
            let time = opens + (closes - opens) * (f64::from(sample) + 0.5) / samples;
            moments.push(Moment { time: rounded_time(time), ..centre });
        }
        moments
    }
}
