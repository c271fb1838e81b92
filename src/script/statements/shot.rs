//! SHOT.

use crate::diagnostic::Diagnostic;
use crate::script::set_option::{SetOption, set_option};
use crate::script::spec::{
    Conflict, Doubt, FieldInfo, FieldLayout, Line, NoteRule, OptionSpec, StatementInfo,
    StatementSpec, ValueKind, ValueSpec, notes, values,
};
use crate::script::syntax::{Counter, split_file_name};
use crate::source::{Span, Spanned};

pub const SHOT: StatementSpec<ShotLine> = StatementSpec {
    info: StatementInfo {
        keyword: "SHOT",
        summary: "Plays another script, as the next shot of a film.",
        example: "SHOT:wide.kfs:from=1s:to=5s:fade=0.5s",
        layout: FieldLayout::NoName,
        fields: &[FieldInfo::new("file", ValueKind::File, "A script, or an INI file.")],
        options: &[&FROM, &TO, &SPEED, &FADE, &FADE_IN, &FADE_OUT, &SET],
        notes: NoteRule { doubt: Doubt::UnlessTight, ..NoteRule::FILM_WORD },
        gives_length: true,
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: None,
};

const OPENINGS: Conflict = Conflict::keep_one("`fade` and `fade-in` both say how the shot starts");

const FROM: OptionSpec<ShotTime> =
    OptionSpec::new("from", SHOT_TIME, "Where in that script to start.");
const TO: OptionSpec<ShotTime> = OptionSpec::new("to", SHOT_TIME, "Where in that script to stop.");
const SPEED: OptionSpec<f64> =
    OptionSpec::new("speed", values::POSITIVE, "How many times as fast it plays.");
const FADE: OptionSpec<f64> =
    OptionSpec::new("fade", values::DURATION, "Cross-fades from the shot before.")
        .with_conflict(OPENINGS);
const FADE_IN: OptionSpec<f64> =
    OptionSpec::new("fade-in", values::DURATION, "Fades in from black.").with_conflict(OPENINGS);
const FADE_OUT: OptionSpec<f64> =
    OptionSpec::new("fade-out", values::DURATION, "Fades out to black.");
const SET: OptionSpec<SetOption> =
    OptionSpec::new("set", ASSIGNMENT, "Replaces one of that script's values, as `--set` does.")
        .repeatable();

const SHOT_TIME: ValueSpec<ShotTime> =
    ValueSpec::new(ValueKind::Expression, "a time of that script", "2s", |field| {
        Ok(field.to_spanned())
    });
const ASSIGNMENT: ValueSpec<SetOption> =
    ValueSpec::new(ValueKind::Expression, "a name and a value", "Zoom=2", set_option);

/// A time as it was written. Only the shot's own script can tell which frame that is.
pub type ShotTime = Spanned<String>;

/// A SHOT. The lengths of its fades are in the film's frames.
#[derive(Debug)]
pub struct ShotLine {
    pub span: Span,
    /// The line's last field, after which another option can be written.
    pub last_field: Span,
    pub file: Spanned<String>,
    pub from: Option<ShotTime>,
    pub to: Option<ShotTime>,
    /// The counters of any FOR around the line, which its times may use.
    pub counters: Vec<Counter>,
    pub speed: f64,
    pub fade: Option<Spanned<f64>>,
    pub fade_in: Option<Spanned<f64>>,
    pub fade_out: Option<Spanned<f64>>,
    pub set_options: Vec<SetOption>,
    /// Whether the line could as well be a note, so that ignoring it deserves no warning.
    pub may_be_note: bool,
}

impl ShotLine {
    /// Whether the file's name looks like that of a script or an INI file, as no note's would.
    pub fn names_script(&self) -> bool {
        mentions_script(&self.file.value)
    }
}

fn parse(line: &Line<'_>) -> Result<ShotLine, Diagnostic> {
    let fields = line.fields()?;
    let may_be_note = notes::may_be_note(line);
    let (file, rest) = match split_file_name(&fields) {
        Some((file, rest)) if !may_be_note || mentions_script(&file.value) => (file, rest),
        _ => return Err(line.shape_error("SHOT needs a script or an INI file")),
    };

    let mut options = line.options(rest)?;
    Ok(ShotLine {
        span: line.span(),
        last_field: fields[fields.len() - 1].span(),
        file,
        from: options.take(&FROM),
        to: options.take(&TO),
        counters: line.scope().counters.to_vec(),
        speed: options.take(&SPEED).unwrap_or(1.0),
        fade: options.take_spanned(&FADE),
        fade_in: options.take_spanned(&FADE_IN),
        fade_out: options.take_spanned(&FADE_OUT),
        set_options: options.take_each(&SET).map(|set| set.value).collect(),
        may_be_note,
    })
}

/// Whether a script's or an INI file's extension stands anywhere in `name`, even before a section.
fn mentions_script(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.contains(".kfs") || name.contains(".ini")
}
