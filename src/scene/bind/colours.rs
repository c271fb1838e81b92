//! Tells whether a declared value is a colour, so that what replaces it can be a colour too.

use std::collections::HashSet;

use crate::pov::{DeclarationKind, Token, is_colour_word, is_reserved};
use crate::scene::files::SceneFiles;

/// How many names may stand between a value and the colour that it is made from.
const LONGEST_ALIAS_CHAIN: usize = 8;
/// How many tokens of each of those names' values are read.
const LONGEST_VALUE: usize = 200;
/// The macros in POV-Ray's own includes that give colours.
const COLOUR_MACROS: [&str; 5] = ["CH2RGB", "CHSL2RGB", "CHSV2RGB", "Daylight", "Blackbody"];

/// Whether an expression that is made of these tokens is a colour.
pub fn is_colour(files: &SceneFiles, tokens: &[Token<'_>]) -> bool {
    ColourSearch { files, seen_names: HashSet::new() }.has_colour(tokens, 0)
}

struct ColourSearch<'a> {
    files: &'a SceneFiles,
    seen_names: HashSet<String>,
}

impl ColourSearch<'_> {
    fn has_colour(&mut self, tokens: &[Token<'_>], depth: usize) -> bool {
        for (index, token) in tokens.iter().enumerate() {
            // `Tint.red` is a number, whatever `Tint` is.
            let follows_dot = index > 0 && tokens[index - 1].is(b'.');
            let precedes_dot = tokens.get(index + 1).is_some_and(|next| next.is(b'.'));
            if !token.is_word() || follows_dot || precedes_dot {
                continue;
            }
            if is_colour_word(token.word()) || self.names_colour(token.word(), depth) {
                return true;
            }
        }
        false
    }

    fn names_colour(&mut self, name: &str, depth: usize) -> bool {
        if is_reserved(name) || depth >= LONGEST_ALIAS_CHAIN || !self.seen_names.insert(name.into())
        {
            return false;
        }

        let files = self.files;
        if files.declaring(name).next().is_none() {
            return COLOUR_MACROS.contains(&name) || self.lacks_standard_colours();
        }
        for file in files.declaring(name) {
            for declaration in files.parsed(file).declarations_of(name) {
                if declaration.kind() != DeclarationKind::Value {
                    continue;
                }
                let tokens = declaration.value.take(LONGEST_VALUE);
                let value: Vec<Token<'_>> =
                    tokens.take_while(|token| !token.is_any(b";#{")).collect();
                if self.has_colour(&value, depth + 1) {
                    return true;
                }
            }
        }
        false
    }

    /// Whether the scene includes `colors.inc` where POV-Ray is not installed. Any name that is not
    /// declared is then taken to be one of that file's colours.
    fn lacks_standard_colours(&self) -> bool {
        self.files.dependencies().references.iter().any(|reference| {
            reference.site.literal() == Some("colors.inc") && reference.includes.is_empty()
        })
    }
}
