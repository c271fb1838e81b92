//! What a table's rows of data look like, as against its titles, its header and its comments.

use super::cells::{self, has_value, is_missing, is_placeholder};
use super::headers::count_filled;
use super::rows::{COMMENT_MARKS, Rows};
use super::separator::Separator;

pub struct DataShape {
    /// The commonest width among the rows that have a value.
    pub width: usize,
    /// The columns in which most filled cells are values.
    value_columns: Vec<ValueColumn>,
    separator: Separator,
}

struct ValueColumn {
    index: usize,
    /// Whether most of its values are plain numbers, and not dates or times.
    has_numbers: bool,
}

/// What a line that starts as a comment does may really be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommentKind {
    Remark,
    /// Without its mark, the line would be a row.
    DisabledRow,
    /// The line may as well be a row whose first cell starts with the mark, such as `#7`.
    PossibleRow,
}

impl DataShape {
    pub fn of(sample: &[Vec<&str>], separator: Separator) -> Self {
        let mut rows: Vec<&Vec<&str>> =
            sample.iter().filter(|cells| cells.iter().any(|cell| has_value(cell))).collect();
        let width = rows
            .iter()
            .map(|cells| cells.len())
            .max_by_key(|&width| rows.iter().filter(|cells| cells.len() == width).count())
            .unwrap_or(0);

        rows.retain(|cells| cells.len() == width);
        let value_columns = (0..width).filter_map(|index| ValueColumn::of(&rows, index)).collect();
        Self { width, value_columns, separator }
    }

    /// Whether a row is surely data: it is wide enough or all values, and it starts with a value
    /// where the others have theirs. A date above a column of numbers is a heading.
    pub fn is_sound_data(&self, row: &[&str]) -> bool {
        let is_all_values = row.len() > 1 && row.iter().all(|cell| has_value(cell));
        if row.len() < self.width && !is_all_values {
            return false;
        }
        for column in &self.value_columns {
            if let Some(cell) = row.get(column.index)
                && !is_placeholder(cell)
            {
                let Some(found) = cells::read(cell) else { return false };
                return !(column.has_numbers && found.notation.is_time());
            }
        }
        false
    }

    /// Whether a row has words, and no value, where the others have their values.
    pub fn is_text(&self, row: &[&str]) -> bool {
        !self.value_cells(row).any(has_value) && !self.value_cells(row).all(is_placeholder)
    }

    /// Whether a row says something of every column of values, as a header does.
    pub fn is_full(&self, row: &[&str]) -> bool {
        count_filled(row) >= self.width
            || (row.len() >= self.width && self.value_cells(row).all(|cell| !cell.is_empty()))
    }

    /// Whether a row has only words such as `NaN` where the others have their values.
    pub fn is_marked_as_gap(&self, row: &[&str]) -> bool {
        self.value_cells(row).all(is_placeholder) && !self.value_cells(row).all(str::is_empty)
    }

    /// Whether a line, taken by itself, would be a whole row of data.
    pub fn could_be_row(&self, line: &str) -> bool {
        let row = self.cut(line);
        row.len() == self.width && are_readings(self.value_cells(&row))
    }

    pub fn kind_of_comment(&self, line: &str) -> CommentKind {
        let unmarked = line.trim_start().trim_start_matches(COMMENT_MARKS);
        let starts_with_value = self.value_columns.first().is_some_and(|first| first.index == 0);
        let is_mark_apart = unmarked.starts_with(' ');
        if self.could_be_row(unmarked) && (starts_with_value || is_mark_apart) {
            return CommentKind::DisabledRow;
        }

        // Between blanks, a remark such as `#run 2` has the shape of a row by mere chance.
        if is_mark_apart || (starts_with_value && self.separator == Separator::BLANKS) {
            return CommentKind::Remark;
        }
        let row = self.cut(line);
        let later_values = self.value_cells(&row).skip(usize::from(starts_with_value));
        // A spreadsheet pads a remark with empty cells, so some later cell must be filled.
        if row.len() == self.width && are_readings(later_values) {
            CommentKind::PossibleRow
        } else {
            CommentKind::Remark
        }
    }

    /// The cells of a row that stand where the others have their values.
    pub fn value_cells<'a>(&self, row: &[&'a str]) -> impl Iterator<Item = &'a str> + Clone {
        self.value_columns.iter().filter_map(|column| row.get(column.index).copied())
    }

    fn cut<'a>(&self, line: &'a str) -> Vec<&'a str> {
        let mut row = Vec::new();
        Rows::new(line, self.separator).read_line(&mut row);
        row
    }
}

/// Whether cells hold only values and what may stand for them, and are not all empty.
fn are_readings<'a>(mut cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    !cells.clone().all(str::is_empty) && cells.all(|cell| has_value(cell) || is_missing(cell))
}

impl ValueColumn {
    /// There is none if most of the column's cells are words.
    fn of(rows: &[&Vec<&str>], index: usize) -> Option<Self> {
        let filled = rows.iter().filter(|row| !is_placeholder(row[index])).count();
        let values: Vec<_> = rows.iter().filter_map(|row| cells::read(row[index])).collect();
        if 2 * values.len() <= filled {
            return None;
        }
        let times = values.iter().filter(|found| found.notation.is_time()).count();
        Some(Self { index, has_numbers: 2 * times < values.len() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_is_told_from_a_row_by_its_shape() {
        let labelled = DataShape::of(&[vec!["a", "1"]], Separator::COMMA);
        let numbers = DataShape::of(&[vec!["0", "1"]], Separator::COMMA);
        let blanks = DataShape::of(&[vec!["0", "1"]], Separator::BLANKS);
        for (shape, line, expected) in [
            (&labelled, "#7,70", CommentKind::PossibleRow),
            (&labelled, "%RH,NaN", CommentKind::PossibleRow),
            (&labelled, "# b,2", CommentKind::DisabledRow),
            (&labelled, "#pause,", CommentKind::Remark),
            (&numbers, "#WERT!,70", CommentKind::PossibleRow),
            (&numbers, "//1,2", CommentKind::DisabledRow),
            (&numbers, "#t,x", CommentKind::Remark),
            (&blanks, "# 1 2", CommentKind::DisabledRow),
            (&blanks, "#run 2", CommentKind::Remark),
            (&blanks, "#", CommentKind::Remark),
        ] {
            assert_eq!(shape.kind_of_comment(line), expected, "{line}");
        }
    }
}
