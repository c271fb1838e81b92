//! POV-Ray's scene language: reading it, and the one place that spells values in it.

mod lexer;
mod library;
mod outline;
mod reach;
mod reserved;
mod spell;

pub use lexer::{Kind, Lexer, Token, is_word_byte};
pub use library::Library;
pub use outline::{Nesting, names_file};
pub use reach::{Reach, Surveyor};
pub use reserved::is_reserved;
pub use spell::Speller;

/// The largest scene or include file that kf reads.
pub const LARGEST_SCENE: u64 = 1024 * crate::files::MIB;
