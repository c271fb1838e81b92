//! Turns a line of text into glyphs, in the order in which they stand from left to right.

use swash::FontRef;
use swash::shape::cluster::Glyph;
use swash::shape::{Direction, ShapeContext};
use swash::text::{Codepoint, Script};
use unicode_bidi::ParagraphBidiInfo;

/// A part of a line that is all in one writing system.
struct ScriptRun {
    script: Script,
    text: String,
}

/// The first letter of the line decides whether the whole runs from the left or from the right.
pub fn shape_line(face: FontRef<'_>, line: &str) -> Vec<Glyph> {
    if line.is_empty() {
        return Vec::new();
    }
    let (levels, runs) = ParagraphBidiInfo::new(line, None).visual_runs(0..line.len());
    let mut glyphs = Vec::new();
    for run in runs {
        let clusters = if levels[run.start].is_rtl() {
            let mirrored: String = line[run].chars().map(mirrored).collect();
            let mut clusters = shape(face, &mirrored, Direction::RightToLeft);
            clusters.reverse();
            clusters
        } else {
            shape(face, &line[run], Direction::LeftToRight)
        };
        glyphs.extend(clusters.into_iter().flatten());
    }
    glyphs
}

/// In text from right to left, an opening bracket faces the other way.
fn mirrored(character: char) -> char {
    character.mirror().unwrap_or(character)
}

/// The glyphs of each letter with its marks, in the order of reading.
fn shape(face: FontRef<'_>, text: &str, direction: Direction) -> Vec<Vec<Glyph>> {
    let mut context = ShapeContext::new();
    let mut clusters = Vec::new();
    for run in script_runs(text) {
        let mut shaper = context.builder(face).script(run.script).direction(direction).build();
        shaper.add_str(&run.text);
        shaper.shape_with(|cluster| clusters.push(cluster.glyphs.to_vec()));
    }
    clusters
}

/// Digits, blanks and accents belong to no writing system, so they join their neighbours' run.
fn script_runs(text: &str) -> Vec<ScriptRun> {
    let first_script = text.chars().find_map(script_of).unwrap_or(Script::Latin);
    let mut runs = Vec::new();
    let mut run = ScriptRun { script: first_script, text: String::new() };
    for character in text.chars() {
        if let Some(script) = script_of(character)
            && script != run.script
        {
            runs.push(run);
            run = ScriptRun { script, text: String::new() };
        }
        run.text.push(character);
    }
    runs.push(run);
    runs
}

fn script_of(character: char) -> Option<Script> {
    match character.script() {
        Script::Common | Script::Inherited => None,
        script => Some(script),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether `text` is drawn with the glyphs that `from_left` names one by one.
    fn is_drawn_as(text: &str, from_left: &str) -> bool {
        let face = FontRef::from_index(dejavu::sans::regular(), 0).unwrap();
        let expected = from_left.chars().map(|character| face.charmap().map(character));
        shape_line(face, text).iter().map(|glyph| glyph.id).eq(expected)
    }

    #[test]
    fn hebrew_runs_from_the_right_around_numbers_and_brackets() {
        assert!(is_drawn_as("\u{5d0}\u{5d1} 12 (\u{5d2})", "(\u{5d2}) 12 \u{5d1}\u{5d0}"));
        assert!(is_drawn_as("ab \u{5d0}\u{5d1} c", "ab \u{5d1}\u{5d0} c"));
        assert!(is_drawn_as("", ""));
    }

    #[test]
    fn arabic_letters_join_even_after_a_latin_word() {
        // Unicode has code points for the initial, medial and final forms of beh.
        assert!(is_drawn_as("a \u{628}\u{628}\u{628}", "a \u{fe90}\u{fe92}\u{fe91}"));
    }
}
