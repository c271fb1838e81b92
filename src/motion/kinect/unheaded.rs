//! A table with no header, whose layout shows in the number of values on a row.

use glam::DVec3;

use super::body::{Body, V1, V2};
use super::cells::{Table, measurement, values};
use super::{Point, Recording};
use crate::diagnostic::{Diagnostic, Problems, Span};
use crate::math::median;
use crate::motion::text::{expected, misfit_row, number};

/// A line with fewer numbers than this, before the first row, is a title.
const FEWEST_NUMBERS: usize = 20;

struct Layout {
    body: &'static Body,
    per_joint: usize,
    /// How many counters or time stamps come first.
    lead: usize,
}

impl Layout {
    fn of(width: usize) -> Option<Self> {
        [(&V1, 3), (&V1, 4), (&V2, 3), (&V2, 4)].into_iter().find_map(|(body, per_joint)| {
            let lead = width.checked_sub(body.len() * per_joint).filter(|&lead| lead <= 2)?;
            Some(Self { body, per_joint, lead })
        })
    }
}

pub fn read(table: &Table<'_>, problems: &mut Problems) -> Result<Recording, Diagnostic> {
    let is_title =
        |row: &[&str]| row.iter().filter_map(|value| number(value)).count() < FEWEST_NUMBERS;
    let mut rows = table
        .rows()
        .map(|(span, cells)| (span, cells.into_iter().flat_map(values).collect::<Vec<_>>()))
        .skip_while(|(_, row)| is_title(row))
        .peekable();
    let formats = "a Kinect row has 20 or 25 joints of 3 or 4 values, perhaps after a counter or a time stamp";
    let Some((first, width)) = rows.peek().map(|(span, row)| (*span, row.len())) else {
        return Err(
            Diagnostic::error("this is neither a BVH file nor a Kinect recording").help(formats)
        );
    };
    let Layout { body, per_joint, lead } = Layout::of(width).ok_or_else(|| {
        Diagnostic::error(format!("{width} values a row fit no Kinect layout"))
            .at(first)
            .help(formats)
    })?;

    let (mut points, mut stamps) = (Vec::new(), Vec::new());
    while let Some((span, row)) = rows.next() {
        if row.len() != width {
            problems.push(misfit_row(span, row.len(), width, rows.peek().is_none())?);
            continue;
        }
        stamps
            .extend(row[..lead].last().and_then(|stamp| number(stamp)).map(|stamp| (stamp, span)));
        for joint in row[lead..].chunks(per_joint) {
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
