//! A compiled GRAPH line. It is called a chart here, since a [`Graph`](super::Graph) holds steps.

use std::ops::Range;

use super::query::{Probe, Query};
use crate::math::ramp;
use crate::script::GraphStyle;

/// A plot that is drawn over the video for a while.
#[derive(Debug)]
pub struct Chart {
    /// Each value that is plotted, with its name.
    pub values: Vec<(String, Probe)>,
    /// What runs from left to right, if not seconds.
    pub x: Option<Probe>,
    pub x_label: String,
    /// The times at which the chart shows, which are also those that it plots.
    pub times: Range<f64>,
    /// How many frames it takes to fade in, and to fade out.
    pub(super) fade: f64,
    pub style: GraphStyle,
}

impl Chart {
    /// All that must be sampled to draw the chart.
    pub fn queries(&self) -> impl Iterator<Item = Query> {
        self.values.iter().map(|&(_, probe)| probe).chain(self.x).map(Query::Value)
    }

    /// How solid the chart is at a time, from 0 to 1.
    pub fn opacity_at(&self, time: f64) -> f64 {
        if !self.times.contains(&time) {
            return 0.0;
        }
        ramp((time - self.times.start).min(self.times.end - time), self.fade)
    }
}
