//! What a whole scene depends on, and the questions that the rest of kf asks about that.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::finder::FileFinder;
use super::folder::{InputFiles, ReadCertainty};
use super::frame::{FrameDependencies, NameFollower};
use super::reachable::ReachableCode;
use super::reference::{
    self, FileReference, NamedFile, ReferenceId, References, may_open, unknown_name_message,
};
use super::roots::Roots;
use super::search::search;
use crate::pov::{FileKind, Options, Outline, Pattern};
use crate::source::{FileId, Span};

/// The code and the files that any frame of a scene may use.
#[derive(Debug)]
pub struct SceneDependencies {
    pub finder: Arc<FileFinder>,
    /// All the code that any frame may run.
    pub code: ReachableCode,
    /// Every place in that code where a file is named.
    pub references: References,
    /// The files that every frame may read without reporting them.
    pub fixed_files: BTreeSet<NamedFile>,
    /// Whether the scene may include code that kf has not read.
    pub has_unseen_code: bool,
    /// Why no image of the scene can ever be reused.
    pub uncacheable_reason: Option<String>,
    roots: Roots,
    /// The words in the code that the scene writes for itself.
    generated_words: Vec<String>,
    references_by_keyword: HashMap<Span, ReferenceId>,
}

impl SceneDependencies {
    /// The `masked` outlines stand in for the files that have placeholders, which the `main` file
    /// may be one of.
    pub fn new(
        finder: Arc<FileFinder>,
        main: Arc<Outline>,
        masked: HashMap<FileId, Arc<Outline>>,
    ) -> Self {
        let roots = Roots::new(&finder, main, masked);
        let found = search(&finder, &roots);
        let references_by_keyword = found
            .references
            .iter_enumerated()
            .map(|(id, reference)| (reference.site.keyword, id))
            .collect();
        let writes_unknown_code = found.generated_words.is_none();

        let mut scene = Self {
            finder,
            code: found.code,
            references: found.references,
            fixed_files: BTreeSet::new(),
            has_unseen_code: found.has_unseen_code,
            uncacheable_reason: None,
            roots,
            generated_words: found.generated_words.unwrap_or_default(),
            references_by_keyword,
        };
        scene.uncacheable_reason = if writes_unknown_code {
            Some("the scene writes code for itself, which may name any file".into())
        } else {
            scene.find_uncacheable_reason()
        };
        scene.fixed_files = scene.name_follower().fixed_files();
        scene.fixed_files.extend(files_read_by_options(&scene.finder.options));
        scene
    }

    fn find_uncacheable_reason(&self) -> Option<String> {
        if self.mentions_any(&["now", "input_file_name"]) {
            return Some(
                "the scene uses `now` or `input_file_name`, which differ from run to run".into(),
            );
        }

        let options = &self.finder.options;
        if options.runs_command_before() {
            return Some("a shell command runs before the scene, and may change any file".into());
        }
        if options.is_on("radiosity_to_file") {
            return Some("the options save the radiosity in a file".into());
        }
        if let Some(header) = options.value("include_header")
            && self.roots.header.is_none()
        {
            return Some(format!("kf cannot find `{header}`"));
        }

        let mut references = self.references.iter();
        let unreportable =
            references.find(|reference| !reference.is_fixed() && !self.can_rewrite(reference))?;
        Some(unknown_name_message(&unreportable.site, self.finder.sources()))
    }

