//! Fonts, and the outlines of lines of text.

use std::fmt;
use std::sync::{Arc, LazyLock};

use swash::FontRef;
use swash::scale::ScaleContext;
use swash::zeno::{Command, PathData, Transform};

use super::shaping::{Glyph, shape_line};

type FontBytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// A TrueType or OpenType font that has outlines.
#[derive(Clone)]
pub struct Font {
    bytes: FontBytes,
    /// The same font as the shaper reads it.
    for_shaping: harfrust::Font,
}

/// The shape of one line of text at a size of 1. Its origin is at the line's left, halfway down,
/// and y runs downward.
pub(super) struct LineOutline {
    commands: Vec<Command>,
    pub width: f32,
}

impl Font {
    /// DejaVu Sans, which is compiled into kf.
    pub fn built_in() -> Self {
        static BUILT_IN: LazyLock<Font> = LazyLock::new(|| {
            Font::new(dejavu::sans::regular()).expect("the built-in font is sound")
        });
        BUILT_IN.clone()
    }

    /// Returns `None` unless `bytes` are a TrueType or OpenType font with outlines.
    pub fn new(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Option<Self> {
        let face = FontRef::from_index(bytes.as_ref(), 0)?;
        if face.metrics(&[]).units_per_em == 0 {
            return None;
        }
        if !ScaleContext::new().builder(face).build().has_outlines() {
            return None;
        }
        let bytes: FontBytes = Arc::new(bytes);
        Some(Self { for_shaping: harfrust::Font::new(Arc::clone(&bytes), 0)?, bytes })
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
        let printable = line.replace(char::is_control, " ");
        for Glyph { id, position } in shape_line(&self.for_shaping, &printable) {
            let x = (pen + position.x_offset as f32) * unit;
            let y = (baseline - position.y_offset as f32) * unit;
            // A font's y runs upward, so the glyph is flipped.
            let placement = Transform::new(unit, 0.0, 0.0, -unit, x, y);
            if let Some(outline) = scaler.scale_outline(id) {
                for command in outline.path().commands() {
                    commands.push(command.transform(&placement));
                }
            }
            pen += position.x_advance as f32;
        }
        LineOutline { commands, width: pen * unit }
    }

    fn face(&self) -> FontRef<'_> {
        FontRef::from_index((*self.bytes).as_ref(), 0).expect("a font is checked when it is made")
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a font of {} bytes", (*self.bytes).as_ref().len())
    }
}

impl LineOutline {
    /// The outline at `size`, with its origin moved to `left` and `middle`, all in pixels.
    pub fn placed(&self, size: f32, left: f32, middle: f32) -> impl Iterator<Item = Command> {
        let placement = Transform::new(size, 0.0, 0.0, size, left, middle);
        self.commands.iter().map(move |command| command.transform(&placement))
    }
}
