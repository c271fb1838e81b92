//! Runs a trial on each scene of Debian's povray-examples.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use crate::measure::Bench;

pub const EXAMPLES: &str = "/usr/share/doc/povray/examples";

/// A copy of a scene's folder.
pub struct CorpusScene {
    pub bench: Bench,
    /// The scene's name in that folder.
    pub file: String,
    /// Its path among the examples.
    pub label: String,
}

/// The results of `trial`, which may decline a scene. With `KF_SCENES=a,b`, only the scenes whose
/// paths hold one of those words are tried.
pub fn try_each<T: Send>(trial: fn(&CorpusScene) -> Option<T>) -> Vec<T> {
    let words = std::env::var("KF_SCENES").unwrap_or_default();
    let mut scenes = scenes_in(Path::new(EXAMPLES));
    scenes.retain(|scene| words.split(',').any(|word| scene.to_string_lossy().contains(word)));
    scenes.sort();

    // povray mostly sleeps, so many run at once.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap();
    pool.install(|| {
        scenes.par_iter().with_max_len(1).filter_map(|scene| trial(&copy_of(scene))).collect()
    })
}

fn scenes_in(folder: &Path) -> Vec<PathBuf> {
    let mut scenes = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.is_dir() {
            scenes.extend(scenes_in(&path));
        } else if path.extension().is_some_and(|extension| extension == "pov") {
            scenes.push(path);
        }
    }
    scenes
}

fn copy_of(scene: &Path) -> CorpusScene {
    let bench = Bench::empty();
    for entry in fs::read_dir(scene.parent().unwrap()).unwrap() {
        let entry = entry.unwrap();
        if entry.path().is_file() {
            fs::copy(entry.path(), bench.path(entry.file_name())).unwrap();
        }
    }
    let file = scene.file_name().unwrap().to_string_lossy().into_owned();
    let label = scene.strip_prefix(EXAMPLES).unwrap().display().to_string();
    CorpusScene { bench, file, label }
}
