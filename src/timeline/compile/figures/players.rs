//! Makes a player for the figure that a PLAY line names: a MODEL, a MOTION or the script's bones.

use std::collections::HashMap;

use super::rest::RestPoses;
use crate::curve::Cycle;
use crate::diagnostic::{Diagnostic, Problems};
use crate::frames::Timing;
use crate::motion::Playback;
use crate::play::{BoundClip, ClipSource, PlayRequest, Player, figure_of_recording};
use crate::rig::BoneId;
use crate::skeleton::{Figure, Joint, Skeleton};
use crate::source::Span;

use crate::timeline::bone_sources::PlayedJoint;
use crate::timeline::compile::bone_tree::BoneTree;
use crate::timeline::compile::builder::GraphBuilder;
use crate::timeline::ids::ClipId;
use crate::timeline::pose_source::{PoseSource, RECORDING_NAME};

/// A figure that is ready to be given its clips.
pub struct NewPlayer {
    /// The bone that the PLAY lines name.
    pub root: BoneId,
    /// The source of poses that the player is to replace.
    pub clip: ClipId,
    pub player: Player,
    /// A MOTION's own recording, which is the first clip that it plays.
    pub own_recording: Option<PlayRequest>,
}

/// A player for the figure whose root is the bone `root`, which is named at `span`.
pub fn new_player(
    root: BoneId,
    span: Span,
    timing: &Timing,
    tree: &BoneTree,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<NewPlayer> {
    let graph = &builder.graph;
    if let Some(clip) = graph.clip_carried_by(root) {
        return Some(match &graph.clips[clip] {
            PoseSource::Played(player) => NewPlayer {
                root,
                clip,
                player: Player::new(player.figure.clone()),
                own_recording: None,
            },
            PoseSource::Recorded(playback) => NewPlayer {
                root,
                clip,
                player: Player::new(figure_of_recording(playback)),
                own_recording: Some(own_recording(playback, span, timing, problems)),
            },
        });
    }

    let is_unplayed = graph.subtree(root).iter().all(|&bone| graph.bones[bone].played.is_none());
    if graph.bones[root].recorded.is_none() && is_unplayed {
        return Some(player_of_script_bones(root, tree, builder));
    }
    let error = Diagnostic::error("this is part of another figure").at(span);
    problems.push(error.help("name the whole figure, and add `only=` and this bone"));
    None
}

/// The request that plays a MOTION's recording as its own line does.
fn own_recording(
    playback: &Playback,
    span: Span,
    timing: &Timing,
    problems: &mut Problems,
) -> PlayRequest {
    if let Some(looping) = playback.looping
        && (looping.cycle != Cycle::Offset || looping.times.is_some())
    {
        let warning =
            Diagnostic::warning("with a PLAY, this figure's LOOP travels on until the next clip")
                .at(span)
                .help("it acts as a plain `offset`; write other repeats as PLAY lines");
        problems.push(warning);
    }

    let rows_per_second = playback.rate * timing.script_fps;
    let in_seconds =
        Playback { start: 0.0, rate: rows_per_second, looping: None, ..playback.clone() };
    let source = ClipSource::Recording(in_seconds);
    PlayRequest {
        span,
        name: RECORDING_NAME.to_owned(),
        part: source.extent(),
        clip: BoundClip::own(source),
        start: Some(playback.start),
        seconds_per_frame: timing.script_fps.recip(),
        blend: 0.0,
        loops: playback.looping.is_some(),
        path: None,
        arrival: None,
        pose_count: None,
        joint_mask: None,
    }
}

/// Makes a figure of `root` and the script's bones below it, and has each follow its joint there.
fn player_of_script_bones(root: BoneId, tree: &BoneTree, builder: &mut GraphBuilder) -> NewPlayer {
    let rests = RestPoses::of_every_bone(tree, builder);
    let graph = &mut builder.graph;
    let clip = graph.clips.next_idx();

    let mut skeleton = Skeleton::default();
    let mut joint_of_bone: HashMap<BoneId, usize> = HashMap::new();
    for bone in graph.subtree(root) {
        let rigged = &mut graph.bones[bone];
        let parent = rigged.bone.parent.and_then(|parent| joint_of_bone.get(&parent).copied());
        // A recording or a model that hangs from these bones is a figure of its own, and so is all
        // that hangs from that.
        if rigged.recorded.is_some() || (parent.is_none() && bone != root) {
            continue;
        }
        let joint = skeleton.joints.len();
        let rest = rests.rigid_pose(bone);
        skeleton.push(Joint { name: rigged.bone.name.clone(), parent, is_bone: true }, rest);
        joint_of_bone.insert(bone, joint);
        rigged.played = Some(PlayedJoint { clip, joint, rest });
    }
    skeleton.add_end_joints();

    let figure = Figure::new(skeleton);
    graph.clips.push(PoseSource::Played(Player::new(figure.clone()).into()));
    NewPlayer { root, clip, player: Player::new(figure), own_recording: None }
}
