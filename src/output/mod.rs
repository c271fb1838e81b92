//! The output folder: the names of its files, writing frames, and what may be replaced or removed.

mod generate;
mod guard;
mod ledger;
mod naming;
mod production;
mod surplus;
mod writer;

use std::path::PathBuf;
use std::sync::Arc;

use crate::files::real_path;
use crate::frames::Frame;
use crate::project::Project;
pub use generate::Tally;
pub use guard::{check_replacing, prepare_product};
pub use naming::{NamePattern, Naming};
pub use production::Production;

/// Some of a project's frames, and where they go.
pub struct Output {
    pub project: Arc<Project>,
    /// In order.
    pub frames: Vec<Frame>,
    pub folder: PathBuf,
    pub naming: Naming,
}

impl Output {
    /// Tells this script's files from those of others in the same folder, even after both move.
    ///
    /// A new FILENUMBER or `--name` makes a new owner: KF.jar's users add one shot after another
    /// by editing a single Script.kfs.
    pub fn owner(&self) -> u64 {
        let script = real_path(&self.project.script.source.path);
        let relative = pathdiff::diff_paths(&script, real_path(&self.folder)).unwrap_or(script);
        let identity = format!(
            "{}\n{}",
            relative.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/"),
            self.naming.identity()
        );
        xxhash_rust::xxh3::xxh3_64(identity.as_bytes())
    }
}
