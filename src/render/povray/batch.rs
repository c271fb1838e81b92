//! One povray process, rendering one job or a short run of them.
//!
//! POV-Ray mishandles long and non-ASCII paths, but its working folder may be anything. So it runs
//! in the template's folder, and reads and writes only in a scratch folder with a plain name.

use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::SystemTime;
use std::{fs, io};

use anyhow::{Context, Result};

use super::loop_options::loop_options;
use super::windows::gui_arguments;
use super::{Job, Rendering, driver};
use crate::files::{MIB, Revision, decode, entries, name_of, or_here, read_limited};
use crate::platform::Usage;
use crate::pov::{FileKind, Opening, Options, SourceIni};
use crate::process::Process;
use crate::render::stamp::LARGEST_IMAGE;
use crate::scene::{Filler, read_report};
use crate::source::FileId;

/// Whatever an INI file says of these, kf must have its own way.
const FIXED_OPTIONS: [&str; 5] = [
    "Output_to_File=on",
    "Frame_Step=1",
    "Field_Render=off",
    "Clockless_Animation=off",
    "Real_Time_Raytracing=off",
];

pub struct Batch {
    process: Process,
    /// The jobs that have not ended, each of which leads to the next.
    pub remaining: VecDeque<Job>,
    /// The first job, which speaks for all on how to run.
    pub first: Job,
    pub collected: usize,
    /// The `frame_number` that povray gives the next job.
    number: u32,
    /// The image that was last found unfinished. It is read again only once it has changed.
    unfinished: Option<Revision>,
    pub usage: Option<Usage>,
    started: SystemTime,
    /// The user's file behind each side file.
    originals: HashMap<String, FileId>,
    /// Last, so that it outlives the process.
    folder: Scratch,
}

struct Scratch(PathBuf);

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

impl Batch {
    /// There must be a job.
    pub fn start(jobs: VecDeque<Job>, threads: usize, folder: PathBuf) -> Result<Self> {
        let (first, folder) = (jobs[0].clone(), Scratch(folder));
        let plan = &first.plan;
        let (input, originals) = write_scenes(&jobs, &folder.0)
            .with_context(|| format!("cannot write in {}", folder.0.display()))?;
        let options = &plan.project.finder().options;
        let mut arguments = source_ini(options, &folder.0)?;
        arguments.extend(
            ["-D", "-P", "-V", "-C", "-GR", "-GS", &format!("+WT{threads}")].map(String::from),
        );
        arguments.extend(plan.settings.quality(options));
        arguments
            .extend(plan.settings.options.iter().cloned().chain(FIXED_OPTIONS.map(String::from)));
        arguments.extend(first.prepare(&folder.0).context("cannot copy the saved light")?);
        arguments.extend(plan.settings.shows_debug.then(|| "+GDdebug.txt".into()));
        arguments
            .extend(options.restored_paths.iter().map(|path| format!("+L\"{}\"", path.display())));
        let image = folder.0.join("image").with_extension(first.format().extension());
        arguments
            .extend([format!("+I\"{}\"", input.display()), format!("+O\"{}\"", image.display())]);
        arguments.extend(loop_options(&first, jobs.len()));

        let mut command = Command::new(&plan.povray.program);
        command
            .current_dir(or_here(&options.library.working_folder))
            .stdin(Stdio::null())
            .stdout(Stdio::null());
        if plan.povray.is_gui() {
            command
                .args(gui_arguments(&arguments, &folder.0, &options.library.working_folder)?)
                .stderr(Stdio::null());
        } else {
            command.args(arguments).stderr(File::create(folder.0.join("log.txt"))?);
        }
        let started = SystemTime::now();
        let process = Process::start(&mut command).context("cannot start povray")?;
        Ok(Self {
            process,
            remaining: jobs,
            number: first.frame_number(),
            unfinished: None,
            first,
            collected: 0,
            usage: None,
            started,
            originals,
            folder,
        })
    }

    /// How the process ended, if it has.
    pub fn exit(&self) -> Option<ExitStatus> {
        self.process.exit()
    }

    pub fn measure(&mut self) {
        if self.exit().is_none() {
            self.usage = self.process.usage().or(self.usage);
        }
    }

