//! The one lexer of scripts. It finds comments, fields, numbers, words and the parts of a text.
//!
//! The parser and the language server both cut lines with these functions, so they cannot disagree.
//! Every result is a slice of the input, which lets the caller work out its place in the file.

use nom::branch::alt;
use nom::bytes::complete::take_while;
use nom::character::complete::{char, digit0, digit1, one_of, satisfy};
use nom::combinator::opt;
use nom::{IResult, Parser};

/// POV-Ray refuses a longer identifier.
const LONGEST_IDENTIFIER: usize = 255;

/// The unsigned number that starts `text`: digits with an optional point and exponent.
///
/// Unlike nom's `double`, this knows no `nan` or `inf`, and leaves an `e` that no digits follow.
pub fn leading_number(text: &str) -> Option<&str> {
    let from_digit = (digit1, opt((char('.'), digit0))).map(drop);
    let from_point = (char('.'), digit1).map(drop);
    let exponent = (one_of("eE"), opt(one_of("+-")), digit1);
    consumed(text, (alt((from_digit, from_point)), opt(exponent)).parse(text))
}

/// The word that starts `text`: ASCII letters, digits and `_`, with no digit first.
pub fn leading_word(text: &str) -> Option<&str> {
    let first = satisfy(|c| c.is_ascii_alphabetic() || c == '_');
    let others = take_while(|c: char| c.is_ascii_alphanumeric() || c == '_');
    consumed(text, (first, others).parse(text))
}

/// The dot and the word that start `text`, as in `.angle`. The word may be in any alphabet, since it
/// may name a model's node.
pub fn leading_suffix(text: &str) -> Option<&str> {
    let first = satisfy(|c| (c.is_alphanumeric() && !c.is_ascii_digit()) || c == '_');
    let others = take_while(|c: char| c.is_alphanumeric() || c == '_');
    consumed(text, (char('.'), first, others).parse(text))
}

/// The part of `text` that a parser consumed. It is measured by what is left, because the
/// `recognize` of nom 8.0 drops a `digit0` that ends the input.
fn consumed<'a, T>(text: &'a str, result: IResult<&'a str, T>) -> Option<&'a str> {
    let (rest, _) = result.ok()?;
    Some(&text[..text.len() - rest.len()])
}

/// Whether all of `text` is a number, perhaps with a sign.
pub fn is_number(text: &str) -> bool {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    leading_number(unsigned) == Some(unsigned)
}

/// Whether POV-Ray would take `text` as a name.
pub fn is_identifier(text: &str) -> bool {
    text.len() <= LONGEST_IDENTIFIER && leading_word(text) == Some(text)
}

/// The text between a pair of quotes, if `text` is in quotes. Word processors' curly quotes count.
pub fn inside_quotes(text: &str) -> Option<&str> {
    for (open, close) in [('"', '"'), ('\'', '\''), ('\u{201c}', '\u{201d}')] {
        if let Some(rest) = text.strip_prefix(open) {
            return rest.strip_suffix(close);
        }
    }
    None
}

/// Splits `text` where a closing comment starts, which is at `//` after a blank, or at `#` between
/// blanks. The second part is empty if there is no comment.
pub fn split_comment(text: &str) -> (&str, &str) {
    for (offset, _) in unquoted_punctuation(text) {
        let (code, rest) = text.split_at(offset);
        if starts_comment(rest) && code.ends_with(char::is_whitespace) {
            return (code, rest);
        }
    }
    text.split_at(text.len())
}

fn starts_comment(text: &str) -> bool {
    match text.strip_prefix('#') {
        Some(rest) => rest.is_empty() || rest.starts_with(char::is_whitespace),
        None => text.starts_with("//"),
    }
}

