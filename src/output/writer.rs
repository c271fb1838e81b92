//! One thread's share of writing frames.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::{Output, ledger};
use crate::frames::Frame;
use crate::platform::Folder;
use crate::project::SIDE_FOLDER;
use crate::scene::{Filler, SideFile};

const UNFINISHED: &str = "frame";

pub struct Writer<'a> {
    output: &'a Output,
    filler: Filler<'a>,
    out: Folder,
    /// This thread's own, so that creating files takes no lock that another thread wants.
    staging: Folder,
    name: String,
    old_bytes: Vec<u8>,
    /// The side files of the frame before, which neighbours often share.
    last_side_files: Vec<SideFile>,
    /// Lines for the ledger.
    pub entries: Vec<u8>,
    pub written: usize,
}

impl<'a> Writer<'a> {
    pub fn new(output: &'a Output, staging: &Path) -> io::Result<Self> {
        fs::create_dir(staging)?;
        if output.project.scene().has_side_files() {
            fs::create_dir_all(output.folder.join(SIDE_FOLDER))?;
        }
        Ok(Self {
            output,
            filler: output.project.filler(&output.project.side_folder(&output.folder)),
            out: Folder::open(&output.folder)?,
            staging: Folder::open(staging)?,
            name: String::new(),
            old_bytes: vec![0; 64 * 1024],
            last_side_files: Vec::new(),
            entries: Vec::new(),
            written: 0,
        })
    }

    /// The side files come first, so that no frame is ever without them.
    pub fn write(&mut self, frame: Frame, exists: bool) -> Result<()> {
        self.filler.go_to(self.output.project.moment(frame));
        let side_files = self.filler.side_files().to_vec();
        for (index, side_file) in side_files.iter().enumerate() {
            if self.last_side_files.get(index).is_none_or(|last| last.name != side_file.name) {
                self.name = format!("{SIDE_FOLDER}/{}", side_file.name);
                let (hash, _) = self.bring_up_to_date(Some(side_file), true)?;
                ledger::add_entry(&mut self.entries, &self.name, hash);
            }
        }
        self.last_side_files = side_files;

        self.output.naming.write_name(frame, &mut self.name);
        let (hash, is_written) = self.bring_up_to_date(None, exists)?;
        self.written += usize::from(is_written);
        ledger::add_entry(
            &mut self.entries,
            self.output.naming.digits_in(&self.name).unwrap_or_default(),
            hash,
        );
        Ok(())
    }

    /// Returns the file's hash, and whether it had to be written.
    fn bring_up_to_date(
        &mut self,
        side_file: Option<&SideFile>,
        may_exist: bool,
    ) -> Result<(u128, bool)> {
        if let Some(hash) = may_exist.then(|| self.hash_if_unchanged(side_file).ok()).flatten() {
            return Ok((hash, false));
        }
        let hash = self.replace(side_file);
        Ok((
            hash.with_context(|| {
                format!("cannot write {}", self.output.folder.join(&self.name).display())
            })?,
            true,
        ))
    }

    fn hash_if_unchanged(&mut self, side_file: Option<&SideFile>) -> io::Result<u128> {
        let differs = || io::Error::from(io::ErrorKind::InvalidData);
        let mut file = self.out.read(&self.name)?;
        let mut hasher = ledger::hasher(&self.name);
        let old = &mut self.old_bytes;
        self.filler.stream(side_file, |piece| {
            hasher.update(piece);
            piece.chunks(old.len()).try_for_each(|new| {
                file.read_exact(&mut old[..new.len()])?;
                if old[..new.len()] == *new { Ok(()) } else { Err(differs()) }
            })
        })?;
        if file.read(&mut [0])? == 0 { Ok(hasher.digest128()) } else { Err(differs()) }
    }

    fn replace(&mut self, side_file: Option<&SideFile>) -> io::Result<u128> {
        let mut file = self.staging.create(UNFINISHED)?;
        let mut hasher = ledger::hasher(&self.name);
        self.filler.stream(side_file, |piece| {
            hasher.update(piece);
            file.write_all(piece)
        })?;
        drop(file);
        self.staging.rename(UNFINISHED, &self.out, &self.name)?;
        Ok(hasher.digest128())
    }
}
