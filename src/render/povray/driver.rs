//! Scenes that include each frame in turn, for POV-Ray's own animation loop.

/// A statement that includes the file named by `number`, padded to `width`, between two texts.
pub fn include(prefix: &str, number: &str, width: usize, suffix: &str) -> String {
    format!("#include concat(\"{prefix}\", str({number}, -{width}, 0), \"{suffix}\")\n")
}
