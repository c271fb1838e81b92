//! Warns where a script takes an object as it is declared, but the scene shows it somewhere else.

use super::top_level::TopLevel;
use crate::diagnostic::{Diagnostic, Problems};
use crate::pov::Token;
use crate::scene::edits::Edits;
use crate::scene::files::MaskedSources;
use crate::script::{ObjectName, OverrideTarget};
use crate::timeline::{Graph, PartialTimeline};

const TRANSFORMS: [&str; 5] = ["translate", "rotate", "scale", "matrix", "transform"];

/// Checks each object that a figure stands on, faces or looks at.
pub fn check_landmarks(
    masked: &MaskedSources<'_>,
    timeline: &PartialTimeline,
    edits: &Edits,
    problems: &mut Problems,
) {
    for object in &timeline.graph.landmarks {
        let shown = &object.value;
        let target = OverrideTarget::Object(shown.clone());
        let mut cause = None;
        let mut hint =
            format!("keep `{shown}` still, or give the figure a point that moves with it");
        if timeline.overrides.iter().any(|line| line.target.value == target) {
            cause = Some("a MOVE moves it");
        } else if let ObjectName::Declared(name) = shown {
            if let Some(place) = place_of_moved_copy(masked, name) {
                cause = Some("the scene moves it");
                hint = format!(
                    "`{place}` names the copy that is shown, in `ground=` or in `center()`"
                );
            } else if is_driven(masked, name, &timeline.graph, edits) {
                cause = Some("the script changes it");
            }
        }

        if let Some(cause) = cause {
            let message =
                format!("this takes `{shown}` as it is declared on the first frame, but {cause}");
            problems.push(Diagnostic::warning(message).at(object.span).help(hint));
        }
    }
}

/// If the scene shows a declared object only with a transform, the name of the first such copy.
pub fn place_of_moved_copy(masked: &MaskedSources<'_>, name: &str) -> Option<String> {
    let mut moved_copy = None;
    for placement in TopLevel::find(masked).placements {
        let file = masked.parsed(placement.span.file);
        let tokens = file.cursor_from(placement.span.start).tokens_before(placement.span.end);
        let words = outer_words(tokens);
        if !words.iter().take(2).any(|word| *word == name) {
            continue;
        }
        if !words.iter().any(|word| TRANSFORMS.contains(word)) {
            return None;
        }
        moved_copy.get_or_insert(placement.span);
    }

    let copy = moved_copy?;
    let mut place = format!("@{}", masked.parsed(copy.file).line_number(copy.start));
    if copy.file != masked.files.main.id {
        place.insert_str(0, &masked.files.file_name(copy.file));
    }
    Some(place)
}

/// The words of an object, but for those in its inner blocks, where a transform moves only a texture.
pub fn outer_words<'a>(tokens: impl Iterator<Item = Token<'a>>) -> Vec<&'a str> {
    let mut words = Vec::new();
    let mut depth = 0;
    for token in tokens {
        depth += i32::from(token.is(b'{')) - i32::from(token.is(b'}'));
        if token.is_word() && depth <= 1 {
            words.push(token.word());
        }
    }
    words
}

/// Whether an object's own declaration has a placeholder in it, or a name that a track drives.
fn is_driven(masked: &MaskedSources<'_>, name: &str, graph: &Graph, edits: &Edits) -> bool {
    for id in masked.files.declaring(name) {
        let file = masked.parsed(id);
        for declaration in file.declarations_of(name) {
            let mut after = declaration.value.clone();
            if after.skip_object().is_none() {
                continue;
            }
            let code = declaration.start..after.end;
            let has_changing_slot = edits.slots(id).iter().any(|slot| {
                let query = edits.fills[slot.fill].query();
                code.contains(&slot.span.start)
                    && query.is_some_and(|query| graph.may_change(query))
            });
            let mut tokens = declaration.value.tokens_before(after.end);
            if has_changing_slot || tokens.any(|token| names_changing_value(token.word(), graph)) {
                return true;
            }
        }
    }
    false
}

fn names_changing_value(word: &str, graph: &Graph) -> bool {
    matches!(graph.token(word), Some(Ok(query)) if graph.may_change(query))
}
