//! Moves long stretches of a template's unchanged text into side files, which all frames share.
//!
//! POV-Ray reads an `#include` as if its text stood in that place, except that the text gets a
//! scope of its own. So a stretch may move if it is made of whole statements, has no slot, and has
//! no directive that depends on the file that it is in.

use std::ops::Range;
use std::sync::Arc;

use index_vec::IndexVec;

use super::edits::Edits;
use super::fill::{Fill, FillId, Slot};
use super::template::Template;
use crate::pov::{Cursor, Token, TokenKind, is_closed_by_end, is_object, is_reserved};

/// A stretch with fewer bytes than this is not worth a file of its own.
pub const SHORTEST_EXTRACT: usize = 64 * 1024;
/// The same for a numbered step. There are many of those, and each may be held for many frames.
pub const SHORTEST_EXTRACT_OF_STEP: usize = 1024;

/// Replaces each long stretch that can move with an `#include`, and returns the files to include.
pub fn extract_unchanged_text(
    template: &mut Template,
    edits: &Edits,
    shortest: usize,
    fills: &mut IndexVec<FillId, Fill>,
) -> Vec<Template> {
    let source = Arc::clone(&template.source);
    let is_generated = edits.files.get(&source.id).is_some_and(|file| file.is_generated);
    if is_generated || source.bytes().len() < shortest {
        return Vec::new();
    }

    let masked = edits.masked_source(&source);
    let slot_offsets: Vec<usize> = template.slots.iter().map(|slot| slot.span.start).collect();
    let mut extracts = Vec::new();
    for range in movable_ranges(masked.cursor(), &slot_offsets, shortest) {
        let start = source.span(range.start, range.start);
        let whole = source.span(range.start, range.end);
        let extract = Template::extract(Arc::clone(&source), range);
        let name = Fill::Text(format!("{}\"\n", extract.file_name([])));

        template.slots.extend([
            Slot { span: start, fill: fills.push(Fill::text(" #include \"")) },
            Slot { span: start, fill: fills.push(Fill::Folder) },
            Slot { span: whole, fill: fills.push(name) },
        ]);
        extracts.push(extract);
    }
    template.slots.sort_by_key(|slot| slot.span);
    extracts
}

/// The longest ranges that can move, in order, leaving out those that are under `shortest` bytes.
/// `slot_offsets` are where the slots start, in order.
fn movable_ranges(
    mut cursor: Cursor<'_>,
    slot_offsets: &[usize],
    shortest: usize,
) -> Vec<Range<usize>> {
    let mut finder = RangeFinder::new(shortest);
    let mut slot_offsets = slot_offsets.iter().copied().peekable();
    let mut previous = None;
    while let Some(token) = cursor.next() {
        while let Some(offset) = slot_offsets.next_if(|&offset| offset < token.span.start) {
            finder.keep_in_place(offset);
        }
        if previous.is_some_and(|previous| is_between_statements(&previous, &token, &cursor)) {
            finder.add_boundary(token.span.start);
        }

        let is_balanced = if token.is(b'#') {
            cursor.next().is_some_and(|keyword| finder.read_directive(&keyword))
        } else {
            finder.read_bracket(&token, previous)
        };
        if !is_balanced {
            // Nothing can be said of the rest of the file, so it stays where it is.
            return finder.finish();
        }
        previous = Some(token);
    }

    if slot_offsets.all(|offset| offset >= cursor.end)
        && previous.is_some_and(|last| last.is_any(b"};)"))
    {
        finder.add_boundary(cursor.end);
    }
    finder.finish()
}

