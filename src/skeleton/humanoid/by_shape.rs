//! Finds a person's limbs by the shape of the rest pose.
//!
//! The figure is taken to stand upright, with its arms spread along x or z.

use glam::DVec3;

use super::limb::{Limb, Limbs};
use crate::math::bounds;
use crate::skeleton::tree::Skeleton;

pub fn find_limbs(skeleton: &Skeleton) -> Option<Limbs> {
    let shape = RestShape::new(skeleton);
    if !shape.has_human_proportions() {
        return None;
    }
    let left = shape.left_side()?;
    Some(Limbs {
        arms: shape.limbs_to([shape.hand(left)?, shape.hand(-left)?])?,
        legs: shape.limbs_to([shape.foot(left)?, shape.foot(-left)?])?,
    })
}

/// A skeleton at rest, turned so that it is widest along x. A side is 1 or -1, as the sign of x.
struct RestShape<'a> {
    skeleton: &'a Skeleton,
    positions: Vec<DVec3>,
    /// The lowest corner of the box around the bones.
    low: DVec3,
    /// The highest corner of that box.
    high: DVec3,
}

impl<'a> RestShape<'a> {
    fn new(skeleton: &'a Skeleton) -> Self {
        let shape = Self::around(skeleton, skeleton.rest_positions());
        if shape.size().z > shape.size().x {
            let turned = shape.positions.iter().map(|point| DVec3::new(point.z, point.y, -point.x));
            return Self::around(skeleton, turned.collect());
        }
        shape
    }

    fn around(skeleton: &'a Skeleton, positions: Vec<DVec3>) -> Self {
        let [low, high] = bounds(skeleton.bones().map(|joint| positions[joint]));
        Self { skeleton, positions, low, high }
    }

    fn size(&self) -> DVec3 {
        self.high - self.low
    }

    fn has_human_proportions(&self) -> bool {
        let size = self.size();
        size.y > 2.0 * size.z && size.x < 1.4 * size.y
    }

    /// A figure that faces -z, as a glTF one does here, has its left at +x. Its toes say if it
    /// faces the other way.
    fn left_side(&self) -> Option<f64> {
        let [leg, _] = self.limbs_to([self.foot(1.0)?, self.foot(-1.0)?])?;
        if let Some(toe) = self.skeleton.first_child_bone(leg.end)
            && self.positions[toe].z > self.positions[leg.end].z + 0.01 * self.size().y
        {
            return Some(-1.0);
        }
        Some(1.0)
    }

    /// The lowest bone on one side.
    fn foot(&self, side: f64) -> Option<usize> {
        let middle = self.low.midpoint(self.high);
        self.skeleton
            .bones()
            .filter(|&joint| (self.positions[joint].x - middle.x) * side > 0.0)
            .max_by(|&a, &b| self.positions[b].y.total_cmp(&self.positions[a].y))
    }

    /// The bone that reaches furthest to one side, of those above the knees.
    fn hand(&self, side: f64) -> Option<usize> {
        let above_knees = self.low.y + 0.35 * self.size().y;
        self.skeleton
            .bones()
            .filter(|&joint| self.positions[joint].y > above_knees)
            .max_by(|&a, &b| (self.positions[a].x * side).total_cmp(&(self.positions[b].x * side)))
    }

    /// The pair of limbs that lead to two hands or to two feet.
    fn limbs_to(&self, [one, other]: [usize; 2]) -> Option<[Limb; 2]> {
        let fork = self.skeleton.common_ancestor(one, other)?;
        Some([self.limb_between(fork, one)?, self.limb_between(fork, other)?])
    }

    /// A limb is the two longest bones in a row on the way from `fork` to `tip`.
    fn limb_between(&self, fork: usize, tip: usize) -> Option<Limb> {
        let path: Vec<usize> =
            self.skeleton.path_to_root(tip).take_while(|&joint| joint != fork).collect();
        let limbs = path.array_windows().map(|&[end, middle, root]| Limb { root, middle, end });
        limbs.max_by(|a, b| {
            a.shorter_bone(&self.positions).total_cmp(&b.shorter_bone(&self.positions))
        })
    }
}
