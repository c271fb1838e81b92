//! The one pass over a template's tokens. It notes where the script's names stand, and decides nothing.

use std::ops::Range;
use std::sync::Arc;

use super::matcher::{Matching, NameMatch, NameMatcher, splits_word};
use super::roles::{MacroNumber, NameRoles, Preceding, RoleReader};
use crate::pov::{FileKind, Lexer, Token, TokenKind, is_reserved};
use crate::source::{Source, Span};
use crate::timeline::{Entity, Graph, TrackOrigin};

/// The kind of text that a mention is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MentionContext {
    Code {
        /// Whether a minus sign here could be read as a subtraction.
        may_follow_operand: bool,
    },
    Comment,
    /// A string that does not name a file.
    String,
    /// A string that names a file.
    FileName,
}

/// A place where one of the script's names stands in a template.
#[derive(Clone, Copy, Debug)]
pub struct Mention {
    pub span: Span,
    pub entity: Entity,
    pub context: MentionContext,
    enclosing_macro: Option<MacroNumber>,
}

impl Mention {
    pub fn is_in_code(&self) -> bool {
        matches!(self.context, MentionContext::Code { .. })
    }
}

/// All that one pass over a template finds.
pub struct TemplateScan {
    pub source: Arc<Source>,
    pub matching: Matching,
    /// The mentions, in order.
    pub mentions: Vec<Mention>,
    pub roles: NameRoles,
}

impl TemplateScan {
    pub fn of(source: Arc<Source>, graph: &Graph, matching: Matching) -> Self {
        let mut scanner = Scanner {
            bytes: source.bytes(),
            graph,
            matcher: NameMatcher::new(graph),
            matching,
            preceding: Preceding::neutral(),
            role_reader: RoleReader::new(graph),
            mentions: Vec::new(),
        };
        scanner.scan(Lexer::new(&source));

        let mentions = scanner.mentions;
        let roles = scanner.role_reader.roles;
        Self { source, matching, mentions, roles }
    }

    /// Whether a mention means a variable of the macro that it is in, and not the track.
    pub fn is_shadowed(&self, mention: &Mention) -> bool {
        match (mention.enclosing_macro, mention.entity) {
            (Some(number), Entity::Track(track)) => {
                self.roles.macro_variables.contains(&(number, track))
            }
            _ => false,
        }
    }
}

/// The part of a token in which names are sought.
struct SearchWindow {
    start: usize,
    /// A name must start before this offset.
    start_limit: usize,
    /// A name must end by this offset. In code it may run on past its first token.
    end_limit: usize,
}

struct Scanner<'a> {
    bytes: &'a [u8],
    graph: &'a Graph,
    matcher: NameMatcher,
    matching: Matching,
    preceding: Preceding<'a>,
    role_reader: RoleReader<'a>,
    mentions: Vec<Mention>,
}

impl<'a> Scanner<'a> {
    fn scan(&mut self, mut lexer: Lexer<'a>) {
        while let Some(token) = lexer.next() {
            let last_mention_end = self.find_mentions(&token);
            if token.kind == TokenKind::Comment {
                continue;
            }

            // A name such as `#X#` or `Left-Hip` is a value, whatever it looks like to the lexer.
            if let Some(end) = last_mention_end
                && (end > token.span.end || matches!(token.kind, TokenKind::Symbol(_)))
            {
                lexer = lexer.at(end);
                self.preceding = Preceding::neutral();
                continue;
            }

            if token.is_word() {
                self.role_reader.read_word(&token, &self.preceding, &lexer);
            }
            self.preceding.push(token);
        }
    }

    /// Notes the names that start within a token, and returns where the last one ends.
    fn find_mentions(&mut self, token: &Token<'_>) -> Option<usize> {
        let window = self.search_window(token)?;
        let mut offset = window.start;
        let mut last_mention_end = None;
        let mut last_escape_end = 0;
        while offset < window.start_limit {
            let byte = self.bytes[offset];
            if self.matcher.may_start(byte) {
                // The letter of an escape such as `\n` is no part of the word after it.
                let starts_word = offset == last_escape_end || !splits_word(self.bytes, offset);
                if let Some(mention) = self.mention_at(token, offset..window.end_limit, starts_word)
                {
                    offset = mention.span.end;
                    last_mention_end = Some(offset);
                    self.mentions.push(mention);
                    continue;
                }
            }

            if byte == b'\\' && self.is_escape(token, offset) {
                offset += 2;
                last_escape_end = offset;
            } else {
                offset += 1;
            }
        }
        last_mention_end
    }

