//! Tells whether a simulation is still writing a step.

use std::path::Path;

use super::setup::StepSetups;
use crate::pov::{Cursor, Lexer};
use crate::project::files::ProjectFiles;

/// Whether a step has no scene yet, or has one that stops short.
pub fn is_unfinished(setups: &StepSetups, step: &Path, files: &ProjectFiles) -> bool {
    let Ok(setup) = setups.of(step) else { return true };
    let Ok(scene) = files.read_scene(&setup.scene) else { return true };
    files.sources().release(scene.id);
    stops_short(Cursor::new(Lexer::new(&scene)))
}

/// Whether code is empty, or ends within a statement. Code that is cut between two statements looks
/// whole, and its frame is rendered again once the rest has come.
fn stops_short(tokens: Cursor<'_>) -> bool {
    let mut depth = 0;
    let mut last = None;
    for token in tokens {
        if token.is_any(b"{([") {
            depth += 1;
        } else if token.is_any(b"})]") {
            depth -= 1;
        }
        last = Some(token);
    }
    let Some(last) = last else { return true };
    let is_loose_word = last.is_word() && last.word() != "end";
    depth > 0 || last.is_any(b"#=<,") || is_loose_word
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Sources;

    #[test]
    fn a_scene_stops_short_wherever_it_is_cut_within_a_statement() {
        let whole = "sphere { <1, 2, 3>, 1 pigment { rgb 1 } }";
        for length in 0..=whole.len() {
            let source = Sources::default().add_bytes("s.pov".as_ref(), whole[..length].into());
            assert_eq!(
                stops_short(Cursor::new(Lexer::new(&source))),
                length < whole.len(),
                "{length}"
            );
        }
    }
}
