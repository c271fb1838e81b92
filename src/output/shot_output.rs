//! Where the frames of one shot's source go.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::Naming;
use crate::dependencies::ReadCertainty;
use crate::files::real_path;
use crate::frames::Frame;
use crate::project::Project;

/// Some of a project's frames, and where they go.
#[derive(Clone)]
pub struct Output {
    pub project: Arc<Project>,
    /// The frames to make, in order.
    pub frames: Vec<Frame>,
    pub folder: PathBuf,
    pub naming: Naming,
}

impl Output {
    /// A number that tells this script's files from those of others in the same folder, even
    /// after both have moved.
    ///
    /// A new FILENUMBER or `--name` makes a new owner: KF.jar's users add one shot after another
    /// by editing a single Script.kfs.
    pub fn owner(&self) -> u64 {
        let script = real_path(&self.project.script.source.path);
        let relative = pathdiff::diff_paths(&script, real_path(&self.folder)).unwrap_or(script);
        let portable = relative.to_string_lossy().replace(MAIN_SEPARATOR, "/");
        xxh3_64(format!("{portable}\n{}", self.naming.identity()).as_bytes())
    }

    /// Whether the scene may read files in `folder` that are named like its own images, as one that
    /// leaves trails does.
    pub fn may_read_images_in(&self, folder: &Path, extension: &str) -> bool {
        let first_image = self.naming.for_images(extension).name(Frame(1));
        self.project.reads_in(folder).of(&first_image) == ReadCertainty::Computed
    }

    /// Whether this has every frame of the project.
    pub fn is_whole(&self) -> bool {
        self.frames.len() == self.project.frame_count() as usize
    }
}
