//! Reads a table with no header, whose layout shows in the number of values on a row.

use glam::DVec3;

use super::bodies;
use super::options::ReadOptions;
use super::proportions::count_wrong_lengths;
use super::recording::{JointSample, KinectRecording};
use super::sensor::{SENSORS, Sensor};
use super::table::{KinectRow, KinectTable};
use super::timestamps::{TimeColumn, parse_time};
use super::values::{is_marked_missing, measurement, values_in};
use crate::diagnostic::{Diagnostic, Problems};
use crate::motion::text::{MisfitRow, expected_number, number};
use crate::source::Text;

/// A line before the first row is a title if it has fewer numbers than this.
const MIN_NUMBERS: usize = 20;
/// A joint is a position, perhaps a quaternion, and perhaps a state.
const VALUES_PER_JOINT: [usize; 4] = [3, 4, 7, 8];
const MAX_OTHER_COLUMNS: usize = 8;
/// How many rows a layout is judged by.
const JUDGED_ROWS: usize = 120;
/// How many wrong lengths bad tracking may explain.
const MAX_WRONG_LENGTHS: usize = 3;

const HELP_ON_LAYOUTS: &str = "a Kinect row has 20, 25 or 32 joints of 3, 4, 7 or 8 values, perhaps after a counter or a time stamp";
const HELP_ON_ORDER: &str = "the joints may be in an order of the data set's own; add a header that names them, as in `Head_x,Head_y,Head_z`";

pub fn read(
    table: &KinectTable<'_>,
    options: &ReadOptions,
    problems: &mut Problems,
) -> Result<KinectRecording, Diagnostic> {
    bodies::check_single(options.body)?;
    let text = table.text;

    let judged = rows_to_judge(table);
    let Some(first) = judged.first() else {
        let error = Diagnostic::error("this is neither a BVH file nor a Kinect recording");
        return Err(error.help(HELP_ON_LAYOUTS));
    };
    let width = first.cells.len();
    let layout = RowLayout::best_for(text, &judged)?;
    let mut time_column = find_time_column(first, layout, options.time.as_deref())?
        .map(|index| TimeColumn::new(text, index, (index + 1).to_string()));

    let mut samples = Vec::new();
    let mut rows = value_rows(table).peekable();
    while let Some(row) = rows.next() {
        let is_last = rows.peek().is_none();

        // Empty cells at a row's end are untracked joints, unless the file was cut there.
        let found = row.cells.len();
        let ends_in_empty_cells = found < width && row.separator_count + 1 >= width && !is_last;
        if found != width && !ends_in_empty_cells {
            let misfit = MisfitRow { span: text.span_of(row.line), found, wanted: width, is_last };
            problems.push(misfit.warning_or_error()?);
            continue;
        }

        if let Some(column) = &mut time_column {
            column.read(&row);
        }
        samples.extend(layout.read_row(&row).map_err(|value| expected_number(text, value))?);
    }

    let timestamps = match time_column {
        Some(column) => column.finish(options)?,
        None => None,
    };
    Ok(KinectRecording { sensor: layout.sensor, samples, timestamps })
}

/// The rows from the first of data on, each with one value in a cell.
fn value_rows<'a>(table: &KinectTable<'a>) -> impl Iterator<Item = KinectRow<'a>> {
    let rows = table.rows().map(|row| {
        let cells = row.cells.into_iter().flat_map(values_in).collect();
        KinectRow { cells, ..row }
    });
    rows.skip_while(|row| is_title(&row.cells))
}

/// A title has few numbers, and a header that numbers the columns has only those.
fn is_title(values: &[&str]) -> bool {
    let mut numbers = Vec::new();
    for value in values {
        if is_marked_missing(value) {
            numbers.push(f64::NAN);
        } else if let Some(number) = number(value) {
            numbers.push(number);
        }
    }
    numbers.len() < MIN_NUMBERS || numbers.is_sorted_by(|earlier, later| later - earlier == 1.0)
}

/// Rows from all through the recording, since it often starts before anyone is in view.
fn rows_to_judge<'a>(table: &KinectTable<'a>) -> Vec<KinectRow<'a>> {
    let step = value_rows(table).count().div_ceil(JUDGED_ROWS).max(1);
    value_rows(table).step_by(step).filter(|row| !row.cells.is_empty()).collect()
}

