//! The box that a simulation runs in, whose walls may be periodic.

use glam::{BVec3, DMat3, DVec3};

/// A parallelepiped. A point's *fractions* are its coordinates along the three edges, each of which
/// runs from 0 to 1 inside the cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    origin: DVec3,
    /// The edges are its columns. A slab or a wire may have edges of no length.
    edges: DMat3,
    to_fractions: DMat3,
    periodic: BVec3,
}

impl Cell {
    pub fn new(origin: DVec3, edges: [DVec3; 3], periodic: [bool; 3]) -> Self {
        let [a, b, c] = with_missing_edges(edges);
        let inverse = DMat3::from_cols(a, b, c).inverse();
        let has_volume = inverse.is_finite();
        let is_periodic = |axis: usize| has_volume && periodic[axis] && edges[axis] != DVec3::ZERO;
        Self {
            origin,
            edges: DMat3::from_cols(edges[0], edges[1], edges[2]),
            to_fractions: if has_volume { inverse } else { DMat3::ZERO },
            periodic: BVec3::new(is_periodic(0), is_periodic(1), is_periodic(2)),
        }
    }

    pub fn point(&self, fractions: DVec3) -> DVec3 {
        self.origin + self.offset(fractions)
    }

    /// How far it is across these numbers of cells.
    pub fn offset(&self, cells: DVec3) -> DVec3 {
        self.edges * cells
    }

    pub fn fractions(&self, point: DVec3) -> DVec3 {
        self.to_fractions * (point - self.origin)
    }

    /// The image of a point that is inside every periodic wall.
    pub fn wrap(&self, point: DVec3) -> DVec3 {
        point - self.offset(self.only_periodic(self.fractions(point).floor()))
    }

    /// The whole cells by which an atom was put back, if it went the short way from `start` in this
    /// cell to `end` in a `later` one.
    pub fn jump(&self, start: DVec3, later: &Self, end: DVec3) -> DVec3 {
        self.only_periodic((later.fractions(end) - self.fractions(start)).round())
    }

    /// The cell that is a share of the way to a later one.
    pub fn towards(&self, later: &Self, share: f64) -> Self {
        let edges = [0, 1, 2].map(|axis| self.edges.col(axis).lerp(later.edges.col(axis), share));
        Self::new(self.origin.lerp(later.origin, share), edges, self.periodic.into())
    }

    /// The eight corners. Each bit of a corner's index says whether it is at the far end of an edge.
    pub fn corners(&self) -> [DVec3; 8] {
        std::array::from_fn(|index| {
            let is_far = BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0);
            self.point(DVec3::select(is_far, DVec3::ONE, DVec3::ZERO))
        })
    }

    /// The two ends of each of the twelve edges.
    pub fn outline(&self) -> Vec<[DVec3; 2]> {
        let corners = self.corners();
        let mut outline = Vec::new();
        for (index, &corner) in corners.iter().enumerate() {
            for bit in [1, 2, 4] {
                if index & bit == 0 {
                    outline.push([corner, corners[index | bit]]);
                }
            }
        }
        outline
    }

    fn only_periodic(&self, cells: DVec3) -> DVec3 {
        DVec3::select(self.periodic, cells, DVec3::ZERO)
    }
}

/// Puts an edge square to the others in place of each that has no length.
fn with_missing_edges(mut edges: [DVec3; 3]) -> [DVec3; 3] {
    for axis in 0..3 {
        if edges[axis] != DVec3::ZERO {
            continue;
        }
        let next = edges[(axis + 1) % 3];
        let last = edges[(axis + 2) % 3];
        let normal = next.cross(last);
        edges[axis] =
            if normal == DVec3::ZERO { (next + last).any_orthogonal_vector() } else { normal };
    }
    edges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slab_with_no_third_edge_still_wraps_along_the_other_two() {
        let edges = [DVec3::X * 4.0, DVec3::new(2.0, 4.0, 0.0), DVec3::ZERO];
        let cell = Cell::new(DVec3::ZERO, edges, [true; 3]);
        assert_eq!(cell.wrap(DVec3::new(3.0, 5.0, 9.0)), DVec3::new(1.0, 1.0, 9.0));
    }
}
