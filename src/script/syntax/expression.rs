//! Parses expressions, with POV-Ray's operators and precedence.
//!
//! The parser emits terms in postfix order. A flat list can be checked, run and dropped without
//! recursion, however long a sum someone writes. Constants are replaced by their values here.

use super::field::Field;
use super::lexer::{leading_number, leading_suffix, leading_word};
use super::number::plain_number;
use super::object::{leading_object, object_name};
use crate::diagnostic::Diagnostic;
use crate::formula::{Expression, MeasuringCall, MeasuringFunction, Operator, Term};
use crate::math::{Value, snap_to_whole};
use crate::source::{Span, Spanned};

const DEEPEST_NESTING: usize = 64;

/// The binary operators by level of precedence, loosest first. Within a level they group from the
/// left, so `&` does not outrank `|`.
const LEVELS: [&[(&str, Operator)]; 4] = [
    &[("&", Operator::And), ("|", Operator::Or)],
    &[
        ("<=", Operator::AtMost),
        (">=", Operator::AtLeast),
        ("!=", Operator::Unequal),
        ("<", Operator::Less),
        (">", Operator::Greater),
        ("=", Operator::Equal),
    ],
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide)],
];

const LOOSEST_LEVEL: usize = 0;

/// The loosest level allowed outside parentheses, where `>` must be free to close a vector.
const ARITHMETIC_LEVEL: usize = 2;

/// What a number of seconds, such as `2s`, means in an expression.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SecondsAs {
    /// It is the frame at that time, except after `+`, `-`, `*` or `/`, where it is a duration.
    /// A sign that starts a sum is part of the time, unless the sum has a name in it.
    Time,
    /// It is always that many frames.
    Duration,
}

/// Reads an expression, which may name tracks.
pub fn expression(field: Field<'_>) -> Result<Expression, Diagnostic> {
    ExpressionParser::parse(field, SecondsAs::Time)
}

/// Reads an expression that came from outside a script.
pub fn parse_expression(text: &str) -> Result<Expression, Diagnostic> {
    expression(Field::in_no_file(text).trim())
}

/// Computes a field as a constant expression. It gives `None` if the field does not look like one,
/// so that the caller can say what it expected instead.
pub fn constant_value(field: Field<'_>, seconds: SecondsAs) -> Result<Option<Value>, Diagnostic> {
    let Ok(expression) = ExpressionParser::parse(field, seconds) else { return Ok(None) };
    let is_stray_word = match expression.terms.as_slice() {
        [Spanned { value: Term::Name(name), .. }] => !field.scope.is_pending(name),
        _ => false,
    };
    match field.scope.evaluate(&expression) {
        Ok(value) => Ok(Some(value)),
        Err(_) if is_stray_word => Ok(None),
        Err(error) => Err(error),
    }
}

/// A rule of the grammar, which appends the terms of what it parses.
type Rule<'a> = fn(&mut ExpressionParser<'a>) -> Result<(), Diagnostic>;

/// A recursive-descent parser.
struct ExpressionParser<'a> {
    whole: Field<'a>,
    /// What is left to parse. It never starts with a blank.
    rest: Field<'a>,
    seconds: SecondsAs,
    terms: Vec<Spanned<Term>>,
    depth: usize,
    /// How many names have been read so far, not counting functions and the counters of FOR.
    names_read: usize,
}

impl<'a> ExpressionParser<'a> {
    fn parse(field: Field<'a>, seconds: SecondsAs) -> Result<Expression, Diagnostic> {
        let mut parser =
            Self { whole: field, rest: field, seconds, terms: Vec::new(), depth: 0, names_read: 0 };
        parser.arithmetic()?;
        if !parser.rest.is_empty() {
            return Err(parser.unexpected("an operator"));
        }
        Ok(Expression { terms: parser.terms, span: field.span() })
    }

    fn conditional(&mut self) -> Result<(), Diagnostic> {
        self.binary(LOOSEST_LEVEL)?;
        if let Some(question_mark) = self.take_symbol("?") {
            self.nested(Self::conditional)?;
            self.expect(":")?;
            self.nested(Self::conditional)?;
            self.emit(question_mark, Term::Choose);
        }
        Ok(())
    }

    fn arithmetic(&mut self) -> Result<(), Diagnostic> {
        self.binary(ARITHMETIC_LEVEL)
    }

