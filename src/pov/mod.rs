//! POV-Ray's scene language and options: reading them, and the one place that spells values.

mod file_kind;
mod lexer;
mod library;
mod opening;
mod options;
mod outline;
mod pattern;
mod reserved;
mod spell;
mod strings;

pub use file_kind::{FileKind, Purpose};
pub use lexer::{Kind, Lexer, Token, is_word_byte};
pub use library::Library;
pub use opening::Opening;
pub use options::{Installation, Options, Setting, parse_argument};
pub use outline::{Block, FileUse, Macro, Nesting, Outline};
pub use pattern::{ANY_NUMBER, ANY_TEXT, Pattern, is_wildcard};
pub use reserved::is_reserved;
pub use spell::Speller;
pub use strings::StringExpression;
