//! A scene's files as the user wrote them, and look-ups across all of them.
//!
//! Each file is read and parsed at most once, and only when something asks about it.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use super::edits::Edits;
use crate::dependencies::{FileFinder, SceneDependencies};
use crate::diagnostic::{Diagnostic, did_you_mean, quoted};
use crate::files::{name_of, real_path};
use crate::pov::{Declaration, DeclarationKind, FileKind, Outline, ParsedFile, is_object};
use crate::source::{FileId, Source, Span, Spanned};

/// A scene's main file, and all that it may include.
pub struct SceneFiles {
    pub main: Arc<Source>,
    pub finder: Arc<FileFinder>,
    dependencies: OnceCell<SceneDependencies>,
    parsed: RefCell<HashMap<FileId, Rc<ParsedFile>>>,
}

impl SceneFiles {
    pub fn new(main: Arc<Source>, finder: Arc<FileFinder>) -> Self {
        let parsed = HashMap::from([(main.id, Rc::new(ParsedFile::new(Arc::clone(&main))))]);
        Self { main, finder, dependencies: OnceCell::new(), parsed: RefCell::new(parsed) }
    }

    /// One file, with the tree that every caller shares.
    pub fn parsed(&self, file: FileId) -> Rc<ParsedFile> {
        let mut cache = self.parsed.borrow_mut();
        let parsed = cache
            .entry(file)
            .or_insert_with(|| Rc::new(ParsedFile::new(self.finder.sources().get(file))));
        Rc::clone(parsed)
    }

    pub fn source(&self, file: FileId) -> Arc<Source> {
        Arc::clone(self.parsed(file).source())
    }

    /// A file's name without its folder, for messages.
    pub fn file_name(&self, file: FileId) -> String {
        name_of(&self.finder.sources().path(file)).to_owned()
    }

    /// What the unedited scene may read and write.
    pub fn dependencies(&self) -> &SceneDependencies {
        self.dependencies.get_or_init(|| {
            let outline = self.parsed(self.main.id).outline();
            SceneDependencies::new(Arc::clone(&self.finder), outline, HashMap::new())
        })
    }

    fn outlines(&self) -> impl Iterator<Item = &Arc<Outline>> {
        self.dependencies().code.files.iter()
    }

    /// Every file, the main one first.
    fn all(&self) -> impl Iterator<Item = FileId> {
        self.outlines().map(|outline| outline.file)
    }

    /// Whether a file is one of the includes that come with POV-Ray.
    pub fn is_standard(&self, file: FileId) -> bool {
        file != self.main.id && self.finder.options.is_standard(&self.finder.sources().path(file))
    }

    /// Every file that does not come with POV-Ray, the main one first.
    pub fn own_files(&self) -> impl Iterator<Item = FileId> {
        self.all().filter(|&file| !self.is_standard(file))
    }

    /// The texts of [`Self::own_files`].
    pub fn own_sources(&self) -> Vec<Arc<Source>> {
        self.own_files().map(|file| self.source(file)).collect()
    }

    /// The files that have a word in their code.
    pub fn mentioning(&self, word: &str) -> impl Iterator<Item = FileId> {
        self.outlines().filter(move |outline| outline.has_word(word)).map(|outline| outline.file)
    }

    /// The files that declare a name.
    pub fn declaring(&self, name: &str) -> impl Iterator<Item = FileId> {
        let outlines = self.outlines().filter(move |outline| outline.declared_names.contains(name));
        outlines.map(|outline| outline.file)
    }

    /// Every name that any file declares.
    pub fn declared_names(&self) -> impl Iterator<Item = &str> {
        self.outlines().flat_map(|outline| &outline.declared_names).map(String::as_str)
    }

