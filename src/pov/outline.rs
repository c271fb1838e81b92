//! What one scene file mentions and reads, at its top level and in each macro.

use std::collections::HashSet;

use super::{Kind, Lexer, Token};

/// The extensions that POV-Ray may add to the name after each keyword that reads a file.
fn extensions_after(keyword: &str) -> Option<&'static [&'static str]> {
    Some(match keyword {
        "include" => &["inc"],
        "ttf" => &["ttf", "ttc"],
        "png" | "sys" => &["png"],
        "jpeg" => &["jpg", "jpeg"],
        "tiff" => &["tif", "tiff"],
        "tga" => &["tga"],
        "gif" => &["gif"],
        "iff" => &["iff"],
        "ppm" => &["ppm"],
        "pgm" => &["pgm"],
        "exr" => &["exr"],
        "hdr" => &["hdr"],
        "pot" => &["pot"],
        "df3" => &["df3"],
        "file_exists" | "fopen" | "load_file" | "save_file" => &[],
        _ => return None,
    })
}

/// Blocks that may take an image's name with no format before it.
const IMAGE_BLOCKS: [&str; 5] =
    ["image_map", "bump_map", "material_map", "image_pattern", "height_field"];
const STRING_MAKERS: [&str; 9] =
    ["concat", "substr", "strupr", "strlwr", "chr", "str", "vstr", "read", "input_file_name"];
const IMAGE_EXTENSIONS: &[&str] = &["png"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileName {
    Literal(String),
    /// A variable or a macro's parameter.
    Variable,
    Computed,
}

#[derive(Clone, Debug)]
pub struct FileUse {
    pub keyword: String,
    pub name: FileName,
    pub extensions: &'static [&'static str],
    /// The keyword's offset in its file.
    pub offset: usize,
}

/// Code that runs as a unit: a macro's body, or all that is outside macros.
#[derive(Debug, Default)]
pub struct Block {
    pub words: HashSet<String>,
    pub strings: HashSet<String>,
    pub uses: Vec<FileUse>,
    /// Whether it can put a string that is written nowhere into a variable.
    pub makes_strings: bool,
}

#[derive(Debug, Default)]
pub struct Outline {
    pub top: Block,
    pub macros: Vec<(String, Block)>,
}

/// Follows `#macro ... #end` through the other directives that `#end` closes.
#[derive(Debug, Default)]
pub struct Nesting {
    /// How many blocks are open, counting the outermost macro; zero outside macros.
    depth: usize,
}

impl Nesting {
    pub fn in_macro(&self) -> bool {
        self.depth > 0
    }

    pub fn step(&mut self, directive: &str) {
        match directive {
            "macro" => self.depth += 1,
            "if" | "ifdef" | "ifndef" | "while" | "for" | "switch" if self.in_macro() => {
                self.depth += 1;
            }
            "end" => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
    }
}

impl Outline {
    pub fn of(bytes: &[u8]) -> Self {
        let mut outline = Self::default();
        let mut nesting = Nesting::default();
        let mut tokens = Lexer::of_bytes(Default::default(), bytes).code();
        let (mut after_hash, mut shown_until) = (false, 0);
        while let Some(token) = tokens.next() {
            let word = token.word();
            if after_hash {
                if word == "macro" && !nesting.in_macro() {
                    let name = tokens.next().map_or("", |name| name.word());
                    outline.macros.push((name.to_owned(), Block::default()));
                }
                nesting.step(word);
            }
            after_hash = token.is(b'#');

            let open_macro = outline.macros.last_mut().filter(|_| nesting.in_macro());
            let block = open_macro.map_or(&mut outline.top, |(_, block)| block);
            match token.kind {
                Kind::Text if token.bytes.len() < 4096 => {
                    block.strings.insert(text_of(&token));
                }
                Kind::Word => {
                    if !block.words.contains(word) {
                        block.words.insert(word.to_owned());
                    }
                    block.uses.extend(file_use(&token, tokens.clone()));
                    shown_until = shown_until.max(end_of_shown_text(word, tokens.clone()));
                    block.makes_strings |=
                        STRING_MAKERS.contains(&word) && token.span.start >= shown_until;
                }
                _ => {}
            }
        }
        outline
    }
}

/// Where the call ends that makes a message or a text object's words, if `keyword` starts one.
/// Such a string can never name a file.
fn end_of_shown_text<'a>(keyword: &str, mut after: impl Iterator<Item = Token<'a>>) -> usize {
    let font = match keyword {
        "debug" | "warning" | "error" => 0,
        "ttf" => 1,
        _ => return 0,
    };
    if !after
        .by_ref()
        .skip(font)
        .find(|it| !it.is(b','))
        .is_some_and(|it| STRING_MAKERS.contains(&it.word()))
    {
        return 0;
    }
    let mut depth = 0;
    let closes = |token: &Token<'_>| {
        depth += i32::from(token.is(b'(')) - i32::from(token.is(b')'));
        depth <= 0
    };
    after.take(1000).find(closes).map_or(0, |token| token.span.end)
}

fn text_of(string: &Token<'_>) -> String {
    String::from_utf8_lossy(string.contents()).into_owned()
}

fn file_use<'a>(
    keyword: &Token<'_>,
    mut after: impl Iterator<Item = Token<'a>>,
) -> Option<FileUse> {
    let word = keyword.word();
    let is_block = IMAGE_BLOCKS.contains(&word);
    let extensions = if is_block { IMAGE_EXTENSIONS } else { extensions_after(word)? };
    // Skips an opening bracket, or the handle of a `#fopen`.
    let operand = after.nth(usize::from(is_block || matches!(word, "file_exists" | "fopen")))?;
    let next = after.next();
    let name = match operand.kind {
        Kind::Text if str::from_utf8(operand.bytes).is_ok() => FileName::Literal(text_of(&operand)),
        Kind::Word if extensions_after(operand.word()).is_some() => return None,
        Kind::Word
            if is_block && super::is_reserved(operand.word()) && operand.word() != "concat" =>
        {
            return None;
        }
        Kind::Word if !next.is_some_and(|next| next.is(b'(')) => FileName::Variable,
        _ => FileName::Computed,
    };
    Some(FileUse { keyword: word.to_owned(), name, extensions, offset: keyword.span.start })
}

/// Whether a string after `keyword` is the name of a file.
pub fn names_file(keyword: &str) -> bool {
    extensions_after(keyword).is_some() || IMAGE_BLOCKS.contains(&keyword)
}
