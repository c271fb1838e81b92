//! Makes the files of saved light, in `OUT/.kf/light/OWNER/`.
//!
//! `KEY.light` has photons or radiosity, and `KEY.png` is the stamped image of the last render that
//! went into it. That is written second, so it proves that the light is whole. One thread does each
//! render, so the light is the same wherever it is gathered. To use more cores, radiosity is gathered
//! in waves of 1, 2, 4 and 8 views: each view adds to the light of the waves before its own.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::{self, File};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{mem, thread};

use anyhow::{Context, Result, bail};
use xxhash_rust::xxh3::Xxh3Default;

use super::{Light, MOST_VIEWS};
use crate::files::{entries, hash_file, name_of, write_whole};
use crate::interrupt;
use crate::process::TICK;
use crate::project::ShotFrame;
use crate::render::plan::Conduct;
use crate::render::povray::{Job, JobId, Pool, Purpose, Rendering};
use crate::render::stamp::{Record, read_stamped, stamped};
use crate::render::{FileChanged, FilmStore, ImageStore, Observer};

/// What a render loads. A scene whose settings turn out to be unused leaves no file.
#[derive(Clone, Debug, Default)]
pub struct LightFiles {
    pub photons: Option<PathBuf>,
    pub radiosity: Option<PathBuf>,
}

/// One kind of a light's two, as it is gathered.
struct Task<'a> {
    store: &'a ImageStore,
    light: &'a Light,
    purpose: Purpose,
    hash: u128,
    /// The views of the wave that is running, or is next.
    wave: Range<usize>,
    /// The light of the waves before it, and what each of its finished views made of that.
    gathered: Vec<u8>,
    finished: BTreeMap<usize, Vec<u8>>,
    /// What the views read.
    record: Record,
    /// Other shards wait for this one, instead of doing the same work.
    lock: Option<File>,
    is_running: bool,
}

impl ImageStore {
    fn light_path(&self, hash: u128, extension: &str) -> PathBuf {
        self.light_folder().join(format!("{}.{extension}", self.plan.key_of(hash)))
    }

    pub fn light_files(&self, light: &Light) -> LightFiles {
        let saved = |hash: u128| {
            Some(self.light_path(hash, "light"))
                .filter(|path| path.metadata().is_ok_and(|file| file.len() > 0))
        };
        LightFiles { photons: saved(light.world), radiosity: saved(light.hash()) }
    }

    /// Removes the light that no frame of the script has any longer.
    fn forget_old_light(&self) {
        let lights = self.plan.lights.lights.values();
        let current: HashSet<String> = lights
            .flat_map(|light| [light.world, light.hash()])
            .map(|hash| self.plan.key_of(hash).to_string())
            .collect();
        let is_old = |path: &PathBuf| {
            name_of(path)
                .split('.')
                .next()
                .is_some_and(|key| !key.is_empty() && !current.contains(key))
        };
        // Another shard may get there first.
        entries(&self.light_folder()).filter(is_old).for_each(|path| drop(fs::remove_file(path)));
    }
}

impl Task<'_> {
    fn path(&self, extension: &str) -> PathBuf {
        self.store.light_path(self.hash, extension)
    }

    /// The proof records the light's own hash as its owner.
    fn is_done(&self) -> bool {
        let owner = read_stamped(&self.path("png")).map(|(stamp, _)| stamp.owner);
        self.store.examine_view(&self.path("png"), self.hash).is_some()
            && owner == hash_of_file(&self.path("light"))
    }

    fn try_lock(&mut self) -> Result<bool> {
        let file = File::create(self.path("lock"))?;
        // Where locks are not supported, nobody else can hold one either.
        let is_free = !matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
        self.lock = is_free.then_some(file);
        Ok(is_free)
    }

    fn unfinished(&self) -> PathBuf {
        self.store.scratch().join(format!("{:x}.light", self.hash))
    }

    fn job(&self, id: JobId, view: usize) -> Job {
        let mut light = self.store.light_files(self.light);
        light.radiosity = (view > 0).then(|| self.unfinished());
        light.photons.take_if(|_| self.purpose == Purpose::Photons);
        let conduct = Conduct {
            is_repeatable: false,
            shares_processes: false,
            works_until_exit: true,
            ..self.store.conduct
        };
        Job {
            id,
            plan: Arc::clone(&self.store.plan),
            moment: self.light.views[view].0,
            conduct,
            purpose: self.purpose,
            light,
        }
    }

    /// Returns whether that was the last view.
    fn take(&mut self, view: usize, rendering: &Rendering, image: &[u8]) -> Result<bool> {
        let reads = rendering
            .report
            .as_ref()
            .map(|report| self.store.plan.project.survey().reads_of(report))
            .unwrap_or_default();
        self.record.reads.extend(self.store.record_of(&reads.files).reads);
        self.record.only_for = self
            .record
            .only_for
            .take()
            .or(reads.doubt.map(|doubt| (self.store.plan.run_id, doubt)));
        if let Some(path) = self.store.plan.project.finder().changed_files().into_iter().next() {
            bail!(FileChanged(path));
        }
        self.finished.insert(view, rendering.light.clone());
        if self.finished.len() < self.wave.len() {
            return Ok(false);
        }
        // POV-Ray appends its samples to the file that it loaded.
        let loaded = self.gathered.clone();
        for light in mem::take(&mut self.finished).values() {
            self.gathered.extend(light.strip_prefix(&loaded[..]).unwrap_or(light));
        }
        fs::write(self.unfinished(), &self.gathered)?;
        self.wave = self.wave.end..(2 * self.wave.end + 1).min(self.light.views.len());
        self.is_running = false;
        if self.purpose == Purpose::Radiosity && !self.wave.is_empty() {
            return Ok(false);
        }
        let owner = hash_of_file(&self.unfinished()).unwrap_or(0);
        fs::rename(self.unfinished(), self.path("light"))?;
        write_whole(
            &self.path("png"),
            &stamped(image, self.store.plan.key_of(self.hash), owner, &self.record),
        )?;
        Ok(true)
    }
}

