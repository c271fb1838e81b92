//! One line of a script as an editor needs it, whether or not it parses.

use std::ops::Range;

use super::line::Line;
use super::syntax::Field;
use super::syntax::lexer::leading_number;
use super::{Keyword, setting};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    Keyword(Keyword),
    /// A comment, or a whole line that is no statement.
    Note,
    /// Words in quotes, or a file's name.
    Text,
    Number,
    /// A word before a `=`, which the keyword takes as an option.
    Option,
    /// A name with any dots in it, or an ease.
    Word,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: TokenKind,
    /// In bytes.
    pub range: Range<usize>,
}

fn word_length(text: &str, is_joiner: impl Fn(char) -> bool) -> usize {
    text.find(|c: char| !c.is_alphanumeric() && c != '_' && !is_joiner(c)).unwrap_or(text.len())
}

/// With any `s` after it, and without the dots of a range.
fn number_length(text: &str) -> Option<usize> {
    let after = &text[leading_number(text)?.len()..];
    let length = text.len() - after.len();
    if text[length - 1..].starts_with("..") {
        return Some(length - 1);
    }
    Some(length + usize::from(&after[..word_length(after, |_| false)] == "s"))
}

/// That of the file's name which starts `rest`, if one does. `before` is all since the keyword.
fn file_length(keyword: Keyword, before: &str, rest: &str) -> Option<usize> {
    use Keyword::*;
    let name = || {
        let drive = if matches!(rest.as_bytes(), [_, b':', b'\\' | b'/', ..]) { 2 } else { 0 };
        rest[..rest[drive..].find(':').map_or(rest.len(), |colon| drive + colon)].trim_end()
    };
    let field = || before.rsplit(':').next().unwrap_or_default().trim();
    let starts_field = |number: usize| field().is_empty() && before.matches(':').count() == number;
    let is_file = match keyword {
        Source => true,
        Template | Include | Shot | Audio => starts_field(1),
        Motion | Data | Model => starts_field(2),
        Play => starts_field(2) && name().contains('.'),
        Title => field() == "font=",
        Replace => field() == "in=",
        _ => false,
    };
    let has_started = !rest.starts_with(|c: char| c.is_whitespace() || ":=".contains(c));
    (is_file && has_started).then(|| name().len())
}

/// In order. The values in a text's braces are tokens of their own.
pub fn tokens(text: &str) -> Vec<Token> {
    let whole = Field::in_no_file(text).trim();
    let is_statement = |line: &Line<'_>| {
        let names_scene = line.keyword == Keyword::Source && setting::source(line, false).is_ok();
        line.is_exact() && (line.is_tight() || !line.is_prose() || names_scene)
    };
    let Some(line) = Line::recognize(whole).filter(is_statement) else {
        let span = whole.span();
        return Vec::from_iter(
            (!whole.is_empty())
                .then_some(Token { kind: TokenKind::Note, range: span.start..span.end }),
        );
    };
    let (mut keyword, code) = (line.keyword, whole.without_comment().span());
    let (mut tokens, mut at, mut in_text, mut in_braces) = (Vec::new(), code.start, false, false);
    let mut keyword_end = at;
    while let Some(first) = text[at..code.end].chars().next() {
        let rest = &text[at..code.end];
        let starts_field = text[..at].trim_end().ends_with(':');
        let follows_keyword =
            matches!(tokens.last(), Some(Token { kind: TokenKind::Keyword(_), .. }));
        let is_name = follows_keyword && !matches!(keyword, Keyword::Camera | Keyword::Blur);
        let dashed = &rest[..word_length(rest, |c| matches!(c, '.' | '-'))];
        let inner = Keyword::all().find(|inner| {
            inner.name() == dashed
                && (tokens.is_empty() || (keyword == Keyword::For && starts_field))
        });
        let (kind, length) = if first == '"' || (in_text && !in_braces && first != '{') {
            in_text ^= first == '"';
            (Some(TokenKind::Text), first.len_utf8())
        } else if in_text && matches!(first, '{' | '}') {
            in_braces = first == '{' && !rest.starts_with("{{");
            (Some(TokenKind::Text), if rest.starts_with("{{") { 2 } else { 1 })
        } else if let Some(inner) = inner {
            (keyword, keyword_end) = (inner, at + dashed.len());
            (Some(TokenKind::Keyword(inner)), dashed.len())
        } else if let Some(length) = file_length(keyword, &text[keyword_end..at], rest) {
            (Some(TokenKind::Text), length)
        } else if let Some(length) = number_length(rest) {
            (Some(TokenKind::Number), length)
        } else if starts_field && keyword.options().contains(&dashed) && !is_name {
            (Some(TokenKind::Option), dashed.len())
        } else if first.is_alphabetic() || first == '_' {
            (
                Some(TokenKind::Word),
                rest[..word_length(rest, |c| c == '.')].split("..").next().map_or(0, str::len),
            )
        } else {
            (None, if rest.starts_with("..") { 2 } else { first.len_utf8() })
        };
        match (kind, tokens.last_mut()) {
            (Some(TokenKind::Text), Some(Token { kind: TokenKind::Text, range }))
                if range.end == at =>
            {
                range.end += length
            }
            _ => tokens.extend(kind.map(|kind| Token { kind, range: at..at + length })),
        }
        at += length;
    }
    let comment = whole.slice(&text[code.end..whole.span().end]).trim().span();
    tokens.extend(
        (comment.start < comment.end)
            .then_some(Token { kind: TokenKind::Note, range: comment.start..comment.end }),
    );
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_split_as_it_reads() {
        for (line, expected) in [
            (
                " KEYS:Arm.angle:1=-2.5:0.5s=A // é",
                "Keyword(Keys) KEYS|Word Arm.angle|Number 1|Number 2.5|Number 0.5s|Word A|Note // é",
            ),
            (
                "FOR:i=0..N:BONE:length:length=i",
                "Keyword(For) FOR|Word i|Number 0|Word N|Keyword(Bone) BONE|Word length|Option length|Word i",
            ),
            (
                "TITLE:\"a {H} {{b\":at=top",
                "Keyword(Title) TITLE|Text \"a {|Word H|Text } {{b\"|Option at|Word top",
            ),
            ("SOURCE = my bounce.pov // a", "Keyword(Source) SOURCE|Text my bounce.pov|Note // a"),
            (
                "DATA:Probe:C:\\Probe.csv:value=2",
                "Keyword(Data) DATA|Word Probe|Text C:\\Probe.csv|Option value|Number 2",
            ),
            ("PLAY:Hero:Walk", "Keyword(Play) PLAY|Word Hero|Word Walk"),
            ("PLAY:Hero:1.bvh", "Keyword(Play) PLAY|Word Hero|Text 1.bvh"),
            ("TITLE: My first film", "Note TITLE: My first film"),
        ] {
            let found: Vec<String> = tokens(line)
                .into_iter()
                .map(|token| format!("{:?} {}", token.kind, &line[token.range]))
                .collect();
            assert_eq!(found.join("|"), expected);
        }
    }
}
