//! The open documents, and keeping what is known of them up to date.
//!
//! A change only marks things as behind. The work is done when a request or [`Workspace::update`]
//! needs it, so that a burst of keystrokes is compiled once.

use std::collections::{BTreeMap, HashMap};
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use lsp_types::{Diagnostic, PublishDiagnosticsParams, Uri};

use super::analysis::{Analysis, FullCheck};
use super::cursor::AnalysedDocument;
use super::diagnostics::{file_of, to_diagnostic};
use super::includers::root_script;
use super::uri::{path_of, uri_of};
use crate::file_type::FileType;
use crate::project::LoadCache;
use crate::source::Unsaved;

/// How long the typing must pause before a slow check starts.
const PAUSE: Duration = Duration::from_millis(200);
/// A full check that takes less than this is made at once, on every keystroke.
const QUICK: Duration = Duration::from_millis(8);

#[derive(Default)]
pub struct Workspace {
    /// The text of each open document. This map and the next have the same real paths as keys.
    texts: Unsaved,
    documents: HashMap<PathBuf, OpenDocument>,
    /// What is known of each script that is the root of an open one.
    analyses: BTreeMap<PathBuf, Analysis>,
    cache: Arc<LoadCache>,

    /// Whether the scripts have changed since they were last compiled.
    needs_compiling: bool,
    /// The time of the last change that no full check has started on.
    unchecked_since: Option<Instant>,
    /// The thread that is making a full check of each script.
    running_check: Option<JoinHandle<Vec<(PathBuf, FullCheck)>>>,
    /// Whether the editor has seen files change on disk, which the checks may or may not have read.
    has_disk_changes: bool,

    /// Whether the analyses have changed since diagnostics were last published.
    needs_publishing: bool,
    /// The diagnostics that the editor shows, for each file that has any.
    published: BTreeMap<PathBuf, Vec<Diagnostic>>,
}

struct OpenDocument {
    /// The document's address as the editor spells it.
    uri: Uri,
    /// The script that it is checked as a part of, which may be itself. A scene has none.
    root: Option<PathBuf>,
}

impl Workspace {
    pub fn open(&mut self, uri: &str, text: &str) {
        let Some(path) = path_of(uri) else { return };
        let uri = uri.parse().unwrap_or_else(|_| uri_of(&path));
        self.texts.insert(path.clone(), text.into());
        self.published.remove(&path);
        self.documents.insert(path, OpenDocument { uri, root: None });
        self.reload();
    }

    pub fn change(&mut self, uri: &str, text: &str) {
        let Some(path) = path_of(uri) else { return };
        match self.texts.get_mut(&path) {
            Some(known) => {
                *known = text.into();
                self.mark_changed();
            }
            None => self.open(uri, text),
        }
    }

    pub fn close(&mut self, uri: &str) {
        let Some(path) = path_of(uri) else { return };
        self.texts.remove(&path);
        self.documents.remove(&path);
        self.reload();
    }

    /// Starts afresh, since files that the editor does not show may have changed.
    pub fn reload(&mut self) {
        self.find_roots();
        self.mark_changed();
    }

    /// Takes note that another program has written, made or removed a file.
    pub fn note_disk_change(&mut self, uri: &str) {
        // Any script may have begun to include an open one. Most other files, such as the frames of
        // a render, concern no script.
        if FileType::from_name(uri) == Some(FileType::Script) {
            self.reload();
        } else {
            self.has_disk_changes = true;
        }
    }

