//! A table whose header names the joints.

use std::collections::HashSet;

use glam::DVec3;

use super::body::{self, Body};
use super::cells::{Table, measurement, values};
use super::stamps::{Stamps, stamp};
use super::{Point, Recording, pick_body};
use crate::diagnostic::{Diagnostic, Problems, Severity, did_you_mean, quoted};
use crate::motion::ReadOptions;
use crate::motion::text::{expected, misfit_row, number};
use crate::source::{Span, Text};

/// Fewer joint names than this on a line could be a title.
const FEWEST_JOINTS: usize = 5;
const BODY_COLUMNS: [&str; 9] = [
    "body",
    "bodyid",
    "bodyindex",
    "trackingid",
    "bodytrackingid",
    "skeletonid",
    "personid",
    "playerid",
    "userid",
];

/// What a column's name says beside the joint's.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Part(usize),
    Whole,
    State,
}

/// Which cells hold one joint.
#[derive(Clone, Copy, Default)]
struct Place {
    parts: [Option<usize>; 3],
    whole: Option<usize>,
    state: Option<usize>,
}

pub struct Header<'a> {
    span: Span,
    /// A line of `X;Y;Z` under the joints' names.
    second_line: Option<Span>,
    /// The columns that are no joint's, with their names.
    others: Vec<(usize, &'a str)>,
    body: &'static Body,
    places: Vec<Place>,
    /// How many cells a row needs.
    width: usize,
    /// How many it may have, counting one for a label that the header leaves unnamed.
    most: usize,
}

fn meaning(cell: &str, body: &Body) -> Option<(usize, Holds)> {
    // Most cells are data, and no joint has a shorter name than `Head`.
    cell.bytes().filter(u8::is_ascii_alphabetic).nth(3)?;
    let plain = plain(cell.split(['(', '[']).next().unwrap_or(cell));
    (0..body.len()).find_map(|joint| {
        let name = body.name(joint).to_ascii_lowercase();
        let side_first = ["left", "right"]
            .into_iter()
            .find_map(|side| Some(format!("{side}{}", name.strip_suffix(side)?)));
        let (before, after) = plain.split_once(&name).or_else(|| plain.split_once(&side_first?))?;
        let holds =
            match format!("{before}{after}").replace("position", "").replace("pos", "").as_str() {
                "x" => Holds::Part(0),
                "y" => Holds::Part(1),
                "z" => Holds::Part(2),
                "" => Holds::Whole,
                "state" | "trackingstate" | "tracking" | "confidence" => Holds::State,
                _ => return None,
            };
        Some((joint, holds))
    })
}

/// Whether `row` has the axes of the joints that `above` names, column for column.
fn names_axes(row: &[&str], above: &[&str]) -> bool {
    let axes = row
        .iter()
        .filter(|cell| ["x", "y", "z"].iter().any(|axis| cell.eq_ignore_ascii_case(axis)));
    axes.count() >= 3 * FEWEST_JOINTS && above.len() + 2 * FEWEST_JOINTS > row.len()
}

/// Each column's cell and its whole name. Over a second line, a name stands until the next.
fn headings<'a>(first: &[&'a str], second: &[&'a str]) -> Vec<(&'a str, String)> {
    let mut name = "";
    let heading = |column: usize| {
        let (above, below) = (first.get(column).copied(), second.get(column).copied());
        name = above.filter(|above| !above.is_empty() || second.is_empty()).unwrap_or(name);
        (
            above.filter(|above| !above.is_empty()).or(below).or(above).unwrap_or(first[0]),
            format!("{name} {}", below.unwrap_or_default()),
        )
    };
    (0..first.len().max(second.len())).map(heading).collect()
}

/// In lower case, without punctuation.
fn plain(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase()
}

fn has_numbers(cells: &[&str]) -> bool {
    cells.iter().flat_map(|cell| values(cell)).any(|value| number(value).is_some())
}

impl<'a> Header<'a> {
    pub fn find(table: &Table<'a>) -> Result<Option<Self>, Diagnostic> {
        for (span, cells) in table.rows().take(30) {
            let named =
                |body: &&Body| cells.iter().filter(|cell| meaning(cell, body).is_some()).count();
            // Of two that have as many, the older wins.
            if let Some(body) = body::ALL
                .into_iter()
                .rev()
                .max_by_key(named)
                .filter(|body| named(body) >= FEWEST_JOINTS)
            {
                return Self::new(table, span, &cells, body).map(Some);
            }
        }
        Ok(None)
    }

