//! The copy of a scene that reports its parts where a frame shows them, after MOVE and BODY.

use std::collections::HashSet;

use super::names::{END_FILE, NUDGE_CODE, include_code};
use super::part_names::{name_of_object, originals};
use super::wraps::Wraps;
use super::{image_size, lights, link, opening_code, parts, writes};
use crate::diagnostic::Problems;
use crate::scene::bind::moves::{self, MovedObject};
use crate::scene::bind::top_level::TopLevel;
use crate::scene::bind::trajectories::{self, Showing};
use crate::scene::bind::{BindOptions, BoundValues, bind_values, bodies, camera, models};
use crate::scene::binding::Binding;
use crate::scene::edits::Edits;
use crate::scene::files::{MaskedSources, SceneFiles};
use crate::scene::fill::Fill;
use crate::script::Script;
use crate::source::Span;
use crate::space::ObjectName;
use crate::timeline::{PartialTimeline, Query};

pub struct LayoutCopy {
    pub binding: Binding,
    /// Each part, by the place with which the copy reports it.
    pub parts: Vec<PartLabel>,
}

/// What a user knows a part of a scene by.
pub struct PartLabel {
    pub name: String,
    /// The code that places it, unless kf adds it to the scene.
    pub span: Option<Span>,
    /// The object whose MOVE translates all of this part. The copy adds a nudge to that translation.
    pub translated: Option<ObjectName>,
}

/// Binds the copy. The scene's own binding has reported whatever is wrong with the script.
pub fn bind_for_layout(
    files: &SceneFiles,
    script: &Script,
    timeline: &PartialTimeline,
    options: BindOptions,
    problems: &mut Problems,
) -> LayoutCopy {
    let BoundValues { edits: values, template_queries, .. } =
        bind_values(files, script, timeline, options, problems);
    let masked = MaskedSources::new(files, &values);
    let graph = &timeline.graph;
    let top_level = TopLevel::find(&masked);
    let mut moved_objects = moves::find(&masked, &timeline.overrides, problems);
    let body_texts = bodies::find(&masked, graph, &values, problems);
    let mut labels = label_parts(&top_level, &mut moved_objects, &masked);

    // Of two wraps of one text the first is the outer: a part holds a body, which holds a MOVE.
    let mut edits = values.clone();
    let mut wraps = Wraps::default();
    parts::wrap_parts(&top_level.placements, &mut wraps);
    let mut wrap =
        |_: &mut Edits, span, opening: String| wraps.add(span, &opening, vec![Fill::text(")")]);
    let body_copies = bodies::bind(body_texts, false, &mut wrap, &mut edits);
    moves::bind(files, moved_objects, &mut wrap, &mut edits, problems);
    lights::remove_lighting(&masked, &mut wraps);
    image_size::fix_image_size(&masked, &mut wraps);

    let dependencies =
        values.dependencies(&files.finder, |source| masked.parsed(source.id).outline());
    wraps.apply(files, &mut edits, |edits| {
        edits.prepend(opening_code());
        writes::redirect_writes(&dependencies, edits, problems);
        models::declare(files.finder.sources(), graph, &template_queries, edits, problems);
        trajectories::declare(files.finder.sources(), graph, Showing::Atoms, edits);
        top_level.keep_flag(files, edits);
        camera::report(&masked, files, edits);
    });
    edits.append([Fill::text("\n")]);

    for copy in body_copies {
        add_part(&graph.bones[copy.bone].bone.name, Fill::Text(copy.call), &mut labels, &mut edits);
    }
    let soft_bodies = graph.soft_bodies.indices().map(Query::SoftBody);
    let unplaced_soft_bodies = soft_bodies.filter(|query| !template_queries.contains(query));
    for query in models::unplaced(graph, &template_queries).into_iter().chain(unplaced_soft_bodies)
    {
        add_part(graph.subject_of(query), Fill::unguarded(query), &mut labels, &mut edits);
    }
    edits.append(include_code(END_FILE));
    LayoutCopy { binding: link(edits, &files.finder, options), parts: labels }
}

fn add_part(name: &str, object: Fill, labels: &mut Vec<PartLabel>, edits: &mut Edits) {
    edits.append(parts::added_part(object, labels.len()));
    labels.push(PartLabel { name: name.to_owned(), span: None, translated: None });
}

/// Labels the parts that the scene places itself, and gives the nudge to each MOVE that translates
/// a whole part. All are nudged at once, so one that is inside another of them goes without.
fn label_parts(
    top_level: &TopLevel,
    moved_objects: &mut [MovedObject<'_>],
    masked: &MaskedSources<'_>,
) -> Vec<PartLabel> {
    let parts = parts::gather(&top_level.placements);
    let mut translations = Vec::new();
    let mut inner_translations = HashSet::new();
    for part in &parts {
        let mut found = Vec::new();
        if part.span == part.first && !moved_objects.is_empty() {
            found = translations_of(part.span, moved_objects, masked);
        }
        inner_translations.extend(found.iter().skip(1).copied());
        translations.push(found.first().copied());
    }

    let mut labels = Vec::new();
    for (part, translation) in parts.iter().zip(translations) {
        let mut translated = None;
        if let Some(index) = translation
            && !inner_translations.contains(&index)
        {
            moved_objects[index].after_translation = NUDGE_CODE;
            translated = moved_objects[index].translated_name().cloned();
        }
        labels.push(PartLabel {
            name: name_of_object(part.first, masked),
            span: Some(part.span),
            translated,
        });
    }
    labels
}

/// The indices of the moved objects that translate all of an object, from the outermost inward.
fn translations_of(
    object: Span,
    moved_objects: &[MovedObject<'_>],
    masked: &MaskedSources<'_>,
) -> Vec<usize> {
    let mut indices = Vec::new();
    for original in originals(object, masked) {
        for (index, moved) in moved_objects.iter().enumerate() {
            let is_this = moved.spans().any(|span| span == original);
            if is_this && moved.translated_name().is_some() && !indices.contains(&index) {
                indices.push(index);
            }
        }
    }
    indices
}
