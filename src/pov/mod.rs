//! POV-Ray's scene language and its options: reading them, and formatting values for them.
//!
//! A scene file is read at three levels. The [`Lexer`] splits it into tokens, and a [`Cursor`] steps
//! over expressions and brackets. A [`ParsedFile`] has the tree of its blocks, directives and
//! macros, and answers every question about where something is. An [`Outline`] summarises the words
//! and the files that it mentions, and outlives its text.
//!
//! None of them rejects any input, because judging a scene is POV-Ray's job.

mod cursor;
mod declarations;
mod file_kind;
mod format;
mod keywords;
mod lexer;
mod library;
mod opening;
mod options;
mod outline;
mod pattern;
mod strings;
mod tree;

pub use cursor::{Bracket, Cursor};
pub use declarations::{Declaration, DeclarationKind};
pub use file_kind::{FileKind, FilePurpose};
pub use format::{RotationCache, ValueFormatter};
pub use keywords::{
    is_closed_by_end, is_colour_word, is_object, is_reserved, is_reserved_in_3_8, starts_value,
};
pub use lexer::{Lexer, Token, TokenKind, is_word_byte, text_start};
pub use library::{Library, is_plain_path};
pub use opening::Opening;
pub use options::{Installation, Options, Setting, SourceIni, parse_argument, split_section};
pub use outline::{CodeSummary, FileUse, Macro, Nesting, Outline};
pub use pattern::{ANY_NUMBER, ANY_TEXT, Pattern, is_wildcard};
pub use strings::StringExpression;
pub use tree::{BlockPosition, NodeKind, ParsedFile, SyntaxNode};
