//! The wind that ropes and cloth feel.

use std::f64::consts::TAU;

use glam::DVec3;

/// The density of air, in kilograms a cubic metre.
const DENSITY: f64 = 1.2;

/// The eddies in a wind. A perfectly even one would hold a flag out flat.
const EDDIES: [Eddy; 3] = [
    Eddy { length: 1.37, strength: 0.16, slant: DVec3::new(0.21, 0.33, -0.17) },
    Eddy { length: 0.71, strength: 0.14, slant: DVec3::new(-0.43, -0.52, 0.31) },
    Eddy { length: 0.43, strength: 0.09, slant: DVec3::new(0.37, 0.91, 0.59) },
];

/// A wave of sideways speed, which the wind carries along.
struct Eddy {
    /// Its wavelength, as a share of the size of what it blows on.
    length: f64,
    /// Its speed, as a share of the wind's.
    strength: f64,
    /// How far its crests lean, so that they do not all arrive square on.
    slant: DVec3,
}

pub struct Air {
    wind: DVec3,
    /// How far the wind has blown since the start.
    drift: DVec3,
    metre: f64,
    seconds_in_a_step: f64,
}

impl Air {
    pub fn new(metre: f64, seconds_in_a_step: f64) -> Self {
        Self { wind: DVec3::ZERO, drift: DVec3::ZERO, metre, seconds_in_a_step }
    }

    pub fn advance(&mut self, wind: DVec3) {
        self.wind = wind;
        self.drift += wind * self.seconds_in_a_step;
    }

    pub fn wind(&self) -> DVec3 {
        self.wind
    }

    pub fn is_still(&self) -> bool {
        self.wind == DVec3::ZERO
    }

    /// The air's velocity at a point of something of this `size`.
    pub(super) fn velocity_at(&self, point: DVec3, size: f64) -> DVec3 {
        let Some(along) = self.wind.try_normalize() else { return DVec3::ZERO };
        let mut velocity = self.wind;
        for eddy in &EDDIES {
            let phase =
                TAU * (point - self.drift).dot(along + 0.5 * eddy.slant) / (eddy.length * size);
            let (sine, cosine) = libm::sincos(phase);
            let first = eddy.slant.cross(along).normalize_or_zero();
            velocity +=
                (first * sine + along.cross(first) * cosine) * eddy.strength * self.wind.length();
        }
        velocity
    }

    /// The share of a `flow` past it that a thing takes up in one step, given its kilograms for each
    /// square metre that faces the flow. That is never more than all of it, however light the thing is.
    pub(super) fn share_taken(&self, flow: DVec3, mass_per_area: f64) -> f64 {
        let rate = 0.5 * DENSITY * (flow.length() / self.metre) / mass_per_area;
        let share = rate * self.seconds_in_a_step;
        share / (1.0 + share)
    }

    pub(super) fn metre(&self) -> f64 {
        self.metre
    }
}
