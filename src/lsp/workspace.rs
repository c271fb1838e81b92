//! The open documents, and keeping what is known of them up to date.

use std::collections::{BTreeMap, HashMap};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};

use super::analysis::{Analysis, Check};
use super::diagnostics::published;
use super::protocol::{Cursor, lines, path_of, uri_of};
use crate::files::{MIB, decode, entries, folder_of, name_of, read_limited};
use crate::project::ModelCache;
use crate::source::Unsaved;

/// How long the typing must pause before a slow check starts.
const PAUSE: Duration = Duration::from_millis(200);
/// A check that takes less than this is made at once, on every keystroke.
const QUICK: Duration = Duration::from_millis(8);
const DEEPEST_INCLUDE: usize = 8;

#[derive(Default)]
pub struct Workspace {
    texts: Unsaved,
    /// Each open file's address as the editor spells it, and the script that it is part of.
    documents: HashMap<PathBuf, (String, Option<PathBuf>)>,
    analyses: BTreeMap<PathBuf, Analysis>,
    models: Arc<ModelCache>,
    /// Whether the sketches are behind the texts, and whether the editor is behind the analyses.
    is_stale: bool,
    has_news: bool,
    /// Since when the whole checks have been behind.
    unchecked_since: Option<Instant>,
    checking: Option<JoinHandle<Vec<(PathBuf, Check)>>>,
    last_published: BTreeMap<PathBuf, Vec<Json>>,
}

fn is_scene(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        ["pov", "inc"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    })
}

impl Workspace {
    pub fn set_text(&mut self, uri: &str, text: &str, is_new: bool) {
        let Some(path) = path_of(uri) else { return };
        self.texts.insert(path.clone(), text.into());
        if is_new || !self.documents.contains_key(&path) {
            self.documents.insert(path.clone(), (uri.to_owned(), None));
            self.last_published.remove(&path);
            self.find_roots();
        }
        (self.is_stale, self.unchecked_since) = (true, Some(Instant::now()));
    }

    /// After a save, files that the editor does not show may have changed too.
    pub fn check_again(&mut self) {
        self.find_roots();
        (self.is_stale, self.unchecked_since) = (true, Some(Instant::now()));
    }

    pub fn close(&mut self, uri: &str) {
        let Some(path) = path_of(uri) else { return };
        self.texts.remove(&path);
        self.documents.remove(&path);
        self.check_again();
    }

    fn text_of(&self, path: &Path) -> String {
        self.texts.get(path).map_or_else(
            || read_limited(path, MIB).map(decode).unwrap_or_default(),
            |text| text.to_string(),
        )
    }

    /// A script that is no film is checked as part of an open or nearby one that includes it.
    fn includer_of(&self, path: &PathBuf) -> Option<PathBuf> {
        let has_line = |path: &Path, wanted: &dyn Fn(&str) -> bool| {
            lines(&self.text_of(path)).any(|line| wanted(line.trim_start()))
        };
        let includes = |line: &str| {
            line.contains("INCLUDE")
                && line
                    .match_indices(name_of(path))
                    .any(|(at, _)| line[..at].trim_end().ends_with([':', '/', '\\', '"']))
                && !line.starts_with(['/', '#'])
        };
        let mut nearby: Vec<PathBuf> = folder_of(path)
            .ancestors()
            .take(2)
            .flat_map(entries)
            .filter(|other| name_of(other).ends_with(".kfs"))
            .collect();
        nearby.sort();
        let is_film = has_line(path, &|line| line.starts_with("SHOT"));
        self.documents
            .keys()
            .cloned()
            .chain(nearby)
            .filter(|other| other != path && !is_film)
            .find(|other| has_line(other, &includes))
    }

