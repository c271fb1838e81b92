//! Where a figure's feet are, which way it faces, and how fast a clip walks.

use glam::{DQuat, DVec3};

use super::skeleton::{on_ground, yaw_of};
use super::{Skeleton, Take};
use crate::math::{median, mix};
use crate::skeleton::{Pose, TwoBoneChain};

const SAMPLES: u32 = 120;

#[derive(Clone, Copy, Debug)]
pub struct Gait {
    /// The unit direction of travel.
    pub forward: DVec3,
    /// For a clip that walks on the spot, the ground that its feet have covered at even times.
    pub strides: Option<[f64; SAMPLES as usize + 1]>,
}

impl Skeleton {
    pub(super) fn height(&self) -> f64 {
        let points = self.positions(&self.rest);
        let [low, high] = [f64::min, f64::max]
            .map(|pick| self.bones().map(|joint| points[joint].y).reduce(pick).unwrap_or_default());
        high - low
    }

    /// A human's ankles and toes, or else the joints that rest near the ground.
    pub(super) fn feet(&self) -> Vec<usize> {
        if let Some(human) = &self.human {
            let toe = |ankle: usize| self.bones().find(|&joint| self.parents[joint] == Some(ankle));
            return human
                .legs
                .iter()
                .flat_map(|leg| [Some(leg[2]), toe(leg[2])])
                .flatten()
                .collect();
        }
        let (points, in_body) = (self.positions(&self.rest), self.below(self.centre));
        let body = self.bones().filter(|&joint| in_body[joint] && joint != self.centre);
        let ceiling = body.clone().map(|joint| points[joint].y).fold(f64::INFINITY, f64::min)
            + 0.15 * self.height();
        body.filter(|&joint| points[joint].y <= ceiling).collect()
    }

    /// Moves an ankle by bending its leg, and keeps the foot as it is turned.
    pub(super) fn move_foot(&self, pose: &mut Pose, leg: [usize; 3], shift: DVec3) {
        let placed = self.place(pose);
        let [hip, knee, ankle] = leg.map(|joint| placed[joint].affine.translation);
        let sides = self
            .human
            .iter()
            .flat_map(|human| human.legs)
            .map(|leg| placed[leg[0]].affine.translation);
        let forward = sides.reduce(|left, right| DVec3::Y.cross(left - right)).unwrap_or_default();
        // A straight leg has no bend of its own to follow.
        let chain = TwoBoneChain { root: hip, middle: knee, tip: ankle };
        let bend_toward = chain.bend_direction() + forward * 0.05;
        let Some(turns) = chain.reach(ankle + shift, bend_toward) else { return };
        let (upper, lower) = (turns.upper, turns.lower);
        for (joint, [above, own]) in leg.into_iter().zip([
            [DQuat::IDENTITY, upper],
            [upper, lower],
            [lower, DQuat::IDENTITY],
        ]) {
            pose.joints[joint].rotation = (above * self.above(joint, &placed).rotation).conjugate()
                * own
                * placed[joint].rotation;
        }
    }

    /// The point on the ground under its centre, and how far it has turned from its rest pose.
    pub(super) fn footing(&self, pose: &Pose) -> (DVec3, f64) {
        let [now, rest] = [pose, &self.rest].map(|pose| self.place(pose));
        let side = match &self.human {
            Some(human) => {
                rest[human.legs[0][0]].affine.translation
                    - rest[human.legs[1][0]].affine.translation
            }
            None => DVec3::X,
        };
        // Its side stays level when it bends or lies down, as its front does not.
        let turned = now[self.centre].rotation * rest[self.centre].rotation.conjugate() * side;
        (on_ground(now[self.centre].affine.translation), yaw_of(turned) - yaw_of(side))
    }
}

impl Gait {
    /// `None` if the clip goes nowhere between those times.
    pub fn of(take: &Take, figure: &Skeleton, [from, to]: [f64; 2]) -> Option<Self> {
        let step = (to - from) / f64::from(SAMPLES);
        let frames: Vec<Vec<DVec3>> = (0..=SAMPLES)
            .map(|index| figure.positions(&take.pose(figure, from + step * f64::from(index))))
            .collect();
        let (height, feet) = (figure.height(), figure.feet());
        let travel = on_ground(frames[SAMPLES as usize][figure.centre] - frames[0][figure.centre]);
        if travel.length() > 0.15 * height {
            return Some(Self { forward: travel.normalize(), strides: None });
        }
        // For each step of time, how far each planted foot slips back.
        let mut slips = vec![Vec::new(); SAMPLES as usize];
        for foot in feet {
            let floor = frames.iter().map(|points| points[foot].y).fold(f64::INFINITY, f64::min);
            for (slips, [a, b]) in slips.iter_mut().zip(frames.array_windows()) {
                let is_planted = a[foot].y.max(b[foot].y) < floor + 0.01 * height;
                slips.extend(is_planted.then(|| on_ground(a[foot] - b[foot])));
            }
        }
        let usual = DVec3::from(
            [0, 1, 2].map(|axis| median(slips.iter().flatten().map(|slip| slip[axis]))),
        );
        let forward = (usual.length() > 0.03 * height * step).then(|| usual.normalize())?;
        let mut strides = [0.0; SAMPLES as usize + 1];
        for (index, slips) in slips.iter().enumerate() {
            // In the air, it keeps its usual pace.
            let backward = slips.iter().map(|slip| slip.dot(forward));
            let ends = [f64::min, f64::max]
                .map(|pick| backward.clone().reduce(pick).unwrap_or(usual.length()));
            strides[index + 1] =
                strides[index] + ends[0].midpoint(ends[1]).max(0.25 * usual.length());
        }
        Some(Self { forward, strides: Some(strides) })
    }

    /// For a clip that walks on the spot, the ground covered in so many cycles.
    pub fn covered(&self, cycles: f64) -> Option<f64> {
        let (strides, place) = (self.strides.as_ref()?, cycles.fract() * f64::from(SAMPLES));
        let within = mix(strides[place as usize], strides[place.ceil() as usize], place.fract());
        Some(cycles.floor() * strides[SAMPLES as usize] + within)
    }
}
