//! TEXT: a curve that steps through its texts, and a track for each value in them.

use super::Compiler;
use super::curves::{Built, smooth_keys};
use super::tracks::Pending;
use crate::curve::{Eases, Key};
use crate::math::Value;
use crate::script::{KeysLine, Piece};
use crate::timeline::graph::Phrase;
use crate::timeline::{Origin, TrackId};

impl Compiler<'_> {
    /// The formulas of the values are left in `pending`.
    pub(super) fn texts<'l>(
        &mut self,
        track: TrackId,
        lines: &[&'l KeysLine<Vec<Piece>>],
        pending: &mut Pending<'l>,
    ) -> Built {
        let hold = Eases::new().find("hold", &[]).ok();
        let mut keys = Vec::new();
        for (index, key) in self.timed_keys(lines).into_iter().enumerate() {
            let phrase = |piece: &'l Piece| match piece {
                Piece::Words(words) => Phrase::Words(words.clone()),
                Piece::Value { expression, decimals } => {
                    let value = self.push_track(
                        self.graph.tracks[track].name.clone(),
                        expression.span,
                        Origin::Handle,
                    );
                    pending.push((value, expression));
                    Phrase::Value { track: value, decimals: *decimals }
                }
            };
            let phrases = key.value.value.iter().map(phrase).collect();
            self.graph.tracks[track].texts.push(phrases);
            keys.push(Key {
                time: key.time,
                value: Value::number(index as f64),
                ease: hold.clone(),
            });
        }
        smooth_keys(keys, None, None)
    }
}
