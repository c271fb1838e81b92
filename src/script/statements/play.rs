//! PLAY.

use super::recording::{self, ClipPoint, RecordingOptions};
use crate::diagnostic::Diagnostic;
use crate::formula::Expression;
use crate::script::spec::{
    Conflict, Doubt, FieldInfo, FieldLayout, Line, NoteRule, OptionSpec, RefusedOption,
    StatementInfo, StatementSpec, ValueKind, ValueSpec, notes, values,
};
use crate::script::syntax::{Name, Time, evaluate_indices, split_file_name};
use crate::source::Spanned;

pub const PLAY: StatementSpec<PlayLine> = StatementSpec {
    info: StatementInfo {
        keyword: "PLAY",
        summary: "Plays a clip on a figure.",
        example: "PLAY:Hero:Walk:at=1s:blend=0.3s:loop",
        layout: FieldLayout::DottedName,
        fields: &[
            FieldInfo::new(
                "figure",
                ValueKind::Figure,
                "A MODEL, a MOTION, or the root of some bones.",
            ),
            FieldInfo::new("clip", ValueKind::Clip, "One of the model's clips, or a file."),
        ],
        options: &[
            &AT,
            &BLEND,
            &LOOP,
            &recording::FROM,
            &recording::TO,
            &recording::SPEED,
            &ALONG,
            &ARRIVE,
            &FACE,
            &ONLY,
            &CLIP,
            &recording::SCALE,
            &recording::HEIGHT,
            &recording::FPS,
            &recording::UP,
            &recording::AXES,
            &recording::BODY,
            &recording::TIME,
            &recording::SEATED,
            &recording::SMOOTH,
            &recording::SMOOTHING,
            &recording::CORRECTION,
            &recording::PREDICTION,
            &recording::JITTER,
            &recording::DEVIATION,
        ],
        refused_options: &[RefusedOption {
            name: "parent",
            message: "a clip has no `parent`",
            help: "give it on the figure's own MODEL, MOTION or BONE line",
        }],
        notes: NoteRule { doubt: Doubt::UnlessTight, ..NoteRule::ADDED },
        gives_length: true,
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: None,
};

const PART_OR_PATH: Conflict =
    Conflict { message: "a clip for `only` some bones cannot go `along` a path", help: None };

const AT: OptionSpec<Time> =
    OptionSpec::new("at", values::TIME, "When it starts. By default it follows the line before.")
        .with_alias("start")
        .with_conflict(Conflict::keep_one("`at` and `start` both say when it plays"));
const BLEND: OptionSpec<f64> =
    OptionSpec::new("blend", values::DURATION, "How long it takes to fade in.");
const LOOP: OptionSpec<()> =
    OptionSpec::new("loop", values::FLAG, "Repeats it, and adds up its travel.");
const ALONG: OptionSpec<Name> =
    OptionSpec::new("along", PATH, "A PATH to walk, at the clip's own pace.")
        .with_conflict(PART_OR_PATH);
const ARRIVE: OptionSpec<Time> = OptionSpec::new(
    "arrive",
    values::TIME,
    "When it reaches the end of its path, which sets its pace.",
);
const FACE: OptionSpec<Expression> = OptionSpec::new(
    "face",
    values::VECTOR_EXPRESSION,
    "A point that the figure turns toward through the blend.",
);
const ONLY: OptionSpec<Name> =
    OptionSpec::new("only", JOINT, "Plays it on this joint and those below.")
        .with_conflict(PART_OR_PATH);
const CLIP: OptionSpec<Name> =
    OptionSpec::new("clip", ANIMATION, "Chooses an animation within a glTF file.");

const PATH: ValueSpec<Name> =
    ValueSpec::new(ValueKind::Track, "a path's name", "Route", evaluate_indices);
const JOINT: ValueSpec<Name> =
    ValueSpec::new(ValueKind::Joint, "a joint's name", "Spine", evaluate_indices);
const ANIMATION: ValueSpec<Name> =
    ValueSpec::new(ValueKind::Verbatim, "a name, a number from 1 or `all`", "Run", |field| {
        Ok(field.to_unquoted())
    });

#[derive(Debug)]
pub struct PlayLine {
    pub figure: Name,
    /// One of the figure's own clips, or a file. Only the loader can tell which.
    pub source: Spanned<String>,
    /// The animation that `clip=` chooses within a glTF file.
    pub animation: Option<Name>,
    /// How to read the source, if it is a BVH or Kinect recording.
    pub recording: RecordingOptions,
    pub at: Option<Spanned<Time>>,
    /// How long the clip takes to fade in, in frames.
    pub blend: f64,
    pub loops: bool,
    pub from: Option<Spanned<ClipPoint>>,
    pub to: Option<Spanned<ClipPoint>>,
    pub speed: f64,
    pub along: Option<Name>,
    pub arrive: Option<Spanned<Time>>,
    pub face: Option<Expression>,
    pub only: Option<Name>,
    /// Whether the line could as well be a note, which it is taken for if there is no such figure.
    pub may_be_note: bool,
    /// Whether the line has options. If such a line is taken for a note, that deserves a warning.
    pub has_options: bool,
}

fn parse(line: &Line<'_>) -> Result<PlayLine, Diagnostic> {
    let (figure, fields) = line.name_and_fields()?;
    let Some((source, rest)) = split_file_name(&fields) else {
        return Err(line.shape_error("PLAY needs a clip"));
    };

    let mut options = line.options(rest)?;
    Ok(PlayLine {
        figure,
        source,
        animation: options.take(&CLIP),
        recording: RecordingOptions::take_from(&mut options),
        at: options.take_spanned(&AT),
        blend: options.take(&BLEND).unwrap_or(0.0),
        loops: options.take_flag(&LOOP),
        from: options.take_spanned(&recording::FROM),
        to: options.take_spanned(&recording::TO),
        speed: options.take(&recording::SPEED).unwrap_or(1.0),
        along: options.take(&ALONG),
        arrive: options.take_spanned(&ARRIVE),
        face: options.take(&FACE),
        only: options.take(&ONLY),
        may_be_note: notes::may_be_note(line),
        has_options: !rest.is_empty(),
    })
}
