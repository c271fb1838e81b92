//! Changes to a script's keys and marks, as the least change to its text.
//!
//! Nothing here writes a file. Each change gives the [`Splice`]s that would make it, or else a
//! phrase that tells the user why it cannot be made.

mod editor;
mod identity;
mod key;
mod key_reader;
mod locks;
mod new_keys;
mod shots;
#[cfg(test)]
mod tests;
mod text;
mod track;

pub use editor::Editor;
pub use key::EditableKey;
pub use shots::TrimOption;
pub use text::Splice;
pub use track::{EditResult, PartChange, TrackEditor};
