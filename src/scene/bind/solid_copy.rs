//! Copies an object's text without its lights, so that MOVE can find the middle of a lamp.
//!
//! POV-Ray gives a light an endless bounding box, and so any union that holds one. It has no way to
//! take a light out of an object, so the scene must build a second object that has none.

use std::collections::HashMap;

use super::word_search::holds_word;
use crate::pov::{Bracket, Cursor, Token, is_object, is_reserved, is_wildcard};
use crate::scene::files::MaskedSources;
use crate::source::Span;

/// A longer copy would noticeably add to the size of every frame.
const LONGEST_COPY: usize = 1 << 20;
/// How deep objects and names may be nested in one another.
const DEEPEST: usize = 64;

/// The blocks that cannot change an object's box.
const SURFACE_BLOCKS: [&str; 7] =
    ["finish", "interior", "interior_texture", "material", "normal", "pigment", "texture"];

/// The code of an object without its lights.
pub struct SolidCopy {
    pub code: String,
    /// The copies of the declared objects that `code` names.
    pub declarations: Vec<CopyDeclaration>,
}

/// A `#declare` of a copy, and the place before the original's where it must go.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct CopyDeclaration {
    pub place: Span,
    pub code: String,
}

/// Why an object has no middle that kf can find.
#[derive(Clone, Copy)]
pub enum NoMiddle {
    /// It holds a plane, beside other objects.
    Plane,
    /// It holds a light, and a copy of its text might not make the same object.
    Uncopyable,
}

/// Copies the object at `span` without its lights. The result is `None` for an object that needs no
/// copy: one that has no light, or nothing else. `moved` has the places of all that MOVE changes.
pub fn solid_copy(
    masked: &MaskedSources<'_>,
    span: Span,
    moved: &[Span],
) -> Result<Option<SolidCopy>, NoMiddle> {
    let file = masked.parsed(span.file);
    let mut cursor = file.cursor_from(span.start);
    if is_union_with_plane(cursor.clone()) {
        return Err(NoMiddle::Plane);
    }
    if !holds_light(masked, cursor.tokens_before(span.end)) {
        return Ok(None);
    }

    let mut copier = Copier { masked, moved, declarations: Vec::new(), has_copy: HashMap::new() };
    match copier.object(&mut cursor, 0).ok_or(NoMiddle::Uncopyable)? {
        Part::Lights => Ok(None),
        Part::Solid(code) => Ok(Some(SolidCopy { code, declarations: copier.declarations })),
    }
}

fn is_union_with_plane(mut cursor: Cursor<'_>) -> bool {
    if cursor.next_if(|token| matches!(token.word(), "union" | "merge")).is_none() {
        return false;
    }
    cursor.eat(b"{");
    let mut has_plane = false;
    while let Some(item) = cursor.peek() {
        if matches!(item.word(), "bounded_by" | "clipped_by") {
            return false;
        }
        has_plane |= item.word() == "plane";
        if cursor.skip_object().is_none() {
            break;
        }
    }
    has_plane
}

/// Whether some code has a light in it, or in any macro or declared object that it names.
pub fn holds_light<'a>(
    masked: &MaskedSources<'_>,
    tokens: impl Iterator<Item = Token<'a>>,
) -> bool {
    holds_word("light_source", masked, tokens)
}

/// What is left of an object without its lights.
enum Part {
    /// Nothing, because it was all lights.
    Lights,
    Solid(String),
}

/// Each method gives `None` for code that cannot be copied.
struct Copier<'a> {
    masked: &'a MaskedSources<'a>,
    moved: &'a [Span],
    declarations: Vec<CopyDeclaration>,
    /// For each name that has been met and holds a light, whether it holds anything else.
    has_copy: HashMap<String, bool>,
}

