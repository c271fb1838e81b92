//! What each TITLE says at one time, and how it looks.

use super::graph::Phrase;
use super::{Quantity, Query, Sample, Timeline, TrackId};
use crate::math::ramp;
use crate::picture::{Anchor, Colour};
use crate::source::{Span, Spanned};

const USUAL_SIZE: f64 = 0.08;

#[derive(Debug)]
pub struct Title {
    pub span: Span,
    pub(super) text: TrackId,
    /// The first time at which it shows, and the first at which it does not.
    pub from: f64,
    pub until: f64,
    pub(super) fade: f64,
    pub anchor: Anchor,
    pub(super) size: Option<TrackId>,
    pub(super) colour: Option<TrackId>,
    pub(super) opacity: Option<TrackId>,
    pub font: Option<Spanned<String>>,
}

/// A title as it is at one time.
pub struct Caption {
    /// Its place among the script's titles.
    pub title: usize,
    pub text: String,
    /// A share of the picture's height.
    pub size: f64,
    pub colour: Colour,
    pub opacity: f64,
}

impl Title {
    pub(super) fn queries(&self) -> impl Iterator<Item = Query> + use<> {
        let values = [self.size, self.colour, self.opacity].into_iter().flatten();
        values
            .map(|track| Query::Value(Quantity::Track(track).into()))
            .chain([Query::Text(self.text)])
    }
}

/// `\n` breaks a line, and `\\n` does not.
fn with_line_breaks(text: &str) -> String {
    text.split("\\\\").map(|part| part.replace("\\n", "\n")).collect::<Vec<_>>().join("\\")
}

impl Timeline {
    pub fn captions(&self, time: f64) -> Vec<Caption> {
        let showing = self
            .graph
            .titles
            .iter()
            .enumerate()
            .filter(|(_, title)| (title.from..title.until).contains(&time));
        if showing.clone().next().is_none() {
            return Vec::new();
        }
        let mut sample = Sample::new(self);
        sample.go_to(time, &self.steps_for(showing.clone().flat_map(|(_, title)| title.queries())));
        let number = |track: Option<TrackId>| track.map(|track| sample.values[track].part(0));
        let colour = |track: TrackId| {
            let value = sample.values[track];
            Colour([0, 1, 2].map(|part| value.part(part % value.size())))
        };
        let caption = |(index, title): (usize, &Title)| {
            let faded = ramp((time - title.from).min(title.until - time), title.fade);
            Caption {
                title: index,
                text: with_line_breaks(&sample.text(title.text)),
                size: number(title.size).unwrap_or(USUAL_SIZE),
                colour: title.colour.map_or(Colour::WHITE, colour),
                opacity: number(title.opacity).unwrap_or(1.0).clamp(0.0, 1.0) * faded,
            }
        };
        showing.map(caption).filter(|caption| caption.opacity > 0.0 && caption.size > 0.0).collect()
    }

    /// What a title says as it appears, on one line.
    pub fn first_words_of(&self, title: &Title) -> String {
        let mut sample = Sample::new(self);
        sample.go_to(title.from, &self.steps_for([Query::Text(title.text)]));
        with_line_breaks(&sample.text(title.text)).replace('\n', " / ")
    }

    /// All that a title may say, less its values.
    pub fn words_of(&self, title: &Title) -> String {
        let phrases = self.graph.tracks[title.text].texts.iter().flatten();
        phrases
            .map(|phrase| {
                if let Phrase::Words(words) = phrase { with_line_breaks(words) } else { "0".into() }
            })
            .collect()
    }
}
