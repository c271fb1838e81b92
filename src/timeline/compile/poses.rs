//! POSE and POSEKEYS: makes one track for each channel that a sequence of poses sets.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::bone_tree::BoneTree;
use super::builder::{DeclaredTrack, GraphBuilder};
use super::channels::{BoneChannel, channel_named, check_value};
use super::curves::{CurveContext, TimedKey, smooth_curve, timed_keys};
use super::grouping::group_by_name;
use super::loops::Loops;
use crate::curve::Key;
use crate::diagnostic::{Diagnostic, Problems};
use crate::math::Value;
use crate::rig::Channel;
use crate::script::{Name, PoseLine, Script};
use crate::source::Spanned;
use crate::timeline::{Entity, TrackOrigin};

/// Up to this many keys, every channel's track has all of them, for plots to show.
const FEW_KEYS: usize = 100;

/// The values that the POSE lines of one name give.
type NamedPose = BTreeMap<BoneChannel, Spanned<Value>>;

pub fn add_pose_keys(
    script: &Script,
    context: &CurveContext<'_>,
    tree: &BoneTree,
    loops: &mut Loops<'_>,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    let mut poses = HashMap::new();
    for (name, lines) in group_by_name(script.poses(), |line| &line.name) {
        poses.insert(name.value.as_str(), read_pose(&lines, builder, problems));
    }

    for (name, lines) in group_by_name(script.pose_keys(), |line| &line.name) {
        let looping = loops.take(&name.value);
        if !builder.declare(name, Entity::PoseKeys, problems) {
            continue;
        }

        let mut sequence = PoseSequence::default();
        for key in timed_keys(&lines, context, problems) {
            match poses.get(key.value.value.as_str()) {
                Some(pose) => sequence.push(key, pose),
                None => {
                    builder.names.report_unknown("pose", key.value, poses.keys().copied(), problems)
                }
            }
        }

        for target in sequence.channels() {
            if let Some(id) =
                builder.add_channel_track(target, name.span, TrackOrigin::Posed, problems)
            {
                let track = DeclaredTrack { id, channel: Some(target.channel) };
                let built = smooth_curve(sequence.keys_of(target, tree), track.channel, looping);
                builder.set_curve(track, built, looping);
            }
        }
    }
}

fn read_pose(
    lines: &[&PoseLine],
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> NamedPose {
    let mut pose = NamedPose::new();
    for (name, value) in lines.iter().flat_map(|line| &line.channels) {
        let Some(target) = find_channel(name, builder, problems) else { continue };
        if let Err(error) = check_value(target.channel, value) {
            problems.push(error);
            continue;
        }
        if let Some(earlier) = pose.insert(target, *value) {
            let error = Diagnostic::error(format!("this pose sets `{}` twice", name.value))
                .at(value.span)
                .label(earlier.span, "first set here")
                .help("remove one of them");
            problems.push(error);
        }
    }
    pose
}

fn find_channel(
    name: &Name,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<BoneChannel> {
    if let Some(found) = channel_named(&builder.graph, &name.value) {
        return problems.note(found.map_err(|error| error.at(name.span)));
    }

    let bone = name.value.split('.').next().unwrap_or_default();
    builder.find_bone(&name.span.holding(bone.to_owned()), problems)?;
    let error = Diagnostic::error(format!("say which channel of `{bone}` the pose sets"))
        .at(name.span)
        .help(format!("for example `{bone}.angle`"));
    problems.push(error);
    None
}

/// The keys of one POSEKEYS, in order of time.
#[derive(Default)]
struct PoseSequence<'a> {
    keys: Vec<(TimedKey<'a, String>, &'a NamedPose)>,
    /// For each channel, the indices of the keys whose poses set it.
    setting_keys: BTreeMap<BoneChannel, Vec<usize>>,
}

impl<'a> PoseSequence<'a> {
    fn push(&mut self, key: TimedKey<'a, String>, pose: &'a NamedPose) {
        for &target in pose.keys() {
            self.setting_keys.entry(target).or_default().push(self.keys.len());
        }
        self.keys.push((key, pose));
    }

    /// The channels that any of its poses sets.
    fn channels(&self) -> impl Iterator<Item = BoneChannel> {
        self.setting_keys.keys().copied()
    }

    /// The keys of one channel's track.
    fn keys_of(&self, target: BoneChannel, tree: &BoneTree) -> Vec<Key> {
        let mut keys = Vec::new();
        for index in self.shaping_keys(target, tree) {
            let (key, pose) = &self.keys[index];
            let value = value_in_pose(pose, target, tree);
            keys.push(Key { time: key.time, value, ease: key.ease.clone() });
        }
        keys
    }

    /// The indices of the keys that shape a channel's curve.
    ///
    /// Between the keys that set it, a channel rests at its undriven value, and only the two ends
    /// of each such rest matter. Leaving out the others keeps the tracks of a long sequence small.
    fn shaping_keys(&self, target: BoneChannel, tree: &BoneTree) -> BTreeSet<usize> {
        let count = self.keys.len();
        // Between two keys, a rotation may be written with other angles than it has at them.
        let may_change_form = target.channel == Channel::Orient
            && tree.written_value(target.bone, target.channel).is_some();
        if count <= FEW_KEYS || may_change_form {
            return (0..count).collect();
        }

        let mut channels = vec![target];
        if let Channel::RotatePart(_) = target.channel {
            channels.push(BoneChannel { channel: Channel::Rotate, ..target });
        }

        let mut indices = BTreeSet::from([0, count - 1]);
        for channel in channels {
            let Some(setting_keys) = self.setting_keys.get(&channel) else { continue };
            for &index in setting_keys {
                indices.extend(index.saturating_sub(1)..count.min(index + 2));
            }
        }
        indices
    }
}

fn value_in_pose(pose: &NamedPose, target: BoneChannel, tree: &BoneTree) -> Value {
    if let Some(given) = pose.get(&target) {
        return given.value;
    }
    // Another pose sets this part alone, and the part's track would hide this pose's `rotate`.
    if let Channel::RotatePart(axis) = target.channel
        && let Some(rotate) = pose.get(&BoneChannel { channel: Channel::Rotate, ..target })
    {
        return Value::number(rotate.value.part(axis.index()));
    }
    tree.undriven_value(target.bone, target.channel)
}
