//! The images of one plan: where they are kept, which are fresh, and storing new ones.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::explain::Staleness;
use super::plan::Conduct;
use super::stamp::{Record, Stamp, read_stamped, stamped};
use super::{ImageKey, RenderPlan};
use crate::files::{Staging, entries, folder_of, name_of, real_path, state_folder, state_root};
use crate::frames::Frame;
use crate::output::{Guard, Naming, Output};
use crate::pov::FileKind;
use crate::survey::{Access, Read, Reading};
use crate::{interrupt, platform};

pub struct ImageStore {
    pub plan: Arc<RenderPlan>,
    pub conduct: Conduct,
    folder: PathBuf,
    /// Final images are named like their frames. Drafts are named by their keys.
    naming: Option<Naming>,
    owner: u64,
    staging: Staging,
    _tidy_first: interrupt::Deferral,
}

impl ImageStore {
    /// The images beside the frames. It refuses to be made if one would replace an input.
    pub fn of_frames(output: &Output, guard: &Guard<'_>, plan: RenderPlan) -> Result<Self> {
        let naming = output.naming.for_images(plan.settings.format.extension());
        if naming.suffix == output.naming.suffix {
            bail!("the frames and their images would have the same names; end `--name` in .pov");
        }
        let (reads, owner) = (output.project.reads_in(&output.folder), output.owner());
        let folder_guard = guard.for_folder(output, &output.folder);
        for path in entries(&output.folder).filter(|path| naming.frame_of(name_of(path)).is_some())
        {
            let is_kfs = || read_stamped(&path).is_some_and(|(stamp, _)| stamp.owner == owner);
            folder_guard.check_replacing(&path, "an image", is_kfs)?;
        }
        // A scene may show its own last image, to leave trails.
        let mut conduct = plan.conduct;
        if reads.of(&naming.name(Frame(1))) == Reading::Computed {
            conduct = Conduct {
                passes_state: true,
                is_sequential: true,
                shares_processes: false,
                ..conduct
            };
        }
        let (_tidy_first, staging) = Self::stage(&output.folder)?;
        Ok(Self {
            plan: Arc::new(plan),
            conduct,
            folder: output.folder.clone(),
            naming: Some(naming),
            owner,
            staging,
            _tidy_first,
        })
    }

    /// The preview's images, in `OUT/.kf/preview/`. They never meet a final render, and undoing an
    /// edit brings the old ones straight back.
    pub fn of_drafts(out: &Path, plan: RenderPlan) -> Result<Self> {
        let (_tidy_first, staging) = Self::stage(out)?;
        let folder = state_folder(out, "preview")?;
        Ok(Self {
            conduct: plan.conduct,
            plan: Arc::new(plan),
            folder,
            naming: None,
            owner: 0,
            staging,
            _tidy_first,
        })
    }

    fn stage(out: &Path) -> Result<(interrupt::Deferral, Staging)> {
        let deferral = interrupt::defer();
        Ok((
            deferral,
            Staging::in_output(out)
                .with_context(|| format!("cannot write in {}", out.display()))?,
        ))
    }

    /// A private folder on the same disk as the images.
    pub fn scratch(&self) -> &Path {
        self.staging.path()
    }