    fn binary(&mut self, level: usize) -> Result<(), Diagnostic> {
        if level == LEVELS.len() {
            return self.unary();
        }
        let signed_time = if level == ARITHMETIC_LEVEL { self.signed_time_ahead() } else { None };
        let names_before = self.names_read;

        self.binary(level + 1)?;
        while let Some(operator) = self.take_operator(level) {
            self.binary(level + 1)?;
            self.emit(operator.span, Term::Binary(operator.value));
        }

        // The signed seconds were read as a length. In `-0.5s + grab` the name is the time that the
        // length counts from, and with no name it counts from frame 1.
        if let Some(span) = signed_time
            && self.names_read == names_before
        {
            self.emit(span, Term::Constant(Value::number(1.0)));
            self.emit(span, Term::Binary(Operator::Add));
        }
        Ok(())
    }

    /// The place of the signed seconds that come next, as in `-0.5s`, if they can be a time.
    fn signed_time_ahead(&self) -> Option<Span> {
        let unsigned = self.rest.text.strip_prefix(['+', '-'])?.trim_start();
        let digits = leading_number(unsigned)?;
        let unit = unsigned[digits.len()..].trim_start();
        if leading_word(unit) != Some("s") || self.whole.scope.fps().is_none() {
            return None;
        }
        let is_factor = unit[1..].trim_start().starts_with(['*', '/']);
        if is_factor || self.is_duration_at(self.rest) {
            return None;
        }
        Some(self.rest.slice(digits).span())
    }

    /// Whether seconds that start where `place` does are a length, and not a time.
    fn is_duration_at(&self, place: Field<'a>) -> bool {
        let before = &self.whole.text[..place.span().start - self.whole.span().start];
        let follows_operator =
            before.trim_end_matches([' ', '\t', '(']).ends_with(['+', '-', '*', '/']);
        follows_operator || self.seconds == SecondsAs::Duration
    }

    fn unary(&mut self) -> Result<(), Diagnostic> {
        if let Some(sign) = self.take_symbol("-") {
            self.nested(Self::unary)?;
            self.emit(sign, Term::Negate);
        } else if let Some(sign) = self.take_symbol("!") {
            self.nested(Self::unary)?;
            self.emit(sign, Term::Not);
        } else if self.take_symbol("+").is_some() {
            self.nested(Self::unary)?;
        } else {
            self.operand()?;
            while let Some(suffix) = self.take(leading_suffix) {
                self.emit(suffix.span(), Term::Part(suffix.text[1..].to_owned()));
            }
        }
        Ok(())
    }

    fn operand(&mut self) -> Result<(), Diagnostic> {
        if let Some(digits) = self.take(leading_number) {
            let number = self.number_in_frames(digits)?;
            self.emit(digits.span(), Term::Constant(Value::number(number)));
        } else if let Some(word) = self.take(leading_word) {
            self.name_or_call(word)?;
        } else if let Some(open) = self.take_symbol("<") {
            let parts = self.comma_separated(Self::arithmetic)?;
            let close = self.expect(">")?;
            self.emit(open.to(close), Term::Vector { parts });
        } else if self.take_symbol("(").is_some() {
            self.nested(Self::conditional)?;
            self.expect(")")?;
        } else {
            return Err(self.unexpected("a value"));
        }
        Ok(())
    }

    /// Reads the digits that were just taken. If an `s` follows, they are seconds, and become frames.
    fn number_in_frames(&mut self, digits: Field<'a>) -> Result<f64, Diagnostic> {
        let number = plain_number(digits)?;
        let Some(fps) = digits.scope.fps() else { return Ok(number) };
        if leading_word(self.rest.text) != Some("s") {
            return Ok(number);
        }
        self.advance(1);

        let first_frame = if self.is_duration_at(digits) { 0.0 } else { 1.0 };
        Ok(snap_to_whole(first_frame + number * fps))
    }

    fn name_or_call(&mut self, first_word: Field<'a>) -> Result<(), Diagnostic> {
        let Spanned { value: name, span } = self.whole_name(first_word)?;
        if self.take_symbol("(").is_some() {
            if let Some(function) = MeasuringFunction::named(&name)
                && let Some(target) = leading_object(self.rest)
            {
                return self.measuring_call(span.holding(function), target);
            }
            let arguments = self.comma_separated(Self::conditional)?;
            self.expect(")")?;
            self.emit(span, Term::Call { name, arguments });
            return Ok(());
        }

        if !self.whole.scope.is_counter(&name) {
            self.names_read += 1;
        }
        let mut words = name.split('.');
        match self.whole.scope.value_of(words.next().unwrap_or_default()) {
            Some(constant) => {
                self.emit(span, Term::Constant(constant));
                for part in words {
                    self.emit(span, Term::Part(part.to_owned()));
                }
            }
            None => self.emit(span, Term::Name(name)),
        }
        Ok(())
    }

