//! Running povray.

mod batch;
mod driver;
mod loop_files;
mod messages;
mod pool;
mod program;
mod sizing;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::SystemTime;

use super::RenderPlan;
use super::plan::Conduct;
use crate::scene::Moment;
use crate::survey::UseId;
pub use loop_files::LoopFiles;
pub use pool::Pool;
pub use program::Povray;

index_vec::define_index_type! { pub struct JobId = u32; }

/// One scene to be rendered.
#[derive(Clone)]
pub struct Job {
    pub id: JobId,
    pub plan: Arc<RenderPlan>,
    pub moment: Moment,
    pub conduct: Conduct,
}

impl Job {
    fn frame_number(&self) -> u32 {
        self.plan.project.numbering.number_of(self.moment.frame)
    }
}

/// What came of a job.
pub struct Rendering {
    pub job: JobId,
    /// If there is none, the reason is in the pool's messages.
    pub png: Option<Vec<u8>>,
    /// The names that the scene reported, as far as it got.
    pub report: Option<BTreeSet<(UseId, String)>>,
    pub debug: String,
    /// When its process started.
    pub started: SystemTime,
}
