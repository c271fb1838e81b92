//! Keeps a copy of each object that is to be measured, and drops the code after the last of them.

use std::sync::Arc;

use super::names::kept_object;
use super::wraps::Wraps;
use crate::diagnostic::{Diagnostic, Problems};
use crate::scene::bind::moves::find_object;
use crate::scene::bind::top_level::declared_objects;
use crate::scene::edits::Edits;
use crate::scene::files::MaskedSources;
use crate::scene::fill::Fill;
use crate::source::{Span, Spanned};
use crate::space::ObjectName;
use crate::timeline::{Graph, Query};

/// Where the wanted objects come from. Each is paired with its index among them.
#[derive(Default)]
pub struct WantedObjects {
    texts: Vec<(usize, Span)>,
    models: Vec<(usize, Query)>,
}

impl WantedObjects {
    /// A model's name stands for the model, unless the scene has an object of that name.
    pub fn find(
        names: &[Spanned<ObjectName>],
        masked: &MaskedSources<'_>,
        graph: &Graph,
        problems: &mut Problems,
    ) -> Self {
        let mut wanted = Self::default();
        for (index, name) in names.iter().enumerate() {
            match (texts_of(name, masked, problems), model_named(&name.value, graph)) {
                (Ok(texts), _) => wanted.texts.extend(texts.into_iter().map(|text| (index, text))),
                (Err(_), Some(model)) => wanted.models.push((index, model)),
                (Err(error), None) => problems.push(error),
            }
        }
        wanted
    }

    /// Has the scene declare each object by its [`kept_object`] name too. An object that is made
    /// more than once is kept as it was made last.
    pub fn keep(&self, wraps: &mut Wraps) {
        for &(index, text) in &self.texts {
            let name = kept_object(index);
            let closing = Fill::Text(format!(" object {{ {name} }} }} "));
            wraps.add(text, &format!(" object {{ #declare {name} = "), vec![closing]);
        }
    }

    /// The code that declares each model by its [`kept_object`] name.
    pub fn model_declarations(&self) -> Vec<Fill> {
        let mut fills = Vec::new();
        for &(index, model) in &self.models {
            fills.push(Fill::Text(format!("#declare {} = object {{ ", kept_object(index))));
            fills.push(Fill::unguarded(model));
            fills.push(Fill::text(" } "));
        }
        fills
    }

    /// The first of the main file's `possible_ends` by which all the objects have been made.
    pub fn early_end(&self, possible_ends: &[usize], masked: &MaskedSources<'_>) -> Option<usize> {
        if !self.models.is_empty() {
            return None;
        }
        let dependencies = masked.files.dependencies();
        let mut places: Vec<Span> = self.texts.iter().map(|&(_, text)| text).collect();
        let includers = dependencies.with_includers(places.iter().map(|text| text.file));
        for reference in &dependencies.references {
            if reference.includes.iter().any(|(_, file)| includers.contains(file)) {
                places.push(reference.site.keyword);
            }
        }

        // A macro may be called from anywhere.
        if places.iter().any(|&place| is_in_macro(place, masked)) {
            return None;
        }
        let in_main = places.iter().filter(|place| place.file == masked.files.main.id);
        let last = in_main.map(|place| place.end).max()?;
        possible_ends.iter().copied().find(|&end| end >= last)
    }
}

fn model_named(name: &ObjectName, graph: &Graph) -> Option<Query> {
    let ObjectName::Declared(name) = name else { return None };
    graph.query(*graph.names.get(name)?, "model")
}

fn texts_of(
    object: &Spanned<ObjectName>,
    masked: &MaskedSources<'_>,
    problems: &Problems,
) -> Result<Vec<Span>, Diagnostic> {
    let mut texts = find_object(masked, object, problems)?;
    let ObjectName::Declared(name) = &object.value else { return Ok(texts) };

    // MOVE leaves out a declaration that is made from the name's earlier self.
    for text in declared_objects(name, masked) {
        if !texts.contains(&text) && !is_in_macro(text, masked) {
            texts.push(text);
        }
    }
    Ok(texts)
}

/// Makes invisible objects visible, since only what the camera sees is measured.
pub fn reveal_objects(masked: &MaskedSources<'_>, wraps: &mut Wraps) {
    for file in masked.files.mentioning("no_image") {
        let file = masked.parsed(file);
        let mut cursor = file.cursor();
        while let Some(flag) = cursor.find(|token| token.word() == "no_image") {
            // The flag may have a value, such as `off`.
            cursor.next_if(|token| {
                matches!(token.word(), "on" | "off" | "true" | "false" | "yes" | "no")
            });
            wraps.skip(Span { end: cursor.end, ..flag.span });
        }
    }
}

/// Drops the main file's text from `end` on, with every slot in it.
pub fn end_early(end: usize, edits: &mut Edits) {
    let main = Arc::clone(&edits.main);
    edits.file_mut(&main).slots.retain(|slot| slot.span.start < end);
    edits.add_slot(&main, main.span(end, main.bytes().len()), Fill::text(" "));
}

fn is_in_macro(place: Span, masked: &MaskedSources<'_>) -> bool {
    let file = masked.parsed(place.file);
    file.macros()
        .any(|node| (node.start()..node.end().unwrap_or(usize::MAX)).contains(&place.start))
}
