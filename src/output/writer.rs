//! One thread's share of writing frames.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::{Output, ledger};
use crate::frames::Frame;
use crate::platform::Folder;
use crate::scene::Filler;

const UNFINISHED: &str = "frame";

pub struct Writer<'a> {
    output: &'a Output,
    filler: Filler<'a>,
    out: Folder,
    /// This thread's own, so that creating files takes no lock that another thread wants.
    staging: Folder,
    name: String,
    old_bytes: Vec<u8>,
    /// Lines for the ledger.
    pub entries: Vec<u8>,
    pub written: usize,
}

impl<'a> Writer<'a> {
    pub fn new(output: &'a Output, staging: &Path) -> io::Result<Self> {
        fs::create_dir(staging)?;
        Ok(Self {
            output,
            filler: output.project.filler(""),
            out: Folder::open(&output.folder)?,
            staging: Folder::open(staging)?,
            name: String::new(),
            old_bytes: vec![0; 64 * 1024],
            entries: Vec::new(),
            written: 0,
        })
    }

    pub fn write(&mut self, frame: Frame, exists: bool) -> Result<()> {
        self.output.naming.write_name(frame, &mut self.name);
        self.filler.go_to(self.output.project.moment(frame));
        let hash = match exists.then(|| self.hash_if_unchanged().ok()).flatten() {
            Some(hash) => hash,
            None => self.replace().with_context(|| {
                format!("cannot write {}", self.output.folder.join(&self.name).display())
            })?,
        };
        ledger::add_entry(
            &mut self.entries,
            self.output.naming.digits_in(&self.name).unwrap_or_default(),
            hash,
        );
        Ok(())
    }

    fn hash_if_unchanged(&mut self) -> io::Result<u128> {
        let differs = || io::Error::from(io::ErrorKind::InvalidData);
        let mut file = self.out.read(&self.name)?;
        let mut hasher = ledger::hasher(&self.name);
        let old = &mut self.old_bytes;
        self.filler.stream(None, |piece| {
            hasher.update(piece);
            piece.chunks(old.len()).try_for_each(|new| {
                file.read_exact(&mut old[..new.len()])?;
                if old[..new.len()] == *new { Ok(()) } else { Err(differs()) }
            })
        })?;
        if file.read(&mut [0])? == 0 { Ok(hasher.digest128()) } else { Err(differs()) }
    }

    fn replace(&mut self) -> io::Result<u128> {
        let mut file = self.staging.create(UNFINISHED)?;
        let mut hasher = ledger::hasher(&self.name);
        self.filler.stream(None, |piece| {
            hasher.update(piece);
            file.write_all(piece)
        })?;
        drop(file);
        self.staging.rename(UNFINISHED, &self.out, &self.name)?;
        self.written += 1;
        Ok(hasher.digest128())
    }
}
