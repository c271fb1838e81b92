//! CAMERA.

use glam::DVec3;

use super::scene_override::{
    CameraSetting, Lights, NUMBER, OverrideLine, OverrideTarget, VECTOR, take_values,
};
use crate::diagnostic::Diagnostic;
use crate::script::spec::{
    FieldLayout, Line, OptionSpec, StatementInfo, StatementSpec, ValueKind, ValueSpec, values,
};
use crate::script::syntax::{Field, Name, evaluate_indices, number_in, object_name, value};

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
            &FIT,
            &MARGIN,
            &INSIDE,
            &UP,
            &LIGHTS,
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

const FIT: OptionSpec<CameraSetting> = OptionSpec::new(
    "fit",
    ValueSpec::new(ValueKind::SceneObject, "an object, or no value", "Chair", fit),
    "Keeps all of the subject, or of that object, in view through the whole move.",
);
const MARGIN: OptionSpec<CameraSetting> = OptionSpec::new(
    "margin",
    ValueSpec::new(ValueKind::Expression, MARGINS, "0.2", margin),
    "The share of the image's width and height that `fit` leaves empty.",
);
const INSIDE: OptionSpec<CameraSetting> = OptionSpec::new(
    "inside",
    ValueSpec::new(ValueKind::Choice(|| INSIDE_WORDS.to_vec()), "a choice", "stay", inside),
    "What `fit` does in a room or a landscape. `stay` keeps the scene's own distance and lights.",
);
const UP: OptionSpec<CameraSetting> = OptionSpec::new(
    "up",
    ValueSpec::new(ValueKind::Expression, DIRECTION, "z", up),
    "The axis of the orbit.",
);
const LIGHTS: OptionSpec<CameraSetting> = OptionSpec::new(
    "lights",
    ValueSpec::new(ValueKind::Choice(lights_words), "a choice", "follow", lights),
    "`follow` carries the lamps round with the camera, and `fill` adds soft ones for the dark sides.",
);

const MARGINS: &str = "a number from 0 to 0.99";
const DIRECTION: &str = "a direction, such as `z` or `-y`";
const INSIDE_WORDS: [&str; 2] = ["leave", "stay"];

fn parse(line: &Line<'_>) -> Result<OverrideLine, Diagnostic> {
    let mut options = line.options(&line.fields()?)?;
    let mut settings = Vec::new();
    for given in options.take_all_of_type() {
        settings.push((given.key_span.holding(given.info.name), given.value.value));
    }
    Ok(OverrideLine {
        target: line.span().holding(OverrideTarget::Camera),
        values: take_values(&mut options),
        bone: options.take(&MODEL),
        settings,
    })
}

fn fit(field: Field<'_>) -> Result<CameraSetting, Diagnostic> {
    if field.is_empty() || field.text == "subject" {
        return Ok(CameraSetting::Fit(None));
    }
    Ok(CameraSetting::Fit(Some(field.spanned(object_name)?)))
}

fn margin(field: Field<'_>) -> Result<CameraSetting, Diagnostic> {
    Ok(CameraSetting::Margin(number_in(field, 0.0..=0.99, MARGINS)?))
}

fn inside(field: Field<'_>) -> Result<CameraSetting, Diagnostic> {
    Ok(CameraSetting::StaysInside(values::is_second_choice(field, INSIDE_WORDS)?))
}

fn up(field: Field<'_>) -> Result<CameraSetting, Diagnostic> {
    if let &[x, y, z] = value(field)?.parts()
        && let Some(axis) = DVec3::new(x, y, z).try_normalize()
    {
        return Ok(CameraSetting::Up(axis));
    }
    Err(field.expected(DIRECTION))
}

fn lights(field: Field<'_>) -> Result<CameraSetting, Diagnostic> {
    match Lights::from_word(field.text) {
        Some(lights) => Ok(CameraSetting::Lights(lights)),
        None => Err(field.expected("`follow`, `fill` or `fixed`")),
    }
}

fn lights_words() -> Vec<&'static str> {
    Lights::ALL.map(Lights::word).to_vec()
}
