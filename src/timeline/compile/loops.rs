//! Hands each LOOP line to the track or clip that it names.

use super::Compiler;
use crate::curve::Loop;
use crate::diagnostic::{Diagnostic, quoted};

impl Compiler<'_> {
    pub(super) fn gather_loops(&mut self) {
        for line in self.script.loops() {
            if let Some((_, earlier)) =
                self.loops.insert(&line.name.value, (line.looping, line.name.span))
            {
                let error =
                    Diagnostic::error(format!("{} is looped twice", quoted(&line.name.value)));
                self.problems.push(
                    error
                        .at(line.name.span)
                        .label(earlier, "first looped here")
                        .help("remove one of them"),
                );
            }
        }
    }

    pub(super) fn take_loop(&mut self, name: &str) -> Option<Loop> {
        self.loops.remove(name).map(|(looping, _)| looping)
    }

    pub(super) fn reject_stray_loops(&mut self) {
        for line in self.script.loops() {
            if self.take_loop(&line.name.value).is_none() {
                continue;
            }
            let problem = match self.graph.lookup(&line.name.value) {
                Some(_) => Some(
                    Diagnostic::error(format!(
                        "{} has no keys of its own to loop",
                        quoted(&line.name.value)
                    ))
                    .at(line.name.span)
                    .help(
                        "LOOP takes an ANIMATIONPOINT, KEYS, PATH, POSEKEYS, DATA, TEXT or MOTION",
                    ),
                ),
                None => {
                    let tracks = self.graph.tracks.iter().map(|track| &track.name);
                    self.unknown(
                        "track",
                        &line.name,
                        self.graph.names.keys().chain(tracks).map(String::as_str),
                    )
                }
            };
            self.report(problem);
        }
    }
}
