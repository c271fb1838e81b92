//! Definitions, references and the outline, across scripts and scenes.

use std::ops::Range;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::protocol::{Cursor, lines, range, ranges_of, uri_of};
use super::symbols::{Symbol, starts_with_name, symbols};
use crate::files::{folder_of, locate, real_path};
use crate::pov::{Kind, Lexer, is_word_byte};
use crate::script::{TokenKind, family_of, tokens};
use crate::source::{Source, Span};

/// The places in one file.
fn locations(source: &Source, places: impl IntoIterator<Item = Range<usize>>) -> Vec<Json> {
    let (uri, range_of) = (uri_of(&source.path), ranges_of(source));
    places.into_iter().map(|place| json!({ "uri": uri, "range": range_of(place) })).collect()
}

fn locations_of(spans: &[Span], files: &[Arc<Source>]) -> Vec<Json> {
    let in_file = |source: &Arc<Source>| {
        locations(
            source,
            spans.iter().filter(|span| span.file == source.id).map(|span| span.start..span.end),
        )
    };
    files.iter().flat_map(in_file).collect()
}

/// The dotted word under the cursor, as far as the part that it is on.
fn word<'a>(cursor: &Cursor<'a>) -> Option<&'a str> {
    let range = cursor.token().filter(|token| matches!(token.kind, TokenKind::Word))?.range;
    let end = cursor.line[cursor.column..range.end]
        .find('.')
        .map_or(range.end, |dot| cursor.column + dot);
    Some(&cursor.line[range.start..end]).filter(|word| !word.is_empty())
}

/// Where the scripts define the longest name that `word` starts with, and where the scene declares it.
fn definitions(cursor: &Cursor<'_>, word: &str) -> [Vec<Json>; 2] {
    let analysis = cursor.analysis;
    let names = || {
        analysis.sketch.iter().flat_map(|sketch| symbols(&sketch.script)).map(|symbol| {
            (
                family_of(&symbol.name.value)
                    .map_or(symbol.name.value.as_str(), |(family, _)| family),
                symbol.name.span,
            )
        })
    };
    let longest = names()
        .map(|(name, _)| name)
        .filter(|name| starts_with_name(word, name))
        .max_by_key(|name| name.len());
    let mut in_scripts: Vec<Span> =
        names().filter(|(name, _)| Some(*name) == longest).map(|(_, span)| span).collect();
    in_scripts.dedup();
    let in_scene: Vec<Span> = analysis
        .declared
        .iter()
        .filter(|(name, _)| starts_with_name(word, name))
        .map(|&(_, span)| span)
        .collect();
    [locations_of(&in_scripts, &analysis.scripts), locations_of(&in_scene, &analysis.scene_files)]
}

fn in_scene(cursor: &Cursor<'_>, name: &str) -> Vec<Json> {
    let places = |source: &Arc<Source>| {
        let starts = Lexer::new(source)
            .filter(|token| token.kind == Kind::Word)
            .map(|token| token.span.start);
        let is_name = |&start: &usize| {
            source.bytes()[start..]
                .strip_prefix(name.as_bytes())
                .is_some_and(|rest| rest.first().is_none_or(|&next| !is_word_byte(next)))
        };
        locations(source, starts.filter(is_name).map(|start| start..start + name.len()))
    };
    cursor.analysis.scene_files.iter().flat_map(places).collect()
}

/// The file that the field under the cursor names.
fn named_file(cursor: &Cursor<'_>) -> Option<Json> {
    let start = cursor.line[..cursor.column].rfind([':', '=', '"'])? + 1;
    let name = cursor.line[start..].split([':', '"']).next()?.split(" //").next()?.trim();
    let found = locate(folder_of(&cursor.path), name)
        .filter(|found| name.contains('.') && found.path.is_file())?;
    Some(json!([{ "uri": uri_of(&found.path), "range": range(0, 0..0) }]))
}

/// From a name's own definition, it goes on to the scene.
pub fn definition(cursor: &Cursor<'_>) -> Json {
    let Some(word) = word(cursor).filter(|_| named_file(cursor).is_none()) else {
        return named_file(cursor).into();
    };
    let [in_scripts, declared] = definitions(cursor, word);
    let is_here = |place: &Json| {
        place["uri"] == uri_of(&cursor.path)
            && place["range"]["start"]["line"] == cursor.line_number
    };
    let is_onward = in_scripts.is_empty() || in_scripts.iter().any(is_here);
    let onward = Some(declared)
        .filter(|declared| !declared.is_empty())
        .unwrap_or_else(|| in_scene(cursor, word));
    if is_onward && !onward.is_empty() { onward.into() } else { in_scripts.into() }
}

pub fn references(cursor: &Cursor<'_>, with_definitions: bool) -> Json {
    let Some(name) = word(cursor) else { return Json::Null };
    let in_script = |source: &Arc<Source>| {
        let text = source.text();
        let in_line = |line| {
            let words = tokens(line).into_iter().filter(move |token| {
                matches!(token.kind, TokenKind::Word)
                    && starts_with_name(&line[token.range.clone()], name)
            });
            words
                .map(move |token| text.span_of(line).start + token.range.start)
                .map(|start| start..start + name.len())
        };
        locations(source, lines(text.whole).filter(|line| line.contains(name)).flat_map(in_line))
    };
    let left_out = if with_definitions { Vec::new() } else { definitions(cursor, name).concat() };
    cursor
        .analysis
        .scripts
        .iter()
        .flat_map(in_script)
        .chain(in_scene(cursor, name))
        .filter(|place| !left_out.contains(place))
        .collect()
}

pub fn outline(cursor: &Cursor<'_>) -> Json {
    let source =
        cursor.analysis.scripts.iter().find(|source| real_path(&source.path) == cursor.path);
    let Some((source, sketch)) = source.zip(cursor.analysis.sketch.as_ref()) else {
        return json!([]);
    };
    let (range_of, mut own) = (
        ranges_of(source),
        symbols(&sketch.script)
            .filter(|symbol| symbol.name.span.file == source.id)
            .collect::<Vec<_>>(),
    );
    // A FOR's line appears once, as it is written.
    own.sort_by_key(|symbol| symbol.name.span);
    own.dedup_by_key(|symbol| symbol.name.span);
    let entry = |symbol: &Symbol<'_>| {
        let place = symbol.name.span.start..symbol.name.span.end;
        let range = range_of(place.clone());
        json!({ "name": source.text().whole[place], "detail": symbol.keyword.name(), "kind": symbol.kinds().0, "range": range, "selectionRange": range })
    };
    own.iter().map(entry).collect()
}
