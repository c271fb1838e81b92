//! How the page's views fit the stick figures in, over the whole animation.

use glam::DVec3;

use super::protocol::Framing;
use super::skeleton::{Stick, StickFigures};
use crate::math::bounds;
use crate::timeline::Timeline;

/// How many frames to look at.
const SAMPLED_FRAMES: usize = 100;
/// The views follow the figures only if they travel more than this many times their size.
const FOLLOWING_DISTANCE: f64 = 3.0;
/// Figures whose middles are closer than this share of the size of them all are drawn apart.
const OVERLAP_DISTANCE: f64 = 0.2;
/// A figure with no more sticks than this is a prop, which is never moved aside.
const MOST_STICKS_IN_PROP: usize = 3;

/// There is no framing if there are no figures.
pub fn framing(figures: &StickFigures, timeline: &Timeline) -> Option<Framing> {
    if figures.is_empty() {
        return None;
    }
    let stride = (timeline.timing.frames as usize).div_ceil(SAMPLED_FRAMES);
    let frames = timeline.timing.all_frames().step_by(stride);
    let poses: Vec<Vec<Vec<Stick>>> =
        frames.map(|frame| figures.at(timeline, timeline.timing.time_of(frame))).collect();

    let boxes: Vec<[DVec3; 2]> =
        poses.iter().map(|pose| bounds_of(pose.iter().flatten())).collect();
    let largest_pose =
        boxes.iter().map(|&[low, high]| high - low).fold(DVec3::splat(1e-6), DVec3::max);
    let [low, high] = bounds(boxes.into_iter().flatten());
    let travel = high - low;
    let middle = low.midpoint(high).to_array();

    // The views never follow up or down.
    let far = FOLLOWING_DISTANCE * largest_pose.max_element();
    let follows = [travel.x > far, false, travel.z > far];
    let fixed_centre = if follows.contains(&true) { None } else { Some(middle) };
    let extent = DVec3::select(follows.into(), largest_pose, travel.max(largest_pose));

    let width = extent.x.max(extent.z);
    let row = FigureRow::new(&poses[0], largest_pose.max_element(), width);
    Some(Framing {
        size: extent.max_element(),
        width: width + row.added_width,
        height: extent.y,
        centre: fixed_centre,
        middle,
        follows,
        aside: row.offsets,
    })
}

/// The figures set side by side. A scene often parts figures that the script has in one place.
struct FigureRow {
    /// How far to the side to draw each figure.
    offsets: Vec<f64>,
    added_width: f64,
}

impl FigureRow {
    /// Spaces the `figures` a `width` apart if they overlap. `size` is that of them all together.
    fn new(figures: &[Vec<Stick>], size: f64, width: f64) -> Self {
        let bodies: Vec<usize> = (0..figures.len())
            .filter(|&index| figures[index].len() > MOST_STICKS_IN_PROP)
            .collect();
        let places: Vec<DVec3> =
            bodies.iter().map(|&body| ground_position(&figures[body])).collect();
        let overlap =
            places.windows(2).any(|pair| pair[0].distance(pair[1]) < OVERLAP_DISTANCE * size);
        let gap = if overlap { width } else { 0.0 };

        let gap_count = bodies.len().saturating_sub(1) as f64;
        let mut offsets = vec![0.0; figures.len()];
        for (place, &body) in bodies.iter().enumerate() {
            offsets[body] = (place as f64 - gap_count / 2.0) * gap;
        }
        Self { offsets, added_width: gap_count * gap }
    }
}

/// The point on the ground below the middle of a figure.
fn ground_position(figure: &[Stick]) -> DVec3 {
    let [low, high] = bounds_of(figure);
    low.midpoint(high).with_y(0.0)
}

fn bounds_of<'a>(sticks: impl IntoIterator<Item = &'a Stick>) -> [DVec3; 2] {
    bounds(sticks.into_iter().flat_map(Stick::points))
}
