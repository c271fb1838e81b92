//! Joins the cues that show at the same time, which would otherwise be drawn over each other.

use super::Cue;
use crate::diagnostic::Diagnostic;
use crate::source::Spanned;

const MOST_AT_ONCE: usize = 10;

/// A cue for each period in which the same cues show, with the earliest on top.
pub fn without_overlaps(cues: &[Spanned<Cue>]) -> Result<Vec<Cue>, Diagnostic> {
    let mut by_start: Vec<&Spanned<Cue>> = cues.iter().collect();
    by_start.sort_by(|a, b| a.value.start.total_cmp(&b.value.start));
    let mut times: Vec<f64> =
        cues.iter().flat_map(|cue| [cue.value.start, cue.value.end]).collect();
    times.sort_by(f64::total_cmp);
    times.dedup();

    let mut waiting = by_start.into_iter().peekable();
    let mut showing: Vec<&Cue> = Vec::new();
    let mut joined = Vec::new();
    for &[start, end] in times.array_windows() {
        showing.retain(|cue| cue.end > start);
        while let Some(cue) = waiting.next_if(|cue| cue.value.start <= start) {
            if showing.len() == MOST_AT_ONCE {
                return Err(Diagnostic::error(format!(
                    "more than {MOST_AT_ONCE} subtitles show at once"
                ))
                .at(cue.span));
            }
            showing.push(&cue.value);
        }
        if !showing.is_empty() {
            let texts: Vec<&str> = showing.iter().map(|cue| cue.text.as_str()).collect();
            joined.push(Cue { start, end, text: texts.join("\n") });
        }
    }
    Ok(joined)
}
