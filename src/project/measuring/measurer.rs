//! Has povray measure bound copies: the first, and then those of all the later steps at once.

use rayon::prelude::*;

use super::copies::Copies;
use crate::diagnostic::Diagnostic;
use crate::measure::{MeasureError, SceneCopy};
use crate::project::LoadOptions;
use crate::scene::Binding;
use crate::timeline::Timeline;

/// povray sleeps through most of a short run, so this many run for each core.
const RUNS_PER_CORE: usize = 4;

/// The timeline and the options with which copies of a scene are measured.
pub struct Measurer<'a> {
    pub timeline: &'a Timeline,
    pub loop_range: Option<[u32; 2]>,
    pub options: &'a LoadOptions,
}

impl Measurer<'_> {
    pub fn copy_of<'b>(&'b self, binding: &'b Binding) -> SceneCopy<'b> {
        let program = self.options.povray.program.as_deref();
        SceneCopy::new(binding, self.timeline, self.loop_range, &self.options.measuring, program)
    }

    /// The results of `measure` for each step after the first.
    pub fn measure_later_steps<T: Send>(
        &self,
        copies: &Copies,
        measure: impl Fn(&SceneCopy<'_>) -> Result<T, MeasureError> + Sync,
    ) -> Result<Vec<T>, MeasureError> {
        if copies.later_steps.is_empty() {
            return Ok(Vec::new());
        }
        let threads = RUNS_PER_CORE * rayon::current_num_threads();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool =
            pool.map_err(|cause| Diagnostic::error(format!("cannot start threads: {cause}")))?;
        let watcher = self.options.measuring.watcher.as_ref();
        let progress = watcher.map(|watcher| watcher.start("Measuring", copies.later_steps.len()));
        let results = copies.later_steps.par_iter().with_max_len(1).map(|binding| {
            let result = measure(&self.copy_of(binding));
            if let Some(progress) = &progress {
                progress(1);
            }
            result
        });
        pool.install(|| results.collect())
    }
}
