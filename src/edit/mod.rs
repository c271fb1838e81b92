//! Changes to a script's keys, marks, shots, points and camera, as the least change to its text.
//!
//! Nothing here writes a file. Each change gives the [`Splice`]s that would make it, or else a
//! phrase that tells the user why it cannot be made.

mod editor;
mod identity;
mod key;
mod key_reader;
mod locks;
mod new_keys;
mod points;
mod shots;
#[cfg(test)]
mod tests;
mod text;
mod track;
mod view_keys;

pub use editor::Editor;
pub use key::EditableKey;
pub use points::EditablePoint;
pub use shots::TrimOption;
pub use text::{Change, Splice, location};
pub use track::{EditResult, PartChange, TrackEditor};
pub use view_keys::{ViewKey, ViewOption};
