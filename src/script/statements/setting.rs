//! SOURCE, FILENUMBER, FRAMES and FPS, of which a script has one each.

use crate::diagnostic::{Diagnostic, Problems};
use crate::formula::Expression;
use crate::script::spec::{
    Doubt, FieldInfo, FieldLayout, Line, NoteRule, OptionSpec, StatementInfo, StatementSpec,
    ValueKind, notes, values,
};
use crate::script::syntax::{Field, number_in, plain_number, positive, seconds, whole_number_in};
use crate::source::Spanned;

const SETTING: StatementInfo = StatementInfo {
    layout: FieldLayout::Setting,
    notes: NoteRule::ORIGINAL,
    ..StatementInfo::DEFAULT
};

pub const SOURCE: StatementSpec<SettingLine> = StatementSpec {
    info: StatementInfo {
        keyword: "SOURCE",
        summary: "The scene, the INI file or the numbered steps that the script animates.",
        example: "SOURCE:scene.pov",
        fields: &[FieldInfo::new(
            "file",
            ValueKind::File,
            "Its path from the script's folder. A `*` stands for the number of a step.",
        )],
        options: &[&STEP],
        notes: NoteRule { doubt: Doubt::IfProse, ..NoteRule::ORIGINAL },
        ..SETTING
    },
    parse: parse_source,
    defines: None,
};

const STEP: OptionSpec<Expression> = OptionSpec::new(
    "step",
    values::EXPRESSION,
    "Which of the numbered steps is shown: the last whose number is at or below this.",
);

pub const FILE_NUMBER: StatementSpec<SettingLine> = StatementSpec {
    info: StatementInfo {
        keyword: "FILENUMBER",
        summary: "The number in the first frame's file name.",
        example: "FILENUMBER:1",
        fields: &[FieldInfo::new("number", ValueKind::Expression, "A whole number; 1 by default.")],
        ..SETTING
    },
    parse: |line| Ok(SettingLine::FileNumber(line.value()?.spanned(file_number)?)),
    defines: None,
};

pub const FRAMES: StatementSpec<SettingLine> = StatementSpec {
    info: StatementInfo {
        keyword: "FRAMES",
        summary: "The length, in frames or in seconds.",
        example: "FRAMES:65",
        fields: &[FieldInfo::new(
            "length",
            ValueKind::Expression,
            "Seconds are rounded to frames.",
        )],
        ..SETTING
    },
    parse: |line| Ok(SettingLine::Frames(line.value()?.spanned(length)?)),
    defines: None,
};

pub const FPS: StatementSpec<SettingLine> = StatementSpec {
    info: StatementInfo {
        keyword: "FPS",
        summary: "Frames a second.",
        example: "FPS:24",
        fields: &[FieldInfo::new("rate", ValueKind::Expression, "It is 24 by default.")],
        synonyms: &["FRAMERATE"],
        ..SETTING
    },
    parse: |line| Ok(SettingLine::Fps(line.value()?.spanned(rate)?)),
    defines: None,
};

#[derive(Debug)]
pub enum SettingLine {
    Source {
        file: Spanned<String>,
        /// The expression that chooses among numbered steps.
        step: Option<Expression>,
    },
    FileNumber(Spanned<u64>),
    Frames(Spanned<Length>),
    Fps(Spanned<f64>),
}

/// How long an animation is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Frames(f64),
    Seconds(f64),
}

impl Length {
    pub fn in_frames(self, fps: f64) -> f64 {
        match self {
            Self::Frames(frames) => frames,
            Self::Seconds(seconds) => (seconds * fps).round().max(1.0),
        }
    }
}

/// The settings that a script's lines have given so far.
#[derive(Default)]
pub struct ScriptSettings {
    pub source: Option<Spanned<String>>,
    pub step: Option<Expression>,
    pub file_number: Option<Spanned<u64>>,
    pub frames: Option<Spanned<Length>>,
    pub fps: Option<Spanned<f64>>,
}

impl ScriptSettings {
    /// Refuses a second SOURCE that reads as prose, such as `SOURCE: taken from old.pov`.
    pub fn check(&self, setting: &SettingLine, line: &Line<'_>) -> Result<(), Diagnostic> {
        let is_second_source =
            matches!(setting, SettingLine::Source { .. }) && self.source.is_some();
        if is_second_source && line.is_exact() && notes::may_be_note(line) {
            return Err(no_file_name(line));
        }
        Ok(())
    }

