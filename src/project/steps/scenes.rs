//! Binds the scene of every step to the script.

use std::sync::Arc;

use rayon::prelude::*;

use super::list::{StepFile, StepFiles};
use crate::diagnostic::{Diagnostic, Problems};
use crate::files::{MIB, NumberedPattern};
use crate::platform;
use crate::project::LoadOptions;
use crate::project::files::ProjectFiles;
use crate::scene::{self, BindOptions, Binding};
use crate::script::Script;
use crate::timeline::PartialTimeline;

/// The scene of each step, in order.
#[derive(Debug)]
pub struct StepScenes {
    pub pattern: NumberedPattern,
    numbers: Arc<[f64]>,
    pub bindings: Vec<Arc<Binding>>,
}

impl StepScenes {
    /// The index of the step that has a number, or else of the last one before it.
    pub fn index_of(&self, number: f64) -> usize {
        let count = self.numbers.partition_point(|&own| own <= number);
        count.clamp(1, self.bindings.len()) - 1
    }
}

/// Binds the steps after the `first`. Their warnings would repeat the first's, so only an error is
/// reported, and only that of the earliest step to have one.
pub fn bind_steps(
    steps: &StepFiles,
    first: Arc<Binding>,
    script: &Script,
    timeline: &PartialTimeline,
    options: &LoadOptions,
    files: &ProjectFiles,
) -> Result<StepScenes, Diagnostic> {
    let mut bindings = vec![first];
    if !options.binds_one_step {
        check_memory(steps, &bindings[0])?;
        let later = steps.steps[1..].par_iter();
        let results: Vec<_> =
            later.map(|step| bind_step(steps, step, script, timeline, options, files)).collect();
        for result in results {
            bindings.push(Arc::new(result?));
        }
    }
    Ok(StepScenes { pattern: steps.pattern.clone(), numbers: steps.numbers(), bindings })
}

fn bind_step(
    steps: &StepFiles,
    step: &StepFile,
    script: &Script,
    timeline: &PartialTimeline,
    options: &LoadOptions,
    files: &ProjectFiles,
) -> Result<Binding, Diagnostic> {
    let (scene, finder) = steps.setup_of(step)?.open(files)?;
    let mut problems = Problems::default();
    let bind_options = BindOptions { is_step: true, ..options.binding };
    let binding = scene::bind(scene, finder, script, timeline, bind_options, &mut problems);
    match problems.into_first_error() {
        Some(error) => Err(error.in_file(&step.path)),
        None => Ok(binding),
    }
}

/// All the steps are held in memory, so more than there is room for are refused before they are read.
fn check_memory(steps: &StepFiles, first: &Binding) -> Result<(), Diagnostic> {
    let needed = first.scene.main().bytes().len() as u64 * steps.steps.len() as u64;
    if platform::available_memory().is_some_and(|available| needed > available) {
        let message = format!(
            "these steps need about {} MiB of memory, which is more than is free",
            needed / MIB
        );
        let help = "render them in parts with narrower patterns, or have each step include its large meshes";
        return Err(Diagnostic::error(message).help(help));
    }
    Ok(())
}
