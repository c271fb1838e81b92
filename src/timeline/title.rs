//! A compiled TITLE line.

use super::ids::TrackId;
use super::query::{Quantity, Query};
use crate::picture::Anchor;
use crate::source::{Span, Spanned};

/// Words that are drawn over the video for a while.
#[derive(Debug)]
pub struct Title {
    pub span: Span,
    pub(super) text: TrackId,
    /// The first time at which the title shows.
    pub from: f64,
    /// The first time at which it no longer shows.
    pub until: f64,
    /// How many frames it takes to fade in, and to fade out.
    pub(super) fade: f64,
    /// Its place in the picture, or else its side of the point that it follows.
    pub anchor: Anchor,
    pub(super) size: Option<TrackId>,
    pub(super) colour: Option<TrackId>,
    pub(super) opacity: Option<TrackId>,
    /// The point in the scene that it labels.
    pub(super) follow: Option<TrackId>,
    /// The font's file, as the line writes it.
    pub font: Option<Spanned<String>>,
}

impl Title {
    pub fn follows_point(&self) -> bool {
        self.follow.is_some()
    }

    /// All that must be sampled to draw the title.
    pub(super) fn queries(&self) -> impl Iterator<Item = Query> + use<> {
        let options = [self.size, self.colour, self.opacity, self.follow].into_iter().flatten();
        options.map(|track| Quantity::Track(track).into()).chain([Query::Text(self.text)])
    }
}

/// Turns each `\n` into a line break, and each `\\` into one backslash.
pub fn with_line_breaks(text: &str) -> String {
    let parts: Vec<String> = text.split(r"\\").map(|part| part.replace(r"\n", "\n")).collect();
    parts.join(r"\")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_doubled_backslash_does_not_break_the_line() {
        assert_eq!(with_line_breaks(r"one\ntwo C:\\new"), "one\ntwo C:\\new");
    }
}
