//! The `.skeleton` files of the NTU RGB+D data sets.

use glam::DVec3;

use super::body::V2;
use super::{Point, Recording};
use crate::diagnostic::{Diagnostic, Problems, plural};
use crate::motion::text::{expected, lines, miscount, number};
use crate::source::Text;

const BODY_FIELDS: usize = 10;
const JOINT_FIELDS: usize = 12;
/// An empty frame is two bytes long but fills a whole row, so their number needs its own limit.
const MOST_FRAMES: usize = 500_000;

/// Whether the file starts with a frame count and a body count.
pub fn recognizes(text: &str) -> bool {
    lines(text).take(2).filter(|line| line.trim().parse::<u64>().is_ok()).count() == 2
}

/// Reads the `wanted`th body to appear, counting from 1.
pub fn read(
    text: Text<'_>,
    wanted: usize,
    problems: &mut Problems,
) -> Result<Recording, Diagnostic> {
    let mut lines = lines(text.whole).map(str::trim).peekable();
    let declared = lines.next().unwrap_or_default();
    let mut reader = Reader { text, lines, wanted, seen: Vec::new() };
    let mut points = Vec::new();
    while let Some(&first_line) = reader.lines.peek() {
        if points.len() == MOST_FRAMES * V2.len() {
            let error =
                Diagnostic::error(format!("this recording has more than {MOST_FRAMES} frames"));
            return Err(error.at(text.span_of(first_line)));
        }
        match reader.frame() {
            Ok(row) => points.extend(row),
            Err(_) if reader.lines.peek().is_none() && !points.is_empty() => {
                let warning = Diagnostic::warning("the last frame is cut short, so it is left out");
                problems.push(warning.at(text.span_of(first_line)));
            }
            Err(error) => return Err(error),
        }
    }
    if let Some(warning) = miscount(text.span_of(declared), declared, points.len() / V2.len()) {
        problems.push(warning);
    }
    if (1..wanted).contains(&reader.seen.len()) {
        let held = plural(reader.seen.len(), "tracked figure");
        return Err(Diagnostic::error(format!(
            "there is no body {wanted}: the recording holds {held}"
        )));
    }
    Ok(Recording { body: &V2, points, stamps: None })
}

struct Reader<'a, Lines: Iterator> {
    text: Text<'a>,
    lines: std::iter::Peekable<Lines>,
    wanted: usize,
    /// The bodies' ids, up to the wanted one. Their order within a frame can change.
    seen: Vec<&'a str>,
}

impl<'a, Lines: Iterator<Item = &'a str>> Reader<'a, Lines> {
    fn fields(&mut self, count: usize, what: &str) -> Result<Vec<&'a str>, Diagnostic> {
        let line = self.lines.next().unwrap_or(&self.text.whole[self.text.len()..]);
        let fields: Vec<&str> = line.split_whitespace().collect();
        if fields.len() == count { Ok(fields) } else { Err(expected(self.text, line, what)) }
    }

    fn count(&mut self, what: &str, allowed: impl Fn(usize) -> bool) -> Result<usize, Diagnostic> {
        let field = self.fields(1, what)?[0];
        field
            .parse()
            .ok()
            .filter(|&count| allowed(count))
            .ok_or_else(|| expected(self.text, field, what))
    }

    fn frame(&mut self) -> Result<Vec<Point>, Diagnostic> {
        let mut row = vec![Point::default(); V2.len()];
        for _ in 0..self.count("a count of bodies", |count| count <= 100)? {
            let id = self.fields(BODY_FIELDS, "a body's 10 fields")?[0];
            if self.seen.len() < self.wanted.min(100) && !self.seen.contains(&id) {
                self.seen.push(id);
            }
            self.count("the joint count, 25", |count| count == V2.len())?;
            let body = (0..V2.len()).map(|_| self.joint()).collect::<Result<_, _>>()?;
            if self.seen.get(self.wanted - 1) == Some(&id) {
                row = body;
            }
        }
        Ok(row)
    }

    fn joint(&mut self) -> Result<Point, Diagnostic> {
        let fields = self.fields(JOINT_FIELDS, "a joint's 12 fields")?;
        let read = |at: usize| {
            number(fields[at]).ok_or_else(|| expected(self.text, fields[at], "a number"))
        };
        Ok(Point {
            position: DVec3::new(read(0)?, read(1)?, read(2)?),
            state: Some(read(JOINT_FIELDS - 1)?),
        })
    }
}