/// The index of the column that `time=` numbers, or else of the last time before the joints.
fn find_time_column(
    first_row: &KinectRow<'_>,
    layout: RowLayout,
    wanted: Option<&str>,
) -> Result<Option<usize>, Diagnostic> {
    let Some(wanted) = wanted else {
        let leading = &first_row.cells[..layout.leading_columns];
        return Ok(leading.iter().rposition(|value| parse_time(value).is_some()));
    };
    match wanted.parse::<usize>() {
        Ok(number) if (1..=first_row.cells.len()).contains(&number) => Ok(Some(number - 1)),
        _ => Err(Diagnostic::error(
            "this recording has no header, so `time=` needs the number of a column",
        )),
    }
}

/// One way to read a row.
#[derive(Clone, Copy)]
struct RowLayout {
    sensor: &'static Sensor,
    values_per_joint: usize,
    /// How many counters or time stamps come before the joints. Any other columns come after.
    leading_columns: usize,
}

/// How badly a layout reads some rows. The fields are compared in order, and less is better.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct LayoutFlaws {
    is_mostly_unreadable: bool,
    wrong_lengths: usize,
}

impl RowLayout {
    /// The layout that gives the most human figure. The first row, which must exist, sets the width.
    fn best_for(text: Text<'_>, rows: &[KinectRow<'_>]) -> Result<Self, Diagnostic> {
        let width = rows[0].cells.len();
        let whole_rows: Vec<_> = rows.iter().filter(|row| row.cells.len() == width).collect();
        let best =
            Self::all_fitting(width).into_iter().min_by_key(|layout| layout.flaws(&whole_rows));

        let error = match best {
            Some(layout) if layout.flaws(&whole_rows).wrong_lengths <= MAX_WRONG_LENGTHS => {
                return Ok(layout);
            }
            Some(_) => {
                Diagnostic::error("no reading of these columns gives a body of human proportions")
                    .help(HELP_ON_ORDER)
            }
            None => Diagnostic::error(format!("{width} values a row fit no Kinect layout"))
                .help(HELP_ON_LAYOUTS),
        };
        Err(error.at(text.span_of(rows[0].line)))
    }

    /// The layouts of a row with `width` values, the likeliest first.
    fn all_fitting(width: usize) -> Vec<Self> {
        let mut layouts = Vec::new();
        for sensor in SENSORS {
            for values_per_joint in VALUES_PER_JOINT {
                let joint_columns = sensor.joint_count() * values_per_joint;
                let Some(other_columns @ ..=MAX_OTHER_COLUMNS) = width.checked_sub(joint_columns)
                else {
                    continue;
                };
                for leading_columns in (0..=other_columns).rev() {
                    layouts.push(Self { sensor, values_per_joint, leading_columns });
                }
            }
        }
        layouts
    }

    fn flaws(self, rows: &[&KinectRow<'_>]) -> LayoutFlaws {
        let readable: Vec<_> = rows.iter().filter_map(|row| self.read_row(row).ok()).collect();
        LayoutFlaws {
            is_mostly_unreadable: 2 * readable.len() < rows.len(),
            wrong_lengths: count_wrong_lengths(&readable),
        }
    }

    /// A row's joints, or else the first value that is no number.
    fn read_row<'a>(self, row: &KinectRow<'a>) -> Result<Vec<JointSample>, &'a str> {
        let has_states = self.values_per_joint.is_multiple_of(4);
        let mut samples = Vec::with_capacity(self.sensor.joint_count());
        for joint in 0..self.sensor.joint_count() {
            let first = self.leading_columns + self.sensor.sdk_index(joint) * self.values_per_joint;
            let last = first + self.values_per_joint - 1;

            let state = if has_states { Some(read_value(row, last)?) } else { None };
            let x = read_value(row, first)?;
            let y = read_value(row, first + 1)?;
            let z = read_value(row, first + 2)?;
            samples.push(JointSample { position: DVec3::new(x, y, z), state });
        }
        Ok(samples)
    }
}

fn read_value<'a>(row: &KinectRow<'a>, column: usize) -> Result<f64, &'a str> {
    let value = row.cell(column);
    measurement(value).ok_or(value)
}
