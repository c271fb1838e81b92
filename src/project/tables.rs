//! Reads each table once, for all the DATA lines that name it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::files::ProjectFiles;
use crate::diagnostic::{Diagnostic, Problems};
use crate::files::real_path;
use crate::script::{DataLine, Script};
use crate::source::LARGEST_SOURCE;
use crate::table::{self, TableData};
use crate::timeline::Loaded;

type LoadedData<'a> = Loaded<'a, DataLine, TableData>;

/// A table's file, and the DATA lines that name it.
struct TableFile {
    /// The path as the first of those lines has it.
    path: PathBuf,
    /// The indices of those lines among all the DATA lines.
    line_indices: Vec<usize>,
}

/// Each DATA line of a script, with what it asks of its table.
pub(super) fn read_tables<'a>(
    script: &'a Script,
    files: &ProjectFiles,
    problems: &mut Problems,
) -> Vec<LoadedData<'a>> {
    let mut lines: Vec<_> = script.tables().map(|line| Loaded { line, file: None }).collect();

    let mut tables: BTreeMap<PathBuf, TableFile> = BTreeMap::new();
    for (index, loaded) in lines.iter().enumerate() {
        let Some(path) = files.find(&loaded.line.file, problems) else { continue };
        let table =
            tables.entry(real_path(&path)).or_insert(TableFile { path, line_indices: Vec::new() });
        table.line_indices.push(index);
    }

    for table in tables.values() {
        read_table(table, files, &mut lines, problems);
    }
    lines
}

/// Reads one table, and fills in the lines that name it.
fn read_table(
    table: &TableFile,
    files: &ProjectFiles,
    lines: &mut [LoadedData<'_>],
    problems: &mut Problems,
) {
    let source = match files.read_text(&table.path, LARGEST_SOURCE) {
        Ok(source) => source,
        Err(cause) => {
            let first_line = lines[table.line_indices[0]].line;
            let message = format!("cannot read the table {}: {cause}", table.path.display());
            problems.push(Diagnostic::error(message).at(first_line.file.span));
            return;
        }
    };

    let earlier_problems = problems.count();
    let requests: Vec<_> =
        table.line_indices.iter().map(|&index| &lines[index].line.request).collect();
    let answers = table::read(source.text(), &requests, problems);
    for (&index, answer) in table.line_indices.iter().zip(answers) {
        lines[index].file = answer;
    }

    // A table may be large, so its text is kept only if a message must quote it.
    if problems.count() == earlier_problems {
        files.sources().release(source.id);
    }
}
