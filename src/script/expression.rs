//! Expressions, with POV-Ray's operators and precedence.
//!
//! The parser emits terms in postfix order. A flat list can be checked, run and dropped without
//! recursion, however long a sum someone writes.

use nom::Parser;
use nom::character::complete::char;
use nom::combinator::recognize;

use super::field::Field;
use super::literal::{plain_number, unsigned_number, word};
use crate::diagnostic::Diagnostic;
use crate::formula::{Expression, Operator, Term};
use crate::math::{Value, snap_to_whole};
use crate::source::{Span, Spanned};

const DEEPEST_NESTING: usize = 64;

/// Loosest first. Within a level, operators group from the left: `&` does not outrank `|`.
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

/// The loosest level allowed outside parentheses, where `>` must be free to close a vector.
const ARITHMETIC: usize = 2;

type Parsed = Result<(), Diagnostic>;

/// What `2s` means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Seconds {
    /// A time, except after `+`, `-`, `*` or `/`.
    Time,
    Length,
}

pub(super) fn parse(field: Field<'_>) -> Result<Expression, Diagnostic> {
    parse_with(field, Seconds::Time)
}

pub(super) fn parse_with(field: Field<'_>, seconds: Seconds) -> Result<Expression, Diagnostic> {
    let mut parser =
        ExpressionParser { whole: field, rest: field, terms: Vec::new(), depth: 0, seconds };
    parser.binary(ARITHMETIC)?;
    if !parser.rest.is_empty() {
        return Err(parser.unexpected("an operator"));
    }
    Ok(Expression { terms: parser.terms, span: field.span() })
}

/// Reads an expression that came from outside a script.
pub fn parse_expression(text: &str) -> Result<Expression, Diagnostic> {
    parse(Field::in_no_file(text).trim())
}

struct ExpressionParser<'a> {
    whole: Field<'a>,
    rest: Field<'a>,
    seconds: Seconds,
    terms: Vec<Spanned<Term>>,
    depth: usize,
}

