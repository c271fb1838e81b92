//! A line that starts with a keyword, and how it is split into fields.

use super::given_options::GivenOptions;
use super::statement_info::{FieldLayout, StatementInfo};
use crate::diagnostic::Diagnostic;
use crate::script::syntax::{self, ConstantScope, Field, Name, drop_trailing_empty};
use crate::source::Span;

/// A line whose first word is a keyword, or is close to one. It may still be a note.
pub struct Line<'a> {
    /// The statement that the keyword starts.
    pub info: &'static StatementInfo,
    /// The keyword as it is written.
    pub word: Field<'a>,
    /// The `:` or `=` after the word, if there is one.
    pub separator: Option<char>,
    /// All that follows the separator, with its blanks and its comment.
    pub rest: Field<'a>,
}

impl<'a> Line<'a> {
    /// Takes the first `word_length` bytes of `text` as the keyword of `info`.
    pub fn new(info: &'static StatementInfo, text: Field<'a>, word_length: usize) -> Self {
        let (word, mut rest) = text.text.split_at(word_length);
        let mut separator = None;
        if let Some(after) = rest.trim_start().strip_prefix([':', '=']) {
            separator = rest.trim_start().chars().next();
            rest = after;
        }
        Self { info, word: text.slice(word), separator, rest: text.slice(rest) }
    }

    /// The keyword as it should be written.
    pub fn keyword(&self) -> &'static str {
        self.info.keyword
    }

    /// Whether the keyword is written just as it should be.
    pub fn is_exact(&self) -> bool {
        self.word.text == self.keyword()
    }

    pub fn has_colon(&self) -> bool {
        self.separator == Some(':')
    }

    pub fn scope(&self) -> ConstantScope<'a> {
        self.word.scope
    }

    /// Whether a FOR repeats the line.
    pub fn is_repeated(&self) -> bool {
        !self.scope().counters.is_empty()
    }

    pub fn span(&self) -> Span {
        self.word.span().to(self.rest.span())
    }

    /// An error about the line's shape, with an example of the right one.
    pub fn shape_error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.span()).help(self.shape_hint())
    }

    pub fn shape_hint(&self) -> String {
        format!("write it like `{}`", self.info.example)
    }

    /// Splits what follows the keyword as the statement's layout says, and checks nothing. There is
    /// always at least one field, and any of them may be empty.
    pub fn unchecked_fields(&self) -> Vec<Field<'a>> {
        match self.info.layout {
            FieldLayout::Name | FieldLayout::DottedName => {
                split_after_name(self.rest.without_comment())
            }
            FieldLayout::FreeName => split_after_name(self.rest),
            FieldLayout::NoName => self.rest.without_comment().fields_with_trailing().collect(),
            FieldLayout::Setting => {
                let value = self.rest.without_comment();
                vec![value.slice(value.text.trim_end_matches(':')).trim()]
            }
            FieldLayout::Prefix => match self.rest.split_once(":") {
                Some((prefix, statement)) => vec![prefix, statement],
                None => vec![self.rest.without_comment()],
            },
        }
    }

    /// The text up to the next colon, whatever it holds. Even a faulty line has it.
    pub fn first_field(&self) -> Field<'a> {
        match self.rest.split_once(":") {
            Some((first, _)) => first,
            None => self.rest.without_comment(),
        }
    }

    /// The value of a setting.
    pub fn value(&self) -> Result<Field<'a>, Diagnostic> {
        let value = self.unchecked_fields()[0];
        let is_separated =
            self.separator.is_some() || self.rest.text.starts_with(char::is_whitespace);
        if value.is_empty() || !is_separated {
            return Err(self.shape_error(format!("{} needs a colon and a value", self.keyword())));
        }
        Ok(value)
    }

    /// The fields of a statement that starts with no name. There is at least one.
    pub fn fields(&self) -> Result<Vec<Field<'a>>, Diagnostic> {
        let mut fields = self.unchecked_fields();
        drop_trailing_empty(&mut fields);
        if !self.has_colon() || fields.is_empty() {
            let message = format!("{} needs a colon and more after it", self.keyword());
            return Err(self.shape_error(message));
        }
        self.check_none_empty(&fields)?;
        Ok(fields)
    }

    /// The name that the statement is about, with its indices computed, and the fields after it.
    pub fn name_and_fields(&self) -> Result<(Name, Vec<Field<'a>>), Diagnostic> {
        let (written, fields) = self.unchecked_name_and_fields()?;
        let name = syntax::evaluate_indices(written)?;
        let is_dotted_name =
            self.info.layout == FieldLayout::DottedName && syntax::is_dotted_name(&name.value);
        if !is_dotted_name {
            syntax::name(self.first_field())?;
        }
        Ok((name, fields))
    }

    /// As [`Self::name_and_fields`], for a statement whose name may be any text.
    pub fn unchecked_name_and_fields(&self) -> Result<(Field<'a>, Vec<Field<'a>>), Diagnostic> {
        if !self.has_colon() {
            return Err(self.shape_error(format!("{} needs a colon after it", self.keyword())));
        }
        let mut fields = self.unchecked_fields();
        let name = fields.remove(0);
        if name.is_empty() {
            return Err(self.shape_error(format!("{} needs a name", self.keyword())));
        }

        drop_trailing_empty(&mut fields);
        self.check_none_empty(&fields)?;
        Ok((name, fields))
    }

    /// Parses `fields` as the options that the statement declares.
    pub fn options(&self, fields: &[Field<'_>]) -> Result<GivenOptions, Diagnostic> {
        GivenOptions::parse(self.info, fields)
    }

    fn check_none_empty(&self, fields: &[Field<'_>]) -> Result<(), Diagnostic> {
        match fields.iter().find(|field| field.is_empty()) {
            Some(empty) => Err(empty.error("this field is empty").help(self.shape_hint())),
            None => Ok(()),
        }
    }
}

/// Splits off a name at the first colon, which no quote or parenthesis in the name can hide.
fn split_after_name(text: Field<'_>) -> Vec<Field<'_>> {
    let Some((name, rest)) = text.text.split_once(':') else {
        return vec![text.without_comment()];
    };
    let later_fields = text.slice(rest).without_comment().fields_with_trailing();
    std::iter::once(text.slice(name).trim()).chain(later_fields).collect()
}
