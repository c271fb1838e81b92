//! Keeps povray's answers in `OUT/.kf/measurements/`, each in a JSON file that is named by its key.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::questions::Answer;
use crate::dependencies::ReportedFile;
use crate::files::{MIB, read_limited, remove_oldest, state_folder, state_root, write_whole};

const FOLDER: &str = "measurements";
/// The version of the format, with which each file's name starts.
const VERSION: u32 = 1;
/// When the files take more room than this, the oldest are removed.
const MOST_BYTES: u64 = 128 * MIB;
/// Tidying reads the whole folder, and steps or labels fill it with thousands of small answers. So
/// only one in this many small ones leads to that.
const SMALL_ANSWERS_A_TIDYING: u128 = 256;
const LARGE_ANSWER: usize = 64 * 1024;

#[derive(Serialize, Deserialize)]
pub struct CachedAnswer {
    pub answer: Answer,
    /// The files that the scene read by computed names, which the key cannot hold.
    pub files: Vec<ReportedFile>,
}

/// The cache of one output folder. With no folder, it holds nothing.
pub struct AnswerCache<'a> {
    out: Option<&'a Path>,
}

impl<'a> AnswerCache<'a> {
    pub fn new(out: Option<&'a Path>) -> Self {
        Self { out }
    }

    /// A damaged file counts as missing.
    pub fn read(&self, key: u128) -> Option<CachedAnswer> {
        let path = state_root(self.out?).join(FOLDER).join(file_name(key));
        serde_json::from_slice(&read_limited(&path, MOST_BYTES).ok()?).ok()
    }

    /// The cache only saves time, so a failure to write it is ignored.
    pub fn write(&self, key: u128, cached: &CachedAnswer) {
        if let Some(out) = self.out
            && let Ok(folder) = state_folder(out, FOLDER)
            && let Ok(bytes) = serde_json::to_vec(cached)
        {
            if bytes.len() > LARGE_ANSWER || key.is_multiple_of(SMALL_ANSWERS_A_TIDYING) {
                remove_oldest(&folder, MOST_BYTES.saturating_sub(bytes.len() as u64));
            }
            let _ = write_whole(&folder.join(file_name(key)), &bytes);
        }
    }
}

fn file_name(key: u128) -> String {
    format!("{VERSION}-{key:032x}.json")
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn an_answer_is_read_back_unless_it_is_damaged() {
        let out = tempfile::tempdir().unwrap();
        let cache = AnswerCache::new(Some(out.path()));
        let answer = Answer { report: "box 0".into(), silhouettes: Vec::new() };
        cache.write(7, &CachedAnswer { answer, files: Vec::new() });
        assert_eq!(cache.read(7).unwrap().answer.report, "box 0");
        assert!(cache.read(8).is_none());

        fs::write(out.path().join(".kf/measurements").join(file_name(7)), "{\"answer").unwrap();
        assert!(cache.read(7).is_none());
    }
}
