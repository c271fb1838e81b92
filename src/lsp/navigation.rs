//! Definitions, references and the outline, across scripts and scenes.

use std::sync::Arc;

use lsp_types::{DocumentSymbol, Location, Range};

use super::analysis::Analysis;
use super::cursor::{AnalysedDocument, DocumentCursor};
use super::names::{starts_with_name, symbol_kind, without_indices};
use super::position::LineIndex;
use super::uri::uri_of;
use crate::diagnostic::lines;
use crate::files::{folder_of, locate};
use crate::pov::{self, Lexer, is_word_byte};
use crate::script::{DefinedName, ScriptTokenKind, tokens};
use crate::source::{Source, Span};

/// Goes from a use of a name to its definition, and from that definition on to the scene.
pub fn definition(cursor: &DocumentCursor<'_>) -> Option<Vec<Location>> {
    if let Some(file) = named_file(cursor) {
        return Some(vec![file]);
    }
    let analysis = cursor.document.analysis;
    let word = word_at(cursor)?;

    let in_scripts = script_definitions(analysis, word);
    let own_uri = uri_of(cursor.document.path);
    let is_on_definition = in_scripts
        .iter()
        .any(|place| place.uri == own_uri && place.range.start.line as usize == cursor.line_number);
    if !in_scripts.is_empty() && !is_on_definition {
        return Some(in_scripts);
    }

    let mut in_scene = scene_declarations(analysis, word);
    if in_scene.is_empty() {
        in_scene = scene_mentions(analysis, word);
    }
    Some(if in_scene.is_empty() { in_scripts } else { in_scene })
}

/// Every mention of the name under the cursor, in the scripts and in the scene.
pub fn mentions(cursor: &DocumentCursor<'_>) -> Option<Vec<Location>> {
    let analysis = cursor.document.analysis;
    let name = word_at(cursor)?;
    let mut places = script_mentions(analysis, name);
    places.extend(scene_mentions(analysis, name));
    Some(places)
}

/// As [`mentions`], without the places that define or declare the name.
pub fn uses(cursor: &DocumentCursor<'_>) -> Option<Vec<Location>> {
    let analysis = cursor.document.analysis;
    let name = word_at(cursor)?;
    let mut definitions = script_definitions(analysis, name);
    definitions.extend(scene_declarations(analysis, name));

    let mut places = mentions(cursor)?;
    places.retain(|place| !definitions.contains(place));
    Some(places)
}

/// The names that a document defines, in the order written.
pub fn outline(document: AnalysedDocument<'_>) -> Vec<DocumentSymbol> {
    let Some(source) = document.analysis.script_at(document.path) else { return Vec::new() };
    let mut names: Vec<&DefinedName> = document.analysis.defined_names().iter().collect();
    names.retain(|defined| defined.name.span.file == source.id);
    // The line of a FOR appears once, as it is written.
    names.sort_by_key(|defined| defined.name.span);
    names.dedup_by_key(|defined| defined.name.span);

    let index = LineIndex::new(source);
    names.into_iter().map(|defined| symbol(defined, source, &index)).collect()
}

#[expect(deprecated, reason = "the protocol's obsolete field has no default")]
fn symbol(defined: &DefinedName, source: &Source, index: &LineIndex<'_>) -> DocumentSymbol {
    let bytes = defined.name.span.start..defined.name.span.end;
    let range = index.range(bytes.clone());
    DocumentSymbol {
        name: source.text().whole[bytes].to_owned(),
        detail: Some(defined.keyword.to_owned()),
        kind: symbol_kind(defined.kind),
        range,
        selection_range: range,
        tags: None,
        deprecated: None,
        children: None,
    }
}

/// The dotted word under the cursor, as far as the end of the part that the cursor is on.
fn word_at<'a>(cursor: &DocumentCursor<'a>) -> Option<&'a str> {
    let token = cursor.token()?;
    if !matches!(token.kind, ScriptTokenKind::Word) {
        return None;
    }
    let end = match cursor.line[cursor.offset..token.range.end].find('.') {
        Some(dot) => cursor.offset + dot,
        None => token.range.end,
    };
    let word = &cursor.line[token.range.start..end];
    if word.is_empty() { None } else { Some(word) }
}

/// The file that the text under the cursor names, in a script's field or between a scene's quotes.
fn named_file(cursor: &DocumentCursor<'_>) -> Option<Location> {
    let start = cursor.line[..cursor.offset].rfind([':', '=', '"'])? + 1;
    let field = cursor.line[start..].split([':', '"']).next()?;
    let name = field.split(" //").next()?.trim();
    if !name.contains('.') {
        return None;
    }

    let path = locate(folder_of(cursor.document.path), name)?.path;
    if path.is_file() { Some(Location::new(uri_of(&path), Range::default())) } else { None }
}

/// Where the scripts define the longest name that `word` starts with.
fn script_definitions(analysis: &Analysis, word: &str) -> Vec<Location> {
    let names = analysis.defined_names();
    let matching = names.iter().map(without_indices).filter(|name| starts_with_name(word, name));
    let Some(longest) = matching.max_by_key(|name| name.len()) else { return Vec::new() };

    let definitions = names.iter().filter(|defined| without_indices(defined) == longest);
    let mut spans: Vec<Span> = definitions.map(|defined| defined.name.span).collect();
    spans.dedup();
    locations(&spans, &analysis.scripts)
}

/// Where the scene declares a name that `word` starts with.
fn scene_declarations(analysis: &Analysis, word: &str) -> Vec<Location> {
    let names = analysis.check.scene_names.iter();
    let matching = names.filter(|name| starts_with_name(word, &name.value));
    let spans: Vec<Span> = matching.map(|name| name.span).collect();
    locations(&spans, &analysis.check.scene_files)
}

fn script_mentions(analysis: &Analysis, name: &str) -> Vec<Location> {
    let mut spans = Vec::new();
    for source in &analysis.scripts {
        let text = source.text();
        for line in lines(text.whole).filter(|line| line.contains(name)) {
            for token in tokens(line) {
                let word = &line[token.range];
                if matches!(token.kind, ScriptTokenKind::Word) && starts_with_name(word, name) {
                    spans.push(text.span_of(&word[..name.len()]));
                }
            }
        }
    }
    locations(&spans, &analysis.scripts)
}

fn scene_mentions(analysis: &Analysis, name: &str) -> Vec<Location> {
    let mut spans = Vec::new();
    for source in &analysis.check.scene_files {
        for token in Lexer::new(source) {
            // A dotted name is several of POV-Ray's tokens, so the text is compared from the first.
            let start = token.span.start;
            if token.kind == pov::TokenKind::Word
                && starts_with_word(&source.bytes()[start..], name)
            {
                spans.push(source.span(start, start + name.len()));
            }
        }
    }
    locations(&spans, &analysis.check.scene_files)
}

fn starts_with_word(bytes: &[u8], word: &str) -> bool {
    let Some(rest) = bytes.strip_prefix(word.as_bytes()) else { return false };
    rest.first().is_none_or(|&next| !is_word_byte(next))
}

/// The locations of those spans that lie in `files`, file by file.
fn locations(spans: &[Span], files: &[Arc<Source>]) -> Vec<Location> {
    let mut locations = Vec::new();
    for source in files {
        let uri = uri_of(&source.path);
        let index = LineIndex::new(source);
        for span in spans.iter().filter(|span| span.file == source.id) {
            locations.push(Location::new(uri.clone(), index.range(span.start..span.end)));
        }
    }
    locations
}
