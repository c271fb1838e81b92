//! What a simulation needs from the program that runs it.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::bake::BakeKey;
use crate::diagnostic::Diagnostic;
use crate::physics::WorldMotion;

/// This is called after each step, and may give a reason to stop.
pub type StepWatcher<'a> = Box<dyn FnMut() -> ControlFlow<Diagnostic> + 'a>;

/// A simulation may take minutes, so its host keeps it between runs, and may show its progress.
pub trait WorldHost {
    fn kept(&self, key: BakeKey) -> Option<Arc<WorldMotion>>;

    fn keep(&self, key: BakeKey, motion: &Arc<WorldMotion>);

    /// Starts to watch a simulation of this many steps, or gives `None` if none may run.
    fn start(&self, steps: usize) -> Option<StepWatcher<'_>>;
}
