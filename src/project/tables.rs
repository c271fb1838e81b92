//! Reads each table or sound once, for all the DATA lines that name it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::analyses::Analyser;
use super::file_cache::{FileCache, FileKey};
use super::files::ProjectFiles;
use crate::diagnostic::{Diagnostic, Problems};
use crate::file_type::FileType;
use crate::files::{is_utf16, real_path};
use crate::script::{DataLine, Script};
use crate::source::LARGEST_SOURCE;
use crate::table::{self, DataRequest, RequestKey, TableData};
use crate::timeline::{DataFile, Loaded};

/// The answers that each table gave to all of the lines that name it.
pub type TableCache = FileCache<Vec<RequestKey>, Vec<Option<TableData>>, 16>;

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
    cache: &TableCache,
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
            let answers = read_table(&table.path, &own_lines, files, cache, problems);
            for (&index, answer) in table.line_indices.iter().zip(answers) {
                lines[index].file = answer.map(DataFile::Table);
            }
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

/// The answer to each of the `lines` that name one table. If it cannot be read, there are none.
fn read_table(
    path: &Path,
    lines: &[&DataLine],
    files: &ProjectFiles,
    cache: &TableCache,
    problems: &mut Problems,
) -> Vec<Option<TableData>> {
    let requests: Vec<&DataRequest> = lines.iter().map(|line| &line.request).collect();
    let key =
        FileKey::new(path, requests.iter().map(|request| request.key()).collect(), files.sources());
    if let Some(answers) = cache.find(&key) {
        return answers;
    }
    let source = match files.read_text(path, LARGEST_SOURCE) {
        Ok(source) => source,
        Err(cause) => {
            let message = format!("cannot read the table {}: {cause}", path.display());
            problems.push(Diagnostic::error(message).at(lines[0].file.span));
            return Vec::new();
        }
    };

    let earlier_problems = problems.count();
    let answers = table::read(source.text(), &requests, problems);
    // A message must quote the table's text, so a table that draws one is read by every load.
    if problems.count() == earlier_problems {
        files.sources().release(source.id);
        cache.keep(key, answers.clone());
    }
    answers
}
