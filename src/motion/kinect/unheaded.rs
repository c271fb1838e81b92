//! A table with no header, whose layout shows in the number of values on a row.

use glam::DVec3;

use super::body::{Body, V1, V2};
use super::cells::{Table, measurement, values};
use super::{Point, Recording};
use crate::diagnostic::{Diagnostic, Problems};
use crate::math::median;
use crate::motion::text::{expected, misfit_row, number};
use crate::source::Span;

/// A line with fewer numbers than this, before the first row, is a title.
const FEWEST_NUMBERS: usize = 20;

struct Layout {
    body: &'static Body,
    per_joint: usize,
    /// How many counters or time stamps come before the joints.
    lead: usize,
}

type Row<'a> = (Span, Vec<&'a str>);

impl Layout {
    /// Judges by the first few rows, of which there must be one.
    fn of(rows: &[Row<'_>]) -> Option<Self> {
        [(&V1, 3), (&V1, 4), (&V2, 3), (&V2, 4)].into_iter().find_map(|(body, per_joint)| {
            let extra =
                rows[0].1.len().checked_sub(body.len() * per_joint).filter(|&it| it <= 4)?;
            // If the first column is a coordinate, the extra ones are labels at the end.
            let firsts: Vec<f64> = rows.iter().filter_map(|(_, row)| number(row[0])).collect();
            let rises = firsts.is_sorted_by(|a, b| a < b)
                && (firsts.len() > 1 || firsts[..].iter().all(|it| it.abs() > 9.0));
            let is_stamp = rises || firsts.iter().all(|it| it.fract() == 0.0 || it.abs() > 100.0);
            Some(Self { body, per_joint, lead: if is_stamp { extra } else { 0 } })
        })
    }
}

/// A title has few numbers, and a header of column numbers has nothing else.
fn is_heading(row: &[&str]) -> bool {
    let numbers: Vec<f64> = row.iter().filter_map(|value| number(value)).collect();
    numbers.len() < FEWEST_NUMBERS || numbers.is_sorted_by(|a, b| b - a == 1.0)
}

/// A number, or a time of day such as `12:30:01.033` in seconds.
fn stamp(value: &str) -> Option<f64> {
    let parts = value.rsplit('T').next()?.trim_end_matches('Z').split(':');
    parts.map(number).try_fold(0.0, |seconds, part| Some(60.0 * seconds + part?))
}

pub fn read(table: &Table<'_>, problems: &mut Problems) -> Result<Recording, Diagnostic> {
    let rows = || {
        let rows = table
            .rows()
            .map(|(span, cells)| (span, cells.into_iter().flat_map(values).collect::<Vec<_>>()));
        rows.skip_while(|(_, row)| is_heading(row))
    };
    let opening: Vec<Row<'_>> = rows().take(30).filter(|(_, row)| !row.is_empty()).collect();
    let formats = "a Kinect row has 20 or 25 joints of 3 or 4 values, perhaps after a counter or \
                   a time stamp";
    let Some((first, width)) = opening.first().map(|(span, row)| (*span, row.len())) else {
        return Err(
            Diagnostic::error("this is neither a BVH file nor a Kinect recording").help(formats)
        );
    };
    let Layout { body, per_joint, lead } = Layout::of(&opening).ok_or_else(|| {
        Diagnostic::error(format!("{width} values a row fit no Kinect layout"))
            .at(first)
            .help(formats)
    })?;

    let (mut points, mut stamps) = (Vec::new(), Vec::new());
    let mut rows = rows().peekable();
    while let Some((span, mut row)) = rows.next() {
        let written = &table.text[span.start..span.end];
        // Blank cells at the end of a row are untracked joints.
        if row.len() < width
            && table.separator.is_some_and(|it| written.matches(it).count() + 1 >= width)
            && rows.peek().is_some()
        {
            row.resize(width, &written[written.len()..]);
        }
        if row.len() != width {
            problems.push(misfit_row(span, row.len(), width, rows.peek().is_none())?);
            continue;
        }
        stamps.extend(row[..lead].iter().rev().find_map(|it| stamp(it)).map(|stamp| (stamp, span)));
        for joint in row[lead..].chunks(per_joint).take(body.len()) {
            let read = |value: &str| {
                measurement(value).ok_or_else(|| expected(table.text, value, "a number"))
            };
            let position = DVec3::new(read(joint[0])?, read(joint[1])?, read(joint[2])?);
            points.push(Point { position, state: joint.get(3).map(|it| read(it)).transpose()? });
        }
    }
    if let Some(row) = first_uneven(&stamps) {
        let warning = Diagnostic::warning("the rows are not evenly spaced in time")
            .label(row, "first at this row");
        problems.push(warning.help("they are played at a steady rate, which `fps=` sets"));
    }
    Ok(Recording { body, points })
}

fn first_uneven(stamps: &[(f64, Span)]) -> Option<Span> {
    let steps = || stamps.windows(2).map(|pair| (pair[1].0 - pair[0].0, pair[1].1));
    let usual = median(steps().map(|(step, _)| step));
    steps().find(|(step, _)| (step - usual).abs() > 0.5 * usual.abs()).map(|(_, row)| row)
}
