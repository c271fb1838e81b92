//! The work that is done once over all time, after a script compiles.
//!
//! Each bake samples the timeline with the tables that are there so far, and gives a new table.

mod attachments;
mod detours;
mod facings;
mod footings;
mod inputs;
mod simulations;
mod springs;
mod sways;
mod world;

use super::Timeline;
use crate::bake::BakeCache;
use crate::diagnostic::Diagnostic;
use attachments::AttachmentBake;
use detours::{DetourBake, solvers_that_may_jump};
use footings::has_grounds;
pub use world::{StepWatcher, WorldHost, report_on_world};

/// Where the results of bakes are kept.
#[derive(Clone, Copy)]
pub struct BakeContext<'a> {
    pub cache: &'a BakeCache,
    pub host: &'a dyn WorldHost,
}

/// Fills in a timeline's baked tables.
pub fn bake_all(timeline: &mut Timeline, context: BakeContext<'_>) -> Result<(), Diagnostic> {
    let cache = context.cache;
    bake_figures(timeline, cache)?;
    if !simulations::has_simulations(&timeline.graph) {
        return Ok(());
    }
    simulations::bake_simulations(timeline, context)?;

    // A figure may pick up, face or reach for something that is simulated, and so drive another.
    let graph = &timeline.graph;
    let has_goals = !graph.facings.is_empty() || !graph.solvers.is_empty();
    if has_grounds(graph) || has_goals || !graph.attachments.is_empty() {
        bake_figures(timeline, cache)?;
        simulations::bake_simulations(timeline, context)?;
    }
    Ok(())
}

fn bake_figures(timeline: &mut Timeline, cache: &BakeCache) -> Result<(), Diagnostic> {
    bake_attachments(timeline, cache)?;

    if has_grounds(&timeline.graph) || !timeline.graph.facings.is_empty() {
        facings::bake_facings(timeline);
        footings::bake_footings(timeline)?;
        // A figure that has turned or climbed picks things up elsewhere.
        bake_attachments(timeline, cache)?;
    }
    for solver in solvers_that_may_jump(timeline) {
        timeline.baked.detours[solver] = cache.table(&DetourBake { timeline, solver });
    }

    // A detour may move a carrier, and so change where it picks something up.
    if timeline.baked.detours.iter().any(|detours| !detours.poses.is_empty()) {
        bake_attachments(timeline, cache)?;
    }
    Ok(())
}

fn bake_attachments(timeline: &mut Timeline, cache: &BakeCache) -> Result<(), Diagnostic> {
    if timeline.graph.attachments.is_empty() {
        return Ok(());
    }
    timeline.baked.attachments = cache.table(&AttachmentBake { timeline });

    let Some(circular) = timeline.baked.attachments.circular_value else { return Ok(()) };
    Err(Diagnostic::error("where the bone is at this time depends on this very value")
        .at(timeline.graph.fixed_values[circular].time.span)
        .help(
            "choose a time at which it lies still: before it is picked up, or after it is let go",
        ))
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::timeline::testing::{timeline_with_cache, value_at};

    /// A limited arm reaches for a goal, and a separate hand carries a cup.
    const SCRIPT: &str = "FRAMES:20
        KEYS:Tint:1=0:end=1
        CAMERA:location=<0, 1, -9>
        BONE:Upper:length=1:limit.z=-90..90
        BONE:Fore:parent=Upper:length=1
        KEYS:Goal:1=<1,1,0>:end=<1,-1,0>
        IK:Fore:chain=2:target=Goal
        CONST:Far:4
        EASE:rush:t * t
        KEYS:Slide:1=0:rush:end=Far
        BONE:Marker:head=<0,2,0>
        BONE:Hand:length=1
        EXPR:Hand.translate:<Slide(frame - 1), Marker.head.y * time, 0>
        BONE:Cup:head=<1,0,0>
        ATTACH:Cup:to=Hand:from=5:until=15";

    /// Loads the script before and after an edit, and names the bakes that ran again.
    fn baked_again_after(old: &str, new: &str) -> Vec<&'static str> {
        let script: Vec<&str> = SCRIPT.lines().map(str::trim).collect();
        let script = script.join("\n");
        assert!(script.contains(old), "the script has no `{old}`");
        let edited = script.replace(old, new);

        let cache = BakeCache::default();
        let before = timeline_with_cache(&script, &cache);
        let after = timeline_with_cache(&edited, &cache);
        let fresh = timeline_with_cache(&edited, &BakeCache::disabled());
        assert_eq!(value_at(&after, "Cup.head", 20.0), value_at(&fresh, "Cup.head", 20.0));

        let mut bakes = Vec::new();
        if !Arc::ptr_eq(&before.baked.attachments, &after.baked.attachments) {
            bakes.push("attachments");
        }
        if !Arc::ptr_eq(&before.baked.detours[0], &after.baked.detours[0]) {
            bakes.push("detours");
        }
        bakes
    }

    #[test]
    fn an_edit_to_something_else_bakes_nothing() {
        let edits = [
            ("Tint:1=0", "Tint:1=0.125"),
            ("<0, 1, -9>", "Cup.head + <0, 1, -9>"),
            ("FRAMES:20", "FRAMES:20\n// A note.\nKEYS:First:1=0\nBONE:Other"),
        ];
        for (old, new) in edits {
            assert_eq!(baked_again_after(old, new), [""; 0], "after `{new}`");
        }
    }

    #[test]
    fn an_edit_to_what_moves_a_carrier_bakes_only_the_attachments() {
        let edits = [
            ("Far:4", "Far:5"),
            ("t * t", "t * t * t"),
            ("frame - 1", "frame - 2"),
            ("<0,2,0>", "<0,3,0>"),
            ("head.y", "head.x"),
            ("FRAMES:20", "FRAMES:20\nFPS:12"),
            ("<1,0,0>", "<2,0,0>"),
            ("until=15", "until=16"),
            ("until=15", "until=15:snap"),
        ];
        for (old, new) in edits {
            assert_eq!(baked_again_after(old, new), ["attachments"], "after `{new}`");
        }
    }

    #[test]
    fn an_edit_to_a_chain_or_its_goal_bakes_its_detours() {
        let edits = [
            ("-90..90", "-80..90"),
            ("<1,-1,0>", "<1,-0.5,0>"),
            ("target=Goal", "target=Goal:weight=0.5"),
        ];
        for (old, new) in edits {
            assert!(baked_again_after(old, new).contains(&"detours"), "after `{new}`");
        }
    }
}
