//! Finds the pairs of atoms that are near each other, in time that grows with their number.

use std::io;

use glam::DVec3;
use rustc_hash::FxHashMap;

use crate::math::median;

/// Matter is never so dense. More atoms in a bin mean that the bonds' length is wrong, and the
/// search would take too long.
const MOST_ATOMS_IN_A_BIN: usize = 200;
const MOST_BONDS_FOR_AN_ATOM: usize = 30;

/// How many atoms are asked for their nearest neighbour.
const SPACING_SAMPLES: usize = 64;

/// A cube of the grid, by its place along each axis.
type Bin = [i64; 3];

/// The pairs of points that are no further apart than the sum of their `reaches`, by their indices.
pub fn near_pairs(points: &[DVec3], reaches: &[f64]) -> io::Result<Vec<[usize; 2]>> {
    // With bins as wide as the longest bond, an atom's partners are in the 27 bins around it.
    let width = 2.0 * reaches.iter().copied().fold(0.0, f64::max);
    let mut bins: FxHashMap<Bin, Vec<usize>> = FxHashMap::default();
    for (index, &point) in points.iter().enumerate() {
        let bin = bins.entry((point / width).floor().to_array().map(|place| place as i64));
        let members = bin.or_default();
        members.push(index);
        if members.len() > MOST_ATOMS_IN_A_BIN {
            return Err(too_crowded());
        }
    }

    let mut pairs = Vec::new();
    for (bin, members) in &bins {
        for others in around(*bin).filter_map(|neighbour| bins.get(&neighbour)) {
            for &first in members {
                for &second in others.iter().filter(|&&second| second > first) {
                    let longest = reaches[first] + reaches[second];
                    if points[first].distance_squared(points[second]) <= longest * longest {
                        pairs.push([first, second]);
                    }
                }
            }
        }
        if 2 * pairs.len() > MOST_BONDS_FOR_AN_ATOM * points.len() {
            return Err(too_crowded());
        }
    }
    pairs.sort_unstable();
    Ok(pairs)
}

/// A bin and the 26 that touch it.
fn around(bin: Bin) -> impl Iterator<Item = Bin> {
    (0..27).map(move |index| {
        let offsets = [index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1];
        [0, 1, 2].map(|axis| bin[axis].wrapping_add(offsets[axis]))
    })
}

fn too_crowded() -> io::Error {
    io::Error::other("the atoms are too crowded for bonds of this length")
}

/// The usual distance from a point to its nearest neighbour, unless all the points are at one place.
pub fn spacing(points: &[DVec3]) -> Option<f64> {
    let mut nearest = Vec::new();
    for sample in points.iter().step_by(points.len().div_ceil(SPACING_SAMPLES).max(1)) {
        let distances = points.iter().map(|point| point.distance(*sample));
        nearest.extend(distances.filter(|&distance| distance > 0.0).reduce(f64::min));
    }
    if nearest.is_empty() { None } else { Some(median(nearest.into_iter())) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_grid_finds_the_same_pairs_as_trying_every_pair() {
        let mut random = fastrand::Rng::with_seed(3);
        let points: Vec<DVec3> =
            (0..300).map(|_| DVec3::from([(); 3].map(|()| random.f64() * 12.0 - 6.0))).collect();
        let reaches: Vec<f64> = (0..300).map(|_| 0.3 + random.f64()).collect();
        let mut expected = Vec::new();
        for first in 0..300 {
            for second in first + 1..300 {
                if points[first].distance(points[second]) <= reaches[first] + reaches[second] {
                    expected.push([first, second]);
                }
            }
        }
        assert!(expected.len() > 100);
        assert_eq!(near_pairs(&points, &reaches).unwrap(), expected);
    }

    #[test]
    fn bonds_that_would_join_everything_are_refused() {
        let points: Vec<DVec3> = (0..100).map(|index| DVec3::X * f64::from(index)).collect();
        assert!(near_pairs(&points, &[500.0; 100]).is_err());
    }
}
