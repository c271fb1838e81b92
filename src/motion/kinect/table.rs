//! A Kinect table's rows, as [`crate::table`] cuts them.
//!
//! What this adds is particular to recordings: their rows are wide, a cell may hold a whole joint,
//! and programs put marks before a header and after a row.

use super::values::{measurement, values_in};
use crate::motion::text::number;
use crate::source::Text;
use crate::table::{CellKind, Rows, SAMPLED_ROWS, Separator, guess_separator};

/// A line with fewer cells than this is a title, and says nothing about the separator.
const MIN_CELLS_FOR_SEPARATOR: usize = 10;
/// A comment with this many cells has one for each joint, so it is more than a remark.
const MIN_CELLS_FOR_COMMENT: usize = 20;

/// The text of a table, with its separator.
pub struct KinectTable<'a> {
    pub text: Text<'a>,
    separator: Separator,
}

/// A row that holds anything.
pub struct KinectRow<'a> {
    /// The whole line, without its end.
    pub line: &'a str,
    /// The cells, less any empty ones at the row's end.
    pub cells: Vec<&'a str>,
    /// How many separators the line has, which shows its width even if its last cells are empty.
    /// Blanks cannot show that, and count as none.
    pub separator_count: usize,
}

impl<'a> KinectRow<'a> {
    /// A cell, which is empty if the row stops before it.
    pub fn cell(&self, column: usize) -> &'a str {
        self.cells.get(column).copied().unwrap_or(&self.line[self.line.len()..])
    }
}

impl<'a> KinectTable<'a> {
    pub fn new(text: Text<'a>) -> Self {
        Self { text, separator: find_separator(text.whole) }
    }

    /// Reads the rows afresh. None is kept, so that a long recording takes little memory.
    pub fn rows(&self) -> impl Iterator<Item = KinectRow<'a>> + use<'a> {
        rows_of(self.text.whole, self.separator)
    }
}

fn rows_of(text: &str, separator: Separator) -> impl Iterator<Item = KinectRow<'_>> {
    let mut rows = Rows::new(text, separator);
    let mut cells = Vec::new();
    std::iter::from_fn(move || next_row(&mut rows, &mut cells))
}

fn find_separator(text: &str) -> Separator {
    // Commas and blanks may stand inside a cell, so they separate only if nothing else does.
    let never_in_cells = [Separator::TAB, Separator::SEMICOLON, Separator::BAR];
    let guess = guess_separator(&never_in_cells, |separator| wide_rows(text, separator), kind_of);
    if let Some(guess) = guess
        && guess.score > 0.0
    {
        return guess.separator;
    }

    let guess = guess_separator(&Separator::USUAL, |separator| wide_rows(text, separator), kind_of);
    guess.map_or(Separator::BLANKS, |guess| guess.separator)
}

/// Those of the first rows that a separator cuts too wide to be titles.
fn wide_rows(text: &str, separator: Separator) -> Vec<Vec<&str>> {
    let rows = rows_of(text, separator).take(SAMPLED_ROWS).map(|row| row.cells);
    rows.filter(|cells| cells.len() >= MIN_CELLS_FOR_SEPARATOR).collect()
}

/// A sound cell holds one measurement, or all those of one joint.
fn kind_of(cell: &str) -> CellKind {
    if cell.is_empty() {
        return CellKind::Missing;
    }
    if cell.ends_with(',') {
        return CellKind::Other;
    }
    if measurement(cell).is_some() {
        return CellKind::Value;
    }
    let is_joint = (3..=8).contains(&values_in(cell).count())
        && values_in(cell).all(|value| measurement(value).is_some());
    if is_joint { CellKind::Value } else { CellKind::Other }
}

/// Reads the next row that holds anything. `scratch` only saves growing a list for each row.
fn next_row<'a>(rows: &mut Rows<'a>, scratch: &mut Vec<&'a str>) -> Option<KinectRow<'a>> {
    loop {
        let start = rows.unread();
        let is_comment = rows.is_at_comment();
        rows.skip_comment_marks();
        if !rows.read_line(scratch) {
            return None;
        }
        let line = start[..start.len() - rows.unread().len()].trim_end_matches(['\n', '\r']);
        let separator_count =
            if rows.separator() == Separator::BLANKS { 0 } else { scratch.len() - 1 };

        let row = KinectRow { line, cells: tidied(scratch), separator_count };
        if !row.cells.is_empty() && (!is_comment || is_more_than_remark(&row)) {
            return Some(row);
        }
    }
}

/// The cells without stray quotes, the `;` with which some programs end a row, or empty ones at the
/// end.
fn tidied<'a>(cells: &[&'a str]) -> Vec<&'a str> {
    let mut cells = cells.to_vec();
    if let Some(last) = cells.last_mut() {
        *last = last.trim_end_matches(';');
    }
    for cell in &mut cells {
        *cell = cell.trim_matches(|c: char| c == '"' || c.is_whitespace());
    }
    while cells.last().is_some_and(|cell| cell.is_empty()) {
        cells.pop();
    }
    cells
}

/// Whether a line that starts as a comment does is a header, or a row with a label such as `#7`.
fn is_more_than_remark(row: &KinectRow<'_>) -> bool {
    row.cells.len() >= MIN_CELLS_FOR_COMMENT
        && (row.line.starts_with('#') || row.cells.iter().all(|cell| number(cell).is_none()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cells_of(text: &str) -> Vec<Vec<&str>> {
        KinectTable::new(Text::new(Default::default(), text)).rows().map(|row| row.cells).collect()
    }

    #[test]
    fn the_separator_is_not_one_that_stands_inside_cells() {
        for (lead, joint, expected) in [
            ("", "0.1,0.2,2.5,", Separator::COMMA),
            ("Frame 3, ", "0.1, 0.2, 2, ", Separator::COMMA),
            ("", "(0.1, 0.2, 2.5),", Separator::COMMA),
            ("", "0.1 0.2 2.5,", Separator::COMMA),
            ("", "0,1 0,2 2,5 2 ", Separator::BLANKS),
            ("", "0.1 0.2 2.5;", Separator::SEMICOLON),
            ("#1|", "0.1|0.2|2.5|", Separator::BAR),
            ("", "NaN;NaN;NaN;", Separator::SEMICOLON),
            ("Person 1\t", "0.1\t0.2\t2.5\t", Separator::TAB),
        ] {
            let text = format!("Take 2\nRate 30\n{lead}{}\n", joint.repeat(20));
            assert_eq!(find_separator(&text), expected, "{lead}{joint}");
        }
    }

    #[test]
    fn comments_are_skipped_as_in_any_table_unless_they_head_it() {
        let names = "a,".repeat(20);
        let numbers = "1.5,".repeat(20);
        let text =
            format!("# Take 2\n% {names}\n{numbers}\n  // a pause\n// {numbers}\n{numbers};");
        assert_eq!(cells_of(&text), [["a"; 20], ["1.5"; 20], ["1.5"; 20]]);
    }
}
