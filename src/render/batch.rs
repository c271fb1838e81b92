//! One povray process, rendering one frame or a short run of them.
//!
//! POV-Ray mishandles long and non-ASCII paths, but its working folder may be anything. So it runs
//! in the template's folder, and reads and writes only in a scratch folder with a plain name.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::{Child, ExitStatus};

use anyhow::{Context, Result};

use super::image::{END, LARGEST_IMAGE, is_whole};
use super::{RenderPlan, driver};
use crate::files::{MIB, read_limited};
use crate::frames::Frame;
use crate::platform::{self, Usage};
use crate::project::Project;

pub struct Batch {
    child: Child,
    folder: PathBuf,
    /// The frames whose images have not been collected.
    remaining: Range<u32>,
    /// How many digits povray gives the images' numbers.
    digits: usize,
    pub collected: usize,
    pub usage: Option<Usage>,
    exit: Option<ExitStatus>,
}

impl Batch {
    pub fn start(
        project: &Project,
        plan: &RenderPlan,
        frames: Range<u32>,
        threads: usize,
        folder: PathBuf,
    ) -> Result<Self> {
        let input = write_scenes(project, frames.clone(), &folder)
            .with_context(|| format!("cannot write in {}", folder.display()))?;
        let total = driver::final_frame(project.timeline().timing.frames);
        let mut command = plan.povray.command(&plan.setup.library.working_folder);
        command
            .args(["-D", "-P", "-V", "-C", "-GR", "-GS", &format!("+WT{threads}")])
            .args(plan.settings.quality())
            .args(&plan.settings.options)
            .args(["Output_to_File=on", "Output_File_Type=N"])
            .args(plan.setup.restored_paths.iter().map(|path| format!("+L\"{}\"", path.display())))
            .args([
                format!("+I\"{}\"", input.display()),
                format!("+O\"{}\"", folder.join("image.png").display()),
            ])
            .args([
                "+KFI1".to_owned(),
                format!("+KFF{total}"),
                format!("+SF{}", frames.start),
                format!("+EF{}", frames.end - 1),
            ])
            .stderr(File::create(folder.join("log"))?);
        let child = command.spawn().context("cannot start povray")?;
        Ok(Self {
            child,
            folder,
            remaining: frames,
            digits: total.to_string().len(),
            collected: 0,
            usage: None,
            exit: None,
        })
    }

    pub fn remaining(&self) -> impl DoubleEndedIterator<Item = Frame> + use<> {
        self.remaining.clone().map(Frame)
    }

    /// How the process ended, if it has.
    pub fn exit(&mut self) -> Option<ExitStatus> {
        self.exit = self.exit.or_else(|| self.child.try_wait().ok().flatten());
        self.exit
    }

    pub fn measure(&mut self) {
        if self.exit.is_none() {
            self.usage = platform::usage(&self.child).or(self.usage);
        }
    }

    /// The next image, once it is whole. povray closes it well before it exits, and may exit with
    /// 0 having written half of it, so only the file itself is believed.
    pub fn collect(&mut self) -> Option<(Frame, Vec<u8>)> {
        let frame = self.remaining().next()?;
        let path = self.folder.join(format!("image{:01$}.png", frame.0, self.digits));
        let (mut file, mut tail) = (File::open(&path).ok()?, [0; END.len()]);
        file.seek(SeekFrom::End(-(END.len() as i64)))
            .and_then(|_| file.read_exact(&mut tail))
            .ok()
            .filter(|()| tail == END)?;
        let png = read_limited(&path, LARGEST_IMAGE).ok().filter(|png| is_whole(png))?;
        self.remaining.start += 1;
        self.collected += 1;
        Some((frame, png))
    }

    /// What povray has printed, or the end of that if it is huge.
    pub fn log(&self) -> String {
        let mut bytes = Vec::new();
        if let Ok(mut file) = File::open(self.folder.join("log")) {
            let _ = file.seek(SeekFrom::End(-4 * MIB as i64));
            let _ = file.read_to_end(&mut bytes);
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        if self.exit.is_none() {
            platform::kill(&mut self.child);
            let _ = self.child.wait();
        }
        let _ = fs::remove_dir_all(&self.folder);
    }
}

/// Writes each frame as `NUMBER.pov`, and returns the scene to start povray on.
fn write_scenes(project: &Project, frames: Range<u32>, folder: &Path) -> std::io::Result<PathBuf> {
    fs::create_dir(folder)?;
    let mut filler = project.filler();
    let scene = |frame: u32| folder.join(format!("{frame}.pov"));
    for frame in frames.clone() {
        let mut file = File::create(scene(frame))?;
        filler.go_to(Frame(frame));
        filler.stream(|piece| file.write_all(piece))?;
    }
    if frames.len() == 1 {
        return Ok(scene(frames.start));
    }
    let opening = driver::opening(&filler.bytes_of(Frame(frames.start))).unwrap_or_default();
    let prefix = format!("{}/", folder.display()).replace('\\', "/");
    let path = folder.join("driver");
    fs::write(&path, opening + &driver::include(&prefix, "frame_number", 1, ".pov"))?;
    Ok(path)
}
