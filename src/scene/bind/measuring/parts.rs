//! Divides what a scene places into parts, and takes each out of the world.
//!
//! A part is declared as `Kf_Part`, and then the file [`PART_FILE`] is included, which decides what
//! becomes of it. That is slow, so a loop or a long run of like objects makes one part.

use std::collections::{HashMap, HashSet};

use super::names::{PART_FILE, include_code};
use super::wraps::Wraps;
use crate::scene::bind::top_level::{
    Form, IS_TOP_LEVEL, Item, ObjectKind, Placement, declared_objects, kind_of, read_items,
};
use crate::scene::files::MaskedSources;
use crate::scene::fill::Fill;
use crate::source::Span;
use crate::timeline::Query;

const PART_OPENING: &str = " #declare Kf_Part = union { ";

/// The place of a part that has no code in the scene.
const NO_PLACE: usize = u32::MAX as usize;
/// A word that places more objects than this is taken to place the pieces of one thing.
const MOST_SEPARATE: usize = 200;
/// The first and the last few objects always stand alone, since floors are written there.
const SEPARATE_AT_EACH_END: usize = 10;
/// How many unions and names are followed in search of planes.
const DEEPEST_UNION: usize = 8;

/// A stretch of code that places one part.
pub struct Part {
    pub span: Span,
    /// The code of the first object in it.
    pub first: Span,
    has_solid: bool,
}

/// The code that ends a part, and hands it over. `place` is its index in [`part_spans`].
fn part_closing(place: usize) -> Vec<Fill> {
    let mut fills = vec![Fill::Text(format!(" }} #declare Kf_Place = {place}; "))];
    fills.extend(include_code(PART_FILE));
    fills
}

/// The code for a model that the scene does not place by itself.
pub fn model_part(model: Query) -> Vec<Fill> {
    added_part(Fill::unguarded(model), NO_PLACE)
}

/// The code for a part that has none in the scene. It is reported with this `place`.
pub fn added_part(object: Fill, place: usize) -> Vec<Fill> {
    let mut fills = vec![Fill::text(PART_OPENING), object];
    fills.extend(part_closing(place));
    fills
}

pub fn wrap_parts(placements: &[Placement], wraps: &mut Wraps) {
    let condition = format!(" #if ({IS_TOP_LEVEL})");
    let opening = format!("{condition}{PART_OPENING}#end ");
    for (place, part) in gather(placements).into_iter().enumerate() {
        let mut closing = vec![Fill::text(&condition)];
        if part.has_solid {
            closing.extend(part_closing(place));
        } else {
            closing.push(Fill::text(" } "));
        }
        closing.push(Fill::text("#end "));
        wraps.add(part.span, &opening, closing);
    }
}

/// The code of each part. A part in a loop or a macro is placed many times by the same code.
pub fn part_spans(placements: &[Placement]) -> Vec<Span> {
    gather(placements).into_iter().map(|part| part.span).collect()
}

pub fn gather(placements: &[Placement]) -> Vec<Part> {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for placement in placements {
        *counts.entry(&placement.word).or_default() += 1;
    }
    let middle = SEPARATE_AT_EACH_END..placements.len().saturating_sub(SEPARATE_AT_EACH_END);

    let mut parts: Vec<Part> = Vec::new();
    let mut open_run = None;
    for (index, placement) in placements.iter().enumerate() {
        let span = placement.plain_loop.unwrap_or(placement.span);
        let has_solid = placement.kind != ObjectKind::Lamp;
        let is_piece = placement.kind == ObjectKind::Solid
            && placement.plain_loop.is_none()
            && counts[placement.word.as_str()] > MOST_SEPARATE
            && middle.contains(&index);

        match parts.last_mut() {
            Some(last) if last.span == span => last.has_solid |= has_solid,
            Some(last) if is_piece && open_run == Some(placement.run) => last.span.end = span.end,
            _ => parts.push(Part { span, first: placement.span, has_solid }),
        }
        open_run = if is_piece { Some(placement.run) } else { None };
    }
    parts
}

/// Leaves out each plane that is a member of a placed union, so that the rest of it has bounds.
pub fn skip_planes_in_unions(
    placements: &[Placement],
    masked: &MaskedSources<'_>,
    wraps: &mut Wraps,
) {
    if masked.files.mentioning("plane").next().is_none() {
        return;
    }
    let mut search = PlaneSearch { masked, seen: HashSet::new(), wraps };
    for placement in placements.iter().filter(|placement| placement.kind == ObjectKind::Solid) {
        search.visit(placement.span, 0);
    }
}

struct PlaneSearch<'a> {
    masked: &'a MaskedSources<'a>,
    seen: HashSet<Span>,
    wraps: &'a mut Wraps,
}

impl PlaneSearch<'_> {
    fn visit(&mut self, object: Span, depth: usize) {
        let file = self.masked.parsed(object.file);
        let mut cursor = file.cursor_from(object.start);
        let keyword = cursor.next().map_or("", |token| token.word());
        let is_union = matches!(keyword, "union" | "merge" | "light_group");
        if !(is_union || keyword == "object") || depth == DEEPEST_UNION || !self.seen.insert(object)
        {
            return;
        }

        cursor.next();
        let members = read_items(cursor);
        if is_clipped(&members) {
            return;
        }
        for member in &members {
            if is_union && self.is_endless_plane(member) {
                self.wraps.skip(member.span);
            } else if let Form::Name(name) = member.form {
                for declared in declared_objects(name, self.masked) {
                    self.visit(declared, depth + 1);
                }
            } else if let Form::Block(_) = member.form {
                self.visit(member.span, depth + 1);
            }
        }
    }

    fn is_endless_plane(&self, member: &Item<'_>) -> bool {
        if kind_of(member, self.masked) != Some(ObjectKind::Plane) {
            return false;
        }
        let file = self.masked.parsed(member.span.file);
        let mut tokens = file.cursor_from(member.span.start).tokens_before(member.span.end);
        !tokens.any(|token| token.word() == "clipped_by")
    }
}

fn is_clipped(items: &[Item<'_>]) -> bool {
    items.iter().any(|item| item.form == Form::Block("clipped_by"))
}
