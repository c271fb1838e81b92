//! AUDIO.

use crate::diagnostic::Diagnostic;
use crate::formula::Expression;
use crate::script::spec::{
    Conflict, Doubt, FieldInfo, FieldLayout, Line, LooseLine, NoteRule, OptionSpec, StatementInfo,
    StatementSpec, ValueKind, ValueSpec, notes, values,
};
use crate::script::syntax::{Field, Name, Time, expression, number, number_in, split_file_name};
use crate::source::Spanned;

pub const AUDIO: StatementSpec<AudioLine> = StatementSpec {
    info: StatementInfo {
        keyword: "AUDIO",
        summary: "A sound to mix into the video.",
        example: "AUDIO:music.wav:volume=0.8:fade-out=1s",
        layout: FieldLayout::NoName,
        fields: &[FieldInfo::new("file", ValueKind::File, "Any sound file that ffmpeg reads.")],
        options: &[&AT, &FROM, &TO, &VOLUME, &FADE, &FADE_OUT, &LOOP, &ON],
        notes: NoteRule {
            loose_line: LooseLine::NoteWithWarning,
            doubt: Doubt::UnlessTight,
            ..NoteRule::FILM_WORD
        },
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: None,
};

const STARTS: Conflict = Conflict::keep_one("`at` and `on` both say when the sound plays");

const AT: OptionSpec<Time> =
    OptionSpec::new("at", values::TIME, "When it starts to play.").with_conflict(STARTS);
const ON: OptionSpec<Name> = OptionSpec::new(
    "on",
    values::BONE,
    "The body at whose impacts it plays, or the figure at whose footfalls.",
)
.with_conflict(STARTS);
const LOOP: OptionSpec<()> =
    OptionSpec::new("loop", values::FLAG, "Repeats it until the script ends.");
const FROM: OptionSpec<Time> = OptionSpec::new("from", values::TIME, "Where in the file to start.");
const TO: OptionSpec<Time> = OptionSpec::new("to", values::TIME, "Where in the file to stop.");
const VOLUME: OptionSpec<Volume> = OptionSpec::new(
    "volume",
    ValueSpec::new(ValueKind::Expression, "an expression from 0 to 100", "0.5", volume),
    "The factor on its loudness.",
);
const FADE: OptionSpec<f64> =
    OptionSpec::new("fade", values::DURATION, "How long it takes to fade in.")
        .with_alias("fade-in");
const FADE_OUT: OptionSpec<f64> =
    OptionSpec::new("fade-out", values::DURATION, "How long it takes to fade out.");

#[derive(Debug)]
pub struct AudioLine {
    pub file: Spanned<String>,
    /// The time in the script at which the sound starts.
    pub at: Option<Time>,
    /// The time within the file at which to start.
    pub from: Option<Time>,
    /// The time within the file at which to stop, or `None` for the file's end.
    pub to: Option<Spanned<Time>>,
    pub volume: Volume,
    pub loops: bool,
    /// The body or the figure whose impacts or footfalls start it.
    pub trigger: Option<Name>,
    /// How long the sound takes to fade in, in frames.
    pub fade: f64,
    /// How long the sound takes to fade out, in frames.
    pub fade_out: f64,
}

/// The factor on a sound's samples.
#[derive(Debug)]
pub enum Volume {
    Steady(f64),
    Varying(Expression),
}

impl Volume {
    pub const MOST: f64 = 100.0;
}

fn parse(line: &Line<'_>) -> Result<AudioLine, Diagnostic> {
    let fields = line.fields()?;
    // A name with no extension counts as a file only on a line that is surely a statement.
    let (file, rest) = match split_file_name(&fields) {
        Some((file, rest)) if has_extension(&file.value) => (file, rest),
        Some((file, rest)) if !notes::may_be_note(line) && !rest.is_empty() => (file, rest),
        _ => return Err(line.shape_error("AUDIO needs a sound file")),
    };

    let mut options = line.options(rest)?;
    let loops = options.take_flag(&LOOP);
    let trigger = options.take(&ON);
    if loops && let Some(trigger) = &trigger {
        return Err(
            Diagnostic::error("a sound that plays `on` something cannot `loop`").at(trigger.span)
        );
    }
    Ok(AudioLine {
        file,
        at: options.take(&AT),
        from: options.take(&FROM),
        to: options.take_spanned(&TO).filter(|to| to.value != Time::End),
        volume: options.take(&VOLUME).unwrap_or(Volume::Steady(1.0)),
        loops,
        trigger,
        fade: options.take(&FADE).unwrap_or(0.0),
        fade_out: options.take(&FADE_OUT).unwrap_or(0.0),
    })
}

/// Whether `name` ends in a dot and up to five letters or digits.
fn has_extension(name: &str) -> bool {
    let Some((_, extension)) = name.rsplit_once('.') else { return false };
    (1..=5).contains(&extension.len()) && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

fn volume(field: Field<'_>) -> Result<Volume, Diagnostic> {
    if number(field).is_err() {
        return expression(field).map(Volume::Varying);
    }
    number_in(field, 0.0..=Volume::MOST, "a volume from 0 to 100, where 1 changes nothing")
        .map(Volume::Steady)
}