    /// The places where a name is declared outside macros, by declarations that pass a test.
    /// The `ignored` files are left out.
    pub fn find_declarations(
        &self,
        name: &str,
        ignored: &[FileId],
        is_wanted: impl Fn(&Declaration<'_>) -> bool,
    ) -> Vec<Span> {
        let mut places = Vec::new();
        for file in self.declaring(name).filter(|file| !ignored.contains(file)) {
            for declaration in self.parsed(file).declarations_of(name) {
                if !declaration.in_macro && is_wanted(&declaration) {
                    places.push(declaration.name.span);
                }
            }
        }
        places
    }

    /// The file that a script means by `name`: the one that an `#include` of that name would find,
    /// or else one whose path ends like that.
    pub fn named(&self, name: &Spanned<String>) -> Result<FileId, Diagnostic> {
        let wanted = name.value.replace('\\', "/");
        let sources = self.finder.sources();

        if let Some(included) = self.finder.locate(FileKind::INCLUDE, &wanted) {
            let included = real_path(&included);
            if let Some(file) = self.all().find(|&file| real_path(&sources.path(file)) == included)
            {
                return Ok(file);
            }
        }
        if let Some(file) =
            self.all().find(|&file| real_path(&sources.path(file)).ends_with(&wanted))
        {
            return Ok(file);
        }

        let own_names: Vec<String> = self.own_files().map(|file| self.file_name(file)).collect();
        Err(Diagnostic::error(format!("the scene does not include {}", quoted(&name.value)))
            .at(name.span)
            .help("`kf inspect` on the scene lists its files")
            .prefer_help(did_you_mean(&name.value, own_names.iter().map(String::as_str))))
    }

    /// Whether a macro, or any that it calls, has an object in it.
    pub fn makes_object(&self, macro_name: &str) -> bool {
        self.dependencies().code.macro_has(macro_name, is_object)
    }

    /// Whether a declaration's value is an object, or a call, a name or a directive that may give one.
    pub fn may_be_object(&self, declaration: &Declaration<'_>) -> bool {
        let Some(first) = declaration.value.peek() else { return false };
        match declaration.kind() {
            DeclarationKind::Object | DeclarationKind::Light => true,
            DeclarationKind::Value => {
                self.makes_object(first.word()) || self.is_declared_as_object(first.word())
            }
            DeclarationKind::Other => first.is(b'#'),
        }
    }

    fn is_declared_as_object(&self, name: &str) -> bool {
        for file in self.declaring(name) {
            for declaration in self.parsed(file).declarations_of(name) {
                if matches!(declaration.kind(), DeclarationKind::Object | DeclarationKind::Light) {
                    return true;
                }
            }
        }
        false
    }
}

/// A scene's files with the text that some edits replace masked out, each parsed at most once.
/// A file in which nothing is replaced shares its tree with [`SceneFiles`].
pub struct MaskedSources<'a> {
    pub files: &'a SceneFiles,
    edits: &'a Edits,
    parsed: RefCell<HashMap<FileId, Rc<ParsedFile>>>,
}

impl<'a> MaskedSources<'a> {
    pub fn new(files: &'a SceneFiles, edits: &'a Edits) -> Self {
        Self { files, edits, parsed: RefCell::default() }
    }

    pub fn parsed(&self, file: FileId) -> Rc<ParsedFile> {
        let mut cache = self.parsed.borrow_mut();
        let parsed = cache.entry(file).or_insert_with(|| {
            if self.edits.masks(file) {
                Rc::new(self.edits.masked_source(&self.files.source(file)))
            } else {
                self.files.parsed(file)
            }
        });
        Rc::clone(parsed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pov::{Installation, Options};
    use crate::scene::fill::Fill;
    use crate::source::Sources;

    fn files_of(scene: &str) -> SceneFiles {
        let sources = Arc::new(Sources::default());
        let main = sources.add_bytes("scene.pov".as_ref(), scene.into());
        let options = Options::read(&Installation::default(), "nowhere".as_ref(), None, &[]);
        SceneFiles::new(main, Arc::new(FileFinder::new(options, sources, Arc::default())))
    }

    #[test]
    fn a_file_with_only_insertions_has_one_tree() {
        let files = files_of("box { 0, 1 }");
        let mut edits = Edits::new(Arc::clone(&files.main));
        edits.prepend([Fill::text("#declare A = 1;")]);

        let masked = MaskedSources::new(&files, &edits);
        assert!(Rc::ptr_eq(&masked.parsed(files.main.id), &files.parsed(files.main.id)));
    }

    #[test]
    fn a_masked_file_is_parsed_once_and_hides_what_is_replaced() {
        let files = files_of("box { 0, 1 } cone { }");
        let main = &files.main;
        let mut edits = Edits::new(Arc::clone(main));
        edits.replace(main, main.span(0, 12), vec![Fill::text("")]);

        let masked = MaskedSources::new(&files, &edits);
        assert!(Rc::ptr_eq(&masked.parsed(main.id), &masked.parsed(main.id)));
        assert_eq!(masked.parsed(main.id).blocks().count(), 1);
        assert_eq!(files.parsed(main.id).blocks().count(), 2);
    }
}