/// Whether one statement, or one item of an object, surely ends between two tokens. `after` is a
/// cursor that has just taken the second.
fn is_between_statements(previous: &Token<'_>, next: &Token<'_>, after: &Cursor<'_>) -> bool {
    if !previous.is_any(b"{};)") {
        return false;
    }
    if !next.is_word() {
        return next.is_any(b"#}");
    }

    let word = next.word();
    if previous.is(b')') {
        // Any other word may continue a value or a directive, as in `#fopen File concat(...) write`.
        is_object(word) || (!is_reserved(word) && after.is_at(b'('))
    } else {
        // A directive between the layers of a declared texture would end the declaration.
        word != "texture"
    }
}

/// What closes an [`Enclosure`].
#[derive(Clone, Copy, PartialEq, Eq)]
enum Closer {
    EndOfFile,
    Bracket(u8),
    EndDirective,
}

/// The file, or a pair of brackets or a directive in it that is open.
struct Enclosure {
    closer: Closer,
    /// Whether a range may start and end directly in it. Only the file and its objects allow that.
    can_be_split: bool,
    in_macro: bool,
    /// The text from the first boundary that can start a range to the latest one.
    range: Option<Range<usize>>,
}

/// Collects the ranges that can move, from one token after another.
struct RangeFinder {
    shortest: usize,
    /// The open enclosures, innermost last. The first is the file, and is never closed.
    enclosures: Vec<Enclosure>,
    /// A range that is still growing must not start before this offset.
    earliest_start: usize,
    found: Vec<Range<usize>>,
}

impl RangeFinder {
    fn new(shortest: usize) -> Self {
        let file = Enclosure {
            closer: Closer::EndOfFile,
            can_be_split: true,
            in_macro: false,
            range: None,
        };
        Self { shortest, enclosures: vec![file], earliest_start: 0, found: Vec::new() }
    }

    fn innermost(&mut self) -> &mut Enclosure {
        self.enclosures.last_mut().expect("the file is never closed")
    }

    /// Notes that no range may hold the byte at `offset`.
    fn keep_in_place(&mut self, offset: usize) {
        self.earliest_start = self.earliest_start.max(offset + 1);
    }

    /// Notes that a range may start or end at `offset`.
    fn add_boundary(&mut self, offset: usize) {
        let earliest_start = self.earliest_start;
        let enclosure = self.innermost();
        if !enclosure.can_be_split {
            return;
        }
        match &mut enclosure.range {
            Some(range) if range.start >= earliest_start => range.end = offset,
            range => {
                let finished = range.replace(offset..offset);
                self.add_range(finished);
            }
        }
    }

    fn add_range(&mut self, range: Option<Range<usize>>) {
        if let Some(range) = range
            && range.len() >= self.shortest
        {
            self.found.push(range);
        }
    }

    /// Follows a token if it is a bracket. Returns `false` if it closes one that is not open.
    fn read_bracket(&mut self, token: &Token<'_>, previous: Option<Token<'_>>) -> bool {
        match token.kind {
            TokenKind::Symbol(b'{') => {
                let opens_object = previous.is_some_and(|keyword| is_object(keyword.word()));
                let can_be_split = opens_object && self.innermost().can_be_split;
                self.open(Closer::Bracket(b'}')).can_be_split = can_be_split;
            }
            TokenKind::Symbol(b'(') => _ = self.open(Closer::Bracket(b')')),
            TokenKind::Symbol(b'[') => _ = self.open(Closer::Bracket(b']')),
            TokenKind::Symbol(bracket @ (b'}' | b')' | b']')) => {
                return self.close(Closer::Bracket(bracket));
            }
            _ => {}
        }
        true
    }

    /// Follows a directive. Returns `false` if it is an `#end` that does not match what is open.
    fn read_directive(&mut self, keyword: &Token<'_>) -> bool {
        let directive = keyword.word();
        if directive == "end" {
            return self.close(Closer::EndDirective);
        }

        let enclosure = self.innermost();
        let can_move = match directive {
            "version" => false,
            _ if enclosure.in_macro => true,
            "else" | "elseif" | "case" | "range" | "break" => !enclosure.can_be_split,
            "declare" | "undef" | "default" | "debug" | "warning" | "error" => true,
            "if" | "ifdef" | "ifndef" | "switch" | "while" | "macro" => true,
            // `#local` and `#for` would make names that end with the side file.
            _ => false,
        };
        if !can_move {
            self.keep_in_place(keyword.span.start);
        }
        if is_closed_by_end(directive) {
            self.open(Closer::EndDirective).in_macro |= directive == "macro";
        }
        true
    }

