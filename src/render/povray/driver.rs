//! Scenes that include each frame in turn, for POV-Ray's own animation loop.

/// A statement that includes the file named by `number`, padded to `width`, between two texts.
pub fn include(prefix: &str, number: &str, width: usize, suffix: &str) -> String {
    format!("#include concat(\"{prefix}\", str({number}, -{width}, 0), \"{suffix}\")\n")
}

/// The last frame to tell POV-Ray of: a loop of one frame would make `clock` NaN.
pub fn final_frame(frames: u32) -> u32 {
    frames.max(2)
}

/// Whether POV-Ray can take `text` as part of a path.
pub fn is_plain(text: &str) -> bool {
    text.len() < 100 && text.chars().all(|c| (' '..='~').contains(&c) && c != '"')
}
