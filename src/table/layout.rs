//! Finds a table's separator, its header and its first row, from its first lines.

use super::Column;
use super::cells::{self, is_missing};
use super::rows::{Rows, SEPARATORS, is_comment};
use crate::diagnostic::{Diagnostic, did_you_mean, plural, quoted};
use crate::math::PART_NAMES;
use crate::source::{Spanned, Text};

const SAMPLED_ROWS: usize = 200;

pub struct Layout<'a> {
    /// From the first row of data on.
    pub rows: Rows<'a>,
    /// The lines above it, the likeliest header first: one of units may come between.
    headers: Vec<Vec<&'a str>>,
    pub width: usize,
}

fn is_number(cell: &str) -> bool {
    cells::read(cell).is_some()
}

/// The first rows, each with the text from its start on.
fn sample(mut rows: Rows<'_>) -> Vec<(Rows<'_>, Vec<&str>)> {
    let next = || {
        let (start, mut cells) = (rows.clone(), Vec::new());
        rows.read(&mut cells).then_some((start, cells))
    };
    std::iter::from_fn(next).take(SAMPLED_ROWS).collect()
}

/// The separator under which the most cells are numbers.
fn separator(text: &str) -> u8 {
    let rows = |separator: u8| sample(Rows { rest: text, separator });
    let score = |separator: u8| -> f64 {
        let share = |cells: &[&str]| {
            let filled = cells.iter().filter(|cell| !is_missing(cell)).count().max(1);
            cells.iter().filter(|cell| is_number(cell)).count() as f64 / filled as f64
        };
        rows(separator)
            .iter()
            .filter(|(_, cells)| cells.len() > 1)
            .map(|(_, cells)| share(cells))
            .sum()
    };
    let scores = SEPARATORS.into_iter().rev().map(|separator| (score(separator), separator));
    let (best, separator) = scores.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
    // Under a header of one cell, `1,5` is one number.
    let is_one_column = || {
        let lines = rows(b';');
        let first =
            lines.iter().position(|(_, cells)| is_number(cells[0])).filter(|&first| first > 0);
        first.is_some_and(|first| {
            !lines[first - 1].1[0].contains(char::from(separator))
                && lines[first..]
                    .iter()
                    .all(|(_, cells)| is_number(cells[0]) || is_missing(cells[0]))
        })
    };
    if best == 0.0 || (matches!(separator, b',' | b' ') && is_one_column()) {
        b';'
    } else {
        separator
    }
}

fn same_header(cell: &str, name: &str) -> bool {
    cell.trim_start_matches('\'').replace("\"\"", "\"").to_lowercase() == name.trim().to_lowercase()
}

impl<'a> Layout<'a> {
    pub fn of(text: Text<'a>) -> Result<Self, Diagnostic> {
        let stated = text
            .whole
            .strip_prefix("sep=")
            .and_then(|rest| rest.bytes().next())
            .filter(u8::is_ascii);
        let all =
            Rows { rest: text.whole, separator: stated.unwrap_or_else(|| separator(text.whole)) };
        let sampled = sample(all.clone());
        let numeric: Vec<&Vec<&str>> = sampled
            .iter()
            .map(|(_, cells)| cells)
            .filter(|cells| cells.iter().any(|cell| is_number(cell)))
            .collect();
        let as_wide = |width: usize| numeric.iter().filter(move |cells| cells.len() == width);
        let width = numeric
            .iter()
            .map(|cells| cells.len())
            .max_by_key(|&width| as_wide(width).count())
            .unwrap_or(0);
        let holds_numbers = |&column: &usize| {
            let filled = as_wide(width).map(|cells| cells[column]).filter(|cell| !is_missing(cell));
            2 * filled.clone().filter(|cell| is_number(cell)).count() > filled.count()
        };
        let columns: Vec<usize> = (0..width).filter(holds_numbers).collect();
        let is_data = |cells: &[&str]| {
            let mut filled = columns
                .iter()
                .filter_map(|&column| cells.get(column))
                .filter(|cell| !is_missing(cell));
            let is_short_row = cells.len() > 1 && cells.iter().all(|cell| is_number(cell));
            (cells.len() >= width || is_short_row)
                && filled.next().is_some_and(|cell| is_number(cell))
        };
        // Below a header, a row with any number in it is data, however faulty its other cells are.
        let has_number = |cells: &[&str]| {
            columns.iter().filter_map(|&column| cells.get(column)).any(|cell| is_number(cell))
        };
        let first = sampled.iter().position(|(_, cells)| is_data(cells)).map(|first| {
            let header = sampled[..first].iter().rposition(|(_, cells)| {
                !has_number(cells) && !cells.iter().all(|cell| is_missing(cell))
            });
            let is_header = |&place: &usize| {
                width > 1
                    && sampled[place].1.iter().filter(|cell| !cell.is_empty()).count() >= width
            };
            &sampled[header.filter(is_header).map_or(first, |header| header + 1)]
        });
        let hint = "a table is text, such as CSV, with a row for each time";
        let (_, first) = first.ok_or_else(|| {
            Diagnostic::error("this file has no rows of numbers")
                .at(text.span_of(&text.whole[..0]))
                .help(hint)
        })?;
        let line_start =
            text.whole[..text.span_of(first[0]).start].rfind(['\n', '\r']).map_or(0, |end| end + 1);
        let (above, data) = text.whole.split_at(line_start);

        let (mut lines, mut cells, mut headers) =
            (Rows { rest: above, ..all }, Vec::new(), Vec::new());
        loop {
            // NumPy writes its header as a comment.
            let in_comment = is_comment(lines.rest);
            lines.rest = if in_comment {
                lines.rest.trim_start_matches(['#', '%', '/'])
            } else {
                lines.rest
            };
            if !lines.read_line(&mut cells) {
                break;
            }
            let filled = cells.iter().filter(|cell| !cell.is_empty()).count();
            if filled > 0 && (cells.len() == width || (cells.len() > 1 && !in_comment)) {
                headers.push((!in_comment, cells.len() >= width, filled, cells.clone()));
            }
        }
        // Of equals, a header comes above its units, but below a title.
        headers.sort_by_key(|&(is_plain, is_wide, filled, _)| {
            std::cmp::Reverse((is_plain, is_wide, filled))
        });
        if width == 1 {
            headers.reverse();
            headers.sort_by_key(|(is_plain, ..)| !is_plain);
        }
        // R numbers its rows in quotes, under no heading.
        if data.starts_with('"') && first[0].parse::<u64>().is_ok() {
            for (.., cells) in headers.iter_mut().filter(|header| header.3.len() + 1 == width) {
                cells.insert(0, &cells[0][..0]);
            }
        }
        let named_width = headers.first().filter(|header| header.0).map(|header| header.3.len());
        let width =
            named_width.filter(|&named| named > width || all.separator == b',').unwrap_or(width);
        Ok(Self {
            rows: Rows { rest: data, ..all },
            headers: headers.into_iter().map(|header| header.3).collect(),
            width,
        })
    }

