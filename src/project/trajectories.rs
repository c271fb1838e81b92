//! Indexes the file of each TRAJECTORY line, unless an earlier load has done so.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::files::ProjectFiles;
use crate::diagnostic::{Diagnostic, Problems};
use crate::files::{Revision, real_path};
use crate::script::{Script, TrajectoryLine};
use crate::timeline::Loaded;
use crate::trajectory::{ReadOptions, Trajectory};

/// Each edit of a line's options may index its file again, so only the latest few are kept.
const MOST_CACHED: usize = 8;

/// Trajectories that have been indexed. Even one load may compile its script several times.
#[derive(Debug, Default)]
pub struct TrajectoryCache(Mutex<Vec<CachedTrajectory>>);

#[derive(Debug)]
struct CachedTrajectory {
    real_path: PathBuf,
    options: ReadOptions,
    revision: Revision,
    trajectory: Arc<Trajectory>,
}

impl TrajectoryCache {
    fn open(&self, path: &Path, options: &ReadOptions) -> Result<Arc<Trajectory>, Diagnostic> {
        let real_path = real_path(path);
        let revision = Revision::of(path);
        let mut cached = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        cached.retain(|known| known.real_path != real_path || known.revision == revision);
        for known in cached.iter() {
            if known.real_path == real_path && known.options == *options {
                return Ok(Arc::clone(&known.trajectory));
            }
        }

        let trajectory = Arc::new(Trajectory::open(path, options)?);
        let options = options.clone();
        let newest =
            CachedTrajectory { real_path, options, revision, trajectory: Arc::clone(&trajectory) };
        cached.insert(0, newest);
        cached.truncate(MOST_CACHED);
        Ok(trajectory)
    }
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
            let opened = cache.open(&path, &line.reading);
            file = problems.note(opened.map_err(|error| error.at(line.file.span)));
        }
        if let Some(warning) = file.as_ref().and_then(|trajectory| trajectory.warning.clone()) {
            problems.push(warning.at(line.file.span));
        }
        loaded.push(Loaded { line, file });
    }
    loaded
}
