//! Makes the copy of a scene that POV-Ray is asked about.
//!
//! The copy has the script's values, but no CAMERA, and only [`layout`]'s has MOVE.
//! It places nothing in the world. Instead
//! it includes three files from the side files' folder, which the asker writes: [`START_FILE`],
//! [`PART_FILE`] for each part that the scene would have placed, and [`END_FILE`]. Those may write
//! to the open file `Kf_Report`, which also gets the lines about the camera.

mod image_size;
mod layout;
mod lights;
mod names;
mod objects;
mod part_names;
mod parts;
mod wraps;
mod writes;

use std::sync::{Arc, OnceLock};

use super::top_level::TopLevel;
use super::trajectories::{self, Showing};
use super::{BindOptions, BoundValues, bind_values, camera, models};
use crate::dependencies::FileFinder;
use crate::diagnostic::Problems;
use crate::scene::binding::Binding;
use crate::scene::edits::{Edits, quoted_path};
use crate::scene::files::{MaskedSources, SceneFiles};
use crate::scene::fill::Fill;
use crate::scene::linked::Scene;
use crate::script::Script;
use crate::source::Spanned;
use crate::space::ObjectName;
use crate::timeline::{PartialTimeline, Query};
pub use image_size::DEFAULT_IMAGE_SIZE;
pub use layout::{LayoutCopy, PartLabel, bind_for_layout};
use names::include_code;
pub use names::{END_FILE, NUDGE, PART_FILE, REPORT_FILE, START_FILE, kept_object};
use objects::WantedObjects;
pub use parts::part_spans;
use wraps::Wraps;

/// What a copy of a scene is made for.
#[derive(Clone, Copy)]
pub enum CopyPurpose<'a> {
    /// Its camera and its subject are wanted.
    World,
    /// Some objects are wanted, so it may end once it has made those.
    Objects(&'a [Spanned<ObjectName>]),
}

/// Binds the copy. Its warnings are those of the scene itself, so only its errors are worth showing.
pub fn bind_for_measuring(
    files: &SceneFiles,
    script: &Script,
    timeline: &PartialTimeline,
    options: BindOptions,
    purpose: CopyPurpose<'_>,
    problems: &mut Problems,
) -> Binding {
    let BoundValues { edits: values, template_queries, .. } =
        bind_values(files, script, timeline, options, problems);
    let masked = MaskedSources::new(files, &values);
    let graph = &timeline.graph;
    let top_level = TopLevel::find(&masked);
    let wanted = match purpose {
        CopyPurpose::World => WantedObjects::default(),
        CopyPurpose::Objects(names) => WantedObjects::find(names, &masked, graph, problems),
    };
    let early_end = wanted.early_end(&top_level.possible_ends, &masked);
    let mut placements = top_level.placements.clone();
    if let Some(end) = early_end {
        placements.retain(|placed| placed.span.file != files.main.id || placed.span.start < end);
    }

    let mut wraps = Wraps::default();
    parts::wrap_parts(&placements, &mut wraps);
    wanted.keep(&mut wraps);
    match purpose {
        CopyPurpose::World => parts::skip_planes_in_unions(&placements, &masked, &mut wraps),
        CopyPurpose::Objects(_) => objects::reveal_objects(&masked, &mut wraps),
    }
    lights::remove_lighting(&masked, &mut wraps);
    image_size::fix_image_size(&masked, &mut wraps);

    // A model's pose may depend on the answers, so it stays out of a copy that can do without it.
    let needs_models = matches!(purpose, CopyPurpose::World)
        || !wanted.model_declarations().is_empty()
        || template_queries
            .iter()
            .any(|query| matches!(query, Query::Model(_) | Query::Trajectory(_)));

    let mut edits = values.clone();
    let dependencies =
        values.dependencies(&files.finder, |source| masked.parsed(source.id).outline());
    wraps.apply(files, &mut edits, |edits| {
        edits.prepend(opening_code());
        writes::redirect_writes(&dependencies, edits, problems);
        if needs_models {
            models::declare(files.finder.sources(), graph, &template_queries, edits, problems);
            trajectories::declare(files.finder.sources(), graph, Showing::Envelope, edits);
        }
        top_level.keep_flag(files, edits);
        camera::report(&masked, files, edits);
    });

    if let Some(end) = early_end {
        objects::end_early(end, &mut edits);
    }
    edits.append([Fill::text("\n")]);
    if let CopyPurpose::World = purpose {
        for model in models::unplaced(graph, &template_queries) {
            edits.append(parts::model_part(model));
        }
    }
    edits.append(wanted.model_declarations());
    edits.append(include_code(END_FILE));
    link(edits, &files.finder, options)
}

/// A copy of a scene that reports its camera and nothing else, at any moment and image size.
#[derive(Debug)]
pub struct CameraCopy {
    pub binding: Binding,
    /// Whether the text shows that the camera is the same at every moment.
    pub is_still: bool,
}

/// Binds the copy, and warns of each camera whose view kf cannot work out.
pub fn bind_for_camera(
    files: &SceneFiles,
    script: &Script,
    timeline: &PartialTimeline,
    options: BindOptions,
    problems: &mut Problems,
) -> CameraCopy {
    // The scene's own binding has reported whatever is wrong with the values.
    let mut repeated = Problems::default();
    let BoundValues { edits: values, template_queries, .. } =
        bind_values(files, script, timeline, options, &mut repeated);
    let masked = MaskedSources::new(files, &values);
    let graph = &timeline.graph;
    let dependencies =
        values.dependencies(&files.finder, |source| masked.parsed(source.id).outline());

    let mut edits = values.clone();
    edits.prepend(opening_code());
    writes::redirect_writes(&dependencies, &mut edits, problems);
    if !template_queries.is_empty() {
        let sources = files.finder.sources();
        models::declare(sources, graph, &template_queries, &mut edits, &mut repeated);
    }
    camera::report(&masked, files, &mut edits);
    edits.append([Fill::text("\n")]);
    edits.append(include_code(END_FILE));

    let is_still = camera::is_still(&masked, &values, &dependencies);
    camera::warn_of_unknown_views(&masked, &dependencies, &graph.camera, is_still, problems);
    CameraCopy { binding: link(edits, &files.finder, options), is_still }
}

fn opening_code() -> Vec<Fill> {
    let mut fills = vec![Fill::text("#fopen Kf_Report ")];
    fills.extend(quoted_path(Fill::text(REPORT_FILE)));
    fills.push(Fill::text(" write "));
    fills.extend(include_code(START_FILE));
    fills
}

fn link(edits: Edits, finder: &Arc<FileFinder>, options: BindOptions) -> Binding {
    let dependencies = edits.dependencies(finder, |source| edits.masked_source(source).outline());
    Binding {
        scene: Scene::link(edits, Some(&dependencies), options.precision),
        finder: Arc::clone(finder),
        dependencies: OnceLock::from(dependencies),
        scale_checks: Vec::new(),
    }
}
