//! The top surface of an object, as far as it has been measured.
//!
//! A coarse grid covers the whole object. Where that grid is rough and a script goes, a cell gets a
//! fine grid of its own. An endless object has no whole, so its coarse grids go where the script
//! does. Asking for a height notes the grid that would answer better, and the loader then has that
//! one measured.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Mutex, MutexGuard, PoisonError};

use glam::{DVec2, DVec3, UVec2, Vec3Swizzles};

use super::height_grid::{GridArea, HeightGrid};

/// The cells along each side of a coarse grid, and of a fine one.
pub const COARSE_CELLS: u32 = 128;
const FINE_CELLS: u32 = 16;
/// The most fine grids of one object. Any further rough cells stay coarse.
const MOST_FINE_GRIDS: usize = 2000;
/// The least side of a coarse grid on an endless object.
const LEAST_ENDLESS_SIDE: f64 = 16.0;

/// One cell of one of the coarse grids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct CoarseCell {
    grid: usize,
    cell: [u32; 2],
}

/// The heights of an object. The default is for one that has not been measured, and is level at 0.
#[derive(Default)]
pub struct Ground {
    is_measured: bool,
    is_endless: bool,
    coarse: Vec<HeightGrid>,
    fine: BTreeMap<CoarseCell, HeightGrid>,
    wanted: Mutex<Wanted>,
}

/// What the heights that were asked for have lacked.
#[derive(Default)]
struct Wanted {
    rough_cells: BTreeSet<CoarseCell>,
    /// The lowest and the highest of the places that no grid of an endless object covers.
    uncovered: Option<[DVec2; 2]>,
}

impl Ground {
    /// The ground of an object that one coarse grid covers.
    pub fn bounded(grid: HeightGrid) -> Self {
        Self { is_measured: true, coarse: vec![grid], ..Self::default() }
    }

    /// The ground of an object with no bounds, which has no grids until some are wanted.
    pub fn endless() -> Self {
        Self { is_measured: true, is_endless: true, ..Self::default() }
    }

    /// The point of the surface straight above or below `point`. Its y is NaN if there is none.
    pub fn under(&self, point: DVec3) -> DVec3 {
        let mut height = None;
        if point.xz().is_finite() {
            height = self.height(point.xz());
        }
        point.with_y(height.unwrap_or(f64::NAN))
    }

    fn height(&self, place: DVec2) -> Option<f64> {
        if !self.is_measured {
            return Some(0.0);
        }
        let Some(index) = self.coarse.iter().position(|grid| grid.area.contains(place)) else {
            return self.height_beyond_grids(place);
        };

        let grid = &self.coarse[index];
        let cell = grid.area.cell_at(place);
        let key = CoarseCell { grid: index, cell: cell.to_array() };
        if let Some(fine) = self.fine.get(&key) {
            return fine.height(place);
        }
        if grid.is_rough(cell) {
            self.wanted().rough_cells.insert(key);
        }
        grid.height(place)
    }

    fn height_beyond_grids(&self, place: DVec2) -> Option<f64> {
        if !self.is_endless {
            return None;
        }
        let mut wanted = self.wanted();
        let [min, max] = wanted.uncovered.unwrap_or([place, place]);
        wanted.uncovered = Some([min.min(place), max.max(place)]);
        self.coarse.last().map_or(Some(0.0), |grid| grid.height(place))
    }

    fn wanted(&self) -> MutexGuard<'_, Wanted> {
        self.wanted.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The grids that would give better answers to the questions so far.
    pub fn wanted_grids(&self) -> Vec<GridArea> {
        let wanted = self.wanted();
        let mut areas = Vec::new();
        let room = MOST_FINE_GRIDS - self.fine.len();
        for key in wanted.rough_cells.iter().take(room) {
            let coarse = self.coarse[key.grid].area;
            let cell = UVec2::from(key.cell);
            let min = coarse.corner(cell);
            let max = coarse.corner(cell + 1);
            areas.push(GridArea { min, max, cells: FINE_CELLS });
        }
        areas.extend(wanted.uncovered.map(area_around));
        areas
    }