/// Splits `text` at the colons that are outside double quotes and parentheses.
pub fn split_fields(text: &str) -> impl Iterator<Item = &str> {
    let mut ends = Vec::new();
    // For each open parenthesis, how many colons came before it. One that never closes hides none.
    let mut open_parentheses = Vec::new();
    for (offset, mark) in unquoted_punctuation(text) {
        match mark {
            b':' => ends.push(offset),
            b'(' => open_parentheses.push(ends.len()),
            b')' => ends.truncate(open_parentheses.pop().unwrap_or(ends.len())),
            _ => {}
        }
    }
    ends.push(text.len());

    let mut start = 0;
    ends.into_iter().map(move |end| {
        let field = &text[start..end];
        start = end + 1;
        field
    })
}

/// Each punctuation mark that is outside double quotes, with its offset. A quote that never closes
/// hides nothing.
fn unquoted_punctuation(text: &str) -> impl Iterator<Item = (usize, u8)> {
    let last_quote = text.rfind('"');
    let mut in_quotes = false;
    text.bytes().enumerate().filter(move |&(offset, byte)| {
        if byte == b'"' {
            in_quotes = !in_quotes && Some(offset) != last_quote;
        }
        !in_quotes && byte.is_ascii_punctuation()
    })
}

/// One lexical part of the text between the quotes of a TEXT or a TITLE.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TextPart<'a> {
    /// One character to show. A doubled brace or an escaped quote counts as one.
    Character(char),
    /// What stands between a pair of braces.
    Braced(&'a str),
    /// A brace that is never closed, and all that follows it.
    Unclosed(&'a str),
}

pub fn text_parts(mut rest: &str) -> impl Iterator<Item = TextPart<'_>> {
    std::iter::from_fn(move || {
        let (part, after) = split_text_part(rest)?;
        rest = after;
        Some(part)
    })
}

fn split_text_part(text: &str) -> Option<(TextPart<'_>, &str)> {
    for (escape, character) in [("{{", '{'), ("}}", '}'), ("\"\"", '"'), ("\\\"", '"')] {
        if let Some(rest) = text.strip_prefix(escape) {
            return Some((TextPart::Character(character), rest));
        }
    }

    let first = text.chars().next()?;
    let rest = &text[first.len_utf8()..];
    if first != '{' {
        return Some((TextPart::Character(first), rest));
    }
    match rest.split_once('}') {
        Some((inside, after)) => Some((TextPart::Braced(inside), after)),
        None => Some((TextPart::Unclosed(text), "")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_ends_where_its_digits_do() {
        assert_eq!(leading_number("12."), Some("12."));
        assert_eq!(leading_number(".5e-3s"), Some(".5e-3"));
        assert_eq!(leading_number("2end"), Some("2"));
        assert_eq!(leading_number("nan"), None);
        assert_eq!(leading_number("-1"), None);
    }

    #[test]
    fn quotes_and_parentheses_hide_colons_only_if_they_close() {
        for (text, fields) in [
            ("a:\"b:c\":(d ? e : f):", vec!["a", "\"b:c\"", "(d ? e : f)", ""]),
            ("a\":b", vec!["a\"", "b"]),
            ("(a:b", vec!["(a", "b"]),
        ] {
            assert_eq!(split_fields(text).collect::<Vec<_>>(), fields);
        }
    }

    #[test]
    fn a_comment_needs_a_blank_before_it() {
        assert_eq!(split_comment("a // b"), ("a ", "// b"));
        assert_eq!(split_comment("a # b"), ("a ", "# b"));
        for text in ["a//b", "color= #fff", "\"a // b\""] {
            assert_eq!(split_comment(text), (text, ""));
        }
    }

    #[test]
    fn a_text_has_escapes_and_braces() {
        let parts: Vec<_> = text_parts("é{{\"\"{A:.2}{B").collect();
        let expected = [
            TextPart::Character('é'),
            TextPart::Character('{'),
            TextPart::Character('"'),
            TextPart::Braced("A:.2"),
            TextPart::Unclosed("{B"),
        ];
        assert_eq!(parts, expected);
    }
}
