//! Figures at rest, and the turns that lay one over another.

use glam::{DQuat, DVec3};
use index_vec::IndexVec;

use super::Compiler;
use crate::math::{Order, Transform, arc};
use crate::rig::{BoneId, BonePose};
use crate::skeleton::JointPose;
use crate::timeline::Recorded;
use crate::timeline::graph::ClipId;
use crate::timeline::performance::Performance;

/// A bone at rest. A recorded one is in its carrier's frame, and any other in the world.
#[derive(Clone, Copy)]
pub struct Rest {
    pub world: Transform,
    pub head: DVec3,
    pub tail: DVec3,
    own_tail: DVec3,
    /// From its root's head to its own head, by way of every joint between.
    pub depth: f64,
}

impl Rest {
    const ORIGIN: Self = Self {
        world: Transform::IDENTITY,
        head: DVec3::ZERO,
        tail: DVec3::ZERO,
        own_tail: DVec3::ZERO,
        depth: 0.0,
    };

    fn direction(&self) -> DVec3 {
        (self.tail - self.head).normalize_or_zero()
    }

    pub fn tail_depth(&self) -> f64 {
        self.depth + self.head.distance(self.tail)
    }
}

/// The rotation that best lays the first figure over the second, as their joints show it.
///
/// It is made of quarter turns of the top bone's own axes, so that neither a difference in build
/// nor the way a figure was placed in the scene tilts the result.
pub fn overlay(pairs: &[[Rest; 2]]) -> DQuat {
    let Some([top, _]) = pairs.first() else { return DQuat::IDENTITY };
    let [mine, theirs] = [0, 1].map(|side| {
        let points: Vec<DVec3> =
            pairs.iter().flat_map(|pair| [pair[side].head, pair[side].tail]).collect();
        let centre = points.iter().sum::<DVec3>() / points.len() as f64;
        let spread = points.iter().map(|point| point.distance_squared(centre)).sum::<f64>().sqrt();
        points
            .iter()
            .map(|point| (*point - centre) / spread.max(f64::MIN_POSITIVE))
            .collect::<Vec<_>>()
    });
    // A lone spine or leg says nothing about left and right; then the least turn wins.
    let score = |turn: &DQuat| {
        let agreement: f64 = mine.iter().zip(&theirs).map(|(a, b)| (*turn * *a).dot(*b)).sum();
        agreement + 0.02 * turn.w * turn.w + 0.001 * turn.y * turn.y
    };
    let quarters =
        |index: u32| DVec3::from_array([index % 4, index / 4 % 4, index / 16].map(f64::from));
    let turns = (0..64)
        .map(|index| Order::XYZ.rotation(quarters(index) * 90.0) * top.world.rotation.conjugate());
    turns.max_by(|a, b| score(a).total_cmp(&score(b))).unwrap_or_default()
}

/// The rotation that lays one bone along its source. A bone that continues its parent in both
/// figures starts from the parent's rotation, so that a limb is not twisted at its elbow.
pub fn bone_overlay(
    [mine, theirs]: [Rest; 2],
    figure: DQuat,
    parent: Option<([Rest; 2], DQuat)>,
) -> DQuat {
    let continues = |above: &[Rest; 2]| {
        above[0].direction().dot(mine.direction()) > 0.7
            && above[1].direction().dot(theirs.direction()) > 0.7
    };
    let start = parent.filter(|(above, _)| continues(above)).map_or(figure, |(_, turn)| turn);
    arc(start * mine.direction(), theirs.direction(), DVec3::Z) * start
}

/// The rest poses that are known so far, and those of the joints of each clip.
pub struct Rests {
    pub bones: IndexVec<BoneId, Rest>,
    joints: IndexVec<ClipId, Vec<JointPose>>,
}

impl Compiler<'_> {
    pub(super) fn recorded_rests(&self) -> Rests {
        Rests {
            bones: index_vec::index_vec![Rest::ORIGIN; self.graph.bones.len()],
            joints: self.graph.clips.iter().map(Performance::rest_poses).collect(),
        }
    }

    /// Its parent's must be there already.
    pub(super) fn add_rest(&self, index: BoneId, rests: &mut Rests) {
        let bone = &self.graph.bones[index].bone;
        let parent = bone.parent.map_or(Rest::ORIGIN, |parent| rests.bones[parent]);
        let own_value = |channel| self.own_values.get(&(index, channel)).copied();
        let pose = match self.graph.bones[index].recorded {
            Some(Recorded::Carrier) => return,
            Some(Recorded::Joint { clip, joint, .. }) => {
                let rest = rests.joints[clip][joint];
                BonePose {
                    joint: rest.translation,
                    rotation: rest.rotation,
                    reach: rest.tail,
                    ..BonePose::REST
                }
            }
            None => bone.pose(parent.own_tail, own_value).0,
        };
        let world = parent.world.after(&bone.local(&pose));
        let (head, own_tail) = (parent.world.point(pose.joint), bone.tail(&pose));
        let depth = parent.depth + head.distance(parent.head);
        rests.bones[index] = Rest { world, head, tail: world.point(own_tail), own_tail, depth };
    }

    pub(super) fn rest_poses(&self) -> IndexVec<BoneId, Rest> {
        let mut rests = self.recorded_rests();
        self.bone_order.iter().for_each(|&index| self.add_rest(index, &mut rests));
        rests.bones
    }
}
