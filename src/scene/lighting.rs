//! Tells the values that reach only the camera from those that could change the light.
//!
//! Code is in a camera, in the value of a declared name, or else in the *world*. A name belongs to
//! the world if the world reads it, and then so does its value. Whatever is in doubt does too.

use std::collections::{HashMap, HashSet};

use xxhash_rust::xxh3::Xxh3Default;

use super::{Fill, FillId, Filler, Scene};
use crate::pov::{Cursor, Lexer, Token, TokenKind};
use crate::source::{FileId, Span};
use crate::survey::Survey;
use crate::timeline::Query;

/// The directives that only choose between pieces of text.
const CHOICES: [&str; 10] =
    ["if", "ifdef", "ifndef", "elseif", "else", "switch", "case", "range", "break", "end"];

/// What a scene's light depends on, besides its other files and the options.
#[derive(Debug)]
pub struct Lighting {
    /// The hash of the world's code in the main file, and of what kf adds to it anywhere.
    fixed: u128,
    fills: Vec<FillId>,
    /// Whether the world reads `clock` or `frame_number`.
    pub reads_time: bool,
}

/// Code that is not the world's, unless it declares a name that is.
struct Aside<'a> {
    span: Span,
    name: Option<&'a str>,
    words: Vec<&'a str>,
}