    pub fn set(&mut self, setting: SettingLine, line: &Line<'_>, problems: &mut Problems) {
        match setting {
            SettingLine::Source { file, step } => {
                let span = file.span;
                replace(&mut self.source, file, line, problems);
                if self.source.as_ref().is_some_and(|used| used.span == span) {
                    self.step = step;
                }
            }
            SettingLine::FileNumber(new) => replace(&mut self.file_number, new, line, problems),
            SettingLine::Frames(new) => replace(&mut self.frames, new, line, problems),
            SettingLine::Fps(new) => replace(&mut self.fps, new, line, problems),
        }
    }
}

/// Stores a setting. The last line wins, with a warning if it disagrees with an earlier one, but a
/// script wins over those that it includes.
fn replace<T: PartialEq>(
    stored: &mut Option<Spanned<T>>,
    new: Spanned<T>,
    line: &Line<'_>,
    problems: &mut Problems,
) {
    if let Some(old) = stored {
        // A script is read before those that it includes, so its id is lower.
        if old.span.file < new.span.file {
            return;
        }
        if old.span.file == new.span.file && old.value != new.value {
            let warning = Diagnostic::warning(format!("{} is set twice", line.keyword()))
                .label(new.span, "this one is used")
                .label(old.span, "this one is not")
                .help("remove one of the lines");
            problems.push(warning);
        }
    }
    *stored = Some(new);
}

fn parse_source(line: &Line<'_>) -> Result<SettingLine, Diagnostic> {
    let value = line.value()?;
    let (path, options) = split_off_options(value);
    // A path may hold blanks, so only its extension tells `my scene.pov` from a sentence.
    if notes::may_be_note(line) && !has_extension(path.text) {
        return Err(no_file_name(line));
    }

    let step = line.options(&options)?.take(&STEP);
    if step.is_some() && !path.text.contains('*') {
        return Err(path
            .error("`step` chooses among numbered files, but this is one file")
            .help("put `*` where the number goes, as in `md_*.pov`"));
    }
    Ok(SettingLine::Source { file: path.to_unquoted(), step })
}

/// Splits SOURCE's value into its path and its options. A lone file's name may hold any colon.
fn split_off_options(value: Field<'_>) -> (Field<'_>, Vec<Field<'_>>) {
    let mut fields = value.fields();
    let is_pattern = value.text.contains('*');
    let first_option = fields.iter().skip(1).position(|field| {
        field.split_once("=").is_some_and(|(key, _)| is_pattern || key.text == STEP.info.name)
    });
    let Some(last_of_path) = first_option else { return (value, Vec::new()) };
    let options = fields.split_off(last_of_path + 1);
    (value.slice_between(fields[0], fields[last_of_path]), options)
}

fn no_file_name(line: &Line<'_>) -> Diagnostic {
    line.shape_error("SOURCE needs a file name")
}

fn has_extension(path: &str) -> bool {
    let Some((_, extension)) = path.rsplit_once('.') else { return false };
    !extension.is_empty() && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

fn file_number(field: Field<'_>) -> Result<u64, Diagnostic> {
    Ok(whole_number_in(field, 0.0..=1e15, "a whole number from 0 to 1e15")? as u64)
}

fn length(field: Field<'_>) -> Result<Length, Diagnostic> {
    if let Some(seconds) = seconds(field) {
        return positive(seconds).map(Length::Seconds);
    }
    // A length that is computed is rounded, as seconds are.
    if plain_number(field).is_err()
        && let Ok(frames) = positive(field)
    {
        return Ok(Length::Frames(frames.round().max(1.0)));
    }
    let wanted = "a whole number from 1, or seconds as in `4s`";
    whole_number_in(field, 1.0..=f64::INFINITY, wanted).map(Length::Frames)
}

fn rate(field: Field<'_>) -> Result<f64, Diagnostic> {
    number_in(field, 0.001..=10_000.0, "a rate from 0.001 to 10000")
}

/// Reads a rate that came from outside a script.
pub fn parse_fps(text: &str) -> Result<f64, Diagnostic> {
    rate(Field::in_no_file(text))
}

/// Reads a length that came from outside a script.
pub fn parse_length(text: &str) -> Result<Length, Diagnostic> {
    length(Field::in_no_file(text).trim())
}