    pub(super) fn light_folder(&self) -> PathBuf {
        state_root(&self.folder).join("light").join(format!("{:016x}", self.owner))
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    fn path_by_key(&self, key: ImageKey) -> PathBuf {
        self.folder.join(format!("{key}.png"))
    }

    pub fn path(&self, frame: Frame) -> PathBuf {
        match &self.naming {
            Some(naming) => self.folder.join(naming.name(frame)),
            None => self.path_by_key(self.plan.key(frame)),
        }
    }

    /// The frame whose image has this path.
    pub(super) fn frame_at(&self, path: &Path) -> Option<Frame> {
        self.naming
            .as_ref()?
            .frame_of(name_of(path))
            .filter(|_| real_path(folder_of(path)) == real_path(&self.folder))
    }

    /// A frame's record and image, if that is whole and was rendered from just what the plan says.
    pub(super) fn examine(&self, frame: Frame) -> Result<(Record, Vec<u8>), Staleness> {
        self.examine_file(&self.path(frame), frame)
    }

    /// As [`Self::examine`], for an image that may be anywhere.
    pub(super) fn examine_file(
        &self,
        path: &Path,
        frame: Frame,
    ) -> Result<(Record, Vec<u8>), Staleness> {
        let (stamp, image) = read_stamped(path)
            .ok_or_else(|| if path.exists() { Staleness::Damaged } else { Staleness::Missing })?;
        let record = match &stamp {
            Stamp { key, record: None, .. } if self.plan.release_key(frame) == Some(*key) => {
                return Ok((self.release_record(), image));
            }
            Stamp { record: Some(Record { only_for: Some((run, reason)), .. }), .. }
                if *run != self.plan.run_id =>
            {
                return Err(Staleness::NeverReusable(reason.clone()));
            }
            Stamp { key, record: Some(record), .. } if *key == self.plan.key(frame) => record,
            _ => return Err(Staleness::OtherKey(stamp.into())),
        };
        self.changed_read(record)
            .map_or(Ok((record.clone(), image)), |name| Err(Staleness::ReportedFile(name.clone())))
    }

    /// As [`Self::examine`], for an image that is only a step toward a frame's.
    pub(super) fn examine_view(&self, path: &Path, hash: u128) -> Option<(Record, Vec<u8>)> {
        let (stamp, image) = read_stamped(path)?;
        let record = stamp.record.filter(|_| stamp.key == self.plan.key_of(hash))?;
        let is_for_us = record.only_for.as_ref().is_none_or(|(run, _)| *run == self.plan.run_id);
        (is_for_us && self.changed_read(&record).is_none()).then_some((record, image))
    }

    /// The name of a file that is no longer as the record has it.
    fn changed_read<'a>(&self, record: &'a Record) -> Option<&'a String> {
        let finder = self.plan.project.finder();
        let has_changed = |(kind, name, then): &&(String, String, String)| {
            FileKind::named(kind)
                .is_none_or(|kind| format!("{:x}", finder.fingerprint(kind, name)) != *then)
        };
        record.reads.iter().find(has_changed).map(|(_, name, _)| name)
    }

    /// An image with a version 1 stamp may have read any of the names in the scene.
    fn release_record(&self) -> Record {
        let survey = self.plan.project.survey();
        let reported = survey.uses.iter().filter(|used| used.access == Access::Reported);
        let reads = reported.flat_map(|used| {
            used.names.iter().map(|name| Read::new(used.site.kind, name.as_str()))
        });
        let mut record = self.record_of(&reads.collect());
        if survey
            .uses
            .iter()
            .any(|used| used.access == Access::Reported && !used.includes.is_empty())
        {
            record.only_for =
                Some((self.plan.run_id, "it is a copy of an older kf's image".into()));
        }
        record
    }

    pub(super) fn record_of(&self, reads: &BTreeSet<Read>) -> Record {
        let entry = |read: &Read| {
            let fingerprint = self.plan.project.finder().fingerprint(read.kind, &read.name);
            (read.kind.keyword.to_owned(), read.name.clone(), format!("{fingerprint:x}"))
        };
        Record { reads: reads.iter().map(entry).collect(), ..Record::default() }
    }

    pub fn is_fresh(&self, frame: Frame) -> bool {
        self.examine(frame).is_ok()
    }

    pub fn read(&self, frame: Frame) -> Result<Vec<u8>> {
        interrupt::check()?;
        let image = self.examine(frame).ok().map(|(_, image)| image);
        image.with_context(|| {
            format!("{} is missing, damaged or out of date", self.path(frame).display())
        })
    }

    /// Gives one image to identical frames.
    pub(super) fn store(&self, frames: &[Frame], image: &[u8], mut record: Record) -> Result<()> {
        record.ingredients = self.plan.ingredients(frames[0]);
        let stamped = stamped(image, self.plan.key(frames[0]), self.owner, &record);
        let distinct = if self.naming.is_some() { frames } else { &frames[..1] };
        distinct.iter().try_for_each(|&frame| self.write(&self.path(frame), &stamped))?;
        distinct.iter().for_each(|&frame| self.forget_views(frame));
        Ok(())
    }

    pub(super) fn write_stamped(
        &self,
        path: &Path,
        hash: u128,
        image: &[u8],
        record: &Record,
    ) -> Result<()> {
        self.write(path, &stamped(image, self.plan.key_of(hash), self.owner, record))
    }

    fn write(&self, path: &Path, image: &[u8]) -> Result<()> {
        let unfinished = self.staging.path().join("image");
        fs::write(&unfinished, image)
            .and_then(|()| platform::replace(&unfinished, path))
            .with_context(|| format!("cannot write {}", path.display()))
    }

    /// Gives drafts that have version 1 stamps the names of today's keys.
    pub fn adopt_release_drafts(&self, frames: &[Frame]) {
        for &frame in frames {
            if let Some(key) = self.plan.release_key(frame) {
                // Most have none.
                let _ = fs::rename(self.path_by_key(key), self.path(frame));
            }
        }
    }

    /// Removes this script's images whose frames have gone, unless they were edited or may be read.
    /// One whose number has only changed in width is kept under its new name.
    pub fn remove_surplus(&self, output: &Output) -> Result<()> {
        let Some(naming) = &self.naming else { return Ok(()) };
        let reads = output.project.reads_in(&self.folder);
        for path in entries(&self.folder) {
            let name = name_of(&path);
            let Some(digits) = naming.digits_in(name).filter(|_| naming.frame_of(name).is_none())
            else {
                continue;
            };
            if read_stamped(&path).is_none_or(|(stamp, _)| stamp.owner != self.owner) {
                continue;
            }
            let renamed = naming
                .frame_numbered(digits)
                .map(|frame| self.path(frame))
                .filter(|new| !new.exists());
            // Another shard may get there first.
            if let Some((new, image)) = renamed.zip(fs::read(&path).ok()) {
                self.write(&new, &image)?;
            }
            // The frame stays for as long as another script has it.
            let frame = self
                .folder
                .join(format!("{}{digits}{}", output.naming.prefix, output.naming.suffix));
            if !frame.exists() && reads.of(name) == Reading::Never {
                fs::remove_file(&path)
                    .or_else(|error| if path.exists() { Err(error) } else { Ok(()) })?;
            }
        }
        Ok(())
    }
}