struct Reader<'a> {
    survey: &'a Survey,
    asides: Vec<Aside<'a>>,
    world: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    fn read(&mut self, mut cursor: Cursor<'a>) {
        while let Some(token) = cursor.next() {
            let mut after = cursor.clone();
            let is_unused_macro = token.is(b'#')
                && after.next().is_some_and(|word| word.word() == "macro")
                && after.next().is_some_and(|name| !self.survey.mentions_any(&[name.word()]));
            if is_unused_macro && after.skip_to_end_directive().is_some() {
                cursor = after;
            } else if let Some((aside, after)) = self.aside(token, cursor.clone()) {
                self.asides.push(aside);
                cursor = after;
            } else if token.kind == TokenKind::Word {
                self.world.push(token.word());
            }
        }
    }

    /// The camera or the declaration that starts with `first`, and the place after it.
    fn aside(&self, first: Token<'a>, mut cursor: Cursor<'a>) -> Option<(Aside<'a>, Cursor<'a>)> {
        let name = if first.word() == "camera" {
            None
        } else {
            first
                .is(b'#')
                .then(|| cursor.next_if(|word| matches!(word.word(), "declare" | "local")))??;
            Some(cursor.take_declared_name().filter(|_| cursor.eat(b"="))?.word())
        };
        let inside = cursor.clone();
        if name.is_some() {
            cursor.skip_expression().or_else(|| cursor.skip_object())
        } else {
            cursor.skip_brackets(crate::pov::Bracket::Curly)
        }?;
        let tokens: Vec<Token<'a>> =
            inside.take_while(|token| token.span.end <= cursor.end).collect();
        let words: Vec<&str> =
            tokens.iter().map(Token::word).filter(|word| !word.is_empty()).collect();

        let has_directive = |wanted: &dyn Fn(&str) -> bool| {
            tokens.windows(2).any(|pair| pair[0].is(b'#') && wanted(pair[1].word()))
        };
        let is_call = |pair: &&[Token<'_>]| pair[1].is(b'(');
        let has_effects = has_directive(&|word| !CHOICES.contains(&word))
            || (has_directive(&|_| true) && words.contains(&"rand"))
            || tokens.windows(2).filter(is_call).any(|pair| self.may_have_effects(pair[0].word()));
        (!has_effects).then(|| {
            (Aside { span: first.span.moved(first.span.start, cursor.end), name, words }, cursor)
        })
    }

    fn may_have_effects(&self, called: &str) -> bool {
        self.survey.walk.macro_has(called, |word| {
            matches!(word, "declare" | "undef" | "include" | "rand" | "read" | "write")
        })
    }

    /// The world's names, and the code that is left over.
    fn settle(mut self) -> (HashSet<&'a str>, Vec<Span>) {
        let mut by_name: HashMap<Option<&str>, Vec<Aside<'_>>> = HashMap::new();
        self.asides
            .into_iter()
            .for_each(|aside| by_name.entry(aside.name).or_default().push(aside));
        let mut names = HashSet::new();
        while let Some(word) = self.world.pop() {
            names.insert(word);
            self.world.extend(
                by_name.remove(&Some(word)).into_iter().flatten().flat_map(|aside| aside.words),
            );
        }
        let mut apart: Vec<Span> =
            by_name.into_values().flatten().map(|aside| aside.span).collect();
        apart.sort();
        (names, apart)
    }
}

impl Scene {
    /// `None` if there is code that kf cannot read.
    pub fn lighting(&self, survey: &Survey) -> Option<Lighting> {
        if survey.has_unseen_code || survey.obstacle.is_some() || survey.walk.builds_words() {
            return None;
        }
        let edits = &self.edits;
        let sources: Vec<_> = survey
            .walk
            .files
            .iter()
            .map(|outline| survey.finder.sources().get(outline.file))
            .collect();
        let stencils: Vec<(FileId, _)> =
            sources.iter().map(|source| (source.id, edits.stencil(source))).collect();
        let mut reader = Reader { survey, asides: Vec::new(), world: Vec::new() };
        stencils
            .iter()
            .for_each(|(file, stencil)| reader.read(Cursor::new(Lexer::of_masked(*file, stencil))));
        let (names, apart) = reader.settle();
        let is_apart = |span: Span| {
            let before = apart[..apart
                .partition_point(|aside| (aside.file, aside.start) <= (span.file, span.start))]
                .last();
            before.is_some_and(|aside| aside.file == span.file && span.end <= aside.end)
        };

        let (mut hasher, mut fills) = (Xxh3Default::new(), Vec::new());
        let mut add =
            |bytes: &[u8]| [bytes, b"\n"].into_iter().for_each(|bytes| hasher.update(bytes));
        Cursor::new(Lexer::of_masked(edits.main.id, &edits.stencil(&edits.main)))
            // Wherever it is called, `rand` moves on a stream that the world may draw from.
            .filter(|token| !is_apart(token.span) || token.word() == "rand")
            .for_each(|token| add(token.bytes));
        for (file, (_, slots)) in &edits.files {
            for (index, slot) in slots.iter().enumerate() {
                // What is inserted at the edge of some code may belong to either side.
                let is_within = slot.span.start < slot.span.end && is_apart(slot.span);
                if is_within || edits.camera_slots.get(file).is_some_and(|own| own.contains(&index))
                {
                    continue;
                }
                match &edits.fills[slot.fill] {
                    Fill::Text(text) => add(text.as_bytes()),
                    Fill::Remark(_) => {}
                    fill => fills.extend(fill.query().map(|_| slot.fill)),
                }
            }
        }
        // A model's own files are made by kf, so no other hash has them.
        edits.generated_files().for_each(|source| add(source.bytes()));
        Some(Lighting {
            fixed: hasher.digest128(),
            fills,
            reads_time: ["clock", "frame_number"].iter().any(|word| names.contains(word)),
        })
    }
}

impl Lighting {
    /// Each value that may change the light, as `filler` has spelled it.
    pub fn values<'a>(&self, filler: &'a Filler<'_>) -> impl Iterator<Item = (Query, &'a [u8])> {
        self.fills.iter().filter_map(|&fill| filler.value(fill))
    }

    pub fn hash(&self, filler: &Filler<'_>) -> u128 {
        let mut hasher = Xxh3Default::new();
        hasher.update(&self.fixed.to_le_bytes());
        self.values(filler)
            .flat_map(|(_, text)| [text, b"\n"])
            .for_each(|bytes| hasher.update(bytes));
        hasher.digest128()
    }
}
