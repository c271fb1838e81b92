//! Reads the rows of a table whose header names the joints.

use std::collections::HashSet;

use glam::DVec3;

use super::bodies;
use super::header::{Header, JointColumns, OtherColumn, is_data};
use super::headings::{is_body_heading, is_time_heading};
use super::options::ReadOptions;
use super::recording::{JointSample, KinectRecording};
use super::table::{KinectRow, KinectTable};
use super::timestamps::TimeColumn;
use super::values::{measurement, values_in};
use crate::diagnostic::{Diagnostic, Problems, did_you_mean, quoted};
use crate::motion::text::{MisfitRow, expected, expected_number};
use crate::source::Text;
use crate::table::cells::is_missing;

/// The rows to play, in a table that has several bodies.
struct ChosenBody<'a> {
    column: usize,
    id: &'a str,
}

pub fn read<'a>(
    table: &KinectTable<'a>,
    header: &Header<'a>,
    options: &ReadOptions,
    problems: &mut Problems,
) -> Result<KinectRecording, Diagnostic> {
    let text = table.text;
    let mut time_column = find_time_column(text, header, options.time.as_deref())?
        .map(|column| TimeColumn::new(text, column.index, column.heading.to_owned()));
    let chosen_body = choose_body(table, header, options.body, problems)?;

    let mut samples = Vec::new();
    let mut rows = data_rows(table, header).peekable();
    while let Some(row) = rows.next() {
        let is_last = rows.peek().is_none() && !samples.is_empty();

        // Empty cells at a row's end are untracked joints, unless the file was cut there.
        let written_width = row.cells.len().max(row.separator_count + usize::from(!is_last));
        if written_width < header.min_width || row.cells.len() > header.max_width {
            let span = text.span_of(row.line);
            let misfit =
                MisfitRow { span, found: row.cells.len(), wanted: header.min_width, is_last };
            problems.push(misfit.warning_or_error()?);
            continue;
        }
        if chosen_body.as_ref().is_some_and(|body| row.cell(body.column) != body.id) {
            continue;
        }

        if let Some(column) = &mut time_column {
            column.read(&row);
        }
        for columns in &header.joints {
            samples.push(read_joint(text, columns, &row)?);
        }
    }
    if samples.is_empty() {
        let error = Diagnostic::error("there are no rows under this header");
        return Err(error.at(text.span_of(header.line)));
    }

    let timestamps = match time_column {
        Some(column) => column.finish(options)?,
        None => None,
    };
    Ok(KinectRecording { sensor: header.sensor, samples, timestamps })
}

/// The rows of data under the header. Joining files repeats the header, so its copies are left out.
fn data_rows<'a>(
    table: &KinectTable<'a>,
    header: &Header<'a>,
) -> impl Iterator<Item = KinectRow<'a>> {
    let text = table.text;
    let header_start = text.span_of(header.line).start;
    table
        .rows()
        .skip_while(move |row| text.span_of(row.line).start <= header_start)
        .filter(|row| row.line != header.line && Some(row.line) != header.axes_line)
        .skip_while(|row| !is_data(&row.cells))
}

/// The column that `time=` names, or else one whose heading suggests times.
fn find_time_column<'a>(
    text: Text<'_>,
    header: &Header<'a>,
    wanted: Option<&str>,
) -> Result<Option<OtherColumn<'a>>, Diagnostic> {
    let mut columns = header.other_columns.iter().copied();
    let Some(wanted) = wanted else {
        return Ok(columns.find(|column| is_time_heading(column.heading)));
    };

    let found = columns.find(|column| {
        column.heading.eq_ignore_ascii_case(wanted) || wanted.parse() == Ok(column.index + 1)
    });
    if found.is_none() {
        let headings = header.other_columns.iter().map(|column| column.heading);
        return Err(Diagnostic::error(format!("there is no column {} of times", quoted(wanted)))
            .at(text.span_of(header.line))
            .prefer_help(did_you_mean(wanted, headings)));
    }
    Ok(found)
}

/// The body to play, or `None` if the table has only one.
fn choose_body<'a>(
    table: &KinectTable<'a>,
    header: &Header<'a>,
    wanted: Option<usize>,
    problems: &mut Problems,
) -> Result<Option<ChosenBody<'a>>, Diagnostic> {
    if let Some(column) = header.other_columns.iter().find(|other| is_body_heading(other.heading)) {
        let ids = body_ids(table, header, column.index);
        if ids.len() > 1 {
            let id = bodies::choose(&ids, wanted, problems)?;
            return Ok(Some(ChosenBody { column: column.index, id }));
        }
    }
    bodies::check_single(wanted)?;
    Ok(None)
}

/// The ids that a column has in whole rows, in order of first appearance.
fn body_ids<'a>(table: &KinectTable<'a>, header: &Header<'a>, column: usize) -> Vec<&'a str> {
    let mut ids = Vec::new();
    let mut seen = HashSet::new();
    for row in data_rows(table, header) {
        let id = row.cell(column);
        if row.cells.len() >= header.min_width && !id.is_empty() && seen.insert(id) {
            ids.push(id);
        }
    }
    ids
}

/// Reads one joint from a row. A joint that the header does not name is untracked.
fn read_joint(
    text: Text<'_>,
    columns: &JointColumns,
    row: &KinectRow<'_>,
) -> Result<JointSample, Diagnostic> {
    let state = columns.state.map(|column| read_value(text, row.cell(column))).transpose()?;

    if let [Some(x), Some(y), Some(z)] = columns.coordinates {
        let x = read_value(text, row.cell(x))?;
        let y = read_value(text, row.cell(y))?;
        let z = read_value(text, row.cell(z))?;
        return Ok(JointSample { position: DVec3::new(x, y, z), state });
    }

    let cell = columns.position.map_or("", |column| row.cell(column));
    if is_missing(cell) {
        return Ok(JointSample { position: DVec3::ZERO, state });
    }
    let values: Vec<f64> =
        values_in(cell).map(|value| read_value(text, value)).collect::<Result<_, _>>()?;
    match values[..] {
        [x, y, z] => Ok(JointSample { position: DVec3::new(x, y, z), state }),
        [x, y, z, state] => Ok(JointSample { position: DVec3::new(x, y, z), state: Some(state) }),
        _ => Err(expected(text, cell, "a joint's `x y z`")),
    }
}

fn read_value(text: Text<'_>, value: &str) -> Result<f64, Diagnostic> {
    measurement(value).ok_or_else(|| expected_number(text, value))
}
