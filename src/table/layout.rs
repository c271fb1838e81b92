//! Finds where a table's data starts, how wide it is and what heads it, from its first rows.

use super::cells::{has_value, is_missing};
use super::headers::{self, HeaderLine, count_filled};
use super::options::TableOptions;
use super::rows::Rows;
use super::separator::Separator;
use super::sniff::{first_rows, separator_of_measurements};
use crate::diagnostic::Diagnostic;
use crate::source::Text;

/// The shape of a table of measurements.
pub struct TableLayout<'a> {
    /// The rows, from the first row of data on.
    pub rows: Rows<'a>,
    /// The lines above the data that may be its header, the likeliest first.
    pub headers: Vec<HeaderLine<'a>>,
    /// The number of columns.
    pub width: usize,
    pub options: TableOptions,
}

impl<'a> TableLayout<'a> {
    pub fn detect(text: Text<'a>, options: TableOptions) -> Result<Self, Diagnostic> {
        let separator = separator_of_measurements(text.whole);
        let sample = first_rows(text.whole, separator);
        let shape = DataShape::of(&sample);
        let Some(first_row) = shape.first_data_row(&sample) else {
            return Err(Diagnostic::error("this file has no rows of numbers")
                .at(text.span_of(&text.whole[..0]))
                .help("a table is text, such as CSV, with a row for each time"));
        };

        let first_cell = sample[first_row][0];
        let before_cell = &text.whole[..text.span_of(first_cell).start];
        let line_start = before_cell.rfind(['\n', '\r']).map_or(0, |line_end| line_end + 1);
        let (above, data) = text.whole.split_at(line_start);

        let mut headers = headers::ranked(Rows::new(above, separator), shape.width);
        // R numbers its rows in quotes, under no heading.
        if data.starts_with('"') && first_cell.parse::<u64>().is_ok() {
            for header in &mut headers {
                if header.cells.len() + 1 == shape.width {
                    header.cells.insert(0, &header.cells[0][..0]);
                }
            }
        }

        // Rows may leave out their last cells. With commas, a row that is wider than its header
        // probably has decimal commas, and must be refused.
        let mut width = shape.width;
        if let Some(header) = headers.first()
            && !header.is_comment
            && (header.cells.len() > width || separator == Separator::COMMA)
        {
            width = header.cells.len();
        }
        Ok(Self { rows: Rows::new(data, separator), headers, width, options })
    }

    pub fn separator(&self) -> Separator {
        self.rows.separator()
    }

    /// The cells of the likeliest header, or none if the table has no header.
    pub fn header(&self) -> &[&'a str] {
        self.headers.first().map_or(&[], |header| &header.cells)
    }
}

/// Whether a cell past a table's last column may be ignored: it is empty, or starts a comment.
pub fn is_spare_cell(cell: &str) -> bool {
    cell.is_empty() || cell.starts_with('#')
}

/// What the rows of data look like, as against titles and headers.
struct DataShape {
    /// The commonest width among the rows that have a value.
    width: usize,
    /// The columns in which most filled cells are values.
    value_columns: Vec<usize>,
}

impl DataShape {
    fn of(sample: &[Vec<&str>]) -> Self {
        let mut rows: Vec<&Vec<&str>> =
            sample.iter().filter(|cells| cells.iter().any(|cell| has_value(cell))).collect();
        let width = rows
            .iter()
            .map(|cells| cells.len())
            .max_by_key(|&width| rows.iter().filter(|cells| cells.len() == width).count())
            .unwrap_or(0);

        rows.retain(|cells| cells.len() == width);
        let value_columns = (0..width).filter(|&column| is_mostly_values(&rows, column)).collect();
        Self { width, value_columns }
    }

    /// The index in `sample` of the row at which the data starts.
    fn first_data_row(&self, sample: &[Vec<&str>]) -> Option<usize> {
        let first_sound = sample.iter().position(|cells| self.is_sound_data(cells))?;

        // Below a header, a row with any value in it is data, however faulty its other cells are.
        let last_text = sample[..first_sound].iter().rposition(|cells| self.is_text(cells));
        match last_text {
            Some(header) if self.width > 1 && count_filled(&sample[header]) >= self.width => {
                Some(header + 1)
            }
            _ => Some(first_sound),
        }
    }

    /// Whether a row is surely data: it is wide enough or all values, and it starts with a value
    /// where the others have theirs.
    fn is_sound_data(&self, cells: &[&str]) -> bool {
        let is_all_values = cells.len() > 1 && cells.iter().all(|cell| has_value(cell));
        let first_filled = self.in_value_columns(cells).find(|cell| !is_missing(cell));
        (cells.len() >= self.width || is_all_values) && first_filled.is_some_and(has_value)
    }

    /// Whether a row says something, but has no value where the others have theirs.
    fn is_text(&self, cells: &[&str]) -> bool {
        !self.in_value_columns(cells).any(has_value) && !cells.iter().all(|cell| is_missing(cell))
    }

    fn in_value_columns<'a>(&self, cells: &[&'a str]) -> impl Iterator<Item = &'a str> {
        self.value_columns.iter().filter_map(|&column| cells.get(column).copied())
    }
}

fn is_mostly_values(rows: &[&Vec<&str>], column: usize) -> bool {
    let filled = rows.iter().filter(|cells| !is_missing(cells[column])).count();
    let values = rows.iter().filter(|cells| has_value(cells[column])).count();
    2 * values > filled
}

#[cfg(test)]
mod tests {
    use super::*;

    fn detect(text: &str) -> TableLayout<'_> {
        TableLayout::detect(Text::new(Default::default(), text), TableOptions::default()).unwrap()
    }

    #[test]
    fn the_header_is_found_between_a_title_and_the_units() {
        let layout = detect("Run 5,,\nt,x,y\ns,m,m\n0,1,2\n1,2,3\n");
        assert_eq!(layout.header(), ["t", "x", "y"]);
        assert_eq!(layout.rows.unread(), "0,1,2\n1,2,3\n");
    }

    #[test]
    fn a_header_may_be_a_comment() {
        assert_eq!(detect("# made by NumPy today\n# t x\n0 1\n").header(), ["t", "x"]);
    }

    #[test]
    fn a_faulty_first_row_is_still_data() {
        assert_eq!(detect("t,v\nsoon,1\n1,2\n2,3").rows.unread(), "soon,1\n1,2\n2,3");
    }
}
