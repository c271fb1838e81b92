//! Tables of measurements, as spreadsheets and simulations save them.
//!
//! This is the only code that cuts a table into cells or says what a cell means. DATA uses all of
//! it through [`read`]. Recordings, which have headers and layouts of their own, use the lower
//! half: [`Separator`], [`Rows`], [`cells`] and [`times`].

pub mod cells;
mod columns;
mod data_rows;
mod headers;
mod layout;
mod local_dates;
mod lookup;
mod notations;
mod number_column;
mod options;
mod preamble;
mod request;
mod rows;
mod separator;
mod shape;
mod sniff;
mod summary;
pub mod times;
mod tracks;

pub use options::{Comments, Dates, DecimalMark, EmptyRows, HeaderPlace, TableOptions};
pub use request::{Clock, ColumnRef, DataRequest, RequestKey};
pub use rows::Rows;
pub use separator::Separator;
pub use sniff::{CellKind, SAMPLED_ROWS, guess_separator};
pub use summary::{ColumnSummary, TableSummary};
pub use tracks::TableData;

use crate::diagnostic::Problems;
use crate::source::Text;
use columns::{Columns, WantedColumns};
use layout::TableLayout;
use lookup::RequestedColumns;
use tracks::LoadedTable;

/// Answers each request. Those that read the table in the same way share one pass over the text.
/// Every `None` comes with an error.
pub fn read(
    text: Text<'_>,
    requests: &[&DataRequest],
    problems: &mut Problems,
) -> Vec<Option<TableData>> {
    let mut answers = vec![None; requests.len()];
    let mut unanswered: Vec<usize> = (0..requests.len()).collect();
    while let Some(&first) = unanswered.first() {
        let indices: Vec<usize> = unanswered
            .extract_if(.., |index| requests[*index].is_read_like(requests[first]))
            .collect();
        let alike: Vec<&DataRequest> = indices.iter().map(|&index| requests[index]).collect();
        let Some(found) = read_in_one_pass(text, &alike, problems) else { continue };
        for (index, answer) in indices.into_iter().zip(found) {
            answers[index] = answer;
        }
    }
    answers
}

/// Answers one or more requests that read the table in the same way, unless it cannot be read so.
fn read_in_one_pass(
    text: Text<'_>,
    requests: &[&DataRequest],
    problems: &mut Problems,
) -> Option<Vec<Option<TableData>>> {
    let layout = problems.note(TableLayout::detect(text, requests[0].options))?;

    // A request that names a heading shows which line is the header.
    let by_heading = requests.iter().find(|request| request.headings().next().is_some());
    let doubt =
        problems.note(preamble::check(text, &layout, by_heading.unwrap_or(&requests[0])))?;
    problems.extend(doubt);

    let requested: Vec<Option<RequestedColumns>> = requests
        .iter()
        .map(|request| problems.note(RequestedColumns::find(&layout, request)))
        .collect();
    let wanted = wanted_columns(requests, &requested);
    let columns = Columns::read(text, &layout, &wanted, problems);
    let columns = problems.note(columns)?;

    let table = LoadedTable { text, layout, columns };
    problems.extend(table.warning_about_gaps());
    Some(requested.iter().map(|columns| problems.note(table.data(columns.as_ref()?))).collect())
}

/// All that one pass must read, given the columns that were found for each request.
fn wanted_columns(
    requests: &[&DataRequest],
    requested: &[Option<RequestedColumns>],
) -> WantedColumns {
    let mut wanted =
        WantedColumns { counts_rows: requests[0].counts_rows(), ..WantedColumns::default() };
    for (request, columns) in requests.iter().zip(requested) {
        let Some(columns) = columns else { continue };
        wanted.numbers.extend(&columns.values);
        wanted.numbers.extend(columns.clock);
        wanted.labels.extend(columns.label);
        if matches!(request.clock, Some((Clock::Seconds, _))) {
            wanted.times.extend(columns.clock);
        }
    }
    wanted
}
