//! ATTACH.

use crate::diagnostic::Diagnostic;
use crate::script::spec::{
    FieldInfo, FieldLayout, Line, OptionSpec, StatementInfo, StatementSpec, ValueKind, values,
};
use crate::script::syntax::{Name, Time};
use crate::source::Spanned;

pub const ATTACH: StatementSpec<AttachLine> = StatementSpec {
    info: StatementInfo {
        keyword: "ATTACH",
        summary: "Has one bone carry another for a time.",
        example: "ATTACH:Cup:to=Hand:from=2s:until=5s",
        layout: FieldLayout::DottedName,
        fields: &[FieldInfo::new("bone", ValueKind::Bone, "The bone that is carried.")],
        options: &[&TO, &FROM, &UNTIL, &SNAP],
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: None,
};

const TO: OptionSpec<Name> = OptionSpec::new("to", values::BONE, "The bone that carries it.");
const FROM: OptionSpec<Time> = OptionSpec::new("from", values::TIME, "When it is picked up.");
const UNTIL: OptionSpec<Time> = OptionSpec::new("until", values::TIME, "When it is let go.");
const SNAP: OptionSpec<()> =
    OptionSpec::new("snap", values::FLAG, "Moves it to its carrier when it is picked up.");

#[derive(Debug)]
pub struct AttachLine {
    pub bone: Name,
    pub carrier: Name,
    pub from: Option<Time>,
    pub until: Option<Spanned<Time>>,
    pub snaps: bool,
}

fn parse(line: &Line<'_>) -> Result<AttachLine, Diagnostic> {
    let (bone, fields) = line.name_and_fields()?;
    let mut options = line.options(&fields)?;
    let carrier = match options.take(&TO) {
        Some(carrier) if !carrier.value.is_empty() => carrier,
        _ => return Err(line.shape_error("ATTACH needs `to=` and a bone")),
    };
    Ok(AttachLine {
        bone,
        carrier,
        from: options.take(&FROM),
        until: options.take_spanned(&UNTIL),
        snaps: options.take_flag(&SNAP),
    })
}
