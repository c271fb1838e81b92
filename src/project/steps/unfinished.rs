//! Tells whether a simulation is still writing a step.

use std::path::Path;

use super::setup::StepSetups;
use crate::pov::{Lexer, Token, TokenKind, is_closed_by_end};
use crate::project::files::ProjectFiles;

/// Whether a step has no scene yet, or has one that stops short.
pub fn is_unfinished(setups: &StepSetups, step: &Path, files: &ProjectFiles) -> bool {
    let Ok(setup) = setups.of(step) else { return true };
    let Ok(scene) = files.read_scene(&setup.scene) else { return true };
    files.sources().release(scene.id);
    stops_short(Lexer::new(&scene))
}

/// Whether code is empty, or ends within a statement. Code that is cut between two statements looks
/// whole, and its frame is rendered again once the rest has come.
fn stops_short(tokens: Lexer<'_>) -> bool {
    let mut depth = 0;
    let mut last: Option<Token<'_>> = None;
    for token in tokens {
        let is_directive = last.is_some_and(|last| last.is(b'#'));
        if token.kind == TokenKind::Comment {
            if token.bytes.starts_with(b"/*") && !token.bytes.ends_with(b"*/") {
                return true;
            }
            continue;
        }
        if token.is_any(b"{([") || (is_directive && is_closed_by_end(token.word())) {
            depth += 1;
        } else if token.is_any(b"})]") || (is_directive && token.word() == "end") {
            depth -= 1;
        }
        last = Some(token);
    }
    depth > 0 || !last.is_some_and(may_end_scene)
}

fn may_end_scene(token: Token<'_>) -> bool {
    match token.kind {
        TokenKind::Text => token.bytes.len() > 1 && token.bytes.ends_with(b"\""),
        TokenKind::Number => true,
        _ => token.is_any(b"});>") || token.word() == "end",
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Sources;

    #[test]
    fn a_scene_stops_short_wherever_it_is_cut_within_a_statement() {
        for whole in [
            "sphere { <1, 2, 3>, 1 pigment { rgb 1 } }",
            "#if (1) box { 0, 1 } #end",
            "#include \"a\"",
        ] {
            for length in 0..=whole.len() {
                let source = Sources::default().add_bytes("s.pov".as_ref(), whole[..length].into());
                assert_eq!(
                    stops_short(Lexer::new(&source)),
                    length < whole.len(),
                    "{whole} {length}"
                );
            }
        }
    }
}
