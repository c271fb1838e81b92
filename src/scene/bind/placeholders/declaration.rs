//! Finds the value in `#declare Name = value;`.

use crate::diagnostic::Diagnostic;
use crate::pov::{Lexer, Token, TokenKind};
use crate::source::{Source, Span};

const COLOUR_PREFIXES: [&str; 10] =
    ["color", "colour", "rgb", "rgbf", "rgbt", "rgbft", "srgb", "srgbf", "srgbt", "srgbft"];
/// Words that carry a colour on after its vector.
const COLOUR_PARTS: [&str; 5] = ["red", "green", "blue", "filter", "transmit"];
/// Words that start something which is not a number, without a brace straight after.
const OTHER_KINDS: [&str; 9] =
    ["array", "function", "concat", "str", "vstr", "substr", "chr", "strupr", "strlwr"];

pub struct DeclaredValue<'a> {
    /// Without any leading `rgb` or the like.
    pub value: Span,
    pub tokens: Vec<Token<'a>>,
    /// Whether such a word is there.
    pub has_prefix: bool,
    pub mentions_itself: bool,
    /// How many parts the scene gives it, as far as that can be told.
    pub size: usize,
}

/// Reads the declaration whose name is at `name`.
pub fn read(source: &Source, name: Span, is_text: bool) -> Result<DeclaredValue<'_>, Diagnostic> {
    let bytes = source.bytes();
    let shown = String::from_utf8_lossy(name.of(bytes));
    let wrong_kind = |kind: &str| {
        Diagnostic::error(format!(
            "the template declares `{shown}` as {kind}, but the script animates it"
        ))
        .at(name)
        .help(if is_text {
            "a TEXT is a string; rename it or the declaration"
        } else {
            "a track is a number or a vector; rename the track or the declaration"
        })
    };
    let mut tokens = Lexer::new(source).at(name.end).code().peekable();
    tokens
        .next_if(|token| token.is(b'='))
        .ok_or_else(|| wrong_kind("something other than a value"))?;
    let mut has_prefix = false;
    while tokens.next_if(|token| COLOUR_PREFIXES.contains(&token.word())).is_some() {
        has_prefix = true;
    }
    let mut ahead = tokens.clone();
    let mut lone_string = None;
    match (ahead.next(), ahead.next()) {
        (Some(first), _) if is_text && first.kind == TokenKind::Text => {
            lone_string = Some(first.span)
        }
        (Some(first), Some(second))
            if is_text
                && first.kind == TokenKind::Word
                && !has_prefix
                && second.is_any(b"(;[")
                && first.word() != "array" => {}
        _ if is_text => return Err(wrong_kind("something other than a string")),
        (Some(first), _) if first.kind == TokenKind::Text => return Err(wrong_kind("a string")),
        (Some(first), second)
            if first.kind == TokenKind::Word
                && (OTHER_KINDS.contains(&first.word())
                    || second.is_some_and(|token| token.is(b'{'))) =>
        {
            return Err(wrong_kind(&format!("`{}`", first.word())));
        }
        _ => {}
    }

    let value = lone_string
        .or_else(|| literal(tokens.clone()))
        .or_else(|| up_to_semicolon(tokens.clone()))
        .or_else(|| colour_parts(tokens.clone()))
        .ok_or_else(|| {
            Diagnostic::error(format!("cannot tell where the value of `{shown}` ends"))
                .at(name)
                .help(
                    "end the declaration with a semicolon; without one, its value must be a \
                     literal",
                )
        })?;
    let inside: Vec<Token<'_>> = tokens.take_while(|token| token.span.start < value.end).collect();
    let mentions_itself = inside.iter().any(|token| token.bytes == name.of(bytes));
    Ok(DeclaredValue { value, has_prefix, mentions_itself, size: size_of(&inside), tokens: inside })
}

fn size_of(value: &[Token<'_>]) -> usize {
    let has = |word: &str| value.windows(2).any(|pair| !pair[0].is(b'.') && pair[1].word() == word);
    match value {
        _ if has("transmit") => 5,
        _ if has("filter") => 4,
        [open, parts @ .., close]
            if open.is(b'<')
                && close.is(b'>')
                && !parts.iter().any(|token| token.is_any(b"(<")) =>
        {
            1 + parts.iter().filter(|token| token.is(b',')).count()
        }
        _ => 1,
    }
}

/// A signed number or a vector of them, if nothing carries it on.
fn literal<'a>(tokens: impl Iterator<Item = Token<'a>>) -> Option<Span> {
    let mut tokens = tokens.peekable();
    let first = tokens.peek()?.span;
    while tokens.next_if(|token| token.is_any(b"+-")).is_some() {}
    let last = match tokens.next()? {
        number if number.kind == TokenKind::Number => number,
        open if open.is(b'<') => tokens
            .find(|token| token.kind != TokenKind::Number && !token.is_any(b"+-,"))
            .filter(|token| token.is(b'>'))?,
        _ => return None,
    };
    let goes_on = tokens
        .next()
        .is_some_and(|next| next.is_any(b"+-*/.?") || COLOUR_PARTS.contains(&next.word()));
    (!goes_on).then(|| first.to(last.span))
}

/// `red 1 green 0.5` and the like, which older scenes leave without a semicolon.
fn colour_parts<'a>(tokens: impl Iterator<Item = Token<'a>>) -> Option<Span> {
    let (mut tokens, mut value) = (tokens.peekable(), None::<Span>);
    while let Some(part) = tokens.next_if(|token| COLOUR_PARTS.contains(&token.word())) {
        let number = tokens.next_if(|token| token.kind == TokenKind::Number)?;
        value = Some(value.unwrap_or(part.span).to(number.span));
    }
    value.filter(|_| !tokens.next().is_some_and(|next| next.is_any(b"+-*/")))
}

fn up_to_semicolon<'a>(tokens: impl Iterator<Item = Token<'a>>) -> Option<Span> {
    let mut value: Option<Span> = None;
    let mut depth = 0;
    for token in tokens {
        match token.kind {
            TokenKind::Symbol(b';') => return value,
            TokenKind::Symbol(b'#') => return None,
            // A macro's argument may be a whole object.
            TokenKind::Symbol(b'{' | b'}') if depth == 0 => return None,
            TokenKind::Symbol(b'(') => depth += 1,
            TokenKind::Symbol(b')') => depth -= 1,
            _ => {}
        }
        value = Some(value.unwrap_or(token.span).to(token.span));
    }
    None
}
