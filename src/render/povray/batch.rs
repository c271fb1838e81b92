//! One povray process, which renders one job, a short run of them, or many views of one world.
//!
//! POV-Ray mishandles long and non-ASCII paths, but its working folder may be anything. So it runs
//! in the template's folder, and reads and writes only in a scratch folder with a plain name.

use std::collections::{HashMap, VecDeque};
use std::fs;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::SystemTime;

use anyhow::{Context, Result};

use super::arguments::{DEBUG_FILE, IMAGE_STEM, Invocation, image_format, saved_light_path};
use super::inputs::write_scenes;
use super::messages::SceneLine;
use super::tiles::Tiles;
use crate::diagnostic::line_of;
use crate::files::{MIB, Revision, entries, name_of, or_here, read_limited};
use crate::picture::ImageFormat;
use crate::platform::Usage;
use crate::pov::FileKind;
use crate::process::Process;
use crate::programs::{LOG_FILE, PovrayTimes};
use crate::render::product::Purpose;
use crate::render::runner::{Job, Rendering};
use crate::render::store::stamp::LARGEST_IMAGE;
use crate::scene::read_report;
use crate::source::FileId;

/// How much of the end of a log is read.
const LOG_TAIL: i64 = 4 * MIB as i64;

/// The jobs for one process. There is at least one.
pub struct Work {
    /// Without tiles, each job [`can_follow`] the one before.
    pub jobs: VecDeque<Job>,
    /// The layout of the jobs' views, if they share a parse.
    pub tiles: Option<Tiles>,
}

pub struct Batch {
    process: Process,
    /// The jobs that have not ended, in the order of povray's loop.
    pub remaining: VecDeque<Job>,
    /// The first job, which speaks for all on how to run.
    pub first: Job,
    /// How many jobs have ended with an image.
    pub collected: usize,
    /// What the process had used when it was last measured.
    pub usage: Option<Usage>,
    /// The `frame_number` that povray gives the next job.
    next_number: u32,
    /// The next image as it was last found unfinished. It is read again only once it has changed.
    unfinished: Option<Revision>,
    started: SystemTime,
    /// The layout of the one image that has all the jobs' views, if they are views.
    tiles: Option<Tiles>,
    /// The images that have been cut from that one, and are yet to be collected.
    cut_images: VecDeque<Vec<u8>>,
    /// The user's file behind each side file's name.
    originals: HashMap<String, FileId>,
    /// This is last, so that it outlives the process.
    folder: ScratchFolder,
}

/// A folder that is removed when this is dropped.
struct ScratchFolder(PathBuf);

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// Whether one run of POV-Ray's loop can go on from a job to the `next`.
pub fn can_follow(job: &Job, next: &Job) -> bool {
    let is_same_kind =
        std::sync::Arc::ptr_eq(&job.setup, &next.setup) && job.purpose == next.purpose;
    let is_next_frame =
        next.moment.frame.0 == job.moment.frame.0 + 1 && job.is_on_frame() && next.is_on_frame();
    is_same_kind
        && next.world().is_none()
        && job.blocks.is_some() == next.blocks.is_some()
        && !job.setup.project.numbering.has_no_loop
        && (is_next_frame || !job.setup.reads_loop_numbers())
}

impl Batch {
    pub fn start(work: Work, threads: usize, folder: PathBuf) -> Result<Self> {
        let Work { jobs, tiles } = work;
        let first = jobs[0].clone();
        let folder = ScratchFolder(folder);
        let parsed_jobs: Vec<&Job> =
            if tiles.is_some() { vec![&first] } else { jobs.iter().collect() };
        let scenes = write_scenes(&parsed_jobs, tiles.as_ref(), &folder.0)
            .with_context(|| format!("cannot write in {}", folder.0.display()))?;
        let invocation = Invocation {
            job: &first,
            job_count: parsed_jobs.len(),
            threads,
            folder: &folder.0,
            input: &scenes.input,
            tiles: tiles.as_ref(),
        };

        let povray = &first.setup.povray;
        let mut command = Command::new(&povray.program);
        command.args(invocation.prepare()?);
        command.current_dir(or_here(&first.setup.options().library.working_folder));
        command.stdin(Stdio::null()).stdout(Stdio::null());
        if povray.is_gui() {
            command.stderr(Stdio::null());
        } else {
            command.stderr(File::create(folder.0.join(LOG_FILE))?);
        }

        let started = SystemTime::now();
        Ok(Self {
            process: Process::start(&mut command).context("cannot start povray")?,
            remaining: jobs,
            next_number: first.frame_number(),
            first,
            collected: 0,
            usage: None,
            unfinished: None,
            started,
            tiles,
            cut_images: VecDeque::new(),
            originals: scenes.originals,
            folder,
        })
    }

