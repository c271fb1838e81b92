//! The rows of a table that play, and an account of the lines among them that do not.

use super::layout::TableLayout;
use super::options::EmptyRows;
use super::rows::{Line, LineKind, Rows};
use super::shape::CommentKind;
use crate::diagnostic::{Diagnostic, Problems, plural};
use crate::source::Text;

/// With fewer rows than this, a blank line between each two is no sign of double spacing.
const FEWEST_DOUBLE_SPACED_ROWS: usize = 3;

/// A reader of the rows that play. It notes each other line that could be taken for a row.
pub struct DataRows<'a, 'layout> {
    layout: &'layout TableLayout<'a>,
    lines: Rows<'a>,
    /// Whether an empty row keeps its frame.
    keeps_empty_rows: bool,
    pub row_count: usize,
    /// The rows with nothing in them, whether or not they play, less those at the end.
    pub empty_rows: Tally<'a>,
    /// The empty rows at the end, with which a spreadsheet pads a table.
    last_empty_rows: Tally<'a>,
    /// Whether any filled row is still to come, if that has been looked into since the last one.
    has_later_row: Option<bool>,
    /// The blank lines that may be empty cells, each run of them counted once.
    blank_runs: Tally<'a>,
    disabled_rows: Tally<'a>,
    possible_rows: Tally<'a>,
    /// The rows that a stray quote may have joined to later ones.
    joined_rows: Tally<'a>,
}

/// How many lines there are of one kind, and the first of them.
#[derive(Default)]
pub struct Tally<'a> {
    pub count: usize,
    first: Option<&'a str>,
}

impl<'a> Tally<'a> {
    fn add(&mut self, line: &'a str) {
        self.count += 1;
        self.first.get_or_insert(line);
    }
}

impl<'a, 'layout> DataRows<'a, 'layout> {
    /// `counts_rows` says whether each row is the next frame. If not, an empty row means nothing.
    pub fn new(layout: &'layout TableLayout<'a>, counts_rows: bool) -> Self {
        Self {
            layout,
            lines: layout.rows.clone(),
            keeps_empty_rows: counts_rows && layout.options.empty != Some(EmptyRows::Skip),
            row_count: 0,
            empty_rows: Tally::default(),
            last_empty_rows: Tally::default(),
            has_later_row: None,
            blank_runs: Tally::default(),
            disabled_rows: Tally::default(),
            possible_rows: Tally::default(),
            joined_rows: Tally::default(),
        }
    }

    /// Reads the next row that plays, and returns its kind.
    pub fn read_row(&mut self, cells: &mut Vec<&'a str>) -> Option<LineKind> {
        // A spreadsheet saves an empty cell as a blank line, if the table has no other column.
        let may_be_cell = self.keeps_empty_rows && self.layout.width == 1;
        let mut has_passed_blank = false;
        loop {
            let line = self.lines.next_line(cells)?;
            match line.kind {
                LineKind::Filled => {
                    self.has_later_row = None;
                    self.note_if_joined(line);
                }
                LineKind::Empty if self.layout.options.empty.is_none() && self.is_past_data() => {
                    self.last_empty_rows.add(line.text);
                    continue;
                }
                LineKind::Empty => {
                    self.empty_rows.add(line.text);
                    if !self.keeps_empty_rows {
                        continue;
                    }
                }
                LineKind::Blank if may_be_cell && self.is_past_data() => continue,
                LineKind::Blank if may_be_cell && self.layout.options.empty.is_some() => {}
                LineKind::Blank => {
                    if may_be_cell && !has_passed_blank {
                        self.blank_runs.add(line.text);
                        has_passed_blank = true;
                    }
                    continue;
                }
                LineKind::Comment => {
                    self.note_comment(line);
                    continue;
                }
            }
            self.row_count += 1;
            return Some(line.kind);
        }
    }

    /// Whether any empty row has played as a gap, without the script having asked for that.
    pub fn has_assumed_gaps(&self) -> bool {
        self.keeps_empty_rows && self.layout.options.empty.is_none() && self.empty_rows.count > 0
    }

    fn is_past_data(&mut self) -> bool {
        !*self.has_later_row.get_or_insert_with(|| self.lines.clone().read_row(&mut Vec::new()))
    }

    fn note_comment(&mut self, line: Line<'a>) {
        if self.layout.options.comments.is_some() {
            return;
        }
        match self.layout.shape.kind_of_comment(line.text) {
            CommentKind::Remark => {}
            CommentKind::DisabledRow => self.disabled_rows.add(line.text),
            CommentKind::PossibleRow => self.possible_rows.add(line.text),
        }
    }

    fn note_if_joined(&mut self, line: Line<'a>) {
        let Some(first_end) = memchr::memchr2(b'\n', b'\r', line.text.as_bytes()) else { return };
        let first = &line.text[..first_end];
        let last = line.text.rsplit(['\n', '\r']).next().unwrap_or_default();
        if self.layout.shape.could_be_row(first) && self.layout.shape.could_be_row(last) {
            self.joined_rows.add(first);
        }
    }

    /// Once all the rows are read, reports the lines that were left out but could be rows.
    pub fn report(&self, text: Text<'_>, problems: &mut Problems) -> Result<(), Diagnostic> {
        if let Some(line) = self.possible_rows.first {
            return Err(Diagnostic::error("this line could be a row or a comment")
                .at(text.span_of(line))
                .help(
                    "add `comments=none` to play such lines, or `comments=skip` to leave them out",
                ));
        }
        if let Some(line) = self.blank_runs.first
            && !self.is_double_spaced()
        {
            return Err(Diagnostic::error("this blank line could be an empty cell")
                .at(text.span_of(line))
                .help("add `empty=gap` to give it a frame, or `empty=skip` to leave it out"));
        }

        if let Some(line) = self.last_empty_rows.first
            && self.keeps_empty_rows
        {
            let rows = plural(self.last_empty_rows.count, "empty row");
            let warning = Diagnostic::warning(format!("the data stops before the last {rows}"))
                .label(text.span_of(line), "the first")
                .help("add `empty=gap` to give each a frame, or `empty=skip` to leave out all empty rows");
            problems.push(warning);
        }
        if let Some(line) = self.disabled_rows.first {
            let rows = plural(self.disabled_rows.count, "row");
            let warning = Diagnostic::warning(format!("the table has {rows} commented out"))
                .label(text.span_of(line), "the first")
                .help("add `comments=skip` to leave such rows out without this warning");
            problems.push(warning);
        }
        if let Some(line) = self.joined_rows.first {
            let warning = Diagnostic::warning("a quote joins this row to a later one")
                .at(text.span_of(line))
                .help("the lines up to the next quote are one cell; a lone quote is written `\"\"\"\"`");
            problems.push(warning);
        }
        Ok(())
    }

    /// Whether every line is followed by a blank one, as when a program doubles its line ends.
    fn is_double_spaced(&self) -> bool {
        let has_header = self.layout.headers.iter().any(|header| !header.is_comment);
        let line_count = self.row_count + usize::from(has_header);
        line_count >= FEWEST_DOUBLE_SPACED_ROWS && self.blank_runs.count + 1 >= line_count
    }
}
