//! What the BONE pass finds out about the bones, for the later passes.

use std::collections::{HashMap, HashSet};

use crate::math::Value;
use crate::rig::{BoneId, Channel, rotate_angles};

/// The shape of the tree of bones, and the values that their BONE lines give.
#[derive(Default)]
pub struct BoneTree {
    /// Every bone, each after its parent.
    pub order: Vec<BoneId>,
    /// The bones that are roots only because their parent could not be found.
    pub orphans: HashSet<BoneId>,
    /// The channels that are set on BONE lines.
    pub written_values: HashMap<(BoneId, Channel), Value>,
}

impl BoneTree {
    /// The value that a bone's own line gives to a channel, if any.
    pub fn written_value(&self, bone: BoneId, channel: Channel) -> Option<Value> {
        self.written_values.get(&(bone, channel)).copied()
    }

    /// The value that a channel has when no track drives it.
    pub fn undriven_value(&self, bone: BoneId, channel: Channel) -> Value {
        let angles = rotate_angles(|channel| self.written_value(bone, channel)).unwrap_or_default();
        match channel {
            Channel::Rotate => Value::from_vec3(angles),
            Channel::RotatePart(axis) => Value::number(angles[axis.index()]),
            _ => self.written_value(bone, channel).unwrap_or(channel.neutral()),
        }
    }
}
