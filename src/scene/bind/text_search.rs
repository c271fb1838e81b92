//! Finds many runs of tokens in one pass over a file.

use rustc_hash::FxHashMap;

use crate::pov::{Cursor, Token};
use crate::source::Span;

/// A run of tokens that has been added to a [`TextSearch`]. Equal runs have the same id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PhraseId(usize);

/// A place where a phrase stands.
#[derive(Clone, Copy, Debug)]
pub struct Occurrence {
    pub span: Span,
    /// Whether a minus sign at its start could be read as a subtraction.
    pub may_follow_operand: bool,
}

/// A trie of phrases, whose edges are tokens. Each node stands for the tokens on the way to it.
pub struct TextSearch<'a> {
    edges: FxHashMap<(PhraseId, &'a [u8]), PhraseId>,
    /// Whether each node is a whole phrase, and not only the start of one.
    is_phrase: Vec<bool>,
    /// Whether any phrase starts with each byte. That spares most tokens a look-up.
    first_bytes: [bool; 256],
}

const ROOT: PhraseId = PhraseId(0);

impl<'a> TextSearch<'a> {
    pub fn new() -> Self {
        Self { edges: FxHashMap::default(), is_phrase: vec![false], first_bytes: [false; 256] }
    }

    pub fn add(&mut self, phrase: &[Token<'a>]) -> PhraseId {
        if let Some(first) = phrase.first() {
            self.first_bytes[usize::from(first.bytes[0])] = true;
        }
        let mut node = ROOT;
        for token in phrase {
            node = *self.edges.entry((node, token.bytes)).or_insert_with(|| {
                self.is_phrase.push(false);
                PhraseId(self.is_phrase.len() - 1)
            });
        }
        self.is_phrase[node.0] = true;
        node
    }

    /// Finds every phrase in a file's code. The occurrences of each are in order, and do not overlap.
    pub fn search(&self, mut cursor: Cursor<'_>) -> FxHashMap<PhraseId, Vec<Occurrence>> {
        let mut found: FxHashMap<PhraseId, Vec<Occurrence>> = FxHashMap::default();
        let mut previous: Option<Token<'_>> = None;
        while let Some(first) = cursor.next() {
            if self.first_bytes[usize::from(first.bytes[0])] {
                for (phrase, span) in self.phrases_at(first, cursor.clone()) {
                    add_occurrence(found.entry(phrase).or_default(), span, previous);
                }
            }
            previous = Some(first);
        }
        found
    }

    /// Each phrase that starts with the token `first`, and its span.
    fn phrases_at(&self, first: Token<'_>, after: Cursor<'_>) -> Vec<(PhraseId, Span)> {
        let mut phrases = Vec::new();
        let mut node = ROOT;
        for token in std::iter::once(first).chain(after) {
            let Some(&next) = self.edges.get(&(node, token.bytes)) else { break };
            node = next;
            if self.is_phrase[node.0] {
                phrases.push((node, first.span.to(token.span)));
            }
        }
        phrases
    }
}

/// Adds an occurrence after the token `previous`, unless it overlaps the last one.
fn add_occurrence(occurrences: &mut Vec<Occurrence>, span: Span, previous: Option<Token<'_>>) {
    let last_end = occurrences.last().map_or(0, |last| last.span.end);
    if span.start < last_end {
        return;
    }
    // A separator that ends the last occurrence is replaced along with it.
    let follows_separator =
        previous.is_some_and(|token| token.is_any(b"<,(=") && token.span.start >= last_end);
    occurrences.push(Occurrence { span, may_follow_operand: !follows_separator });
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pov::Lexer;
    use crate::source::FileId;

    fn cursor(text: &str) -> Cursor<'_> {
        Cursor::new(Lexer::of_bytes(FileId::default(), text.as_bytes()))
    }

    /// The offsets at which each phrase is found, all in one search.
    fn offsets(scene: &str, phrases: &[&str]) -> Vec<Vec<usize>> {
        let mut search = TextSearch::new();
        let ids: Vec<PhraseId> =
            phrases.iter().map(|phrase| search.add(&Vec::from_iter(cursor(phrase)))).collect();
        let found = search.search(cursor(scene));

        let mut offsets = Vec::new();
        for id in ids {
            let occurrences = found.get(&id).into_iter().flatten();
            offsets.push(occurrences.map(|occurrence| occurrence.span.start).collect());
        }
        offsets
    }

    #[test]
    fn phrases_that_share_tokens_are_each_found() {
        let found = offsets("<1, /* a */ 2> <1,3>", &["<1,2>", "<1", "1.0", "<1, 3>", "<1"]);
        assert_eq!(found, [vec![0], vec![0, 15], vec![], vec![15], vec![0, 15]]);
    }

    #[test]
    fn a_phrase_does_not_overlap_itself() {
        assert_eq!(offsets("0 0 0 0 0", &["0 0"]), [[0, 4]]);
    }
}
