//! Reads each table once, for all the DATA lines that name it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::Loader;
use crate::diagnostic::{Diagnostic, Problems};
use crate::files::real_path;
use crate::script::{DataLine, Script};
use crate::source::LARGEST_SOURCE;
use crate::table::{self, Measurements};

impl Loader {
    pub(super) fn tables(
        &self,
        script: &Script,
        problems: &mut Problems,
    ) -> Vec<Option<Measurements>> {
        let lines: Vec<&DataLine> = script.tables().collect();
        let mut by_file: BTreeMap<PathBuf, (PathBuf, Vec<usize>)> = BTreeMap::new();
        for (index, line) in lines.iter().enumerate() {
            if let Some(path) = self.find(&line.file, problems) {
                by_file.entry(real_path(&path)).or_insert((path, Vec::new())).1.push(index);
            }
        }
        let mut answers = vec![None; lines.len()];
        for (path, indices) in by_file.into_values() {
            let unreadable = |cause| {
                Diagnostic::error(format!("cannot read the table {}: {cause}", path.display()))
                    .at(lines[indices[0]].file.span)
            };
            let Some(source) =
                problems.note(self.sources.read_text(&path, LARGEST_SOURCE).map_err(unreadable))
            else {
                continue;
            };
            let requests: Vec<_> = indices.iter().map(|&index| &lines[index].request).collect();
            let before = problems.count();
            for (&index, answer) in
                indices.iter().zip(table::read(source.text(), &requests, problems))
            {
                answers[index] = answer;
            }
            // A message must quote the decoded text.
            if problems.count() == before {
                self.sources.release(source.id);
            }
        }
        answers
    }
}
