//! Finds the objects and the lamps that a scene places in its world, as opposed to those that it
//! declares, or puts inside another object.
//!
//! The search follows includes, and those macros that give more than solid objects. Such code may
//! also be run from inside a block, and only the running scene can tell. So it keeps a flag,
//! [`IS_TOP_LEVEL`], which is true only in code that was entered from the top level.

mod items;
mod kinds;
mod search;

use crate::pov::is_object;
use crate::scene::edits::Edits;
use crate::scene::files::{MaskedSources, SceneFiles};
use crate::scene::fill::Fill;
use crate::source::Span;
pub use items::{Form, Item, read_items};
pub use kinds::{ObjectKind, declared_objects, kind_of};
use search::Found;
pub use search::Placement;

/// The POV-Ray name of the flag. It can be read at any [`Placement`], once [`TopLevel::keep_flag`]
/// has run.
pub const IS_TOP_LEVEL: &str = "Kf_Is_Top_Level";
/// A call hands its own flag to the code that it enters through this global name.
const HANDED_FLAG: &str = "Kf_Enters_Top_Level";

/// What a scene does at its top level.
#[derive(Debug)]
pub struct TopLevel {
    pub placements: Vec<Placement>,
    /// The offsets in the main file at which it could end, with nothing left open.
    pub possible_ends: Vec<usize>,
    /// The calls and the includes that lead to placements.
    calls: Vec<Span>,
    /// The start of each macro's body and each file that they lead to.
    entries: Vec<Span>,
}

impl TopLevel {
    pub fn find(masked: &MaskedSources<'_>) -> Self {
        let main = masked.parsed(masked.files.main.id);
        let items = read_items(main.cursor());
        let Found { placements, calls, entries } = search::follow(&items, masked);
        Self { placements, possible_ends: possible_ends(&items), calls, entries }
    }

    /// Adds the code that keeps [`IS_TOP_LEVEL`] right. That calls no macro, so it runs under every
    /// version of the language.
    pub fn keep_flag(&self, files: &SceneFiles, edits: &mut Edits) {
        let start = format!("#declare {IS_TOP_LEVEL} = 1; #declare {HANDED_FLAG} = 0; ");
        edits.prepend([Fill::Text(start)]);
        for entry in &self.entries {
            let code =
                format!(" #local {IS_TOP_LEVEL} = {HANDED_FLAG}; #declare {HANDED_FLAG} = 0; ");
            edits.insert(&files.source(entry.file), entry.start, [Fill::Text(code)]);
        }
        for call in &self.calls {
            let code = format!(" #declare {HANDED_FLAG} = {IS_TOP_LEVEL}; ");
            edits.insert(&files.source(call.file), call.start, [Fill::Text(code)]);
        }
    }
}

fn possible_ends(items: &[Item<'_>]) -> Vec<usize> {
    let mut ends = Vec::new();
    let mut open_conditionals = 0;
    let mut last_end = 0;
    for item in items {
        // A name, or a block that is no object, may be the rest of a declaration.
        let starts_statement = match item.form {
            Form::Block(keyword) => is_object(keyword) || keyword == "camera",
            Form::Directive | Form::Include(_) | Form::Loop(_) => true,
            _ => false,
        };
        // Where two items touch, an edit at the end of one could not be told from one in the next.
        if starts_statement && open_conditionals == 0 && item.span.start > last_end {
            ends.push(item.span.start);
        }
        last_end = item.span.end;
        if let Form::Branch(change) = item.form {
            open_conditionals += change;
        }
    }
    ends
}
