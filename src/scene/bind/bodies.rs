//! BODY, which passes an object's text through a macro that puts it where its simulation has it.

use std::collections::{HashMap, HashSet};

use super::moves::find_object;
use super::top_level::TopLevel;
use crate::diagnostic::{Diagnostic, Problems};
use crate::rig::BoneId;
use crate::scene::colliders::collider_code;
use crate::scene::edits::{Edits, MoveEdit};
use crate::scene::files::MaskedSources;
use crate::scene::fill::{Fill, NOTHING};
use crate::source::{Span, Spanned};
use crate::space::ObjectName;
use crate::timeline::{Body, BodySubject, Graph, Query};

/// A body, with the code that makes its object.
pub struct BodyText<'a> {
    body: &'a Body,
    texts: Vec<Span>,
}

/// Finds the object of every body but the models, which their own bones place.
pub fn find<'a>(
    masked: &MaskedSources<'_>,
    graph: &'a Graph,
    edits: &Edits,
    problems: &mut Problems,
) -> Vec<BodyText<'a>> {
    if graph.bodies.is_empty() {
        return Vec::new();
    }
    let mut finder = ObjectFinder::new(masked, graph, edits);
    let mut found = Vec::new();
    for body in &graph.bodies {
        let texts = match &body.subject {
            BodySubject::Model(_) => continue,
            BodySubject::Copy(name) => finder.find_original(name, problems),
            BodySubject::Object(object) => finder.find_own_object(object, problems),
        };
        if let Some(texts) = problems.note(texts) {
            found.push(BodyText { body, texts });
        }
    }
    found
}

/// Finds the objects of one body after another.
struct ObjectFinder<'a> {
    masked: &'a MaskedSources<'a>,
    graph: &'a Graph,
    edits: &'a Edits,
    /// The code at the top level that shows an object, outside any loop.
    shown_once: HashSet<Span>,
    /// The result for each name that a body is a copy of, since many bodies may copy one object.
    originals: HashMap<String, Result<Vec<Span>, Diagnostic>>,
    /// For each object that a body has taken, the place in the script that names it.
    owners: HashMap<Span, Span>,
}

impl<'a> ObjectFinder<'a> {
    fn new(masked: &'a MaskedSources<'a>, graph: &'a Graph, edits: &'a Edits) -> Self {
        let mut shown_once = HashSet::new();
        for placement in TopLevel::find(masked).placements {
            if placement.plain_loop.is_none() {
                shown_once.insert(placement.span);
            }
        }
        Self { masked, graph, edits, shown_once, originals: HashMap::new(), owners: HashMap::new() }
    }

    /// The code of the declared object that a body is a copy of.
    fn find_original(
        &mut self,
        name: &Spanned<String>,
        problems: &Problems,
    ) -> Result<Vec<Span>, Diagnostic> {
        let object = name.span.holding(ObjectName::Declared(name.value.clone()));
        let entry = self.originals.entry(name.value.clone());
        entry.or_insert_with(|| find_object(self.masked, &object, problems)).clone()
    }

    /// The code of the scene's object that a body is.
    fn find_own_object(
        &mut self,
        object: &Spanned<ObjectName>,
        problems: &mut Problems,
    ) -> Result<Vec<Span>, Diagnostic> {
        let texts = find_object(self.masked, object, problems)?;
        if let Some(other) = self.owners.insert(texts[0], object.span) {
            let error = Diagnostic::error("two bodies are the same object").at(object.span);
            return Err(error.label(other, "the other one"));
        }
        check_has_no_bone_tokens(object, &texts, self.edits)?;

        for &text in &texts {
            if let Some(warning) = animated_place_warning(object, text, self.masked, self.graph) {
                problems.push(warning);
                break;
            }
        }
        if !texts.iter().all(|text| self.shown_once.contains(text)) {
            problems.push(unknown_place_warning(object));
        }
        Ok(texts)
    }
}

/// An object that is measured where its placeholders put it would be moved twice.
fn check_has_no_bone_tokens(
    object: &Spanned<ObjectName>,
    texts: &[Span],
    edits: &Edits,
) -> Result<(), Diagnostic> {
    for text in texts {
        for slot in edits.slots(text.file) {
            let is_inside = (text.start..text.end).contains(&slot.span.start);
            let query = edits.fills[slot.fill].query();
            if is_inside
                && matches!(
                    query,
                    Some(Query::Transform(..) | Query::Matrix(..) | Query::Deform(_))
                )
            {
                let name = &object.value;
                let message =
                    format!("the scene moves `{name}` by a bone, so it cannot be a body too");
                let help = format!("take that out, and write `MOVE:{name}:bone=` in the script");
                let error = Diagnostic::error(message).at(object.span);
                return Err(error.label(slot.span, "here").help(help));
            }
        }
    }
    Ok(())
}

