//! Running povray.

mod batch;
mod driver;
mod loop_files;
mod loop_options;
mod messages;
mod pool;
mod program;
mod purpose;
mod sizing;
mod windows;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::SystemTime;

use super::RenderPlan;
use super::light::LightFiles;
use super::plan::Conduct;
use crate::frames::Moment;
use crate::survey::UseId;
pub use loop_files::LoopFiles;
pub use pool::Pool;
pub use program::{Povray, find_povray};
pub use sizing::LONGEST_BATCH;

index_vec::define_index_type! { pub struct JobId = u32; }

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Frame,
    /// One of the views of a blurred frame.
    Blur,
    /// These two are run for the light that they save.
    Photons,
    Radiosity,
}

/// One scene to be rendered.
#[derive(Clone)]
pub struct Job {
    pub id: JobId,
    pub plan: Arc<RenderPlan>,
    pub moment: Moment,
    pub conduct: Conduct,
    pub purpose: Purpose,
    pub light: LightFiles,
}

impl Job {
    fn frame_number(&self) -> u32 {
        self.plan.project.numbering.number_of(self.moment.frame)
    }

    /// Whether one run of POV-Ray's loop can go on from this job to `next`.
    fn leads_to(&self, next: &Self) -> bool {
        let is_on_frame = |job: &Self| job.plan.between_frames(job.moment).is_none();
        let follows = next.moment.frame.0 == self.moment.frame.0 + 1
            && is_on_frame(self)
            && is_on_frame(next);
        Arc::ptr_eq(&self.plan, &next.plan)
            && self.purpose == next.purpose
            && !self.plan.project.numbering.is_still
            && (follows || !self.plan.reads_numbers())
    }
}

/// What came of a job.
pub struct Rendering {
    pub job: JobId,
    /// If there is none, the reason is in the pool's messages.
    pub image: Option<Vec<u8>>,
    /// The names that the scene reported, as far as it got.
    pub report: Option<BTreeSet<(UseId, String)>>,
    pub debug: String,
    /// The light that it saved, if that was its purpose.
    pub light: Vec<u8>,
    /// When its process started.
    pub started: SystemTime,
}
