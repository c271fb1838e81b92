//! Text on pictures: titles with a rim, so that they read on any background, and plain labels.

use glam::{Vec2, vec2};
use swash::zeno::{Cap, Command, Join, Mask, Stroke, Style};

use super::anchor::{Anchor, margin_of, room_in};
use super::font::{Font, LineOutline};
use super::mix::paint_over;
use super::{Colour, LinearRgba, Picture, PixelLayout};

/// The distance from one line to the next, as a share of the letters' size.
pub(super) const LINE_HEIGHT: f32 = 1.2;
/// How far the rim reaches out from the letters, as a share of their size.
const RIM_WIDTH: f32 = 0.06;

/// A text that is rasterised for pictures of one size, and can be drawn on any number of them.
pub struct Lettering {
    /// The top left corner of the lines, in pixels.
    pub(super) corner: Vec2,
    /// The width and the height of the lines.
    pub(super) extent: Vec2,
    /// The letters' size in pixels.
    pub(super) size: f32,
    area: PixelArea,
    /// How much of each pixel in the area the letters cover, from 0 to 255.
    letter_coverage: Vec<u8>,
    /// How much of each pixel their rim covers.
    rim_coverage: Vec<u8>,
}

impl Lettering {
    /// `size` is a share of the picture's height. A text that would not fit is made smaller.
    pub fn new(font: &Font, text: &str, size: f64, anchor: Anchor, layout: PixelLayout) -> Self {
        let lines: Vec<LineOutline> = text.split('\n').map(|line| font.outline(line)).collect();
        let block = TextBlock::fitted(lines, size as f32, anchor, layout);
        let area = block.area(layout);
        let path = block.path_in(area);

        // Small letters need a thicker rim than their share, or it would vanish.
        let stroke_width = (2.0 * RIM_WIDTH * block.size).max(block.size.min(2.0));
        let mut stroke = Stroke::new(stroke_width);
        stroke.join(Join::Round).cap(Cap::Round);

        Self {
            corner: block.corner,
            extent: block.extent * block.size,
            size: block.size,
            area,
            letter_coverage: area.coverage(&path, Style::default()),
            rim_coverage: area.coverage(&path, stroke.into()),
        }
    }

    /// Paints the letters in `colour`, with a rim of black or white.
    pub fn draw(&self, picture: &mut Picture, colour: Colour, opacity: f32) {
        self.draw_shifted(picture, Vec2::ZERO, colour, opacity);
    }

    /// As [`Self::draw`], but moved by `shift`, which is in whole pixels.
    pub(super) fn draw_shifted(
        &self,
        picture: &mut Picture,
        shift: Vec2,
        colour: Colour,
        opacity: f32,
    ) {
        let corner = vec2(self.area.left as f32, self.area.top as f32) + shift;
        let area_size = vec2(self.area.width as f32, self.area.height as f32);
        let start = corner.max(Vec2::ZERO);
        let end = (corner + area_size).min(picture.layout.size());
        if start.cmpge(end).any() {
            return;
        }
        let left = start.x as usize;
        let width = (end.x - start.x) as usize;
        let skipped_columns = (start.x - corner.x) as usize;
        let letter_colour = colour.to_linear();
        let rim_colour = colour.contrasting().to_linear();

        let mut pixels = vec![LinearRgba::ZERO; width];
        for row in start.y as usize..end.y as usize {
            let first = (row as f32 - corner.y) as usize * self.area.width + skipped_columns;
            let letter_row = &self.letter_coverage[first..first + width];
            let rim_row = &self.rim_coverage[first..first + width];
            // The rim surrounds the letters, so a row without any is empty.
            if rim_row.iter().all(|&coverage| coverage == 0) {
                continue;
            }

            picture.read(left, row, &mut pixels);
            for ((pixel, &letter), &rim) in pixels.iter_mut().zip(letter_row).zip(rim_row) {
                let letter = f32::from(letter) / 255.0;
                let rim = f32::from(rim) / 255.0;
                let paint = letter_colour * letter + rim_colour * rim * (1.0 - letter);
                *pixel = paint_over(paint * opacity, *pixel);
            }
            picture.write(left, row, &pixels);
        }
    }
}

/// The width in pixels of the line that [`draw_text`] draws at this size.
pub fn text_width(text: &str, size: f32) -> usize {
    (Font::built_in().outline(text).width * size).ceil() as usize
}

/// Draws one line in the built-in font, with no rim, from its top left corner. The letters' `size`
/// is in pixels, and the line is 1.2 times as high. What falls outside the picture is left out.
pub fn draw_text(
    picture: &mut Picture,
    text: &str,
    size: f32,
    left: usize,
    top: usize,
    colour: Colour,
) {
    let outline = Font::built_in().outline(text);
    let line_width = (outline.width * size).ceil() as usize;
    let line_height = (LINE_HEIGHT * size).ceil() as usize;
    let width = line_width.min(picture.layout.width.saturating_sub(left));
    let height = line_height.min(picture.layout.height.saturating_sub(top));
    if width == 0 || height == 0 {
        return;
    }

    let path: Vec<Command> = outline.placed(size, 0.0, 0.5 * LINE_HEIGHT * size).collect();
    let coverage = PixelArea { left, top, width, height }.coverage(&path, Style::default());

    let ink = colour.to_linear();
    let mut pixels = vec![LinearRgba::ZERO; width];
    for (row, coverage_row) in coverage.chunks(width).enumerate() {
        picture.read(left, top + row, &mut pixels);
        for (pixel, &covered) in pixels.iter_mut().zip(coverage_row) {
            *pixel = paint_over(ink * (f32::from(covered) / 255.0), *pixel);
        }
        picture.write(left, top + row, &pixels);
    }
}

