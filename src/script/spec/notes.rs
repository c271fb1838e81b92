//! Decides whether a line is a statement or a note. No other file looks at a line's shape for that.
//!
//! A line that is a note in one release must stay a note in the next, so these rules may only ever
//! apply to more keywords. [`super::note_rule`] explains the words "tight" and "loose".

use super::line::Line;
use super::note_rule::{Doubt, LooseLine};
use crate::diagnostic::{Diagnostic, quoted};
use crate::script::syntax::Field;

/// What a line that starts with a keyword turns out to be.
pub enum Verdict<T> {
    Statement(T),
    /// The line was meant as a statement, and has this error.
    Faulty(Diagnostic),
    /// The line is a note, but may have been meant as a statement, so it draws this warning.
    Suspect(Diagnostic),
    Note,
}

/// Decides what a line is. `parse` is not called for a line that is a note whatever its fields hold.
pub fn judge<T>(line: &Line<'_>, parse: impl FnOnce() -> Result<T, Diagnostic>) -> Verdict<T> {
    // A script that has a FOR is too new to have such a line as a note.
    if line.is_repeated() && line.is_exact() && is_tight(line) {
        return match parse() {
            Ok(statement) => Verdict::Statement(statement),
            Err(error) => Verdict::Faulty(error),
        };
    }
    match (line.info.notes.is_original, line.is_exact()) {
        (true, true) => judge_original(line, parse()),
        (true, false) => judge_misspelt_original(line, parse),
        (false, true) => judge_added(line, parse()),
        (false, false) => judge_misspelt_added(line, parse()),
    }
}

fn judge_original<T>(line: &Line<'_>, parsed: Result<T, Diagnostic>) -> Verdict<T> {
    match parsed {
        Ok(statement) => Verdict::Statement(statement),
        Err(_) if is_prose(line) => Verdict::Suspect(prose_warning(line)),
        Err(error) => Verdict::Faulty(error),
    }
}

fn judge_misspelt_original<T>(
    line: &Line<'_>,
    parse: impl FnOnce() -> Result<T, Diagnostic>,
) -> Verdict<T> {
    let has_separator = line.separator.is_some();
    let is_near_miss = if is_prose(line) {
        // `DONE: yes` would parse as a bone, but it is surely a note.
        let is_only_in_wrong_case = line.word.text.eq_ignore_ascii_case(line.keyword());
        is_only_in_wrong_case && has_separator && parse().is_ok()
    } else {
        (has_separator && !line.rest.trim().is_empty()) || parse().is_ok()
    };
    if is_near_miss { misspelt(line) } else { Verdict::Note }
}

fn judge_added<T>(line: &Line<'_>, parsed: Result<T, Diagnostic>) -> Verdict<T> {
    match parsed {
        Ok(statement) if is_loose(line) => judge_loose(line, statement),
        Ok(statement) => Verdict::Statement(statement),
        Err(error) if is_unmistakable(line) => Verdict::Faulty(error),
        Err(error) if is_tight(line) || (has_parts(line) && !is_prose(line)) => {
            Verdict::Suspect(error.into_warning("this line is ignored").or_help(line.shape_hint()))
        }
        Err(_) => Verdict::Note,
    }
}

fn judge_loose<T>(line: &Line<'_>, statement: T) -> Verdict<T> {
    match line.info.notes.loose_line {
        LooseLine::Statement => Verdict::Statement(statement),
        LooseLine::NoteWithWarningIfQuoted if !line.unchecked_fields()[0].is_quoted() => {
            Verdict::Note
        }
        LooseLine::NoteWithWarning | LooseLine::NoteWithWarningIfQuoted => {
            Verdict::Suspect(loose_warning(line))
        }
    }
}

fn judge_misspelt_added<T>(line: &Line<'_>, parsed: Result<T, Diagnostic>) -> Verdict<T> {
    if parsed.is_ok() && is_tight(line) && has_parts(line) { misspelt(line) } else { Verdict::Note }
}

fn misspelt<T>(line: &Line<'_>) -> Verdict<T> {
    Verdict::Suspect(unknown_keyword_warning(line.word, Some(line.keyword())))
}

/// Whether a line may be a note even though it parses. See [`Doubt`].
pub fn may_be_note(line: &Line<'_>) -> bool {
    match line.info.notes.doubt {
        Doubt::Never => false,
        Doubt::IfProse => is_prose(line) && !line.unchecked_fields()[0].is_quoted(),
        Doubt::UnlessTight => !is_tight(line),
        Doubt::UnlessTightFileName => {
            !is_tight(line) || !line.rest.without_comment().text.contains('.')
        }
        Doubt::UnlessTightWithOptions => {
            !is_tight(line) || line.rest.without_comment().fields().len() == 1
        }
        Doubt::UnlessOptions => line.rest.without_comment().fields().len() == 1,
    }
}

/// Whether an editor should treat a line as a statement. This is more generous than [`judge`], since
/// the line may be only half typed.
pub fn is_statement_in_editor(line: &Line<'_>, parses: impl FnOnce() -> bool) -> bool {
    line.is_exact()
        && (is_tight(line) || !is_prose(line) || (line.info.notes.is_original && parses()))
}

