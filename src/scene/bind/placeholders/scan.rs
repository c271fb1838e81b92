//! The one pass over the template. It notes where names stand, and decides nothing.

use std::collections::HashSet;

use super::matcher::{Matcher, splits_word};
use crate::pov::{Cursor, FileKind, Lexer, Nesting, Token, TokenKind, is_reserved};
use crate::source::{Source, Span};
use crate::timeline::{Entity, Graph, Origin, TrackId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    /// `guarded` if a minus sign here could be read as a subtraction.
    Code {
        guarded: bool,
    },
    Comment,
    Text,
    /// A string that names a file.
    FileName,
}

#[derive(Clone, Copy, Debug)]
pub struct Mention {
    pub span: Span,
    pub entity: Entity,
    pub context: Context,
    /// The macro that it is in, counted from 1, or else 0.
    pub scope: u32,
}

#[derive(Default)]
pub struct Scan {
    pub mentions: Vec<Mention>,
    /// Each track that is declared outside a macro, with the place of its name there.
    pub declarations: Vec<(TrackId, Span)>,
    /// Each track whose name is that of a macro, a loop's counter or a function's parameter.
    pub clashes: Vec<(TrackId, Span)>,
    /// Each track that `#read`, a tuple or the like gives a value, outside a macro.
    pub assignments: Vec<(TrackId, Span)>,
    /// Each track that `#ifdef`, `defined` or the like needs as a name, outside a macro.
    pub tests: Vec<(TrackId, Span)>,
    /// Each macro's own variables that have a track's name.
    pub shadows: HashSet<(u32, TrackId)>,
    /// Where each `scale` ends.
    pub scales: Vec<usize>,
    /// Each `Word.world` and the like, whether or not the word is a bone.
    pub bone_like: Vec<Span>,
}

impl Scan {
    pub fn is_shadowed(&self, mention: &Mention) -> bool {
        let Entity::Track(track) = mention.entity else { return false };
        self.shadows.contains(&(mention.scope, track))
    }
}

struct Scanner<'a> {
    bytes: &'a [u8],
    graph: &'a Graph,
    matcher: Matcher,
    substring: bool,
    nesting: Nesting,
    macros_seen: u32,
    /// The last two tokens of code, latest first.
    previous: [Token<'a>; 2],
    scan: Scan,
}

pub fn scan(source: &Source, graph: &Graph, substring: bool) -> Scan {
    let nothing = Token { kind: TokenKind::Number, span: Span::default(), bytes: &[] };
    let mut scanner = Scanner {
        bytes: source.bytes(),
        graph,
        matcher: Matcher::new(graph),
        substring,
        nesting: Nesting::default(),
        macros_seen: 0,
        previous: [nothing; 2],
        scan: Scan::default(),
    };
    let mut lexer = Lexer::new(source);
    while let Some(token) = lexer.next() {
        let matched_to = scanner.search(&token);
        match token.kind {
            TokenKind::Comment => {}
            // A name such as `#X#` or `Left-Hip` is a value, whatever it looks like to the lexer.
            _ if matched_to > token.span.end
                || (matched_to > 0 && matches!(token.kind, TokenKind::Symbol(_))) =>
            {
                lexer = Lexer::new(source).at(matched_to);
                scanner.previous = [nothing; 2];
            }
            _ => {
                scanner.follow_structure(&token, &lexer);
                scanner.previous = [token, scanner.previous[0]];
            }
        }
    }
    scanner.scan
}

/// Finds the track that a word names, and gives it with the word's place.
fn track_named(graph: &Graph) -> impl Fn(Token<'_>) -> Option<(TrackId, Span)> + Copy {
    |word| match graph.names.get(word.word()) {
        Some(&Entity::Track(track)) => Some((track, word.span)),
        _ => None,
    }
}

/// The tokens up to the end of a list of parameters.
fn parameters<'a>(tokens: impl Iterator<Item = Token<'a>>) -> impl Iterator<Item = Token<'a>> {
    tokens.take(500).take_while(|token| token.kind == TokenKind::Word || token.is_any(b"(,"))
}

