//! Compiles the `face` of each PLAY line. A bake then turns the figures.

use super::points::point_formula;
use crate::diagnostic::{Diagnostic, Problems};
use crate::rig::BoneId;
use crate::script::{PlayLine, Script};
use crate::timeline::bone::Facing;
use crate::timeline::compile::builder::{GraphBuilder, RequiredSize};
use crate::timeline::ids::ClipId;

/// A PLAY line that has become a clip of its figure.
pub struct PlacedLine<'a> {
    pub line: &'a PlayLine,
    /// The bone that the line names as its figure.
    pub root: BoneId,
    pub clip: ClipId,
    /// Its index among the figure's clips.
    pub number: usize,
}

/// This comes after every name is declared, since a point may mention any of them.
pub fn add_facings(
    lines: &[PlacedLine<'_>],
    script: &Script,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    for &PlacedLine { line, root, clip, number } in lines {
        let Some(face) = &line.face else { continue };
        if line.along.is_some() || line.only.is_some() {
            let error = Diagnostic::error("a clip with `along` or `only` cannot `face` a point")
                .at(face.span);
            problems.push(error.help("give `face` to the next clip, or turn the head with LOOK"));
            continue;
        }
        let Some(formula) = point_formula(face, script, builder, problems) else {
            continue;
        };
        let target =
            builder.add_anonymous_track(format!("PLAY:{}:face", line.figure.value), face.span);
        builder.set_formula(target, formula);
        builder.required_sizes.push(RequiredSize { track: target, sizes: &[3] });

        let graph = &mut builder.graph;
        let Some(time) = graph.clips[clip].player().and_then(|player| player.start_of(number))
        else {
            continue;
        };
        let carrier =
            if graph.bones[root].is_top_of_figure() { Some(root) } else { graph.parent(root) };
        graph.facings.push(Facing { clip, number, time, target, carrier });
    }
    builder.graph.facings.sort_by(|a, b| a.time.total_cmp(&b.time));
}
