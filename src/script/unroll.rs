//! FOR and INCLUDE: walks a script's lines as if each were written out.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::line::Line;
use super::options::number_where;
use super::syntax::Field;
use super::syntax::identifier;
use super::syntax::{ConstantScope, Constants};
use super::{FileLine, Keyword, handle};
use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Source, Span, Text};

/// How many lines, and how many bytes of them, the FORs of a script may make in all.
const MOST_LINES: usize = 200_000;
const MOST_BYTES: usize = 64 << 20;
const DEEPEST: usize = 8;

/// The script that each INCLUDE line reads, by the place of its file's name. They form no loop.
pub type Includes = HashMap<Span, Arc<Source>>;

/// A line, or the error of a FOR, with the line that it would otherwise be.
pub type Visit<'v> = dyn FnMut(Field<'_>, Option<Diagnostic>) + 'v;

pub struct Unroller<'a, 'v> {
    includes: &'a Includes,
    constants: &'a Constants,
    /// Whether a line is worth reading, by its text.
    wanted: fn(&str) -> bool,
    visit: &'a mut Visit<'v>,
    /// A script that two others include is read once.
    included: HashSet<(FileId, Vec<u64>)>,
    lines: usize,
    bytes: usize,
}

struct Repeat<'a> {
    counter: String,
    range: std::ops::RangeInclusive<i64>,
    body: Field<'a>,
}

fn exact<'a>(text: Field<'a>, keyword: Keyword) -> Option<Line<'a>> {
    text.text
        .starts_with(keyword.name())
        .then(|| Line::recognize(text))
        .flatten()
        .filter(|line| line.keyword == keyword && line.is_exact())
}

/// The INCLUDE lines of a script, even those that a FOR repeats.
pub fn include_lines(script: Text<'_>) -> Vec<FileLine> {
    let innermost = |line| {
        let bodies = std::iter::successors(Some(line), |&text| {
            Some(exact(text, Keyword::For)?.first_and_rest()?.1)
        });
        bodies.take(DEEPEST + 1).last()
    };
    Field::whole(script)
        .lines()
        .filter_map(|line| handle::file_line(&exact(innermost(line)?, Keyword::Include)?).ok())
        .collect()
}

fn repeat<'a>(line: &Line<'a>) -> Result<Repeat<'a>, Diagnostic> {
    let parts = line.first_and_rest().and_then(|(head, body)| {
        let (counter, range) = head.split_once("=")?;
        Some((counter, range, range.split_once("..")?, body))
    });
    let (counter, range, (first, last), body) =
        parts.ok_or_else(|| line.misshapen("FOR needs a counter, its range and a statement"))?;
    let whole = |field| {
        number_where(field, "a whole number", |number| number.fract() == 0.0 && number.abs() <= 1e9)
    };
    let (first, last) = (whole(first)? as i64, whole(last)? as i64);
    // `0..i-1` may be empty.
    if first > last + 1 {
        return Err(range
            .error(format!("this counts down, from {first} to {last}"))
            .help("give the lower number first"));
    }
    if !Line::recognize(body).is_some_and(|inner| inner.is_exact()) {
        return Err(body.expected("a statement"));
    }
    if body.scope.counters.len() == DEEPEST {
        return Err(line.misshapen(format!("FOR nests at most {DEEPEST} deep")));
    }
    Ok(Repeat { counter: identifier(counter)?, range: first..=last, body })
}

impl<'a, 'v> Unroller<'a, 'v> {
    pub fn new(
        includes: &'a Includes,
        constants: &'a Constants,
        wanted: fn(&str) -> bool,
        visit: &'a mut Visit<'v>,
    ) -> Self {
        Self { includes, constants, wanted, visit, included: HashSet::new(), lines: 0, bytes: 0 }
    }

    pub fn walk(&mut self, script: Text<'_>, counters: &[(String, f64)]) {
        let context = ConstantScope { constants: Some(self.constants), counters };
        let wanted = self.wanted;
        for text in Field::whole(script)
            .with_scope(context)
            .lines()
            .filter(|text| !text.is_empty() && wanted(text.text))
        {
            self.line(text);
        }
    }

    fn line(&mut self, text: Field<'_>) {
        if let Some(line) = exact(text, Keyword::For) {
            if let Err(error) = repeat(&line).and_then(|repeat| self.unroll(&line, &repeat)) {
                (self.visit)(text, Some(error));
            }
            return;
        }
        let name = exact(text, Keyword::Include).and_then(|line| handle::file_line(&line).ok());
        let Some(name) = name else { return (self.visit)(text, None) };
        let counters = text.scope.counters;
        if let Some(script) = self.includes.get(&name.file.span)
            && self
                .included
                .insert((script.id, counters.iter().map(|(_, count)| count.to_bits()).collect()))
        {
            if !counters.is_empty() {
                self.bytes += script.bytes().len();
                self.lines += script.text().lines().count();
            }
            self.walk(script.text(), counters);
        }
    }

    fn is_over(&self) -> bool {
        self.lines > MOST_LINES || self.bytes > MOST_BYTES
    }

    fn unroll(
        &mut self,
        line: &Line<'_>,
        Repeat { counter, range, body }: &Repeat<'_>,
    ) -> Result<(), Diagnostic> {
        let count = (range.end() + 1 - range.start()) as usize;
        self.lines += count;
        self.bytes = self.bytes.saturating_add(count.saturating_mul(body.text.len()));
        let mut counters = body.scope.counters.to_vec();
        counters.push((counter.clone(), 0.0));
        let last = counters.len() - 1;
        for value in range.clone() {
            if self.is_over() {
                break;
            }
            counters[last].1 = value as f64;
            self.line(body.with_scope(ConstantScope { counters: &counters, ..body.scope }));
        }
        if self.is_over() && !line.is_repeated() {
            return Err(Diagnostic::error("this makes too many statements").at(line.span()).help(
                format!("the FORs of a script may make {MOST_LINES} lines, and 64 MiB, in all"),
            ));
        }
        Ok(())
    }
}