    pub fn header(&self) -> &[&'a str] {
        self.headers.first().map_or(&[], Vec::as_slice)
    }

    fn named(&self, name: &str) -> Vec<usize> {
        let within = |header: &Vec<&str>| {
            let places = |is_same: &dyn Fn(&str) -> bool| {
                (0..header.len()).filter(|&at| is_same(header[at])).collect::<Vec<_>>()
            };
            [places(&|cell| cell == name), places(&|cell| same_header(cell, name))]
                .into_iter()
                .find(|found| !found.is_empty())
        };
        self.headers.iter().find_map(within).unwrap_or_default()
    }

    /// Whether the first row has a cell past the header's last, so that any name may be misplaced.
    fn has_unnamed_column(&self) -> bool {
        let mut cells = Vec::new();
        self.rows.clone().read(&mut cells);
        // With commas, the row's own error is the better one: it is likely a decimal comma.
        self.rows.separator != b','
            && cells
                .get(self.header().len())
                .is_some_and(|cell| !cell.is_empty() && !cell.starts_with('#'))
    }

    /// The place of a column, counted from 0.
    pub fn find(&self, column: &Spanned<Column>) -> Result<usize, Diagnostic> {
        let error = |message: String| Diagnostic::error(message).at(column.span);
        let name = match &column.value {
            Column::Numbered(number) if *number <= self.width => return Ok(number - 1),
            Column::Numbered(_) => {
                return Err(error(format!("the table has only {}", plural(self.width, "column"))));
            }
            Column::Named(name) => name,
        };
        match self.named(name)[..] {
            [_] if self.has_unnamed_column() => {
                Err(error("the rows are longer than the header".into())
                    .help("one column has no heading, so give the column's number, from 1"))
            }
            [place] if self.header().len() <= self.width || self.rows.separator != b' ' => {
                Ok(place)
            }
            [first, second, ..] => Err(error(format!(
                "columns {} and {} are both called {}",
                first + 1,
                second + 1,
                quoted(name)
            ))
            .help("give the column's number")),
            _ if self.headers.is_empty() => {
                Err(error("the table has no header".into())
                    .help("give the column's number, from 1"))
            }
            _ => {
                let listed: Vec<String> =
                    self.header().iter().take(20).map(|cell| quoted(cell)).collect();
                Err(error(format!("the table has no column {}", quoted(name)))
                    .help(format!("its columns are {}", listed.join(", ")))
                    .prefer_help(did_you_mean(name, self.header().iter().copied())))
            }
        }
    }

    /// The places of a value's columns. `Cam` stands for `Cam.x`, `Cam.y` and so on, as `kf values` writes them.
    pub fn find_all(&self, columns: &[Spanned<Column>]) -> Result<Vec<usize>, Diagnostic> {
        let found = columns.iter().map(|column| self.find(column)).collect::<Result<Vec<_>, _>>();
        let ([Spanned { value: Column::Named(name), .. }], Err(_)) = (columns, &found) else {
            return found;
        };
        let parts: Vec<usize> = PART_NAMES
            .iter()
            .map_while(|part| self.named(&format!("{name}.{part}")).first().copied())
            .collect();
        if parts.len() > 1 { Ok(parts) } else { found }
    }
}
