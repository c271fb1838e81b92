//! A model's animations, and sampling them into a pose.

use glam::{DQuat, DVec3, DVec4};

use crate::math::slerp;
use crate::skeleton::{Pose, Skeleton};

/// One of the clips in a model's file.
#[derive(Debug)]
pub struct ModelAnimation {
    pub name: String,
    /// The times of its first and last keys, in seconds.
    pub extent: [f64; 2],
    channels: Vec<AnimationChannel>,
}

/// The keys of one property of one node. There is at least one.
#[derive(Debug)]
pub struct AnimationChannel {
    pub node: usize,
    pub property: NodeProperty,
    pub interpolation: KeyInterpolation,
    /// The time of each key in seconds, in order.
    pub times: Vec<f64>,
    /// How many numbers the property has.
    pub width: usize,
    /// The stored elements of each key in turn, each of `width` numbers.
    pub values: Vec<f64>,
}

/// What a channel changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NodeProperty {
    Translation,
    Rotation,
    Scale,
    /// The node's morph weights, which start at `first` in the pose's list.
    MorphWeights {
        first: usize,
    },
}

/// How a channel goes from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyInterpolation {
    Step,
    Linear,
    /// A Hermite spline, whose keys each store a tangent in, a value and a tangent out.
    Cubic,
}

/// Where a time falls among a channel's keys.
struct KeyInterval {
    key: usize,
    next_key: usize,
    /// The seconds from one key to the other.
    duration: f64,
    /// How far the time is from one key to the other, from 0 to 1.
    progress: f64,
}

impl ModelAnimation {
    pub(super) fn new(name: String, channels: Vec<AnimationChannel>) -> Self {
        let starts = channels.iter().filter_map(|channel| channel.times.first().copied());
        let ends = channels.iter().filter_map(|channel| channel.times.last().copied());
        let start = starts.reduce(f64::min).unwrap_or_default();
        let end = ends.reduce(f64::max).unwrap_or_default();
        Self { name, extent: [start, end], channels }
    }

    /// Changes what the animation animates, and leaves the rest of the pose.
    pub fn apply(&self, seconds: f64, pose: &mut Pose) {
        for channel in &self.channels {
            channel.apply(seconds, pose);
        }
    }

    /// Rotates the motion of the skeleton's roots about the origin.
    pub(super) fn rotate_roots(&mut self, skeleton: &Skeleton, rotation: DQuat) {
        for channel in &mut self.channels {
            if skeleton.parent(channel.node).is_none() {
                channel.rotate(rotation);
            }
        }
    }
}

impl AnimationChannel {
    /// Rotates the keys in the parent's space. That is linear, so it serves for tangents too.
    fn rotate(&mut self, rotation: DQuat) {
        match self.property {
            NodeProperty::Translation => {
                for element in self.values.as_chunks_mut().0 {
                    *element = (rotation * DVec3::from_array(*element)).to_array();
                }
            }
            NodeProperty::Rotation => {
                for element in self.values.as_chunks_mut().0 {
                    *element = (rotation * DQuat::from_array(*element)).to_array();
                }
            }
            NodeProperty::Scale | NodeProperty::MorphWeights { .. } => {}
        }
    }

    fn apply(&self, seconds: f64, pose: &mut Pose) {
        let interval = self.interval_at(seconds);
        let joint = &mut pose.joints[self.node];
        match self.property {
            NodeProperty::Translation => joint.translation = DVec3::from(self.parts(&interval)),
            NodeProperty::Scale => joint.scale = DVec3::from(self.parts(&interval)),
            NodeProperty::Rotation => joint.rotation = self.rotation(&interval),
            NodeProperty::MorphWeights { first } => {
                for part in 0..self.width {
                    pose.morph_weights[first + part] = self.part(&interval, part);
                }
            }
        }
    }

    fn interval_at(&self, seconds: f64) -> KeyInterval {
        // Times are single floats, whose rounding must not put a step a frame late.
        let keys_passed =
            self.times.partition_point(|&time| time <= seconds + 1e-6 * time.max(1.0));
        let key = keys_passed.saturating_sub(1);
        let next_key = (key + 1).min(self.times.len() - 1);

        let duration = self.times[next_key] - self.times[key];
        let progress = if duration > 0.0 && self.interpolation != KeyInterpolation::Step {
            ((seconds - self.times[key]) / duration).max(0.0)
        } else {
            0.0
        };
        KeyInterval { key, next_key, duration, progress }
    }

    fn rotation(&self, interval: &KeyInterval) -> DQuat {
        if self.interpolation == KeyInterpolation::Cubic {
            return unit_quaternion(DVec4::from(self.parts(interval)));
        }
        let from = unit_quaternion(DVec4::from_slice(&self.values[4 * interval.key..]));
        let to = unit_quaternion(DVec4::from_slice(&self.values[4 * interval.next_key..]));
        slerp(from, to, interval.progress)
    }

    fn parts<const N: usize>(&self, interval: &KeyInterval) -> [f64; N] {
        std::array::from_fn(|part| self.part(interval, part))
    }

    /// Interpolates one of the property's numbers.
    fn part(&self, interval: &KeyInterval, part: usize) -> f64 {
        let KeyInterval { key, next_key, duration, progress: t } = *interval;
        if self.interpolation != KeyInterpolation::Cubic {
            let from = self.stored(key, part);
            return from + (self.stored(next_key, part) - from) * t;
        }

        let from = self.stored(3 * key + 1, part);
        let tangent_out = self.stored(3 * key + 2, part);
        let tangent_in = self.stored(3 * next_key, part);
        let to = self.stored(3 * next_key + 1, part);
        let remaining = 1.0 - t;
        from + (to - from) * t * t * (3.0 - 2.0 * t)
            + duration * t * remaining * (tangent_out * remaining - tangent_in * t)
    }

    fn stored(&self, element: usize, part: usize) -> f64 {
        self.values[element * self.width + part]
    }
}

/// The rotation that four numbers of any length stand for. Zeros stand for none.
pub fn unit_quaternion(parts: DVec4) -> DQuat {
    DQuat::from_vec4(parts.normalize_or(DVec4::W))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::skeleton::JointPose;

    /// Samples a morph weight that has keys at 1 and 3 seconds.
    fn weight_at(seconds: f64, interpolation: KeyInterpolation, values: &[f64]) -> f64 {
        let channel = AnimationChannel {
            node: 0,
            property: NodeProperty::MorphWeights { first: 0 },
            interpolation,
            times: vec![1.0, 3.0],
            width: 1,
            values: values.to_vec(),
        };
        let mut pose = Pose { joints: vec![JointPose::IDENTITY], morph_weights: vec![0.0] };
        channel.apply(seconds, &mut pose);
        pose.morph_weights[0]
    }

    #[test]
    fn keys_are_held_beyond_their_ends_and_by_steps() {
        let times = [0.0, 2.0, 9.0];
        let linear = times.map(|time| weight_at(time, KeyInterpolation::Linear, &[1.0, 9.0]));
        assert_eq!(linear, [1.0, 5.0, 9.0]);
        let stepped = times.map(|time| weight_at(time, KeyInterpolation::Step, &[1.0, 9.0]));
        assert_eq!(stepped, [1.0, 1.0, 9.0]);
    }

    #[test]
    fn a_spline_with_a_parabolas_tangents_is_that_parabola() {
        let squares = [2.0, 1.0, 2.0, 6.0, 9.0, 6.0];
        assert_eq!(weight_at(1.5, KeyInterpolation::Cubic, &squares), 2.25);
    }
}
