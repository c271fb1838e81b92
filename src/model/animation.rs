//! A model's clips.

use anyhow::{Result, ensure};
use glam::{DQuat, DVec3, DVec4};

use super::Node;
use super::container::Container;
use super::schema::{self, item};
use crate::math::slerp;
use crate::skeleton::Pose;

#[derive(Debug)]
pub struct Animation {
    pub name: String,
    /// The times of its first and last keys, in seconds.
    pub extent: [f64; 2],
    channels: Vec<Channel>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Property {
    Translation,
    Rotation,
    Scale,
    /// From this place in the pose's list.
    Weights(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Interpolation {
    Step,
    Linear,
    /// Each key is a tangent in, a value and a tangent out.
    Cubic,
}

#[derive(Debug)]
struct Channel {
    node: usize,
    property: Property,
    interpolation: Interpolation,
    times: Vec<f64>,
    width: usize,
    values: Vec<f64>,
}

impl Channel {
    fn apply(&self, seconds: f64, pose: &mut Pose) {
        // Times are single floats, which must not put a step a frame late.
        let key = self
            .times
            .partition_point(|&time| time <= seconds + 1e-6 * time.max(1.0))
            .saturating_sub(1);
        let next = (key + 1).min(self.times.len() - 1);
        let duration = self.times[next] - self.times[key];
        let t = if duration > 0.0 && self.interpolation != Interpolation::Step {
            ((seconds - self.times[key]) / duration).max(0.0)
        } else {
            0.0
        };
        let part = |part: usize| {
            let stored = |slot: usize| self.values[slot * self.width + part];
            if self.interpolation != Interpolation::Cubic {
                return stored(key) + (stored(next) - stored(key)) * t;
            }
            let (from, to, rest) = (stored(3 * key + 1), stored(3 * next + 1), 1.0 - t);
            from + (to - from) * t * t * (3.0 - 2.0 * t)
                + duration * t * rest * (stored(3 * key + 2) * rest - stored(3 * next) * t)
        };
        let unit = |parts: DVec4| DQuat::from_vec4(parts.normalize_or(DVec4::W));
        let joint = &mut pose.joints[self.node];
        match self.property {
            Property::Translation => joint.translation = DVec3::from([0, 1, 2].map(part)),
            Property::Scale => joint.scale = DVec3::from([0, 1, 2].map(part)),
            Property::Rotation if self.interpolation == Interpolation::Cubic => {
                joint.rotation = unit([0, 1, 2, 3].map(part).into())
            }
            Property::Rotation => {
                let [from, to] =
                    [key, next].map(|key| unit(DVec4::from_slice(&self.values[4 * key..])));
                joint.rotation = slerp(from, to, t);
            }
            Property::Weights(first) => {
                (0..self.width).for_each(|index| pose.morph_weights[first + index] = part(index))
            }
        }
    }
}

impl Animation {
    /// `places` gives each of the file's nodes' place in `nodes`.
    pub(super) fn read(
        container: &Container<'_>,
        written: &schema::Animation,
        nodes: &[Node],
        places: &[usize],
        mirror: DVec3,
    ) -> Result<Self> {
        let mut channels = Vec::new();
        for channel in &written.channels {
            let Some(node) = channel.target.node else { continue };
            let (node, sampler) = (
                *item(places, node, "node")?,
                item(&written.samplers, channel.sampler, "sampler")?,
            );
            let (property, signs) = match channel.target.path.as_str() {
                "translation" => (Property::Translation, mirror.to_array().to_vec()),
                "rotation" => {
                    (Property::Rotation, (mirror * mirror.z).extend(1.0).to_array().to_vec())
                }
                "scale" => (Property::Scale, vec![1.0; 3]),
                "weights" if !nodes[node].weights.is_empty() => (
                    Property::Weights(nodes[node].weights.start),
                    vec![1.0; nodes[node].weights.len()],
                ),
                _ => continue,
            };
            let (interpolation, per_key) = match sampler.interpolation.as_str() {
                "STEP" => (Interpolation::Step, 1),
                "CUBICSPLINE" => (Interpolation::Cubic, 3),
                _ => (Interpolation::Linear, 1),
            };
            let (times, mut values) = (
                container.numbers(sampler.input)?.values,
                container.numbers(sampler.output)?.values,
            );
            ensure!(!times.is_empty() && times.is_sorted(), "its times do not rise");
            ensure!(
                values.len() == times.len() * per_key * signs.len(),
                "its values do not match its times"
            );
            values.iter_mut().zip(signs.iter().cycle()).for_each(|(value, sign)| *value *= sign);
            channels.push(Channel {
                node,
                property,
                interpolation,
                times,
                width: signs.len(),
                values,
            });
        }
        let times = || {
            channels
                .iter()
                .flat_map(|channel| [channel.times[0], channel.times[channel.times.len() - 1]])
        };
        let extent = [f64::min, f64::max].map(|pick| times().reduce(pick).unwrap_or_default());
        Ok(Self { name: written.name.clone(), extent, channels })
    }

    /// Changes what it animates, and leaves the rest of the pose.
    pub fn apply(&self, seconds: f64, pose: &mut Pose) {
        self.channels.iter().for_each(|channel| channel.apply(seconds, pose));
    }
}
