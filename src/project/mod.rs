//! A script with the files that it names.

mod cut;
mod figures;
mod film;
mod fonts;
mod includes;
mod ini;
mod loader;
mod locating;
mod shots;
mod shutter;
mod sounds;
mod tables;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::curve::Eases;
use crate::diagnostic::{Problems, Report};
use crate::files::{folder_of, real_path};
use crate::frames::{Frame, Moment, Retiming};
use crate::math::Value;
use crate::picture::Font;
use crate::pov::{Installation, is_plain_path};
use crate::scene::{BindOptions, Binding, Filler, Scene};
use crate::script::Script;
use crate::source::{Source, Sources};
use crate::survey::{Finder, FolderReads, Reading, Survey};
use crate::timeline::Timeline;
pub use cut::Shot;
pub use figures::ModelCache;
pub use film::*;
pub use ini::Numbering;
pub use loader::{Loader, Sketch};
pub use shutter::BlurChoice;
pub use sounds::Sound;

/// The folder in OUT for the side files.
pub const SIDE_FOLDER: &str = "kf-parts";
/// The script that KF.jar looks for in a folder.
pub const CLASSIC_SCRIPT: &str = "Script.kfs";

#[derive(Clone, Debug, Default)]
pub struct LoadOptions {
    pub eases: Eases,
    pub fps: Option<f64>,
    pub sets: Vec<(String, Value)>,
    pub binding: BindOptions,
    pub povray: PovrayContext,
    pub blur: BlurChoice,
}

/// How the scene will be rendered, which decides where its files are sought.
#[derive(Clone, Debug, Default)]
pub struct PovrayContext {
    pub installation: Option<Installation>,
    /// The user's own options.
    pub arguments: Vec<String>,
}

/// A compiled script, with its files for quoting in messages.
#[derive(Debug)]
pub struct CompiledScript {
    pub source: Arc<Source>,
    pub sources: Arc<Sources>,
    pub timeline: Timeline,
    pub written: Script,
    /// These are loaded only along with the scenes. Each title has a font.
    pub sounds: Vec<Sound>,
    pub fonts: Vec<Arc<Font>>,
}

/// A script bound to its template: all that it takes to make frames.
#[derive(Clone, Debug)]
pub struct Project {
    pub script: Arc<CompiledScript>,
    binding: Arc<Binding>,
    /// Set where a film plays it at another pace.
    retiming: Option<Retiming>,
    shutter: Option<Arc<shutter::Shutter>>,
    pub numbering: Numbering,
    pub first_file_number: u64,
    /// The script, the template and the recordings.
    inputs: Vec<PathBuf>,
}

impl CompiledScript {
    /// Adds to `report` whatever goes wrong on `frames`, which must be in order.
    pub fn audit(&self, frames: &[Frame], report: &mut Report) {
        let mut problems = Problems::default();
        self.timeline.audit(
            frames,
            &|frame| vec![self.timeline.timing.moment(frame)],
            &[],
            &mut problems,
        );
        report.add(&self.sources, self.source.id, problems);
    }
}

impl Project {
    pub fn timeline(&self) -> &Timeline {
        &self.script.timeline
    }

    pub fn sources(&self) -> &Sources {
        &self.script.sources
    }

    pub fn scene(&self) -> &Scene {
        &self.binding.scene
    }

    /// How many frames it has files for.
    pub fn frame_count(&self) -> u32 {
        self.retiming.map_or(self.timeline().timing.frames, |retiming| retiming.frames)
    }

    pub fn moment(&self, frame: Frame) -> Moment {
        let timing = &self.timeline().timing;
        self.retiming.map_or_else(
            || timing.moment(frame),
            |retiming| {
                let time = retiming.time_of(frame);
                Moment { frame: Frame((time as u32).clamp(1, timing.frames)), time }
            },
        )
    }

    /// `folder` is how the frames name the folder of their side files.
    pub fn filler(&self, folder: &str) -> Filler<'_> {
        Filler::new(self.scene(), self.timeline(), folder)
    }

    pub fn finder(&self) -> &Arc<Finder> {
        &self.binding.finder
    }

    /// The path from where povray runs to `folder`, unless POV-Ray could not follow it.
    pub fn path_to(&self, folder: &Path) -> Option<String> {
        let path = pathdiff::diff_paths(
            real_path(folder),
            real_path(&self.finder().options.library.working_folder),
        )?;
        Some(path.to_str()?.replace('\\', "/")).filter(|path| is_plain_path(path))
    }

    /// How frames in `out` name their side files' folder. It holds from the template's folder, and
    /// from anywhere with that as a library path, or failing that only from `out` itself.
    pub fn side_folder(&self, out: &Path) -> String {
        let path =
            self.scene().has_side_files().then(|| self.path_to(&out.join(SIDE_FOLDER))).flatten();
        format!("{}/", path.as_deref().unwrap_or(SIDE_FOLDER))
    }

    pub fn survey(&self) -> &Survey {
        self.binding.survey()
    }

    /// Which files in `folder` the script or any frame reads.
    pub fn reads_in(&self, folder: &Path) -> FolderReads {
        let mut reads = self.survey().reads_in(folder);
        self.inputs.iter().for_each(|path| reads.add(path, Reading::Named));
        reads
    }

    /// Adds to `report` whatever goes wrong on `frames`, which must be in order.
    pub fn audit(&self, frames: &[Frame], report: &mut Report) {
        let mut problems = Problems::default();
        self.binding.audit(self.timeline(), frames, &|frame| self.moments(frame), &mut problems);
        report.add(self.sources(), self.script.source.id, problems);
    }
}

/// The output folder to use when none is given.
pub fn default_out(script: &Path) -> PathBuf {
    if script.is_dir() { script.to_owned() } else { folder_of(script).join("out") }
}
