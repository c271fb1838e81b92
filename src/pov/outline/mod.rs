//! What one scene file mentions, reads and writes, at its top level and in each macro.

mod file_use;
mod flow;
mod nesting;

use std::collections::HashSet;
use std::mem;

use super::{Cursor, Kind, Lexer, Token};
use crate::source::FileId;
pub use file_use::FileUse;
pub use flow::Flow;
pub use nesting::Nesting;

#[derive(Debug, Default)]
pub struct Outline {
    pub file: FileId,
    pub top: Block,
    pub macros: Vec<Macro>,
    /// Outside macros, each thing that is declared with braces, and the words in those.
    pub declarations: Vec<(String, HashSet<String>)>,
    /// Every name that it declares.
    pub declared: HashSet<String>,
    /// The names that `#local` and `#for` make outside macros.
    pub top_locals: HashSet<String>,
}

#[derive(Debug)]
pub struct Macro {
    pub name: String,
    pub parameters: Vec<String>,
    pub body: Block,
}

/// Code that runs as a unit: a macro's body, or all that is outside macros.
#[derive(Debug, Default)]
pub struct Block {
    /// All but the names being declared, and what is in the outline's `declarations`.
    pub words: HashSet<String>,
    pub strings: HashSet<String>,
    pub uses: Vec<FileUse>,
    /// The names given to `#undef`.
    pub undefined: HashSet<String>,
    pub flow: Flow,
}

/// Where the braces of `#declare Name = kind { ... }` end, if `after_name` goes on like that.
fn end_of_braces<'a>(mut after_name: impl Iterator<Item = Token<'a>> + Clone) -> Option<usize> {
    after_name.next().filter(|token| token.is(b'='))?;
    let mut end = None;
    let mut kind = after_name.next().filter(|token| token.kind == Kind::Word)?;
    while after_name.next().is_some_and(|token| token.is(b'{')) {
        let mut depth = 1;
        // Directives may leave braces unbalanced, and may declare other things.
        let closes = |token: &Token<'_>| {
            depth += i32::from(token.is(b'{')) - i32::from(token.is(b'}'));
            depth == 0 || token.is(b'#')
        };
        end = Some(after_name.find(closes).filter(|token| token.is(b'}'))?.span.end);
        // A texture may have more layers.
        let layer =
            after_name.next().filter(|next| kind.word() == "texture" && next.word() == "texture");
        let Some(layer) = layer else { break };
        kind = layer;
    }
    end
}

impl Outline {
    pub fn of(lexer: &Lexer<'_>) -> Self {
        let mut outline = Self { file: lexer.file(), ..Self::default() };
        let mut nesting = Nesting::default();
        let mut brackets = flow::Brackets::default();
        let mut tokens = Cursor::new(lexer.clone());
        let (mut after_hash, mut declared_until) = (false, 0);
        while let Some(token) = tokens.next() {
            let directive =
                if mem::replace(&mut after_hash, token.is(b'#')) { token.word() } else { "" };
            let starts_macro = directive == "macro" && !nesting.in_macro();
            nesting.step(directive, token.span.start);
            if starts_macro {
                let name = tokens.next().map_or("", |name| name.word()).to_owned();
                let parameters = flow::parameters(&mut tokens);
                outline.macros.push(Macro { name, parameters, body: Block::default() });
                continue;
            }
            let open_macro = outline.macros.last_mut().filter(|_| nesting.in_macro());
            let block = open_macro.map_or(&mut outline.top, |open| &mut open.body);
            brackets.follow(&token, directive, &tokens, &mut block.flow);
            match token.kind {
                Kind::Text if token.bytes.len() < 4096 => {
                    block.strings.insert(String::from_utf8_lossy(token.contents()).into_owned());
                }
                Kind::Word => {
                    let declaration = outline
                        .declarations
                        .last_mut()
                        .filter(|_| token.span.start < declared_until);
                    let words = declaration.map_or(&mut block.words, |(_, words)| words);
                    if !words.contains(token.word()) {
                        words.insert(token.word().to_owned());
                    }
                    block.uses.extend(FileUse::read(&token, tokens.clone(), &nesting));
                }
                _ => {}
            }

            let name = match directive {
                "declare" | "local" => tokens.clone().declared_name(),
                "undef" => tokens.next(),
                // Asking whether a name exists does not read it.
                "ifdef" | "ifndef" if tokens.clone().nth(2).is_some_and(|close| close.is(b')')) => {
                    tokens.nth(2);
                    continue;
                }
                "for" => tokens.clone().nth(1),
                _ => continue,
            };
            let name = name.map_or("", |name| name.word()).to_owned();
            if directive == "undef" {
                block.undefined.insert(name);
                continue;
            }
            if directive != "for" && !name.is_empty() {
                tokens.declared_name();
                if !outline.declared.contains(&name) {
                    outline.declared.insert(name.clone());
                }
                let end = end_of_braces(tokens.clone()).filter(|_| !nesting.in_macro());
                if let Some(end) = end {
                    outline.declarations.push((name.clone(), HashSet::new()));
                    declared_until = end;
                }
            }
            if directive != "declare" && !nesting.in_macro() {
                outline.top_locals.insert(name);
            }
        }
        outline
    }

    /// The top level, or else the body of the macro with this index.
    pub fn block(&self, index: Option<usize>) -> &Block {
        index.map_or(&self.top, |index| &self.macros[index].body)
    }

    /// Whether `word` is anywhere in its code.
    pub fn has_word(&self, word: &str) -> bool {
        let in_macros = self.macros.iter().map(|defined| &defined.body.words);
        let declared = self.declarations.iter().map(|(_, words)| words);
        [&self.top.words]
            .into_iter()
            .chain(in_macros)
            .chain(declared)
            .any(|words| words.contains(word))
    }

    pub fn uses_files(&self) -> bool {
        !self.top.uses.is_empty() || self.macros.iter().any(|defined| !defined.body.uses.is_empty())
    }
}
