//! Changes to a script's keys and marks, as the least change to its text.

mod keys;
mod points;
mod splices;

use std::collections::HashSet;

use crate::diagnostic::line_of;
use crate::files::name_of;
use crate::math::Precision;
use crate::project::CompiledScript;
use crate::script::{ConstantLine, Statement, TrackLine};
use crate::source::Span;
pub use keys::Key;
pub use splices::Splice;

/// A script, as the places where its keys are written.
pub struct Editor<'a> {
    script: &'a CompiledScript,
    /// The names on the lines that are read more than once.
    repeated: HashSet<Span>,
}

pub struct Mark<'a> {
    pub name: &'a str,
    /// Why it cannot be moved.
    pub lock: Option<String>,
    span: Span,
}

fn is_number(text: &str) -> bool {
    text.trim().parse::<f64>().is_ok_and(f64::is_finite)
}

impl<'a> Editor<'a> {
    pub fn new(script: &'a CompiledScript) -> Self {
        let names = script.written.statements.iter().filter_map(|statement| match statement {
            Statement::Track(line) => Some(line.name().span),
            Statement::Constant(line) => Some(line.name.span),
            _ => None,
        });
        let mut seen = HashSet::new();
        Self { script, repeated: names.filter(|&span| !seen.insert(span)).collect() }
    }

    fn text(&self, span: Span) -> String {
        self.script.sources.get(span.file).text().whole[span.start..span.end].to_owned()
    }

    /// The whole of the line that a span is on.
    fn line(&self, span: Span) -> Span {
        let source = self.script.sources.get(span.file);
        let text = source.text().whole;
        let start = text[..span.start].rfind(['\n', '\r']).map_or(0, |end| end + 1);
        span.moved(
            start,
            text[span.end..].find(['\n', '\r']).map_or(text.len(), |length| span.end + length),
        )
    }

    /// As `walk.kfs:12`.
    fn place(&self, span: Span) -> String {
        let source = self.script.sources.get(span.file);
        format!("{}:{}", name_of(&source.path), line_of(source.bytes(), span.start))
    }

    /// Why nothing on the line with this name can be changed.
    fn line_lock(&self, name: Span) -> Option<String> {
        let is_repeated = self.repeated.contains(&name)
            || self.text(self.line(name)).trim_start().starts_with("FOR");
        is_repeated.then(|| format!("it comes from a FOR, at {}", self.place(name)))
    }

    fn expression_lock(&self, span: Span) -> String {
        format!("it comes from the expression `{}`, at {}", self.text(span), self.place(span))
    }

    fn time_lock(&self, span: Span) -> Option<String> {
        let text = self.text(span);
        (text != "end" && !is_number(text.strip_suffix('s').unwrap_or(&text)))
            .then(|| self.expression_lock(span))
    }

    /// A time in the manner of the one that it replaces: seconds stay so where they can be exact.
    fn spell_time(&self, time: f64, like: Span) -> String {
        let seconds = self.script.timeline.timing.seconds_at(time);
        let is_short = ((seconds * 1e3).round() - seconds * 1e3).abs() < 1e-9;
        if self.text(like).ends_with('s') && is_short {
            Precision::default().to_string(seconds) + "s"
        } else {
            Precision::default().to_string(time)
        }
    }

    pub fn marks(&self) -> Vec<Mark<'a>> {
        let mark = |line: &'a ConstantLine| {
            let time = self.script.written.constants.value(&line.name.value).unwrap_or(line.value);
            let is_set = (time != line.value).then(|| "it comes from `--set`".into());
            Mark {
                name: &line.name.value,
                lock: is_set
                    .or_else(|| self.line_lock(line.name.span))
                    .or_else(|| self.time_lock(line.span)),
                span: line.span,
            }
        };
        self.script.written.constant_lines().filter(|line| line.is_mark).map(mark).collect()
    }

    /// Where a track with no keys to edit comes from.
    pub fn origin(&self, track: &str) -> String {
        let span = self
            .script
            .timeline
            .graph
            .tracks
            .iter()
            .find(|known| known.name == track)
            .map(|known| known.span);
        let Some(span) = span.filter(|span| *span != Span::default()) else {
            return "it comes from the skeleton".into();
        };
        let kind = match self.script.written.tracks().find(|line| line.name().value == track) {
            Some(TrackLine::Formula(_)) => "an expression".into(),
            Some(_) => return "it comes from `--set`".into(),
            None => match self
                .script
                .written
                .tables()
                .find(|line| self.line(line.name.span) == self.line(span))
            {
                Some(line) => format!("the data file `{}`", line.file.value),
                None => "another line".into(),
            },
        };
        format!("it comes from {kind}, at {}", self.place(span))
    }
}
