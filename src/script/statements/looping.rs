//! LOOP.

use crate::curve::{Cycle, Loop};
use crate::diagnostic::Diagnostic;
use crate::script::spec::{
    FieldInfo, Line, NoteRule, OptionSpec, StatementInfo, StatementSpec, ValueKind, values,
};
use crate::script::syntax::{Field, Name, evaluate_indices};

pub const LOOP: StatementSpec<LoopLine> = StatementSpec {
    info: StatementInfo {
        keyword: "LOOP",
        summary: "Plays a track or a recording again: repeat, pingpong or offset.",
        example: "LOOP:Name:repeat",
        fields: &[
            FieldInfo::new("name", ValueKind::Track, "The track or the recording."),
            FieldInfo::new(
                "kind",
                ValueKind::Choice(cycle_names),
                "How each cycle follows the last.",
            ),
        ],
        options: &[&TIMES],
        notes: NoteRule::ORIGINAL,
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: None,
};

const TIMES: OptionSpec<u32> =
    OptionSpec::new("times", values::COUNT, "How many periods play before the value holds.");

const CYCLES: [(&str, Cycle); 3] =
    [("repeat", Cycle::Repeat), ("pingpong", Cycle::PingPong), ("offset", Cycle::Offset)];

#[derive(Debug)]
pub struct LoopLine {
    pub name: Name,
    pub looping: Loop,
}

fn parse(line: &Line<'_>) -> Result<LoopLine, Diagnostic> {
    // It may name an ANIMATIONPOINT, whose brackets are only text in a script with no constants.
    let (written_name, fields) = line.unchecked_name_and_fields()?;
    let name = if line.scope().is_empty() {
        written_name.to_spanned()
    } else {
        evaluate_indices(written_name)?
    };
    let Some((&kind, rest)) = fields.split_first() else {
        return Err(line.shape_error("LOOP needs repeat, pingpong or offset"));
    };

    let cycle = cycle(kind)?;
    let times = line.options(rest)?.take(&TIMES);
    Ok(LoopLine { name, looping: Loop { cycle, times } })
}

fn cycle(field: Field<'_>) -> Result<Cycle, Diagnostic> {
    match CYCLES.iter().find(|(name, _)| *name == field.text) {
        Some(&(_, cycle)) => Ok(cycle),
        None => Err(field.unknown("kind of loop", &cycle_names())),
    }
}

fn cycle_names() -> Vec<&'static str> {
    CYCLES.iter().map(|&(name, _)| name).collect()
}
