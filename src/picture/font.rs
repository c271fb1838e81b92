//! Fonts, and the outlines of lines of text.

use std::borrow::Cow;
use std::fmt;

use swash::FontRef;
use swash::scale::ScaleContext;
use swash::zeno::{Command, PathData, Transform};

use super::shaping::shape_line;

/// The bytes of a TrueType or OpenType font that has outlines.
pub struct Font(Cow<'static, [u8]>);

/// The shape of one line of text at a size of 1. Its origin is at the line's left, halfway down,
/// and y runs downward.
pub(super) struct LineOutline {
    commands: Vec<Command>,
    pub width: f32,
}

impl Font {
    /// DejaVu Sans, which is compiled into kf.
    pub fn built_in() -> Self {
        Self(dejavu::sans::regular().into())
    }

    /// Returns `None` unless `bytes` are a TrueType or OpenType font with outlines.
    pub fn new(bytes: Vec<u8>) -> Option<Self> {
        let face = FontRef::from_index(&bytes, 0)?;
        if face.metrics(&[]).units_per_em == 0 {
            return None;
        }
        if !ScaleContext::new().builder(face).build().has_outlines() {
            return None;
        }
        Some(Self(bytes.into()))
    }

    /// Whether the font can draw a character. A control character is drawn as a space.
    pub fn has(&self, character: char) -> bool {
        character.is_control() || self.face().charmap().map(character) != 0
    }

    pub(super) fn outline(&self, line: &str) -> LineOutline {
        let face = self.face();
        let metrics = face.metrics(&[]);
        let unit = f32::from(metrics.units_per_em).recip();
        let baseline = (metrics.ascent - metrics.descent) / 2.0;

        let mut scale_context = ScaleContext::new();
        let mut scaler = scale_context.builder(face).build();
        let mut commands = Vec::new();
        let mut pen = 0.0;
        for glyph in shape_line(face, &line.replace(char::is_control, " ")) {
            let x = (pen + glyph.x) * unit;
            let y = (baseline - glyph.y) * unit;
            // A font's y runs upward, so the glyph is flipped.
            let placement = Transform::new(unit, 0.0, 0.0, -unit, x, y);
            if let Some(outline) = scaler.scale_outline(glyph.id) {
                for command in outline.path().commands() {
                    commands.push(command.transform(&placement));
                }
            }
            pen += glyph.advance;
        }
        LineOutline { commands, width: pen * unit }
    }

    fn face(&self) -> FontRef<'_> {
        FontRef::from_index(&self.0, 0).expect("a font is checked when it is made")
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a font of {} bytes", self.0.len())
    }
}

impl LineOutline {
    /// The outline at `size`, with its origin moved to `left` and `middle`, all in pixels.
    pub fn placed(&self, size: f32, left: f32, middle: f32) -> impl Iterator<Item = Command> {
        let placement = Transform::new(size, 0.0, 0.0, size, left, middle);
        self.commands.iter().map(move |command| command.transform(&placement))
    }
}
