//! Driver scenes, which include another file on each frame of POV-Ray's own animation loop.

use crate::pov::Opening;
use crate::source::Source;

/// How the files that a driver includes are named.
pub struct NumberedFiles<'a> {
    pub prefix: &'a str,
    /// The POV-Ray expression that gives a frame's number.
    pub number: &'a str,
    /// The least number of digits.
    pub width: usize,
    pub suffix: &'a str,
}

/// The text of a driver for frames that were made from `template`. It repeats the template's
/// `#version`, which POV-Ray heeds only at the start of the main file.
pub fn driver_scene(template: &Source, files: &NumberedFiles<'_>) -> String {
    let opening = Opening::of(template).repeated().unwrap_or_default();
    let NumberedFiles { prefix, number, width, suffix } = files;
    format!("{opening}#include concat(\"{prefix}\", str({number}, -{width}, 0), \"{suffix}\")\n")
}
