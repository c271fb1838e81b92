//! MOTION.

use super::recording::{self, ClipPoint, RecordingOptions};
use crate::diagnostic::Diagnostic;
use crate::script::spec::{
    Defines, FieldInfo, Line, NameKind, NoteRule, OptionSpec, StatementInfo, StatementSpec,
    ValueKind, values,
};
use crate::script::syntax::{Name, Time, split_file_name};
use crate::source::Spanned;

pub const MOTION: StatementSpec<MotionLine> = StatementSpec {
    info: StatementInfo {
        keyword: "MOTION",
        summary: "A BVH or Kinect recording, as a skeleton.",
        example: "MOTION:Name:walk.bvh",
        fields: &[
            FieldInfo::new("name", ValueKind::NewName, "The figure's name."),
            FieldInfo::new("file", ValueKind::File, "The recording."),
        ],
        options: &[
            &recording::SCALE,
            &recording::HEIGHT,
            &START,
            &recording::FROM,
            &recording::TO,
            &recording::SPEED,
            &recording::FPS,
            &recording::UP,
            &PARENT,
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
        notes: NoteRule::ORIGINAL,
        gives_length: true,
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: Some(Defines { kind: NameKind::Bone, name: |line| &line.name }),
};

const START: OptionSpec<Time> =
    OptionSpec::new("start", values::TIME, "When it starts to play; frame 1 by default.");
const PARENT: OptionSpec<Name> =
    OptionSpec::new("parent", values::BONE, "A bone that carries the figure.");

#[derive(Debug)]
pub struct MotionLine {
    pub name: Name,
    pub file: Spanned<String>,
    pub recording: RecordingOptions,
    pub start: Option<Spanned<Time>>,
    pub from: Option<Spanned<ClipPoint>>,
    pub to: Option<Spanned<ClipPoint>>,
    pub speed: f64,
    pub parent: Option<Name>,
}

fn parse(line: &Line<'_>) -> Result<MotionLine, Diagnostic> {
    let (name, fields) = line.name_and_fields()?;
    let Some((file, rest)) = split_file_name(&fields) else {
        return Err(line.shape_error("MOTION needs a file"));
    };

    let mut options = line.options(rest)?;
    Ok(MotionLine {
        name,
        file,
        recording: RecordingOptions::take_from(&mut options),
        start: options.take_spanned(&START),
        from: options.take_spanned(&recording::FROM),
        to: options.take_spanned(&recording::TO),
        speed: options.take(&recording::SPEED).unwrap_or(1.0),
        parent: options.take(&PARENT),
    })
}
