//! What is known of one script and its files.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::protocol::lines;
use crate::diagnostic::{Message, Report};
use crate::files::real_path;
use crate::pov::{Lexer, declarations};
use crate::project::{BlurChoice, Film, LoadOptions, Loader, ModelCache, Sketch};
use crate::source::{Source, Span, Unsaved};

/// The result of all that `kf check` does.
pub struct Check {
    report: Report,
    film: Option<Film>,
    scene_files: Vec<Arc<Source>>,
    declared: Vec<(String, Span)>,
    /// The messages that only a whole check gives.
    own_messages: Vec<Message>,
    took: Duration,
}

#[derive(Default)]
pub struct Analysis {
    /// The script as it is now, and the scripts that it includes.
    pub sketch: Option<Sketch>,
    pub scripts: Vec<Arc<Source>>,
    /// These may be a few keystrokes old. The film is the last that loaded.
    pub film: Option<Film>,
    pub scene_files: Vec<Arc<Source>>,
    pub declared: Vec<(String, Span)>,
    pub messages: Vec<Message>,
    own_messages: Vec<Message>,
    /// How long the last whole check took.
    pub check_time: Duration,
}

impl Check {
    pub fn run(path: &Path, unsaved: &Unsaved, models: &Arc<ModelCache>) -> Self {
        let (started, loader) =
            (Instant::now(), || Loader::with(unsaved.clone(), Arc::clone(models)));
        let (mut whole, mut alone) = (loader(), loader());
        let film = whole.whole_film(
            path,
            &LoadOptions { blur: BlurChoice::AsWritten, ..LoadOptions::default() },
        );
        let scene_files =
            alone.sketch(path, true).map(|sketch| sketch.scene_files).unwrap_or_default();
        let declared = scene_files.iter().flat_map(|source| declarations(Lexer::new(source)));
        let declared = declared
            .filter(|found| !found.in_macro)
            .map(|found| (found.name.word().to_owned(), found.name.span))
            .collect();
        let own_messages = whole
            .report
            .messages()
            .iter()
            .filter(|message| !alone.report.messages().contains(message))
            .cloned()
            .collect();
        Self {
            report: whole.report,
            film,
            scene_files,
            declared,
            own_messages,
            took: started.elapsed(),
        }
    }
}

impl Analysis {
    /// Compiles the script alone. What the last whole check added stays, where its line does.
    pub fn sketch_again(&mut self, path: &Path, unsaved: &Unsaved, models: &Arc<ModelCache>) {
        let mut loader = Loader::with(unsaved.clone(), Arc::clone(models));
        self.sketch = loader.sketch(path, false);
        let is_script = |source: &Arc<Source>| {
            source.id == 0 || source.path.extension().is_some_and(|extension| extension == "kfs")
        };
        self.scripts = loader.sources.texts().into_iter().filter(is_script).collect();
        self.messages = loader.report.messages().to_vec();
        let kept: Vec<Message> = self
            .own_messages
            .iter()
            .filter_map(|message| self.moved(message))
            .filter(|message| !self.messages.contains(message))
            .collect();
        self.messages.extend(kept);
    }

    fn moved(&self, message: &Message) -> Option<Message> {
        let mut message = message.clone();
        for excerpt in &mut message.excerpts {
            if let Some(script) =
                self.scripts.iter().find(|script| script.path == Path::new(&excerpt.file))
            {
                let start = excerpt.text.trim_end_matches("...");
                let same = (1usize..).zip(lines(script.text().whole)).filter(|(_, line)| {
                    *line == start || (line.starts_with(start) && start != excerpt.text)
                });
                excerpt.line = same
                    .map(|(number, _)| number)
                    .min_by_key(|number| number.abs_diff(excerpt.line))?;
            }
        }
        Some(message)
    }

    pub fn take(&mut self, check: Check) {
        self.messages = check.report.messages().to_vec();
        self.film = check.film.or(self.film.take());
        (self.scene_files, self.declared, self.own_messages, self.check_time) =
            (check.scene_files, check.declared, check.own_messages, check.took);
    }

    pub fn is_script(&self, path: &Path) -> bool {
        !self.scene_files.iter().any(|source| real_path(&source.path) == path)
    }

    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.scripts.iter().chain(&self.scene_files).map(|source| real_path(&source.path))
    }
}
