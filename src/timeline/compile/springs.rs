//! SPRING: a track that chases an anonymous one. A bake later works out its values.

use super::builder::{DottedNames, GraphBuilder};
use super::texts::PendingFormula;
use crate::diagnostic::Problems;
use crate::script::Script;
use crate::timeline::track::{SpringTrack, TrackSource};

/// Declares each spring's track. Returns the targets, still to be compiled.
pub fn add_springs<'a>(
    script: &'a Script,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Vec<PendingFormula<'a>> {
    let mut pending = Vec::new();
    for line in script.springs() {
        let declared = builder.declare_track(&line.name, DottedNames::ChannelsOnly, problems);
        let Some(declared) = declared else { continue };
        let target = builder.add_anonymous_track(line.name.value.clone(), line.target.span);
        pending.push(PendingFormula { track: target, expression: &line.target });

        let track = declared.id;
        let spring = builder.graph.springs.push(SpringTrack { track, target, spring: line.spring });
        builder.graph.tracks[track].source = TrackSource::Spring(spring);
        // The target may fail to be finite between two frames, where only the spring sees it.
        builder.graph.tracks[track].is_fallible = true;
    }
    pending
}