fn hash_of_file(path: &Path) -> Option<u64> {
    hash_file(path, Xxh3Default::new()).ok().map(|hash| hash as u64)
}

/// Makes sure of the light that `stills` need.
pub fn gather(
    store: &FilmStore,
    stills: impl Iterator<Item = ShotFrame>,
    observer: &dyn Observer,
) -> Result<()> {
    let mut lights = BTreeMap::new();
    for ShotFrame { source, frame } in stills {
        lights.extend(
            store.sources[source].plan.frames[&frame]
                .light
                .as_deref()
                .map(|light| ((source, light.world), light)),
        );
    }
    for source in lights.keys().map(|&(source, _)| &store.sources[source]) {
        fs::create_dir_all(source.light_folder())
            .with_context(|| format!("cannot write in {}", source.folder().display()))?;
        source.forget_old_light();
    }
    // Radiosity takes in the photons, so they come first.
    for purpose in [Purpose::Photons, Purpose::Radiosity] {
        let mut tasks = HashMap::new();
        for (&(source, _), &light) in &lights {
            let (is_wanted, hash) = if purpose == Purpose::Photons {
                (light.has_photons, light.world)
            } else {
                (light.has_radiosity, light.hash())
            };
            let task = Task {
                store: &store.sources[source],
                light,
                purpose,
                hash,
                wave: 0..1,
                gathered: Vec::new(),
                finished: BTreeMap::new(),
                record: Record::default(),
                lock: None,
                is_running: false,
            };
            if is_wanted && !task.is_done() {
                tasks.insert(tasks.len(), task);
            }
        }
        if !tasks.is_empty() {
            observer.status(if purpose == Purpose::Photons {
                "Gathering photons"
            } else {
                "Gathering radiosity"
            });
            run(tasks, Pool::new(&store.sources[0].plan.settings)?, observer)?;
        }
    }
    Ok(())
}

fn run(mut tasks: HashMap<usize, Task<'_>>, mut pool: Pool, observer: &dyn Observer) -> Result<()> {
    while !tasks.is_empty() {
        let mut done = Vec::new();
        for (&id, task) in tasks.iter_mut().filter(|(_, task)| !task.is_running) {
            if task.lock.is_none() && !task.try_lock()? {
                continue;
            }
            // Whoever had the lock may have done it.
            if task.wave.start == 0 && task.is_done() {
                done.push(id);
            } else {
                let job = |view: usize| task.job(JobId::new(id * MOST_VIEWS + view), view);
                pool.queue.extend(task.wave.clone().map(job));
                task.is_running = true;
            }
        }
        pool.refill()?;
        thread::sleep(TICK);
        let renderings = pool.collect();
        interrupt::check()?;
        for rendering in renderings {
            let (id, view) =
                (rendering.job.index() / MOST_VIEWS, rendering.job.index() % MOST_VIEWS);
            let (Some(task), Some(image)) = (tasks.get_mut(&id), &rendering.image) else {
                observer.report(&pool.messages.report());
                bail!("the light could not be gathered");
            };
            done.extend(task.take(view, &rendering, image)?.then_some(id));
        }
        tasks.retain(|id, _| !done.contains(id));
    }
    Ok(())
}