    fn search_window(&self, token: &Token<'_>) -> Option<SearchWindow> {
        let Span { start, end, .. } = token.span;
        let whole_words = self.matching == Matching::WholeWords;
        match token.kind {
            TokenKind::Text if whole_words && self.is_after_include() => None,
            TokenKind::Text => {
                let contents_end = start + 1 + token.contents().len();
                Some(SearchWindow {
                    start: start + 1,
                    start_limit: contents_end,
                    end_limit: contents_end,
                })
            }
            TokenKind::Comment => {
                Some(SearchWindow { start: start + 2, start_limit: end, end_limit: end })
            }
            TokenKind::Word if whole_words && self.is_dictionary_key(token) => None,
            TokenKind::Word if whole_words => {
                Some(SearchWindow { start, start_limit: start + 1, end_limit: self.bytes.len() })
            }
            _ => Some(SearchWindow { start, start_limit: end, end_limit: self.bytes.len() }),
        }
    }

    fn is_after_include(&self) -> bool {
        self.preceding.last.word() == "include" && self.preceding.second_last.is(b'#')
    }

    /// Whether a word is the key in POV-Ray 3.8's `Dictionary.Key` or `{ .Key: 1 }`.
    fn is_dictionary_key(&self, word: &Token<'_>) -> bool {
        let Preceding { last: dot, second_last: before } = &self.preceding;
        if !dot.is(b'.') {
            return false;
        }
        if before.is_any(b"{,") {
            return self.bytes[word.span.end..].trim_ascii_start().starts_with(b":");
        }
        let is_scene_name = before.is_word()
            && !self.graph.names.contains_key(before.word())
            && !is_reserved(before.word());
        (is_scene_name || before.is(b']')) && before.span.end == dot.span.start
    }

    /// Whether the backslash at `offset` starts an escape. File names keep their backslashes, so
    /// `\n` in one of those starts a word.
    fn is_escape(&self, token: &Token<'_>, offset: usize) -> bool {
        token.kind == TokenKind::Text
            && self.matching == Matching::WholeWords
            && self.bytes.get(offset + 1).is_some_and(|next| b"abfnrtv\\".contains(next))
            && !self.expects_file_name()
    }

    /// Whether a string that comes next is the name of a file.
    fn expects_file_name(&self) -> bool {
        let Preceding { last, second_last } = &self.preceding;
        takes_file_name(last.word())
            || second_last.word() == "fopen"
            || (last.is_any(b"({") && takes_file_name(second_last.word()))
    }

    /// The mention that starts a range of the template, which lies in or runs on from `token`.
    fn mention_at(
        &self,
        token: &Token<'_>,
        range: Range<usize>,
        starts_word: bool,
    ) -> Option<Mention> {
        if !starts_word && self.matching == Matching::WholeWords {
            return None;
        }
        let start = range.start;
        let NameMatch { length, entity } = self.matcher.longest(&self.bytes[range], |found| {
            let end = start + found.length;
            self.is_placeholder(found.entity, token, end, starts_word)
        })?;

        let end = start + length;
        let context = match token.kind {
            TokenKind::Text if self.expects_file_name() => MentionContext::FileName,
            TokenKind::Text => MentionContext::String,
            TokenKind::Comment => MentionContext::Comment,
            _ => {
                let is_whole_word = starts_word && !splits_word(self.bytes, end);
                let follows_separator = self.preceding.last.is_any(b"<,(=");
                MentionContext::Code { may_follow_operand: is_whole_word && !follows_separator }
            }
        };
        let span = Span { file: token.span.file, start, end };
        Some(Mention { span, entity, context, enclosing_macro: self.role_reader.current_macro() })
    }

    /// Whether a name that starts in `token` and ends at `end` counts there.
    fn is_placeholder(
        &self,
        entity: Entity,
        token: &Token<'_>,
        end: usize,
        starts_word: bool,
    ) -> bool {
        let is_in_code = !matches!(token.kind, TokenKind::Text | TokenKind::Comment);
        let is_whole_word = starts_word && !splits_word(self.bytes, end);
        match entity {
            // Older scripts keep such words as `Route.length` in comments and strings.
            Entity::Track(track)
                if matches!(self.graph.tracks[track].origin, TrackOrigin::Measure(_)) =>
            {
                is_in_code && is_whole_word
            }
            Entity::Track(_) => is_whole_word || self.matching == Matching::Substrings,
            Entity::Bone(bone) if self.graph.trajectory_of(bone).is_some() => {
                is_in_code && is_whole_word && matches!(self.bytes.get(end), Some(b'.' | b'['))
            }
            _ => is_in_code && is_whole_word && self.bytes.get(end) == Some(&b'.'),
        }
    }
}

fn takes_file_name(keyword: &str) -> bool {
    keyword == "fopen" || FileKind::after(keyword).is_some()
}
