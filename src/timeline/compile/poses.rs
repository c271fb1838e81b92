//! Turns POSE and POSEKEYS into one track a channel.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::Compiler;
use super::bones::check_value;
use super::curves::smooth_keys;
use super::tracks::joined;
use crate::curve::Key;
use crate::diagnostic::Diagnostic;
use crate::math::Value;
use crate::rig::{BoneId, Channel};
use crate::script::{Name, PoseLine};
use crate::source::Spanned;
use crate::timeline::{Entity, Origin};

/// Values by bone and channel.
type Pose = BTreeMap<(BoneId, Channel), Spanned<Value>>;

/// For each channel, which of a series of poses set it.
type Mentions = BTreeMap<(BoneId, Channel), Vec<usize>>;

/// Up to this many keys, every channel has them all, for plots to show.
const FEW_KEYS: usize = 100;

fn mentions(poses: &[&Pose]) -> Mentions {
    let mut mentions = Mentions::new();
    for (index, pose) in poses.iter().enumerate() {
        pose.keys().for_each(|&channel| mentions.entry(channel).or_default().push(index));
    }
    mentions
}

impl Compiler<'_> {
    pub(super) fn add_pose_keys(&mut self) {
        let script = self.script;
        let lines = joined(script.poses(), |line| &line.name);
        let poses: HashMap<&str, Pose> =
            lines.iter().map(|(name, lines)| (name.value.as_str(), self.pose(lines))).collect();

        for (name, lines) in joined(script.pose_keys(), |line| &line.name) {
            let looping = self.take_loop(&name.value);
            if !self.declare(name, Entity::PoseKeys) {
                continue;
            }
            let mut keys = Vec::new();
            for key in self.timed_keys(&lines) {
                match poses.get(key.value.value.as_str()) {
                    Some(pose) => keys.push((key, pose)),
                    None => self.report(self.unknown("pose", key.value, poses.keys().copied())),
                }
            }
            let poses: Vec<&Pose> = keys.iter().map(|(_, pose)| *pose).collect();
            let mentions = mentions(&poses);
            for &(bone, channel) in mentions.keys() {
                let Some(track) = self.drive(bone, channel, name.span, Origin::Posed) else {
                    continue;
                };
                let needed = self.needed_keys(&mentions, (bone, channel), keys.len());
                let keys = needed.into_iter().map(|index| &keys[index]).map(|(key, pose)| Key {
                    time: key.time,
                    value: self.value_in(pose, bone, channel),
                    ease: key.ease.clone(),
                });
                let built = smooth_keys(keys.collect(), Some(channel), looping);
                self.set_curve(track, built, Some(channel), looping);
            }
        }
    }

    /// Which of `count` keys shape a channel. Between those that set it, it rests at its own value,
    /// and only the two ends of each rest matter.
    fn needed_keys(
        &self,
        mentions: &Mentions,
        (bone, channel): (BoneId, Channel),
        count: usize,
    ) -> BTreeSet<usize> {
        // Between its keys, a rotation may be spelled with other angles than at them.
        let is_respelled =
            channel == Channel::Orient && self.own_values.contains_key(&(bone, channel));
        if count <= FEW_KEYS || is_respelled {
            return (0..count).collect();
        }
        let whole = matches!(channel, Channel::RotatePart(_)).then_some(Channel::Rotate);
        let setting =
            [channel].into_iter().chain(whole).filter_map(|channel| mentions.get(&(bone, channel)));
        let beside =
            setting.flatten().flat_map(|&index| index.saturating_sub(1)..count.min(index + 2));
        beside.chain([0, count - 1]).collect()
    }

    fn value_in(&self, pose: &Pose, bone: BoneId, channel: Channel) -> Value {
        match (pose.get(&(bone, channel)), channel, pose.get(&(bone, Channel::Rotate))) {
            (Some(given), ..) => given.value,
            // Another pose keys this part alone, and its track would hide this pose's `rotate`.
            (None, Channel::RotatePart(axis), Some(rotate)) => {
                Value::number(rotate.value.part(axis.index()))
            }
            _ => self.own_value(bone, channel),
        }
    }

    fn pose(&mut self, lines: &[&PoseLine]) -> Pose {
        let mut pose = Pose::new();
        for (name, value) in lines.iter().flat_map(|line| &line.channels) {
            let Some((bone, channel)) = self.posed_channel(name) else { continue };
            if self.problems.note(check_value(channel, value)).is_some()
                && let Some(earlier) = pose.insert((bone, channel), *value)
            {
                let error = Diagnostic::error(format!("this pose sets `{}` twice", name.value));
                self.problems.push(
                    error
                        .at(value.span)
                        .label(earlier.span, "first set here")
                        .help("remove one of them"),
                );
            }
        }
        pose
    }

    fn posed_channel(&mut self, name: &Name) -> Option<(BoneId, Channel)> {
        if let Some(found) = self.channel_named(&name.value) {
            return self.problems.note(found.map_err(|error| error.at(name.span)));
        }
        let bone = name.value.split('.').next().unwrap_or_default();
        if self.find_bone(&name.span.holding(bone.to_owned())).is_some() {
            let error = Diagnostic::error(format!("say which channel of `{bone}` the pose sets"))
                .at(name.span);
            self.problems.push(error.help(format!("for example `{bone}.angle`")));
        }
        None
    }
}
