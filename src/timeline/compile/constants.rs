//! CONST and MARK, and the values on BONE lines: adds the tracks that never change.

use std::collections::HashSet;

use super::bone_tree::BoneTree;
use super::builder::GraphBuilder;
use super::channels::BoneChannel;
use crate::diagnostic::Problems;
use crate::rig::Channel;
use crate::script::Script;
use crate::timeline::{Graph, TrackOrigin};

/// Adds a track for each CONST, and notes each MARK.
///
/// The parser has already put their values into the script's lines. A CONST becomes a track so that
/// the template can use it too.
pub fn add_constants(script: &Script, builder: &mut GraphBuilder, problems: &mut Problems) {
    for line in script.constant_lines() {
        let name = &line.name;
        let value = script.constants.value(&name.value).unwrap_or(line.value);
        if line.is_mark {
            if builder.names.claim(name, problems) {
                builder.graph.marks.push((name.value.clone(), value.part(0)));
            }
        } else if let Some(track) = builder.add_named_track(name, TrackOrigin::Constant, problems) {
            builder.set_constant(track, value);
        }
    }
}

/// Gives a constant track to each channel that has none, if its BONE line or `--set` gives it a
/// value.
pub fn add_undriven_channels(
    tree: &BoneTree,
    set_channels: &HashSet<BoneChannel>,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    for bone in builder.graph.bones.indices() {
        let span = builder.graph.bones[bone].span;
        let rotate = BoneChannel { bone, channel: Channel::Rotate };
        let is_rotate_replaced =
            is_driven(&builder.graph, rotate) || set_channels.contains(&rotate);

        for channel in Channel::ALL {
            let target = BoneChannel { bone, channel };
            // A new value for all of `rotate` replaces the parts that the BONE line gives.
            let is_replaced = is_rotate_replaced && matches!(channel, Channel::RotatePart(_));
            let is_written = tree.written_value(bone, channel).is_some() && !is_replaced;
            if is_driven(&builder.graph, target) || !(is_written || set_channels.contains(&target))
            {
                continue;
            }
            if let Some(track) =
                builder.add_channel_track(target, span, TrackOrigin::BoneOption, problems)
            {
                builder.set_constant(track, tree.undriven_value(bone, channel));
            }
        }
    }
}

fn is_driven(graph: &Graph, target: BoneChannel) -> bool {
    graph.bones[target.bone].track(target.channel).is_some()
}
