//! Lays a script's graphs and colour bars over pictures, and draws what never moves only once.

use glam::vec2;

use super::memo::Memo;
use crate::picture::{Anchor, Canvas, Picture};
use crate::plot::{ChartDrawing, draw_colour_bar};
use crate::project::ShotSourceId;
use crate::timeline::Timeline;

/// How many drawings of each kind are kept. That is enough for a graph at every anchor in two shots.
const MOST_KEPT: usize = 18;
/// The room between two colour bars, as a share of their height.
const BAR_GAP: f32 = 0.03;

#[derive(Default)]
pub struct Insets {
    charts: Memo<InsetKey, ChartDrawing>,
    colour_bars: Memo<InsetKey, Canvas>,
}

/// All that decides an inset's drawing.
#[derive(PartialEq, Eq, Hash)]
struct InsetKey {
    /// The source whose script has the inset, unless that is the film's own script.
    source: Option<ShotSourceId>,
    /// Its index among that script's insets of its kind.
    index: usize,
    picture_size: [usize; 2],
}

impl Insets {
    pub fn draw_charts(
        &self,
        source: Option<ShotSourceId>,
        timeline: &Timeline,
        time: f64,
        picture: &mut Picture,
    ) {
        let layout = picture.layout;
        for (index, chart) in timeline.graph.charts.iter().enumerate() {
            let opacity = chart.opacity_at(time) as f32;
            if opacity <= 0.0 {
                continue;
            }
            let key = InsetKey { source, index, picture_size: [layout.width, layout.height] };
            let drawing =
                self.charts.get(key, MOST_KEPT, || ChartDrawing::new(timeline, chart, layout));
            let canvas = drawing.with_cursor(timeline, chart, time);
            canvas.draw(picture, chart.style.anchor.place(canvas.size(), layout), opacity);
        }
    }

    /// The bars stand side by side at the right edge, the first outermost.
    pub fn draw_colour_bars(
        &self,
        source: Option<ShotSourceId>,
        timeline: &Timeline,
        picture: &mut Picture,
    ) {
        let layout = picture.layout;
        let bars = &timeline.graph.colour_bars;
        let mut taken_width = 0.0;
        for (index, bar) in bars.iter().enumerate() {
            let key = InsetKey { source, index, picture_size: [layout.width, layout.height] };
            let canvas = self.colour_bars.get(key, MOST_KEPT, || draw_colour_bar(bar, layout));
            let corner = Anchor::RIGHT.place(canvas.size(), layout) - vec2(taken_width, 0.0);
            canvas.draw(picture, corner, 1.0);
            taken_width += canvas.size().x + BAR_GAP * canvas.size().y;
        }
    }
}
