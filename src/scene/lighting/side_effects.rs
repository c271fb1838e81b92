//! Decides whether running some code could do more than give a value. It errs towards saying so.

use std::collections::{HashMap, HashSet};

use crate::pov::{ParsedFile, Token};

/// The directives that only choose between pieces of text.
const CONDITIONALS: [&str; 10] =
    ["if", "ifdef", "ifndef", "elseif", "else", "switch", "case", "range", "break", "end"];

/// The words with which a macro can change something that outlasts its call.
const LASTING_WORDS: [&str; 6] = ["declare", "undef", "include", "read", "write", "rand"];

/// Knows which of a scene's macros may have side effects.
pub struct SideEffects<'a> {
    macros: HashSet<&'a str>,
}

impl<'a> SideEffects<'a> {
    pub fn of(files: &'a [ParsedFile]) -> Self {
        let mut pending = Vec::new();
        let mut callers: HashMap<&str, Vec<&str>> = HashMap::new();
        for definition in files.iter().flat_map(ParsedFile::macros) {
            let name = definition.macro_name();
            let tokens: Vec<Token<'a>> = definition.tokens().collect();
            if has_own_effects(&tokens) {
                pending.push(name);
            }
            for callee in called_names(&tokens) {
                callers.entry(callee).or_default().push(name);
            }
        }

        // A macro has the effects of all that it calls.
        let mut macros = HashSet::new();
        while let Some(name) = pending.pop() {
            macros.insert(name);
            pending.extend(callers.remove(name).unwrap_or_default());
        }
        Self { macros }
    }

    /// Whether the tokens of a camera, or of a declared value, may have side effects.
    pub fn are_in(&self, tokens: &[Token<'_>]) -> bool {
        let calls_rand = tokens.iter().any(|token| token.word() == "rand");
        for [hash, directive] in tokens.array_windows() {
            // Under a conditional, how far `rand` advances its stream depends on the condition.
            if hash.is(b'#') && (calls_rand || !CONDITIONALS.contains(&directive.word())) {
                return true;
            }
        }
        called_names(tokens).any(|name| self.macros.contains(name))
    }
}

/// Each word that an opening parenthesis follows.
fn called_names<'a>(tokens: &[Token<'a>]) -> impl Iterator<Item = &'a str> {
    let calls = tokens.array_windows().filter(|[name, next]| name.is_word() && next.is(b'('));
    calls.map(|[name, _]| name.word())
}

/// Whether a macro may have side effects, apart from those of the macros that it calls.
fn has_own_effects(tokens: &[Token<'_>]) -> bool {
    tokens.iter().any(|token| LASTING_WORDS.contains(&token.word()))
}
