//! Text, drawn with a rim so that it reads on any background.

use std::borrow::Cow;
use std::fmt;

use swash::FontRef;
use swash::scale::ScaleContext;
use swash::shape::ShapeContext;
use swash::text::{Codepoint, Script};
use swash::zeno::{Cap, Command, Join, Mask, PathData, Stroke, Style, Transform};

use super::{Colour, Layout, Light, Picture};

/// These are shares of the letters' size.
const LINE_HEIGHT: f32 = 1.2;
const RIM: f32 = 0.06;
/// The share of the picture's shorter side that stays clear at each edge.
const MARGIN: f32 = 0.04;

pub struct Font(Cow<'static, [u8]>);

/// Where text sits across the picture and down it, each from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Anchor(f32, f32);

/// A text's shape on a picture of one size.
pub struct Lettering {
    left: usize,
    top: usize,
    width: usize,
    /// How much of each pixel the letters cover, and how much their rim does.
    face: Vec<u8>,
    rim: Vec<u8>,
}

impl Anchor {
    pub const CENTER: Self = Self(0.5, 0.5);
    pub const BOTTOM_RIGHT: Self = Self(1.0, 1.0);
    pub const NAMED: [(&str, Self); 9] = [
        ("center", Self::CENTER),
        ("top", Self(0.5, 0.0)),
        ("bottom", Self(0.5, 1.0)),
        ("left", Self(0.0, 0.5)),
        ("right", Self(1.0, 0.5)),
        ("top-left", Self(0.0, 0.0)),
        ("top-right", Self(1.0, 0.0)),
        ("bottom-left", Self(0.0, 1.0)),
        ("bottom-right", Self::BOTTOM_RIGHT),
    ];
}

impl fmt::Debug for Font {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "a font of {} bytes", self.0.len())
    }
}

impl Font {
    /// DejaVu Sans.
    pub fn built_in() -> Self {
        Self(dejavu::sans::regular().into())
    }

    /// `None` unless it is a TrueType or OpenType font with outlines.
    pub fn new(bytes: Vec<u8>) -> Option<Self> {
        let font =
            FontRef::from_index(&bytes, 0).filter(|font| font.metrics(&[]).units_per_em > 0)?;
        let has_outlines = ScaleContext::new().builder(font).build().has_outlines();
        has_outlines.then_some(Self(bytes.into()))
    }

    fn face(&self) -> FontRef<'_> {
        FontRef::from_index(&self.0, 0).expect("a font is checked when it is made")
    }

    pub fn has(&self, character: char) -> bool {
        character.is_control() || self.face().charmap().map(character) != 0
    }

    /// A line's outline and its width, at a size of 1, with y downwards from its middle.
    fn outline(&self, line: &str) -> (Vec<Command>, f32) {
        let (face, mut shaping, mut scaling) =
            (self.face(), ShapeContext::new(), ScaleContext::new());
        let metrics = face.metrics(&[]);
        let unit = f32::from(metrics.units_per_em).recip();
        let mut scripts = line.chars().map(|character| character.script());
        let script = scripts.find(|script| !matches!(script, Script::Common | Script::Inherited));
        let mut shaper = shaping.builder(face).script(script.unwrap_or(Script::Latin)).build();
        shaper.add_str(&line.replace(char::is_control, " "));

        let (mut scaler, mut commands, mut pen) = (scaling.builder(face).build(), Vec::new(), 0.0);
        let baseline = (metrics.ascent - metrics.descent) / 2.0;
        shaper.shape_with(|cluster| {
            for glyph in cluster.glyphs {
                let place = Transform::new(
                    unit,
                    0.0,
                    0.0,
                    -unit,
                    (pen + glyph.x) * unit,
                    (baseline - glyph.y) * unit,
                );
                if let Some(outline) = scaler.scale_outline(glyph.id) {
                    commands
                        .extend(outline.path().commands().map(|command| command.transform(&place)));
                }
                pen += glyph.advance;
            }
        });
        (commands, pen * unit)
    }
}

impl Lettering {
    /// `size` is a share of the picture's height. A text that would not fit is made smaller.
    pub fn new(
        font: &Font,
        text: &str,
        size: f64,
        Anchor(across, down): Anchor,
        layout: Layout,
    ) -> Self {
        let lines: Vec<(Vec<Command>, f32)> =
            text.split('\n').map(|line| font.outline(line)).collect();
        let (full_width, full_height) = (layout.width as f32, layout.height as f32);
        let margin = MARGIN * full_width.min(full_height);
        let (room_across, room_down) = (full_width - 2.0 * margin, full_height - 2.0 * margin);
        let widest = lines.iter().map(|&(_, width)| width).fold(1e-3, f32::max);
        let tall = lines.len() as f32 * LINE_HEIGHT;
        let scale =
            (size as f32 * full_height).min(room_across / widest).min(room_down / tall).max(0.0);

        // Accents and swashes may reach beyond the lines.
        let (x, y) = (
            margin + across * (room_across - widest * scale),
            margin + down * (room_down - tall * scale),
        );
        let (left, top) = ((x - scale) as usize, (y - scale) as usize);
        let width = ((x + (widest + 1.0) * scale) as usize + 2).min(layout.width) - left;
        let height = ((y + (tall + 1.0) * scale) as usize + 2).min(layout.height) - top;

        let mut path = Vec::new();
        for (index, (commands, line_width)) in lines.iter().enumerate() {
            let start = x + across * (widest - line_width) * scale - left as f32;
            let middle = y + (index as f32 + 0.5) * LINE_HEIGHT * scale - top as f32;
            let place = Transform::new(scale, 0.0, 0.0, scale, start, middle);
            path.extend(commands.iter().map(|command| command.transform(&place)));
        }
        let cover = |style: Style<'_>| {
            Mask::new(&path[..]).style(style).size(width as u32, height as u32).render().0
        };
        let mut stroke = Stroke::new((2.0 * RIM * scale).max(scale.min(2.0)));
        stroke.join(Join::Round).cap(Cap::Round);
        Self { left, top, width, face: cover(Style::default()), rim: cover(stroke.into()) }
    }

    pub fn draw(&self, picture: &mut Picture, colour: Colour, opacity: f32) {
        let (ink, edge) = (colour.light(), colour.opposite().light());
        let mut lights = vec![Light::ZERO; self.width];
        for (row, (faces, rims)) in
            self.face.chunks(self.width).zip(self.rim.chunks(self.width)).enumerate()
        {
            if rims.iter().all(|&rim| rim == 0) {
                continue;
            }
            picture.read(self.left, self.top + row, &mut lights);
            for ((light, &face), &rim) in lights.iter_mut().zip(faces).zip(rims) {
                let (face, rim) = (f32::from(face) / 255.0, f32::from(rim) / 255.0);
                let paint = (ink * face + edge * rim * (1.0 - face)) * opacity;
                *light = paint + *light * (1.0 - paint.w);
            }
            picture.write(self.left, self.top + row, &lights);
        }
    }
}
