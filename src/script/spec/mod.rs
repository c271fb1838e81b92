//! The terms in which a statement is declared, and the machinery that those declarations drive.
//!
//! A statement is a [`StatementSpec`], an option an [`OptionSpec`], and a type of value a
//! [`ValueSpec`]. Each is a parser together with an `info` that describes it to editors and to
//! readers. Nothing here names a particular statement.

mod given_options;
mod line;
mod note_rule;
pub mod notes;
mod option;
mod statement;
mod statement_info;
pub mod values;

pub use given_options::{GivenOptions, split_key, split_pairs};
pub use line::Line;
pub use note_rule::{Doubt, LooseLine, NoteRule};
pub use option::{AnyOption, Conflict, OptionInfo, OptionSpec};
pub use statement::{DefinedName, Defines, NameKind, StatementSpec};
pub use statement_info::{FieldInfo, FieldLayout, RefusedOption, StatementInfo};
pub use values::{ValueKind, ValueSpec};
