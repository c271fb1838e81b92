//! How strings pass from one name to another: by declarations, calls, `#read` and `#write`.

use std::collections::HashSet;

use crate::pov::cursor::Cursor;
use crate::pov::keywords::is_reserved;
use crate::pov::lexer::{Token, TokenKind};
use crate::pov::strings::StringExpression;

/// How many tokens of an array's indices or sizes are read before giving up.
const LONGEST_INDEX: usize = 200;

/// Every way in which some code may pass a string on.
#[derive(Debug, Default)]
pub struct StringFlow {
    /// Each variable or array, with a string that it may be given.
    pub assignments: HashSet<(String, StringExpression)>,
    /// Each macro that is called, with its arguments. An argument that is no string is `None`.
    pub calls: HashSet<(String, Vec<Option<StringExpression>>)>,
    /// Each file handle, with a string that may be written to it.
    pub writes: HashSet<(String, StringExpression)>,
}

/// What the items between a pair of brackets are.
enum Items {
    /// The arguments of a call, as far as they have been read.
    Arguments {
        callee: String,
        arguments: Vec<Option<StringExpression>>,
    },
    /// The elements of the array with this name.
    Elements(String),
    /// The values that are written to the file with this handle.
    Written(String),
    /// Variables that are given strings which kf cannot see.
    Targets,
    Other,
}

/// A pair of brackets, known by its opening symbol, and what it holds.
struct BracketedList {
    bracket: u8,
    items: Items,
}

/// Builds a [`StringFlow`] from one token after another.
#[derive(Default)]
pub struct FlowReader {
    /// The lists that are open, innermost last.
    open: Vec<BracketedList>,
    /// The list that the next bracket of its kind will open.
    expected: Option<BracketedList>,
}

impl FlowReader {
    /// Reads the keyword of a directive.
    pub fn read_directive(&mut self, directive: &str, after: &Cursor<'_>, flow: &mut StringFlow) {
        self.expected = match directive {
            // A `#macro` gets here only from inside another macro, and calls to it are not followed.
            "read" | "macro" => Some(BracketedList { bracket: b'(', items: Items::Targets }),
            "write" => after.clone().nth(1).map(|handle| BracketedList {
                bracket: b'(',
                items: Items::Written(handle.word().to_owned()),
            }),
            "declare" | "local" => read_declaration(after.clone(), flow),
            _ => None,
        };
    }

    /// Reads any token but the keyword of a directive.
    pub fn read_token(&mut self, token: &Token<'_>, after: &Cursor<'_>, flow: &mut StringFlow) {
        match token.kind {
            TokenKind::Word => self.expect_arguments(token, after),
            TokenKind::Symbol(b'<') if !self.is_directly_in_list() => {}
            TokenKind::Symbol(bracket @ (b'(' | b'[' | b'{' | b'<')) => {
                self.open_list(bracket);
                self.read_item(after, flow);
            }
            TokenKind::Symbol(b',') => self.read_item(after, flow),
            TokenKind::Symbol(b'>') => _ = self.close_vector(),
            TokenKind::Symbol(b')' | b']' | b'}') => self.close_list(flow),
            _ => {}
        }
    }

    fn expect_arguments(&mut self, word: &Token<'_>, after: &Cursor<'_>) {
        if self.expected.is_none() && after.is_at(b'(') && !is_reserved(word.word()) {
            let items = Items::Arguments { callee: word.word().to_owned(), arguments: Vec::new() };
            self.expected = Some(BracketedList { bracket: b'(', items });
        }
    }

    /// Only directly in a list is `<` sure to open a vector, and not to be a comparison.
    fn is_directly_in_list(&self) -> bool {
        self.open.last().is_some_and(|list| !matches!(list.items, Items::Other))
    }

    fn open_list(&mut self, bracket: u8) {
        if let Some(expected) = self.expected.take_if(|list| list.bracket == bracket) {
            self.open.push(expected);
            return;
        }
        let items = match self.open.last().map(|outer| &outer.items) {
            // An array with several dimensions has a pair of braces for each row.
            Some(Items::Elements(array)) if bracket == b'{' => Items::Elements(array.clone()),
            _ => Items::Other,
        };
        self.open.push(BracketedList { bracket, items });
    }

    /// Closes the innermost list if it is a vector, and returns whether it was.
    fn close_vector(&mut self) -> bool {
        self.open.pop_if(|list| list.bracket == b'<').is_some()
    }

    fn close_list(&mut self, flow: &mut StringFlow) {
        while self.close_vector() {}
        if let Some(list) = self.open.pop()
            && let Items::Arguments { callee, arguments } = list.items
        {
            flow.calls.insert((callee, arguments));
        }
    }

    /// Reads the item of the innermost list that starts at `cursor`.
    fn read_item(&mut self, cursor: &Cursor<'_>, flow: &mut StringFlow) {
        let Some(list) = self.open.last_mut() else { return };
        match &mut list.items {
            Items::Arguments { arguments, .. } => {
                if !cursor.is_at(b')') {
                    arguments.push(string_at(cursor));
                }
            }
            Items::Elements(array) => {
                if let Some(value) = string_at(cursor) {
                    flow.assignments.insert((array.clone(), value));
                }
            }
            Items::Written(handle) => {
                if let Some(value) = string_at(cursor) {
                    flow.writes.insert((handle.clone(), value));
                }
            }
            Items::Targets => {
                if let Some(name) = cursor.peek() {
                    flow.assignments.insert((name.word().to_owned(), StringExpression::Unknown));
                }
            }
            Items::Other => {}
        }
    }
}

fn string_at(cursor: &Cursor<'_>) -> Option<StringExpression> {
    let (expression, _) = StringExpression::read(cursor.clone())?;
    Some(expression)
}

/// Reads what follows `#declare` or `#local`. If the declaration is of a tuple, or of an array
/// with its elements, this returns the list that is to come.
fn read_declaration(mut cursor: Cursor<'_>, flow: &mut StringFlow) -> Option<BracketedList> {
    let name = cursor.next()?;
    if name.is_any(b"({") {
        return Some(BracketedList { bracket: name.bytes[0], items: Items::Targets });
    }
    let name = name.word().to_owned();
    find_outside_indices(&mut cursor, |token| token.is(b'='))?;

    if cursor.next_if(|token| token.word() == "array").is_some() {
        let after_sizes = find_outside_indices(&mut cursor, |token| token.word() != "mixed")?;
        if after_sizes.is(b'{') {
            return Some(BracketedList { bracket: b'{', items: Items::Elements(name) });
        }
    } else if let Some(value) = string_at(&cursor) {
        flow.assignments.insert((name, value));
    }
    None
}

/// Takes tokens up to the first one outside square brackets that passes a test, and returns that.
fn find_outside_indices<'a>(
    cursor: &mut Cursor<'a>,
    is_wanted: impl Fn(&Token<'a>) -> bool,
) -> Option<Token<'a>> {
    let mut depth = 0;
    for token in cursor.take(LONGEST_INDEX) {
        if token.is(b'[') {
            depth += 1;
        } else if token.is(b']') {
            depth -= 1;
        } else if depth == 0 && is_wanted(&token) {
            return Some(token);
        }
    }
    None
}