/// Lines of text, sized and placed on a picture.
struct TextBlock {
    lines: Vec<LineOutline>,
    /// The width of the widest line and the height of them all, at a size of 1.
    extent: Vec2,
    /// The letters' size in pixels.
    size: f32,
    /// The top left corner, in pixels.
    corner: Vec2,
    /// How much of a short line's spare room lies to its left, from 0 to 1.
    alignment: f32,
}

impl TextBlock {
    /// Places the lines within the picture's margins. `wanted_size` is a share of its height.
    fn fitted(
        lines: Vec<LineOutline>,
        wanted_size: f32,
        anchor: Anchor,
        layout: PixelLayout,
    ) -> Self {
        let room = room_in(layout);

        // Even an empty text has some width, so that it can be divided by.
        let widest = lines.iter().map(|line| line.width).fold(1e-3, f32::max);
        let extent = vec2(widest, lines.len() as f32 * LINE_HEIGHT);
        let largest_size = (room / extent).min_element();
        let size = (wanted_size * layout.size().y).min(largest_size).max(0.0);

        let corner = margin_of(layout) + anchor.shares() * (room - extent * size);
        Self { lines, extent, size, corner, alignment: anchor.shares().x }
    }

    /// The pixels that the text may touch. Accents and flourishes can reach beyond the lines, so
    /// there is a border as wide as the letters' size.
    fn area(&self, layout: PixelLayout) -> PixelArea {
        let start = self.corner - self.size;
        let end = self.corner + (self.extent + 1.0) * self.size;

        let left = start.x as usize;
        let top = start.y as usize;
        let right = (end.x as usize + 2).min(layout.width);
        let bottom = (end.y as usize + 2).min(layout.height);
        PixelArea { left, top, width: right - left, height: bottom - top }
    }

    /// The outlines of all the lines, measured from the corner of `area`.
    fn path_in(&self, area: PixelArea) -> Vec<Command> {
        let mut path = Vec::new();
        for (index, line) in self.lines.iter().enumerate() {
            let indent = self.alignment * (self.extent.x - line.width) * self.size;
            let depth = (index as f32 + 0.5) * LINE_HEIGHT * self.size;
            let left = self.corner.x + indent - area.left as f32;
            let middle = self.corner.y + depth - area.top as f32;
            path.extend(line.placed(self.size, left, middle));
        }
        path
    }
}

/// A rectangle of a picture's pixels.
#[derive(Clone, Copy)]
struct PixelArea {
    left: usize,
    top: usize,
    width: usize,
    height: usize,
}

impl PixelArea {
    /// How much of each pixel is covered by `path`, which is measured from the area's corner.
    fn coverage(self, path: &[Command], style: Style<'_>) -> Vec<u8> {
        let (coverage, _) =
            Mask::new(path).style(style).size(self.width as u32, self.height as u32).render();
        coverage
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The column and the row of each pixel that is not black.
    fn lit_pixels(picture: &Picture) -> Vec<(usize, usize)> {
        let mut lit = Vec::new();
        for (index, pixel) in picture.bytes.chunks(3).enumerate() {
            if pixel != [0, 0, 0] {
                lit.push((index % picture.layout.width, index / picture.layout.width));
            }
        }
        lit
    }

    #[test]
    fn a_label_is_as_wide_as_the_font_says() {
        // Each digit of DejaVu Sans is 1303 units wide, in an em of 2048.
        assert_eq!(text_width("2024", 2048.0), 4 * 1303);
        assert_eq!(text_width("", 12.0), 0);
    }

    #[test]
    fn a_label_is_drawn_in_its_colour_at_its_place() {
        let mut picture = Picture::blank(PixelLayout::plain(100, 100));
        draw_text(&mut picture, "18", 20.0, 30, 40, Colour::from_hex(0xFF8000));

        assert!(picture.bytes.chunks(3).any(|pixel| pixel == [255, 128, 0]));
        for (column, row) in lit_pixels(&picture) {
            assert!((30..56).contains(&column) && (40..64).contains(&row), "{column}, {row}");
        }
    }

    #[test]
    fn a_label_is_cut_off_at_the_edge_of_the_picture() {
        let mut picture = Picture::blank(PixelLayout::plain(40, 20));
        draw_text(&mut picture, "8888", 20.0, 50, 30, Colour::WHITE);
        assert_eq!(lit_pixels(&picture), []);

        draw_text(&mut picture, "8888", 20.0, 30, 5, Colour::WHITE);
        let first_column = lit_pixels(&picture).into_iter().map(|(column, _)| column).min();
        assert!(matches!(first_column, Some(30..=32)), "{first_column:?}");
    }

    #[test]
    fn a_title_that_is_too_large_shrinks_to_fit_the_margins() {
        let layout = PixelLayout::plain(200, 100);
        let mut picture = Picture::blank(layout);
        let title = Lettering::new(&Font::built_in(), "HHHHHHHH", 1.0, Anchor::CENTER, layout);
        title.draw(&mut picture, Colour::WHITE, 1.0);

        let columns: Vec<usize> = lit_pixels(&picture).iter().map(|(column, _)| *column).collect();
        assert!(matches!(columns.iter().min(), Some(4..10)));
        assert!(matches!(columns.iter().max(), Some(190..196)));
    }
}
