//! Decides what a script changes in each of a scene's files.
//!
//! [`bind`] runs the passes in order. Each is a function that is given what it reads, and that adds
//! slots to the [`Edits`]. The passes that replace text come first. Those after them only insert,
//! and read the scene with the replaced text masked out.

mod bodies;
mod camera;
mod colours;
mod declarations;
mod declared_value;
mod families;
mod includes;
pub mod measuring;
mod model_files;
mod model_textures;
mod models;
mod move_macro;
mod moves;
mod overrides;
mod placeholders;
mod placings;
mod replace;
mod scales;
mod shown_copy;
mod solid_copy;
pub mod sweep;
mod text_search;
mod top_level;
mod trajectories;
mod unused;
mod warnings;
mod word_search;

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::binding::{Binding, ScaleCheck};
use super::edits::Edits;
use super::files::{MaskedSources, SceneFiles};
use super::fill::Fill;
use super::linked::Scene;
use crate::dependencies::{FileFinder, SceneDependencies};
use crate::diagnostic::{Diagnostic, Problems};
use crate::math::Precision;
use crate::script::Script;
use crate::source::{FileId, Source, Span};
use crate::space::Camera;
use crate::timeline::{PartialTimeline, Query, TrackId};
pub use camera::read_camera_report;
use placeholders::{Matching, Placeholders};

/// The choices about how a scene is bound.
#[derive(Clone, Copy, Debug, Default)]
pub struct BindOptions {
    /// Whether names match as plain text, as they do in KF.jar, and not only as whole words.
    pub substring: bool,
    pub precision: Precision,
    /// Whether the scene is one of many numbered steps.
    pub is_step: bool,
    /// Whether each body is shown as its collision shape.
    pub shows_colliders: bool,
    /// A camera that takes the place of any that the scene and the script give.
    pub viewpoint: Option<Camera>,
}

/// Binds a scene to a script. The timeline may have errors, so that one run finds the scene's too.
pub fn bind(
    main: Arc<Source>,
    finder: Arc<FileFinder>,
    script: &Script,
    timeline: &PartialTimeline,
    options: BindOptions,
    problems: &mut Problems,
) -> Binding {
    let files = SceneFiles::new(main, Arc::clone(&finder));
    let graph = &timeline.graph;
    let BoundValues { mut edits, templates, template_queries, declared, scale_checks } =
        bind_values(&files, script, timeline, options, problems);

    let masked = MaskedSources::new(&files, &edits);
    let moved_objects = moves::find(&masked, &timeline.overrides, problems);
    let body_texts = bodies::find(&masked, graph, &edits, problems);
    let cameras = camera::find(&masked, &timeline.overrides, &graph.camera, problems);
    model_textures::warn_of_lost_textures(&masked, graph, &edits, problems);
    placings::check_landmarks(&masked, timeline, &edits, problems);
    let wrap =
        |edits: &mut Edits, span, opening| overrides::insert_call(&files, edits, span, opening);
    for copy in bodies::bind(body_texts, options.shows_colliders, wrap, &mut edits) {
        edits.append([Fill::Text(copy.call)]);
    }
    moves::bind(&files, moved_objects, wrap, &mut edits, problems);
    if let Some(cameras) = cameras {
        camera::bind(&files, cameras, graph, &mut edits, problems);
    }
    models::declare(finder.sources(), graph, &template_queries, &mut edits, problems);
    trajectories::declare(finder.sources(), graph, trajectories::Showing::Atoms, &mut edits);
    for model in models::unplaced(graph, &template_queries) {
        let model = Fill::unguarded(model);
        edits.append([Fill::text("\nobject { "), model, Fill::text(" }\n")]);
    }
    bodies::show_soft_bodies(graph, &template_queries, &mut edits);
    if options.shows_colliders {
        bodies::show_colliders(graph, &mut edits);
    }

    if let Some(viewpoint) = &options.viewpoint {
        edits.append([Fill::Text(camera::statement(viewpoint))]);
    }
    check_overlaps(&edits, problems);
    // After an error, a track may seem unused only because what uses it has failed.
    if !problems.has_errors() && timeline.is_sound() {
        warnings::check_tracks(&files, &templates, timeline, &declared, &edits, problems);
    }

    let dependencies = dependencies_for_linking(&files, &edits);
    let scene = Scene::link(edits, dependencies.as_ref(), options.precision)
        .shared_as_step(options.is_step);
    let dependencies = dependencies.map(OnceLock::from).unwrap_or_default();
    Binding { scene, finder, dependencies, scale_checks }
}

/// A scene with the script's values in it, before anything is moved.
struct BoundValues {
    edits: Edits,
    templates: Vec<FileId>,
    /// What the templates' own placeholders ask for.
    template_queries: Vec<Query>,
    /// The declarations that each track drives.
    declared: BTreeMap<TrackId, Vec<Span>>,
    scale_checks: Vec<ScaleCheck>,
}

/// Runs the passes that replace text.
fn bind_values(
    files: &SceneFiles,
    script: &Script,
    timeline: &PartialTimeline,
    options: BindOptions,
    problems: &mut Problems,
) -> BoundValues {
    let graph = &timeline.graph;
    let matching = if options.substring { Matching::Substrings } else { Matching::WholeWords };
    let mut edits = Edits::new(Arc::clone(&files.main));

    let templates = includes::find_templates(files, script, problems);
    let Placeholders { mut declared, scale_checks } =
        placeholders::bind(files, &templates, timeline, matching, &mut edits, problems);
    families::bind(files, &templates, graph, &mut edits, problems);
    let template_queries: Vec<Query> = edits.queries().collect();

    declared
        .extend(includes::drive_declarations(files, &templates, timeline, &mut edits, problems));
    includes::check_sets(files, graph, &declared, problems);
    replace::bind(files, &timeline.overrides, &mut edits, problems);
    BoundValues { edits, templates, template_queries, declared, scale_checks }
}

fn check_overlaps(edits: &Edits, problems: &mut Problems) {
    if let Some(span) = edits.first_overlap() {
        let error = Diagnostic::error("the script changes this text in two ways").at(span);
        problems.push(error.help("make one of the statements narrower, or remove it"));
    }
}

/// What the edited scene includes. A scene with no side files is spared the cost of finding out.
fn dependencies_for_linking(files: &SceneFiles, edits: &Edits) -> Option<SceneDependencies> {
    if edits.files.len() == 1 {
        return None;
    }
    let masked = MaskedSources::new(files, edits);
    Some(edits.dependencies(&files.finder, |source| masked.parsed(source.id).outline()))
}
