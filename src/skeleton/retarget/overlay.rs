//! Turns each bone of the target's rest pose to lie over the source's, and links the two there.
//!
//! Every turn here is in figure space.

use std::collections::{BTreeMap, HashMap};

use glam::{DQuat, DVec3};

use super::link::{JointLink, LimbBone};
use super::rest::{JointPair, RestBones};
use crate::math::rotation_between;
use crate::skeleton::humanoid::{Humanoid, Limb};

/// A bone continues its parent if the cosine of the angle between them is above this.
const CONTINUES: f64 = 0.7;

/// The links that have been made so far. A later link of a joint replaces an earlier one.
pub struct RestOverlay<'a> {
    rest: RestBones<'a>,
    /// The turn of the whole target that makes it stand and face as the source does.
    facing: DQuat,
    links: BTreeMap<usize, JointLink>,
}

/// `start`, followed by the least swing that lays the vector `target` along `source`.
fn lay_along(start: DQuat, target: DVec3, source: DVec3) -> DQuat {
    rotation_between(start * target, source, DVec3::Z) * start
}

impl<'a> RestOverlay<'a> {
    pub fn new(rest: RestBones<'a>, facing: DQuat) -> Self {
        Self { rest, facing, links: BTreeMap::new() }
    }

    pub fn into_links(self) -> BTreeMap<usize, JointLink> {
        self.links
    }

    /// The joint that one of the target's is linked to so far.
    pub fn source_of(&self, target: usize) -> Option<usize> {
        self.links.get(&target).map(|link| link.source)
    }

    /// Links a pair of joints that match once the target's has made `turn`.
    fn link(&mut self, pair: JointPair, turn: DQuat, limb_bone: Option<LimbBone>) {
        let source_rotation = self.rest.source[pair.source].rotation;
        let alignment = source_rotation.conjugate() * turn * self.rest.target[pair.target].rotation;
        self.links.insert(pair.target, JointLink { source: pair.source, alignment, limb_bone });
    }

    /// Links a pair of joints that match as soon as the two figures face alike.
    pub fn link_upright(&mut self, target: usize, source: usize) {
        self.link(JointPair { target, source }, self.facing, None);
    }

    /// Links one pair, laying the target's bone along the source's.
    pub fn link_bone(&mut self, pair: JointPair) {
        let target = self.rest.target[pair.target].vector();
        let source = self.rest.source[pair.source].vector();
        self.link(pair, lay_along(self.facing, target, source), None);
    }

    /// Links pairs that come parents first, laying each bone along its source. A bone that
    /// continues its parent in both figures starts from the parent's turn, so that a limb is not
    /// twisted at its elbow.
    pub fn link_chains(&mut self, pairs: &[JointPair]) {
        let mut turns: HashMap<usize, DQuat> = HashMap::new();
        for &pair in pairs {
            let start = self.continued_parent(pair).map_or(self.facing, |parent| turns[&parent]);
            let target = self.rest.target[pair.target].direction();
            let source = self.rest.source[pair.source].direction();
            let turn = lay_along(start, target, source);
            turns.insert(pair.target, turn);
            self.link(pair, turn, None);
        }
    }

    /// The target's parent, if that is linked and the pair's bones continue it and its source.
    fn continued_parent(&self, pair: JointPair) -> Option<usize> {
        let RestBones { target, source } = self.rest;
        let parent = target[pair.target].parent?;
        let parents_source = self.source_of(parent)?;
        let in_target = target[parent].direction().dot(target[pair.target].direction());
        let in_source = source[parents_source].direction().dot(source[pair.source].direction());
        if in_target > CONTINUES && in_source > CONTINUES { Some(parent) } else { None }
    }

    /// Links each part of one person to the same part of another.
    pub fn link_people(&mut self, target: &Humanoid, source: &Humanoid) {
        self.link_upright(target.hips, source.hips);
        self.link_spines(&target.spine, &source.spine);
        if let (Some(target_head), Some(source_head)) = (target.head, source.head) {
            self.link_upright(target_head, source_head);
        }

        for side in 0..2 {
            let forearm_turn = self.link_limb(target.arms[side], source.arms[side]);
            let wrists = JointPair { target: target.arms[side].end, source: source.arms[side].end };
            self.link(wrists, forearm_turn, None);

            self.link_limb(target.legs[side], source.legs[side]);
            // Both feet rest flat, however their bones slope.
            self.link_upright(target.legs[side].end, source.legs[side].end);
        }
    }

    /// Links each joint of a spine to the one that is as far up the other.
    fn link_spines(&mut self, target: &[usize], source: &[usize]) {
        if source.is_empty() {
            return;
        }
        for (index, &joint) in target.iter().enumerate() {
            let source_index = ((index + 1) * source.len()).div_ceil(target.len()) - 1;
            self.link_upright(joint, source[source_index]);
        }
    }

    /// Links the two bones of a limb, and returns the turn of the lower one.
    fn link_limb(&mut self, target: Limb, source: Limb) -> DQuat {
        let roots = JointPair { target: target.root, source: source.root };
        let middles = JointPair { target: target.middle, source: source.middle };
        let ends = JointPair { target: target.end, source: source.end };
        let upper_turn = self.link_limb_bone(roots, middles, self.facing);
        self.link_limb_bone(middles, ends, upper_turn)
    }

    /// Links the bone of a limb that runs from `pair` to `next`, and returns its turn.
    fn link_limb_bone(&mut self, pair: JointPair, next: JointPair, start: DQuat) -> DQuat {
        let RestBones { target, source } = self.rest;
        let target_vector = target[next.target].head - target[pair.target].head;
        let source_vector = source[next.source].head - source[pair.source].head;
        let turn = lay_along(start, target_vector, source_vector);

        let vector = target[pair.target].rotation.conjugate() * target_vector;
        self.link(pair, turn, Some(LimbBone { vector, source_next: next.source }));
        turn
    }
}
