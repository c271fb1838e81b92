//! Decides which mentions of the script's names in a template become slots.
//!
//! This is all that a plain template needs, so it takes one pass over the tokens and builds no
//! tree. It could not use one anyway: a name such as `#X#` may look like any code until it is found.

mod conflicts;
mod matcher;
mod mentions;
mod roles;
mod scan;

use super::declarations::{DeclaredTracks, drive_track};
use super::scales::find_scale_checks;
use crate::diagnostic::Problems;
use crate::scene::binding::ScaleCheck;
use crate::scene::edits::Edits;
use crate::scene::files::SceneFiles;
use crate::scene::fill::Fill;
use crate::source::{FileId, Spanned};
use crate::timeline::{PartialTimeline, Probe, Query};
pub use matcher::{Matching, splits_word};
use mentions::bind_mentions;
use scan::TemplateScan;

/// What binding the placeholders finds out, besides the slots.
pub struct Placeholders {
    pub declared: DeclaredTracks,
    pub scale_checks: Vec<ScaleCheck>,
}

/// Drives the templates' declarations of tracks, and makes slots of all their other placeholders.
pub fn bind(
    files: &SceneFiles,
    templates: &[FileId],
    timeline: &PartialTimeline,
    matching: Matching,
    edits: &mut Edits,
    problems: &mut Problems,
) -> Placeholders {
    let graph = &timeline.graph;
    let scans: Vec<TemplateScan> = templates
        .iter()
        .map(|&file| TemplateScan::of(files.source(file), graph, matching))
        .collect();

    let mut declared = DeclaredTracks::new();
    for name in scans.iter().flat_map(|scan| &scan.roles.declarations) {
        declared.entry(name.value).or_default().push(name.span);
    }
    for (&track, names) in &declared {
        drive_track(files, graph, track, names, edits, problems);
    }

    let mut scale_checks = Vec::new();
    for scan in &scans {
        conflicts::check_roles(&scan.roles, graph, &declared, problems);
        let mut values = bind_mentions(scan, graph, &declared, edits, problems);
        conflicts::check_bones(scan, timeline, edits.slots(scan.source.id), problems);

        let scale_arguments = &scan.roles.scale_arguments;
        if !scale_arguments.is_empty() {
            values.extend(values_in_slots(edits, scan.source.id));
            scale_checks.extend(find_scale_checks(&scan.source, scale_arguments, values, graph));
        }
    }
    Placeholders { declared, scale_checks }
}

/// The numbers and vectors that a file's slots hold.
fn values_in_slots(edits: &Edits, file: FileId) -> impl Iterator<Item = Spanned<Probe>> {
    edits.slots(file).iter().filter_map(|slot| match edits.fills[slot.fill] {
        Fill::Query { query: Query::Value(probe), .. } => {
            Some(Spanned { value: probe, span: slot.span })
        }
        _ => None,
    })
}
