//! The options that DATA has for a sound.

use crate::audio::{Feature, HIGHEST_FREQUENCY, LoudnessOptions};
use crate::diagnostic::Diagnostic;
use crate::script::spec::{AnyOption, GivenOptions, OptionSpec, ValueKind, ValueSpec};
use crate::script::syntax::{DEFAULT_FPS, Field, duration, number_in, range};
use crate::source::Spanned;
use crate::table::ColumnRef;

/// Without a release, a short sound between two frames would show on neither.
const USUAL_RELEASE: f64 = 0.15;

pub const BAND: OptionSpec<[f64; 2]> = OptionSpec::new(
    "band",
    ValueSpec::new(ValueKind::Expression, "a range in hertz", "40..160", band),
    "The frequencies that count toward a sound's loudness.",
);
pub const ATTACK: OptionSpec<f64> =
    OptionSpec::new("attack", SECONDS, "How long the loudness takes to rise; 0 by default.");
pub const RELEASE: OptionSpec<f64> =
    OptionSpec::new("release", SECONDS, "How long the loudness takes to fall; 0.15s by default.");
pub const BPM: OptionSpec<f64> = OptionSpec::new(
    "bpm",
    ValueSpec::new(ValueKind::Expression, "a number from 30 to 300", "120", bpm),
    "About how many beats the sound has in a minute.",
);

const SECONDS: ValueSpec<f64> =
    ValueSpec::new(ValueKind::Expression, "a length in frames or seconds", "6", seconds);

/// The feature of a sound that `value=` names, if it names one.
pub fn take_feature(
    values: &[Spanned<ColumnRef>],
    options: &mut GivenOptions,
) -> Result<Option<Feature>, Diagnostic> {
    let [Spanned { value: ColumnRef::Named(name), .. }] = values else { return Ok(None) };
    match name.as_str() {
        "loudness" => {
            refuse(&[&BPM], "beat", options)?;
            Ok(Some(Feature::Loudness(LoudnessOptions {
                band: options.take(&BAND).unwrap_or([0.0, HIGHEST_FREQUENCY]),
                attack: options.take(&ATTACK).unwrap_or(0.0),
                release: options.take(&RELEASE).unwrap_or(USUAL_RELEASE),
            })))
        }
        "beat" => {
            refuse(&[&BAND, &ATTACK, &RELEASE], "loudness", options)?;
            Ok(Some(Feature::Beat { bpm: options.take(&BPM) }))
        }
        _ => Ok(None),
    }
}

/// Refuses options that belong to the `other` feature.
fn refuse(
    unwanted: &[&dyn AnyOption],
    other: &str,
    options: &GivenOptions,
) -> Result<(), Diagnostic> {
    match options.names_among(unwanted).first() {
        Some(name) => Err(Diagnostic::error(format!("`{}` goes with `value={other}`", name.value))
            .at(name.span)
            .help("remove it")),
        None => Ok(()),
    }
}

fn band(field: Field<'_>) -> Result<[f64; 2], Diagnostic> {
    const HELP: &str = "give the lower frequency first, as in `band=40..160`";
    let [low, high] = range(field).map_err(|error| error.help(HELP))?;
    if low < 0.0 || low >= high.min(HIGHEST_FREQUENCY) {
        return Err(field
            .expected(&format!("a band between 0 and {HIGHEST_FREQUENCY} hertz"))
            .help(HELP));
    }
    Ok([low, high.min(HIGHEST_FREQUENCY)])
}

fn seconds(field: Field<'_>) -> Result<f64, Diagnostic> {
    Ok(duration(field)? / field.scope.fps().unwrap_or(DEFAULT_FPS))
}

fn bpm(field: Field<'_>) -> Result<f64, Diagnostic> {
    number_in(field, 30.0..=300.0, "from 30 to 300 beats a minute")
}
