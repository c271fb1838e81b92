//! Finds a person's limbs in the table that a VRM file has for them.

use super::limb::{Limb, Limbs};
use crate::skeleton::tree::Skeleton;

const ARM: [&str; 3] = ["UpperArm", "LowerArm", "Hand"];
const LEG: [&str; 3] = ["UpperLeg", "LowerLeg", "Foot"];

pub fn find_limbs(skeleton: &Skeleton) -> Option<Limbs> {
    Some(Limbs {
        arms: [limb(skeleton, "left", ARM)?, limb(skeleton, "right", ARM)?],
        legs: [limb(skeleton, "left", LEG)?, limb(skeleton, "right", LEG)?],
    })
}

fn limb(skeleton: &Skeleton, side: &str, parts: [&str; 3]) -> Option<Limb> {
    let [root, middle, end] =
        parts.map(|part| skeleton.roles.get(&format!("{side}{part}")).copied());
    Some(Limb { root: root?, middle: middle?, end: end? })
}
