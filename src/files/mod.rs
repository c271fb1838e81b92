//! Finding, reading and replacing users' files.
//!
//! Those files come from any platform, so their paths and encodings vary. Nothing here leaves a
//! file half-written, and a temporary file that a killed kf leaves is removed by a later one.

mod locate;
mod numbered;
mod paths;
mod read;
mod replace;
mod revision;
mod staging;
mod temporary;
mod text;
mod trim;

pub use locate::{is_local, locate, with_any_case};
pub use numbered::{NumberedPattern, pattern_of_list};
pub use paths::{behind_links, comparable, entries, folder_of, name_of, or_here, real_path};
pub use read::{MIB, hash_file, open_ordinary, read_limited};
pub use replace::{check_writable_beside, move_whole, write_whole};
pub use revision::{Revision, Revisions, listing_of};
pub use staging::{Access, Staging, state_folder, state_root};
pub use text::{decode, is_utf16, with_replaced};
pub use trim::remove_oldest;
