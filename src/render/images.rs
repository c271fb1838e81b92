//! The images in the output folder: which are fresh, and making the rest so.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::{Event, Pool, RenderPlan, Stamp, TICK, read_stamped, stamped};
use crate::diagnostic::{Diagnostic, Report};
use crate::files::{Staging, entries, name_of};
use crate::frames::Frame;
use crate::generate::{Naming, Output};
use crate::interrupt;

pub struct Images<'a> {
    pub output: &'a Output<'a>,
    pub plan: &'a RenderPlan,
    naming: Naming,
    owner: u64,
    pub(super) staging: Staging,
    _tidy_first: interrupt::Deferral,
}

#[derive(Debug, Default)]
pub struct Outcome {
    pub failed: Vec<Frame>,
    /// What POV-Ray had to say.
    pub report: Report,
}

impl<'a> Images<'a> {
    pub fn new(output: &'a Output<'a>, plan: &'a RenderPlan) -> Result<Self> {
        let naming = output.naming.for_images();
        if naming.suffix == output.naming.suffix {
            bail!("the frames and their images would have the same names; end `--name` in .pov");
        }
        if let Some(name) =
            output.inputs_in_folder().iter().find(|name| naming.frame_of(name).is_some())
        {
            bail!(
                Diagnostic::error(format!(
                    "an image would overwrite {name}, which the scene reads"
                ))
                .help("Choose another folder, or another `--name`.")
            );
        }
        let _tidy_first = interrupt::defer();
        let staging = Staging::in_output(output.folder)
            .with_context(|| format!("cannot write in {}", output.folder.display()))?;
        Ok(Self { output, plan, naming, owner: output.owner(), staging, _tidy_first })
    }

    pub fn path(&self, frame: Frame) -> PathBuf {
        self.output.folder.join(self.naming.name(frame))
    }

    /// A frame's PNG, if it is whole and was rendered from just what the plan says.
    pub fn read_fresh(&self, frame: Frame) -> Option<Vec<u8>> {
        read_stamped(&self.path(frame))
            .filter(|(stamp, _)| stamp.key == self.plan.key(frame))
            .map(|(_, png)| png)
    }

    pub fn read(&self, frame: Frame) -> Result<Vec<u8>> {
        interrupt::check()?;
        self.read_fresh(frame).with_context(|| {
            format!("{} is missing, damaged or out of date", self.path(frame).display())
        })
    }

    fn store(&self, frame: Frame, png: &[u8]) -> Result<()> {
        let (unfinished, path) = (self.staging.path().join("image"), self.path(frame));
        fs::write(&unfinished, stamped(png, Stamp { key: self.plan.key(frame), owner: self.owner }))
            .and_then(|()| fs::rename(&unfinished, &path))
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// Removes this script's images of frames that it no longer has, unless they have been edited.
    pub fn remove_surplus(&self) -> Result<()> {
        for path in entries(self.output.folder) {
            let name = name_of(&path);
            let is_stray =
                self.naming.digits_in(name).is_some() && self.naming.frame_of(name).is_none();
            if is_stray && read_stamped(&path).is_some_and(|(stamp, _)| stamp.owner == self.owner) {
                // Another shard may get there first.
                fs::remove_file(&path)
                    .or_else(|error| if path.exists() { Err(error) } else { Ok(()) })?;
            }
        }
        Ok(())
    }

    /// Copies each frame that has a fresh twin, and returns the rest in groups of identical frames.
    pub fn needed(&self, force: bool) -> Result<Vec<Vec<Frame>>> {
        let is_fresh = |frame: &Frame| {
            !force && interrupt::check().is_ok() && self.read_fresh(*frame).is_some()
        };
        let (fresh, stale): (Vec<Frame>, Vec<Frame>) =
            self.output.frames.par_iter().partition(|it| is_fresh(it));
        interrupt::check()?;
        let twins: HashMap<u128, Frame> =
            fresh.into_iter().map(|frame| (self.plan.scenes[&frame], frame)).collect();
        let mut groups: HashMap<u128, Vec<Frame>> = HashMap::new();
        for frame in stale {
            match twins.get(&self.plan.scenes[&frame]) {
                Some(&twin) => self.store(frame, &self.read(twin)?)?,
                None => groups.entry(self.plan.scenes[&frame]).or_default().push(frame),
            }
        }
        let mut groups: Vec<Vec<Frame>> = groups.into_values().collect();
        groups.sort();
        Ok(groups)
    }

    /// Renders the first frame of each group, and gives its image to the whole group.
    pub fn render(
        &self,
        groups: &[Vec<Frame>],
        keep_going: bool,
        progress: &dyn Fn(usize),
    ) -> Result<Outcome> {
        let (project, mut outcome) = (self.output.project, Outcome::default());
        if groups.is_empty() {
            return Ok(outcome);
        }
        let group_of: HashMap<Frame, &[Frame]> =
            groups.iter().map(|group| (group[0], &group[..])).collect();
        let mut pool =
            Pool::new(project, self.plan, groups.iter().map(|group| group[0]).collect())?;
        while !pool.is_idle() {
            pool.refill(project, self.plan)?;
            std::thread::sleep(TICK);
            let events = pool.collect(self.plan);
            if let Some(file) = events.first().and_then(|_| self.plan.changed_file()) {
                bail!("{} changed during the render; run the same command again", file.display());
            }
            for event in events {
                match event {
                    Event::Rendered(frame, png) => {
                        group_of[&frame].iter().try_for_each(|&twin| self.store(twin, &png))?;
                        progress(group_of[&frame].len());
                    }
                    Event::Failed(frame) => outcome.failed.extend(group_of[&frame]),
                }
            }
            // Earlier frames carry on, so that the error shown is always the first.
            if let Some(&first) = outcome.failed.iter().min().filter(|_| !keep_going) {
                pool.abandon_after(first);
            }
            interrupt::check()?;
        }
        Ok(Outcome { report: pool.messages.report(project, self.plan), ..outcome })
    }
}
