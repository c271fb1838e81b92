//! The place in an open document that a request is about.

use std::ops;
use std::path::Path;

use lsp_types::{Position, Range, Uri};

use super::analysis::Analysis;
use super::position::{offset_of_column, range_on_line, utf16_length};
use crate::diagnostic::lines;
use crate::script::{ScriptToken, ScriptTokenKind, tokens};

/// An open document, with what is known of the script that it belongs to.
#[derive(Clone, Copy)]
pub struct AnalysedDocument<'a> {
    pub analysis: &'a Analysis,
    pub path: &'a Path,
    pub uri: &'a Uri,
    pub text: &'a str,
}

/// A place in an open document.
pub struct DocumentCursor<'a> {
    pub document: AnalysedDocument<'a>,
    /// The number of the line, from 0.
    pub line_number: usize,
    pub line: &'a str,
    /// The offset within the line, in bytes.
    pub offset: usize,
}

impl<'a> DocumentCursor<'a> {
    /// A position beyond its line or its text is taken to be at the end.
    pub fn new(document: AnalysedDocument<'a>, position: Position) -> Self {
        let line_number = position.line as usize;
        let line = lines(document.text).nth(line_number).unwrap_or_default();
        let offset = offset_of_column(line, position.character as usize);
        Self { document, line_number, line, offset }
    }

    /// The range of some bytes of the cursor's line.
    pub fn range(&self, bytes: ops::Range<usize>) -> Range {
        let start = utf16_length(&self.line[..bytes.start]);
        let end = utf16_length(&self.line[..bytes.end]);
        range_on_line(self.line_number, start..end)
    }

    /// The token that the cursor is in, or just after. In a scene, that is any dotted word.
    pub fn token(&self) -> Option<ScriptToken> {
        if self.document.analysis.is_scene_file(self.document.path) {
            let (before, after) = self.line.split_at(self.offset);
            let start = before.trim_end_matches(is_in_scene_word).len();
            let end = self.line.len() - after.trim_start_matches(is_in_scene_word).len();
            return Some(ScriptToken { kind: ScriptTokenKind::Word, range: start..end });
        }
        let mut tokens = tokens(self.line).into_iter();
        tokens.rfind(|token| (token.range.start..=token.range.end).contains(&self.offset))
    }
}

fn is_in_scene_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_' || character == '.'
}
