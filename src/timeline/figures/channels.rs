//! The values that tracks give to a bone's channels.

use glam::DVec3;
use index_vec::IndexVec;

use crate::math::Value;
use crate::rig::{Channel, rotate_angles};
use crate::timeline::bone::RiggedBone;
use crate::timeline::ids::TrackId;

/// The value of each track at one time.
pub type TrackValues = IndexVec<TrackId, Value>;

/// One bone's channels at one time.
#[derive(Clone, Copy)]
pub struct BoneChannels<'a> {
    pub rigged: &'a RiggedBone,
    pub values: &'a TrackValues,
}

impl BoneChannels<'_> {
    /// A channel's value, or `None` if the script never mentions that channel.
    pub fn keyed(self, channel: Channel) -> Option<Value> {
        self.rigged.track(channel).map(|track| self.values[track])
    }

    /// A channel's value as a template shows it: within the limits, where it alone turns the bone.
    pub fn shown(self, channel: Channel) -> Value {
        let bone = &self.rigged.bone;
        match (channel, self.keyed(channel)) {
            (Channel::Rotate, _) => Value::from_vec3(self.shown_rotate()),
            (Channel::RotatePart(axis), _) => Value::number(self.shown_rotate()[axis.index()]),
            (Channel::Angle, Some(angle))
                if self.rotate().is_none() && !self.has(Channel::Orient) =>
            {
                angle.map(|angle| bone.limits.about(bone.hinge).clamp(angle))
            }
            (_, Some(value)) => value,
            (_, None) => channel.neutral(),
        }
    }

    fn has(self, channel: Channel) -> bool {
        self.rigged.track(channel).is_some()
    }

    fn rotate(self) -> Option<DVec3> {
        rotate_angles(|channel| self.keyed(channel))
    }

    fn shown_rotate(self) -> DVec3 {
        let angles = self.rotate().unwrap_or_default();
        if self.has(Channel::Angle) || self.has(Channel::Orient) {
            return angles;
        }
        let limits = &self.rigged.bone.limits;
        limits.clamp(limits.unwind(angles))
    }
}
