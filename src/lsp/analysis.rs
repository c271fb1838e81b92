//! What is known of one script and its files.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::diagnostic::{Excerpt, Message, lines};
use crate::file_type::FileType;
use crate::files::{Revisions, real_path};
use crate::pov::ParsedFile;
use crate::project::{BlurChoice, Film, LoadCache, LoadOptions, Loader, PartialScript};
use crate::script::{DefinedName, Name};
use crate::source::{Source, Unsaved};

/// The result of all that `kf check` does.
#[derive(Default)]
pub struct FullCheck {
    /// The last film that loaded. An earlier one stays while the script has errors.
    pub film: Option<Film>,
    /// The scene, and the user's own files that it includes.
    pub scene_files: Vec<Arc<Source>>,
    /// The names that those files declare outside macros.
    pub scene_names: Vec<Name>,
    /// Every file that the check read or looked for.
    pub files: Revisions,
    pub duration: Duration,
    messages: Vec<Message>,
    /// Those of the messages that compiling the script alone does not give.
    extra_messages: Vec<Message>,
}

impl FullCheck {
    pub fn run(path: &Path, unsaved: &Unsaved, cache: &Arc<LoadCache>) -> Self {
        let started = Instant::now();
        let mut film_loader = Loader::with(unsaved.clone(), Arc::clone(cache));
        let options = LoadOptions { blur: BlurChoice::AsWritten, ..LoadOptions::without_povray() };
        let film = film_loader.whole_film(path, &options);

        // The scene's files are wanted even if the script has errors, so they have a load of their own.
        let mut script_loader = Loader::with(unsaved.clone(), Arc::clone(cache));
        let partial = script_loader.partial_script_with_scene(path);
        let scene_files = partial.map(|partial| partial.scene_files).unwrap_or_default();

        let messages = film_loader.report.messages().to_vec();
        let mut extra_messages = messages.clone();
        extra_messages.retain(|message| !script_loader.report.messages().contains(message));
        let mut files = film_loader.sources.revisions();
        files.merge(script_loader.sources.revisions());
        Self {
            film,
            scene_names: declared_names(&scene_files),
            scene_files,
            files,
            messages,
            extra_messages,
            duration: started.elapsed(),
        }
    }
}

fn declared_names(scene_files: &[Arc<Source>]) -> Vec<Name> {
    let mut names = Vec::new();
    for source in scene_files {
        for declaration in ParsedFile::new(Arc::clone(source)).declarations() {
            if !declaration.in_macro {
                names.push(declaration.name.span.holding(declaration.name.word().to_owned()));
            }
        }
    }
    names
}

/// All that is known of one script.
#[derive(Default)]
pub struct Analysis {
    /// The script as the editor has it, compiled as far as its errors allow.
    pub partial: Option<PartialScript>,
    /// The text of that script, and of the scripts that it includes.
    pub scripts: Vec<Arc<Source>>,
    /// The last full check, which may be a few keystrokes old.
    pub check: FullCheck,
    /// The messages to show.
    pub messages: Vec<Message>,
}

impl Analysis {
    /// Compiles the script alone. A message that only the last full check gave is kept for as long as
    /// its line is.
    pub fn compile_again(&mut self, path: &Path, unsaved: &Unsaved, cache: &Arc<LoadCache>) {
        let mut loader = Loader::with(unsaved.clone(), Arc::clone(cache));
        self.partial = loader.partial_script(path);
        self.scripts = loader.sources.texts();
        self.scripts.retain(|source| is_script_source(source));

        let own_messages = loader.report.messages();
        self.messages = own_messages.to_vec();
        for message in &self.check.extra_messages {
            if let Some(moved) = self.follow_edits(message)
                && !own_messages.contains(&moved)
            {
                self.messages.push(moved);
            }
        }
    }

    /// Moves an old message to where its lines are after some edits. It gives `None` if one is gone.
    fn follow_edits(&self, message: &Message) -> Option<Message> {
        let mut message = message.clone();
        for excerpt in &mut message.excerpts {
            let path = Path::new(&excerpt.file);
            if let Some(script) = self.scripts.iter().find(|script| script.path == path) {
                excerpt.line = nearest_same_line(script, excerpt)?;
            }
        }
        Some(message)
    }

    pub fn accept(&mut self, mut check: FullCheck) {
        if check.film.is_none() {
            check.film = self.check.film.take();
        }
        self.messages = check.messages.clone();
        self.check = check;
    }

    /// The names that the script defines.
    pub fn defined_names(&self) -> &[DefinedName] {
        match &self.partial {
            Some(partial) => &partial.script.defined_names,
            None => &[],
        }
    }

    pub fn is_scene_file(&self, path: &Path) -> bool {
        self.check.scene_files.iter().any(|source| real_path(&source.path) == path)
    }

    /// The script, or the included script, that has this real path.
    pub fn script_at(&self, path: &Path) -> Option<&Arc<Source>> {
        self.scripts.iter().find(|source| real_path(&source.path) == path)
    }
}

/// The main script is read first, and may have any name.
fn is_script_source(source: &Source) -> bool {
    source.id == 0 || FileType::from_name(&source.path) == Some(FileType::Script)
}

/// The number of the line that has an excerpt's text, and is nearest to where the excerpt was.
fn nearest_same_line(script: &Source, excerpt: &Excerpt) -> Option<usize> {
    let shown = excerpt.text.trim_end_matches("...");
    let is_cut_short = shown != excerpt.text;
    let mut numbers = Vec::new();
    for (index, line) in lines(script.text().whole).enumerate() {
        if line == shown || (is_cut_short && line.starts_with(shown)) {
            numbers.push(index + 1);
        }
    }
    numbers.into_iter().min_by_key(|number| number.abs_diff(excerpt.line))
}
