//! The heights of a surface at the corners of a regular grid, and between them.
//!
//! A place on the ground is a [`DVec2`] of the world's x and z. Heights are along y.

use glam::{DVec2, UVec2};

/// A cell is smooth only if its corners' slopes differ by less than this.
const MOST_SLOPE_CHANGE: f64 = 0.1;
/// A cell is smooth only if those slopes also foretell its heights, within this share of its side.
const MOST_HEIGHT_ERROR: f64 = 0.005;

/// The top of a surface at one place.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SurfaceSample {
    pub height: f64,
    /// How fast the height rises along x and along z.
    pub slope: DVec2,
}

/// A rectangle of ground, divided into equal cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GridArea {
    pub min: DVec2,
    pub max: DVec2,
    /// How many cells there are along each side.
    pub cells: u32,
}

impl GridArea {
    pub fn cell_size(self) -> DVec2 {
        (self.max - self.min) / f64::from(self.cells)
    }

    pub fn sample_count(self) -> usize {
        (self.cells as usize + 1).pow(2)
    }

    pub fn contains(self, place: DVec2) -> bool {
        self.min.cmple(place).all() && place.cmple(self.max).all()
    }

    /// The column and the row of the cell that is nearest to a place.
    pub fn cell_at(self, place: DVec2) -> UVec2 {
        let cell = ((place - self.min) / self.cell_size()).floor().as_uvec2();
        cell.min(UVec2::splat(self.cells - 1))
    }

    /// The place of the corner that has this column and row.
    pub fn corner(self, corner: UVec2) -> DVec2 {
        self.min + corner.as_dvec2() * self.cell_size()
    }
}

/// A surface as it was sampled over an area.
#[derive(Clone, Debug, PartialEq)]
pub struct HeightGrid {
    pub area: GridArea,
    /// Row by row, with x changing fastest. A sample is `None` where there is no surface.
    pub samples: Vec<Option<SurfaceSample>>,
}

/// One corner of a cell that has a surface.
#[derive(Clone, Copy)]
struct Corner {
    place: DVec2,
    sample: SurfaceSample,
}

impl Corner {
    /// The height that its slope gains on the way to a place.
    fn rise_to(self, place: DVec2) -> f64 {
        self.sample.slope.dot(place - self.place)
    }
}

impl HeightGrid {
    /// The height at a place, or `None` if no corner of its cell has a surface. Beyond the grid, the
    /// nearest cell's slope goes on.
    pub fn height(&self, place: DVec2) -> Option<f64> {
        let corners = self.corners_of(self.area.cell_at(place));
        if self.area.contains(place) && self.is_smooth(&corners) {
            return Some(self.blend(&corners, place));
        }

        // At a step or an edge, a blend would give a height that neither side has.
        let nearest = corners.iter().min_by(|a, b| {
            a.place.distance_squared(place).total_cmp(&b.place.distance_squared(place))
        })?;
        let mut rise = nearest.rise_to(place);
        if self.area.contains(place) {
            // A slope is endless where a round object turns under.
            let side = self.area.cell_size().max_element();
            rise = rise.clamp(-side, side);
        }
        Some(nearest.sample.height + rise)
    }

    /// Whether a cell has a step, a crease or an edge, which a finer grid would place better.
    pub fn is_rough(&self, cell: UVec2) -> bool {
        let corners = self.corners_of(cell);
        !corners.is_empty() && !self.is_smooth(&corners)
    }

    fn corners_of(&self, cell: UVec2) -> Vec<Corner> {
        let mut corners = Vec::new();
        for offset in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE] {
            let corner = cell + offset;
            let index = corner.y * (self.area.cells + 1) + corner.x;
            if let Some(sample) = self.samples[index as usize] {
                corners.push(Corner { place: self.area.corner(corner), sample });
            }
        }
        corners
    }

    fn is_smooth(&self, corners: &[Corner]) -> bool {
        if corners.len() < 4 {
            return false;
        }
        let tolerance = MOST_HEIGHT_ERROR * self.area.cell_size().max_element();
        let first = corners[0];
        for &other in &corners[1..] {
            let foretold_rise = (first.rise_to(other.place) - other.rise_to(first.place)) / 2.0;
            let rise = other.sample.height - first.sample.height;
            if first.sample.slope.distance(other.sample.slope) > MOST_SLOPE_CHANGE
                || (rise - foretold_rise).abs() > tolerance
            {
                return false;
            }
        }
        true
    }

    /// A bilinear blend in which each corner adds half of its slope. That is exact for any surface
    /// of the second degree.
    fn blend(&self, corners: &[Corner], place: DVec2) -> f64 {
        let base = corners[0].sample.height;
        let mut rise = 0.0;
        for corner in corners {
            let nearness = DVec2::ONE - (place - corner.place).abs() / self.area.cell_size();
            let own_rise = corner.sample.height - base + corner.rise_to(place) / 2.0;
            rise += nearness.element_product() * own_rise;
        }
        base + rise
    }
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub fn sampled(area: GridArea, surface: fn(DVec2) -> Option<SurfaceSample>) -> HeightGrid {
        let mut samples = Vec::new();
        for row in 0..=area.cells {
            for column in 0..=area.cells {
                samples.push(surface(area.corner(UVec2::new(column, row))));
            }
        }
        HeightGrid { area, samples }
    }

    /// A step from 0 up to 1 at x = 0.3, which ends at x = 3.
    pub fn step(place: DVec2) -> Option<SurfaceSample> {
        let height = if place.x < 0.3 { 0.0 } else { 1.0 };
        if place.x > 3.0 { None } else { Some(SurfaceSample { height, slope: DVec2::ZERO }) }
    }

    pub const AREA: GridArea =
        GridArea { min: DVec2::splat(-8.0), max: DVec2::splat(8.0), cells: 16 };

    #[test]
    fn a_gentle_bowl_is_exact_between_the_corners() {
        let grid = sampled(AREA, |place| {
            Some(SurfaceSample { height: place.length_squared() / 100.0, slope: place / 50.0 })
        });
        assert!((grid.height(DVec2::new(3.3, -4.4)).unwrap() - 0.3025).abs() < 1e-12);
    }

    #[test]
    fn a_step_has_only_its_two_heights_and_nothing_beyond_its_end() {
        let grid = sampled(AREA, step);
        assert_eq!(grid.height(DVec2::new(0.2, 0.5)), Some(0.0));
        assert_eq!(grid.height(DVec2::new(0.6, 0.5)), Some(1.0));
        assert_eq!(grid.height(DVec2::new(5.0, 0.5)), None);
        assert!(grid.is_rough(AREA.cell_at(DVec2::new(0.5, 0.5))));
        assert!(!grid.is_rough(AREA.cell_at(DVec2::new(1.5, 0.5))));
    }
}
