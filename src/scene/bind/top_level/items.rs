//! Reads the items of a stretch of code, without looking inside their braces.

use crate::pov::{ANY_TEXT, Bracket, Cursor, Token, is_closed_by_end, is_colour_word, is_reserved};
use crate::source::Span;

/// Loops that are nested deeper than this are read as plain conditionals.
const DEEPEST_LOOP: usize = 32;

/// Something that stands by itself in a file, in a macro or in a block.
#[derive(Debug, PartialEq)]
pub struct Item<'a> {
    pub span: Span,
    pub form: Form<'a>,
}

#[derive(Debug, PartialEq)]
pub enum Form<'a> {
    /// A keyword and its braces.
    Block(&'a str),
    /// A macro's name and its arguments.
    Call(&'a str),
    /// An identifier alone, or an element of an array.
    Name(&'a str),
    /// A placeholder for a model or a figure.
    Placeholder,
    /// An `#include`, with the place of its keyword.
    Include(Span),
    /// A `#while` or a `#for`, with its items.
    Loop(Vec<Item<'a>>),
    /// A directive at which the flow may part or join, such as `#if` or `#end`. It gives the change
    /// in the depth of conditionals.
    Branch(isize),
    /// Any other directive.
    Directive,
}

/// The items up to the end of the code, or to the `}` or the `#end` that closes it.
pub fn read_items(mut cursor: Cursor<'_>) -> Vec<Item<'_>> {
    read_until_closed(&mut cursor, 0)
}

fn read_until_closed<'a>(cursor: &mut Cursor<'a>, loop_depth: usize) -> Vec<Item<'a>> {
    let mut items = Vec::new();
    let mut open_conditionals = 0;
    loop {
        let before = cursor.clone();
        let Some(first) = cursor.next() else { return items };
        if first.is(b'}') {
            return items;
        }

        let form = if first.is(b'#') {
            read_directive(cursor, loop_depth)
        } else if first.is_any(b"([{") {
            *cursor = before;
            skip_any_brackets(cursor);
            None
        } else {
            read_word(&first, cursor)
        };
        let Some(form) = form else { continue };

        if let Form::Branch(change) = form {
            open_conditionals += change;
            if open_conditionals < 0 {
                return items;
            }
        }
        items.push(Item { span: Span { end: cursor.end, ..first.span }, form });
    }
}

fn skip_any_brackets(cursor: &mut Cursor<'_>) {
    for bracket in [Bracket::Round, Bracket::Square, Bracket::Curly] {
        if cursor.skip_brackets(bracket).is_some() {
            return;
        }
    }
}

fn read_word<'a>(first: &Token<'a>, cursor: &mut Cursor<'a>) -> Option<Form<'a>> {
    if first.bytes.iter().all(|&byte| byte == ANY_TEXT) {
        return Some(Form::Placeholder);
    }
    if !first.is_word() {
        return None;
    }
    let word = first.word();
    if is_reserved(word) {
        cursor.skip_brackets(Bracket::Curly)?;
        return Some(Form::Block(word));
    }
    if cursor.skip_brackets(Bracket::Round).is_some() {
        return Some(Form::Call(word));
    }
    cursor.skip_indices();
    Some(Form::Name(word))
}

/// Reads a directive whose `#` has been taken.
fn read_directive<'a>(cursor: &mut Cursor<'a>, loop_depth: usize) -> Option<Form<'a>> {
    let keyword = cursor.next()?;
    if keyword.word() == "if"
        && let Some(block) = skip_block_with_two_openings(cursor)
    {
        return Some(Form::Block(block));
    }
    match keyword.word() {
        "macro" => cursor.skip_to_end_directive()?,
        "while" | "for" if loop_depth < DEEPEST_LOOP => {
            return Some(Form::Loop(read_until_closed(cursor, loop_depth + 1)));
        }
        word if is_closed_by_end(word) => return Some(Form::Branch(1)),
        "end" => return Some(Form::Branch(-1)),
        "else" | "elseif" | "case" | "range" | "break" => return Some(Form::Branch(0)),
        "include" => {
            cursor.skip_expression()?;
            return Some(Form::Include(keyword.span));
        }
        "declare" | "local" => {
            cursor.take_declared_name();
            cursor.skip_indices();
            cursor.eat(b"=");
            while cursor.next_if(|token| is_colour_word(token.word())).is_some() {}
            cursor.skip_declared_value();
        }
        "undef" | "fclose" => _ = cursor.next(),
        "fopen" => {
            cursor.next();
            cursor.skip_expression();
        }
        "debug" | "warning" | "error" | "version" => _ = cursor.skip_expression(),
        _ => {}
    }
    Some(Form::Directive)
}

/// Skips the rest of `#if (A) merge { #else union { #end ... }`, and returns its last keyword. If
/// anything else is next, the cursor stays put.
fn skip_block_with_two_openings<'a>(cursor: &mut Cursor<'a>) -> Option<&'a str> {
    let mut ahead = cursor.clone();
    ahead.skip_brackets(Bracket::Round)?;
    ahead.next_if(|token| is_reserved(token.word()))?;
    ahead.next_if(|token| token.is(b'{'))?;
    ahead.next_if(|token| token.is(b'#'))?;
    ahead.next_if(|token| token.word() == "else")?;
    let keyword = ahead.next()?;
    ahead.skip_brackets(Bracket::Curly)?;
    *cursor = ahead;
    Some(keyword.word())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pov::Lexer;
    use crate::source::FileId;

    fn forms(code: &str) -> Vec<Form<'_>> {
        let items = read_items(Cursor::new(Lexer::of_bytes(FileId::default(), code.as_bytes())));
        items.into_iter().map(|item| item.form).filter(|form| *form != Form::Directive).collect()
    }

    #[test]
    fn a_declared_value_is_no_item() {
        let code = "#declare A = box { 0, 1 } #declare B[2] = Make(1) #local C = rgb Tint()
            #declare D = #if (On) cone {} #else disc {} #end #declare E = array[1] { torus {} }
            #declare F = function(a) { a } #macro M() lathe {} #end sphere { 0, 1 } Make(2) A";
        assert_eq!(forms(code), [Form::Block("sphere"), Form::Call("Make"), Form::Name("A")]);
    }

    #[test]
    fn a_loop_holds_its_items_and_a_conditional_does_not() {
        let [Form::Loop(inside), Form::Branch(1), Form::Block("box"), Form::Branch(-1)] =
            &forms("#for (I, 0, 9) #if (I) cone {} #end #end #if (A) box {} #end")[..]
        else {
            panic!("the items are others");
        };
        assert_eq!(inside[1].form, Form::Block("cone"));
    }

    #[test]
    fn reading_stops_where_the_code_is_closed() {
        assert_eq!(forms("box {} } cone {}"), [Form::Block("box")]);
        assert_eq!(forms("box {} #end cone {}"), [Form::Block("box")]);
    }
}
