//! The one list of what a scene reads and writes.
//!
//! POV-Ray cannot list the files that it opens. So this reads the scene for the names that are
//! fixed, and marks every other place to be *reported*: there the scene is made to say, as it
//! runs, which name it came to. Where neither way is open, it says that it cannot know.

mod finder;
mod folder;
mod reported;
mod scratch;
mod search;
mod values;
mod walk;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use index_vec::IndexVec;

use crate::diagnostic::line_of;
use crate::pov::{FileKind, FileUse, Outline, Pattern};
use crate::source::{FileId, Span};
pub use finder::FileFinder;
pub use folder::{FolderInputs, ReadCertainty};
pub use reported::{FrameDependencies, NamedFile};
use search::Search;
use walk::ReachableCode;

#[deprecated(note = "use SceneDependencies")]
pub type Survey = SceneDependencies;
#[deprecated(note = "use FileFinder")]
pub type Finder = FileFinder;
#[deprecated(note = "use FileReference")]
pub type Use = FileReference;
#[deprecated(note = "use ReferenceId")]
pub type UseId = ReferenceId;
#[deprecated(note = "use NameResolution")]
pub type Access = NameResolution;
#[deprecated(note = "use FolderInputs")]
pub type FolderReads = FolderInputs;
#[deprecated(note = "use FrameDependencies")]
pub type Reads = FrameDependencies;
#[deprecated(note = "use NamedFile")]
pub type Read = NamedFile;
#[deprecated(note = "use ReadCertainty")]
pub type Reading = ReadCertainty;

index_vec::define_index_type! { pub struct ReferenceId = u32; }

/// How kf knows which file is meant at one place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NameResolution {
    /// It is always this name, or else no file at all.
    Fixed(Option<String>),
    Reported,
    /// Each process gets a file of its own in place of this one.
    Private(String),
}

/// A place where a file is named, in code that may run.
#[derive(Debug)]
pub struct FileReference {
    pub site: FileUse,
    /// Whatever the name may be.
    pub names: BTreeSet<Pattern>,
    pub access: NameResolution,
    /// The files that an `#include` is known to lead to, each with the name that does.
    pub includes: Vec<(String, FileId)>,
}

#[derive(Debug)]
pub struct SceneDependencies {
    pub finder: Arc<FileFinder>,
    /// All the code that any frame may run.
    pub walk: ReachableCode,
    pub uses: IndexVec<ReferenceId, FileReference>,
    /// What every frame may read without reporting it.
    pub fixed: BTreeSet<NamedFile>,
    /// Whether it may include code that kf has not read.
    pub has_unseen_code: bool,
    /// Why no image of it can ever be reused.
    pub obstacle: Option<String>,
    /// The scene, and the header that the options put before it.
    roots: Vec<Arc<Outline>>,
    /// The words in the code that it writes for itself.
    generated_words: Vec<String>,
    by_keyword: HashMap<Span, ReferenceId>,
    stencils: HashMap<FileId, Arc<Outline>>,
}

impl SceneDependencies {
    /// `stencils` stand in for the files that have placeholders, which `scene` may be one of.
    pub fn new(
        finder: Arc<FileFinder>,
        scene: Arc<Outline>,
        stencils: HashMap<FileId, Arc<Outline>>,
    ) -> Self {
        let mut survey = Search::run(finder, scene, stencils);
        survey.by_keyword =
            survey.uses.iter_enumerated().map(|(id, used)| (used.site.keyword, id)).collect();
        let options = &survey.finder.options;
        let from_options = [
            options.value("include_header").map(|name| NamedFile::new(FileKind::INCLUDE, name)),
            survey.saved_radiosity().filter(|_| {
                options.is_on("radiosity_from_file") && !options.is_on("radiosity_to_file")
            }),
        ];
        survey.fixed =
            from_options.into_iter().flatten().chain(survey.follow_fixed(&[]).0).collect();
        survey
    }

    fn saved_radiosity(&self) -> Option<NamedFile> {
        let name = self.finder.options.value("radiosity_file_name").unwrap_or("object.rca");
        Some(NamedFile::new(FileKind::SAVED_LIGHT, name))
    }

    pub fn mentions_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.walk.words.contains(*word))
    }

    /// As [`Self::mentions_any`], less the declarations that nothing uses.
    pub fn uses_any(&self, words: &[&str]) -> bool {
        self.mentions_any(words) && {
            let used = self.walk.used_words(&self.generated_words);
            words.iter().any(|word| used.contains(word))
        }
    }

    /// The names of the files that it may leave behind.
    pub fn written(&self) -> impl Iterator<Item = &Pattern> + Clone {
        let writes = self
            .uses
            .iter()
            .filter(|used| used.site.kind.writes() && used.access == NameResolution::Reported);
        writes.flat_map(|used| &used.names)
    }

    /// Whether one frame may read what another has written.
    pub fn passes_state(&self) -> bool {
        let reads = self.uses.iter().filter(|used| {
            !used.site.kind.writes() && !matches!(used.access, NameResolution::Private(_))
        });
        let is_written = |(kind, name): (&FileKind, &Pattern)| {
            self.written().any(|written| may_name(kind, name, written))
        };
        let options = &self.finder.options;
        reads.flat_map(|used| used.names.iter().map(|name| (used.site.kind, name))).any(is_written)
            || (options.is_on("radiosity_from_file") && options.is_on("radiosity_to_file"))
    }

    /// Whether the scene would change if it were included instead of run, because its `#local`s
    /// would no longer be global.
    pub fn depends_on_being_main(&self) -> bool {
        let locals = &self.roots[0].top_locals;
        let is_undefined =
            |name: &String| self.walk.blocks().any(|block| block.undefined.contains(name));
        !locals.is_empty()
            && (locals.iter().any(is_undefined)
                || self.mentions_any(&["global"])
                || self.generated_words.iter().any(|word| word == "undef"))
    }

    /// The files that must be copied if `changed` are, because they or their includes are among those.
    pub fn with_includers(&self, changed: impl IntoIterator<Item = FileId>) -> HashSet<FileId> {
        let mut includers: HashMap<FileId, Vec<FileId>> = HashMap::new();
        for used in &self.uses {
            for (_, file) in &used.includes {
                includers.entry(*file).or_default().push(used.site.keyword.file);
            }
        }
        let mut pending: Vec<FileId> = changed.into_iter().collect();
        let mut files = HashSet::new();
        while let Some(file) = pending.pop() {
            files.insert(file);
            pending.extend(includers.remove(&file).unwrap_or_default());
        }
        files
    }

    /// As `file:line`.
    fn place(&self, span: Span) -> String {
        let source = self.finder.sources().get(span.file);
        format!("{}:{}", source.path.display(), line_of(source.bytes(), span.start))
    }
}

/// Whether reading `name` could open a file that is called `written`.
fn may_name(kind: &FileKind, name: &Pattern, written: &Pattern) -> bool {
    let plain = |pattern: &Pattern| Pattern::new(pattern.as_str().trim_start_matches("./"));
    let endings = [String::new()].into_iter().chain(kind.endings());
    endings
        .map(|ending| plain(name).followed_by(&ending))
        .any(|name| name.may_overlap(&plain(written)))
}
