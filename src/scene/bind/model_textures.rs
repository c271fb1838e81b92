//! Warns where a scene gives a texture to a model that will not show it.

use crate::diagnostic::{Diagnostic, Problems};
use crate::pov::{Bracket, ParsedFile, Token};
use crate::scene::edits::Edits;
use crate::scene::files::MaskedSources;
use crate::scene::fill::Fill;

use crate::source::Span;
use crate::timeline::{Graph, ModelInstance, Query};

const TEXTURE_WORDS: [&str; 5] = ["pigment", "texture", "material", "finish", "normal"];

pub fn warn_of_lost_textures(
    masked: &MaskedSources<'_>,
    graph: &Graph,
    edits: &Edits,
    problems: &mut Problems,
) {
    for slot in edits.files.values().flat_map(|file| &file.slots) {
        let Fill::Query { query: Query::Model(model), .. } = edits.fills[slot.fill] else {
            continue;
        };
        if slot.is_insertion() || is_one_plain_mesh(&graph.models[model]) {
            continue;
        }
        let file = masked.parsed(slot.span.file);
        if let Some(token) = texture_after(&file, slot.span) {
            let name = graph.subject_of(Query::Model(model));
            let message = format!(
                "this `{}` has no effect, since each part of `{name}` has its own texture",
                token.word()
            );
            let hint = "to change its colours, add `tint=<1, 0, 0>` to its MODEL line";
            problems.push(Diagnostic::warning(message).at(token.span).help(hint));
        }
    }
}

/// POV-Ray changes the texture of a lone object, but not those of a union's members.
fn is_one_plain_mesh(instance: &ModelInstance) -> bool {
    let model = &instance.model;
    let mut parts = model.parts(&instance.hidden);
    let Some((node, part)) = parts.next() else { return true };
    parts.next().is_none()
        && instance.lamps.is_empty()
        && model.nodes[node].instances.is_empty()
        && !part.has_varying_look()
}

/// The first word that starts a texture in the `object` whose shape is at `place`.
fn texture_after(file: &ParsedFile, place: Span) -> Option<Token<'_>> {
    let block = file.nodes_around(place.start).pop()?;
    if block.keyword().word() != "object" {
        return None;
    }
    let mut cursor = file.cursor_from(place.end);
    while let Some(token) = cursor.next_if(|token| !token.is(b'}')) {
        if TEXTURE_WORDS.contains(&token.word()) {
            return Some(token);
        }
        cursor.skip_brackets(Bracket::Curly);
    }
    None
}
