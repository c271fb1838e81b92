//! The rows of numbers.

use crate::diagnostic::{Diagnostic, Problems, plural};
use crate::motion::clip::{Column, Joint};
use crate::motion::gaps::bridges;
use crate::motion::text::{expected, lines, misfit_row, number};
use crate::source::Text;

/// Reads `body`, the end of `text`, into one table. Returns it with its number of rows.
pub fn read(
    text: Text<'_>,
    body: &str,
    joints: &[Joint],
    problems: &mut Problems,
) -> Result<(Vec<f64>, usize), Diagnostic> {
    let width: usize = joints.iter().map(|joint| joint.columns.len()).sum();
    let (mut table, mut rows) = (Vec::new(), 0);
    let (mut first_nan, mut nans) = (None, 0);
    let mut lines = lines(body).peekable();
    while let Some(line) = lines.next() {
        let is_last = lines.peek().is_none() && rows > 0;
        let mut words = line.split_ascii_whitespace();
        while let Some(word) = words.next() {
            match number(word) {
                Some(value) if value.is_nan() => {
                    first_nan.get_or_insert(word);
                    nans += 1;
                    table.push(value);
                }
                Some(value) => table.push(value),
                // The file may have been cut just after a minus sign or an `e`.
                None if is_last
                    && word.ends_with(['-', '.', 'e', 'E'])
                    && words.next().is_none() =>
                {
                    break;
                }
                None => return Err(expected(text, word, "a number")),
            }
        }
        match table.len() - rows * width {
            found if found == width => rows += 1,
            found => problems.push(misfit_row(text.span_of(line), found, width, is_last)?),
        }
    }
    table.truncate(rows * width);
    table.shrink_to_fit();
    if let Some(word) = first_nan {
        fill_gaps(&mut table, rows, joints);
        let warning = Diagnostic::warning(format!(
            "{} filled in from the rows around",
            plural(nans, "missing value")
        ));
        problems.push(warning.label(text.span_of(word), "the first one"));
    }
    Ok((table, rows))
}

/// A row of the rest pose.
pub fn at_rest(joints: &[Joint]) -> impl Iterator<Item = f64> {
    let value = |joint: &Joint, column: &Column| {
        if let Column::Position(axis) = column { joint.offset[axis.index()] } else { 0.0 }
    };
    joints
        .iter()
        .flat_map(move |joint| joint.columns.iter().map(move |column| value(joint, column)))
}

fn fill_gaps(table: &mut [f64], rows: usize, joints: &[Joint]) {
    let width = table.len() / rows.max(1);
    let columns = joints.iter().flat_map(|joint| &joint.columns).zip(at_rest(joints));
    for (index, (column, at_rest)) in columns.enumerate() {
        let cell = |row: usize| row * width + index;
        let Some(bridges) = bridges(rows, |row| !table[cell(row)].is_nan()) else {
            (0..rows).for_each(|row| table[cell(row)] = at_rest);
            continue;
        };
        for bridge in bridges {
            let from = table[cell(bridge.before)];
            let mut change = table[cell(bridge.after)] - from;
            if matches!(column, Column::Rotation(_)) {
                change -= 360.0 * (change / 360.0).round();
            }
            table[cell(bridge.row)] = from + change * bridge.progress;
        }
    }
}
