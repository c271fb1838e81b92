//! A summary of what one scene file mentions, reads and writes, at its top level and in each macro.
//!
//! An outline owns its words, so the text of a huge mesh can be dropped once it has been outlined.
//! It is made in one pass over the tokens, without the file's tree, because it needs every word.

mod file_use;
mod flow;
mod nesting;

use std::collections::HashSet;

use super::cursor::Cursor;
use super::lexer::{Lexer, Token, TokenKind};
use crate::source::FileId;
pub use file_use::FileUse;
use flow::{FlowReader, StringFlow};
pub use nesting::Nesting;

/// A string of this many bytes or more names no file, and is left out.
const LONGEST_STRING: usize = 4096;

/// The summary of one file.
#[derive(Debug, Default)]
pub struct Outline {
    pub file: FileId,
    /// The code outside macros.
    pub top_level: CodeSummary,
    /// The outermost macros. One that is defined inside another counts as part of that one's body.
    pub macros: Vec<Macro>,
    /// Each name that is declared as a block outside macros, with the words in that block.
    pub declared_blocks: Vec<(String, HashSet<String>)>,
    /// Every name that the file declares.
    pub declared_names: HashSet<String>,
    /// The names that `#local` and `#for` make outside macros.
    pub top_locals: HashSet<String>,
}

/// The summary of one macro.
#[derive(Debug)]
pub struct Macro {
    pub name: String,
    pub parameters: Vec<String>,
    pub body: CodeSummary,
}

/// The summary of code that runs as a unit: a macro's body, or all of a file outside its macros.
#[derive(Debug, Default)]
pub struct CodeSummary {
    /// Every word, except for the names being declared and the words in [`Outline::declarations`].
    pub words: HashSet<String>,
    /// The contents of every string.
    pub strings: HashSet<String>,
    pub uses: Vec<FileUse>,
    /// The names that are given to `#undef`.
    pub undefined: HashSet<String>,
    pub flow: StringFlow,
}

impl Outline {
    pub fn of(lexer: &Lexer<'_>) -> Self {
        let reader = OutlineReader {
            outline: Self { file: lexer.file(), ..Self::default() },
            cursor: Cursor::new(lexer.clone()),
            nesting: Nesting::default(),
            flow_reader: FlowReader::default(),
            declared_block_end: 0,
        };
        reader.read()
    }

    /// The body of the macro with this index, or else the top level.
    pub fn code(&self, macro_index: Option<usize>) -> &CodeSummary {
        match macro_index {
            Some(index) => &self.macros[index].body,
            None => &self.top_level,
        }
    }

    /// Whether `word` is anywhere in the file's code.
    pub fn has_word(&self, word: &str) -> bool {
        self.top_level.words.contains(word)
            || self.macros.iter().any(|defined| defined.body.words.contains(word))
            || self.declared_blocks.iter().any(|(_, words)| words.contains(word))
    }

    /// Whether the file names any other file.
    pub fn uses_files(&self) -> bool {
        !self.top_level.uses.is_empty()
            || self.macros.iter().any(|defined| !defined.body.uses.is_empty())
    }

    /// The summary that is being added to, while the outline is read.
    fn current_code(&mut self, nesting: &Nesting) -> &mut CodeSummary {
        match self.macros.last_mut() {
            Some(open_macro) if nesting.in_macro() => &mut open_macro.body,
            _ => &mut self.top_level,
        }
    }
}

struct OutlineReader<'a> {
    outline: Outline,
    cursor: Cursor<'a>,
    nesting: Nesting,
    flow_reader: FlowReader,
    /// The end of the block that belongs to the last of [`Outline::declarations`].
    declared_block_end: usize,
}

impl<'a> OutlineReader<'a> {
    fn read(mut self) -> Outline {
        let mut follows_hash = false;
        while let Some(token) = self.cursor.next() {
            if follows_hash && token.is_word() {
                self.read_directive(&token);
            } else {
                self.read_token(&token);
            }
            follows_hash = token.is(b'#');
        }
        self.outline
    }

    fn read_token(&mut self, token: &Token<'a>) {
        let code = self.outline.current_code(&self.nesting);
        self.flow_reader.read_token(token, &self.cursor, &mut code.flow);
        match token.kind {
            TokenKind::Text if token.bytes.len() < LONGEST_STRING => {
                code.strings.insert(String::from_utf8_lossy(token.contents()).into_owned());
            }
            TokenKind::Word => self.read_word(token),
            _ => {}
        }
    }

    fn read_word(&mut self, word: &Token<'a>) {
        let words = match self.outline.declared_blocks.last_mut() {
            Some((_, words)) if word.span.start < self.declared_block_end => words,
            _ => &mut self.outline.current_code(&self.nesting).words,
        };
        insert_word(words, word.word());

        if let Some(file_use) = FileUse::read(word, &self.cursor, &self.nesting) {
            self.outline.current_code(&self.nesting).uses.push(file_use);
        }
    }

