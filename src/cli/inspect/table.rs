//! `kf inspect` on a table.

use std::path::Path;

use crate::diagnostic::plural;
use crate::script::{is_identifier, quoted_if_needed};
use crate::source::{LARGEST_SOURCE, Sources};
use crate::table::{Clock, Summary};

pub fn describe_table(file: &Path) -> Option<String> {
    let source = Sources::default().read_text(file, LARGEST_SOURCE).ok()?;
    let table = Summary::of(source.text()).ok()?;
    let separator = match table.separator {
        b'\t' => "tabs",
        b' ' => "blanks",
        b',' => "commas",
        b';' => "semicolons",
        _ => "bars",
    };
    let mut lines = vec![format!("{}, separated by {separator}", plural(table.rows, "row"))];
    let width =
        table.columns.iter().map(|column| column.header.chars().count()).max().unwrap_or(0).min(32);
    for (number, column) in (1..).zip(&table.columns) {
        let range = column.range.map(|[(_, low), (_, high)]| format!("{low} to {high}"));
        let counts = [(column.words, "not numbers"), (column.missing, "missing")]
            .map(|(count, what)| (count > 0).then(|| format!("{count} {what}")));
        let facts: Vec<String> = range.into_iter().chain(counts.into_iter().flatten()).collect();
        lines.push(format!("  {number:>2}  {:width$}  {}", column.header, facts.join("; ")));
    }
    let name = |place: usize| match table.columns[place].header {
        header
            if header.split('.').all(is_identifier)
                && table.columns.iter().filter(|other| other.header == header).count() == 1 =>
        {
            header.to_owned()
        }
        _ => (place + 1).to_string(),
    };
    let clock = table.clock().map(|(clock, place)| {
        format!(":{}={}", if clock == Clock::Seconds { "time" } else { "frame" }, name(place))
    });
    let value = match &table.values()[..] {
        [] => "1".into(),
        [only] => name(*only),
        several => format!("<{}>", several.iter().copied().map(name).collect::<Vec<_>>().join(",")),
    };
    let by = table.label().map(|place| format!(":by={}", name(place)));
    let path = quoted_if_needed(&file.display().to_string());
    Some(format!(
        "{}\n\nDATA:Probe:{path}{}:value={value}{}\n",
        lines.join("\n"),
        clock.unwrap_or_default(),
        by.unwrap_or_default()
    ))
}
