//! Finds the value in `#declare Name = value;`, which older scenes write without the semicolon.

use crate::diagnostic::Diagnostic;
use crate::pov::{Cursor, Lexer, Token, TokenKind};
use crate::source::{Source, Span};
use crate::timeline::{Graph, TrackId};

/// The words that make a colour of the value after them.
const COLOUR_PREFIXES: [&str; 10] =
    ["color", "colour", "rgb", "rgbf", "rgbt", "rgbft", "srgb", "srgbf", "srgbt", "srgbft"];
/// The words that give one channel of a colour.
const COLOUR_CHANNELS: [&str; 5] = ["red", "green", "blue", "filter", "transmit"];
/// The words that start something other than a number or a vector, with no brace straight after.
const NON_NUMERIC_WORDS: [&str; 9] =
    ["array", "function", "concat", "str", "vstr", "substr", "chr", "strupr", "strlwr"];

/// The value of a declaration that a track can drive.
pub struct DeclaredValue<'a> {
    /// The span of the value, without any prefix such as `rgb`.
    pub span: Span,
    pub tokens: Vec<Token<'a>>,
    pub has_colour_prefix: bool,
    /// Whether the value uses the name that is being declared.
    pub mentions_itself: bool,
}

impl<'a> DeclaredValue<'a> {
    /// Reads the declaration whose name is at `name`, and checks that `track` can drive it.
    pub fn read(
        source: &'a Source,
        name: Span,
        graph: &Graph,
        track: TrackId,
    ) -> Result<Self, Diagnostic> {
        let is_text = graph.tracks[track].is_text();
        let name_bytes = name.of(source.bytes());
        let shown_name = String::from_utf8_lossy(name_bytes);

        let mut cursor = Cursor::new(Lexer::new(source).at(name.end));
        let has_equals = cursor.eat(b"=");
        let mut has_colour_prefix = false;
        while cursor.next_if(|token| COLOUR_PREFIXES.contains(&token.word())).is_some() {
            has_colour_prefix = true;
        }

        let wrong_kind = if !has_equals {
            Some("something other than a value".into())
        } else if !is_text {
            non_numeric_kind(cursor.clone())
        } else if starts_string(&cursor) || (!has_colour_prefix && may_give_string(cursor.clone()))
        {
            None
        } else {
            Some("something other than a string".into())
        };
        if let Some(kind) = wrong_kind {
            let message = format!(
                "the template declares `{shown_name}` as {kind}, but the script animates it"
            );
            let hint = if is_text {
                "a TEXT is a string; rename it or the declaration"
            } else {
                "a track is a number or a vector; rename the track or the declaration"
            };
            return Err(Diagnostic::error(message).at(name).help(hint));
        }

        let Some(span) = value_span(&cursor) else {
            let message = format!("cannot tell where the value of `{shown_name}` ends");
            let hint =
                "end the declaration with a semicolon; without one, its value must be a literal";
            return Err(Diagnostic::error(message).at(name).help(hint));
        };
        let tokens: Vec<Token<'a>> = cursor.tokens_before(span.end).collect();
        let mentions_itself = tokens.iter().any(|token| token.bytes == name_bytes);
        Ok(Self { span, tokens, has_colour_prefix, mentions_itself })
    }

    /// The number of components that the scene gives the value, or 1 if that cannot be told.
    pub fn size(&self) -> usize {
        if self.adds_channel("transmit") {
            return 5;
        }
        if self.adds_channel("filter") {
            return 4;
        }
        if let [open, components @ .., close] = &self.tokens[..]
            && open.is(b'<')
            && close.is(b'>')
            && !components.iter().any(|token| token.is_any(b"(<"))
        {
            return 1 + components.iter().filter(|token| token.is(b',')).count();
        }
        1
    }

    /// Whether the value goes on with a channel, as in `Red filter 0.5` but not in `Red.filter`.
    fn adds_channel(&self, channel: &str) -> bool {
        self.tokens
            .array_windows()
            .any(|[before, token]| !before.is(b'.') && token.word() == channel)
    }
}

fn starts_string(cursor: &Cursor<'_>) -> bool {
    cursor.peek().is_some_and(|token| token.kind == TokenKind::Text)
}

/// Whether a value is a name, an element or a call, any of which may give a string.
fn may_give_string(mut cursor: Cursor<'_>) -> bool {
    cursor.next_if(|first| first.is_word() && first.word() != "array").is_some()
        && cursor.eat(b"(;[")
}

/// A description of a value that is plainly neither a number nor a vector.
fn non_numeric_kind(mut cursor: Cursor<'_>) -> Option<String> {
    if starts_string(&cursor) {
        return Some("a string".into());
    }
    let word = cursor.next_if(Token::is_word)?.word();
    if NON_NUMERIC_WORDS.contains(&word) || cursor.is_at(b'{') {
        return Some(format!("`{word}`"));
    }
    None
}

fn value_span(cursor: &Cursor<'_>) -> Option<Span> {
    let first = cursor.peek()?.span;
    if starts_string(cursor) {
        return Some(first);
    }
    let end = end_of_literal(cursor.clone())
        .or_else(|| end_before_semicolon(cursor.clone()))
        .or_else(|| end_of_channels(cursor.clone()))?;
    Some(Span { end, ..first })
}

/// The end of a signed number or a vector of them, unless the value goes on after that.
fn end_of_literal(mut cursor: Cursor<'_>) -> Option<usize> {
    while cursor.eat(b"+-") {}
    if cursor.eat(b"<") {
        while cursor
            .next_if(|token| token.kind == TokenKind::Number || token.is_any(b"+-,"))
            .is_some()
        {}
        cursor.next_if(|token| token.is(b'>'))?;
    } else {
        cursor.next_if(|token| token.kind == TokenKind::Number)?;
    }

    match cursor.peek() {
        Some(next) if next.is_any(b"+-*/.?") || COLOUR_CHANNELS.contains(&next.word()) => None,
        _ => Some(cursor.end),
    }
}

/// The end of the last token before a semicolon, unless another statement starts first.
fn end_before_semicolon(cursor: Cursor<'_>) -> Option<usize> {
    let mut end = None;
    let mut depth = 0;
    for token in cursor {
        match token.kind {
            TokenKind::Symbol(b';') => return end,
            TokenKind::Symbol(b'#') => return None,
            // Within parentheses, a macro's argument may be a whole object.
            TokenKind::Symbol(b'{' | b'}') if depth == 0 => return None,
            TokenKind::Symbol(b'(') => depth += 1,
            TokenKind::Symbol(b')') => depth -= 1,
            _ => {}
        }
        end = Some(token.span.end);
    }
    None
}

/// The end of a colour such as `red 1 green 0.5`.
fn end_of_channels(mut cursor: Cursor<'_>) -> Option<usize> {
    let mut end = None;
    while cursor.next_if(|token| COLOUR_CHANNELS.contains(&token.word())).is_some() {
        let number = cursor.next_if(|token| token.kind == TokenKind::Number)?;
        end = Some(number.span.end);
    }
    if cursor.eat(b"+-*/") { None } else { end }
}
