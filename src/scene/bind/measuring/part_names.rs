//! Finds what a user would call each part of a scene, and which declared objects it is a copy of.

use crate::scene::bind::top_level::{Form, Item, declared_objects, read_items};
use crate::scene::files::MaskedSources;
use crate::source::Span;

/// How many names are followed from a placed object to its first declaration.
const DEEPEST_COPY: usize = 8;

/// The name of the object that this code places, or else its macro's name or its keyword.
pub fn name_of_object(object: Span, masked: &MaskedSources<'_>) -> String {
    let source = masked.files.source(object.file);
    let written = copied_item(object, masked).unwrap_or(object);
    let text = String::from_utf8_lossy(&source.bytes()[written.start..written.end]);
    let end = text.find(['{', '(', '\n']).unwrap_or(text.len());
    text[..end].trim().to_owned()
}

/// The code of an object, then that of the object that it is a copy of, and so on.
pub fn originals(object: Span, masked: &MaskedSources<'_>) -> Vec<Span> {
    let mut chain = vec![object];
    let mut next = 0;
    while next < chain.len().min(DEEPEST_COPY) {
        for declared in declared_objects(&name_of_object(chain[next], masked), masked) {
            if !chain.contains(&declared) {
                chain.push(declared);
            }
        }
        next += 1;
    }
    chain
}

/// What stands first in `object { ... }`, if the code is such a block.
fn copied_item(object: Span, masked: &MaskedSources<'_>) -> Option<Span> {
    let file = masked.parsed(object.file);
    let mut cursor = file.cursor_from(object.start);
    cursor.next_if(|token| token.word() == "object")?;
    cursor.next_if(|token| token.is(b'{'))?;
    match read_items(cursor).first()? {
        Item { span, form: Form::Name(_) | Form::Call(_) | Form::Block(_) | Form::Placeholder } => {
            Some(*span)
        }
        _ => None,
    }
}
