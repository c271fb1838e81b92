//! A scene whose edited files have been linked to each other, ready to be filled.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use index_vec::IndexVec;

use super::edits::Edits;
use super::fill::{Fill, FillId};
use super::redirect::redirect_includes;
use super::reports::add_reports;
use super::saved_light::allow_saved_light;
use super::split::{SHORTEST_EXTRACT, SHORTEST_EXTRACT_OF_STEP, extract_unchanged_text};
use super::template::{MAIN_TEMPLATE, Template, TemplateId, hash_side_files};
use crate::dependencies::SceneDependencies;
use crate::math::Precision;
use crate::source::{FileId, Source, Span};
use crate::timeline::Query;

/// The templates of a main file and its side files, and the fills of their slots.
#[derive(Debug)]
pub struct Scene {
    pub(super) templates: IndexVec<TemplateId, Template>,
    /// The template that stands in for each edited file.
    pub(super) template_ids: HashMap<FileId, TemplateId>,
    /// Each fill is formatted once a moment, however many slots share it.
    pub(super) fills: IndexVec<FillId, Fill>,
    /// What the script asked for, before the files were linked to each other.
    pub(super) edits: Arc<Edits>,
    pub(super) precision: Precision,
    /// Whether it is one of many numbered steps, whose text is always shared among its frames.
    is_step: bool,
    /// The result of [`Self::for_output`], if that differs from this scene.
    split: OnceLock<Option<Box<Scene>>>,
}

impl Scene {
    /// Links edited files to each other. Only edits to more than the main file need `dependencies`.
    pub(super) fn link(
        edits: Edits,
        dependencies: Option<&SceneDependencies>,
        precision: Precision,
    ) -> Self {
        let mut linked = edits.clone();
        if let Some(dependencies) = dependencies {
            let copied = edits.includes_to_copy(dependencies, []);
            redirect_includes(&mut linked, dependencies, &copied);
        }
        Self::from_linked(Arc::new(edits), linked, precision)
    }

    pub(super) fn shared_as_step(self, is_step: bool) -> Self {
        Self { is_step, ..self }
    }

    /// `linked` is `edits` with the includers of every side file redirected.
    fn from_linked(edits: Arc<Edits>, linked: Edits, precision: Precision) -> Self {
        let mut files: Vec<_> = linked.files.into_values().collect();
        files.sort_by_key(|file| file.source.id != edits.main.id);

        let mut templates = IndexVec::new();
        let mut template_ids = HashMap::new();
        for file in files {
            template_ids.insert(file.source.id, templates.next_idx());
            templates.push(Template::new(file.source, file.slots));
        }
        hash_side_files(&mut templates, &template_ids, &linked.fills);

        let fills = linked.fills;
        Self {
            templates,
            template_ids,
            fills,
            edits,
            precision,
            is_step: false,
            split: OnceLock::new(),
        }
    }

    /// The copy of the scene that povray is given. It reports each file name that kf could not
    /// foresee, and with `saves_light` it can also save and load its light.
    pub fn with_reports(&self, dependencies: &SceneDependencies, saves_light: bool) -> Self {
        let mut linked = Edits::clone(&self.edits);
        if saves_light {
            allow_saved_light(&mut linked, dependencies);
        }
        add_reports(&mut linked, dependencies);
        Self::from_linked(Arc::clone(&self.edits), linked, self.precision)
    }

    /// The scene as it is written to OUT. If its frames need side files anyway, long stretches of
    /// unchanged text go into side files too, so that the frames share them.
    ///
    /// Images are keyed by the unsplit scene and rendered from it, so that their keys do not depend
    /// on the split, and POV-Ray's messages give the user's line numbers.
    pub fn for_output(&self) -> &Self {
        let split = self.split.get_or_init(|| self.split_off_unchanged_text().map(Box::new));
        split.as_deref().unwrap_or(self)
    }

    fn split_off_unchanged_text(&self) -> Option<Self> {
        if !self.has_side_files() && !self.is_step {
            return None;
        }
        let shortest = if self.is_step { SHORTEST_EXTRACT_OF_STEP } else { SHORTEST_EXTRACT };

        let mut templates = self.templates.clone();
        let mut fills = self.fills.clone();
        let mut extracts = Vec::new();
        for (id, template) in templates.iter_mut_enumerated() {
            // Any other side file is written only once as it is.
            if id == MAIN_TEMPLATE || !template.varying_fills.is_empty() {
                extracts.extend(extract_unchanged_text(
                    template,
                    &self.edits,
                    shortest,
                    &mut fills,
                ));
            }
        }
        if extracts.is_empty() {
            return None;
        }

        hash_side_files(&mut templates, &self.template_ids, &fills);
        templates.extend(extracts);
        Some(Self {
            templates,
            template_ids: self.template_ids.clone(),
            fills,
            edits: Arc::clone(&self.edits),
            precision: self.precision,
            is_step: self.is_step,
            split: OnceLock::from(None),
        })
    }

    pub fn main(&self) -> &Arc<Source> {
        &self.edits.main
    }

    /// If a file is kf's own code, the statement of the script that it carries out.
    pub fn statement_behind(&self, file: FileId) -> Option<Span> {
        self.edits.files.get(&file)?.statement
    }

    /// The bytes of the main file and the side files, before their slots are filled.
    pub fn text_size(&self) -> usize {
        self.templates.iter().map(|template| template.range.len()).sum()
    }

    /// Whether the frames have a copy of their own of this file.
    pub fn changes(&self, file: FileId) -> bool {
        self.template_ids.contains_key(&file)
    }

    pub fn has_side_files(&self) -> bool {
        self.templates.len() > 1
    }

    /// Whether any of the script's values is in the scene.
    pub fn has_values(&self) -> bool {
        let mut slots = self.templates.iter().flat_map(|template| &template.slots);
        slots.any(|slot| self.fills[slot.fill].query().is_some())
    }

    /// Whether the code that kf adds to the scene has this text in it.
    pub fn adds(&self, wanted: &str) -> bool {
        self.fills.iter().any(|fill| matches!(fill, Fill::Text(text) if text.contains(wanted)))
    }

    /// What the scene needs from the timeline.
    pub fn queries(&self) -> impl Iterator<Item = Query> {
        self.fills.iter().filter_map(Fill::query)
    }
}
