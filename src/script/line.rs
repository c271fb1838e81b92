//! Tells statements from prose, and from lines that only just miss being statements.

use super::syntax::Field;
use super::{Keyword, Name};
use crate::diagnostic::{Diagnostic, quoted};
use crate::source::Span;

/// A line whose first word is a keyword, or close to one.
pub struct Line<'a> {
    pub keyword: Keyword,
    word: Field<'a>,
    /// The `:` or `=` after the word, if any.
    separator: Option<char>,
    /// What follows the separator, blanks and comment included.
    rest: Field<'a>,
}

impl<'a> Line<'a> {
    pub fn recognize(line: Field<'a>) -> Option<Self> {
        let in_word = |c: char| c.is_ascii_alphabetic() || c == '_';
        let mut length = line.text.find(|c| !in_word(c)).unwrap_or(line.text.len());
        let mut keyword = Keyword::resembling(&line.text[..length]);
        if keyword.is_none() {
            // `ANIMATION POINT:` and `FILE NUMBER:`.
            length = line.text.find(':').filter(|&colon| colon < 20)?;
            keyword = Keyword::resembling(&line.text[..length]);
        }
        let (word, after) = line.text.split_at(length);
        let separator = after.trim_start().chars().next().filter(|c| matches!(c, ':' | '='));
        let rest = if separator.is_some() { &after.trim_start()[1..] } else { after };
        Some(Self { keyword: keyword?, word: line.slice(word), separator, rest: line.slice(rest) })
    }

    pub fn is_exact(&self) -> bool {
        self.word.text == self.keyword.name()
    }

    /// Whether a FOR repeats it.
    pub fn is_repeated(&self) -> bool {
        !self.word.scope.counters.is_empty()
    }

    /// The first field, and all that follows its colon.
    pub fn first_and_rest(&self) -> Option<(Field<'a>, Field<'a>)> {
        self.rest.split_once(":").filter(|_| self.separator == Some(':'))
    }

    pub fn span(&self) -> Span {
        self.word.span().to(self.rest.span())
    }

    pub fn has_separator(&self) -> bool {
        self.separator.is_some()
    }

    /// Whether the line reads as a sentence, given that it does not parse as a statement.
    pub fn is_prose(&self) -> bool {
        let text = self.rest.without_comment().text;
        let (first, later) = text.split_once(':').unwrap_or((text, ""));
        let words = first.split_whitespace().count();
        if !self.has_separator() && (words == 0 || text.starts_with(['\'', ',', '.', '-', '/'])) {
            return !text.ends_with(|c: char| c.is_ascii_digit()) || words > 1;
        }
        let is_word = |word: &str| {
            let letters = word.trim_matches(|c: char| ",.;!?()'\"".contains(c));
            !letters.is_empty() && letters.chars().all(|c| c.is_alphabetic() || "'-".contains(c))
        };
        let starts_as_data = |field: &str| {
            field.trim_start().starts_with(|c: char| c.is_ascii_digit() || "+-.<".contains(c))
        };
        let lone_word = later.is_empty() && self.rest.text.starts_with(char::is_whitespace);
        (words > 1 || lone_word)
            && first.split_whitespace().any(is_word)
            && !text.contains(['=', '<'])
            && !later.split(':').any(starts_as_data)
    }

    /// Whether a field stands hard against the colon, as it would in no sentence.
    pub fn is_tight(&self) -> bool {
        self.separator == Some(':')
            && !self.rest.is_empty()
            && !self.rest.text.starts_with(char::is_whitespace)
    }

    /// Whether it has an option or a further field, as a statement would.
    pub fn has_parts(&self) -> bool {
        let rest = self.rest.without_comment();
        self.separator == Some(':') && (rest.text.contains('=') || rest.fields().len() > 1)
    }

    /// Whether it is one field after a blank, as a note would be.
    pub fn is_loose(&self) -> bool {
        !self.is_tight() && !self.has_parts()
    }

    /// Whether it was surely meant as a statement, though it fails to parse.
    pub fn is_unmistakable(&self) -> bool {
        // Film-makers' notes start with these words, as in `SHOT:12:wide`.
        let needs_option =
            matches!(self.keyword, Keyword::Shot | Keyword::Title | Keyword::Audio | Keyword::Blur);
        let has_option = self.rest.without_comment().text.contains('=');
        self.is_tight() && self.has_parts() && !self.is_prose() && (has_option || !needs_option)
    }

    pub fn loose_warning(&self) -> Diagnostic {
        Diagnostic::warning("this line is taken for a note").at(self.span()).help(format!(
            "for a statement, remove the blank after `{}:`; start a note with `//`",
            self.keyword
        ))
    }

    pub fn ignored_warning(&self, error: Diagnostic) -> Diagnostic {
        error.into_warning("this line is ignored").or_help(self.shape_hint())
    }

