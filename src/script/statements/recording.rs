//! The options that say how to read and play a recording. MOTION and PLAY share them, and MODEL
//! shares those about size and axes.

use crate::diagnostic::Diagnostic;
use crate::motion::{ReadOptions, Smoothing};
use crate::script::spec::{
    AnyOption, Conflict, GivenOptions, OptionSpec, ValueKind, ValueSpec, values,
};
use crate::script::syntax::{Field, number_in, seconds};
use crate::source::Spanned;

const SIZE: Conflict = Conflict::keep_one("`scale` and `height` both set the size");

pub const SCALE: OptionSpec<f64> =
    OptionSpec::new("scale", values::POSITIVE, "The factor on the file's lengths.")
        .with_conflict(SIZE);
pub const HEIGHT: OptionSpec<f64> =
    OptionSpec::new("height", values::POSITIVE, "The height that the figure is scaled to.")
        .with_conflict(SIZE);
pub const FPS: OptionSpec<f64> =
    OptionSpec::new("fps", values::POSITIVE, "Rows a second, in place of the file's own rate.");
pub const UP: OptionSpec<bool> =
    OptionSpec::new("up", IS_Z, "The axis that is upward in the file.");
pub const AXES: OptionSpec<bool> =
    OptionSpec::new("axes", IS_RAW, "With `raw`, keeps the file's right-handed axes.");

pub const BODY: OptionSpec<u32> =
    OptionSpec::new("body", values::COUNT, "Which of a Kinect recording's bodies to play.");
pub const TIME: OptionSpec<String> =
    OptionSpec::new("time", COLUMN, "The column of a Kinect recording that holds its times.");
pub const SEATED: OptionSpec<()> =
    OptionSpec::new("seated", values::FLAG, "Says that Kinect tracked only the upper body.");
pub const SMOOTH: OptionSpec<()> =
    OptionSpec::new("smooth", values::FLAG, "Filters the noise from a Kinect recording.");
pub const SMOOTHING: OptionSpec<f64> =
    OptionSpec::new("smoothing", SHARE, "How strongly the filter smooths.");
pub const CORRECTION: OptionSpec<f64> =
    OptionSpec::new("correction", SHARE, "How quickly the filter follows a change of speed.");
pub const PREDICTION: OptionSpec<f64> =
    OptionSpec::new("prediction", AMOUNT, "How many rows the filter looks ahead.");
pub const JITTER: OptionSpec<f64> =
    OptionSpec::new("jitter", AMOUNT, "The radius within which the filter damps a movement.");
pub const DEVIATION: OptionSpec<f64> =
    OptionSpec::new("deviation", AMOUNT, "How far the filter may stray from the recording.");

pub const FROM: OptionSpec<ClipPoint> =
    OptionSpec::new("from", CLIP_POINT, "Where in the clip to start.");
pub const TO: OptionSpec<ClipPoint> =
    OptionSpec::new("to", CLIP_POINT, "Where in the clip to stop.");
pub const SPEED: OptionSpec<f64> =
    OptionSpec::new("speed", values::POSITIVE, "How many times as fast the clip plays.");

/// The options that make up [`RecordingOptions`].
const FILE_OPTIONS: &[&dyn AnyOption] = &[
    &SCALE,
    &HEIGHT,
    &FPS,
    &UP,
    &AXES,
    &BODY,
    &TIME,
    &SEATED,
    &SMOOTH,
    &SMOOTHING,
    &CORRECTION,
    &PREDICTION,
    &JITTER,
    &DEVIATION,
];

const UP_AXES: [&str; 2] = ["y", "z"];
const AXIS_CONVENTIONS: [&str; 2] = ["pov", "raw"];

const IS_Z: ValueSpec<bool> =
    ValueSpec::new(ValueKind::Choice(|| UP_AXES.to_vec()), "`y` or `z`", "z", |field| {
        values::is_second_choice(field, UP_AXES)
    });
