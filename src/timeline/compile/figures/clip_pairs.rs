//! The RETARGET lines that pair a figure's joints with those of the clips that it plays.

use std::collections::HashSet;

use crate::diagnostic::{Diagnostic, Problems};
use crate::script::{Name, RetargetLine, Script};
use crate::skeleton::Skeleton;
use crate::skeleton::retarget::JointPair;
use crate::source::Span;
use crate::timeline::{Entity, Graph};

/// Whether a RETARGET line is about the clips that its figure plays. Otherwise it makes some of the
/// script's bones follow that figure.
pub fn is_about_clips(line: &RetargetLine, script: &Script, graph: &Graph) -> bool {
    let plays_clips = script.plays().any(|play| play.figure.value == line.clip.value);
    let pairs_script_bones = line.pairs.iter().any(|(target, _)| is_script_bone(target, graph));
    plays_clips && (is_script_bone(&line.clip, graph) || !pairs_script_bones)
}

/// Whether `name` is that of a BONE line.
fn is_script_bone(name: &Name, graph: &Graph) -> bool {
    match graph.names.get(&name.value) {
        Some(&Entity::Bone(bone)) => graph.bones[bone].recorded.is_none(),
        _ => false,
    }
}

/// The joint that `name` names, with or without the name of its `figure` before it.
pub fn joint_named(skeleton: &Skeleton, figure: &str, name: &str) -> Option<usize> {
    let bare = name.strip_prefix(figure).and_then(|rest| rest.strip_prefix('.')).unwrap_or(name);
    skeleton.joint_named(bare)
}

/// The pairs that a script gives for one figure. Each applies to every clip that has its joint.
pub struct ClipPairs<'a> {
    figure: &'a str,
    pairs: Vec<WrittenPair<'a>>,
}

struct WrittenPair<'a> {
    target: &'a Name,
    source: &'a Name,
    is_used: bool,
}

impl<'a> ClipPairs<'a> {
    pub fn new(figure: &'a str, script: &'a Script, graph: &Graph) -> Self {
        let mut pairs = Vec::new();
        for line in script.retargets() {
            if line.clip.value == figure && is_about_clips(line, script, graph) {
                for (target, source) in &line.pairs {
                    pairs.push(WrittenPair { target, source, is_used: false });
                }
            }
        }
        Self { figure, pairs }
    }

    /// The pairs that apply between the figure's skeleton and that of one clip.
    pub fn resolve(&mut self, figure: &Skeleton, clip: &Skeleton) -> Vec<JointPair> {
        let mut resolved = Vec::new();
        for pair in &mut self.pairs {
            if let Some(target) = joint_named(figure, self.figure, &pair.target.value)
                && let Some(source) = joint_named(clip, self.figure, &pair.source.value)
            {
                pair.is_used = true;
                resolved.push(JointPair { target, source });
            }
        }
        resolved
    }

    /// Reports each pair that has applied to no clip.
    pub fn report_unused(&self, problems: &mut Problems) {
        // A pair inside a FOR is unrolled into several, which share one place. One use is enough.
        let used: HashSet<Span> =
            self.pairs.iter().filter(|pair| pair.is_used).map(|pair| pair.target.span).collect();
        for pair in self.pairs.iter().filter(|pair| !used.contains(&pair.target.span)) {
            let figure = self.figure;
            let message = format!(
                "this does not pair a joint of `{figure}` with one of a clip that it plays"
            );
            let error = Diagnostic::error(message)
                .at(pair.target.span.to(pair.source.span))
                .help("each pair is `MyJoint=Joint`; `kf inspect` lists a file's joints");
            problems.push(error);
        }
    }
}
