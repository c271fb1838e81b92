//! Scenes that include each frame in turn, for POV-Ray's own animation loop.

use crate::pov::{Kind, Lexer};

/// POV-Ray treats a scene differently if `#version` is not its first statement, so a driver opens
/// with the same one as its frames, or with none. `None` if theirs is not a plain number.
pub fn opening(scene: &[u8]) -> Option<String> {
    match Lexer::of_bytes(Default::default(), scene).code().take(4).collect::<Vec<_>>()[..] {
        [hash, word, version, after] if hash.is(b'#') && word.word() == "version" => {
            let is_plain = version.kind == Kind::Number && !after.is_any(b"+-*/");
            is_plain.then(|| format!("#version {};\n", String::from_utf8_lossy(version.bytes)))
        }
        _ => Some(String::new()),
    }
}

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
