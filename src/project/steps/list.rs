//! Lists the files of the steps, in the order of their numbers.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::setup::StepSetups;
use super::unfinished::is_unfinished;
use crate::diagnostic::{Diagnostic, Problems, plural, quoted};
use crate::file_type::FileType;
use crate::files::{NumberedPattern, folder_of, listing_of};
use crate::project::LoadOptions;
use crate::project::files::ProjectFiles;
use crate::project::scene_setup::SceneSetup;
use crate::source::Spanned;

const MOST_STEPS: usize = 1_000_000;
/// Gaps that differ by less than this share count as even, since names round their decimals.
const SAME_GAP: f64 = 0.02;

/// The steps that a SOURCE line names. There is at least one.
pub struct StepFiles {
    pub pattern: NumberedPattern,
    pub steps: Vec<StepFile>,
    setups: StepSetups,
}

pub struct StepFile {
    pub number: f64,
    /// Its scene, or its INI file.
    pub path: PathBuf,
}

impl StepFiles {
    pub fn numbers(&self) -> Arc<[f64]> {
        self.steps.iter().map(|step| step.number).collect()
    }

    pub fn setup_of(&self, step: &StepFile) -> Result<SceneSetup, Diagnostic> {
        self.setups.of(&step.path)
    }
}

/// Whether a path stands for numbered steps. A file may really have a `*` in its name.
pub fn is_step_pattern(path: &Path) -> bool {
    path.to_string_lossy().contains('*') && !path.exists()
}

pub fn read_pattern(path: &Path) -> Result<NumberedPattern, Diagnostic> {
    NumberedPattern::new(path)
        .ok_or_else(|| Diagnostic::error("a pattern of steps has one `*`, where the number goes"))
}

/// Finds the steps of the pattern that is `written` on a SOURCE line.
pub fn find_steps(
    written: &Spanned<String>,
    options: &LoadOptions,
    files: &ProjectFiles,
    problems: &mut Problems,
) -> Result<StepFiles, Diagnostic> {
    let script_folder = folder_of(&files.sources().path(written.span.file)).to_owned();
    let pattern = read_pattern(&files.path_meant_by(written))?;

    let mut warnings = Vec::new();
    let mut steps = list(&pattern, options.listed_steps.as_deref(), files, &mut warnings);
    if steps.len() > MOST_STEPS {
        return Err(Diagnostic::error(format!(
            "this is more than the limit of {MOST_STEPS} steps"
        )));
    }
    check_numbers_differ(&steps)?;
    if steps
        .first()
        .is_some_and(|first| FileType::from_name(&first.path) == Some(FileType::Trajectory))
    {
        return Err(Diagnostic::error(
            "these are trajectories, and only scenes play as numbered steps",
        )
        .help("join them in order into one file, as `cat $(ls -v step_*.xyz) > run.xyz` does"));
    }

    let setups = StepSetups::new(script_folder, options.povray.clone());
    warnings.extend(drop_unfinished(&mut steps, &setups, files));
    warnings.extend(uneven_gap(&steps));
    problems.extend(warnings.into_iter().map(|warning| warning.at(written.span)));

    if steps.is_empty() {
        let message = format!("no numbered file fits {}", quoted(&written.value));
        return Err(Diagnostic::error(message).help("the `*` stands for each file's number"));
    }
    Ok(StepFiles { pattern, steps, setups })
}

/// The numbered files that fit, in order. With `listed`, only those count.
fn list(
    pattern: &NumberedPattern,
    listed: Option<&HashSet<PathBuf>>,
    files: &ProjectFiles,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<StepFile> {
    files.sources().look_for(&listing_of(&pattern.folder));
    let mut steps = Vec::new();
    let mut unnumbered = Vec::new();
    for found in pattern.matches() {
        if listed.is_some_and(|listed| !listed.contains(&found.path)) {
            continue;
        }
        files.sources().look_for(&found.path);
        if !found.path.is_file() {
            continue;
        }
        match found.number {
            Some(number) => steps.push(StepFile { number, path: found.path }),
            None => unnumbered.push(found.path),
        }
    }

    if let Some(first) = unnumbered.iter().min() {
        let count = plural(unnumbered.len(), "file");
        let message = format!("kf leaves out {count} with no number, such as {}", first.display());
        warnings.push(Diagnostic::warning(message));
    }
    steps.sort_by(|a, b| a.number.total_cmp(&b.number).then_with(|| a.path.cmp(&b.path)));
    steps
}

/// Drops the last steps for as long as they are still being written, and gives the warning of that.
/// If the first step looks unfinished too, that is only how the exporter ends its files.
fn drop_unfinished(
    steps: &mut Vec<StepFile>,
    setups: &StepSetups,
    files: &ProjectFiles,
) -> Option<Diagnostic> {
    let last_whole = steps.iter().rposition(|step| !is_unfinished(setups, &step.path, files))?;
    let first_dropped = steps.get(last_whole + 1)?.path.display().to_string();
    if is_unfinished(setups, &steps[0].path, files) {
        return None;
    }

    let mut message = format!("{first_dropped} is left out, because it is not yet whole");
    if steps.len() > last_whole + 2 {
        message += ", and so are the steps after it";
    }
    steps.truncate(last_whole + 1);
    Some(Diagnostic::warning(message).help("run kf again once it has been written"))
}

fn check_numbers_differ(steps: &[StepFile]) -> Result<(), Diagnostic> {
    let Some([first, second]) = steps.array_windows().find(|[a, b]| a.number == b.number) else {
        return Ok(());
    };
    let message = format!(
        "{} and {} are both step {}",
        first.path.display(),
        second.path.display(),
        first.number
    );
    let differ_in_type = FileType::from_name(&first.path) != FileType::from_name(&second.path);
    let help = if differ_in_type {
        "end the pattern in `.pov` or `.ini`"
    } else {
        "kf takes the last number in what `*` stands for, so put `*` only where the step's number is"
    };
    Err(Diagnostic::error(message).help(help))
}

/// The warning for the first gap between numbers that is not the usual one.
fn uneven_gap(steps: &[StepFile]) -> Option<Diagnostic> {
    let mut gaps: Vec<f64> = steps.array_windows().map(|[a, b]| b.number - a.number).collect();
    gaps.sort_by(f64::total_cmp);
    let usual = *gaps.get(gaps.len().checked_sub(1)? / 2)?;
    let [before, after] = steps
        .array_windows()
        .find(|[a, b]| (b.number - a.number - usual).abs() > usual * SAME_GAP)?;
    let message =
        format!("the steps are unevenly numbered: {} follows {}", after.number, before.number);
    let help =
        "each is shown for as long as the others; `:step=EXPR` can play them by their numbers";
    Some(Diagnostic::warning(message).help(help))
}
