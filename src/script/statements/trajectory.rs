//! TRAJECTORY.

use super::recording::{AXES, SCALE, UP};
use crate::diagnostic::{Diagnostic, quoted};
use crate::file_type::FileType;
use crate::script::spec::{
    Conflict, Defines, Doubt, FieldInfo, GivenOptions, Line, NameKind, NoteRule, OptionSpec,
    StatementInfo, StatementSpec, ValueKind, ValueSpec, notes, values,
};
use crate::script::syntax::{Field, Name, Time, number, positive, split_file_name};
use crate::source::{Span, Spanned};
use crate::trajectory::{AtomicNumber, Bonding, ReadOptions, Wrapping};

pub const TRAJECTORY: StatementSpec<TrajectoryLine> = StatementSpec {
    info: StatementInfo {
        keyword: "TRAJECTORY",
        summary: "The atoms of a simulation, from an XYZ file or a LAMMPS dump.",
        example: "TRAJECTORY:Name:run.xyz",
        fields: &[
            FieldInfo::new("name", ValueKind::NewName, "The trajectory's name."),
            FieldInfo::new("file", ValueKind::File, "An XYZ file or a dump, gzipped or not."),
        ],
        options: &[
            &SPEED, &START, &UNTIL, &ELEMENTS, &RADIUS, &COLOR, &RANGE, &BONDS, &CELL, &WRAP,
            &UNWRAP, &SCALE, &UP, &AXES, &PARENT,
        ],
        gives_length: true,
        notes: NoteRule { doubt: Doubt::UnlessTight, ..NoteRule::FILM_WORD },
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: Some(Defines { kind: NameKind::Bone, name: |line| &line.name }),
};

const PACES: Conflict = Conflict::keep_one("`speed` and `until` both set the pace");
const WRAPPINGS: Conflict = Conflict::keep_one("atoms cannot be both wrapped and unwrapped");

const SPEED: OptionSpec<f64> =
    OptionSpec::new("speed", values::POSITIVE, "How many steps play in a frame.")
        .with_conflict(PACES);
const START: OptionSpec<Time> =
    OptionSpec::new("start", values::TIME, "When the first step shows; frame 1 by default.");
const UNTIL: OptionSpec<Time> =
    OptionSpec::new("until", values::TIME, "When the last step shows.").with_conflict(PACES);
const ELEMENTS: OptionSpec<Vec<AtomicNumber>> =
    OptionSpec::new("elements", SYMBOLS, "The element of each numbered type, from type 1.");
const RADIUS: OptionSpec<f64> =
    OptionSpec::new("radius", values::POSITIVE, "The factor on the size of every atom.");
const COLOR: OptionSpec<String> =
    OptionSpec::new("color", COLUMN, "The column by which the atoms are coloured.")
        .with_alias("colour");
const RANGE: OptionSpec<[f64; 2]> =
    OptionSpec::new("range", INTERVAL, "The values at the two ends of the colour scale.");
const BONDS: OptionSpec<Bonding> =
    OptionSpec::new("bonds", BONDING, "Joins neighbours, or with a length all atoms that near.");
const CELL: OptionSpec<()> = OptionSpec::new("cell", values::FLAG, "Draws the simulation's box.");
const WRAP: OptionSpec<()> =
    OptionSpec::new("wrap", values::FLAG, "Puts every atom inside the periodic walls.")
        .with_conflict(WRAPPINGS);
const UNWRAP: OptionSpec<()> =
    OptionSpec::new("unwrap", values::FLAG, "Lets atoms carry on through the periodic walls.")
        .with_conflict(WRAPPINGS);
const PARENT: OptionSpec<Name> =
    OptionSpec::new("parent", values::BONE, "A bone that carries the atoms.");

const SYMBOLS: ValueSpec<Vec<AtomicNumber>> =
    ValueSpec::new(ValueKind::Verbatim, "symbols between commas", "Cu,Ni", elements);
const COLUMN: ValueSpec<String> =
    ValueSpec::new(ValueKind::Verbatim, "a column's name or number", "vx", column);
const INTERVAL: ValueSpec<[f64; 2]> =
    ValueSpec::new(ValueKind::Expression, "`low..high`", "-1..1", interval);
const BONDING: ValueSpec<Bonding> =
    ValueSpec::new(ValueKind::Expression, "nothing, or a length", "3.2", bonding);

#[derive(Debug)]
pub struct TrajectoryLine {
    pub name: Name,
    pub file: Spanned<String>,
    /// The options that apply while the file is read.
    pub reading: ReadOptions,
    /// The steps in a frame. It is never given together with `until`.
    pub speed: Option<f64>,
    pub start: Option<Spanned<Time>>,
    pub until: Option<Spanned<Time>>,
    pub radius: f64,
    pub range: Option<Spanned<[f64; 2]>>,
    pub bonding: Option<Spanned<Bonding>>,
    /// The place of `cell`, if the line has it.
    pub cell: Option<Span>,
    /// The place of `wrap` or `unwrap`, if the line has one.
    pub wrapping_span: Option<Span>,
    pub scale: f64,
    /// Whether z is upward in the file, if the line says.
    pub z_up: Option<bool>,
    /// Whether the file's axes are kept, and not made left-handed.
    pub raw_axes: bool,
    pub parent: Option<Name>,
}

fn parse(line: &Line<'_>) -> Result<TrajectoryLine, Diagnostic> {
    let (name, fields) = line.name_and_fields()?;
    let Some((file, rest)) = split_file_name(&fields) else {
        return Err(line.shape_error("TRAJECTORY needs a file"));
    };
    // An older script may have a note such as `TRAJECTORY: ball: see Fig.2`.
    let mut is_file = has_extension(&file.value);
    if notes::may_be_note(line) {
        is_file = FileType::from_name(&file.value) == Some(FileType::Trajectory);
    }
    if !fields[0].is_quoted() && !is_file {
        return Err(line.shape_error("TRAJECTORY needs a file, in quotes if its name is unusual"));
    }

    let mut options = line.options(rest)?;
    let wrapping_span = options.names_among(&[&WRAP, &UNWRAP]).first().map(|name| name.span);
    let cell = options.names_among(&[&CELL]).first().map(|name| name.span);
    Ok(TrajectoryLine {
        name,
        file,
        reading: ReadOptions {
            wrapping: take_wrapping(&mut options),
            elements: options.take(&ELEMENTS).unwrap_or_default(),
            value_column: options.take(&COLOR),
        },
        speed: options.take(&SPEED),
        start: options.take_spanned(&START),
        until: options.take_spanned(&UNTIL),
        radius: options.take(&RADIUS).unwrap_or(1.0),
        range: options.take_spanned(&RANGE),
        bonding: options.take_spanned(&BONDS),
        cell,
        wrapping_span,
        scale: options.take(&SCALE).unwrap_or(1.0),
        z_up: options.take(&UP),
        raw_axes: options.take(&AXES).unwrap_or(false),
        parent: options.take(&PARENT),
    })
}

fn has_extension(file_name: &str) -> bool {
    let Some((_, extension)) = file_name.rsplit_once('.') else { return false };
    !extension.is_empty() && !extension.contains(' ')
}

fn take_wrapping(options: &mut GivenOptions) -> Wrapping {
    if options.take_flag(&WRAP) {
        Wrapping::Wrap
    } else if options.take_flag(&UNWRAP) {
        Wrapping::Unwrap
    } else {
        Wrapping::AsInFile
    }
}

fn elements(field: Field<'_>) -> Result<Vec<AtomicNumber>, Diagnostic> {
    let mut elements = Vec::new();
    for symbol in field.comma_separated() {
        let Some(element) = AtomicNumber::of_symbol(symbol.text) else {
            let error = symbol.error(format!("{} is not an element's symbol", quoted(symbol.text)));
            return Err(error.help("list the element of each type, as in `elements=Cu,Ni`"));
        };
        elements.push(element);
    }
    Ok(elements)
}

fn column(field: Field<'_>) -> Result<String, Diagnostic> {
    if field.is_empty() {
        return Err(field.expected("a column's name or number"));
    }
    Ok(field.unquoted().to_owned())
}

fn interval(field: Field<'_>) -> Result<[f64; 2], Diagnostic> {
    if let Some((low, high)) = field.split_once("..") {
        let low = number(low)?;
        let high = number(high)?;
        if low < high {
            return Ok([low, high]);
        }
    }
    Err(field.expected("`low..high`").help("give the lower value first, as in `-1..1`"))
}

fn bonding(field: Field<'_>) -> Result<Bonding, Diagnostic> {
    if field.is_empty() { Ok(Bonding::ByRadii) } else { positive(field).map(Bonding::Within) }
}
