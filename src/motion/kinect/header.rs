//! Finds a header that names the joints, and works out which columns hold each.

use super::headings::{JointQuantity, is_axis_heading, joint_heading};
use super::sensor::{SENSORS, Sensor};
use super::table::{KinectRow, KinectTable};
use super::values::{is_marked_missing, values_in};
use crate::diagnostic::Diagnostic;
use crate::motion::text::number;
use crate::source::Text;

/// A line that names fewer joints than this could be a title.
const MIN_JOINTS: usize = 5;
/// How many rows are searched for a header.
const MAX_TITLE_ROWS: usize = 30;

/// A table's header, with the meaning of each column.
pub struct Header<'a> {
    /// The line that names the joints.
    pub line: &'a str,
    /// A line of `X;Y;Z` under the joints' names.
    pub axes_line: Option<&'a str>,
    pub sensor: &'static Sensor,
    /// The columns of each of the sensor's joints.
    pub joints: Vec<JointColumns>,
    pub other_columns: Vec<OtherColumn<'a>>,
    /// How many cells a row needs.
    pub min_width: usize,
    /// How many cells a row may have, counting one for a label that the header leaves unnamed.
    pub max_width: usize,
}

/// The indices of the columns that hold one joint.
#[derive(Clone, Copy, Default)]
pub struct JointColumns {
    /// The columns of x, y and z. A joint has all three or none.
    pub coordinates: [Option<usize>; 3],
    /// A column that has the whole position in each cell.
    pub position: Option<usize>,
    pub state: Option<usize>,
}

/// A column that is no joint's.
#[derive(Clone, Copy)]
pub struct OtherColumn<'a> {
    pub index: usize,
    pub heading: &'a str,
}

/// What stands over one column, in a header of one line or two.
struct Heading<'a> {
    /// The cell that a message about it points at.
    cell: &'a str,
    /// The words of both lines.
    full_name: String,
}

impl<'a> Header<'a> {
    pub fn find(table: &KinectTable<'a>) -> Result<Option<Self>, Diagnostic> {
        let mut rows = table.rows();
        for _ in 0..MAX_TITLE_ROWS {
            let Some(row) = rows.next() else { break };
            if let Some(sensor) = sensor_named_by(&row.cells) {
                return Self::read(table.text, sensor, &row, rows).map(Some);
            }
        }
        Ok(None)
    }

    fn read(
        text: Text<'a>,
        sensor: &'static Sensor,
        names: &KinectRow<'a>,
        below: impl Iterator<Item = KinectRow<'a>>,
    ) -> Result<Self, Diagnostic> {
        let mut below = below.peekable();
        let axes = below.next_if(|row| names_axes(&row.cells, &names.cells));
        let headings = headings(&names.cells, axes.as_ref().map_or(&[], |axes| &axes.cells));
        let first_data =
            below.map(|row| row.cells).find(|cells| is_data(cells)).unwrap_or_default();

        let mut header = Self {
            line: names.line,
            axes_line: axes.map(|axes| axes.line),
            sensor,
            joints: vec![JointColumns::default(); sensor.joint_count()],
            other_columns: Vec::new(),
            min_width: 0,
            max_width: 0,
        };
        header.assign_columns(text, &headings, &first_data)?;
        header.check_coordinates(text)?;
        Ok(header)
    }

