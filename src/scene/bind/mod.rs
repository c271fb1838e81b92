//! Decides what the script changes in each of the scene's files.

mod camera;
mod families;
mod files;
mod includes;
mod models;
mod moves;
mod placeholders;
mod replace;
mod unused;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::{Binding, Edits, Fill, Scene, scale};
use crate::diagnostic::{Diagnostic, Problems};
use crate::math::Precision;
use crate::script::Script;
use crate::source::{Source, Span};
use crate::survey::Finder;
use crate::timeline::{Draft, Handle, Quantity, Query, TrackId};
pub use files::SceneFiles;

#[derive(Clone, Copy, Debug, Default)]
pub struct BindOptions {
    /// Match names as plain text, as KF.jar does, and not as whole words.
    pub substring: bool,
    pub precision: Precision,
}

struct Binder<'a> {
    files: &'a SceneFiles,
    draft: &'a Draft,
    substring: bool,
    problems: &'a mut Problems,
    edits: Edits,
    /// The tracks that the scene declares, each with the place of its name in every declaration.
    declared: BTreeMap<TrackId, Vec<Span>>,
    scales: Vec<scale::ScaleCheck>,
}

pub fn bind(
    main: Arc<Source>,
    finder: Arc<Finder>,
    script: &Script,
    draft: &Draft,
    options: BindOptions,
    problems: &mut Problems,
) -> Binding {
    let files = SceneFiles::new(Arc::clone(&main), Arc::clone(&finder));
    let mut binder = Binder {
        files: &files,
        draft,
        substring: options.substring,
        problems,
        edits: Edits::new(main),
        declared: BTreeMap::new(),
        scales: Vec::new(),
    };
    let templates = binder.templates(script);
    binder.bind_placeholders(&templates);
    binder.bind_families(&templates);
    let tokens: Vec<Query> = binder.edits.fills.iter().filter_map(Fill::query).collect();
    binder.drive_includes(&templates);
    binder.check_sets();
    // The later ones read stencils, in which the values of the earlier ones are in place.
    binder.bind_replacements();
    binder.bind_moves();
    let counts = binder.edits.slot_counts();
    binder.bind_camera();
    binder.edits.mark_camera_slots(&counts);
    binder.bind_models(&tokens);
    if let Some(span) = binder.edits.first_overlap() {
        let error = Diagnostic::error("the script changes this text in two ways").at(span);
        binder.problems.push(error.help("make one of the statements narrower, or remove it"));
    }
    // After an error, a track may seem unused only because its user failed.
    if !binder.problems.has_errors() && draft.is_sound() {
        binder.check_names(&templates);
    }

    let Binder { edits, scales, .. } = binder;
    let survey = OnceLock::new();
    let scene =
        Scene::link(edits, options.precision, |edits| survey.get_or_init(|| edits.survey(&finder)));
    Binding { scene, finder, survey, scales }
}

impl Binder<'_> {
    /// What the scene's code asks for, and what the CAMERA, MOVE and REPLACE lines will.
    fn code_queries(&self) -> Vec<Query> {
        let placed = self
            .edits
            .fills
            .iter()
            .filter(|fill| !matches!(fill, Fill::Remark(_)))
            .filter_map(Fill::query);
        let handles = self.draft.handles.iter();
        let values = handles
            .clone()
            .flat_map(|handle| &handle.values)
            .map(|&(_, track)| Query::Value(Quantity::Track(track).into()));
        placed
            .chain(values)
            .chain(handles.filter_map(|handle| Some(Query::Deform(handle.bone?.value))))
            .collect()
    }

    /// The options of lines that join, of which none may be given twice.
    fn joined_options<'h>(
        &mut self,
        handles: impl Iterator<Item = &'h Handle>,
    ) -> BTreeMap<&'static str, TrackId> {
        let mut given: BTreeMap<&str, (Span, TrackId)> = BTreeMap::new();
        for &(option, track) in handles.flat_map(|handle| &handle.values) {
            if let Some((first, _)) = given.insert(option.value, (option.span, track)) {
                let error =
                    Diagnostic::error(format!("`{}` is given twice", option.value)).at(option.span);
                self.problems.push(error.label(first, "first here").help("remove one of them"));
            }
        }
        given.into_iter().map(|(option, (_, track))| (option, track)).collect()
    }
}
