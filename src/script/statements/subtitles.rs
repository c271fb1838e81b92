//! SUBTITLES.

use super::title::{COLOR, FONT, PLACE, SIZE};
use crate::diagnostic::Diagnostic;
use crate::formula::Expression;
use crate::picture::Anchor;
use crate::script::spec::{
    FieldInfo, FieldLayout, Line, LooseLine, NoteRule, OptionSpec, StatementInfo, StatementSpec,
    ValueKind, ValueSpec, values,
};
use crate::script::syntax::{Field, Time, split_file_name};
use crate::source::Spanned;

pub const SUBTITLES: StatementSpec<SubtitlesLine> = StatementSpec {
    info: StatementInfo {
        keyword: "SUBTITLES",
        summary: "Subtitles from a file, which are drawn on the video or become a track of it.",
        example: "SUBTITLES:talk.srt",
        layout: FieldLayout::NoName,
        fields: &[FieldInfo::new("file", ValueKind::File, "An SRT or a WebVTT file.")],
        options: &[&START, &TRACK, &LANGUAGE, &AT, &SIZE, &COLOR, &FONT],
        notes: NoteRule { loose_line: LooseLine::NoteWithWarning, ..NoteRule::FILM_WORD },
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: None,
};

const START: OptionSpec<Time> =
    OptionSpec::new("start", values::TIME, "When the file's own time starts.");
const TRACK: OptionSpec<()> = OptionSpec::new(
    "track",
    values::FLAG,
    "Makes a track that a player can turn on, and draws nothing.",
);
const LANGUAGE: OptionSpec<String> = OptionSpec::new(
    "language",
    ValueSpec::new(ValueKind::Verbatim, "a code of three letters", "eng", language),
    "The language of the track.",
);
const AT: OptionSpec<Anchor> = OptionSpec::new("at", PLACE, "Where they stand in the picture.");

#[derive(Debug)]
pub struct SubtitlesLine {
    pub file: Spanned<String>,
    pub start: Option<Time>,
    pub is_track: bool,
    /// A code of ISO 639-2.
    pub language: String,
    pub anchor: Anchor,
    pub size: Option<Expression>,
    pub colour: Option<Expression>,
    pub font: Option<Spanned<String>>,
}

fn parse(line: &Line<'_>) -> Result<SubtitlesLine, Diagnostic> {
    let fields = line.fields()?;
    // Without an extension, a line such as `SUBTITLES:later` is a note.
    let Some((file, rest)) = split_file_name(&fields).filter(|(file, _)| file.value.contains('.'))
    else {
        return Err(line.shape_error("SUBTITLES needs a file"));
    };

    let mut options = line.options(rest)?;
    let is_track = options.take_flag(&TRACK);
    if is_track && let Some(style) = options.names_among(&[&AT, &SIZE, &COLOR, &FONT]).first() {
        let message =
            format!("a player draws a `track` in its own way, so `{}` has no effect", style.value);
        return Err(Diagnostic::error(message).at(style.span));
    }
    Ok(SubtitlesLine {
        file,
        start: options.take(&START),
        is_track,
        language: options.take(&LANGUAGE).unwrap_or_else(|| "und".into()),
        anchor: options.take(&AT).unwrap_or(Anchor::BOTTOM),
        size: options.take(&SIZE),
        colour: options.take(&COLOR),
        font: options.take(&FONT),
    })
}

fn language(field: Field<'_>) -> Result<String, Diagnostic> {
    if field.text.len() != 3 || !field.text.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return Err(field.expected("a language's code of three letters, such as `eng` or `deu`"));
    }
    Ok(field.text.to_owned())
}
