//! POSE.

use crate::diagnostic::Diagnostic;
use crate::math::Value;
use crate::script::spec::{
    Defines, FieldInfo, Line, NameKind, NoteRule, StatementInfo, StatementSpec, ValueKind,
    split_pairs,
};
use crate::script::syntax::{Name, evaluate_indices, value};
use crate::source::Spanned;

pub const POSE: StatementSpec<PoseLine> = StatementSpec {
    info: StatementInfo {
        keyword: "POSE",
        summary: "Names a set of channel values.",
        example: "POSE:name:Arm.angle=30",
        fields: &[
            FieldInfo::new("name", ValueKind::NewName, "The pose's name."),
            FieldInfo::new("channel", ValueKind::Bone, "A `Bone.channel=value`.")
                .paired_with(ValueKind::Expression)
                .repeated(),
        ],
        notes: NoteRule::ORIGINAL,
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: Some(Defines { kind: NameKind::Pose, name: |line| &line.name }),
};

#[derive(Debug)]
pub struct PoseLine {
    pub name: Name,
    /// Each channel's full name, with its value in this pose.
    pub channels: Vec<(Name, Spanned<Value>)>,
}

fn parse(line: &Line<'_>) -> Result<PoseLine, Diagnostic> {
    let (name, fields) = line.name_and_fields()?;
    let mut channels = Vec::new();
    for (channel, given) in split_pairs(&fields)? {
        channels.push((evaluate_indices(channel)?, given.spanned(value)?));
    }
    Ok(PoseLine { name, channels })
}