const IS_RAW: ValueSpec<bool> = ValueSpec::new(
    ValueKind::Choice(|| AXIS_CONVENTIONS.to_vec()),
    "`pov` or `raw`",
    "raw",
    |field| values::is_second_choice(field, AXIS_CONVENTIONS),
);
const COLUMN: ValueSpec<String> =
    ValueSpec::new(ValueKind::Verbatim, "a column's header or number", "Timestamp", column);
const SHARE: ValueSpec<f64> =
    ValueSpec::new(ValueKind::Expression, "a number from 0 to 1", "0.7", |field| {
        number_in(field, 0.0..=1.0, "a number from 0 to 1")
    });
const AMOUNT: ValueSpec<f64> =
    ValueSpec::new(ValueKind::Expression, "a number from 0 to 1000", "0.1", |field| {
        number_in(field, 0.0..=1000.0, "a number from 0 to 1000")
    });
const CLIP_POINT: ValueSpec<ClipPoint> =
    ValueSpec::new(ValueKind::Expression, "a row from 1, seconds or `end`", "2.5s", clip_point);

/// How to read a BVH or Kinect file, and how to bring it into the scene's units and axes.
#[derive(Clone, Debug, Default)]
pub struct RecordingOptions {
    /// The options that apply while the file is read.
    pub reading: ReadOptions,
    /// The factor on every length. It is never given together with `height`.
    pub scale: Option<f64>,
    /// The height that the figure is scaled to.
    pub height: Option<Spanned<f64>>,
    /// The rows in a second, in place of the file's own rate.
    pub fps: Option<f64>,
    /// Whether the file has z upward, if `up=` says.
    pub z_up: Option<bool>,
    /// Whether the file's axes are kept, and not made left-handed.
    pub raw_axes: bool,
    /// The name of each of these options that the line gives, in the order written.
    pub written: Vec<Spanned<String>>,
}

impl RecordingOptions {
    pub(super) fn take_from(options: &mut GivenOptions) -> Self {
        let written = options.names_among(FILE_OPTIONS);
        let fps = options.take(&FPS);
        let reading = ReadOptions {
            body: options.take(&BODY).map(|body| body as usize),
            seated: options.take_flag(&SEATED),
            smoothing: take_smoothing(options),
            time: options.take(&TIME),
            has_rate: fps.is_some(),
        };
        Self {
            reading,
            scale: options.take(&SCALE),
            height: options.take_spanned(&HEIGHT),
            fps,
            z_up: options.take(&UP),
            raw_axes: options.take(&AXES).unwrap_or(false),
            written,
        }
    }
}

/// Takes the settings of the filter. Any one of them turns it on, as `smooth` does.
fn take_smoothing(options: &mut GivenOptions) -> Option<Smoothing> {
    let mut is_on = options.take_flag(&SMOOTH);
    let mut filter = Smoothing::default();
    for (option, setting) in [
        (&SMOOTHING, &mut filter.smoothing),
        (&CORRECTION, &mut filter.correction),
        (&PREDICTION, &mut filter.prediction),
        (&JITTER, &mut filter.jitter),
        (&DEVIATION, &mut filter.deviation),
    ] {
        if let Some(value) = options.take(option) {
            *setting = value;
            is_on = true;
        }
    }
    if is_on { Some(filter) } else { None }
}

/// A moment within a clip.
#[derive(Clone, Copy, Debug)]
pub enum ClipPoint {
    /// A row, counted from 1.
    Row(f64),
    Seconds(f64),
    End,
}

fn clip_point(field: Field<'_>) -> Result<ClipPoint, Diagnostic> {
    if let Some(seconds) = seconds(field) {
        return number_in(seconds, 0.0..=f64::INFINITY, "seconds from 0").map(ClipPoint::Seconds);
    }
    if field.text == "end" {
        return Ok(ClipPoint::End);
    }
    number_in(field, 1.0..=f64::INFINITY, "a row from 1").map(ClipPoint::Row)
}

fn column(field: Field<'_>) -> Result<String, Diagnostic> {
    if field.is_empty() {
        return Err(field.expected("a column's header or number"));
    }
    Ok(field.unquoted().to_owned())
}
