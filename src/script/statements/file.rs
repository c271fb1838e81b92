//! TEMPLATE and INCLUDE, which each name one file.

use std::convert::Infallible;

use crate::diagnostic::Diagnostic;
use crate::script::spec::{
    Doubt, FieldInfo, FieldLayout, Line, NoteRule, StatementInfo, StatementSpec, ValueKind, notes,
};
use crate::script::syntax::split_file_name;
use crate::source::Spanned;

const NOTES: NoteRule = NoteRule { doubt: Doubt::UnlessTightFileName, ..NoteRule::ADDED };

pub const TEMPLATE: StatementSpec<FileLine> = StatementSpec {
    info: StatementInfo {
        keyword: "TEMPLATE",
        summary: "Replaces names in an included file too.",
        example: "TEMPLATE:parts.inc",
        layout: FieldLayout::NoName,
        fields: &[FieldInfo::new("file", ValueKind::File, "A file that the scene includes.")],
        notes: NOTES,
        ..StatementInfo::DEFAULT
    },
    parse: file_line,
    defines: None,
};

/// A sound INCLUDE is unrolled before its line would be parsed, so this parser can only fail.
pub const INCLUDE: StatementSpec<Infallible> = StatementSpec {
    info: StatementInfo {
        keyword: "INCLUDE",
        summary: "Reads another script in this place.",
        example: "INCLUDE:rig.kfs",
        layout: FieldLayout::NoName,
        fields: &[FieldInfo::new("file", ValueKind::File, "The other script.")],
        notes: NOTES,
        ..StatementInfo::DEFAULT
    },
    parse: |line| Err(line.shape_error("this INCLUDE is malformed")),
    defines: None,
};

/// A TEMPLATE or an INCLUDE.
#[derive(Debug)]
pub struct FileLine {
    pub file: Spanned<String>,
    /// Whether the line could as well be a note, which it is taken for if there is no such file.
    pub may_be_note: bool,
}

pub fn file_line(line: &Line<'_>) -> Result<FileLine, Diagnostic> {
    match split_file_name(&line.fields()?) {
        Some((file, [])) => Ok(FileLine { file, may_be_note: notes::may_be_note(line) }),
        _ => Err(line.shape_error(format!("{} takes one file", line.keyword()))),
    }
}