    fn read_directive(&mut self, keyword: &Token<'a>) {
        let directive = keyword.word();
        let was_in_macro = self.nesting.in_macro();
        self.nesting.step(directive, keyword.span.start);
        if directive == "macro" && !was_in_macro {
            return self.read_macro_heading();
        }

        let flow = &mut self.outline.current_code(&self.nesting).flow;
        self.flow_reader.read_directive(directive, &self.cursor, flow);
        self.read_word(keyword);

        match directive {
            "declare" => _ = self.read_declared_name(),
            "local" => {
                let name = self.read_declared_name();
                self.add_local(name);
            }
            "for" => self.add_local(word_of(self.cursor.clone().nth(1))),
            "undef" => {
                let name = word_of(self.cursor.next());
                self.outline.current_code(&self.nesting).undefined.insert(name.to_owned());
            }
            "ifdef" | "ifndef" => self.skip_tested_name(),
            _ => {}
        }
    }

    /// Reads a macro's name and its list of parameters.
    fn read_macro_heading(&mut self) {
        let name = word_of(self.cursor.next()).to_owned();
        let mut parameters = Vec::new();
        for token in &mut self.cursor {
            if !token.is_word() && !token.is_any(b"(,") {
                break;
            }
            if token.is_word() && token.word() != "optional" {
                parameters.push(token.word().to_owned());
            }
        }
        self.outline.macros.push(Macro { name, parameters, body: CodeSummary::default() });
    }

    /// Takes the name after `#declare` or `#local`, so that it does not count as being read.
    fn read_declared_name(&mut self) -> &'a str {
        let mut after_name = self.cursor.clone();
        let name = word_of(after_name.take_declared_name());
        if name.is_empty() {
            return name;
        }
        self.cursor = after_name;
        insert_word(&mut self.outline.declared_names, name);

        if !self.nesting.in_macro()
            && let Some(end) = end_of_declared_block(self.cursor.clone())
        {
            self.outline.declared_blocks.push((name.to_owned(), HashSet::new()));
            self.declared_block_end = end;
        }
        name
    }

    fn add_local(&mut self, name: &str) {
        if !self.nesting.in_macro() {
            insert_word(&mut self.outline.top_locals, name);
        }
    }

    /// Skips the `(Name)` of an `#ifdef`, because asking whether a name exists does not read it.
    fn skip_tested_name(&mut self) {
        let mut ahead = self.cursor.clone();
        if ahead.nth(2).is_some_and(|token| token.is(b')')) {
            self.cursor = ahead;
        }
    }
}

fn word_of(token: Option<Token<'_>>) -> &str {
    token.map_or("", |token| token.word())
}

/// Adds a word to a set, and allocates only if the word is new.
fn insert_word(words: &mut HashSet<String>, word: &str) {
    if !words.contains(word) {
        words.insert(word.to_owned());
    }
}

/// The end of the block in `#declare Name = keyword { ... }`, given a cursor after the name.
fn end_of_declared_block(mut cursor: Cursor<'_>) -> Option<usize> {
    cursor.next_if(|token| token.is(b'='))?;
    let keyword = cursor.next_if(Token::is_word)?;

    let mut end = None;
    while cursor.eat(b"{") {
        end = Some(end_of_block_without_directives(&mut cursor)?);
        // A texture may have more layers.
        let has_layer = keyword.word() == "texture" && word_of(cursor.next()) == "texture";
        if !has_layer {
            break;
        }
    }
    end
}

/// Takes the rest of a block and returns its end. It gives up at any directive, because one may
/// leave braces unbalanced, or declare other things.
fn end_of_block_without_directives(cursor: &mut Cursor<'_>) -> Option<usize> {
    let mut depth = 1;
    while depth > 0 {
        match cursor.next()?.kind {
            TokenKind::Symbol(b'{') => depth += 1,
            TokenKind::Symbol(b'}') => depth -= 1,
            TokenKind::Symbol(b'#') => return None,
            _ => {}
        }
    }
    Some(cursor.end)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pov::strings::StringExpression;

    fn outline(scene: &str) -> Outline {
        Outline::of(&Lexer::of_bytes(FileId::default(), scene.as_bytes()))
    }

    #[test]
    fn declaring_or_testing_a_name_does_not_mention_it() {
        let outline = outline("#ifndef (A) #declare A = B; #end #local C = 1;");
        assert!(outline.has_word("B"));
        assert!(!outline.has_word("A"));
        assert_eq!(outline.declared_names, HashSet::from(["A".into(), "C".into()]));
        assert_eq!(outline.top_locals, HashSet::from(["C".into()]));
    }

    #[test]
    fn every_layer_of_a_declared_texture_belongs_to_its_declaration() {
        let outline = outline("#declare T = texture { A } texture { B } box { C }");
        let (_, words) = &outline.declared_blocks[0];
        assert_eq!(*words, HashSet::from(["texture".into(), "A".into(), "B".into()]));
        assert!(outline.top_level.words.contains("C"));
    }

    #[test]
    fn a_macro_keeps_its_own_files_and_strings() {
        let outline = outline("#macro M(A, optional B) #fopen F A read #end M(Name, <1, 2>)");
        assert_eq!(outline.macros[0].parameters, ["A", "B"]);

        let opened = &outline.macros[0].body.uses[0];
        assert_eq!(opened.kind.keyword, "read");
        assert_eq!(opened.handle, "F");

        let arguments = vec![Some(StringExpression::Variable("Name".into())), None];
        assert_eq!(outline.top_level.flow.calls, HashSet::from([("M".into(), arguments)]));
    }
}