    fn name_follower(&self) -> NameFollower<'_> {
        NameFollower {
            finder: &self.finder,
            roots: &self.roots,
            references: &self.references,
            references_by_keyword: &self.references_by_keyword,
            generated_words: &self.generated_words,
        }
    }

    /// What a frame read and wrote, given the name that it reported at each reference.
    pub fn reads_of(&self, reports: &BTreeSet<(ReferenceId, String)>) -> FrameDependencies {
        self.name_follower().frame(reports, &self.fixed_files)
    }

    /// All the files that the scene or its options may read.
    pub fn input_files(&self) -> InputFiles {
        let mut names = BTreeSet::new();
        for reference in self.references.iter().filter(|reference| !reference.writes()) {
            names.extend(reference.names.iter().map(|name| (reference.site.kind, name.clone())));
        }
        names.extend(self.fixed_files.iter().map(|file| (file.kind, Pattern::new(&file.name))));

        let mut inputs = InputFiles::default();
        for (kind, name) in names {
            inputs.add_name(kind, &name, &self.finder);
        }
        for path in &self.finder.options.ini_files {
            inputs.add(path, ReadCertainty::Named);
        }
        inputs
    }

    /// Whether any of `words` is in the code that may run.
    pub fn mentions_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.code.words.contains(*word))
    }

    /// As [`Self::mentions_any`], but ignoring the declarations that nothing uses.
    pub fn uses_any(&self, words: &[&str]) -> bool {
        if !self.mentions_any(words) {
            return false;
        }
        let used = self.code.used_words(&self.generated_words);
        words.iter().any(|word| used.contains(word))
    }

    /// The names of the files that a frame may leave behind.
    pub fn written(&self) -> impl Iterator<Item = &Pattern> + Clone {
        self.references
            .iter()
            .filter(|reference| reference.writes() && reference.is_reported())
            .flat_map(|reference| &reference.names)
    }

    /// Whether one frame may read what another has written.
    pub fn passes_state(&self) -> bool {
        let options = &self.finder.options;
        if options.is_on("radiosity_from_file") && options.is_on("radiosity_to_file") {
            return true;
        }
        self.references.iter().any(|reference| self.may_read_written_file(reference))
    }

    /// Whether a reference may open a file that the scene itself leaves behind.
    pub fn may_read_written_file(&self, reference: &FileReference) -> bool {
        if reference.writes() || reference.is_private() {
            return false;
        }
        let kind = reference.site.kind;
        let mut names = reference.names.iter();
        names.any(|name| self.written().any(|written| may_open(kind, name, written)))
    }

    /// Whether the scene would change if it were included instead of run, because its `#local`s
    /// would no longer be global.
    pub fn depends_on_being_main(&self) -> bool {
        let locals = &self.roots.main.top_locals;
        if locals.is_empty() {
            return false;
        }
        self.code.blocks().any(|block| !block.undefined.is_disjoint(locals))
            || self.mentions_any(&["global"])
            || self.generated_words.iter().any(|word| word == "undef")
    }

    /// The files that must be copied if the `changed` ones are: those, and all that include them.
    pub fn with_includers(&self, changed: impl IntoIterator<Item = FileId>) -> HashSet<FileId> {
        reference::with_includers(&self.references, changed)
    }

    /// Whether a name can be wrapped or replaced without changing what the scene does.
    pub fn can_rewrite(&self, reference: &FileReference) -> bool {
        let Some(operand) = reference.site.operand else { return false };

        // POV-Ray keeps backslashes in a file's name, but not in a macro's argument.
        let source = self.finder.sources().get(operand.file);
        if operand.of(source.bytes()).contains(&b'\\') {
            return false;
        }

        // A header runs before anything that kf can put in the scene.
        match &self.roots.header {
            Some(header) => !self.with_includers([operand.file]).contains(&header.file),
            None => true,
        }
    }
}

/// The files that povray opens because of its options, whatever the scene says.
fn files_read_by_options(options: &Options) -> Vec<NamedFile> {
    let mut files = Vec::new();
    if let Some(header) = options.value("include_header") {
        files.push(NamedFile::new(FileKind::INCLUDE, header));
    }
    if options.is_on("radiosity_from_file") && !options.is_on("radiosity_to_file") {
        let name = options.value("radiosity_file_name").unwrap_or("object.rca");
        files.push(NamedFile::new(FileKind::SAVED_LIGHT, name));
    }
    files
}
