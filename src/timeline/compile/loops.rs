//! LOOP: hands each such line to the track or the recording that it names.

use std::collections::HashMap;

use super::builder::GraphBuilder;
use crate::curve::Loop;
use crate::diagnostic::{Diagnostic, Problems, quoted};
use crate::script::{LoopLine, Name, Script};

/// The LOOP lines that nothing has claimed yet, by the names that they give.
pub struct Loops<'a>(HashMap<&'a str, &'a LoopLine>);

impl<'a> Loops<'a> {
    pub fn gather(script: &'a Script, problems: &mut Problems) -> Self {
        let mut lines = HashMap::new();
        for line in script.loops() {
            let name = &line.name;
            if let Some(earlier) = lines.insert(name.value.as_str(), line) {
                let error = Diagnostic::error(format!("{} is looped twice", quoted(&name.value)))
                    .at(name.span)
                    .label(earlier.name.span, "first looped here")
                    .help("remove one of them");
                problems.push(error);
            }
        }
        Self(lines)
    }

    /// Claims the LOOP that gives `name`, if there is one.
    pub fn take(&mut self, name: &str) -> Option<Loop> {
        self.0.remove(name).map(|line| line.looping)
    }

    /// Reports each LOOP that names nothing that can loop.
    pub fn report_unclaimed(
        mut self,
        script: &Script,
        builder: &mut GraphBuilder,
        problems: &mut Problems,
    ) {
        for line in script.loops() {
            if self.take(&line.name.value).is_some() {
                report_unclaimed_loop(&line.name, builder, problems);
            }
        }
    }
}

fn report_unclaimed_loop(name: &Name, builder: &mut GraphBuilder, problems: &mut Problems) {
    let graph = &builder.graph;
    if graph.find_value(&name.value).is_none() {
        builder.names.report_unknown("track", name, graph.names_and_channels(), problems);
        return;
    }
    let error = Diagnostic::error(format!(
        "{} has no keys of its own to loop",
        quoted(&name.value)
    ))
    .at(name.span)
    .help("LOOP takes an ANIMATIONPOINT, KEYS, PATH, POSEKEYS, DATA, TEXT, MOTION or TRAJECTORY");
    problems.push(error);
}