    /// Gives each heading its column. The first row of data shows how the two line up.
    fn assign_columns(
        &mut self,
        text: Text<'_>,
        headings: &[Heading<'a>],
        first_data: &[&str],
    ) -> Result<(), Diagnostic> {
        // Where rows are much wider than the header, each joint's name stands over three cells.
        let names_span_three = first_data.len() >= headings.len() + 2 * MIN_JOINTS;
        let mut column = usize::from(has_row_numbers(text, self.sensor, headings, first_data));

        for heading in headings {
            let Some(meaning) = joint_heading(&heading.full_name, self.sensor) else {
                self.other_columns.push(OtherColumn { index: column, heading: heading.cell });
                column += 1;
                continue;
            };

            let joint = &mut self.joints[meaning.joint];
            let earlier = match meaning.quantity {
                JointQuantity::Coordinate(axis) => joint.coordinates[axis].replace(column),
                JointQuantity::State => joint.state.replace(column),
                JointQuantity::Position if names_span_three => {
                    let earlier = joint.coordinates[0];
                    joint.coordinates = [Some(column), Some(column + 1), Some(column + 2)];
                    column += 2;
                    earlier
                }
                JointQuantity::Position => joint.position.replace(column),
            };
            if earlier.is_some() {
                return Err(Diagnostic::error("two columns have this meaning")
                    .at(text.span_of(heading.cell))
                    .help("rename or remove one"));
            }
            column += 1;
            self.min_width = column;
        }
        self.max_width = column + 1;
        Ok(())
    }

    fn check_coordinates(&self, text: Text<'_>) -> Result<(), Diagnostic> {
        for (joint, columns) in self.joints.iter().enumerate() {
            if matches!(columns.coordinates.iter().flatten().count(), 1 | 2) {
                let name = self.sensor.joint_name(joint);
                let message = format!("{name} needs a column for each of x, y and z");
                return Err(Diagnostic::error(message).at(text.span_of(self.line)));
            }
        }
        Ok(())
    }
}

/// Whether a row under the header is data, and not a line of units or a remark.
pub fn is_data(cells: &[&str]) -> bool {
    let missing_count = cells.iter().filter(|cell| is_marked_missing(cell)).count();
    let is_untracked = missing_count >= MIN_JOINTS && 2 * missing_count > cells.len();
    is_untracked
        || cells.iter().flat_map(|cell| values_in(cell)).any(|value| number(value).is_some())
}

/// The sensor whose joints a line names most often. Of two that do as well, the older wins.
fn sensor_named_by(cells: &[&str]) -> Option<&'static Sensor> {
    let mut best = None;
    let mut best_count = MIN_JOINTS - 1;
    for sensor in SENSORS {
        let count = cells.iter().filter(|cell| joint_heading(cell, sensor).is_some()).count();
        if count > best_count {
            best = Some(sensor);
            best_count = count;
        }
    }
    best
}

/// Whether `cells` are the axes of the joints that `names` has above them, column for column.
fn names_axes(cells: &[&str], names: &[&str]) -> bool {
    let axis_count = cells.iter().filter(|cell| is_axis_heading(cell)).count();
    axis_count >= 3 * MIN_JOINTS && names.len() + 2 * MIN_JOINTS > cells.len()
}

/// Joins a line of names with the line of axes below it, which may be empty.
fn headings<'a>(names: &[&'a str], axes: &[&'a str]) -> Vec<Heading<'a>> {
    let mut headings = Vec::new();
    let mut current_name = "";
    for column in 0..names.len().max(axes.len()) {
        let name = names.get(column).copied().unwrap_or_default();
        let axis = axes.get(column).copied();

        // Over a line of axes, a name stands until the next one.
        if !name.is_empty() || axes.is_empty() {
            current_name = name;
        }
        let cell = if name.is_empty() { axis.unwrap_or(name) } else { name };
        let full_name = format!("{current_name} {}", axis.unwrap_or_default());
        headings.push(Heading { cell, full_name });
    }
    headings
}

/// Whether each row starts with its number under no heading, as R writes it.
fn has_row_numbers(
    text: Text<'_>,
    sensor: &Sensor,
    headings: &[Heading<'_>],
    first_data: &[&str],
) -> bool {
    if first_data.len() != headings.len() + 1 {
        return false;
    }
    let first = first_data[0];
    let last = first_data[headings.len()];
    if first.parse::<u64>().is_err() || last.parse::<u64>().is_ok() {
        return false;
    }

    // Unless the first heading is a joint's, only quotes tell it from a counter that has a heading.
    joint_heading(&headings[0].full_name, sensor).is_some()
        || (is_quoted(text, first) && !is_quoted(text, last))
}

fn is_quoted(text: Text<'_>, cell: &str) -> bool {
    text.whole[..text.span_of(cell).start].ends_with('"')
}
