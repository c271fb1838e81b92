//! A convex shape that holds every atom of every step.

use glam::DVec3;

use crate::space::{Bounds, HalfSpace, Hull};

/// The directions of a cube's faces, edges and corners, one of each opposite pair. The three axes
/// come first.
const DIRECTIONS: [DVec3; 13] = [
    DVec3::X,
    DVec3::Y,
    DVec3::Z,
    DVec3::new(1.0, 1.0, 0.0),
    DVec3::new(1.0, -1.0, 0.0),
    DVec3::new(1.0, 0.0, 1.0),
    DVec3::new(1.0, 0.0, -1.0),
    DVec3::new(0.0, 1.0, 1.0),
    DVec3::new(0.0, 1.0, -1.0),
    DVec3::new(1.0, 1.0, 1.0),
    DVec3::new(1.0, 1.0, -1.0),
    DVec3::new(1.0, -1.0, 1.0),
    DVec3::new(1.0, -1.0, -1.0),
];

/// How far some points reach along each of the directions, both ways.
#[derive(Clone, Copy, Debug)]
pub struct Envelope {
    low: [f64; DIRECTIONS.len()],
    high: [f64; DIRECTIONS.len()],
}

impl Default for Envelope {
    fn default() -> Self {
        Self { low: [f64::INFINITY; _], high: [f64::NEG_INFINITY; _] }
    }
}

impl Envelope {
    pub fn add(&mut self, point: DVec3) {
        for (index, direction) in DIRECTIONS.iter().enumerate() {
            let reach = direction.dot(point);
            self.low[index] = self.low[index].min(reach);
            self.high[index] = self.high[index].max(reach);
        }
    }

    pub fn join(&mut self, other: &Self) {
        for index in 0..DIRECTIONS.len() {
            self.low[index] = self.low[index].min(other.low[index]);
            self.high[index] = self.high[index].max(other.high[index]);
        }
    }

    /// The envelope of balls of this radius at the points.
    pub fn widened(mut self, radius: f64) -> Self {
        for (index, direction) in DIRECTIONS.iter().enumerate() {
            self.low[index] -= radius * direction.length();
            self.high[index] += radius * direction.length();
        }
        self
    }

    /// Moves each side out to a multiple of `grain`, so that a slightly wider envelope is most
    /// often the same one.
    pub fn rounded_outward(mut self, grain: f64) -> Self {
        for (index, direction) in DIRECTIONS.iter().enumerate() {
            let grain = grain * direction.length();
            self.low[index] = (self.low[index] / grain).floor() * grain;
            self.high[index] = (self.high[index] / grain).ceil() * grain;
        }
        self
    }

    pub fn bounds(&self) -> Bounds {
        Bounds { min: DVec3::from_slice(&self.low), max: DVec3::from_slice(&self.high) }
    }

    /// The half-spaces that cut the edges and the corners off its box.
    pub fn cuts(&self) -> Vec<HalfSpace> {
        let mut cuts = Vec::new();
        for (index, &normal) in DIRECTIONS.iter().enumerate().skip(DVec3::AXES.len()) {
            cuts.push(HalfSpace { normal, limit: self.high[index] });
            cuts.push(HalfSpace { normal: -normal, limit: -self.low[index] });
        }
        cuts
    }

    pub fn corners(&self) -> Vec<DVec3> {
        Hull::cut_from(self.bounds(), &self.cuts()).points().to_vec()
    }
}
