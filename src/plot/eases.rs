//! A sheet with a small picture of every built-in ease.

use glam::{DVec2, dvec2};

use super::svg::{PLAIN_COLOUR, Svg};
use crate::curve::builtin_eases;

const COLUMNS: usize = 6;
const CELL: DVec2 = dvec2(150.0, 140.0);

pub fn draw_eases() -> String {
    let entries = builtin_eases();
    let mut svg =
        Svg::new(CELL.x * COLUMNS as f64, CELL.y * entries.len().div_ceil(COLUMNS) as f64);
    for (index, entry) in entries.iter().enumerate() {
        let corner = CELL * dvec2((index % COLUMNS) as f64, (index / COLUMNS) as f64);
        let place =
            |t: f64, progress: f64| corner + dvec2(20.0 + 110.0 * t, 112.0 - 64.0 * progress);
        let (caption, ease) = entry.example();
        svg.text(corner + dvec2(20.0, 18.0), "title", &caption);
        for end in [0.0, 1.0] {
            svg.rule(place(0.0, end), place(1.0, end));
        }
        let times = (0..=440).map(|step| f64::from(step) / 440.0);
        svg.line(&times.map(|t| place(t, ease.at(t))).collect::<Vec<_>>(), PLAIN_COLOUR, 1.8);
    }
    svg.finish()
}
