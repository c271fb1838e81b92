//! Indexes the file of each TRAJECTORY line, unless an earlier load has done so.

use std::path::Path;
use std::sync::Arc;

use super::file_cache::{FileCache, FileKey};
use super::files::ProjectFiles;
use crate::diagnostic::{Diagnostic, Problems};
use crate::script::{Script, TrajectoryLine};
use crate::timeline::Loaded;
use crate::trajectory::{ReadOptions, Trajectory};

/// Trajectories that have been indexed. Even one load may compile its script several times.
pub type TrajectoryCache = FileCache<ReadOptions, Arc<Trajectory>, 8>;

fn open(
    path: &Path,
    options: &ReadOptions,
    files: &ProjectFiles,
    cache: &TrajectoryCache,
) -> Result<Arc<Trajectory>, Diagnostic> {
    let key = FileKey::new(path, options.clone(), files.sources());
    if let Some(known) = cache.find(&key) {
        return Ok(known);
    }
    let trajectory = Arc::new(Trajectory::open(path, options)?);
    cache.keep(key, Arc::clone(&trajectory));
    Ok(trajectory)
}

/// Each TRAJECTORY line of a script, with its indexed file.
pub fn read_trajectories<'a>(
    script: &'a Script,
    files: &ProjectFiles,
    cache: &TrajectoryCache,
    problems: &mut Problems,
) -> Vec<Loaded<'a, TrajectoryLine, Arc<Trajectory>>> {
    let mut loaded = Vec::new();
    for line in script.trajectories() {
        let mut file = None;
        if let Some(path) = files.find(&line.file, problems) {
            let opened = open(&path, &line.reading, files, cache);
            file = problems.note(opened.map_err(|error| error.at(line.file.span)));
        }
        if let Some(warning) = file.as_ref().and_then(|trajectory| trajectory.warning.clone()) {
            problems.push(warning.at(line.file.span));
        }
        loaded.push(Loaded { line, file });
    }
    loaded
}
