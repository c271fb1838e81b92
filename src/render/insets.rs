//! Lays a script's graphs and colour bars over pictures, and draws what never moves only once.

use glam::Vec2;

use super::memo::Memo;
use crate::picture::{Anchor, Canvas, Picture, PixelLayout};
use crate::plot::{ChartDrawing, draw_colour_bar};
use crate::project::ShotSourceId;
use crate::timeline::Timeline;

/// How many drawings of each kind are kept. That is enough for a graph at every anchor in two shots.
const MOST_KEPT: usize = 18;
/// The room between two insets, as a share of the picture's height.
const GAP: f32 = 0.01;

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

/// The part of a picture that an inset covers, in pixels.
#[derive(Clone, Copy)]
struct InsetArea {
    corner: Vec2,
    size: Vec2,
}

impl InsetArea {
    fn overlaps(self, other: Self) -> bool {
        self.corner.cmplt(other.corner + other.size).all()
            && other.corner.cmplt(self.corner + self.size).all()
    }
}

impl Insets {
    /// Draws the colour bars and then the graphs, each clear of those before it.
    pub fn draw(
        &self,
        source: Option<ShotSourceId>,
        timeline: &Timeline,
        time: f64,
        picture: &mut Picture,
    ) {
        let mut taken = Vec::new();
        self.draw_colour_bars(source, timeline, &mut taken, picture);
        self.draw_charts(source, timeline, time, &mut taken, picture);
    }

    fn draw_charts(
        &self,
        source: Option<ShotSourceId>,
        timeline: &Timeline,
        time: f64,
        taken: &mut Vec<InsetArea>,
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
            let corner = take_place(chart.style.anchor, canvas.size(), layout, taken);
            canvas.draw(picture, corner, opacity);
        }
    }

    /// The bars stand side by side at the right edge, the first outermost.
    fn draw_colour_bars(
        &self,
        source: Option<ShotSourceId>,
        timeline: &Timeline,
        taken: &mut Vec<InsetArea>,
        picture: &mut Picture,
    ) {
        let layout = picture.layout;
        let bars = &timeline.graph.colour_bars;

        for (index, bar) in bars.iter().enumerate() {
            let key = InsetKey { source, index, picture_size: [layout.width, layout.height] };
            let canvas = self.colour_bars.get(key, MOST_KEPT, || draw_colour_bar(bar, layout));
            let corner = take_place(Anchor::RIGHT, canvas.size(), layout, taken);
            canvas.draw(picture, corner, 1.0);
        }
    }
}

/// The top left corner for an inset. It moves sideways, away from its own edge, until it is clear of
/// those that are `taken`. If that would leave the picture, it stays where it was meant to be.
fn take_place(anchor: Anchor, size: Vec2, layout: PixelLayout, taken: &mut Vec<InsetArea>) -> Vec2 {
    let wanted = anchor.place(size, layout);
    let goes_left = 2.0 * wanted.x + size.x > layout.size().x;
    let gap = (GAP * layout.size().y).ceil();

    let mut corner = wanted;
    while let Some(other) = taken.iter().find(|other| other.overlaps(InsetArea { corner, size })) {
        corner.x = if goes_left {
            other.corner.x - size.x - gap
        } else {
            other.corner.x + other.size.x + gap
        };
    }
    if corner.x < 0.0 || corner.x + size.x > layout.size().x {
        corner = wanted;
    }
    taken.push(InsetArea { corner, size });
    corner
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn insets_in_one_corner_stand_side_by_side_while_there_is_room() {
        let layout = PixelLayout::plain(500, 100);
        let mut taken = Vec::new();
        let corners = [(); 3]
            .map(|()| take_place(Anchor::BOTTOM_RIGHT, Vec2::new(200.0, 30.0), layout, &mut taken));
        assert_eq!(corners.map(|corner| corner.x), [296.0, 95.0, 296.0]);
        assert_eq!(corners[1].y, corners[0].y);
    }
}
