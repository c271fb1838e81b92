//! CONST and MARK, and whatever else a line can work out as it is read.

use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};

use super::expression::{self, Seconds};
use super::field::Field;
use super::line::Line;
use super::literal::{number, time, value};
use super::{Keyword, Name, Time};
use crate::diagnostic::{Diagnostic, did_you_mean, quoted};
use crate::formula::{Expression, Formula, Scope, Term, is_built_in_constant, is_function};
use crate::frames::MOST_FRAMES;
use crate::math::{Value, snap_to_whole};
use crate::source::Span;

pub const DEFAULT_FPS: f64 = 24.0;

#[derive(Debug)]
pub struct ConstantLine {
    pub name: Name,
    pub value: Value,
    /// Where its value is written.
    pub span: Span,
    pub is_mark: bool,
}

/// All that a script's lines can know before any track exists.
#[derive(Debug, Default)]
pub struct Constants {
    pub(super) values: HashMap<String, Value>,
    /// Those that have a line, but no value so far.
    pub(super) pending: HashSet<String>,
    /// The script's own eases, which hide the built-in constants where an ease can stand.
    pub(super) eases: HashSet<String>,
    pub(super) fps: Option<f64>,
    pub(super) end: Option<f64>,
    pub(super) is_end_used: AtomicBool,
}

/// The names that one line can use. Text from the command line may have none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Context<'a> {
    pub constants: Option<&'a Constants>,
    /// Those of the FOR lines around it, outermost first.
    pub counters: &'a [(String, f64)],
}

impl Constants {
    /// Whether any line did arithmetic with `end`.
    pub fn is_end_used(&self) -> bool {
        self.is_end_used.load(Ordering::Relaxed)
    }

    /// For a script with no FRAMES, once its length has been found.
    pub fn set_end(&mut self, frames: u32) {
        self.end = Some(f64::from(frames));
    }

    /// That of a CONST or a MARK, after any `--set`.
    pub fn value(&self, name: &str) -> Option<Value> {
        self.values.get(name).copied()
    }

    /// Reads a time that came from outside the script.
    pub fn time(&self, text: &str) -> Result<f64, Diagnostic> {
        self.time_with(text, &[])
    }

    /// As [`Self::time`], for a text that may use further names.
    pub fn time_with(&self, text: &str, counters: &[(String, f64)]) -> Result<f64, Diagnostic> {
        frame(Field::in_no_file(text).within(Context { constants: Some(self), counters }).trim())
    }
}

impl Scope<Value> for Context<'_> {
    fn name(&mut self, name: &str) -> Option<Result<Value, Diagnostic>> {
        let number = match (name, self.constants) {
            ("fps", _) => self.fps(),
            ("end" | "frames", Some(constants)) => {
                constants.is_end_used.store(true, Ordering::Relaxed);
                constants.end
            }
            _ if is_built_in_constant(name) => return None,
            _ => None,
        };
        Some(number.map(Value::number).ok_or_else(|| self.not_constant(name)))
    }

    fn known_names(&self) -> Vec<&str> {
        Vec::new()
    }
}

