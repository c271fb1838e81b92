//! A sheet with a small picture of every built-in ease.

use glam::{DVec2, dvec2};

use super::svg::{PLAIN_COLOUR, Svg, TextStyle};
use crate::curve::{Ease, builtin_eases};

const COLUMNS: usize = 6;
const CELL_SIZE: DVec2 = dvec2(150.0, 140.0);
/// How many straight pieces make up each curve.
const PIECES: u32 = 440;

/// The sheet, as the text of an SVG file.
pub fn draw_eases() -> String {
    let builtins = builtin_eases();
    let rows = builtins.len().div_ceil(COLUMNS);

    let mut svg = Svg::new(CELL_SIZE.x * COLUMNS as f64, CELL_SIZE.y * rows as f64);
    for (index, builtin) in builtins.iter().enumerate() {
        let column = index % COLUMNS;
        let row = index / COLUMNS;
        let (caption, ease) = builtin.example();
        draw_cell(&mut svg, CELL_SIZE * dvec2(column as f64, row as f64), &caption, &ease);
    }
    svg.finish()
}

fn draw_cell(svg: &mut Svg, corner: DVec2, caption: &str, ease: &Ease) {
    svg.text(corner + dvec2(20.0, 18.0), TextStyle::Title, caption);
    for progress in [0.0, 1.0] {
        svg.grid_line(corner + place_in_cell(0.0, progress), corner + place_in_cell(1.0, progress));
    }

    let mut points = Vec::new();
    for piece in 0..=PIECES {
        let t = f64::from(piece) / f64::from(PIECES);
        points.push(corner + place_in_cell(t, ease.at(t)));
    }
    svg.line(&points, PLAIN_COLOUR, 1.8);
}

/// Where a point of a curve lies in its cell, which leaves room for an overshoot at either end.
fn place_in_cell(t: f64, progress: f64) -> DVec2 {
    dvec2(20.0 + 110.0 * t, 112.0 - 64.0 * progress)
}
