//! Finds where a table's data starts, how wide it is and what heads it, from its first rows.

use nom::Offset;

use super::headers::{self, HeaderLine};
use super::options::{Comments, HeaderPlace, TableOptions};
use super::rows::{LineKind, Rows};
use super::separator::Separator;
use super::shape::{CommentKind, DataShape};
use super::sniff::{first_rows, separator_of_measurements};
use crate::diagnostic::{Diagnostic, line_starts};
use crate::source::Text;

/// The shape of a table of measurements.
pub struct TableLayout<'a> {
    /// The text above the data.
    pub preamble: &'a str,
    /// The rows, from the first row of data on.
    pub rows: Rows<'a>,
    /// The lines above the data that may be its header, the likeliest first.
    pub headers: Vec<HeaderLine<'a>>,
    /// The number of columns.
    pub width: usize,
    pub shape: DataShape,
    pub options: TableOptions,
}

impl<'a> TableLayout<'a> {
    pub fn detect(text: Text<'a>, options: TableOptions) -> Result<Self, Diagnostic> {
        let stated = options.header.map(|place| StatedHeader::find(text.whole, place));
        let table = &text.whole[stated.map_or(0, |header| header.start)..];
        let separator = match options.separator.or(Separator::stated_in(text.whole)) {
            Some(separator) => separator,
            None => separator_of_measurements(|separator| rows_of(table, separator, options)),
        };

        let below_header = &text.whole[stated.map_or(0, |header| header.end)..];
        let rows = rows_of(below_header, separator, options);
        let sample = first_rows(rows.clone());
        let shape = DataShape::of(&sample, separator);
        if !sample.iter().any(|cells| shape.is_sound_data(cells)) {
            return Err(no_rows_error(text, options));
        }

        let data = if stated.is_some() { below_header } else { find_data(rows.clone(), &shape) };
        let preamble = &table[..table.offset(data)];
        let mut headers = headers::ranked(Rows::new(preamble, separator), shape.width);
        if stated.is_some() {
            headers.sort_by_key(|header| preamble.offset(header.cells[0]));
        }
        if has_quoted_row_number(rows.of_text(data)) {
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
        Ok(Self { preamble, rows: rows.of_text(data), headers, width, shape, options })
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

/// The offsets at which the lines that `header=` names start and end.
#[derive(Clone, Copy)]
struct StatedHeader {
    start: usize,
    end: usize,
}

impl StatedHeader {
    fn find(text: &str, place: HeaderPlace) -> Self {
        match place {
            HeaderPlace::Lines { first, last } => {
                Self { start: end_of_lines(text, first - 1), end: end_of_lines(text, last) }
            }
            HeaderPlace::None => {
                let start = end_of_lines(text, usize::from(Separator::stated_in(text).is_some()));
                Self { start, end: start }
            }
        }
    }
}

/// The offset just past the first `count` lines.
fn end_of_lines(text: &str, count: usize) -> usize {
    line_starts(text.as_bytes()).nth(count).unwrap_or(text.len())
}

fn rows_of(text: &str, separator: Separator, options: TableOptions) -> Rows<'_> {
    let rows = Rows::new(text, separator);
    if options.comments == Some(Comments::None) { rows.without_comments() } else { rows }
}

fn no_rows_error(text: Text<'_>, options: TableOptions) -> Diagnostic {
    let help = if matches!(options.header, Some(HeaderPlace::Lines { .. })) {
        "the rows start below the line that `header=` gives"
    } else if options.separator.is_some() {
        "it was cut into cells as `separator=` says"
    } else if options.comments.is_none() && text.contains("\n#") {
        "if its rows start with `#`, add `comments=none`"
    } else {
        "a table is text, such as CSV, with a row for each time"
    };
    Diagnostic::error("this file has no rows of numbers")
        .at(text.span_of(&text.whole[..0]))
        .help(help)
}

/// The text from the first row of data on. That is the first sound row, or the first of the gaps
/// and the faulty rows that lead up to it.
fn find_data<'a>(mut rows: Rows<'a>, shape: &DataShape) -> &'a str {
    let mut data = None;
    let mut is_below_header = false;
    let mut is_first_row = true;
    let mut cells = Vec::new();
    loop {
        let from_here = rows.unread();
        let Some(line) = rows.next_line(&mut cells) else { return data.unwrap_or(from_here) };
        let is_data = match line.kind {
            LineKind::Empty => true,
            LineKind::Blank => is_below_header && shape.width == 1,
            LineKind::Comment => match shape.kind_of_comment(line.text) {
                CommentKind::Remark => false,
                CommentKind::DisabledRow => is_below_header,
                CommentKind::PossibleRow => true,
            },
            LineKind::Filled => {
                let is_header = shape.is_text(&cells)
                    || (is_first_row && is_header_of_data_frame(&cells, rows.clone()));
                is_first_row = false;
                if is_header {
                    is_below_header = shape.is_full(&cells) || !shape.is_text(&cells);
                    data = None;
                    continue;
                }
                if shape.is_sound_data(&cells) {
                    return data.unwrap_or(from_here);
                }
                // Below a header a row is data, however faulty its cells are.
                if !is_below_header && !shape.is_marked_as_gap(&cells) {
                    data = None;
                    continue;
                }
                true
            }
        };
        if is_data {
            data.get_or_insert(from_here);
        }
    }
}

/// pandas numbers the columns of an array from 0, after an empty heading, and its rows from 0 too.
fn is_header_of_data_frame(cells: &[&str], mut later_rows: Rows<'_>) -> bool {
    let ["", names @ ..] = cells else { return false };
    let mut next_row = Vec::new();
    headers::count_from(names) == Some(0)
        && later_rows.read_row(&mut next_row)
        && next_row[0] == "0"
}

/// R numbers its rows in quotes, under no heading.
fn has_quoted_row_number(mut rows: Rows<'_>) -> bool {
    let mut cells = Vec::new();
    rows.unread().starts_with('"') && rows.read_row(&mut cells) && cells[0].parse::<u64>().is_ok()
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

    #[test]
    fn rows_without_values_lead_up_to_the_first_sound_one() {
        for (preamble, data) in [
            ("", "NaN,NaN\n,\n1,2\n"),
            ("# x y\n", "nan nan\n1.5 2\n"),
            ("x\n", "#DIV/0!\ninf\n\"\"\n1\n"),
            (",x\n", "a,\nb,NA\nc,1\nd,2\n"),
            ("Rate,100\n", "0,1\n1,2\n"),
            (",0,1\n", "0,5.5,1\n1,6.5,2\n"),
            ("name,2024-01\n", "a,1\nb,2\n"),
        ] {
            let text = format!("{preamble}{data}");
            assert_eq!(detect(&text).rows.unread(), data);
        }
    }

    #[test]
    fn a_long_run_of_gaps_does_not_hide_the_table() {
        let text = format!("{}1,2\n", "NaN,NaN\n".repeat(500));
        let layout = detect(&text);
        assert_eq!((layout.width, layout.preamble), (2, ""));
    }
}
