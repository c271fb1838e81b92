//! Reads the scripts that a script includes, and those that they include.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::files::{LARGEST_SCRIPT, ProjectFiles};
use crate::diagnostic::{Diagnostic, Problems};
use crate::file_type::FileType;
use crate::files::{name_of, real_path};
use crate::order::describe_cycle;
use crate::script::{FileLine, Includes, include_lines};
use crate::source::Source;

const MOST_SCRIPTS: usize = 1000;
const DEEPEST: usize = 32;

/// Reads each script once, however many lines include it.
pub fn read_includes(script: &Source, files: &ProjectFiles, problems: &mut Problems) -> Includes {
    let mut reader = IncludeReader {
        files,
        includes: Includes::default(),
        known: HashMap::new(),
        open: Vec::new(),
        total_bytes: 0,
    };
    reader.follow_lines_of(script, problems);
    reader.includes
}

struct IncludeReader<'a> {
    files: &'a ProjectFiles,
    includes: Includes,
    /// The scripts that have been read, by their real paths.
    known: HashMap<PathBuf, Arc<Source>>,
    /// The real paths of the scripts that lead to the one being read, and last its own.
    open: Vec<PathBuf>,
    total_bytes: u64,
}

impl IncludeReader<'_> {
    fn follow_lines_of(&mut self, script: &Source, problems: &mut Problems) {
        self.open.push(real_path(&script.path));
        self.total_bytes += script.bytes().len() as u64;
        for line in include_lines(script.text()) {
            if let Some(included) = self.include(&line, problems) {
                self.includes.insert(line.file.span, included);
            }
        }
        self.open.pop();
    }

    fn include(&mut self, line: &FileLine, problems: &mut Problems) -> Option<Arc<Source>> {
        // A note in an older script may name any kind of file.
        if line.may_be_note && FileType::from_name(&line.file.value) != Some(FileType::Script) {
            return None;
        }
        let path = self.files.find(&line.file, problems)?;
        let real = real_path(&path);
        problems.note(self.check_for_cycle(&real).map_err(|error| error.at(line.file.span)))?;
        if let Some(known) = self.known.get(&real) {
            return Some(Arc::clone(known));
        }

        let read = self.read(&line.file.value, &path);
        let source = problems.note(read.map_err(|problem| problem.at(line.file.span)))?;
        self.known.insert(real, Arc::clone(&source));
        self.follow_lines_of(&source, problems);
        Some(source)
    }

    fn check_for_cycle(&self, real: &Path) -> Result<(), Diagnostic> {
        let Some(start) = self.open.iter().position(|open| open == real) else { return Ok(()) };
        let names = self.open[start..].iter().map(|open| name_of(open).to_owned()).collect();
        Err(Diagnostic::error(format!(
            "these scripts include each other: {}",
            describe_cycle(names)
        )))
    }

    fn read(&self, written: &str, path: &Path) -> Result<Arc<Source>, Diagnostic> {
        if written.ends_with(".inc") || written.ends_with(".pov") {
            return Err(Diagnostic::error("this is a scene, not a script")
                .help("put `#include` in the scene, or use TEMPLATE")
                .into_warning("this line is ignored"));
        }
        if self.open.len() > DEEPEST
            || self.known.len() == MOST_SCRIPTS
            || self.total_bytes > LARGEST_SCRIPT
        {
            let hint =
                format!("the limit is {MOST_SCRIPTS} scripts, {DEEPEST} deep, and 64 MiB in all");
            return Err(Diagnostic::error("this includes too much").help(hint));
        }
        self.files
            .read_text(path, LARGEST_SCRIPT)
            .map_err(|cause| Diagnostic::error(format!("cannot read {}: {cause}", path.display())))
    }
}
