//! The one list of the files that a scene reads and writes: [`SceneDependencies`].
//!
//! POV-Ray cannot list the files that it opens. So this module reads the scene for the names that
//! are fixed, and marks every other reference to be *reported*: there the scene is made to say, as
//! it runs, which name it computed. Where neither is possible, the scene is marked as uncacheable.
//! The list may hold files that no frame opens, but it never silently leaves one out.

mod finder;
mod folder;
mod frame;
mod reachable;
mod reference;
mod reported_file;
mod roots;
mod scene;
mod scratch;
mod search;
mod string_values;
#[cfg(test)]
mod tests;

pub use finder::FileContents;
pub use finder::FileFinder;
pub use folder::{FolderInputs, InputFiles, ReadCertainty};
pub use frame::FrameDependencies;
pub use reference::{FileReference, NameResolution, NamedFile, ReferenceId};
pub use reported_file::ReportedFile;
pub use scene::SceneDependencies;