    fn new(
        table: &Table<'a>,
        span: Span,
        cells: &[&'a str],
        body: &'static Body,
    ) -> Result<Self, Diagnostic> {
        let mut below = table.rows().filter(|(row, _)| row.start > span.start).peekable();
        let second_line = below.next_if(|(_, row)| names_axes(row, cells));
        let headings = headings(cells, second_line.as_ref().map_or(&[], |(_, row)| row));
        let cells: Vec<&str> = headings.iter().map(|(_, name)| name.as_str()).collect();
        let first_row = below.map(|(_, row)| row).find(|row| has_numbers(row)).unwrap_or_default();
        let is_spread = first_row.len() >= cells.len() + 2 * FEWEST_JOINTS;
        // R writes a row's number under no heading.
        let is_whole_number =
            |cell: Option<&&str>| cell.is_some_and(|cell| cell.parse::<u64>().is_ok());
        let is_numbered = first_row.len() == cells.len() + 1
            && is_whole_number(first_row.first())
            && !is_whole_number(first_row.last());
        let mut places = vec![Place::default(); body.len()];
        // Its quotes tell it from a counter that has a heading.
        let is_quoted =
            |cell: &str| table.text.whole[..table.text.span_of(cell).start].ends_with('"');
        let is_shifted = is_numbered
            && (meaning(cells[0], body).is_some()
                || is_quoted(first_row[0]) && !is_quoted(first_row[cells.len()]));
        let (mut column, mut width) = (usize::from(is_shifted), 0);
        let mut others = Vec::new();
        for (cell, name) in &headings {
            let mut taken = 1;
            if let Some((joint, holds)) = meaning(name, body) {
                let place = &mut places[joint];
                let repeated = match holds {
                    Holds::Part(part) => place.parts[part].replace(column),
                    Holds::State => place.state.replace(column),
                    // One name stands over three cells.
                    Holds::Whole if is_spread => {
                        taken = 3;
                        std::mem::replace(
                            &mut place.parts,
                            [0, 1, 2].map(|axis| Some(column + axis)),
                        )[0]
                    }
                    Holds::Whole => place.whole.replace(column),
                };
                if repeated.is_some() {
                    let error = Diagnostic::error("two columns have this meaning");
                    return Err(error.at(table.text.span_of(cell)).help("rename or remove one"));
                }
                width = column + taken;
            } else {
                others.push((column, *cell));
            }
            column += taken;
        }
        let lacks_a_part = |place: &Place| (1..3).contains(&place.parts.iter().flatten().count());
        if let Some(joint) = places.iter().position(lacks_a_part) {
            let error = Diagnostic::error(format!(
                "{} needs a column for each of x, y and z",
                body.name(joint)
            ));
            return Err(error.at(span));
        }
        Ok(Self {
            span,
            second_line: second_line.map(|(span, _)| span),
            others,
            body,
            places,
            width,
            most: column + 1,
        })
    }

    /// The column that `time=` names, or else one that looks like times.
    fn time_column(&self, wanted: Option<&str>) -> Result<Option<(usize, &'a str)>, Diagnostic> {
        let find = |fits: &dyn Fn(usize, &str) -> bool| {
            self.others.iter().copied().find(|&(column, name)| fits(column, name))
        };
        let Some(wanted) = wanted else {
            return Ok(find(&|_, name| {
                plain(name).contains("time")
                    || ["t", "ms", "seconds"].contains(&plain(name).as_str())
            }));
        };
        let missing = Diagnostic::error(format!("there is no column {} of times", quoted(wanted)))
            .at(self.span);
        let hint = || did_you_mean(wanted, self.others.iter().map(|&(_, name)| name));
        find(&|column, name| name.eq_ignore_ascii_case(wanted) || wanted.parse() == Ok(column + 1))
            .map(Some)
            .ok_or_else(|| missing.prefer_help(hint()))
    }

    /// The column that tells bodies apart, and the id of the one to play.
    fn body_column(
        &self,
        rows: impl Iterator<Item = Vec<&'a str>>,
        wanted: Option<usize>,
        problems: &mut Problems,
    ) -> Result<Option<(usize, &'a str)>, Diagnostic> {
        let Some(&(column, _)) =
            self.others.iter().find(|(_, name)| BODY_COLUMNS.contains(&plain(name).as_str()))
        else {
            return pick_body(&[""], wanted).map(|_| None);
        };
        let mut seen = HashSet::new();
        let whole = rows.filter(|cells| cells.len() >= self.width);
        let ids: Vec<&str> = whole
            .filter_map(|cells| cells.get(column).copied())
            .filter(|id| !id.is_empty() && seen.insert(*id))
            .collect();
        if ids.len() > 1 && wanted.is_none() {
            let note = Diagnostic::new(
                Severity::Note,
                format!("this recording holds {} bodies, and the first is played", ids.len()),
            );
            problems.push(note.help("choose one with `body=N` on the MOTION line"));
        }
        if ids.len() > 1 {
            Ok(Some((column, pick_body(&ids, wanted)?)))
        } else {
            pick_body(&[""], wanted).map(|_| None)
        }
    }

    pub fn read(
        &self,
        table: &Table<'a>,
        options: &ReadOptions,
        problems: &mut Problems,
    ) -> Result<Recording, Diagnostic> {
        let (mut points, mut times, bytes) = (Vec::new(), Vec::new(), table.text.as_bytes());
        // Joining files repeats the header.
        let is_heading = |row: &Span| {
            [self.span].iter().chain(&self.second_line).any(|line| line.of(bytes) == row.of(bytes))
        };
        let data = || {
            table
                .rows()
                .filter(|(row, _)| row.start > self.span.start && !is_heading(row))
                .skip_while(|(_, cells)| !has_numbers(cells))
        };
        let (time, body) = (
            self.time_column(options.time.as_deref())?,
            self.body_column(data().map(|(_, cells)| cells), options.body, problems)?,
        );
        let mut rows = data().peekable();
        while let Some((row, mut cells)) = rows.next() {
            let written = &table.text[row.start..row.end];
            let separators =
                table.separator.map_or(0, |separator| written.matches(separator).count());
            let is_last = rows.peek().is_none() && !points.is_empty();
            if cells.len().max(separators + usize::from(!is_last)) < self.width
                || cells.len() > self.most
            {
                problems.push(misfit_row(row, cells.len(), self.width, is_last)?);
                continue;
            }
            cells.resize(cells.len().max(self.width), &written[written.len()..]);
            let cell =
                |column: usize| cells.get(column).copied().unwrap_or(&written[written.len()..]);
            if body.is_some_and(|(column, id)| cell(column) != id) {
                continue;
            }
            times.extend(time.map(|(column, _)| {
                stamp(cell(column)).map(|time| (time, row)).ok_or(cell(column))
            }));
            for place in &self.places {
                points.push(place.point(table.text, &cells)?);
            }
        }
        if points.is_empty() {
            return Err(Diagnostic::error("there are no rows under this header").at(self.span));
        }
        let stamps = time
            .map(|(_, name)| {
                Stamps::new(table.text, name.to_owned(), times, options.time.is_some())
            })
            .transpose()?;
        Ok(Recording { body: self.body, points, stamps: stamps.flatten() })
    }
}

impl Place {
    fn point(&self, text: Text<'_>, cells: &[&str]) -> Result<Point, Diagnostic> {
        let read =
            |value: &str| measurement(value).ok_or_else(|| expected(text, value, "a number"));
        let mut state = self.state.map(|column| read(cells[column])).transpose()?;
        let position = match (self.parts, self.whole.map(|column| cells[column])) {
            ([Some(x), Some(y), Some(z)], _) => {
                DVec3::new(read(cells[x])?, read(cells[y])?, read(cells[z])?)
            }
            (_, None | Some("")) => DVec3::ZERO,
            (_, Some(cell)) => match values(cell).map(read).collect::<Result<Vec<_>, _>>()?[..] {
                [x, y, z] => DVec3::new(x, y, z),
                [x, y, z, fourth] => {
                    state = Some(fourth);
                    DVec3::new(x, y, z)
                }
                _ => return Err(expected(text, cell, "a joint's `x y z`")),
            },
        };
        Ok(Point { position, state })
    }
}