    /// An open document, with its analysis brought up to date.
    pub fn document(&mut self, uri: &str) -> Option<AnalysedDocument<'_>> {
        self.compile_if_changed();
        let (path, document) = self.documents.get_key_value(&path_of(uri)?)?;
        let analysis = match &document.root {
            Some(root) => self.analyses.get(root)?,
            None => self.analysis_of_scene(path)?,
        };
        Some(AnalysedDocument { analysis, path, uri: &document.uri, text: self.texts.get(path)? })
    }

    /// Does any work that is due, and returns the diagnostics to publish.
    pub fn update(&mut self) -> Vec<PublishDiagnosticsParams> {
        self.reload_if_files_changed();
        self.compile_if_changed();
        self.collect_finished_check();
        self.start_check_if_due();
        if mem::take(&mut self.needs_publishing) { self.publish() } else { Vec::new() }
    }

    fn analysis_of_scene(&self, path: &Path) -> Option<&Analysis> {
        let mut analyses = self.analyses.values();
        analyses.find(|analysis| analysis.is_scene_file(path) || analysis.script_at(path).is_some())
    }

    fn mark_changed(&mut self) {
        self.needs_compiling = true;
        self.unchecked_since = Some(Instant::now());
    }

    /// Finds the root of each open script, and keeps an analysis for just those roots.
    fn find_roots(&mut self) {
        let mut earlier_analyses = mem::take(&mut self.analyses);
        for (path, document) in &mut self.documents {
            if FileType::from_name(path) == Some(FileType::Scene) {
                continue;
            }
            let root = root_script(path, &self.texts);
            let earlier = earlier_analyses.remove(&root);
            self.analyses.entry(root.clone()).or_insert(earlier.unwrap_or_default());
            document.root = Some(root);
        }
    }

    fn reload_if_files_changed(&mut self) {
        // Only a check that is up to date knows which files matter.
        let is_checked = self.unchecked_since.is_none() && self.running_check.is_none();
        if is_checked && mem::take(&mut self.has_disk_changes) {
            let mut analyses = self.analyses.values();
            if analyses.any(|analysis| analysis.check.files.changed().next().is_some()) {
                self.mark_changed();
            }
        }
    }

    fn compile_if_changed(&mut self) {
        if !mem::take(&mut self.needs_compiling) {
            return;
        }
        let check_time: Duration =
            self.analyses.values().map(|analysis| analysis.check.duration).sum();
        for (path, analysis) in &mut self.analyses {
            analysis.compile_again(path, &self.texts, &self.cache);
        }

        if check_time < QUICK {
            for (path, analysis) in &mut self.analyses {
                analysis.accept(FullCheck::run(path, &self.texts, &self.cache));
            }
            self.unchecked_since = None;
            self.running_check = None;
        }
        self.needs_publishing = true;
    }

    fn collect_finished_check(&mut self) {
        let Some(thread) = self.running_check.take_if(|thread| thread.is_finished()) else {
            return;
        };
        let Ok(checks) = thread.join() else { return };
        // A check that the typing has overtaken is of no use.
        if self.unchecked_since.is_some() {
            return;
        }
        for (path, check) in checks {
            if let Some(analysis) = self.analyses.get_mut(&path) {
                analysis.accept(check);
                self.needs_publishing = true;
            }
        }
    }

    fn start_check_if_due(&mut self) {
        let has_paused = self.unchecked_since.is_some_and(|since| since.elapsed() > PAUSE);
        if !has_paused || self.running_check.is_some() {
            return;
        }
        self.unchecked_since = None;

        let paths: Vec<PathBuf> = self.analyses.keys().cloned().collect();
        let texts = self.texts.clone();
        let cache = Arc::clone(&self.cache);
        self.running_check = Some(thread::spawn(move || {
            let mut checks = Vec::new();
            for path in paths {
                let check = FullCheck::run(&path, &texts, &cache);
                checks.push((path, check));
            }
            checks
        }));
    }

    /// The diagnostics of each open script, and of each other file whose diagnostics have changed.
    fn publish(&mut self) -> Vec<PublishDiagnosticsParams> {
        let mut by_file = self.diagnostics_by_file();
        let mut updates = Vec::new();
        for (path, diagnostics) in &by_file {
            let uri = match self.documents.get(path) {
                Some(document) => document.uri.clone(),
                None if self.published.get(path) == Some(diagnostics) => continue,
                None => uri_of(path),
            };
            updates.push(PublishDiagnosticsParams::new(uri, diagnostics.clone(), None));
        }

        by_file.retain(|_, diagnostics| !diagnostics.is_empty());
        self.published = by_file;
        updates
    }

    /// Each open script has an entry, and so has each file whose old diagnostics must be cleared.
    fn diagnostics_by_file(&self) -> BTreeMap<PathBuf, Vec<Diagnostic>> {
        let mut by_file = BTreeMap::new();
        for (path, document) in &self.documents {
            if document.root.is_some() {
                by_file.insert(path.clone(), Vec::new());
            }
        }
        for path in self.published.keys() {
            by_file.insert(path.clone(), Vec::new());
        }

        for (root, analysis) in &self.analyses {
            for message in &analysis.messages {
                let of_file = by_file.entry(file_of(message, root)).or_default();
                let diagnostic = to_diagnostic(message);
                // Two scripts may share a file, and so its mistakes.
                if !of_file.contains(&diagnostic) {
                    of_file.push(diagnostic);
                }
            }
        }
        by_file
    }
}
