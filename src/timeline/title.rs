//! Compiled TITLE and SUBTITLES lines.

use super::ids::TrackId;
use super::query::{Quantity, Query};
use crate::picture::Anchor;
use crate::source::{Span, Spanned};
use crate::subtitles::Cue;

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
    pub fade: f64,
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

/// Subtitles that go into the video as text. Their seconds are the script's.
#[derive(Debug)]
pub struct SubtitleTrack {
    pub language: String,
    /// These are in order, and none overlaps another.
    pub cues: Vec<Cue>,
}

impl SubtitleTrack {
    pub fn text_at(&self, seconds: f64) -> Option<&str> {
        // A cue that starts just on a frame must not miss it through rounding.
        let seconds = seconds + 1e-9;
        let cue = self.cues.get(self.cues.partition_point(|cue| cue.end <= seconds))?;
        (cue.start <= seconds).then_some(&cue.text)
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
