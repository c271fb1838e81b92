//! The description of a statement: its keyword, its fields, its options and its help.

use super::note_rule::NoteRule;
use super::option::AnyOption;
use super::values::ValueKind;

/// All that can be said about a statement without parsing one.
pub struct StatementInfo {
    pub keyword: &'static str,
    /// What the statement is for, in a sentence or two.
    pub summary: &'static str,
    /// A whole line that shows the statement's shape. Errors quote it.
    pub example: &'static str,
    pub layout: FieldLayout,
    /// The fields that come before the options, in order. Only the last may repeat.
    pub fields: &'static [FieldInfo],
    /// The options, in the order in which help lists them.
    pub options: &'static [&'static dyn AnyOption],
    pub refused_options: &'static [RefusedOption],
    pub notes: NoteRule,
    /// Words that people write for this keyword, but that are too unlike it to pass for misspellings.
    pub synonyms: &'static [&'static str],
    /// Whether the statement can give its length to a script that has no FRAMES.
    pub gives_length: bool,
}

impl StatementInfo {
    /// What most statements have. A declaration gives at least its keyword, summary and example.
    pub const DEFAULT: Self = Self {
        keyword: "",
        summary: "",
        example: "",
        layout: FieldLayout::Name,
        fields: &[],
        options: &[],
        refused_options: &[],
        notes: NoteRule::ADDED,
        synonyms: &[],
        gives_length: false,
    };

    /// The option that `key` is the name or the alias of.
    pub fn option(&self, key: &str) -> Option<&'static dyn AnyOption> {
        self.options.iter().copied().find(|option| {
            let info = option.info();
            info.name == key || info.alias == Some(key)
        })
    }

    pub fn option_names(&self) -> Vec<&'static str> {
        self.options.iter().map(|option| option.info().name).collect()
    }
}

/// How the text after a keyword is split into fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldLayout {
    /// The first field is an identifier, perhaps with indices. It ends at the first colon.
    Name,
    /// As `Name`, but several identifiers may be joined by dots, as in `Arm.angle`.
    DottedName,
    /// As `Name`, but the name is any text, even what would otherwise start a comment.
    FreeName,
    /// The first field is like any other, so it may hold a colon in quotes.
    NoName,
    /// All the text is one value, and `=` or a blank may stand for the colon before it.
    Setting,
    /// One field is followed by another whole statement.
    Prefix,
}

/// The description of a field that is known by its position.
#[derive(Debug)]
pub struct FieldInfo {
    pub name: &'static str,
    /// What the field holds. In a field such as `time=value`, this is what stands before the `=`.
    pub kind: ValueKind,
    /// What the field is for, in whole sentences.
    pub help: &'static str,
    /// What stands after the `=`, in a field that has one.
    pub paired_kind: Option<ValueKind>,
    pub repeats: bool,
}

impl FieldInfo {
    pub const fn new(name: &'static str, kind: ValueKind, help: &'static str) -> Self {
        Self { name, kind, help, paired_kind: None, repeats: false }
    }

    pub const fn paired_with(self, kind: ValueKind) -> Self {
        Self { paired_kind: Some(kind), ..self }
    }

    pub const fn repeated(self) -> Self {
        Self { repeats: true, ..self }
    }
}

/// An option that people expect a statement to take, with the error that sets them right.
#[derive(Debug)]
pub struct RefusedOption {
    pub name: &'static str,
    pub message: &'static str,
    pub help: &'static str,
}
