//! Reads the recordings that MOTION and PLAY lines name, unless an earlier load has done so.

use std::path::Path;
use std::sync::Arc;

use super::context::LoadContext;
use super::file_cache::{FileCache, FileKey};
use crate::diagnostic::{Problems, Report};
use crate::motion::{self, Clip, ReadOptions};
use crate::script::{MotionLine, Script};
use crate::timeline::Loaded;

pub type RecordingCache = FileCache<ReadOptions, ReadRecording, 64>;

/// The outcome of reading a recording.
#[derive(Clone, Debug)]
pub struct ReadRecording {
    /// There is no clip after an error.
    clip: Option<Arc<Clip>>,
    /// Its flaws, which have their places in its own file and not in the script.
    report: Report,
}

/// `None` comes with an error in the context's report.
pub fn read_recording(
    path: &Path,
    options: &ReadOptions,
    context: &mut LoadContext<'_>,
) -> Option<Arc<Clip>> {
    let sources = context.files.sources();
    let cache = &context.cache.recordings;
    let key = FileKey::new(path, options.clone(), sources);
    let recording = cache.find(&key).unwrap_or_else(|| {
        let mut report = Report::default();
        let clip = motion::read(sources, path, options, &mut report).map(Arc::new);
        let recording = ReadRecording { clip, report };
        cache.keep(key, recording.clone());
        recording
    });
    context.report.append(recording.report);
    recording.clip
}

/// Each MOTION line of a script, with its recording.
pub fn read_motions<'a>(
    script: &'a Script,
    context: &mut LoadContext<'_>,
    problems: &mut Problems,
) -> Vec<Loaded<'a, MotionLine, Arc<Clip>>> {
    let mut recordings = Vec::new();
    for line in script.motions() {
        let path = context.files.find(&line.file, problems);
        let file = path.and_then(|path| read_recording(&path, &line.recording.reading, context));
        recordings.push(Loaded { line, file });
    }
    recordings
}

#[cfg(test)]
mod tests {
    use std::fs;

    use crate::project::{LoadCache, LoadOptions, Loader};
    use crate::source::Unsaved;

    use super::*;

    const BVH: &str = "HIERARCHY\nROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 1 Yposition\nEnd Site\n{\nOFFSET 0 1 0\n}\n}
MOTION\nFrames: 1\nFrame Time: 0.1\n";

    #[test]
    fn a_later_load_reads_a_recording_or_a_table_only_once_it_has_changed() {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| fs::write(folder.path().join(name), text).unwrap();
        let cache = Arc::new(LoadCache::default());
        // Each file that a load reads takes the next id, and the script is always read.
        let load = |script: &str| {
            write("a.kfs", script);
            let mut loader = Loader::with(Unsaved::new(), Arc::clone(&cache));
            let script =
                loader.script(&folder.path().join("a.kfs"), &LoadOptions::default()).unwrap();
            let values = ["M.Hips.head.y", "D"].map(|name| {
                let timeline = &script.timeline;
                timeline.value_at(timeline.graph.probe(name).unwrap(), 1.0).part(0)
            });
            let next = loader.sources.add_bytes(Path::new(""), Vec::new());
            (values, next.id.index() - 1, loader.sources.revisions().paths().count())
        };
        let script = "MOTION:M:a.bvh\nDATA:D:a.csv:value=u";
        write("a.bvh", &format!("{BVH}5\n"));
        write("a.csv", "u,v\n1,2\n");

        assert_eq!(load(script), ([5.0, 1.0], 2, 3));
        assert_eq!(load(&format!("// typed\n{script}")), ([5.0, 1.0], 0, 3));
        assert_eq!(load(&script.replace("=u", "=v")), ([5.0, 2.0], 1, 3));
        write("a.bvh", &format!("{BVH}70\n"));
        assert_eq!(load(script), ([70.0, 1.0], 1, 3));
    }
}
