//! GRADE: adds a track for each of its numbers.

use super::builder::GraphBuilder;
use crate::diagnostic::{Diagnostic, Problems};
use crate::formula::Expression;
use crate::script::Script;
use crate::timeline::grading::Grading;
use crate::timeline::ids::TrackId;

pub fn add_grade(script: &Script, builder: &mut GraphBuilder, problems: &mut Problems) {
    let mut lines = script.grades();
    let Some(line) = lines.next() else { return };
    if let Some(second) = lines.next() {
        let error = Diagnostic::error("a script has only one GRADE").at(second.span);
        problems.push(error.label(line.span, "the first").help("put all the options on one line"));
    }
    builder.graph.grading = Some(Grading {
        exposure: add_number("exposure", line.exposure.as_ref(), builder, problems),
        glow: add_number("glow", line.glow.as_ref(), builder, problems),
        vignette: add_number("vignette", line.vignette.as_ref(), builder, problems),
        saturation: add_number("saturation", line.saturation.as_ref(), builder, problems),
        tone: line.tone,
    });
}

fn add_number(
    option: &str,
    expression: Option<&Expression>,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) -> Option<TrackId> {
    builder.add_option_track(format!("GRADE:{option}"), expression?, &[1], problems)
}
