//! A cloth: its grid of particles, its pins, and how the air pushes it.

use glam::{DVec2, DVec3};
use rapier3d_f64::math::Vector;
use rapier3d_f64::prelude::{SoftBodyBuilder, SpringCoefficients};

use super::Pin;
use super::air::Air;
use super::shape::Grid;
use crate::physics::vectors::to_rapier;

/// That of a light cotton, in kilograms a square metre.
const MASS_PER_AREA: f64 = 0.15;

/// Air that flows along cloth drags it this much less than air that meets it.
const SKIN_DRAG: f64 = 0.03;

/// How near other things may come, as a share of a cell. The drawn cloth has no thickness, so this must
/// be small, but it keeps the corners of bodies from showing through.
const CLEARANCE: f64 = 0.25;

/// A cloth that started perfectly flat could stand on its edge for ever. So it starts with a ripple of
/// this share of a cell.
const RIPPLE: f64 = 0.05;

const DAMPING: f64 = 0.5;
const BEND_SOFTNESS: SpringCoefficients<f64> =
    SpringCoefficients { natural_frequency: 2.5, damping_ratio: 1.0 };

/// A weave gives along its diagonals, which lets it drape.
const SHEAR_SOFTNESS: SpringCoefficients<f64> =
    SpringCoefficients { natural_frequency: 10.0, damping_ratio: 1.0 };

#[derive(Clone, Debug)]
pub struct Cloth {
    /// Its corners on the first frame, in order around it.
    pub corners: [DVec3; 4],
    pub pins: ClothPins,
    /// The cells along its longer side.
    pub cells: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ClothPins {
    pub corners: [bool; 4],
    /// Each edge leads from the corner with its index to the next.
    pub edges: [bool; 4],
}

impl ClothPins {
    /// Whether the point that has these shares of the corners is at a pinned corner or on a pinned edge.
    fn hold(self, weights: [f64; 4]) -> bool {
        (0..4).any(|corner| {
            let is_at_corner = weights[corner] == 1.0;
            let is_on_edge = weights[(corner + 2) % 4] == 0.0 && weights[(corner + 3) % 4] == 0.0;
            (self.corners[corner] && is_at_corner) || (self.edges[corner] && is_on_edge)
        })
    }
}

impl Cloth {
    /// Its width from the first corner to the second, and its height from the first to the last.
    pub fn sides(&self) -> DVec2 {
        let [a, b, c, d] = self.corners;
        DVec2::new(a.distance(b) + d.distance(c), a.distance(d) + b.distance(c)) / 2.0
    }

    /// Whether its corners go around an area, with no edge crossing another or of no length.
    pub fn is_a_quadrilateral(&self) -> bool {
        let [a, b, c, d] = self.corners;
        let normal = (c - a).cross(d - b);
        let least = 1e-6 * self.sides().max_element() * self.sides().max_element();
        let turns = [
            (b - a).cross(d - a),
            (c - b).cross(a - b),
            (d - c).cross(b - c),
            (a - d).cross(c - d),
        ];
        turns.iter().all(|turn| turn.dot(normal.normalize_or_zero()) > least)
    }

    pub(in crate::physics) fn grid(&self) -> Grid {
        let sides = self.sides();
        let cells =
            (sides / sides.max_element() * f64::from(self.cells)).round().max(DVec2::splat(2.0));
        Grid { columns: cells.x as usize + 1, rows: cells.y as usize + 1 }
    }

    pub(super) fn builder(&self, metre: f64) -> SoftBodyBuilder {
        let grid = self.grid();
        let sides = self.sides();
        let cell_size = sides.max_element() / f64::from(self.cells);
        let mut builder =
            SoftBodyBuilder::cloth(Vector::ZERO, Vector::X, Vector::Y, grid.rows, grid.columns)
                .positions(self.first_shape(cell_size).into_iter().map(to_rapier).collect())
                .particle_radius(CLEARANCE * cell_size)
                .mass(MASS_PER_AREA * sides.element_product() / (metre * metre))
                .linear_damping(DAMPING);
        builder.material.bend_softness = BEND_SOFTNESS;
        for (index, &[one, other]) in builder.edges.iter().enumerate() {
            // An edge along neither a row nor a column is a diagonal.
            let gap = one.abs_diff(other) as usize;
            if gap != 1 && gap != grid.columns {
                builder.edge_softness.push((index as u32, SHEAR_SOFTNESS));
            }
        }
        builder
    }

    fn first_shape(&self, cell_size: f64) -> Vec<DVec3> {
        let grid = self.grid();
        let [a, b, c, d] = self.corners;
        let normal = (c - a).cross(d - b).normalize_or_zero();
        let mut points = Vec::new();
        for particle in 0..grid.count() {
            let uv = grid.uv_of(particle);
            let flat = a.lerp(b, uv.x).lerp(d.lerp(c, uv.x), uv.y);
            let inwardness = 16.0 * (uv * (1.0 - uv)).element_product();
            let ripple = RIPPLE * cell_size * inwardness * libm::sin(11.0 * uv.x + 7.0 * uv.y);
            points.push(flat + normal * ripple);
        }
        points
    }

    pub(super) fn pins(&self) -> Vec<Pin> {
        let grid = self.grid();
        let mut pins = Vec::new();
        for particle in 0..grid.count() {
            let weights = corner_weights(grid.uv_of(particle));
            if self.pins.hold(weights) {
                pins.push(Pin { particle, weights });
            }
        }
        pins
    }

    /// The change in one particle's velocity, given the `flow` of the air past it.
    pub(super) fn push_of(
        &self,
        air: &Air,
        flow: DVec3,
        particle: usize,
        points: &[DVec3],
    ) -> DVec3 {
        let normal = self.grid().normal_at(particle, points);
        let through = normal * flow.dot(normal);
        (through + SKIN_DRAG * (flow - through)) * air.share_taken(flow, MASS_PER_AREA)
    }
}

/// The share of each corner in a point of the cloth.
fn corner_weights(DVec2 { x: u, y: v }: DVec2) -> [f64; 4] {
    [(1.0 - u) * (1.0 - v), u * (1.0 - v), u * v, (1.0 - u) * v]
}
