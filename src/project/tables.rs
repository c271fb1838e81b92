//! Reads each table or sound once, for all the DATA lines that name it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::analyses::Analyser;
use super::files::ProjectFiles;
use crate::diagnostic::{Diagnostic, Problems};
use crate::file_type::FileType;
use crate::files::{is_utf16, real_path};
use crate::script::{DataLine, Script};
use crate::source::LARGEST_SOURCE;
use crate::table;
use crate::timeline::{DataFile, Loaded};

type LoadedData<'a> = Loaded<'a, DataLine, DataFile>;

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
    analyser: &Analyser<'_>,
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
        let own_lines: Vec<&DataLine> =
            table.line_indices.iter().map(|&index| lines[index].line).collect();
        if is_sound(&table.path, own_lines[0]) {
            let analyses = analyser.analyse_for(&table.path, &own_lines, problems);
            for (&index, analysis) in table.line_indices.iter().zip(analyses) {
                lines[index].file = Some(DataFile::Sound(analysis));
            }
        } else if let Some(option) = own_lines.iter().find_map(|line| line.sound_option.as_ref()) {
            let message =
                format!("`{}` is for a sound, but this file is read as a table", option.value);
            problems.push(Diagnostic::error(message).at(option.span));
        } else {
            read_table(table, files, &mut lines, problems);
        }
    }
    lines
}

/// Both tables and sounds go by many names, and a table may have a column called `beat`.
fn is_sound(path: &Path, line: &DataLine) -> bool {
    match FileType::from_name(path) {
        Some(file_type) => file_type == FileType::Sound,
        None => line.feature.is_some() && starts_as_binary(path),
    }
}

/// Text has no zero bytes, unless it is UTF-16.
fn starts_as_binary(path: &Path) -> bool {
    let mut start = [0; 64];
    let is_read =
        path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok();
    is_read && start.contains(&0) && !is_utf16(&start)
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
        lines[index].file = answer.map(DataFile::Table);
    }

    // A table may be large, so its text is kept only if a message must quote it.
    if problems.count() == earlier_problems {
        files.sources().release(source.id);
    }
}
