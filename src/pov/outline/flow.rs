//! How strings pass from one name to another: by declarations, calls, `#read` and `#write`.

use std::collections::HashSet;

use crate::pov::{Kind, StringExpression, Token, is_reserved};

#[derive(Debug, Default)]
pub struct Flow {
    pub assignments: HashSet<(String, StringExpression)>,
    /// Each macro that is called, with its arguments, of which those that are no strings are `None`.
    pub calls: HashSet<(String, Vec<Option<StringExpression>>)>,
    /// Each file handle, with something that is written to it.
    pub writes: HashSet<(String, StringExpression)>,
}

/// The names in a macro's list of parameters.
pub fn parameters<'a>(tokens: impl Iterator<Item = Token<'a>>) -> Vec<String> {
    let list = tokens.take_while(|token| token.kind == Kind::Word || token.is_any(b"(,"));
    list.map(|token| token.word())
        .filter(|word| !matches!(*word, "" | "optional"))
        .map(str::to_owned)
        .collect()
}

fn string_at<'a>(tokens: impl Iterator<Item = Token<'a>>) -> Option<StringExpression> {
    StringExpression::read(tokens).map(|(expression, _)| expression)
}

/// What the items between a pair of brackets are for.
enum List {
    Arguments(String, Vec<Option<StringExpression>>),
    /// The elements of this array.
    Elements(String),
    /// What is written to this handle.
    Written(String),
    /// Variables that are given strings which kf cannot see.
    Targets,
    Other,
}

/// The brackets that are open, innermost last.
#[derive(Default)]
pub struct Brackets {
    open: Vec<(u8, List)>,
    /// What the next bracket of this kind will hold.
    expected: Option<(u8, List)>,
}

impl Brackets {
    pub fn follow<'a>(
        &mut self,
        token: &Token<'_>,
        directive: &str,
        after: &(impl Iterator<Item = Token<'a>> + Clone),
        flow: &mut Flow,
    ) {
        match token.kind {
            Kind::Word if !directive.is_empty() => self.directive(directive, after.clone(), flow),
            Kind::Word
                if self.expected.is_none()
                    && after.clone().next().is_some_and(|next| next.is(b'('))
                    && !is_reserved(token.word()) =>
            {
                self.expected = Some((b'(', List::Arguments(token.word().to_owned(), Vec::new())));
            }
            // Only directly in a list is `<` sure to open a vector.
            Kind::Symbol(b'<') if matches!(self.open.last(), None | Some((_, List::Other))) => {}
            Kind::Symbol(bracket @ (b'(' | b'[' | b'{' | b'<')) => {
                let list =
                    match (self.expected.take_if(|(kind, _)| *kind == bracket), self.open.last()) {
                        (Some((_, list)), _) => list,
                        (None, Some((_, List::Elements(array)))) if bracket == b'{' => {
                            List::Elements(array.clone())
                        }
                        _ => List::Other,
                    };
                self.open.push((bracket, list));
                self.item(after.clone(), flow);
            }
            Kind::Symbol(b',') => self.item(after.clone(), flow),
            Kind::Symbol(b'>') => drop(self.open.pop_if(|(bracket, _)| *bracket == b'<')),
            Kind::Symbol(b')' | b']' | b'}') => {
                while self.open.pop_if(|(bracket, _)| *bracket == b'<').is_some() {}
                if let Some((_, List::Arguments(name, arguments))) = self.open.pop() {
                    flow.calls.insert((name, arguments));
                }
            }
            _ => {}
        }
    }

    fn item<'a>(&mut self, mut tokens: impl Iterator<Item = Token<'a>> + Clone, flow: &mut Flow) {
        match self.open.last_mut() {
            Some((_, List::Arguments(_, arguments)))
                if !tokens.clone().next().is_some_and(|next| next.is(b')')) =>
            {
                arguments.push(string_at(tokens));
            }
            Some((_, List::Elements(array))) => {
                flow.assignments.extend(string_at(tokens).map(|value| (array.clone(), value)))
            }
            Some((_, List::Written(handle))) => {
                flow.writes.extend(string_at(tokens).map(|value| (handle.clone(), value)))
            }
            Some((_, List::Targets)) => flow.assignments.extend(
                tokens.next().map(|name| (name.word().to_owned(), StringExpression::Unknown)),
            ),
            _ => {}
        }
    }

    fn directive<'a>(
        &mut self,
        directive: &str,
        mut after: impl Iterator<Item = Token<'a>> + Clone,
        flow: &mut Flow,
    ) {
        self.expected = match directive {
            // A macro's head gets here only if it is inside another macro, where calls to it are not followed.
            "read" | "macro" => Some((b'(', List::Targets)),
            "write" => after.nth(1).map(|handle| (b'(', List::Written(handle.word().to_owned()))),
            "declare" | "local" => Self::declaration(after, flow),
            _ => None,
        };
    }

    fn declaration<'a>(
        mut after: impl Iterator<Item = Token<'a>> + Clone,
        flow: &mut Flow,
    ) -> Option<(u8, List)> {
        const LONGEST_INDEX: usize = 200;
        let name = after.next()?;
        if name.is_any(b"({") {
            return Some((name.bytes[0], List::Targets));
        }
        let mut depth = 0;
        after.by_ref().take(LONGEST_INDEX).find(|token| {
            depth += i32::from(token.is(b'[')) - i32::from(token.is(b']'));
            depth == 0 && token.is(b'=')
        })?;
        let name = name.word().to_owned();
        if after.clone().next()?.word() == "array" {
            let mut sizes = after.skip(1).take(LONGEST_INDEX).skip_while(|token| {
                depth += i32::from(token.is(b'[')) - i32::from(token.is(b']'));
                depth > 0 || token.is(b']') || token.word() == "mixed"
            });
            return sizes.next()?.is(b'{').then_some((b'{', List::Elements(name)));
        }
        flow.assignments.extend(string_at(after).map(|value| (name, value)));
        None
    }
}
