//! `kf inspect` on a table.

use std::path::Path;

use crate::diagnostic::plural;
use crate::script::{is_identifier, quoted_if_needed};
use crate::source::Source;
use crate::table::{Clock, ColumnSummary, Separator, TableSummary};

/// One long heading does not widen the list of columns beyond this.
const MAX_HEADING_WIDTH: usize = 32;

/// A table's size and columns, and a DATA line to paste. A text with no numbers gives `None`.
pub fn describe_table(source: &Source) -> Option<String> {
    let table = TableSummary::of(source.text()).ok()?;
    let rows = plural(table.row_count, "row");
    let mut text = format!("{rows}, separated by {}\n", separator_name(table.separator));

    let heading_widths = table.columns.iter().map(|column| column.heading.chars().count());
    let width = heading_widths.max().unwrap_or(0).min(MAX_HEADING_WIDTH);
    for (number, column) in (1..).zip(&table.columns) {
        text += &format!("  {number:>2}  {:width$}  {}\n", column.heading, contents_of(column));
    }

    text += &format!("\n{}\n", data_line(&source.path, &table));
    Some(text)
}

fn separator_name(separator: Separator) -> &'static str {
    match separator {
        Separator::TAB => "tabs",
        Separator::BLANKS => "blanks",
        Separator::COMMA => "commas",
        Separator::SEMICOLON => "semicolons",
        _ => "bars",
    }
}

fn contents_of(column: &ColumnSummary<'_>) -> String {
    let mut facts = Vec::new();
    if let Some(range) = &column.range {
        facts.push(format!("{} to {}", range.least.text, range.greatest.text));
    }
    if column.word_count > 0 {
        facts.push(format!("{} not numbers", column.word_count));
    }
    if column.missing_count > 0 {
        facts.push(format!("{} missing", column.missing_count));
    }
    facts.join("; ")
}

fn data_line(path: &Path, table: &TableSummary<'_>) -> String {
    let mut line = format!("DATA:Probe:{}", quoted_if_needed(&path.display().to_string()));
    if let Some((clock, column)) = table.clock_column() {
        let option = if clock == Clock::Seconds { "time" } else { "frame" };
        line += &format!(":{option}={}", column_name(table, column));
    }

    let values: Vec<String> =
        table.value_columns().into_iter().map(|column| column_name(table, column)).collect();
    line += &match &values[..] {
        [] => ":value=1".to_owned(),
        [only] => format!(":value={only}"),
        several => format!(":value=<{}>", several.join(",")),
    };

    if let Some(column) = table.label_column() {
        line += &format!(":by={}", column_name(table, column));
    }
    line
}

/// How a script names a column: by its heading if that is plain and unique, or else by its number.
fn column_name(table: &TableSummary<'_>, column: usize) -> String {
    let heading = table.columns[column].heading;
    let is_plain = heading.split('.').all(is_identifier);
    let is_unique = table.columns.iter().filter(|other| other.heading == heading).count() == 1;
    if is_plain && is_unique { heading.to_owned() } else { (column + 1).to_string() }
}
