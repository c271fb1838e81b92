//! Measures which way a clip walks, and how fast.

use glam::DVec3;

use super::trimmed_clip::TrimmedClip;
use crate::math::{median, mix};
use crate::skeleton::{Figure, on_ground};

/// The number of even steps in which one cycle is sampled.
const STEPS: usize = 120;

/// How a clip covers the ground.
#[derive(Debug)]
pub struct Gait {
    /// The unit direction of travel, in figure space.
    pub forward: DVec3,
    /// `None` for a clip that really travels, and does not walk on the spot.
    pub strides: Option<Strides>,
}

/// For a clip that walks on the spot, the ground that its feet have covered after each step of
/// time.
#[derive(Debug)]
pub struct Strides(Vec<f64>);

impl Gait {
    /// Returns `None` if the clip goes nowhere, not even on the spot.
    pub fn measure(clip: &TrimmedClip, figure: &Figure) -> Option<Self> {
        let step_seconds = clip.period() / STEPS as f64;
        let mut samples: Vec<Vec<DVec3>> = Vec::new();
        for step in 0..=STEPS {
            let pose = clip.raw_pose(figure, step_seconds * step as f64);
            samples.push(figure.skeleton.positions(&pose));
        }

        let height = figure.height();
        let travel = on_ground(samples[STEPS][figure.centre] - samples[0][figure.centre]);
        if travel.length() > 0.15 * height {
            return Some(Self { forward: travel.normalize(), strides: None });
        }

        let slips = planted_foot_slips(&samples, &figure.feet(), height);
        let usual_slip = DVec3::new(
            median(slips.iter().flatten().map(|slip| slip.x)),
            median(slips.iter().flatten().map(|slip| slip.y)),
            median(slips.iter().flatten().map(|slip| slip.z)),
        );
        if usual_slip.length() > 0.03 * height * step_seconds {
            let strides = Strides::new(&slips, usual_slip);
            Some(Self { forward: usual_slip.normalize(), strides: Some(strides) })
        } else {
            None
        }
    }
}

/// For each step of time, how far the ground must move under each planted foot. `samples` are the
/// positions of the joints before and after each step.
fn planted_foot_slips(samples: &[Vec<DVec3>], feet: &[usize], height: f64) -> Vec<Vec<DVec3>> {
    let mut slips = vec![Vec::new(); STEPS];
    for &foot in feet {
        let floor = samples.iter().map(|positions| positions[foot].y).fold(f64::INFINITY, f64::min);
        for (step, [before, after]) in samples.array_windows().enumerate() {
            let is_planted = before[foot].y.max(after[foot].y) < floor + 0.01 * height;
            if is_planted {
                slips[step].push(on_ground(before[foot] - after[foot]));
            }
        }
    }
    slips
}

impl Strides {
    fn new(slips: &[Vec<DVec3>], usual_slip: DVec3) -> Self {
        let forward = usual_slip.normalize();
        let usual_pace = usual_slip.length();
        let mut covered = vec![0.0];
        for (step, slips) in slips.iter().enumerate() {
            // With no foot on the ground, the figure keeps its usual pace.
            let paces = slips.iter().map(|slip| slip.dot(forward));
            let slowest = paces.clone().reduce(f64::min).unwrap_or(usual_pace);
            let fastest = paces.reduce(f64::max).unwrap_or(usual_pace);
            covered.push(covered[step] + slowest.midpoint(fastest).max(0.25 * usual_pace));
        }
        Self(covered)
    }

    /// The ground that is covered in so many cycles.
    pub fn covered(&self, cycles: f64) -> f64 {
        let step = cycles.fract() * STEPS as f64;
        let in_last_cycle = mix(self.0[step as usize], self.0[step.ceil() as usize], step.fract());
        cycles.floor() * self.0[STEPS] + in_last_cycle
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn strides_keep_the_usual_pace_in_the_air_and_add_up_over_cycles() {
        let mut slips = vec![vec![DVec3::Z * 2.0, DVec3::Z * 4.0]; STEPS / 2];
        slips.resize(STEPS, Vec::new());
        let strides = Strides::new(&slips, DVec3::Z);
        assert_eq!(strides.covered(0.5), 180.0);
        assert_eq!(strides.covered(1.0), 240.0);
        assert_eq!(strides.covered(2.25), 570.0);
    }
}
