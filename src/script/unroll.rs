//! Expands FOR and INCLUDE, and visits a script's lines as if each were written out.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::recognize::{recognize_as, recognize_exact};
use super::spec::Line;
use super::statements::{
    DEEPEST_NESTING, FileLine, Keyword, Repeat, file_line, repeated_statement,
};
use super::syntax::{ConstantScope, Constants, Counter, Field};
use crate::diagnostic::Diagnostic;
use crate::source::{FileId, Source, Span, Text};

/// How many lines, and how many bytes of them, the FORs of a script may make in all.
const MOST_LINES: usize = 200_000;
const MOST_BYTES: usize = 64 << 20;

/// The script that each INCLUDE line reads, by the place of its file's name. They form no loop.
pub type Includes = HashMap<Span, Arc<Source>>;

/// Receives the lines of a script. A line's scope holds the counters of the FORs around it.
pub trait LineVisitor {
    /// Whether a line is worth unrolling and visiting, by its text.
    fn wants(&self, _text: &str) -> bool {
        true
    }

    fn visit(&mut self, text: Field<'_>);

    /// Receives a FOR that cannot be unrolled.
    fn visit_faulty(&mut self, _text: Field<'_>, _error: Diagnostic) {}
}

/// Visits each line of `script` that is not empty, in order.
pub fn unroll(
    script: Text<'_>,
    includes: &Includes,
    constants: &Constants,
    visitor: &mut dyn LineVisitor,
) {
    let mut unroller =
        Unroller { includes, constants, visitor, included: HashSet::new(), lines: 0, bytes: 0 };
    unroller.script(script, &[]);
}

/// The INCLUDE lines of a script, even those that a FOR repeats.
pub fn include_lines(script: Text<'_>) -> Vec<FileLine> {
    let lines = Field::whole(script).lines();
    lines.filter_map(|text| as_include(innermost_statement(text))).collect()
}

fn innermost_statement(mut text: Field<'_>) -> Field<'_> {
    for _ in 0..DEEPEST_NESTING {
        match recognize_as(Keyword::For, text).as_ref().and_then(repeated_statement) {
            Some(body) => text = body,
            None => break,
        }
    }
    text
}

fn as_include(text: Field<'_>) -> Option<FileLine> {
    file_line(&recognize_as(Keyword::Include, text)?).ok()
}

fn has_keyword(text: Field<'_>) -> bool {
    recognize_exact(text).is_some()
}

struct Unroller<'a> {
    includes: &'a Includes,
    constants: &'a Constants,
    visitor: &'a mut dyn LineVisitor,
    /// A script that two others include is read once, unless a FOR gives it other counters.
    included: HashSet<Inclusion>,
    /// How many lines the FORs have made so far.
    lines: usize,
    /// How many bytes those lines have.
    bytes: usize,
}

/// One reading of an included script.
#[derive(PartialEq, Eq, Hash)]
struct Inclusion {
    script: FileId,
    counter_bits: Vec<u64>,
}

impl Unroller<'_> {
    fn script(&mut self, script: Text<'_>, counters: &[Counter]) {
        let scope = ConstantScope { constants: Some(self.constants), counters };
        for text in Field::whole(script).with_scope(scope).lines() {
            if !text.is_empty() && self.visitor.wants(text.text) {
                self.line(text);
            }
        }
    }

    fn line(&mut self, text: Field<'_>) {
        if let Some(line) = recognize_as(Keyword::For, text) {
            if let Err(error) = self.repeat(&line) {
                self.visitor.visit_faulty(text, error);
            }
        } else if let Some(line) = as_include(text) {
            self.include(&line, text.scope.counters);
        } else {
            self.visitor.visit(text);
        }
    }

    fn include(&mut self, line: &FileLine, counters: &[Counter]) {
        // The loader has reported any script that it could not read, unless the line is a note.
        let Some(script) = self.includes.get(&line.file.span) else { return };
        let counter_bits = counters.iter().map(|(_, value)| value.to_bits()).collect();
        if !self.included.insert(Inclusion { script: script.id, counter_bits }) {
            return;
        }

        if !counters.is_empty() {
            self.lines += script.text().lines().count();
            self.bytes += script.bytes().len();
        }
        self.script(script.text(), counters);
    }

    fn repeat(&mut self, line: &Line<'_>) -> Result<(), Diagnostic> {
        let Repeat { counter, range, body } = Repeat::parse(line, has_keyword)?;
        let count = (range.end() + 1 - range.start()) as usize;
        self.lines += count;
        self.bytes = self.bytes.saturating_add(count.saturating_mul(body.text.len()));

        let mut counters = body.scope.counters.to_vec();
        let own_counter = counters.len();
        counters.push((counter, 0.0));
        for value in range {
            if self.is_over_limit() {
                break;
            }
            let (_, counter_value) = &mut counters[own_counter];
            *counter_value = value as f64;
            self.line(body.with_scope(ConstantScope { counters: &counters, ..body.scope }));
        }

        // Of several nested FORs, only the outermost reports the limit.
        if self.is_over_limit() && !line.is_repeated() {
            let limit =
                format!("the FORs of a script may make {MOST_LINES} lines, and 64 MiB, in all");
            return Err(Diagnostic::error("this makes too many statements")
                .at(line.span())
                .help(limit));
        }
        Ok(())
    }

    fn is_over_limit(&self) -> bool {
        self.lines > MOST_LINES || self.bytes > MOST_BYTES
    }
}