    fn open(&mut self, closer: Closer) -> &mut Enclosure {
        let in_macro = self.innermost().in_macro;
        self.enclosures.push_mut(Enclosure { closer, can_be_split: false, in_macro, range: None })
    }

    /// Closes the innermost enclosure, and returns whether `closer` is what closes it.
    fn close(&mut self, closer: Closer) -> bool {
        let Some(closed) = self.enclosures.pop_if(|enclosure| enclosure.closer == closer) else {
            return false;
        };
        self.add_range(closed.range);
        true
    }

    /// The ranges that were found, without those that lie inside others.
    fn finish(mut self) -> Vec<Range<usize>> {
        while let Some(enclosure) = self.enclosures.pop() {
            self.add_range(enclosure.range);
        }
        self.found.sort_by_key(|range| range.start);
        self.found.dedup_by(|later, earlier| later.start < earlier.end);
        self.found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pov::Lexer;
    use crate::source::FileId;

    /// The stretches of a scene that can move, where each `$` is a slot.
    fn movable(scene: &str) -> Vec<&str> {
        let cursor = Cursor::new(Lexer::of_bytes(FileId::default(), scene.as_bytes()));
        let slot_offsets: Vec<usize> = scene.match_indices('$').map(|(offset, _)| offset).collect();
        let ranges = movable_ranges(cursor, &slot_offsets, 10);
        ranges.into_iter().map(|range| scene[range].trim_end()).collect()
    }

    #[test]
    fn whole_statements_between_slots_move() {
        let scene = "#version 3.7; #declare A = 1; box { 0, A } camera { $ } Atom(1) Atom(2)";
        assert_eq!(movable(scene), ["#declare A = 1; box { 0, A }", "Atom(1) Atom(2)"]);
    }

    #[test]
    fn an_object_with_a_slot_gives_up_its_other_items() {
        let scene = "mesh { triangle { x, y, z } triangle { 0, y, z } pigment { rgb $ } }";
        assert_eq!(movable(scene), ["triangle { x, y, z } triangle { 0, y, z }"]);
    }

    #[test]
    fn directives_that_depend_on_their_file_stay() {
        for fixed in ["#local A = 1;", "#for (I, 1, 2) #end ;", "#version 3.5;", "#include \"a\";"]
        {
            let scene = format!("; sphere {{ 0, 1 }} {fixed} sphere {{ 0, 2 }}");
            assert_eq!(movable(&scene), ["sphere { 0, 1 }", "sphere { 0, 2 }"], "{fixed}");
        }
    }

    #[test]
    fn the_layers_of_a_texture_stay_together() {
        let scene = "#declare T = texture { $ } texture { Grain } texture { Gloss } box { 0, 100 }";
        assert_eq!(movable(scene), ["box { 0, 100 }"]);
    }

    #[test]
    fn a_macro_moves_whole_or_not_at_all() {
        let scene = "; #macro M() #local A = 1; box { 0, A } #end M()";
        assert_eq!(movable(scene), [&scene[2..]]);
        assert!(movable("; #macro M() box { 0, 1 } box { 0, 2 } box { 0, $ } #end").is_empty());
    }

    #[test]
    fn nothing_moves_after_braces_and_directives_cross() {
        let scene = "; sphere { 0, 1 } #if (A) union { #end sphere { 0, 2 } sphere { 0, 3 } }";
        assert_eq!(movable(scene), ["sphere { 0, 1 }"]);
    }
}
