//! TEXT: a track whose curve steps through its texts, and a track for each value in those texts.

use super::builder::{DeclaredTrack, GraphBuilder};
use super::curves::{CurveContext, smooth_curve, timed_keys};
use crate::curve::{Cycle, Eases, Key, Loop};
use crate::diagnostic::Problems;
use crate::formula::Expression;
use crate::math::Value;
use crate::script::{KeysLine, TextPiece};
use crate::timeline::TrackId;
use crate::timeline::track::Phrase;

/// A track whose expression waits until every name is declared.
pub struct PendingFormula<'a> {
    pub track: TrackId,
    pub expression: &'a Expression,
}

/// Gives a track its texts and its curve. Returns the values in the texts, still to be compiled.
pub fn add_texts<'a>(
    track: DeclaredTrack,
    lines: &[&'a KeysLine<Vec<TextPiece>>],
    looping: Option<Loop>,
    context: &CurveContext<'_>,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Vec<PendingFormula<'a>> {
    let hold = Eases::new().find("hold", &[]).ok();
    let mut pending = Vec::new();
    let mut keys = Vec::new();
    for (index, key) in timed_keys(lines, context, problems).into_iter().enumerate() {
        let pieces = key.value.value.iter();
        let text = pieces.map(|piece| add_phrase(piece, track.id, builder, &mut pending)).collect();
        builder.graph.tracks[track.id].texts.push(text);
        keys.push(Key { time: key.time, value: Value::number(index as f64), ease: hold.clone() });
    }

    builder.set_curve(track, smooth_curve(keys, None, None), looping.map(without_offset));
    pending
}

fn add_phrase<'a>(
    piece: &'a TextPiece,
    text: TrackId,
    builder: &mut GraphBuilder,
    pending: &mut Vec<PendingFormula<'a>>,
) -> Phrase {
    match piece {
        TextPiece::Words(words) => Phrase::Words(words.clone()),
        TextPiece::Value { expression, decimals } => {
            let name = builder.graph.tracks[text].name.clone();
            let track = builder.add_anonymous_track(name, expression.span);
            builder.graph.tracks[track].shown_by = Some(text);
            pending.push(PendingFormula { track, expression });
            Phrase::Value { track, decimals: *decimals }
        }
    }
}

/// A text's curve gives an index, which an offset would carry past the last text.
fn without_offset(mut looping: Loop) -> Loop {
    if looping.cycle == Cycle::Offset {
        looping.cycle = Cycle::Repeat;
    }
    looping
}
