//! The tokens of one line, by which an editor colours it and finds the name under the cursor.
//!
//! They are the [`LineParts`] of the line, with each value cut further by the parser's own lexer.

use std::ops::Range;

use nom::Offset;

use super::line_parts::{FieldRole, LineParts};
use super::spec::{OptionInfo, ValueKind};
use super::statements::Keyword;
use super::syntax::lexer::{TextPart, inside_quotes, leading_number, leading_word, text_parts};

#[derive(Clone, Debug)]
pub struct ScriptToken {
    pub kind: ScriptTokenKind,
    /// The bytes of the line that the token covers.
    pub range: Range<usize>,
}

#[derive(Clone, Copy, Debug)]
pub enum ScriptTokenKind {
    Keyword(Keyword),
    /// A comment, or a whole line that is no statement.
    Note,
    /// Words in quotes, or the name of a file.
    Text,
    Number,
    /// The name of an option that the statement takes.
    Option(&'static OptionInfo),
    /// A name with any dots in it, or one word of an ease.
    Word,
}

/// The tokens of a line, in order. Blanks and punctuation make none.
pub fn tokens(line: &str) -> Vec<ScriptToken> {
    let parts = LineParts::of(line);
    let mut list = TokenList { line, tokens: Vec::new() };
    for statement in parts.statements {
        list.add(ScriptTokenKind::Keyword(statement.keyword), &line[statement.keyword_range]);
        for part in statement.parts {
            list.add_part(part.role, &line[part.range]);
        }
    }
    if let Some(note) = parts.note {
        list.add(ScriptTokenKind::Note, &line[note]);
    }
    list.tokens
}

/// The tokens found so far. Every text that its methods take is a slice of `line`.
struct TokenList<'a> {
    line: &'a str,
    tokens: Vec<ScriptToken>,
}

impl TokenList<'_> {
    fn add(&mut self, kind: ScriptTokenKind, text: &str) {
        if !text.is_empty() {
            let start = self.line.offset(text);
            self.tokens.push(ScriptToken { kind, range: start..start + text.len() });
        }
    }

    fn add_part(&mut self, role: FieldRole, text: &str) {
        match role {
            FieldRole::OptionName(Some(option)) => self.add(ScriptTokenKind::Option(option), text),
            FieldRole::Value(ValueKind::File) => self.add(ScriptTokenKind::Text, text),
            FieldRole::Value(ValueKind::Clip) if text.contains('.') => {
                self.add(ScriptTokenKind::Text, text)
            }
            FieldRole::Value(ValueKind::Text) => self.add_text(text),
            _ => self.add_code(text),
        }
    }

    /// Adds a text in quotes, whose values in braces have tokens of their own. The closing quote may
    /// not have been typed yet.
    fn add_text(&mut self, text: &str) {
        let Some(inside) = inside_quotes(text).or_else(|| text.strip_prefix('"')) else {
            self.add_code(text);
            return;
        };

        let mut words_start = 0;
        for part in text_parts(inside) {
            let value = match part {
                TextPart::Character(_) => continue,
                TextPart::Braced(value) => value,
                TextPart::Unclosed(rest) => &rest[1..],
            };
            let value_start = text.offset(value);
            self.add(ScriptTokenKind::Text, &text[words_start..value_start]);
            self.add_code(value);
            words_start = value_start + value.len();
        }
        self.add(ScriptTokenKind::Text, &text[words_start..]);
    }

    /// Adds the numbers, names and quoted words of an expression, or of anything like one.
    fn add_code(&mut self, mut rest: &str) {
        while let Some(first) = rest.chars().next() {
            let mut length = first.len_utf8();
            if rest.starts_with("..") {
                length = 2;
            } else if let Some((kind, text)) = leading_token(rest) {
                self.add(kind, text);
                length = text.len();
            }
            rest = &rest[length..];
        }
    }
}

fn leading_token(text: &str) -> Option<(ScriptTokenKind, &str)> {
    if let Some(after_quote) = text.strip_prefix('"') {
        let end = after_quote.find('"').map_or(text.len(), |close| close + 2);
        return Some((ScriptTokenKind::Text, &text[..end]));
    }

    // The dots of a range, as in `0..Last`, belong to neither of its ends.
    if let Some(number) = leading_number(text) {
        let mut end = number.len();
        if text[end - 1..].starts_with("..") {
            end -= 1;
        } else if leading_word(&text[end..]) == Some("s") {
            end += 1;
        }
        return Some((ScriptTokenKind::Number, &text[..end]));
    }

    // An ANIMATIONPOINT's name may be in any alphabet.
    if !text.starts_with(|first: char| first.is_alphabetic() || first == '_') {
        return None;
    }
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '.');
    let dotted = &text[..end.unwrap_or(text.len())];
    Some((ScriptTokenKind::Word, dotted.split_once("..").map_or(dotted, |(name, _)| name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn describe(line: &str) -> String {
        let mut descriptions = Vec::new();
        for token in tokens(line) {
            let kind = match token.kind {
                ScriptTokenKind::Option(_) => "Option".to_owned(),
                other => format!("{other:?}"),
            };
            descriptions.push(format!("{kind} {}", &line[token.range]));
        }
        descriptions.join("|")
    }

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
            assert_eq!(describe(line), expected);
        }
    }

    #[test]
    fn a_line_is_split_as_the_parser_splits_it() {
        for (line, expected) in [
            // A colon in parentheses starts no field, so `up` is a name here.
            (
                "AIM:A:target=(B ? x : up)",
                "Keyword(Aim) AIM|Word A|Option target|Word B|Word x|Word up",
            ),
            (
                "ANIMATIONPOINT:a // b:1 // c",
                "Keyword(AnimationPoint) ANIMATIONPOINT|Word a|Word b|Number 1|Note // c",
            ),
            ("REPLACE:\"box { A }\":B", "Keyword(Replace) REPLACE|Text \"box { A }\"|Word B"),
            (
                "MODEL:A:\"a:b.glb\":hide=C",
                "Keyword(Model) MODEL|Word A|Text \"a:b.glb\"|Option hide|Word C",
            ),
        ] {
            assert_eq!(describe(line), expected);
        }
    }
}
