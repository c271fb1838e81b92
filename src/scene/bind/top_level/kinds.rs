//! Tells lamps and planes from other objects, however they are written.

use super::items::{Form, Item, read_items};
use crate::pov::is_object;
use crate::scene::files::MaskedSources;
use crate::source::Span;

/// How many names and blocks are followed from one object.
const DEEPEST_CHAIN: usize = 8;
/// A union with more bytes than this is not searched to see whether it has only lamps.
const LONGEST_LAMP_UNION: usize = 16 * 1024;

/// What an object is, as far as its text shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    /// A light, or a union of nothing but lights.
    Lamp,
    Plane,
    /// Anything else, which may have lamps and planes inside it.
    Solid,
}

/// The kind of object that an item is, or `None` if it is none.
pub fn kind_of(item: &Item<'_>, masked: &MaskedSources<'_>) -> Option<ObjectKind> {
    kind_at_depth(item, masked, 0)
}

fn kind_at_depth(item: &Item<'_>, masked: &MaskedSources<'_>, depth: usize) -> Option<ObjectKind> {
    match item.form {
        Form::Block("light_source") => Some(ObjectKind::Lamp),
        Form::Block("plane") => Some(ObjectKind::Plane),
        Form::Block("object" | "union") if depth < DEEPEST_CHAIN => {
            Some(kind_of_contents(item.span, masked, depth + 1))
        }
        Form::Block(keyword) if is_object(keyword) => Some(ObjectKind::Solid),
        Form::Name(name) if depth < DEEPEST_CHAIN => kind_of_name(name, masked, depth + 1),
        Form::Call(name) if masked.files.makes_object(name) => Some(ObjectKind::Solid),
        Form::Placeholder | Form::Include(_) => Some(ObjectKind::Solid),
        _ => None,
    }
}

fn kind_of_contents(block: Span, masked: &MaskedSources<'_>, depth: usize) -> ObjectKind {
    if block.end - block.start > LONGEST_LAMP_UNION {
        return ObjectKind::Solid;
    }
    let file = masked.parsed(block.file);
    let mut cursor = file.cursor_from(block.start);
    if cursor.next().is_some_and(|first| first.is(b'#')) {
        return ObjectKind::Solid;
    }
    cursor.next();
    let mut kinds = Vec::new();
    let mut pending = read_items(cursor);
    while let Some(item) = pending.pop() {
        match item.form {
            Form::Loop(inside) => pending.extend(inside),
            _ => kinds.extend(kind_at_depth(&item, masked, depth)),
        }
    }
    common_kind(&kinds).unwrap_or(ObjectKind::Solid)
}

fn kind_of_name(name: &str, masked: &MaskedSources<'_>, depth: usize) -> Option<ObjectKind> {
    let mut kinds = Vec::new();
    for value in declared_objects(name, masked) {
        let file = masked.parsed(value.file);
        let first = file.cursor_from(value.start).next()?;
        let form =
            if is_object(first.word()) { Form::Block(first.word()) } else { Form::Placeholder };
        kinds.extend(kind_at_depth(&Item { span: value, form }, masked, depth));
    }
    common_kind(&kinds)
}

/// The text of each object that is declared as `name`.
pub fn declared_objects(name: &str, masked: &MaskedSources<'_>) -> Vec<Span> {
    let mut values = Vec::new();
    for file in masked.files.declaring(name) {
        for declaration in masked.parsed(file).declarations_of(name) {
            let mut cursor = declaration.value.clone();
            if masked.files.may_be_object(&declaration)
                && let Some(first) = cursor.peek()
                && cursor.skip_object().is_some()
            {
                values.push(Span { end: cursor.end, ..first.span });
            }
        }
    }
    values
}

fn common_kind(kinds: &[ObjectKind]) -> Option<ObjectKind> {
    let first = *kinds.first()?;
    if kinds.iter().all(|&kind| kind == first) { Some(first) } else { Some(ObjectKind::Solid) }
}
