//! Finds the columns that a script names. Here a column is its index, counted from 0.

use super::headers::HeaderLine;
use super::layout::{TableLayout, is_spare_cell};
use super::request::{ColumnRef, DataRequest};
use super::separator::Separator;
use crate::diagnostic::{Diagnostic, did_you_mean, plural, quoted};
use crate::math::PART_NAMES;
use crate::source::Spanned;

/// How many headings a message lists.
const MAX_LISTED_HEADINGS: usize = 20;

/// The columns of one request.
pub struct RequestedColumns {
    pub clock: Option<usize>,
    pub values: Vec<usize>,
    pub label: Option<usize>,
}

impl RequestedColumns {
    pub fn find(layout: &TableLayout<'_>, request: &DataRequest) -> Result<Self, Diagnostic> {
        let clock = request.clock.as_ref().map(|(_, column)| find(layout, column)).transpose()?;
        let values = find_value_columns(layout, &request.values)?;
        let label = request.by.as_ref().map(|column| find(layout, column)).transpose()?;
        Ok(Self { clock, values, label })
    }
}

/// Finds the columns of a value. `Cam` may stand for `Cam.x`, `Cam.y` and so on, as `kf values`
/// writes them.
fn find_value_columns(
    layout: &TableLayout<'_>,
    columns: &[Spanned<ColumnRef>],
) -> Result<Vec<usize>, Diagnostic> {
    let found: Result<Vec<_>, _> = columns.iter().map(|column| find(layout, column)).collect();
    if found.is_err()
        && let [only] = columns
        && let ColumnRef::Named(name) = &only.value
    {
        let parts: Vec<usize> = PART_NAMES
            .iter()
            .map_while(|part| columns_called(layout, &format!("{name}.{part}")).first().copied())
            .collect();
        if parts.len() > 1 {
            return Ok(parts);
        }
    }
    found
}

fn find(layout: &TableLayout<'_>, column: &Spanned<ColumnRef>) -> Result<usize, Diagnostic> {
    let found = match &column.value {
        ColumnRef::Named(name) => find_named(layout, name),
        ColumnRef::Numbered(number) if *number <= layout.width => Ok(number - 1),
        ColumnRef::Numbered(_) => {
            Err(Diagnostic::error(format!("the table has only {}", plural(layout.width, "column"))))
        }
    };
    found.map_err(|error| error.at(column.span))
}

fn find_named(layout: &TableLayout<'_>, name: &str) -> Result<usize, Diagnostic> {
    // Between blanks, a heading of two words would shift all those after it.
    let has_split_heading =
        layout.separator() == Separator::BLANKS && layout.header().len() > layout.width;

    match columns_called(layout, name)[..] {
        [_] if has_unnamed_column(layout) => {
            Err(Diagnostic::error("the rows are longer than the header")
                .help("one column has no heading, so give the column's number, from 1"))
        }
        [column] if !has_split_heading => Ok(column),
        [first, second, ..] => {
            let name = quoted(name);
            let message =
                format!("columns {} and {} are both called {name}", first + 1, second + 1);
            Err(Diagnostic::error(message).help("give the column's number"))
        }
        _ => Err(no_such_column(layout.header(), name)),
    }
}

fn no_such_column(header: &[&str], name: &str) -> Diagnostic {
    if header.is_empty() {
        return Diagnostic::error("the table has no header")
            .help("give the column's number, from 1, or the header's line, as in `header=1`");
    }
    let listed: Vec<String> =
        header.iter().take(MAX_LISTED_HEADINGS).map(|heading| quoted(heading)).collect();
    Diagnostic::error(format!("the table has no column {}", quoted(name)))
        .help(format!("its columns are {}", listed.join(", ")))
        .prefer_help(did_you_mean(name, header.iter().copied()))
}

/// The columns called `name` in the likeliest header that has any. An exact match outranks others.
fn columns_called(layout: &TableLayout<'_>, name: &str) -> Vec<usize> {
    let Some(header) = header_with(layout, name) else { return Vec::new() };
    let exact = columns_where(&header.cells, |heading| heading == name);
    if exact.is_empty() {
        columns_where(&header.cells, |heading| is_alike(heading, name))
    } else {
        exact
    }
}

/// The likeliest header that has a column called `name`.
pub fn header_with<'layout, 'a>(
    layout: &'layout TableLayout<'a>,
    name: &str,
) -> Option<&'layout HeaderLine<'a>> {
    layout.headers.iter().find(|header| {
        header.cells.iter().any(|heading| *heading == name || is_alike(heading, name))
    })
}

fn columns_where(header: &[&str], matches: impl Fn(&str) -> bool) -> Vec<usize> {
    (0..header.len()).filter(|&column| matches(header[column])).collect()
}

/// Whether a heading is `name` but for letter case and a spreadsheet's escapes.
fn is_alike(heading: &str, name: &str) -> bool {
    let unescaped = heading.trim_start_matches('\'').replace("\"\"", "\"");
    unescaped.to_lowercase() == name.trim().to_lowercase()
}

/// Whether the first row has a cell past the header's last, so that any heading may be misplaced.
fn has_unnamed_column(layout: &TableLayout<'_>) -> bool {
    // With commas the row's own error is the better one, since it probably has a decimal comma.
    if layout.separator() == Separator::COMMA {
        return false;
    }
    let mut cells = Vec::new();
    layout.rows.clone().read_row(&mut cells);
    cells.get(layout.header().len()).is_some_and(|cell| !is_spare_cell(cell))
}
