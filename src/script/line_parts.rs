//! One line of a script as an editor needs it, whether or not it parses.
//!
//! The line is split by the same code as for the parser, and each piece is matched with the field or
//! the option that its statement declares. All ranges are bytes of the line.

use std::ops::Range;

use super::recognize::recognize_exact;
use super::spec::{FieldInfo, FieldLayout, Line, OptionInfo, ValueKind, notes, split_key};
use super::statements::Keyword;
use super::syntax::lexer::split_comment;
use super::syntax::{Field, is_drive_and_path};

#[derive(Debug, Default)]
pub struct LineParts {
    /// The statements on the line: none in a note, and one more for each FOR.
    pub statements: Vec<StatementParts>,
    /// A closing comment, or the whole line if it is no statement.
    pub note: Option<Range<usize>>,
}

#[derive(Debug)]
pub struct StatementParts {
    pub keyword: Keyword,
    pub keyword_range: Range<usize>,
    /// The fields in order, with each side of a `=` as a part of its own. Some may be empty.
    pub parts: Vec<FieldPart>,
}

#[derive(Debug)]
pub struct FieldPart {
    pub role: FieldRole,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub enum FieldRole {
    /// The place of an option's name, with the option if the statement has one of that name.
    OptionName(Option<&'static OptionInfo>),
    Value(ValueKind),
}

impl LineParts {
    pub fn of(text: &str) -> Self {
        let whole = Field::in_no_file(text).trim();
        let mut parts = Self::default();
        if let Some((keyword, line)) = recognize_exact(whole)
            && notes::is_statement_in_editor(&line, || keyword.parse(&line).is_ok())
        {
            parts.add_statements(keyword, line);
            parts.note = parts.closing_comment(whole);
        } else if !whole.is_empty() {
            parts.note = Some(range_of(whole));
        }
        parts
    }

    /// Adds the statement on `line`, and any that it repeats.
    fn add_statements<'a>(&mut self, mut keyword: Keyword, mut line: Line<'a>) {
        loop {
            let mut fields = line.unchecked_fields();
            let mut inner = None;
            if let (FieldLayout::Prefix, [_, body]) = (line.info.layout, fields.as_mut_slice()) {
                inner = recognize_exact(*body);
                *body = body.without_comment();
            }
            if inner.is_some() {
                fields.pop();
            }
            self.statements.push(StatementParts::new(keyword, &line, &fields));

            match inner {
                Some(statement) => (keyword, line) = statement,
                None => return,
            }
        }
    }

    /// Finds the comment that follows the last field.
    fn closing_comment(&self, whole: Field<'_>) -> Option<Range<usize>> {
        let last_field = self.statements.last()?.parts.last()?;
        let (_, comment) = split_comment(&whole.text[last_field.range.end - whole.span().start..]);
        if comment.is_empty() { None } else { Some(range_of(whole.slice(comment))) }
    }
}

impl StatementParts {
    fn new<'a>(keyword: Keyword, line: &Line<'a>, mut fields: &[Field<'a>]) -> Self {
        let mut statement = Self { keyword, keyword_range: range_of(line.word), parts: Vec::new() };
        let declared = line.info.fields;

        for info in declared.iter().filter(|info| !info.repeats) {
            match fields {
                [drive, path, rest @ ..]
                    if may_be_file(info) && is_drive_and_path(*drive, *path) =>
                {
                    statement.add_field(line.rest.slice_between(*drive, *path), info);
                    fields = rest;
                }
                [field, rest @ ..] => {
                    statement.add_field(*field, info);
                    fields = rest;
                }
                [] => break,
            }
        }

        let repeated = declared.iter().find(|info| info.repeats);
        for &field in fields {
            let (key, _) = split_key(field);
            let option = line.info.option(key.text).map(|option| option.info());
            match repeated {
                Some(info) if option.is_none() => statement.add_field(field, info),
                _ => statement.add_option(field, option),
            }
        }
        statement
    }

    fn add_field(&mut self, field: Field<'_>, info: &FieldInfo) {
        if let Some(paired_kind) = info.paired_kind
            && let Some((left, right)) = field.split_once("=")
        {
            self.add(left, FieldRole::Value(info.kind));
            self.add(right, FieldRole::Value(paired_kind));
        } else {
            self.add(field, FieldRole::Value(info.kind));
        }
    }

    fn add_option(&mut self, field: Field<'_>, option: Option<&'static OptionInfo>) {
        let Some((key, value)) = field.split_once("=") else {
            self.add(field, FieldRole::OptionName(option));
            return;
        };
        self.add(key, FieldRole::OptionName(option));
        let kind = option.map_or(ValueKind::Expression, |option| option.value.kind);
        self.add(value, FieldRole::Value(kind));
    }

    fn add(&mut self, field: Field<'_>, role: FieldRole) {
        self.parts.push(FieldPart { role, range: range_of(field) });
    }
}

fn may_be_file(info: &FieldInfo) -> bool {
    matches!(info.kind, ValueKind::File | ValueKind::Clip)
}

fn range_of(field: Field<'_>) -> Range<usize> {
    field.span().start..field.span().end
}