impl Context<'_> {
    pub fn fps(self) -> Option<f64> {
        self.constants.map(|constants| constants.fps.unwrap_or(DEFAULT_FPS))
    }

    pub fn value_of(self, name: &str) -> Option<Value> {
        let counter = self.counters.iter().rev().find(|(counter, _)| counter == name);
        counter.map(|&(_, count)| Value::number(count)).or_else(|| self.constants?.value(name))
    }

    /// Whether a field that starts with this word may be an expression.
    pub fn knows(self, word: &str, is_called: bool) -> bool {
        let is_ease = self.constants.is_some_and(|constants| constants.eases.contains(word));
        word == "end"
            || self.value_of(word).is_some()
            || ((if is_called { is_function(word) } else { is_built_in_constant(word) })
                && !is_ease)
    }

    /// False in any script that is older than constants.
    pub fn has_names(self) -> bool {
        !self.counters.is_empty()
            || self.constants.is_some_and(|constants| !constants.values.is_empty())
    }

    fn is_pending(self, name: &str) -> bool {
        self.constants.is_some_and(|constants| constants.pending.contains(name))
    }

    fn not_constant(self, name: &str) -> Diagnostic {
        if self.is_pending(name) {
            return Diagnostic::error(format!("`{name}` has no value"))
                .help("its own line has an error, or it depends on itself");
        }
        Diagnostic::error(format!("{} is not a constant", quoted(name)))
            .help("only a CONST, a MARK or a FOR's counter can stand here; an EXPR can use tracks")
            .prefer_help(self.hint(name))
    }

    /// The constant that a word may be a slip for.
    pub fn hint(self, word: &str) -> Option<String> {
        let names = self.constants?.values.keys().filter(|_| word.len() > 2).take(1000);
        did_you_mean(word, names.map(String::as_str))
    }

    fn evaluate(mut self, expression: &Expression) -> Result<Value, Diagnostic> {
        let formula =
            Formula::compile(expression, &mut self).map_err(|mut errors| errors.remove(0))?;
        formula.size(|_| Ok(1))?;
        let value = Some(formula.run(&mut Vec::new(), |value, _| value)).filter(Value::is_writable);
        value.ok_or_else(|| {
            Diagnostic::error("this is not finite, or is beyond 1e100").at(expression.span)
        })
    }

    /// The number in a family's brackets.
    pub fn index(self, expression: &Expression) -> Result<i64, Diagnostic> {
        let number = self.evaluate(expression)?.as_number().map(snap_to_whole);
        let whole =
            number.filter(|number| number.fract() == 0.0 && number.abs() <= f64::from(MOST_FRAMES));
        whole
            .map(|number| number as i64)
            .ok_or_else(|| Diagnostic::error("an index must be a whole number").at(expression.span))
    }
}

impl Field<'_> {
    /// Its value as a constant expression, or `None` if it does not look like one.
    pub(super) fn computed(self, seconds: Seconds) -> Option<Result<Value, Diagnostic>> {
        let expression = expression::parse_with(self, seconds).ok()?;
        let value = self.context.evaluate(&expression);
        let is_stray_word = matches!(&expression.terms[..], [term] if matches!(&term.value, Term::Name(name) if !self.context.is_pending(name)));
        (value.is_ok() || !is_stray_word).then_some(value)
    }

    /// As a name, with what is in its brackets worked out: `Link[i-1]` may be `Link[4]`.
    pub fn indexed_name(self) -> Result<Name, Diagnostic> {
        if !self.text.contains('[') {
            return Ok(self.to_name());
        }
        let Some(first) = self.text.split('[').next().filter(|first| super::is_identifier(first))
        else {
            return Ok(self.to_name());
        };
        let (mut name, mut rest) = (first.to_owned(), &self.text[first.len()..]);
        while let Some((index, after)) =
            rest.strip_prefix('[').and_then(|inside| inside.split_once(']'))
        {
            name += &format!(
                "[{}]",
                self.context.index(&expression::parse(self.piece(index).trim())?)?
            );
            rest = after;
        }
        Ok(self.span().holding(name + rest))
    }
}

/// A time as a frame.
fn frame(field: Field<'_>) -> Result<f64, Diagnostic> {
    match time(field)? {
        Time::Frame(frame) => Ok(frame),
        Time::Seconds(seconds) => {
            Ok(snap_to_whole(1.0 + seconds * field.context.fps().unwrap_or(DEFAULT_FPS)))
        }
        Time::End => number(field),
    }
}

pub fn constant(line: &Line<'_>) -> Result<ConstantLine, Diagnostic> {
    let (name, fields) = line.identifier_and_fields()?;
    let is_mark = line.keyword == Keyword::Mark;
    let [field] = fields[..] else {
        return Err(line.misshapen(format!(
            "{} takes a name and one {}",
            line.keyword,
            if is_mark { "time" } else { "value" }
        )));
    };
    if ["end", "frame", "frames", "fps", "time", "clock", "closed", "round"]
        .contains(&name.value.as_str())
    {
        return Err(Diagnostic::error(format!("`{}` has a meaning of its own", name.value))
            .at(name.span)
            .help("choose another name"));
    }
    let value = if is_mark { Value::number(frame(field)?) } else { value(field)? };
    Ok(ConstantLine { name, value, span: field.span(), is_mark })
}