    /// All the fields, for a statement whose first may be quoted.
    pub fn fields(&self) -> Result<Vec<Field<'a>>, Diagnostic> {
        let fields = self.rest.without_comment().fields();
        if self.separator != Some(':') || fields.is_empty() {
            return Err(self.misshapen(format!("{} needs a colon and more after it", self.keyword)));
        }
        match fields.iter().find(|field| field.is_empty()) {
            Some(empty) => Err(empty.error("this field is empty").help(self.shape_hint())),
            None => Ok(fields),
        }
    }

    /// Whether a line with an inexact keyword was probably meant as a statement.
    pub fn is_near_miss(&self, would_parse: impl FnOnce() -> bool) -> bool {
        let wrong_case = self.word.text.eq_ignore_ascii_case(self.keyword.name());
        let shaped = self.has_separator() && !self.is_prose() && !self.rest.trim().is_empty();
        // `DONE: yes` would parse as a bone, but it is surely a note.
        let could_be_note = self.is_prose() && !(wrong_case && self.has_separator());
        shaped || (!could_be_note && would_parse())
    }

    pub fn prose_warning(&self) -> Diagnostic {
        let keyword = self.keyword;
        Diagnostic::warning(format!(
            "this line starts with {keyword} but reads as prose, so it is ignored"
        ))
        .at(self.span())
        .help(format!("start a note with `//`; a statement looks like `{}`", keyword.example()))
    }

    pub fn near_miss_warning(&self) -> Diagnostic {
        let word = quoted(self.word.text);
        Diagnostic::warning(format!("{word} is not a keyword, so this line is ignored"))
            .at(self.word.span())
            .help(format!("write `{}`, or start the line with `//`", self.keyword))
    }

    /// An error about the line's shape, with an example of the right one.
    pub fn misshapen(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.span()).help(self.shape_hint())
    }

    pub fn shape_hint(&self) -> String {
        format!("write it like `{}`", self.keyword.example())
    }

    /// The single value of a setting.
    pub fn value(&self) -> Result<Field<'a>, Diagnostic> {
        debug_assert!(self.keyword.is_setting());
        let value = self.rest.without_comment();
        let value = value.slice(value.text.trim_end_matches(':')).trim();
        if value.is_empty()
            || !(self.has_separator() || self.rest.text.starts_with(char::is_whitespace))
        {
            return Err(self.misshapen(format!("{} needs a colon and a value", self.keyword)));
        }
        Ok(value)
    }

    /// The name that the statement is about. It ends at the first colon, whatever it holds.
    pub fn first_field(&self) -> Field<'a> {
        self.rest.split_once(":").map_or(self.rest.without_comment(), |(name, _)| name)
    }

    /// The name, and the fields after it.
    pub fn name_and_fields(&self) -> Result<(Name, Vec<Field<'a>>), Diagnostic> {
        if self.separator != Some(':') {
            return Err(self.misshapen(format!("{} needs a colon after it", self.keyword)));
        }
        // Only KF.jar's names may hold what would otherwise start a comment.
        let classic = self.keyword == Keyword::AnimationPoint;
        let body = if classic { self.rest } else { self.rest.without_comment() };
        let (name, fields) = match body.text.split_once(':') {
            Some((name, rest)) => {
                (body.slice(name).trim(), body.slice(rest).without_comment().fields())
            }
            None => (body.without_comment(), Vec::new()),
        };
        if name.is_empty() {
            return Err(self.misshapen(format!("{} needs a name", self.keyword)));
        }
        if let Some(empty) = fields.iter().find(|field| field.is_empty()) {
            return Err(empty.error("this field is empty").help(self.shape_hint()));
        }
        // In an older script, the brackets of such a name are only text.
        let is_text = match self.keyword {
            Keyword::AnimationPoint => !self.is_repeated(),
            keyword => keyword == Keyword::Loop && name.scope.is_empty(),
        };
        Ok((if is_text { name.to_spanned() } else { super::syntax::indexed_name(name)? }, fields))
    }

    /// As [`Self::name_and_fields`], for the statements whose names must be identifiers.
    pub fn identifier_and_fields(&self) -> Result<(Name, Vec<Field<'a>>), Diagnostic> {
        let (name, fields) = self.name_and_fields()?;
        let takes_dots = !matches!(
            self.keyword,
            Keyword::Ease
                | Keyword::Bone
                | Keyword::Pose
                | Keyword::PoseKeys
                | Keyword::Motion
                | Keyword::Const
                | Keyword::Mark
                | Keyword::Text
                | Keyword::Model
        );
        if !(takes_dots && name.value.split('.').all(super::syntax::is_name)) {
            super::syntax::name(self.first_field())?;
        }
        Ok((name, fields))
    }
}

/// Whether a line looks like the rest of a statement, and not like a note.
pub fn is_data(line: Field<'_>) -> bool {
    let text = line.without_comment().text;
    text.starts_with(|c: char| c.is_ascii_digit() || "<:".contains(c))
        && text.contains([':', '=', '<'])
        && text
            .split([':', '='])
            .all(|field| field.split_whitespace().count() <= 1 || field.contains('<'))
}

/// The warning for a line such as `SOUND:music.wav`, which guesses at a statement.
pub fn guess_warning(line: Field<'_>) -> Option<Diagnostic> {
    let (word, rest) = line.text.split_once(':')?;
    let is_shaped =
        word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    let is_tight = rest.starts_with(|c: char| !c.is_whitespace()) && !rest.starts_with("//");
    (is_shaped && is_tight).then(|| {
        Diagnostic::warning(format!("{} is not a keyword, so this line is ignored", quoted(word)))
            .at(line.slice(word).span())
            .help("start a note with `//`")
            .prefer_help(
                Keyword::resembling(word)
                    .map(|near| format!("write `{near}`, or start the line with `//`")),
            )
    })
}

pub fn wrapped_warning(line: Field<'_>) -> Diagnostic {
    Diagnostic::warning("this line has no keyword, so it is ignored")
        .at(line.span())
        .help("a statement takes one line; to go on, repeat its keyword and name")
}
