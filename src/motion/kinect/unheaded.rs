//! A table with no header, whose layout shows in the number of values on a row.

use glam::DVec3;

use super::body::{self, Body};
use super::cells::{Table, measurement, values};
use super::proportions::misfits;
use super::stamps::{Stamps, stamp};
use super::{Point, Recording};
use crate::diagnostic::{Diagnostic, Problems};
use crate::motion::text::{expected, misfit_row, number};
use crate::source::Span;

/// A line with fewer numbers than this, before the first row, is a title.
const FEWEST_NUMBERS: usize = 20;
/// A position, perhaps a quaternion, and perhaps a state.
const VALUES_PER_JOINT: [usize; 4] = [3, 4, 7, 8];
const MOST_OTHER_COLUMNS: usize = 8;
/// How many rows to judge a layout by, and how many wrong lengths bad tracking may explain.
const ROWS_JUDGED: usize = 120;
const MOST_MISFITS: usize = 3;
const FORMATS: &str = "a Kinect row has 20, 25 or 32 joints of 3, 4, 7 or 8 values, perhaps after a counter or a time stamp";

#[derive(Clone, Copy)]
struct Layout {
    body: &'static Body,
    per_joint: usize,
    /// How many counters or time stamps come before the joints. Any other columns come after.
    lead: usize,
}

type Row<'a> = (Span, Vec<&'a str>);

impl Layout {
    fn all_fitting(width: usize) -> impl Iterator<Item = Self> {
        let shapes = body::ALL
            .into_iter()
            .flat_map(|body| VALUES_PER_JOINT.map(|per_joint| (body, per_joint)));
        shapes.flat_map(move |(body, per_joint)| {
            let others = width
                .checked_sub(body.len() * per_joint)
                .filter(|&others| others <= MOST_OTHER_COLUMNS);
            others.into_iter().flat_map(|others| (0..=others).rev()).map(move |lead| Self {
                body,
                per_joint,
                lead,
            })
        })
    }

    /// The one that gives the best body. There must be a row.
    fn of(rows: &[Row<'_>]) -> Result<Self, Diagnostic> {
        let (first, width) = (rows[0].0, rows[0].1.len());
        let whole = || rows.iter().map(|(_, row)| row).filter(|row| row.len() == width);
        let flaws = |layout: &Self| {
            let readable: Vec<Vec<Point>> =
                whole().filter_map(|row| layout.points(row).ok()).collect();
            (2 * readable.len() < whole().count(), misfits(&readable))
        };
        match Self::all_fitting(width).min_by_key(flaws) {
            Some(layout) if flaws(&layout).1 <= MOST_MISFITS => Ok(layout),
            Some(_) => Err(Diagnostic::error("no reading of these columns gives a body of human proportions")
                .at(first)
                .help("the joints may be in an order of the data set's own; add a header that names them, as in `Head_x,Head_y,Head_z`")),
            None => Err(Diagnostic::error(format!("{width} values a row fit no Kinect layout")).at(first).help(FORMATS)),
        }
    }

    /// A row's joints, or else the value that is no number.
    fn points<'a>(self, row: &[&'a str]) -> Result<Vec<Point>, &'a str> {
        let point = |joint: usize| {
            let values =
                &row[self.lead + self.body.place_of(joint) * self.per_joint..][..self.per_joint];
            let read = |at: usize| measurement(values[at]).ok_or(values[at]);
            let state =
                self.per_joint.is_multiple_of(4).then(|| read(self.per_joint - 1)).transpose()?;
            Ok(Point { position: DVec3::new(read(0)?, read(1)?, read(2)?), state })
        };
        (0..self.body.len()).map(point).collect()
    }
}

/// A title has few numbers, and a header of column numbers has nothing else.
fn is_heading(row: &[&str]) -> bool {
    let numbers: Vec<f64> = row.iter().filter_map(|value| number(value)).collect();
    numbers.len() < FEWEST_NUMBERS || numbers.is_sorted_by(|a, b| b - a == 1.0)
}

/// `time` is the number of a column, from 1.
pub fn read(
    table: &Table<'_>,
    time: Option<&str>,
    problems: &mut Problems,
) -> Result<Recording, Diagnostic> {
    let rows = || {
        let rows = table
            .rows()
            .map(|(span, cells)| (span, cells.into_iter().flat_map(values).collect::<Vec<_>>()));
        rows.skip_while(|(_, row)| is_heading(row))
    };
    // A recording often starts before anyone is in view.
    let count = rows().count();
    let judged: Vec<Row<'_>> = rows()
        .step_by(count.div_ceil(ROWS_JUDGED).max(1))
        .filter(|(_, row)| !row.is_empty())
        .collect();
    let Some((_, first)) = judged.first() else {
        return Err(
            Diagnostic::error("this is neither a BVH file nor a Kinect recording").help(FORMATS)
        );
    };
    let (layout, width) = (Layout::of(&judged)?, first.len());
    let no_column = || {
        Diagnostic::error("this recording has no header, so `time=` needs the number of a column")
    };
    let given = time
        .map(|text| {
            text.parse().ok().filter(|number| (1..=width).contains(number)).ok_or_else(no_column)
        })
        .transpose()?;
    let time_column =
        given.or((1..=layout.lead).rev().find(|number| stamp(first[number - 1]).is_some()));

    let (mut points, mut times) = (Vec::new(), Vec::new());
    let mut rows = rows().peekable();
    while let Some((span, mut row)) = rows.next() {
        let written = &table.text[span.start..span.end];
        // Blank cells at the end of a row are untracked joints.
        if row.len() < width
            && table
                .separator
                .is_some_and(|separator| written.matches(separator).count() + 1 >= width)
            && rows.peek().is_some()
        {
            row.resize(width, &written[written.len()..]);
        }
        if row.len() != width {
            problems.push(misfit_row(span, row.len(), width, rows.peek().is_none())?);
            continue;
        }
        times.extend(
            time_column.map(|number| {
                stamp(row[number - 1]).map(|time| (time, span)).ok_or(row[number - 1])
            }),
        );
        points
            .extend(layout.points(&row).map_err(|value| expected(table.text, value, "a number"))?);
    }
    let stamps = time_column
        .map(|number| Stamps::new(table.text, number.to_string(), times, time.is_some()))
        .transpose()?;
    Ok(Recording { body: layout.body, points, stamps: stamps.flatten() })
}