/// Whether a line is enough like a statement that the next line could be meant as the rest of it.
pub fn may_be_continued(line: &Line<'_>) -> bool {
    line.is_exact() && (line.info.notes.is_original || is_tight(line))
}

/// Whether a field stands hard against the colon, as it would in no sentence.
fn is_tight(line: &Line<'_>) -> bool {
    line.has_colon() && line.rest.text.starts_with(|first: char| !first.is_whitespace())
}

/// Whether the line has an option or a second field, as a statement would.
fn has_parts(line: &Line<'_>) -> bool {
    let rest = line.rest.without_comment();
    line.has_colon() && (rest.text.contains('=') || rest.fields().len() > 1)
}

/// Whether the line is one field after a blank, as a note would be.
fn is_loose(line: &Line<'_>) -> bool {
    !is_tight(line) && !has_parts(line)
}

/// Whether a line that fails to parse was surely meant as a statement.
fn is_unmistakable(line: &Line<'_>) -> bool {
    if line.info.notes.error_needs_option && !line.rest.without_comment().text.contains('=') {
        return false;
    }
    is_tight(line) && has_parts(line) && !is_prose(line)
}

/// Whether a line reads as a sentence, given that it does not parse as a statement.
pub fn is_prose(line: &Line<'_>) -> bool {
    let text = line.rest.without_comment().text;
    let (first_field, later_fields) = text.split_once(':').unwrap_or((text, ""));
    let word_count = first_field.split_whitespace().count();

    // The keyword stands alone, or a sentence goes on from it, as in `KEYS, then paths`.
    if line.separator.is_none() && (word_count == 0 || text.starts_with(['\'', ',', '.', '-', '/']))
    {
        return word_count > 1 || !text.ends_with(|last: char| last.is_ascii_digit());
    }

    let is_one_word_after_blank =
        later_fields.is_empty() && line.rest.text.starts_with(char::is_whitespace);
    (word_count > 1 || is_one_word_after_blank)
        && first_field.split_whitespace().any(is_ordinary_word)
        && !text.contains(['=', '<'])
        && !later_fields.split(':').any(starts_as_value)
}

/// Whether `word` is made of letters, apart from the punctuation of a sentence.
fn is_ordinary_word(word: &str) -> bool {
    let letters = word.trim_matches([',', '.', ';', '!', '?', '(', ')', '\'', '"']);
    !letters.is_empty() && letters.chars().all(|c| c.is_alphabetic() || "'-".contains(c))
}

fn starts_as_value(field: &str) -> bool {
    field.trim_start().starts_with(|first: char| first.is_ascii_digit() || "+-.<".contains(first))
}

/// The warning for a line with no keyword, if it looks like the rest of the statement before it.
pub fn continuation_warning(line: Field<'_>) -> Option<Diagnostic> {
    let text = line.without_comment().text;
    let looks_like_fields = text.starts_with(|c: char| c.is_ascii_digit() || "<:".contains(c))
        && text.contains([':', '=', '<'])
        && text.split([':', '=']).all(is_one_value);
    if !looks_like_fields {
        return None;
    }
    let warning = Diagnostic::warning("this line has no keyword, so it is ignored").at(line.span());
    Some(warning.help("a statement takes one line; to go on, repeat its keyword and name"))
}

fn is_one_value(field: &str) -> bool {
    field.split_whitespace().count() <= 1 || field.contains('<')
}

/// The first word of a note such as `SOUND:music.wav`, which looks like a guess at a keyword.
pub fn guessed_keyword(line: Field<'_>) -> Option<Field<'_>> {
    let (word, rest) = line.text.split_once(':')?;
    // One letter is a drive, and `//` after the colon makes a URL.
    let is_like_keyword =
        word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    let is_tight = rest.starts_with(|c: char| !c.is_whitespace()) && !rest.starts_with("//");
    if is_like_keyword && is_tight { Some(line.slice(word)) } else { None }
}

/// The warning for a word that is no keyword, though it may resemble the keyword `nearest`.
pub fn unknown_keyword_warning(word: Field<'_>, nearest: Option<&str>) -> Diagnostic {
    let help = match nearest {
        Some(keyword) => format!("write `{keyword}`, or start the line with `//`"),
        None => "start a note with `//`".to_owned(),
    };
    let message = format!("{} is not a keyword, so this line is ignored", quoted(word.text));
    Diagnostic::warning(message).at(word.span()).help(help)
}

fn prose_warning(line: &Line<'_>) -> Diagnostic {
    let keyword = line.keyword();
    let example = line.info.example;
    let message = format!("this line starts with {keyword} but reads as prose, so it is ignored");
    Diagnostic::warning(message)
        .at(line.span())
        .help(format!("start a note with `//`; a statement looks like `{example}`"))
}

fn loose_warning(line: &Line<'_>) -> Diagnostic {
    let keyword = line.keyword();
    Diagnostic::warning("this line is taken for a note").at(line.span()).help(format!(
        "for a statement, remove the blank after `{keyword}:`; start a note with `//`"
    ))
}
