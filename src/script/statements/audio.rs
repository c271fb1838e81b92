//! AUDIO.

use crate::diagnostic::Diagnostic;
use crate::script::spec::{
    Doubt, FieldInfo, FieldLayout, Line, LooseLine, NoteRule, OptionSpec, StatementInfo,
    StatementSpec, ValueKind, ValueSpec, notes, values,
};
use crate::script::syntax::{Field, Time, number_in, split_file_name};
use crate::source::Spanned;

pub const AUDIO: StatementSpec<AudioLine> = StatementSpec {
    info: StatementInfo {
        keyword: "AUDIO",
        summary: "A sound to mix into the video.",
        example: "AUDIO:music.wav:volume=0.8:fade-out=1s",
        layout: FieldLayout::NoName,
        fields: &[FieldInfo::new("file", ValueKind::File, "Any sound file that ffmpeg reads.")],
        options: &[&AT, &FROM, &TO, &VOLUME, &FADE, &FADE_OUT],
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

const AT: OptionSpec<Time> = OptionSpec::new("at", values::TIME, "When it starts to play.");
const FROM: OptionSpec<Time> = OptionSpec::new("from", values::TIME, "Where in the file to start.");
const TO: OptionSpec<Time> = OptionSpec::new("to", values::TIME, "Where in the file to stop.");
const VOLUME: OptionSpec<f64> = OptionSpec::new(
    "volume",
    ValueSpec::new(ValueKind::Expression, "a number from 0 to 100", "0.5", volume),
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
    pub volume: f64,
    /// How long the sound takes to fade in, in frames.
    pub fade: f64,
    /// How long the sound takes to fade out, in frames.
    pub fade_out: f64,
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
    Ok(AudioLine {
        file,
        at: options.take(&AT),
        from: options.take(&FROM),
        to: options.take_spanned(&TO).filter(|to| to.value != Time::End),
        volume: options.take(&VOLUME).unwrap_or(1.0),
        fade: options.take(&FADE).unwrap_or(0.0),
        fade_out: options.take(&FADE_OUT).unwrap_or(0.0),
    })
}

/// Whether `name` ends in a dot and up to five letters or digits.
fn has_extension(name: &str) -> bool {
    let Some((_, extension)) = name.rsplit_once('.') else { return false };
    (1..=5).contains(&extension.len()) && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

fn volume(field: Field<'_>) -> Result<f64, Diagnostic> {
    number_in(field, 0.0..=100.0, "a volume from 0 to 100, where 1 changes nothing")
}
