//! One thread's share of writing frames.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result};

use super::Output;
use super::ledger::{self, Lines};
use crate::frames::Frame;
use crate::platform::OpenFolder;
use crate::project::SIDE_FOLDER;
use crate::scene::{Filler, SideFile};

/// The name of a file in the staging folder, until it is whole.
const UNFINISHED: &str = "frame";
const COMPARED_AT_ONCE: usize = 64 * 1024;

/// Writes frames one after another, and reuses its buffers.
pub struct Writer<'a> {
    output: &'a Output,
    filler: Filler<'a>,
    /// The index of the numbered step whose scene the filler has.
    step: usize,
    out: OpenFolder,
    /// Each thread stages in a folder of its own, so that creating a file takes no shared lock.
    staging: OpenFolder,
    /// The path within OUT of the file that is being written.
    name: String,
    /// A piece of the file that is there already, for comparing.
    old_bytes: Vec<u8>,
    /// The side files of the frame before, which neighbours often share.
    last_side_files: Vec<WrittenSideFile>,
    /// The lines that the ledger has yet to get.
    pub lines: Lines,
    /// How many frames had to be written.
    pub written: usize,
}

#[derive(Default)]
struct WrittenSideFile {
    /// Its path within OUT.
    path: String,
    hash: u128,
}

impl<'a> Writer<'a> {
    pub fn new(output: &'a Output, staging: &Path) -> io::Result<Self> {
        fs::create_dir(staging)?;
        let step = output.frames.first().map_or(0, |&frame| output.project.step_index_of(frame));
        Ok(Self {
            output,
            filler: filler_for(output, step)?,
            step,
            out: OpenFolder::open(&output.folder)?,
            staging: OpenFolder::open(staging)?,
            name: String::new(),
            old_bytes: vec![0; COMPARED_AT_ONCE],
            last_side_files: Vec::new(),
            lines: Lines::default(),
            written: 0,
        })
    }

    /// Writes a batch of frames. `has_file` says which of the project's frames exist already.
    pub fn write_all(&mut self, frames: &[Frame], has_file: &[bool]) -> Result<()> {
        for &frame in frames {
            let step = self.output.project.step_index_of(frame);
            if step != self.step {
                self.filler = filler_for(self.output, step)?;
                self.step = step;
            }
            self.filler.go_to(self.output.project.moment(frame));
            // The side files come first, so that no frame is ever without them.
            self.write_side_files()?;
            self.write_frame(frame, has_file[frame.index()])?;
        }
        Ok(())
    }

    fn write_side_files(&mut self) -> Result<()> {
        // Other threads' lines may come between two batches, so each batch lists all of its own.
        let starts_batch = self.lines.is_empty();
        let side_files = self.filler.side_files().to_vec();
        self.last_side_files.resize_with(side_files.len(), WrittenSideFile::default);

        for (place, side_file) in side_files.iter().enumerate() {
            self.name = format!("{SIDE_FOLDER}/{}", side_file.name);
            let is_new = self.last_side_files[place].path != self.name;
            if is_new {
                let hash = match self.hash_if_unchanged(Some(side_file)) {
                    Ok(hash) => hash,
                    Err(_) => self.replace(Some(side_file))?,
                };
                self.last_side_files[place] = WrittenSideFile { path: self.name.clone(), hash };
            }
            if is_new || starts_batch {
                self.lines.add_side_file(&self.name, self.last_side_files[place].hash, place);
            }
        }
        Ok(())
    }

    fn write_frame(&mut self, frame: Frame, has_file: bool) -> Result<()> {
        let naming = &self.output.naming;
        naming.write_name(frame, &mut self.name);
        let hash = if has_file && let Ok(hash) = self.hash_if_unchanged(None) {
            hash
        } else {
            self.written += 1;
            self.replace(None)?
        };
        self.lines.add_frame(naming.digits_in(&self.name).unwrap_or_default(), hash);
        Ok(())
    }

    /// The hash of a side file or of the frame itself, if the file on disk has just its bytes.
    fn hash_if_unchanged(&mut self, side_file: Option<&SideFile>) -> io::Result<u128> {
        let mut file = self.out.read(&self.name)?;
        let mut hasher = ledger::hasher(&self.name);
        let buffer = &mut self.old_bytes;
        self.filler.stream(side_file, |piece| {
            hasher.update(piece);
            for new in piece.chunks(COMPARED_AT_ONCE) {
                let old = &mut buffer[..new.len()];
                file.read_exact(old)?;
                if old != new {
                    return Err(io::ErrorKind::InvalidData.into());
                }
            }
            Ok(())
        })?;

        let is_longer = file.read(&mut [0])? > 0;
        if is_longer { Err(io::ErrorKind::InvalidData.into()) } else { Ok(hasher.digest128()) }
    }

    /// Writes a side file or the frame itself, and returns its hash.
    fn replace(&mut self, side_file: Option<&SideFile>) -> Result<u128> {
        let hash = self.stage_and_rename(side_file);
        hash.with_context(|| {
            format!("cannot write {}", self.output.folder.join(&self.name).display())
        })
    }

    fn stage_and_rename(&mut self, side_file: Option<&SideFile>) -> io::Result<u128> {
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

/// The filler of one step's scene, for which the side files' folder is made if it needs one.
fn filler_for(output: &Output, step: usize) -> io::Result<Filler<'_>> {
    let project = &output.project;
    let scene = project.bindings()[step].scene.for_output();
    if scene.has_side_files() {
        fs::create_dir_all(output.folder.join(SIDE_FOLDER))?;
    }
    let side_folder = project.of_step(step).side_folder(&output.folder);
    Ok(Filler::new(scene, project.timeline(), &side_folder))
}
