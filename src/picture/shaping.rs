//! Turns a line of text into glyphs, in the order in which they stand from left to right.

use harfrust::{Buffer, Direction, GlyphPosition, ShapeOptions, ShaperFont};
use swash::text::{Codepoint, Script};
use unicode_bidi::ParagraphBidiInfo;

pub struct Glyph {
    pub id: u16,
    /// Its offset from the pen and its advance, in the font's units.
    pub position: GlyphPosition,
}

/// The first letter of the line decides whether the whole runs from the left or from the right.
pub fn shape_line(font: &harfrust::Font, line: &str) -> Vec<Glyph> {
    if line.is_empty() {
        return Vec::new();
    }
    let shaper = ShaperFont::new(font);
    let (levels, runs) = ParagraphBidiInfo::new(line, None).visual_runs(0..line.len());
    let mut glyphs = Vec::new();
    for run in runs {
        let mut direction = Direction::LeftToRight;
        let mut parts = split_by_script(&line[run.clone()]);
        if levels[run.start].is_rtl() {
            direction = Direction::RightToLeft;
            parts.reverse();
        }
        for part in parts {
            glyphs.extend(shape(&shaper, part, direction));
        }
    }
    glyphs
}

fn shape(shaper: &ShaperFont<'_, '_>, text: &str, direction: Direction) -> Vec<Glyph> {
    let mut buffer = Buffer::new();
    buffer.push_str(text);
    buffer.set_direction(direction);
    buffer.guess_segment_properties();
    if harfrust::shape(shaper, &mut buffer, ShapeOptions::new()).is_err() {
        return Vec::new();
    }
    let shaped = buffer.glyph_infos().iter().zip(buffer.glyph_positions());
    shaped.map(|(info, &position)| Glyph { id: info.glyph_id as u16, position }).collect()
}

/// Digits, blanks and accents belong to no writing system, so they stay with their neighbours.
fn split_by_script(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut current_script = None;
    for (offset, character) in text.char_indices() {
        let script = character.script();
        if matches!(script, Script::Common | Script::Inherited) {
            continue;
        }
        if current_script.replace(script).is_some_and(|earlier| earlier != script) {
            parts.push(&text[start..offset]);
            start = offset;
        }
    }
    parts.push(&text[start..]);
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether `text` is drawn with the glyphs that `from_left` names one by one.
    fn is_drawn_as(text: &str, from_left: &str) -> bool {
        let face = swash::FontRef::from_index(dejavu::sans::regular(), 0).unwrap();
        let expected = from_left.chars().map(|character| face.charmap().map(character));
        shaped(text).iter().map(|glyph| glyph.id).eq(expected)
    }

    fn shaped(text: &str) -> Vec<Glyph> {
        shape_line(&harfrust::Font::new(dejavu::sans::regular(), 0).unwrap(), text)
    }

    #[test]
    fn a_vowel_point_stays_within_its_word() {
        // Lamed, vav with holam, and final mem.
        let glyphs = shaped("\u{5dc}\u{5d5}\u{5b9}\u{5dd}");
        let width: i32 = glyphs.iter().map(|glyph| glyph.position.x_advance).sum();
        let mut pen = 0;
        for Glyph { position, .. } in glyphs {
            assert!((0..width * 2 / 3).contains(&(pen + position.x_offset)));
            pen += position.x_advance;
        }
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
