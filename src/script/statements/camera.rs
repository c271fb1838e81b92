//! CAMERA.

use super::scene_override::{NUMBER, OverrideLine, OverrideTarget, VECTOR, take_values};
use crate::diagnostic::Diagnostic;
use crate::script::spec::{
    FieldLayout, Line, OptionSpec, StatementInfo, StatementSpec, ValueKind, ValueSpec,
};
use crate::script::syntax::{Name, evaluate_indices};

pub const CAMERA: StatementSpec<OverrideLine> = StatementSpec {
    info: StatementInfo {
        keyword: "CAMERA",
        summary: "Moves the scene's camera, with no edit to the scene.",
        example: "CAMERA:orbit=360 * time / 6",
        layout: FieldLayout::NoName,
        options: &[
            &OptionSpec::new("location", VECTOR, "Where it stands."),
            &OptionSpec::new("look_at", VECTOR, "The point that it looks at."),
            &OptionSpec::new("angle", NUMBER, "Its field of view, in degrees."),
            &OptionSpec::new("roll", NUMBER, "Its turn about its line of sight, in degrees."),
            &OptionSpec::new("focus", VECTOR, "The point that is in focus."),
            &OptionSpec::new("aperture", NUMBER, "How much it blurs what is out of focus."),
            &OptionSpec::new("orbit", NUMBER, "How far it circles, in degrees."),
            &OptionSpec::new("tilt", NUMBER, "How far it swings upward, in degrees."),
            &OptionSpec::new("dolly", NUMBER, "The factor on its distance."),
            &OptionSpec::new("around", VECTOR, "The centre of `orbit`, `tilt` and `dolly`."),
            &MODEL,
        ],
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: None,
};

const MODEL: OptionSpec<Name> = OptionSpec::new(
    "model",
    ValueSpec::new(ValueKind::Figure, "a model's name", "Hero", evaluate_indices),
    "Looks through that model's own camera.",
);

fn parse(line: &Line<'_>) -> Result<OverrideLine, Diagnostic> {
    let mut options = line.options(&line.fields()?)?;
    Ok(OverrideLine {
        target: line.span().holding(OverrideTarget::Camera),
        values: take_values(&mut options),
        bone: options.take(&MODEL),
    })
}