    /// Whether its jobs are views that share a parse.
    pub fn has_views(&self) -> bool {
        self.tiles.is_some()
    }

    /// How the process ended, if it has.
    pub fn exit_status(&self) -> Option<ExitStatus> {
        self.process.exit_status()
    }

    pub fn measure(&mut self) {
        if self.exit_status().is_none() {
            self.usage = self.process.usage().or(self.usage);
        }
    }

    /// Ends the next job if its image is whole.
    pub fn collect(&mut self) -> Result<Option<Rendering>> {
        if self.cut_images.is_empty() {
            let Some(image) = self.next_image() else { return Ok(None) };
            self.cut_images = match &self.tiles {
                Some(tiles) => tiles.cut(&image)?.into(),
                None => VecDeque::from([image]),
            };
        }
        self.collected += 1;
        let image = self.cut_images.pop_front();
        Ok(self.end_next_job(image))
    }

    /// The next image that povray writes, once it is whole. povray closes an image well before it
    /// exits, and may exit with 0 having written half of one, so only the file itself is believed.
    fn next_image(&mut self) -> Option<Vec<u8>> {
        let job = self.remaining.front()?;
        let format = image_format(job);
        // Between frames there is no loop, and so no number.
        let number = if job.is_on_frame() { self.next_number } else { 0 };
        let path =
            entries(&self.folder.0).find(|path| image_number(path, format) == Some(number))?;

        let revision = Revision::of(&path);
        let is_unchanged = self.unfinished.replace(revision) == Some(revision);
        if is_unchanged && self.exit_status().is_none() {
            return None;
        }
        let image = read_limited(&path, LARGEST_IMAGE).ok()?;
        if !format.is_whole(&image) {
            return None;
        }

        self.unfinished = None;
        Some(image)
    }

    /// Ends the next job, if there is one, with an image or as a failure.
    pub fn end_next_job(&mut self, image: Option<Vec<u8>>) -> Option<Rendering> {
        let job = self.remaining.pop_front()?;
        let report = read_report(&self.folder.0, self.next_number);
        if self.tiles.is_none() {
            self.next_number += 1;
        }
        let light = saved_light_path(&job, &self.folder.0).and_then(|path| fs::read(path).ok());
        Some(Rendering {
            product: job.product,
            image,
            times: if job.purpose == Purpose::Probe { PovrayTimes::of(&self.log()) } else { None },
            blocks: job.blocks,
            light: light.unwrap_or_default(),
            report,
            debug: self.tail_of(DEBUG_FILE),
            started: self.started,
        })
    }

    /// What povray has printed.
    pub fn log(&self) -> String {
        self.tail_of(LOG_FILE)
    }

    fn tail_of(&self, name: &str) -> String {
        let mut bytes = Vec::new();
        if let Ok(mut file) = File::open(self.folder.0.join(name)) {
            // A short file cannot seek so far back, and is read from its start.
            let _ = file.seek(SeekFrom::End(-LOG_TAIL));
            let _ = file.read_to_end(&mut bytes);
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// The user's line behind a place in povray's messages. A driver has none.
    pub fn original_of(&self, name: &str, number: usize) -> Option<SceneLine> {
        let project = &self.first.setup.project;
        let Ok(in_scratch) = Path::new(name).strip_prefix(&self.folder.0) else {
            let path = project.finder().locate(FileKind::INCLUDE, name).unwrap_or(name.into());
            return Some(SceneLine { path, number, is_in_script: false });
        };
        let file = match self.originals.get(name_of(in_scratch)) {
            Some(&original) => original,
            None if name.ends_with(".pov") => project.scene().main().id,
            None => return None,
        };
        let Some(statement) = project.scene().statement_behind(file) else {
            let path = project.sources().path(file);
            return Some(SceneLine { path, number, is_in_script: false });
        };
        let script = project.sources().get(statement.file);
        let number = line_of(script.bytes(), statement.start);
        Some(SceneLine { path: script.path.clone(), number, is_in_script: true })
    }
}

/// The frame number in the name of an image that povray wrote, or 0 if the name has none. How many
/// digits it has depends on povray's options.
fn image_number(path: &Path, format: ImageFormat) -> Option<u32> {
    let without_extension = name_of(path).strip_suffix(format.extension())?.strip_suffix('.')?;
    let digits = without_extension.strip_prefix(IMAGE_STEM)?;
    if digits.is_empty() { Some(0) } else { digits.parse().ok() }
}
