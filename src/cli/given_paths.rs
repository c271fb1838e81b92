//! The paths on a command line, among which may be a list of steps that a shell has expanded.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::file_type::FileType;
use crate::files::pattern_of_list;

/// The paths of a command line, sorted by their meaning.
pub struct GivenPaths {
    /// The script or what stands for one, which for a list of steps is their pattern.
    pub script: PathBuf,
    pub listed_steps: Option<Arc<HashSet<PathBuf>>>,
    /// The one path that follows, if there is one.
    pub last: Option<PathBuf>,
}

impl GivenPaths {
    pub fn new(first: &Path, others: &[PathBuf]) -> Result<Self, Diagnostic> {
        let step_count = others.iter().take_while(|other| is_another_step(first, other)).count();
        let (later_steps, rest) = others.split_at(step_count);
        if let [_, extra, ..] = rest {
            return Err(unexpected(extra));
        }

        let last = rest.first().cloned();
        if later_steps.is_empty() {
            return Ok(Self { script: first.to_owned(), listed_steps: None, last });
        }
        let steps = [&[first.to_owned()], later_steps].concat();
        let Some(script) = pattern_of_list(&steps) else {
            return Err(Diagnostic::error(
                "these files are no series, since they differ in more than a number",
            )
            .help("give steps such as md_0.pov and md_1.pov, or the pattern 'md_*.pov'"));
        };
        Ok(Self { script, listed_steps: Some(Arc::new(steps.into_iter().collect())), last })
    }

    /// As [`Self::new`], for a command that takes no output folder.
    pub fn without_out(first: &Path, others: &[PathBuf]) -> Result<Self, Diagnostic> {
        let paths = Self::new(first, others)?;
        match &paths.last {
            Some(extra) => Err(unexpected(extra)),
            None => Ok(paths),
        }
    }
}

fn is_another_step(first: &Path, other: &Path) -> bool {
    let file_type = FileType::from_name(first);
    let is_step = matches!(file_type, Some(FileType::Scene | FileType::Ini | FileType::Trajectory));
    is_step && FileType::from_name(other) == file_type && other.is_file()
}

fn unexpected(path: &Path) -> Diagnostic {
    Diagnostic::error(format!("{} is one path too many", path.display()))
        .help("only numbered scenes or INI files may come as a list")
}
