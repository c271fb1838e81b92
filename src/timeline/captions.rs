//! Works out what each TITLE says at one time, and how it looks.

use glam::DVec3;

use super::Timeline;
use super::query::Query;
use super::sample::Sample;
use super::title::{Title, with_line_breaks};
use super::track::Phrase;
use crate::math::{Value, ramp};
use crate::picture::Colour;

/// The size of a title that gives none, as a share of the picture's height.
const DEFAULT_SIZE: f64 = 0.08;
/// The same for a title that follows a point.
const DEFAULT_LABEL_SIZE: f64 = 0.045;

/// A title as it is at one time.
pub struct Caption {
    /// The title's index among the script's titles.
    pub title: usize,
    pub text: String,
    /// The height of the letters, as a share of the picture's height.
    pub size: f64,
    pub colour: Colour,
    pub opacity: f64,
    /// The point in the scene that it labels.
    pub point: Option<DVec3>,
}

/// The titles that can be seen at a time, in the script's order.
pub fn captions_at(timeline: &Timeline, time: f64) -> Vec<Caption> {
    let titles = &timeline.graph.titles;
    let showing = timeline.title_periods.holding(time);
    if showing.is_empty() {
        return Vec::new();
    }

    let steps = timeline.steps_for(showing.iter().flat_map(|&index| titles[index].queries()));
    let mut sample = Sample::new(timeline);
    sample.go_to(time, &steps);

    showing
        .into_iter()
        .map(|index| read_caption(index, &titles[index], time, &sample))
        .filter(|caption| caption.opacity > 0.0 && caption.size > 0.0)
        .filter(|caption| caption.point.is_none_or(DVec3::is_finite))
        .collect()
}

fn read_caption(index: usize, title: &Title, time: f64, sample: &Sample<'_>) -> Caption {
    let opacity = title.opacity.map_or(1.0, |track| sample.track_value(track).part(0));
    let frames_from_end = (time - title.from).min(title.until - time);
    let usual_size = if title.follows_point() { DEFAULT_LABEL_SIZE } else { DEFAULT_SIZE };
    Caption {
        title: index,
        text: with_line_breaks(&sample.text(title.text)),
        size: title.size.map_or(usual_size, |track| sample.track_value(track).part(0)),
        colour: title.colour.map_or(Colour::WHITE, |track| to_colour(sample.track_value(track))),
        opacity: opacity.clamp(0.0, 1.0) * ramp(frames_from_end, title.fade),
        point: title.follow.map(|track| sample.track_value(track).to_vec3()),
    }
}

/// A number is a shade of grey.
fn to_colour(value: Value) -> Colour {
    Colour([0, 1, 2].map(|part| value.part(part % value.size())))
}

/// What a title says as it appears, on one line.
pub fn opening_words(title: &Title, timeline: &Timeline, sample: &mut Sample<'_>) -> String {
    sample.go_to(title.from, &timeline.steps_for([Query::Text(title.text)]));
    with_line_breaks(&sample.text(title.text)).replace('\n', " / ")
}

/// All the words that a title may show, with a `0` in place of each value.
pub fn all_words(title: &Title, timeline: &Timeline) -> String {
    let mut words = String::new();
    for phrase in timeline.graph.tracks[title.text].texts.iter().flatten() {
        match phrase {
            Phrase::Words(written) => words += &with_line_breaks(written),
            Phrase::Value { .. } => words.push('0'),
        }
    }
    words
}