impl Scanner<'_> {
    fn scope(&self) -> u32 {
        if self.nesting.in_macro() { self.macros_seen } else { 0 }
    }

    /// Notes the names that start within a token. Returns where the last one ends, or 0.
    fn search(&mut self, token: &Token<'_>) -> usize {
        let [previous, earlier] = self.previous;
        let (mut at, mut end, mut limit) = (token.span.start, token.span.end, self.bytes.len());
        match token.kind {
            TokenKind::Text
                if previous.word() == "include" && earlier.is(b'#') && !self.substring =>
            {
                return 0;
            }
            TokenKind::Text => (at, limit) = (at + 1, at + 1 + token.contents().len()),
            TokenKind::Comment => (at, limit) = (at + 2, end),
            TokenKind::Word if !self.substring && self.is_member(token) => return 0,
            TokenKind::Word if !self.substring => end = at + 1,
            _ => {}
        }
        let (mut matched_to, mut escape_end) = (0, 0);
        while at < end.min(limit) {
            let byte = self.bytes[at];
            if self.matcher.may_start(byte)
                && let Some(mention) = self.mention_at(at, limit, token, at == escape_end)
            {
                (at, matched_to) = (mention.span.end, mention.span.end);
                self.scan.mentions.push(mention);
            } else if byte == b'\\'
                && token.kind == TokenKind::Text
                && !self.substring
                && self.is_escape(at)
            {
                (at, escape_end) = (at + 2, at + 2);
            } else {
                at += 1;
            }
        }
        matched_to
    }

    /// Whether a word is the key in POV-Ray 3.8's `Dictionary.Key` or `{ .Key: 1 }`.
    fn is_member(&self, word: &Token<'_>) -> bool {
        let [dot, before] = self.previous;
        let is_owner = (before.kind == TokenKind::Word
            && !self.graph.names.contains_key(before.word())
            && !is_reserved(before.word()))
            || before.is(b']');
        let is_entry = before.is_any(b"{,")
            && self.bytes[word.span.end..].trim_ascii_start().starts_with(b":");
        dot.is(b'.') && ((is_owner && before.span.end == dot.span.start) || is_entry)
    }

    /// File names keep their backslashes, so `\n` there starts a word.
    fn is_escape(&self, at: usize) -> bool {
        self.bytes.get(at + 1).is_some_and(|next| b"abfnrtv\\".contains(next)) && !self.names_file()
    }

    fn names_file(&self) -> bool {
        let [previous, earlier] = self.previous;
        let names_file = |keyword: &str| keyword == "fopen" || FileKind::after(keyword).is_some();
        names_file(previous.word())
            || earlier.word() == "fopen"
            || (previous.is_any(b"({") && names_file(earlier.word()))
    }

    fn mention_at(
        &self,
        at: usize,
        limit: usize,
        token: &Token<'_>,
        after_escape: bool,
    ) -> Option<Mention> {
        let in_code = !matches!(token.kind, TokenKind::Text | TokenKind::Comment);
        let starts_inside = !after_escape && splits_word(self.bytes, at);
        if starts_inside && !self.substring {
            return None;
        }
        let is_whole = |length: usize| !starts_inside && !splits_word(self.bytes, at + length);
        let (length, entity) =
            self.matcher.longest(&self.bytes[at..limit], |length, entity| match entity {
                // Older scripts keep such words as `Route.length` in comments and strings.
                Entity::Track(track)
                    if matches!(self.graph.tracks[track].origin, Origin::Measure(_)) =>
                {
                    in_code && is_whole(length)
                }
                Entity::Track(_) => self.substring || is_whole(length),
                _ => in_code && is_whole(length) && self.bytes.get(at + length) == Some(&b'.'),
            })?;
        let context = match token.kind {
            TokenKind::Text if self.names_file() => Context::FileName,
            TokenKind::Text => Context::Text,
            TokenKind::Comment => Context::Comment,
            _ => Context::Code { guarded: is_whole(length) && !self.previous[0].is_any(b"<,(=") },
        };
        Some(Mention {
            span: token.span.moved(at, at + length),
            entity,
            context,
            scope: self.scope(),
        })
    }

    fn follow_structure(&mut self, token: &Token<'_>, after: &Lexer<'_>) {
        if token.kind != TokenKind::Word {
            return;
        }
        let [previous, earlier] = self.previous;
        match token.bytes {
            _ if previous.is(b'#') => self.directive(token.word(), after),
            b"function" => self
                .scan
                .clashes
                .extend(parameters(after.code()).filter_map(track_named(self.graph))),
            b"sum" | b"prod" => {
                self.note_bound(after.code().take(2).skip_while(|open| open.is(b'(')))
            }
            b"defined" if self.scope() == 0 => {
                self.scan.tests.extend(after.code().nth(1).and_then(track_named(self.graph)))
            }
            _ if previous.is(b'.') && matches!(earlier.word(), "global" | "local") => {
                self.scan.tests.extend(track_named(self.graph)(*token))
            }
            b"scale" if !previous.is(b'.') => self.scan.scales.push(token.span.end),
            b"world" | b"local" | b"figure" | b"head" | b"tail"
                if previous.is(b'.') && earlier.kind == TokenKind::Word =>
            {
                self.scan.bone_like.push(earlier.span.to(token.span));
            }
            _ => {}
        }
    }

    /// Notes names that the scene itself gives values.
    fn note_bound<'t>(&mut self, names: impl Iterator<Item = Token<'t>>) {
        let (tracks, scope) = (names.filter_map(track_named(self.graph)), self.scope());
        match scope {
            0 => self.scan.assignments.extend(tracks),
            _ => self.scan.shadows.extend(tracks.map(|(track, _)| (scope, track))),
        }
    }

    fn directive(&mut self, directive: &str, after: &Lexer<'_>) {
        self.macros_seen += u32::from(directive == "macro" && !self.nesting.in_macro());
        self.nesting.step(directive, self.previous[0].span.start);
        let (track, scope) = (track_named(self.graph), self.scope());
        let mut tokens = Cursor::new(after.clone());
        let (named, outside_macros) = match directive {
            "declare" | "local" if tokens.eat(b"(<{") => {
                return self.note_bound(parameters(tokens));
            }
            "declare" | "local" => {
                (tokens.take_declared_name().and_then(track), &mut self.scan.declarations)
            }
            "read" => return self.note_bound(parameters(tokens)),
            "fopen" => return self.note_bound(tokens.take(1)),
            "undef" if scope == 0 => (tokens.next().and_then(track), &mut self.scan.tests),
            "for" => (tokens.nth(1).and_then(track), &mut self.scan.clashes),
            "ifdef" | "ifndef" if scope == 0 => {
                (tokens.nth(1).and_then(track), &mut self.scan.tests)
            }
            "macro" => {
                self.scan.clashes.extend(tokens.next().and_then(track));
                return self
                    .scan
                    .shadows
                    .extend(parameters(tokens).filter_map(track).map(|(track, _)| (scope, track)));
            }
            _ => return,
        };
        match named {
            Some((track, _)) if scope > 0 => {
                self.scan.shadows.insert((scope, track));
            }
            _ => outside_macros.extend(named),
        }
    }
}
