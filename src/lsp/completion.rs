//! Works out what is being typed at the cursor. The editor narrows the offers to what fits it so far.

use lsp_types::CompletionItem;

use super::cursor::DocumentCursor;
use super::offers::{Offers, TypingPlace};
use crate::script::{
    FieldPart, FieldRole, LineParts, ScriptTokenKind, StatementParts, ValueKind, tokens,
};

pub fn complete(cursor: &DocumentCursor<'_>) -> Option<Vec<CompletionItem>> {
    let mut offers = Offers::new(cursor.document.analysis)?;

    let parts = LineParts::of(cursor.line);
    let mut word = trailing_word(&cursor.line[..cursor.offset]);
    match part_at(cursor, &parts) {
        Some(_) if is_in_words(cursor) => {}
        Some((statement, part)) => {
            let typed =
                cursor.line[part.range.start.min(cursor.offset)..cursor.offset].trim_start();
            if has_dashed_names(part.role)
                && typed.chars().all(|c| c.is_ascii_lowercase() || c == '-')
            {
                word = typed;
            }
            let place = TypingPlace { line: cursor.line, statement, role: part.role, typed, word };
            offers.add_for_place(&place);
        }
        None if starts_statement(cursor, &parts, word) => offers.add_keywords(),
        None => {}
    }

    // Editors replace a plain word by themselves, and ranges would be most of a long list.
    let mut replaced = None;
    if word.contains(['.', '-']) {
        replaced = Some(cursor.range(cursor.offset - word.len()..cursor.offset));
    }
    Some(offers.into_items(replaced))
}

/// The dotted word that ends `text`.
fn trailing_word(text: &str) -> &str {
    let before = text.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '.');
    &text[before.len()..]
}

/// Whether a dash may be part of a name here, as in an ease or an option. Elsewhere it is a minus.
fn has_dashed_names(role: FieldRole) -> bool {
    matches!(
        role,
        FieldRole::OptionName(_) | FieldRole::Value(ValueKind::CurvePart | ValueKind::Choice(_))
    )
}

/// The part of a statement that the cursor is in, or is apart from only by blanks.
fn part_at<'a>(
    cursor: &DocumentCursor<'_>,
    parts: &'a LineParts,
) -> Option<(&'a StatementParts, &'a FieldPart)> {
    let typed_end = cursor.line[..cursor.offset].trim_end().len();
    let statement =
        parts.statements.iter().rfind(|statement| statement.keyword_range.end < cursor.offset)?;
    let part = statement.parts.iter().find(|part| typed_end <= part.range.end)?;
    Some((statement, part))
}

/// Whether the word at the cursor stands where a keyword does, first on its line or after a FOR.
fn starts_statement(cursor: &DocumentCursor<'_>, parts: &LineParts, word: &str) -> bool {
    let start = cursor.offset - word.len();
    cursor.line[..start].trim().is_empty()
        || parts.statements.iter().any(|statement| statement.keyword_range.start == start)
}

/// Whether the cursor is in or just after a comment, a file's name or the words of a text.
fn is_in_words(cursor: &DocumentCursor<'_>) -> bool {
    let before = cursor.line[..cursor.offset].trim_end();
    let last = tokens(cursor.line).into_iter().rfind(|token| token.range.start < before.len());
    last.is_some_and(|token| {
        matches!(token.kind, ScriptTokenKind::Note | ScriptTokenKind::Text)
            && before.len() <= token.range.end
            && !before.ends_with('{')
    })
}
