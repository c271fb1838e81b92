//! DATA.

use super::data_format::{COMMENTS, DATES, DECIMAL, EMPTY, HEADER, SEPARATOR, take_table_options};
use super::data_sound::{ATTACK, BAND, BPM, RELEASE, take_feature};
use crate::audio::Feature;
use crate::curve::Joining;
use crate::diagnostic::Diagnostic;
use crate::script::spec::{
    Conflict, Defines, FieldInfo, FieldLayout, GivenOptions, Line, NameKind, OptionSpec,
    StatementInfo, StatementSpec, ValueKind, ValueSpec, values,
};
use crate::script::syntax::{Field, Name, Time, count, split_file_name};
use crate::source::Spanned;
use crate::table::{Clock, ColumnRef, DataRequest};

pub const DATA: StatementSpec<DataLine> = StatementSpec {
    info: StatementInfo {
        keyword: "DATA",
        summary: "A track from the columns of a table, or from a sound.",
        example: "DATA:Name:table.csv:time=t:value=<x,y,z>",
        layout: FieldLayout::DottedName,
        fields: &[
            FieldInfo::new("name", ValueKind::Track, "The track's name."),
            FieldInfo::new("file", ValueKind::File, "The table, or the sound."),
        ],
        options: &[
            &TIME, &FRAME, &VALUE, &BY, &SMOOTH, &HOLD, &START, &SPEED, &HEADER, &SEPARATOR,
            &EMPTY, &COMMENTS, &DECIMAL, &DATES, &BAND, &ATTACK, &RELEASE, &BPM,
        ],
        gives_length: true,
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: Some(Defines { kind: NameKind::Track, name: |line| &line.name }),
};

const CLOCKS: Conflict = Conflict::keep_one("`time` and `frame` both say when a row plays");
const JOININGS: Conflict = Conflict::keep_one("a track cannot be both `smooth` and `hold`");

const TIME: OptionSpec<WrittenColumn> =
    OptionSpec::new("time", COLUMN, "The column of each row's time.").with_conflict(CLOCKS);
const FRAME: OptionSpec<WrittenColumn> =
    OptionSpec::new("frame", COLUMN, "The column of each row's frame.").with_conflict(CLOCKS);
const VALUE: OptionSpec<Vec<WrittenColumn>> = OptionSpec::new(
    "value",
    COLUMNS,
    "The column of the values, or those of a vector's parts. A sound has `loudness` and `beat`.",
);
const BY: OptionSpec<WrittenColumn> =
    OptionSpec::new("by", COLUMN, "The column that sorts the rows into a family of tracks.");
const SMOOTH: OptionSpec<()> =
    OptionSpec::new("smooth", values::FLAG, "Joins the rows by a smooth curve.")
        .with_conflict(JOININGS);
const HOLD: OptionSpec<()> =
    OptionSpec::new("hold", values::FLAG, "Holds each row's value until the next.")
        .with_conflict(JOININGS);
const START: OptionSpec<Time> =
    OptionSpec::new("start", values::TIME, "When the table starts to play.");
const SPEED: OptionSpec<f64> =
    OptionSpec::new("speed", values::POSITIVE, "How many times as fast it plays.");

type WrittenColumn = Spanned<ColumnRef>;

const COLUMN: ValueSpec<WrittenColumn> =
    ValueSpec::new(ValueKind::Verbatim, "a column's header or number", "2", column);
const COLUMNS: ValueSpec<Vec<WrittenColumn>> =
    ValueSpec::new(ValueKind::Verbatim, "a column, or a vector of them", "<x,y,z>", columns);

#[derive(Debug)]
pub struct DataLine {
    pub name: Name,
    pub file: Spanned<String>,
    /// The columns to read.
    pub request: DataRequest,
    /// What the line asks for, should its file be a sound.
    pub feature: Option<Feature>,
    /// The first of its options that only a sound takes.
    pub sound_option: Option<Spanned<String>>,
    /// How the curve runs from one row to the next.
    pub joining: Joining,
    pub start: Option<Spanned<Time>>,
    pub speed: f64,
}

fn parse(line: &Line<'_>) -> Result<DataLine, Diagnostic> {
    let (name, fields) = line.name_and_fields()?;
    let Some((file, rest)) = split_file_name(&fields) else {
        return Err(line.shape_error("DATA needs a file"));
    };

    let mut options = line.options(rest)?;
    let Some(values) = options.take(&VALUE) else {
        let message = "DATA needs `value=` and a column, or for a sound `loudness` or `beat`; `kf inspect` lists them";
        return Err(line.shape_error(message));
    };
    let sound_option = options.names_among(&[&BAND, &ATTACK, &RELEASE, &BPM]).into_iter().next();
    let feature = take_feature(&values, &mut options)?;
    Ok(DataLine {
        name,
        file,
        feature,
        sound_option,
        request: DataRequest {
            clock: take_clock(&mut options),
            values,
            by: options.take(&BY),
            options: take_table_options(&mut options),
        },
        joining: take_joining(&mut options),
        start: options.take_spanned(&START),
        speed: options.take(&SPEED).unwrap_or(1.0),
    })
}

fn take_clock(options: &mut GivenOptions) -> Option<(Clock, WrittenColumn)> {
    if let Some(column) = options.take(&TIME) {
        return Some((Clock::Seconds, column));
    }
    Some((Clock::Frames, options.take(&FRAME)?))
}

fn take_joining(options: &mut GivenOptions) -> Joining {
    if options.take_flag(&SMOOTH) {
        Joining::Smooth
    } else if options.take_flag(&HOLD) {
        Joining::Hold
    } else {
        Joining::Straight
    }
}

fn column(field: Field<'_>) -> Result<WrittenColumn, Diagnostic> {
    if field.is_empty() {
        return Err(field.expected("a column's header or number"));
    }
    let column = if is_column_number(field) {
        ColumnRef::Numbered(count(field)? as usize)
    } else {
        ColumnRef::Named(field.unquoted().to_owned())
    };
    Ok(field.span().holding(column))
}

/// Whether a column is given by its number. Only a FOR's counter makes a word a number, so that a
/// CONST never hides a header.
fn is_column_number(field: Field<'_>) -> bool {
    if field.is_quoted() {
        return false;
    }
    let mut words = field.text.split(|c: char| !c.is_alphanumeric() && c != '_');
    field.text.bytes().all(|byte| byte.is_ascii_digit())
        || words.any(|word| field.scope.is_counter(word))
}

fn columns(field: Field<'_>) -> Result<Vec<WrittenColumn>, Diagnostic> {
    let Some(inside) = field.text.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) else {
        return Ok(vec![column(field)?]);
    };

    let mut columns = Vec::new();
    for part in split_at_unquoted_commas(inside) {
        columns.push(column(field.slice(part).trim())?);
    }
    if !(2..=5).contains(&columns.len()) {
        return Err(field.expected("2 to 5 columns"));
    }
    Ok(columns)
}

fn split_at_unquoted_commas(text: &str) -> impl Iterator<Item = &str> {
    let mut in_quotes = false;
    text.split(move |character| {
        if character == '"' {
            in_quotes = !in_quotes;
        }
        character == ',' && !in_quotes
    })
}
