//! POV-Ray's scene language and options: reading them, and the one place that spells values.

mod cursor;
mod declarations;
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

pub use cursor::{Cursor, is_object, starts_value};
pub use declarations::{Declaration, Declared, declarations, is_colour_word};
pub use file_kind::{FileKind, Purpose};
pub use lexer::{Kind, Lexer, Token, is_word_byte};
pub use library::{Library, is_plain_path};
pub use opening::Opening;
pub use options::{Installation, Options, Setting, SourceIni, parse_argument, split_section};
pub use outline::{Block, FileUse, Macro, Nesting, Outline};
pub use pattern::{ANY_NUMBER, ANY_TEXT, Pattern, is_wildcard};
pub use reserved::{is_reserved, is_reserved_in_3_8};
pub use spell::{SpelledRotations, Speller};
pub use strings::StringExpression;
