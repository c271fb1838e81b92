//! Reads a BVH file's rows of numbers, and fills in those that are NaN.

use crate::diagnostic::{Diagnostic, Problems, plural};
use crate::motion::clip::{Column, RecordedJoint};
use crate::motion::gaps::bridges;
use crate::motion::text::{MisfitRow, expected_number, filled_lines, number};
use crate::source::Text;

/// The whole rows of a file.
pub struct ChannelRows {
    /// A value for each channel of each joint, row after row.
    pub values: Vec<f64>,
    pub count: usize,
}

/// Reads `section`, which is the end of `text`.
pub fn read(
    text: Text<'_>,
    section: &str,
    joints: &[RecordedJoint],
    problems: &mut Problems,
) -> Result<ChannelRows, Diagnostic> {
    let width: usize = joints.iter().map(|joint| joint.columns.len()).sum();
    let mut numbers = NumberList::default();
    let mut count = 0;

    let mut lines = filled_lines(section).peekable();
    while let Some(line) = lines.next() {
        let is_last = lines.peek().is_none() && count > 0;
        if let Err(word) = numbers.read_line(line)
            && !(is_last && is_cut_short(text, word, line))
        {
            return Err(expected_number(text, word));
        }

        let found = numbers.values.len() - count * width;
        if found == width {
            count += 1;
        } else {
            let misfit = MisfitRow { span: text.span_of(line), found, wanted: width, is_last };
            problems.push(misfit.warning_or_error()?);
        }
    }

    let mut rows = ChannelRows { values: numbers.values, count };
    rows.values.truncate(count * width);
    rows.values.shrink_to_fit();
    if let Some(word) = numbers.first_nan {
        rows.fill_gaps(joints);
        let missing = plural(numbers.nan_count, "missing value");
        let warning = Diagnostic::warning(format!("{missing} filled in from the rows around"));
        problems.push(warning.label(text.span_of(word), "the first one"));
    }
    Ok(rows)
}

/// Whether `word` ends its line, and is a number that was cut just after a sign, a point or an `e`.
fn is_cut_short(text: Text<'_>, word: &str, line: &str) -> bool {
    let ends_line = text.span_of(word).end == text.span_of(line.trim_ascii_end()).end;
    ends_line && word.ends_with(['-', '.', 'e', 'E'])
}

/// The numbers that have been read, and which of them were NaN.
#[derive(Default)]
struct NumberList<'a> {
    values: Vec<f64>,
    nan_count: usize,
    first_nan: Option<&'a str>,
}

impl<'a> NumberList<'a> {
    /// Adds a line's numbers, and stops at the first word that is not one.
    fn read_line(&mut self, line: &'a str) -> Result<(), &'a str> {
        for word in line.split_ascii_whitespace() {
            let value = number(word).ok_or(word)?;
            if value.is_nan() {
                self.first_nan.get_or_insert(word);
                self.nan_count += 1;
            }
            self.values.push(value);
        }
        Ok(())
    }
}

/// The row that gives the rest pose.
pub fn rest_row(joints: &[RecordedJoint]) -> Vec<f64> {
    let mut row = Vec::new();
    for joint in joints {
        for column in &joint.columns {
            row.push(match column {
                Column::Position(axis) => joint.offset[axis.index()],
                _ => 0.0,
            });
        }
    }
    row
}

impl ChannelRows {
    /// Fills each NaN from the rows around it. A channel that has no value at all is left at rest.
    fn fill_gaps(&mut self, joints: &[RecordedJoint]) {
        let rest_row = rest_row(joints);
        let width = rest_row.len();
        let values = &mut self.values;

        for (index, column) in joints.iter().flat_map(|joint| &joint.columns).enumerate() {
            let Some(bridges) = bridges(self.count, |row| !values[row * width + index].is_nan())
            else {
                for row in 0..self.count {
                    values[row * width + index] = rest_row[index];
                }
                continue;
            };

            for bridge in bridges {
                let before = values[bridge.before * width + index];
                let mut change = values[bridge.after * width + index] - before;
                // An angle goes round the short way.
                if matches!(column, Column::Rotation(_)) {
                    change -= 360.0 * (change / 360.0).round();
                }
                values[bridge.row * width + index] = before + change * bridge.progress;
            }
        }
    }
}
