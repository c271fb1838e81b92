//! The light that spreads from a picture's highlights. It is smooth, so it is kept on a coarse grid.

use glam::Vec4Swizzles;

use super::grade::read_exposed;
use super::{LinearRgba, Picture};

/// The grid has at least this many rows, unless the picture has fewer.
const LEAST_ROWS: usize = 135;
/// Light starts to glow at this level, and all of it does from white up.
const THRESHOLD: f32 = 0.5;
/// Half of the glow has each of these standard deviations, as shares of the picture's height.
const SPREADS: [f32; 2] = [0.01, 0.04];

pub struct Glow {
    grid: Grid,
    /// The side of a cell, in pixels.
    cell_size: usize,
    /// Where each column of the picture lies among those of the grid.
    columns: Vec<Between>,
}

struct Grid {
    width: usize,
    cells: Vec<LinearRgba>,
}

/// A place between two cells.
struct Between {
    before: usize,
    after: usize,
    share: f32,
}

impl Glow {
    /// The glow of a picture whose light is multiplied by `gain`.
    pub fn of(picture: &Picture, gain: f32, amount: f32) -> Self {
        let layout = picture.layout;
        let cell_size = (layout.height / LEAST_ROWS).max(1);
        let highlights = highlights_of(picture, gain, cell_size);

        let mut grid =
            Grid { width: highlights.width, cells: vec![LinearRgba::ZERO; highlights.cells.len()] };
        for spread in SPREADS {
            let weights = gaussian(spread * layout.height as f32 / cell_size as f32);
            let blurred =
                highlights.blurred_and_transposed(&weights).blurred_and_transposed(&weights);
            for (cell, light) in grid.cells.iter_mut().zip(blurred.cells) {
                *cell += light * (amount / SPREADS.len() as f32);
            }
        }
        // Where the picture is clear, the glow must cover as much as it lights.
        for cell in &mut grid.cells {
            cell.w = cell.xyz().max_element().min(1.0);
        }

        let columns =
            (0..layout.width).map(|column| Between::new(column, cell_size, grid.width)).collect();
        Self { grid, cell_size, columns }
    }

    pub fn add_to_row(&self, row: usize, colours: &mut [LinearRgba]) {
        let rows = Between::new(row, self.cell_size, self.grid.height());
        let pairs = self.grid.row(rows.before).iter().zip(self.grid.row(rows.after));
        let cells: Vec<LinearRgba> =
            pairs.map(|(above, &below)| above.lerp(below, rows.share)).collect();
        for (colour, column) in colours.iter_mut().zip(&self.columns) {
            let light = cells[column.before].lerp(cells[column.after], column.share);
            *colour += light * LinearRgba::new(1.0, 1.0, 1.0, 1.0 - colour.w);
        }
    }
}

impl Between {
    /// The place of a pixel's middle among the middles of `count` cells.
    fn new(pixel: usize, cell_size: usize, count: usize) -> Self {
        let place = ((pixel as f32 + 0.5) / cell_size as f32 - 0.5).max(0.0);
        let before = place as usize;
        Self { before, after: (before + 1).min(count - 1), share: place.fract() }
    }
}

impl Grid {
    fn height(&self) -> usize {
        self.cells.len() / self.width
    }

    fn row(&self, row: usize) -> &[LinearRgba] {
        &self.cells[row * self.width..][..self.width]
    }

    /// Blurs along the rows, and makes them columns. Twice, that blurs both ways.
    fn blurred_and_transposed(&self, weights: &[f32]) -> Self {
        let height = self.height();
        let radius = weights.len() / 2;
        let mut cells = vec![LinearRgba::ZERO; self.cells.len()];
        for (row_index, row) in self.cells.chunks(self.width).enumerate() {
            // Beyond its edges, the picture is taken to go on as it is at them.
            let mut padded = vec![row[0]; radius];
            padded.extend_from_slice(row);
            padded.resize(self.width + 2 * radius, row[self.width - 1]);
            for (column, nearby) in padded.windows(weights.len()).enumerate() {
                let weighted = nearby.iter().zip(weights).map(|(&light, &weight)| light * weight);
                cells[column * height + row_index] = weighted.sum();
            }
        }
        Self { width: height, cells }
    }
}

/// The mean light of the highlights in each cell.
fn highlights_of(picture: &Picture, gain: f32, cell_size: usize) -> Grid {
    let layout = picture.layout;
    let width = layout.width.div_ceil(cell_size);
    let mut cells = vec![LinearRgba::ZERO; width * layout.height.div_ceil(cell_size)];
    let mut colours = vec![LinearRgba::ZERO; layout.width];
    for row in 0..layout.height {
        read_exposed(picture, row, gain, &mut colours);
        let cell_row = row / cell_size;
        let rows_in_cell = cell_size.min(layout.height - cell_row * cell_size);
        for (cell, covered) in cells[cell_row * width..].iter_mut().zip(colours.chunks(cell_size)) {
            let light: LinearRgba =
                covered.iter().map(|&colour| colour * glowing_share(colour)).sum();
            *cell += light / (covered.len() * rows_in_cell) as f32;
        }
    }
    Grid { width, cells }
}

fn glowing_share(colour: LinearRgba) -> f32 {
    let brightest = colour.with_w(0.0).max_element();
    ((brightest - THRESHOLD) / (1.0 - THRESHOLD)).clamp(0.0, 1.0)
}

/// Weights that add up to 1, out to three standard deviations on each side.
fn gaussian(deviation: f32) -> Vec<f32> {
    let radius = (3.0 * deviation).ceil() as i32;
    let distances = (-radius..=radius).map(|offset| offset as f32 / deviation);
    let weights: Vec<f32> =
        distances.map(|distance| libm::expf(-distance * distance / 2.0)).collect();
    let total: f32 = weights.iter().sum();
    weights.iter().map(|weight| weight / total).collect()
}