    /// The grids that were measured because they were wanted, in the order that they can be added.
    pub fn added_grids(&self) -> Vec<GridArea> {
        let coarse = if self.is_endless { &self.coarse[..] } else { &[] };
        coarse.iter().chain(self.fine.values()).map(|grid| grid.area).collect()
    }

    /// Whether both have their first grids in the same place, so that the same finer ones fit them.
    pub fn has_extent_of(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|ground| ground.coarse.first().map(|grid| grid.area));
        if self.is_endless { other.is_endless } else { !other.is_endless && own == others }
    }

    /// This ground with some of its [wanted grids](Self::wanted_grids) measured.
    pub fn with_grids(&self, grids: Vec<HeightGrid>) -> Self {
        let mut ground = Self {
            is_measured: self.is_measured,
            is_endless: self.is_endless,
            coarse: self.coarse.clone(),
            fine: self.fine.clone(),
            wanted: Mutex::default(),
        };
        for grid in grids {
            if grid.area.cells == COARSE_CELLS {
                ground.coarse.push(grid);
                continue;
            }
            let middle = grid.area.min.midpoint(grid.area.max);
            if let Some(index) = self.coarse.iter().position(|coarse| coarse.area.contains(middle))
            {
                let cell = self.coarse[index].area.cell_at(middle).to_array();
                ground.fine.insert(CoarseCell { grid: index, cell }, grid);
            }
        }
        ground
    }
}

/// A coarse grid's area around some places. Its size and its middle are round numbers, so that a
/// small change to a path asks for the same grid.
fn area_around([min, max]: [DVec2; 2]) -> GridArea {
    let least_side = (1.5 * (max - min).max_element()).max(LEAST_ENDLESS_SIDE);
    let side = libm::exp2(libm::log2(least_side).ceil());
    let step = side / 4.0;
    let middle = (min.midpoint(max) / step).round() * step;
    GridArea { min: middle - side / 2.0, max: middle + side / 2.0, cells: COARSE_CELLS }
}

impl Hash for Ground {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.is_measured.hash(state);
        for grid in self.coarse.iter().chain(self.fine.values()) {
            grid.area.min.to_array().map(f64::to_bits).hash(state);
            grid.area.max.to_array().map(f64::to_bits).hash(state);
            for sample in &grid.samples {
                let numbers = sample.map(|sample| sample.slope.extend(sample.height).to_array());
                numbers.map(|numbers| numbers.map(f64::to_bits)).hash(state);
            }
        }
    }
}

impl fmt::Debug for Ground {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Ground of {} grids", self.coarse.len() + self.fine.len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::space::height_grid::tests::{AREA, sampled, step};

    fn refined(ground: &Ground) -> Ground {
        ground.with_grids(ground.wanted_grids().into_iter().map(|at| sampled(at, step)).collect())
    }

    #[test]
    fn only_a_rough_cell_that_is_asked_about_gets_a_fine_grid() {
        let ground = Ground::bounded(sampled(AREA, step));
        assert_eq!(ground.under(DVec3::new(-2.0, 9.0, 1.0)), DVec3::new(-2.0, 0.0, 1.0));
        assert_eq!(ground.wanted_grids(), []);

        let past_the_step = DVec3::new(0.4, 0.0, 0.5);
        assert_eq!(ground.under(past_the_step).y, 0.0);
        assert_eq!(ground.wanted_grids().len(), 1);
        let ground = refined(&ground);
        assert_eq!(ground.under(past_the_step).y, 1.0);
        assert_eq!(ground.wanted_grids(), []);
    }

    #[test]
    fn a_bounded_object_has_no_ground_beyond_it() {
        let ground = Ground::bounded(sampled(AREA, step));
        assert!(ground.under(DVec3::new(-20.0, 0.0, 0.0)).y.is_nan());
        assert_eq!(ground.wanted_grids(), []);
    }

    #[test]
    fn an_endless_object_is_measured_where_it_is_asked_about() {
        let places = [DVec3::new(2.0, 0.0, 5000.0), DVec3::new(-40.0, 0.0, 5090.0)];
        let ground = Ground::endless();
        for place in places {
            ground.under(place);
        }
        let ground = refined(&ground);
        assert_eq!(places.map(|place| ground.under(place).y), [1.0, 0.0]);
    }
}