    fn find_roots(&mut self) {
        let root_of = |path: &PathBuf| {
            std::iter::successors(Some(path.clone()), |path| self.includer_of(path))
                .take(DEEPEST_INCLUDE)
                .last()
        };
        let roots: Vec<(PathBuf, Option<PathBuf>)> = self
            .documents
            .keys()
            .filter(|path| !is_scene(path))
            .map(|path| (path.clone(), root_of(path)))
            .collect();
        self.analyses.retain(|known, _| roots.iter().any(|(_, root)| root.as_ref() == Some(known)));
        for (path, root) in roots {
            root.iter().for_each(|root| _ = self.analyses.entry(root.clone()).or_default());
            self.documents.entry(path).and_modify(|(_, own)| *own = root);
        }
    }

    fn catch_up(&mut self) {
        if !mem::take(&mut self.is_stale) {
            return;
        }
        self.has_news = true;
        let is_quick =
            self.analyses.values().map(|analysis| analysis.check_time).sum::<Duration>() < QUICK;
        for (path, analysis) in &mut self.analyses {
            analysis.sketch_again(path, &self.texts, &self.models);
            if is_quick {
                analysis.take(Check::run(path, &self.texts, &self.models));
            }
        }
        if is_quick {
            (self.unchecked_since, self.checking) = (None, None);
        }
    }

    fn tend_check(&mut self) {
        // One that the typing has overtaken is of no use.
        let checks = self
            .checking
            .take_if(|thread| thread.is_finished())
            .and_then(|thread| thread.join().ok());
        for (path, check) in checks.filter(|_| self.unchecked_since.is_none()).unwrap_or_default() {
            self.analyses.entry(path).and_modify(|analysis| analysis.take(check));
            self.has_news = true;
        }
        if self.checking.is_none()
            && self.unchecked_since.take_if(|since| since.elapsed() > PAUSE).is_some()
        {
            let (paths, texts, models) = (
                self.analyses.keys().cloned().collect::<Vec<_>>(),
                self.texts.clone(),
                Arc::clone(&self.models),
            );
            self.checking = Some(thread::spawn(move || {
                paths
                    .into_iter()
                    .map(|path| (path.clone(), Check::run(&path, &texts, &models)))
                    .collect()
            }));
        }
    }

    /// The diagnostics to publish, for each open script and each file whose own have changed.
    pub fn news(&mut self) -> Vec<Json> {
        self.catch_up();
        self.tend_check();
        if !mem::take(&mut self.has_news) {
            return Vec::new();
        }
        let open =
            self.documents.iter().filter(|(_, (_, root))| root.is_some()).map(|(path, _)| path);
        let mut by_file: BTreeMap<PathBuf, Vec<Json>> =
            open.chain(self.last_published.keys()).map(|path| (path.clone(), Vec::new())).collect();
        for (root, analysis) in &self.analyses {
            for (path, diagnostic) in
                analysis.messages.iter().map(|message| published(message, root))
            {
                let own = by_file.entry(path).or_default();
                own.extend((!own.contains(&diagnostic)).then_some(diagnostic));
            }
        }
        let uri = |path: &PathBuf| {
            self.documents.get(path).map_or_else(|| uri_of(path), |(uri, _)| uri.clone())
        };
        let is_due = |(path, now): &(&PathBuf, &Vec<Json>)| {
            self.documents.contains_key(*path) || self.last_published.get(*path) != Some(now)
        };
        let news = by_file
            .iter()
            .filter(is_due)
            .map(|(path, diagnostics)| json!({ "uri": uri(path), "diagnostics": diagnostics }))
            .collect();
        by_file.retain(|_, diagnostics| !diagnostics.is_empty());
        self.last_published = by_file;
        news
    }

    pub fn cursor(&mut self, path: &Path, position: &Json) -> Option<Cursor<'_>> {
        self.catch_up();
        let of_scene =
            || self.analyses.values().find(|analysis| analysis.files().any(|file| file == path));
        let analysis = self
            .documents
            .get(path)?
            .1
            .as_ref()
            .map_or_else(of_scene, |root| self.analyses.get(root))?;
        Some(Cursor::new(analysis, path.to_owned(), self.texts.get(path)?, position))
    }
}
