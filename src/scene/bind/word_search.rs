//! Searches an object's code for a word, following the names that it uses.

use std::collections::HashSet;

use crate::pov::{Token, is_reserved};
use crate::scene::files::MaskedSources;

/// Whether some code has the `wanted` word in it, or in any macro or declared object that it names.
pub fn holds_word<'a>(
    wanted: &str,
    masked: &MaskedSources<'_>,
    tokens: impl Iterator<Item = Token<'a>>,
) -> bool {
    let mut search = WordSearch::default();
    search.read(wanted, tokens);
    while !search.has_found
        && let Some(name) = search.pending.pop()
    {
        let files = masked.files;
        search.has_found = files.dependencies().code.macro_has(&name, |word| word == wanted);
        for file in files.declaring(&name) {
            for declaration in masked.parsed(file).declarations_of(&name) {
                let mut after = declaration.value.clone();
                if files.may_be_object(&declaration) && after.skip_object().is_some() {
                    search.read(wanted, declaration.value.tokens_before(after.end));
                }
            }
        }
    }
    search.has_found
}

#[derive(Default)]
struct WordSearch {
    has_found: bool,
    seen: HashSet<String>,
    /// The names whose declarations are still to be read.
    pending: Vec<String>,
}

impl WordSearch {
    fn read<'a>(&mut self, wanted: &str, tokens: impl Iterator<Item = Token<'a>>) {
        for token in tokens.filter(Token::is_word) {
            let word = token.word();
            self.has_found |= word == wanted;
            if !is_reserved(word) && self.seen.insert(word.to_owned()) {
                self.pending.push(word.to_owned());
            }
        }
    }
}
