//! How cautious a statement must be about notes that start with its keyword.
//!
//! Every line that is no statement is a note, so a new keyword can turn a note in an older script
//! into a statement. Each statement declares a [`NoteRule`], and [`super::notes`] applies it.
//!
//! The rules speak of a line's shape. A line is *tight* if a field stands hard against the colon, as
//! in `TITLE:End`. It is *loose* if a blank and a single field follow the colon, as in `TITLE: End`.

#[derive(Clone, Copy, Debug)]
pub struct NoteRule {
    /// Whether the keyword has been there from the first release. A faulty line with such a keyword
    /// is an error unless it reads as prose. With any other, it is an error only if it is
    /// unmistakably a statement.
    pub is_original: bool,
    /// Whether a faulty line is unmistakable only if it has a `=`. This is for the words that
    /// film-makers start notes with, as in `SHOT:12:wide`.
    pub error_needs_option: bool,
    pub loose_line: LooseLine,
    pub doubt: Doubt,
}

impl NoteRule {
    /// The rule for a keyword that older scripts may have used in notes, as any new one is.
    pub const ADDED: Self = Self {
        is_original: false,
        error_needs_option: false,
        loose_line: LooseLine::Statement,
        doubt: Doubt::Never,
    };

    /// The rule for a keyword of the first release.
    pub const ORIGINAL: Self = Self { is_original: true, ..Self::ADDED };

    /// The rule for an added keyword that is common in film-makers' notes.
    pub const FILM_WORD: Self = Self { error_needs_option: true, ..Self::ADDED };
}

/// What to make of a loose line that does parse. Where taking a note for a statement would change
/// the result with no error, such a line must stay a note.
#[derive(Clone, Copy, Debug)]
pub enum LooseLine {
    Statement,
    NoteWithWarning,
    /// It is a note, which draws a warning only if its field is in quotes.
    NoteWithWarningIfQuoted,
}

/// When a line may be a note even though it parses. Such a line is a statement only if what it names
/// turns out to be there, so whoever looks that up has the last word.
#[derive(Clone, Copy, Debug)]
pub enum Doubt {
    Never,
    /// The line reads as prose, and its value is not in quotes.
    IfProse,
    UnlessTight,
    /// The line is not tight, or its file's name has no extension.
    UnlessTightFileName,
    /// The line has a single field.
    UnlessOptions,
    /// The line has a single field, or is not tight.
    UnlessTightWithOptions,
}
