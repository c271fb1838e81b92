//! What the scheduler asks of whatever renders scenes: povray itself, or a fake in tests.

use std::collections::{BTreeSet, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::Result;

use super::blocks::BlockMask;
use super::product::{ProductId, Purpose, Technique};
use super::setup::RenderSetup;
use super::sweep::Sweep;
use crate::dependencies::ReferenceId;
use crate::diagnostic::Report;
use crate::frames::Moment;
use crate::programs::PovrayTimes;

/// The most jobs that share one povray process.
pub const LONGEST_BATCH: usize = 6;

/// Renders jobs in the background. Only [`Self::wait`] blocks, and dropping it stops its work.
pub trait Runner {
    /// Starts as many jobs from the front of the queue as there is room for. They may end in any
    /// order, except that a sequential job starts only when nothing else is running.
    fn start(&mut self, queue: &mut JobQueue) -> Result<()>;

    /// Returns what has ended since the last call. A job that was started but must start again
    /// goes back to the front of the queue.
    fn collect(&mut self, queue: &mut JobQueue) -> Result<Vec<Rendering>>;

    /// Pauses until it is worth calling [`Self::collect`] again.
    fn wait(&self);

    fn is_idle(&self) -> bool;

    /// Stops the jobs of all products after this one, and forgets what has gone wrong with them.
    fn abandon_after(&mut self, product: ProductId);

    /// The errors and warnings so far, each once.
    fn messages(&self) -> Report;
}

/// The jobs that are ready to start.
#[derive(Default)]
pub struct JobQueue {
    /// The most urgent job is at the front.
    pub jobs: VecDeque<Job>,
    /// While this is set, one job at a time has the whole machine.
    pub is_exclusive: bool,
}

/// One moment of a scene, to be rendered for a product.
#[derive(Clone)]
pub struct Job {
    pub product: ProductId,
    pub setup: Arc<RenderSetup>,
    pub moment: Moment,
    pub purpose: Purpose,
    pub light: LightFiles,
    pub technique: Technique,
    /// With this, only these blocks of the image need be traced.
    pub blocks: Option<Arc<BlockMask>>,
}

/// The saved light that a job loads.
#[derive(Clone, Debug, Default)]
pub struct LightFiles {
    pub photons: Option<PathBuf>,
    /// Files of samples, which are loaded as one, in this order.
    pub radiosity: Vec<PathBuf>,
}

/// What came of a job.
pub struct Rendering {
    pub product: ProductId,
    /// If there is no image, the reason is in the runner's messages.
    pub image: Option<Vec<u8>>,
    /// The job's own blocks. With these, the rest of the image may be blank.
    pub blocks: Option<Arc<BlockMask>>,
    /// What povray spent on a probe.
    pub times: Option<PovrayTimes>,
    /// The file of photons or radiosity, if that was the job's purpose and the scene has any.
    pub light: Vec<u8>,
    /// The file names that the scene reported as far as it got, each with the place that named it.
    pub report: Option<BTreeSet<(ReferenceId, String)>>,
    /// What the scene printed with `#debug`, if that was asked for.
    pub debug: String,
    /// When the job's process started.
    pub started: SystemTime,
}

/// The rules that the processes which render a scene must keep to.
#[derive(Clone, Copy, Debug)]
pub struct ProcessPolicy {
    /// More threads leave the pixels alone.
    pub allows_threads: bool,
    /// Several jobs may follow each other in one process.
    pub shares_processes: bool,
    /// povray has more to do once the image is whole, so it must be left to exit.
    pub works_until_exit: bool,
    /// There must be one process at a time, and the frames must come in order.
    pub is_sequential: bool,
}

impl ProcessPolicy {
    pub fn for_images(setup: &RenderSetup) -> Self {
        let effects = &setup.effects;
        let works_until_exit = effects.has_side_effects() || setup.settings.shows_debug;
        let needs_own_process = effects.is_random
            || effects.must_be_main_file
            || effects.is_uncacheable
            || effects.passes_state()
            || works_until_exit;
        Self {
            allows_threads: !effects.is_random,
            shares_processes: !needs_own_process,
            works_until_exit,
            is_sequential: effects.passes_state()
                || (effects.has_side_effects() && setup.settings.jobs.is_none()),
        }
    }
}

impl Job {
    pub fn policy(&self) -> ProcessPolicy {
        let for_images = ProcessPolicy::for_images(&self.setup);
        match self.purpose {
            Purpose::Frame | Purpose::BlurSample => for_images,
            Purpose::Mask | Purpose::Plate => {
                ProcessPolicy { shares_processes: false, ..for_images }
            }
            // povray prints its times last.
            Purpose::Probe => {
                ProcessPolicy { shares_processes: false, works_until_exit: true, ..for_images }
            }
            // With one thread, the light is the same wherever it is gathered.
            Purpose::Photons | Purpose::RadiosityView => ProcessPolicy {
                allows_threads: false,
                shares_processes: false,
                works_until_exit: true,
                ..for_images
            },
        }
    }

    /// The stand-ins that take the place of its moving parts, if any do.
    pub fn sweep(&self) -> Option<&Sweep> {
        if let Technique::StandIns(sweep) = &self.technique { Some(sweep) } else { None }
    }

    /// Whether kf cuts or joins what povray writes, and so can take that in any format.
    pub fn is_reworked(&self) -> bool {
        self.world().is_some() || self.blocks.is_some() || self.purpose == Purpose::Plate
    }

    /// Whether it is anti-aliased and written as the moments of a blurred frame are.
    pub fn is_for_blur(&self) -> bool {
        self.purpose == Purpose::BlurSample || self.sweep().is_some_and(|sweep| sweep.is_for_blur)
    }

    /// The hash of its world, if it is to share a parse with other views of that.
    pub fn world(&self) -> Option<u128> {
        if let Technique::View { world } = self.technique { Some(world) } else { None }
    }

    /// Whether one parse of the scene can serve both this job and another.
    pub fn shares_parse_with(&self, other: &Self) -> bool {
        self.world().is_some()
            && self.world() == other.world()
            && self.purpose == other.purpose
            && Arc::ptr_eq(&self.setup, &other.setup)
    }

    /// The `frame_number` that the scene is to see.
    pub fn frame_number(&self) -> u32 {
        self.setup.project.numbering.number_of(self.moment.frame)
    }

    /// Whether the scene's `clock` is that of a whole frame.
    pub fn is_on_frame(&self) -> bool {
        self.setup.position_between_frames(self.moment).is_none()
    }
}