impl Copier<'_> {
    /// Copies the object at the cursor, and moves past it.
    fn object(&mut self, cursor: &mut Cursor<'_>, depth: usize) -> Option<Part> {
        let first = cursor.next_if(Token::is_word)?;
        let keyword = first.word();
        if depth > DEEPEST {
            return None;
        }
        match keyword {
            "light_source" => {
                cursor.skip_brackets(Bracket::Curly)?;
                Some(Part::Lights)
            }
            "union" | "merge" | "light_group" | "object" => self.group(keyword, cursor, depth),
            _ if is_object(keyword) => {
                cursor.next_if(|token| token.is(b'{'))?;
                Some(Part::Solid(format!("{keyword} {{{}", rest_of_block(cursor)?)))
            }
            _ if cursor.is_at(b'(') || cursor.is_at(b'[') => None,
            _ => self.named_object(first, depth),
        }
    }

    /// Copies a block that starts with other objects, from its opening brace.
    fn group(&mut self, keyword: &str, cursor: &mut Cursor<'_>, depth: usize) -> Option<Part> {
        cursor.next_if(|token| token.is(b'{'))?;
        let mut solids = Vec::new();
        while starts_object(&cursor.peek()?) {
            if let Part::Solid(code) = self.object(cursor, depth + 1)? {
                solids.push(code);
            }
        }
        let modifiers = rest_of_block(cursor)?;
        if solids.is_empty() {
            return Some(Part::Lights);
        }

        // POV-Ray warns of a union of one object.
        let is_lone = solids.len() == 1 && keyword != "light_group";
        let keyword =
            if is_lone && !modifiers.contains("split_union") { "object" } else { keyword };
        let code = format!("{keyword} {{ {}{modifiers}", solids.join(" "));
        if code.len() > LONGEST_COPY { None } else { Some(Part::Solid(code)) }
    }

    /// Names the copy of a declared object. That is declared beside the original, where the values
    /// that it uses are the same.
    fn named_object(&mut self, token: Token<'_>, depth: usize) -> Option<Part> {
        let name = token.word();
        let copy_name = format!("Kf_Solid_{name}");
        if !self.has_copy.contains_key(name) {
            if !holds_light(self.masked, [token].into_iter()) {
                return Some(Part::Solid(name.to_owned()));
            }
            // A declaration may name its earlier self, and must not start on it again.
            self.has_copy.insert(name.to_owned(), true);
            let has_copy = self.copy_declarations(name, &copy_name, depth)?;
            self.has_copy.insert(name.to_owned(), has_copy);
        }

        if !self.has_copy[name] {
            return Some(Part::Lights);
        }
        // The name may also be a macro's parameter, which has no copy.
        Some(Part::Solid(format!("#ifdef ({copy_name}) {copy_name} #else {name} #end")))
    }

    /// Copies each declaration of a name, and tells whether any has more than lights in it.
    fn copy_declarations(&mut self, name: &str, copy_name: &str, depth: usize) -> Option<bool> {
        let masked = self.masked;
        let mut has_copy = false;
        for id in masked.files.declaring(name) {
            let file = masked.parsed(id);
            for mut declaration in file.declarations_of(name) {
                let start = declaration.value.peek()?.span.start;
                let Part::Solid(code) = self.object(&mut declaration.value, depth + 1)? else {
                    continue;
                };
                if self.moved.iter().any(|moved| moved.file == id && moved.start == start) {
                    return None;
                }
                has_copy = true;
                self.declarations.push(CopyDeclaration {
                    place: file.source().span(declaration.start, declaration.start),
                    code: format!("#declare {copy_name} = object {{ {code} }} "),
                });
            }
        }
        Some(has_copy)
    }
}

fn starts_object(token: &Token<'_>) -> bool {
    token.is_word() && (is_object(token.word()) || !is_reserved(token.word()))
}

/// Copies the code up to the brace that closes the present block, and that brace, onto one line.
fn rest_of_block(cursor: &mut Cursor<'_>) -> Option<String> {
    let mut code = String::new();
    let mut open_blocks = 1;
    let mut previous_end = 0;
    while open_blocks > 0 {
        let token = cursor.next()?;
        if SURFACE_BLOCKS.contains(&token.word()) {
            cursor.skip_brackets(Bracket::Curly)?;
            continue;
        }
        if !can_be_repeated(&token, cursor) || code.len() > LONGEST_COPY {
            return None;
        }

        if token.is(b'{') {
            open_blocks += 1;
        } else if token.is(b'}') {
            open_blocks -= 1;
        }
        if token.span.start != previous_end {
            code.push(' ');
        }
        code += str::from_utf8(token.bytes).ok()?;
        previous_end = token.span.end;
    }
    Some(code)
}

/// Whether a token means the same when it is read a second time, and changes nothing by that.
fn can_be_repeated(token: &Token<'_>, after: &Cursor<'_>) -> bool {
    let word = token.word();
    let is_call = token.is_word() && !is_reserved(word) && after.is_at(b'(');
    let is_animated = token.bytes.iter().copied().any(is_wildcard);
    let spans_lines = token.bytes.iter().any(|byte| matches!(byte, b'\n' | b'\r'));
    let has_effect = token.is(b'#') || matches!(word, "rand" | "light_source");
    !(is_call || is_animated || spans_lines || has_effect)
}
