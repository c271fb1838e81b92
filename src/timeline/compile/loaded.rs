//! Pairs a statement with the file that the loader has read for it.

/// A line of the script, with the contents of the file that it names.
pub struct Loaded<'a, Line, File> {
    pub line: &'a Line,
    /// This is `None` if the line names no file, or if the file failed and its error is reported.
    pub file: Option<File>,
}
