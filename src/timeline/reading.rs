//! Reading values, transforms and figures out of a sample.

use std::collections::HashMap;

use glam::DVec3;

use super::graph::Phrase;
use super::{Probe, Quantity, Recorded, Sample, Space, TrackId};
use crate::math::{Precision, Transform, Value};
use crate::rig::{BodyPart, BoneId, Channel, Segment, rotate_angles};

impl Sample<'_> {
    pub fn read(&self, probe: Probe) -> Value {
        let value = match probe.quantity {
            Quantity::Track(track) => self.values[track],
            Quantity::Channel(bone, channel) => self.shown_channel(bone, channel),
            Quantity::Head(bone) => Value::from_vec3(self.head(bone)),
            Quantity::Tail(bone) => Value::from_vec3(self.tail(bone)),
            Quantity::Quat(bone, space) => {
                Value::from_rotation(self.transform(bone, space).rotation, 4)
            }
        };
        probe.part.map_or(value, |part| Value::number(value.part(part)))
    }

    /// What a TEXT says.
    pub fn text(&self, track: TrackId) -> String {
        let number = |number: f64, decimals: Option<usize>| match decimals {
            // Adding zero after rounding keeps a minus sign off a zero.
            Some(decimals) => format!(
                "{:.decimals$}",
                format!("{number:.decimals$}").parse::<f64>().unwrap_or(number) + 0.0
            ),
            None => Precision::DISPLAY.to_string(number),
        };
        let spell = |phrase: &Phrase| match *phrase {
            Phrase::Words(ref words) => words.clone(),
            Phrase::Value { track, decimals } => match self.values[track].parts() {
                &[only] => number(only, decimals),
                parts => format!(
                    "<{}>",
                    parts.iter().map(|&part| number(part, decimals)).collect::<Vec<_>>().join(", ")
                ),
            },
        };
        self.graph.tracks[track].texts[self.values[track].part(0) as usize]
            .iter()
            .map(spell)
            .collect()
    }

    /// From a bone's own frame to `space`.
    pub fn transform(&self, bone: BoneId, space: Space) -> Transform {
        match space {
            Space::World => self.worlds[bone],
            Space::Local => self.local(bone),
        }
    }

    /// From where a bone rests in the world to where it is.
    pub fn deformation(&self, bone: BoneId) -> Transform {
        self.worlds[bone].after(&self.graph.bones[bone].rest.inverse())
    }

    /// Worked out from the parent, since the bone's own pose may be waiting on this very value.
    fn head(&self, index: BoneId) -> DVec3 {
        let rigged = &self.graph.bones[index];
        let joint =
            if rigged.follows.is_empty() && rigged.holds.is_empty() && rigged.played.is_none() {
                let keyed = rigged
                    .bone
                    .joint(self.parent_tail(index), self.channel(index, Channel::Translate));
                keyed + self.recorded(index).map_or(DVec3::ZERO, |recorded| recorded.translation)
            } else {
                self.poses[index].joint
            };
        self.parent_world(index).point(joint)
    }

    fn tail(&self, bone: BoneId) -> DVec3 {
        self.worlds[bone].point(self.graph.bones[bone].bone.tail(&self.poses[bone]))
    }

    /// A channel's keyed value, within the limits where it alone turns the bone.
    fn shown_channel(&self, index: BoneId, channel: Channel) -> Value {
        let (rigged, bone) = (&self.graph.bones[index], &self.graph.bones[index].bone);
        let keyed = |channel| self.channel(index, channel);
        let rotate = || {
            let angles = rotate_angles(keyed).unwrap_or_default();
            let is_alone = rigged.track(Channel::Angle).or(rigged.track(Channel::Orient)).is_none();
            if is_alone { bone.limits.clamp(bone.limits.unwind(angles)) } else { angles }
        };
        match (channel, keyed(channel), self.recorded(index)) {
            (Channel::Length, _, Some(recorded)) => Value::number(recorded.tail.length()),
            (Channel::Rotate, ..) => Value::from_vec3(rotate()),
            (Channel::RotatePart(axis), ..) => Value::number(rotate()[axis.index()]),
            (Channel::Angle, Some(angle), _)
                if rotate_angles(keyed).is_none() && keyed(Channel::Orient).is_none() =>
            {
                angle.map(|angle| bone.limits.about(bone.hinge).clamp(angle))
            }
            (_, value, _) => value.unwrap_or(channel.neutral()),
        }
    }

    /// A bone and all below it, in world space.
    pub fn segments(&self, root: BoneId) -> Vec<Segment> {
        let bones = self.graph.subtree(root);
        let places: HashMap<BoneId, usize> = bones.iter().copied().zip(0..).collect();
        let segment = |&index: &BoneId| {
            let rigged = &self.graph.bones[index];
            let name = rigged.bone.name.rsplit('.').next().unwrap_or_default();
            let (length, role) = match rigged.recorded {
                Some(Recorded::Carrier) => (0.0, BodyPart::Hidden),
                Some(Recorded::Joint { clip, joint, .. })
                    if self.graph.clips[clip].hides(joint) =>
                {
                    (0.0, BodyPart::Hidden)
                }
                Some(Recorded::Joint { rest_length, .. }) => {
                    (rest_length, BodyPart::from_name(name))
                }
                None => (self.poses[index].reach.length(), BodyPart::from_name(name)),
            };
            Segment {
                head: self.head(index),
                tail: self.tail(index),
                length: length * self.worlds[index].scale.abs(),
                parent: rigged.bone.parent.and_then(|parent| places.get(&parent).copied()),
                role,
            }
        };
        bones.iter().map(segment).collect()
    }
}
