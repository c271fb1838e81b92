//! The work that is done once over all time, after a script compiles.
//!
//! Each bake samples the timeline with the tables that are there so far, and gives a new table.

mod attachments;
mod detours;

use std::sync::Arc;

use super::Timeline;
use crate::diagnostic::Diagnostic;
use attachments::AttachmentBake;
use detours::{DetourBake, solvers_that_may_jump};

/// Fills in a timeline's baked tables.
pub fn bake_all(timeline: &mut Timeline) -> Result<(), Diagnostic> {
    bake_attachments(timeline)?;

    for solver in solvers_that_may_jump(timeline) {
        timeline.baked.detours[solver] = Arc::new(DetourBake { timeline, solver }.run());
    }

    // A detour may move a carrier, and so change where it picks something up.
    if timeline.baked.detours.iter().any(|detours| !detours.poses.is_empty()) {
        bake_attachments(timeline)?;
    }
    Ok(())
}

fn bake_attachments(timeline: &mut Timeline) -> Result<(), Diagnostic> {
    if timeline.graph.attachments.is_empty() {
        return Ok(());
    }
    timeline.baked.attachments = Arc::new(AttachmentBake { timeline }.run());

    let Some(circular) = timeline.baked.attachments.circular_value else { return Ok(()) };
    Err(Diagnostic::error("where the bone is at this time depends on this very value")
        .at(timeline.graph.fixed_values[circular].time.span)
        .help(
            "choose a time at which it lies still: before it is picked up, or after it is let go",
        ))
}
