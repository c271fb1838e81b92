//! A table whose header names the joints.

use glam::DVec3;

use super::body::{Body, V1, V2};
use super::cells::{Table, measurement, values};
use super::{Point, Recording};
use crate::diagnostic::{Diagnostic, Problems};
use crate::motion::text::{expected, misfit_row, number};
use crate::source::{Span, Text};

/// Fewer joint names than this on a line could be a title.
const FEWEST_JOINTS: usize = 5;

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

pub struct Header {
    span: Span,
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
    let unitless = cell.split(['(', '[']).next().unwrap_or(cell);
    let plain: String = unitless
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .collect::<String>()
        .to_ascii_lowercase();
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

fn has_numbers(cells: &[&str]) -> bool {
    cells.iter().flat_map(|cell| values(cell)).any(|it| number(it).is_some())
}

impl Header {
    pub fn find(table: &Table<'_>) -> Result<Option<Self>, Diagnostic> {
        for (span, cells) in table.rows().take(30) {
            let named = |body| cells.iter().filter(|cell| meaning(cell, body).is_some()).count();
            let body = if named(&V2) > named(&V1) { &V2 } else { &V1 };
            if named(body) >= FEWEST_JOINTS {
                return Self::new(table, span, &cells, body).map(Some);
            }
        }
        Ok(None)
    }

    fn new(
        table: &Table<'_>,
        span: Span,
        cells: &[&str],
        body: &'static Body,
    ) -> Result<Self, Diagnostic> {
        let mut below = table.rows().filter(|(row, _)| row.start > span.start).map(|(_, row)| row);
        let first_row = below.find(|row| has_numbers(row)).unwrap_or_default();
        let is_spread = first_row.len() >= cells.len() + 2 * FEWEST_JOINTS;
        // R writes a row's number under no heading.
        let is_whole_number =
            |cell: Option<&&str>| cell.is_some_and(|it| it.parse::<u64>().is_ok());
        let is_numbered = first_row.len() == cells.len() + 1
            && is_whole_number(first_row.first())
            && !is_whole_number(first_row.last());
        let mut places = vec![Place::default(); body.len()];
        let (mut column, mut width) =
            (usize::from(is_numbered && meaning(cells[0], body).is_some()), 0);
        for cell in cells {
            let mut taken = 1;
            if let Some((joint, holds)) = meaning(cell, body) {
                let place = &mut places[joint];
                let repeated = match holds {
                    Holds::Part(part) => place.parts[part].replace(column),
                    Holds::State => place.state.replace(column),
                    // One name stands over three cells.
                    Holds::Whole if is_spread => {
                        taken = 3;
                        std::mem::replace(&mut place.parts, [0, 1, 2].map(|it| Some(column + it)))
                            [0]
                    }
                    Holds::Whole => place.whole.replace(column),
                };
                if repeated.is_some() {
                    let error = Diagnostic::error("two columns have this meaning");
                    return Err(error.at(table.text.span_of(cell)).help("rename or remove one"));
                }
                width = column + taken;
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
        Ok(Self { span, body, places, width, most: column + 1 })
    }

    pub fn read(
        &self,
        table: &Table<'_>,
        problems: &mut Problems,
    ) -> Result<Recording, Diagnostic> {
        let mut points = Vec::new();
        // Joining files repeats the header.
        let is_data = |row: &Span| {
            row.start > self.span.start
                && row.of(table.text.as_bytes()) != self.span.of(table.text.as_bytes())
        };
        let mut rows = table
            .rows()
            .filter(|(row, _)| is_data(row))
            .skip_while(|(_, cells)| !has_numbers(cells))
            .peekable();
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
            for place in &self.places {
                points.push(place.point(table.text, &cells)?);
            }
        }
        if points.is_empty() {
            return Err(Diagnostic::error("there are no rows under this header").at(self.span));
        }
        Ok(Recording { body: self.body, points })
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
