//! CAMERA, MOVE and REPLACE: makes a track of each of their expressions.

use super::builder::GraphBuilder;
use super::figures::find_lens;
use crate::diagnostic::Problems;
use crate::rig::BoneId;
use crate::script::{OverrideLine, OverrideTarget, Script};
use crate::source::Spanned;
use crate::timeline::TrackId;

/// What one CAMERA, MOVE or REPLACE line changes in the scene. Whatever failed to compile is left
/// out.
#[derive(Debug)]
pub struct SceneOverride {
    pub target: Spanned<OverrideTarget>,
    /// Each option's name, with the track that gives its value.
    pub values: Vec<(Spanned<&'static str>, TrackId)>,
    /// The bone that the target moves with.
    pub bone: Option<Spanned<BoneId>>,
}

pub fn add_overrides(
    script: &Script,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Vec<SceneOverride> {
    script.overrides().map(|line| add_override(line, builder, problems)).collect()
}

fn add_override(
    line: &OverrideLine,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> SceneOverride {
    let prefix = track_name_prefix(&line.target.value);
    let mut values = Vec::new();
    for value in &line.values {
        let name = format!("{prefix}:{}", value.option.value);
        let track = builder.add_option_track(name, &value.expression, value.sizes, problems);
        if let Some(track) = track {
            values.push((value.option, track));
        }
    }

    let bone = find_bone(line, builder, problems);
    SceneOverride { target: line.target.clone(), values, bone }
}

/// How messages name a line's tracks, before the name of the option.
fn track_name_prefix(target: &OverrideTarget) -> String {
    match target {
        OverrideTarget::Camera => "CAMERA".into(),
        OverrideTarget::Object(object) => format!("MOVE:{object}"),
        OverrideTarget::Text { .. } => "REPLACE".into(),
    }
}

fn find_bone(
    line: &OverrideLine,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<Spanned<BoneId>> {
    let name = line.bone.as_ref()?;
    let bone = match line.target.value {
        OverrideTarget::Camera => find_lens(name, builder, problems)?,
        _ => builder.find_bone(name, problems)?,
    };
    Some(name.span.holding(bone))
}
