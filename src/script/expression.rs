//! Expressions, with POV-Ray's operators and precedence.
//!
//! The parser emits terms in postfix order. A flat list can be checked, run and dropped without
//! recursion, however long a sum someone writes.

use nom::Parser;
use nom::character::complete::char;
use nom::combinator::recognize;
use nom::multi::separated_list1;

use super::field::Field;
use super::literal::{number, unsigned_number, word};
use crate::diagnostic::Diagnostic;
use crate::source::{Span, Spanned};

const DEEPEST_NESTING: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub terms: Vec<Spanned<Term>>,
    pub span: Span,
}

impl Expression {
    /// Whether the two say the same, wherever they stand and however they are spaced.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.terms.iter().map(|it| &it.value).eq(other.terms.iter().map(|it| &it.value))
    }
}

/// Each term takes its operands from the terms before it.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Number(f64),
    /// A name with any dotted suffixes.
    Name(String),
    Call {
        name: String,
        arguments: usize,
    },
    Vector {
        parts: usize,
    },
    /// `.x` after a bracket.
    Part(String),
    Negate,
    Not,
    Binary(Operator),
    /// `condition ? a : b`.
    Choose,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
    And,
    Or,
}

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

pub(super) fn parse(field: Field<'_>) -> Result<Expression, Diagnostic> {
    let mut parser = ExpressionParser { rest: field, terms: Vec::new(), depth: 0 };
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
    rest: Field<'a>,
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
            self.emit(digits.span(), Term::Number(number(digits)?));
        } else if let Some(dotted) = self.take(recognize(separated_list1(char('.'), word))) {
            let name = dotted.text.to_owned();
            let term = match self.eat("(") {
                Some(_) => Term::Call { name, arguments: self.list(Self::conditional, ")")?.0 },
                None => Term::Name(name),
            };
            self.emit(dotted.span(), term);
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