/// The warning for an object that the scene transforms by a track or by the clock.
fn animated_place_warning(
    object: &Spanned<ObjectName>,
    text: Span,
    masked: &MaskedSources<'_>,
    graph: &Graph,
) -> Option<Diagnostic> {
    let file = masked.parsed(text.file);
    let mut cursor = file.cursor_from(text.start);
    let mut depth = 0;
    while let Some(token) = cursor.next_if(|token| token.span.start < text.end) {
        depth += i32::from(token.is(b'{')) - i32::from(token.is(b'}'));
        if depth > 1 || !matches!(token.word(), "translate" | "rotate" | "scale" | "matrix") {
            continue;
        }
        let mut after_amount = cursor.clone();
        after_amount.skip_expression();
        let end = after_amount.peek().map_or(text.end, |next| next.span.start);
        if let Some(part) = cursor.tokens_before(end).find(|part| may_change(part.word(), graph)) {
            let name = &object.value;
            let message = format!(
                "the scene animates `{name}`, but its body is measured only on the first frame"
            );
            let help = format!("take that out, and animate it with `MOVE:{name}` in the script");
            return Some(
                Diagnostic::warning(message).at(object.span).label(part.span, "here").help(help),
            );
        }
    }
    None
}

/// Whether a word of the scene may have another value on each frame.
fn may_change(word: &str, graph: &Graph) -> bool {
    match graph.token(word) {
        Some(Ok(query)) => graph.may_change(query),
        _ => matches!(word, "clock" | "frame_number"),
    }
}

fn unknown_place_warning(object: &Spanned<ObjectName>) -> Diagnostic {
    let name = &object.value;
    let message = format!(
        "the scene does not show `{name}` once and by itself, so it may not collide where it is seen"
    );
    let help = "a body should stand outside any union or loop; `object=` has kf add a copy of a declared object";
    Diagnostic::warning(message).at(object.span).help(help)
}

/// A body that is a new copy of an object, and the call that makes it.
pub struct BodyCopy {
    pub bone: BoneId,
    pub call: String,
}

/// Gives each body a macro. `wrap` puts the opening of a call to that around the body's own text.
/// A copy has no text, so it is returned, to be added at the scene's end.
pub fn bind(
    bodies: Vec<BodyText<'_>>,
    are_hidden: bool,
    mut wrap: impl FnMut(&mut Edits, Span, String),
    edits: &mut Edits,
) -> Vec<BodyCopy> {
    let mut copies = Vec::new();
    for (index, BodyText { body, texts }) in bodies.into_iter().enumerate() {
        let name = format!("Kf_Body_{}", index + 1);
        let shown = if are_hidden { NOTHING } else { "Kf_Thing" };
        let heading = Fill::Text(format!("#macro {name}(Kf_Thing) object {{ {shown} "));
        let query = Query::Deform(body.bone);
        edits.prepend([heading.clone(), Fill::unguarded(query), Fill::text(" } #end ")]);

        if let BodySubject::Copy(original) = &body.subject {
            copies.push(BodyCopy {
                bone: body.bone,
                call: format!("\n{name}({})\n", original.value),
            });
        } else {
            for &text in &texts {
                wrap(edits, text, format!("{name}("));
            }
        }
        let heading = edits.id_of(heading);
        edits.moves.push(MoveEdit {
            macro_name: name,
            heading,
            queries: vec![query],
            texts,
            uses_middle: false,
        });
    }
    copies
}

/// Shows each rope and cloth that the templates leave out, in a plain colour.
pub fn show_soft_bodies(graph: &Graph, template_queries: &[Query], edits: &mut Edits) {
    for query in graph.soft_bodies.indices().map(Query::SoftBody) {
        if !template_queries.contains(&query) {
            let plain = Fill::text(" pigment { rgb <0.8, 0.75, 0.65> } }\n");
            edits.append([Fill::text("\nobject { "), Fill::unguarded(query), plain]);
        }
    }
}

/// Shows each body's collision shape at the scene's end. The copies of one object share a declaration.
pub fn show_colliders(graph: &Graph, edits: &mut Edits) {
    let mut names: HashMap<String, String> = HashMap::new();
    for (id, body) in graph.bodies.iter_enumerated() {
        let Some(code) = collider_code(body) else { continue };
        let name = names.entry(code).or_insert_with_key(|code| {
            let name = format!("Kf_Collider_{}", id.index() + 1);
            edits.append([Fill::Text(format!("\n#declare {name} = {code}"))]);
            name
        });
        let opening = Fill::Text(format!("\nobject {{ {name} "));
        edits.append([opening, Fill::unguarded(Query::Collider(id)), Fill::text(" }\n")]);
    }
}
