//! Code that goes around stretches of a scene, which may nest and touch.

use std::cmp::Reverse;

use crate::scene::edits::Edits;
use crate::scene::files::SceneFiles;
use crate::scene::fill::Fill;
use crate::source::Span;

/// Insertions at one offset keep the order in which they are made. So every closing is inserted
/// before any opening, and of two wraps of the same text, the first added is the outer.
#[derive(Default)]
pub struct Wraps(Vec<Wrap>);

struct Wrap {
    span: Span,
    opening: String,
    closing: Vec<Fill>,
}

impl Wraps {
    pub fn add(&mut self, span: Span, opening: &str, closing: Vec<Fill>) {
        self.0.push(Wrap { span, opening: opening.to_owned(), closing });
    }

    /// Makes POV-Ray skip some text.
    pub fn skip(&mut self, span: Span) {
        self.add(span, " #if (0) ", vec![Fill::text(" #end ")]);
    }

    /// `edit_between` makes any other edits whose ends may touch those of the wraps.
    pub fn apply(
        mut self,
        files: &SceneFiles,
        edits: &mut Edits,
        edit_between: impl FnOnce(&mut Edits),
    ) {
        self.0.sort_by_key(|wrap| Reverse(wrap.span.end - wrap.span.start));
        for wrap in self.0.iter().rev() {
            edits.insert(&files.source(wrap.span.file), wrap.span.end, wrap.closing.clone());
        }
        edit_between(edits);
        for wrap in self.0 {
            edits.insert(
                &files.source(wrap.span.file),
                wrap.span.start,
                [Fill::Text(wrap.opening)],
            );
        }
    }
}