    /// Reads the arguments of a call such as `ground(Hill, Route)`, which start with `target`.
    fn measuring_call(
        &mut self,
        function: Spanned<MeasuringFunction>,
        target: Field<'a>,
    ) -> Result<(), Diagnostic> {
        let object = object_name(target)?;
        self.advance(target.text.len());
        let mut more_arguments = 0;
        if self.take_symbol(",").is_some() {
            more_arguments = self.comma_separated(Self::conditional)?;
        }
        self.expect(")")?;

        let time = match self.whole.scope.value_of(target.text) {
            Some(constant) => Term::Constant(constant),
            None => Term::Name(target.text.to_owned()),
        };
        let name = function.value.name().to_owned();
        let reading = Term::Call { name, arguments: 1 + more_arguments };
        let if_hidden = vec![target.span().holding(time), function.span.holding(reading)];

        let target = target.span().holding(object.into());
        let call = MeasuringCall { function: function.value, target, more_arguments };
        self.emit(function.span, Term::Measure { call, if_hidden });
        Ok(())
    }

    /// Reads the dotted words and the indices that follow a name's first word with no blank between.
    fn whole_name(&mut self, first_word: Field<'a>) -> Result<Spanned<String>, Diagnostic> {
        let mut name = first_word.text.to_owned();
        let mut span = first_word.span();
        while self.rest.span().start == span.end {
            if let Some(suffix) = self.take(leading_suffix) {
                name += suffix.text;
                span = span.to(suffix.span());
            } else if let Some(open) = self.take_symbol("[") {
                let first_term = self.terms.len();
                self.nested(Self::conditional)?;
                span = span.to(self.expect("]")?);

                let terms = self.terms.split_off(first_term);
                let index = Expression { terms, span: open.to(span) };
                name += &format!("[{}]", self.whole.scope.evaluate_index(&index)?);
            } else {
                break;
            }
        }
        Ok(span.holding(name))
    }

    /// Parses one or more items between commas, and returns how many there were.
    fn comma_separated(&mut self, item: Rule<'a>) -> Result<usize, Diagnostic> {
        self.nested(item)?;
        let mut count = 1;
        while self.take_symbol(",").is_some() {
            self.nested(item)?;
            count += 1;
        }
        Ok(count)
    }

    /// Applies a rule one level deeper. The limit keeps the parser from overflowing the stack.
    fn nested(&mut self, rule: Rule<'a>) -> Result<(), Diagnostic> {
        if self.depth == DEEPEST_NESTING {
            let error = self.rest.error(format!("this is nested more than {DEEPEST_NESTING} deep"));
            return Err(error.help("move part of it to an EXPR of its own"));
        }
        self.depth += 1;
        rule(self)?;
        self.depth -= 1;
        Ok(())
    }

    fn emit(&mut self, span: Span, term: Term) {
        self.terms.push(span.holding(term));
    }

    /// Takes `length` bytes, and skips the blanks after them.
    fn advance(&mut self, length: usize) -> Field<'a> {
        let (taken, rest) = self.rest.text.split_at(length);
        let taken = self.rest.slice(taken);
        self.rest = self.rest.slice(rest.trim_start());
        taken
    }

    /// Takes what one of the lexer's functions finds, if it finds anything.
    fn take(&mut self, find: impl Fn(&str) -> Option<&str>) -> Option<Field<'a>> {
        let found = find(self.rest.text)?;
        Some(self.advance(found.len()))
    }

    fn take_symbol(&mut self, symbol: &str) -> Option<Span> {
        if !self.rest.text.starts_with(symbol) {
            return None;
        }
        Some(self.advance(symbol.len()).span())
    }

    fn take_operator(&mut self, level: usize) -> Option<Spanned<Operator>> {
        for &(symbol, operator) in LEVELS[level] {
            if let Some(span) = self.take_symbol(symbol) {
                return Some(span.holding(operator));
            }
        }
        None
    }

    fn expect(&mut self, symbol: &str) -> Result<Span, Diagnostic> {
        self.take_symbol(symbol).ok_or_else(|| self.unexpected(&format!("`{symbol}`")))
    }

    /// The error for what comes next, with a hint for the habits of other languages.
    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let hint = match self.rest.text.as_bytes() {
            [b'^', ..] => "write a power as `pow(a, b)`",
            [b'%', ..] => "write a remainder as `mod(a, b)`",
            [b',', b'0'..=b'9', ..] => "if that is a decimal comma, use a point",
            [b'=' | b'&' | b'|', ..] if wanted == "a value" => "write `=`, `&` and `|` singly",
            [b'<' | b'>' | b'=' | b'!' | b'&' | b'|' | b'?', ..] => {
                "as in POV-Ray, comparisons, logic and `?:` go inside parentheses"
            }
            _ => "an expression looks like `2 * sin(time) + Height`",
        };
        self.rest.expected(wanted).help(hint)
    }
}
