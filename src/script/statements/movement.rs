//! MOVE.

use super::scene_override::{
    NUMBER, NUMBER_OR_VECTOR, OverrideLine, OverrideTarget, VECTOR, take_values,
};
use crate::diagnostic::Diagnostic;
use crate::script::spec::{
    FieldInfo, FieldLayout, Line, OptionSpec, StatementInfo, StatementSpec, ValueKind, ValueSpec,
    values,
};
use crate::script::syntax::{Field, Name, evaluate_indices, object_name};

pub const MOVE: StatementSpec<OverrideLine> = StatementSpec {
    info: StatementInfo {
        keyword: "MOVE",
        summary: "Moves an object or a light of the scene, by its name or its line.",
        example: "MOVE:Name:translate=<0, time, 0>",
        layout: FieldLayout::NoName,
        fields: &[FieldInfo::new(
            "object",
            ValueKind::SceneObject,
            "A declared name, `@line` or `file@line`.",
        )],
        options: &[
            &OptionSpec::new("translate", VECTOR, "How far it moves."),
            &OptionSpec::new("rotate", VECTOR, "Its turns about x, y and z, in degrees."),
            &OptionSpec::new("scale", NUMBER_OR_VECTOR, "The factor on its size."),
            &OptionSpec::new("pivot", VECTOR, "The point that it turns and grows about."),
            &OptionSpec::new("visible", NUMBER, "Shows it only while this is above 0."),
            &BONE,
        ],
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: None,
};

const BONE: OptionSpec<Name> =
    OptionSpec::new("bone", ValueSpec { parse: bone, ..values::BONE }, "A bone that carries it.");

fn parse(line: &Line<'_>) -> Result<OverrideLine, Diagnostic> {
    let fields = line.fields()?;
    let object = object_name(fields[0])?;
    if fields.len() == 1 {
        return Err(line.shape_error("MOVE needs at least one option"));
    }

    let mut options = line.options(&fields[1..])?;
    Ok(OverrideLine {
        target: fields[0].span().holding(OverrideTarget::Object(object)),
        values: take_values(&mut options),
        bone: options.take(&BONE),
        settings: Vec::new(),
    })
}

fn bone(field: Field<'_>) -> Result<Name, Diagnostic> {
    if field.is_empty() {
        return Err(field.expected("a bone's name"));
    }
    evaluate_indices(field)
}
