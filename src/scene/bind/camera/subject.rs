//! Clears the view of what `fit` frames, and checks that it is where the scene shows it.

use crate::diagnostic::{Diagnostic, Problems, Severity};
use crate::scene::bind::measuring::part_spans;
use crate::scene::bind::placings::place_of_moved_copy;
use crate::scene::bind::top_level::TopLevel;
use crate::scene::edits::Edits;
use crate::scene::files::{MaskedSources, SceneFiles};
use crate::scene::fill::Fill;
use crate::source::{Span, Spanned};
use crate::timeline::CameraPlan;

/// The code of each wall that would hide the subject.
pub fn find_hiding_walls(masked: &MaskedSources<'_>, plan: &CameraPlan) -> Vec<Span> {
    if plan.hiding_walls.is_empty() {
        return Vec::new();
    }
    let parts = part_spans(&TopLevel::find(masked).placements);
    plan.hiding_walls.iter().filter_map(|&place| parts.get(place).copied()).collect()
}

/// Declares each wall in place of showing it, so that any code inside it still runs.
pub fn leave_out(files: &SceneFiles, walls: &[Span], edits: &mut Edits, problems: &mut Problems) {
    for &wall in walls {
        // POV-Ray warns of a union that has only one object.
        let opening = Fill::text(" #declare Kf_Wall = union { sphere { 0, 1 } ");
        let source = files.source(wall.file);
        edits.insert(&source, wall.start, [opening]);
        edits.insert_ahead(&source, wall.end, Fill::text(" } "));
        let message = "this would come between the camera and the subject, so `fit` leaves it out";
        problems.push(Diagnostic::new(Severity::Note, message).at(wall));
    }
}

/// The warning for an object that is framed where it is declared, but shown somewhere else.
pub fn check_placing(masked: &MaskedSources<'_>, name: &Spanned<String>) -> Option<Diagnostic> {
    let place = place_of_moved_copy(masked, &name.value)?;
    let message =
        format!("`fit` frames `{}` where it is declared, but the scene moves it", name.value);
    Some(
        Diagnostic::warning(message)
            .at(name.span)
            .help(format!("write `fit={place}` for the copy that is shown")),
    )
}