impl<'a> ExpressionParser<'a> {
    fn advance(&mut self, length: usize) -> Field<'a> {
        let (taken, rest) = self.rest.text.split_at(length);
        let taken = self.rest.piece(taken);
        self.rest = self.rest.piece(rest.trim_start());
        taken
    }

    fn eat(&mut self, symbol: &str) -> Option<Span> {
        self.rest.text.starts_with(symbol).then(|| self.advance(symbol.len()).span())
    }

    fn take(
        &mut self,
        mut token: impl Parser<&'a str, Output = &'a str, Error = nom::error::Error<&'a str>>,
    ) -> Option<Field<'a>> {
        // Measured by what is left: nom 8.0's `recognize` drops a `digit0` that ends the input.
        let (rest, _) = token.parse(self.rest.text).ok()?;
        Some(self.advance(self.rest.text.len() - rest.len()))
    }

    fn expect(&mut self, symbol: &str) -> Result<Span, Diagnostic> {
        self.eat(symbol).ok_or_else(|| self.unexpected(&format!("`{symbol}`")))
    }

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

    fn emit(&mut self, span: Span, term: Term) {
        self.terms.push(span.holding(term));
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        if self.depth == DEEPEST_NESTING {
            let error = self.rest.error(format!("this is nested more than {DEEPEST_NESTING} deep"));
            return Err(error.help("move part of it to an EXPR of its own"));
        }
        self.depth += 1;
        parse(self)?;
        self.depth -= 1;
        Ok(())
    }

    fn conditional(&mut self) -> Parsed {
        self.binary(0)?;
        if let Some(span) = self.eat("?") {
            self.nested(Self::conditional)?;
            self.expect(":")?;
            self.nested(Self::conditional)?;
            self.emit(span, Term::Choose);
        }
        Ok(())
    }

    fn binary(&mut self, level: usize) -> Parsed {
        let Some(operators) = LEVELS.get(level) else { return self.unary() };
        self.binary(level + 1)?;
        while let Some((span, operator)) =
            operators.iter().find_map(|&(symbol, operator)| Some((self.eat(symbol)?, operator)))
        {
            self.binary(level + 1)?;
            self.emit(span, Term::Binary(operator));
        }
        Ok(())
    }

    fn unary(&mut self) -> Parsed {
        for (symbol, term) in [("-", Some(Term::Negate)), ("!", Some(Term::Not)), ("+", None)] {
            if let Some(span) = self.eat(symbol) {
                self.nested(Self::unary)?;
                self.terms.extend(term.map(|term| span.holding(term)));
                return Ok(());
            }
        }
        self.operand()?;
        while let Some(part) = self.take(recognize((char('.'), word))) {
            self.emit(part.span(), Term::Part(part.text[1..].to_owned()));
        }
        Ok(())
    }

    fn operand(&mut self) -> Parsed {
        if let Some(digits) = self.take(unsigned_number) {
            let number = self.in_frames(digits)?;
            self.emit(digits.span(), Term::Constant(Value::number(number)));
        } else if let Some(first) = self.take(word) {
            self.name(first)?;
        } else if let Some(open) = self.eat("<") {
            let (parts, close) = self.list(|parser| parser.binary(ARITHMETIC), ">")?;
            self.emit(open.to(close), Term::Vector { parts });
        } else if self.eat("(").is_some() {
            self.nested(Self::conditional)?;
            self.expect(")")?;
        } else {
            return Err(self.unexpected("a value"));
        }
        Ok(())
    }

    /// The number that was just taken, as frames if an `s` follows it.
    fn in_frames(&mut self, digits: Field<'a>) -> Result<f64, Diagnostic> {
        let number = plain_number(digits)?;
        let Some(fps) =
            digits.context.fps().filter(|_| matches!(word(self.rest.text), Ok((_, "s"))))
        else {
            return Ok(number);
        };
        self.advance(1);
        let before = &self.whole.text[..digits.span().start - self.whole.span().start];
        let follows_operator =
            before.trim_end_matches([' ', '\t', '(']).ends_with(['+', '-', '*', '/']);
        let is_length = follows_operator || self.seconds == Seconds::Length;
        Ok(snap_to_whole(f64::from(!is_length) + number * fps))
    }

    /// A name with its indices and dotted words, and then perhaps its arguments.
    fn name(&mut self, first: Field<'a>) -> Parsed {
        let (mut name, mut span) = (first.text.to_owned(), first.span());
        while self.rest.span().start == span.end {
            if let Some(suffix) = self.take(recognize((char('.'), word))) {
                name += suffix.text;
                span = span.to(suffix.span());
            } else if let Some(open) = self.eat("[") {
                let start = self.terms.len();
                self.nested(Self::conditional)?;
                span = span.to(self.expect("]")?);
                let index = Expression { terms: self.terms.split_off(start), span: open.to(span) };
                name += &format!("[{}]", first.context.index(&index)?);
            } else {
                break;
            }
        }
        if self.eat("(").is_some() {
            let arguments = self.list(Self::conditional, ")")?.0;
            self.emit(span, Term::Call { name, arguments });
        } else if let Some(value) =
            first.context.value_of(name.split('.').next().unwrap_or_default())
        {
            self.emit(span, Term::Constant(value));
            name.split('.').skip(1).for_each(|part| self.emit(span, Term::Part(part.to_owned())));
        } else {
            self.emit(span, Term::Name(name));
        }
        Ok(())
    }

    /// Parses items between commas, and returns their count and the closing bracket's place.
    fn list(
        &mut self,
        item: fn(&mut Self) -> Parsed,
        close: &str,
    ) -> Result<(usize, Span), Diagnostic> {
        let mut count = 0;
        loop {
            self.nested(item)?;
            count += 1;
            if self.eat(",").is_none() {
                return Ok((count, self.expect(close)?));
            }
        }
    }
}
