//! RETARGET.

use crate::diagnostic::Diagnostic;
use crate::formula::Expression;
use crate::script::spec::{
    FieldInfo, FieldLayout, Line, NoteRule, OptionSpec, StatementInfo, StatementSpec, ValueKind,
    split_pairs, values,
};
use crate::script::syntax::{Name, evaluate_indices};

pub const RETARGET: StatementSpec<RetargetLine> = StatementSpec {
    info: StatementInfo {
        keyword: "RETARGET",
        summary: "Has your own bones follow a recording's joints.",
        example: "RETARGET:Clip:MyBone=Joint",
        layout: FieldLayout::DottedName,
        fields: &[
            FieldInfo::new(
                "figure",
                ValueKind::Figure,
                "The recording, or the figure that plays it.",
            ),
            FieldInfo::new("pair", ValueKind::Bone, "A `MyBone=Joint`.")
                .paired_with(ValueKind::Joint)
                .repeated(),
        ],
        options: &[&WEIGHT],
        notes: NoteRule::ORIGINAL,
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: None,
};

const WEIGHT: OptionSpec<Expression> = OptionSpec::new(
    "weight",
    values::EXPRESSION,
    "Blends from the keyed pose at 0 to the recording at 1.",
);

#[derive(Debug)]
pub struct RetargetLine {
    /// The MOTION to follow, or the figure whose clips are mapped.
    pub clip: Name,
    /// Each of the script's bones, with the joint that drives it.
    pub pairs: Vec<(Name, Name)>,
    pub weight: Option<Expression>,
}

fn parse(line: &Line<'_>) -> Result<RetargetLine, Diagnostic> {
    let (clip, fields) = line.name_and_fields()?;
    if fields.is_empty() {
        return Err(line.shape_error("RETARGET needs at least one bone"));
    }

    // Any key but that of the one option is a bone's name.
    let mut retarget = RetargetLine { clip, pairs: Vec::new(), weight: None };
    for (key, value) in split_pairs(&fields)? {
        if key.text == WEIGHT.info.name {
            retarget.weight = Some((WEIGHT.parse)(value)?);
        } else if value.is_empty() {
            return Err(key.expected("`MyBone=Joint`"));
        } else {
            retarget.pairs.push((evaluate_indices(key)?, evaluate_indices(value)?));
        }
    }
    Ok(retarget)
}
