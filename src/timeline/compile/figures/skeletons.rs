//! Adds the bones of a recording or a model to the graph.

use crate::diagnostic::Problems;
use crate::rig::{Bone, BoneId};
use crate::script::Name;
use crate::skeleton::Joint;
use crate::timeline::bone_sources::Recorded;
use crate::timeline::compile::builder::GraphBuilder;
use crate::timeline::pose_source::PoseSource;

/// Adds a bone with the figure's `name`, which carries it, and returns that bone. A bone for each
/// of `joints` follows it in order, and `source` moves those.
///
/// `rest_lengths` are the lengths at which the mannequin draws the joints' bones.
pub fn add_skeleton(
    name: &Name,
    joints: &[Joint],
    rest_lengths: &[f64],
    source: PoseSource,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<BoneId> {
    let carrier = Bone { head: None, ..Bone::plain(name.value.clone(), None) };
    let carrier = builder.add_bone(carrier, name.span, Some(Recorded::Carrier), problems)?;
    let rest = source.rest_pose();
    let clip = builder.graph.clips.push(source);

    for (index, joint) in joints.iter().enumerate() {
        let parent = joint.parent.map_or(carrier, |parent| carrier + 1 + parent);
        let mut bone = Bone::plain(format!("{}.{}", name.value, joint.name), Some(parent));
        bone.axis = rest.joints[index].tail.normalize_or(bone.axis);
        let recorded = Recorded::Joint { clip, joint: index, rest_length: rest_lengths[index] };
        builder.add_bone(bone, name.span, Some(recorded), problems);
    }
    Some(carrier)
}