    /// The next image, once it is whole. povray closes it well before it exits, and may exit with
    /// 0 having written half of it, so only the file itself is believed.
    pub fn collect(&mut self) -> Option<Rendering> {
        let job = self.remaining.front()?;
        let format = job.format();
        // With no loop there is no number. How many digits it has depends on povray's options.
        let wanted = if job.plan.between_frames(job.moment).is_some() { 0 } else { self.number };
        let number = |path: &PathBuf| {
            let digits = name_of(path)
                .strip_prefix("image")?
                .strip_suffix(format.extension())?
                .strip_suffix('.')?;
            format!("0{digits}").parse().ok()
        };
        let path = entries(&self.folder.0).find(|path| number(path) == Some(wanted))?;
        let revision = Revision::of(&path);
        if self.unfinished.replace(revision) == Some(revision) && self.exit().is_none() {
            return None;
        }
        let image =
            read_limited(&path, LARGEST_IMAGE).ok().filter(|image| format.is_whole(image))?;
        (self.collected, self.unfinished) = (self.collected + 1, None);
        self.finish(Some(image))
    }

    /// Ends the next job.
    pub fn finish(&mut self, image: Option<Vec<u8>>) -> Option<Rendering> {
        let job = self.remaining.pop_front()?;
        let report = read_report(&self.folder.0, self.number);
        self.number += 1;
        Some(Rendering {
            job: job.id,
            image,
            report,
            light: job
                .saved_light(&self.folder.0)
                .and_then(|path| fs::read(path).ok())
                .unwrap_or_default(),
            debug: self.tail_of("debug.txt"),
            started: self.started,
        })
    }

    /// What povray has printed.
    pub fn log(&self) -> String {
        self.tail_of("log.txt")
    }

    fn tail_of(&self, name: &str) -> String {
        let mut bytes = Vec::new();
        if let Ok(mut file) = File::open(self.folder.0.join(name)) {
            let _ = file.seek(SeekFrom::End(-4 * MIB as i64));
            let _ = file.read_to_end(&mut bytes);
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// The user's file behind a name in povray's messages.
    pub fn original_of(&self, name: &str) -> Option<PathBuf> {
        let project = &self.first.plan.project;
        let Ok(own) = Path::new(name).strip_prefix(&self.folder.0) else {
            return Some(project.finder().locate(FileKind::INCLUDE, name).unwrap_or(name.into()));
        };
        let main = name.ends_with(".pov").then_some(project.scene().main().id);
        self.originals.get(name_of(own)).copied().or(main).map(|file| project.sources().path(file))
    }
}

/// The arguments that give povray a source INI file, less its shell commands. It gets a copy,
/// because it may not be able to open the original's name.
fn source_ini(options: &Options, folder: &Path) -> Result<Vec<String>> {
    let Some(SourceIni { path, section }) = &options.source else { return Ok(Vec::new()) };
    let copy = folder.join("source.ini");
    read_limited(path, MIB)
        .and_then(|bytes| fs::write(&copy, decode(bytes)))
        .with_context(|| format!("cannot copy {}", path.display()))?;
    let section = section.as_ref().map(|section| format!("[{section}]")).unwrap_or_default();
    let cleared = options.skipped_commands.iter().map(|key| format!("{key}=\"\""));
    Ok([format!("\"{}{section}\"", copy.display())].into_iter().chain(cleared).collect())
}

/// Writes each job's scene as `NUMBER.pov`. Returns the scene to start povray on, and the original
/// of each side file.
fn write_scenes(
    jobs: &VecDeque<Job>,
    folder: &Path,
) -> io::Result<(PathBuf, HashMap<String, FileId>)> {
    fs::create_dir(folder)?;
    let (plan, prefix) = (&jobs[0].plan, format!("{}/", folder.display()).replace('\\', "/"));
    let mut filler = Filler::new(&plan.scene, plan.project.timeline(), &prefix);
    let (mut scene, mut originals) = (PathBuf::new(), HashMap::new());
    for (job, number) in jobs.iter().zip(jobs[0].frame_number()..) {
        filler.go_to(job.moment);
        scene = folder.join(format!("{number}.pov"));
        let mut file = File::create(&scene)?;
        filler.stream(None, |piece| file.write_all(piece))?;
        for side in filler.side_files().to_vec() {
            let written = plan.side_folder.as_ref().filter(|_| side.is_pose);
            let copy = || {
                written.is_some_and(|written| {
                    fs::copy(written.join(&side.name), folder.join(&side.name)).is_ok()
                })
            };
            if originals.insert(side.name.clone(), side.original).is_none() && !copy() {
                let mut file = File::create(folder.join(&side.name))?;
                filler.stream(Some(&side), |piece| file.write_all(piece))?;
            }
        }
    }
    if jobs.len() > 1 {
        let opening = Opening::of(plan.scene.main()).repeated().unwrap_or_default();
        scene = folder.join("driver");
        fs::write(&scene, opening + &driver::include(&prefix, "frame_number", 1, ".pov"))?;
    }
    Ok((scene, originals))
}
