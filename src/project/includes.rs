//! Reads the scripts that a script includes, and those that they include.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::loader::{LARGEST_SCRIPT, Loader};
use crate::diagnostic::{Diagnostic, Problems};
use crate::files::{name_of, real_path};
use crate::order::describe_cycle;
use crate::script::{FileLine, Includes, include_lines};
use crate::source::Source;

const MOST_SCRIPTS: usize = 1000;
const DEEPEST: usize = 32;

#[derive(Default)]
struct Reading {
    includes: Includes,
    read: HashMap<PathBuf, Arc<Source>>,
    /// The script being read, and those that lead to it.
    open: Vec<PathBuf>,
    bytes: u64,
}

impl Loader {
    pub(super) fn includes(&self, script: &Source, problems: &mut Problems) -> Includes {
        let mut reading = Reading::default();
        self.follow_includes(script, &mut reading, problems);
        reading.includes
    }

    fn follow_includes(&self, script: &Source, reading: &mut Reading, problems: &mut Problems) {
        reading.open.push(real_path(&script.path));
        reading.bytes += script.bytes().len() as u64;
        for line in include_lines(script.text()) {
            let included = self.include(&line, reading, problems);
            reading.includes.extend(included.map(|source| (line.file.span, source)));
        }
        reading.open.pop();
    }

    fn include(
        &self,
        FileLine { file, may_be_note }: &FileLine,
        reading: &mut Reading,
        problems: &mut Problems,
    ) -> Option<Arc<Source>> {
        // A note in an older script may name any kind of file.
        if *may_be_note && !file.value.to_ascii_lowercase().ends_with(".kfs") {
            return None;
        }
        let path = self.find(file, problems)?;
        let (real, error) =
            (real_path(&path), |message: String| Diagnostic::error(message).at(file.span));
        let source = if let Some(start) = reading.open.iter().position(|open| *open == real) {
            let names = reading.open[start..].iter().map(|open| name_of(open).to_owned()).collect();
            Err(error(format!("these scripts include each other: {}", describe_cycle(names))))
        } else if let Some(known) = reading.read.get(&real) {
            return Some(Arc::clone(known));
        } else if [".inc", ".pov"].iter().any(|ending| file.value.ends_with(ending)) {
            let warning = error("this is a scene, not a script".into())
                .help("put `#include` in the scene, or use TEMPLATE");
            Err(warning.into_warning("this line is ignored"))
        } else if reading.open.len() > DEEPEST
            || reading.read.len() == MOST_SCRIPTS
            || reading.bytes > LARGEST_SCRIPT
        {
            Err(error("this includes too much".into()).help(format!(
                "the limit is {MOST_SCRIPTS} scripts, {DEEPEST} deep, and 64 MiB in all"
            )))
        } else {
            self.sources
                .read_text(&path, LARGEST_SCRIPT)
                .map_err(|cause| error(format!("cannot read {}: {cause}", path.display())))
        };
        let source = problems.note(source)?;
        reading.read.insert(real, Arc::clone(&source));
        self.follow_includes(&source, reading, problems);
        Some(source)
    }
}
