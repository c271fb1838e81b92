//! Everything that a scene can reach: its includes, the macros that it calls, and other files.
//!
//! POV-Ray cannot list the files that it reads, so this reads the scene instead, and errs toward
//! too many: both sides of an `#if` count, and so does any macro that is mentioned.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::outline::{Block, FileName, FileUse, Outline};
use super::{LARGEST_SCENE, Library};
use crate::files::{or_here, read_limited};

#[derive(Debug, Default)]
pub struct Reach {
    /// Every place where a file would be read if it existed.
    pub files: BTreeSet<PathBuf>,
    /// The include files that do exist.
    pub includes: Vec<PathBuf>,
    /// Includes that are in no known folder.
    pub missing_includes: Vec<String>,
    /// The first file name that cannot be known: its keyword, its file if not the scene, its
    /// offset.
    pub computed_name: Option<(String, Option<PathBuf>, usize)>,
    words: HashSet<String>,
}

impl Reach {
    pub fn mentions_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.words.contains(*word))
    }
}

/// Surveys scenes, reading each include file only once however many of them use it.
pub struct Surveyor {
    library: Library,
    /// `None` for a path with no readable file.
    outlines: HashMap<PathBuf, Option<Rc<Outline>>>,
}

/// A file in reach, and which of its blocks have been followed: the top level, then each macro.
struct Visit {
    path: Option<PathBuf>,
    outline: Rc<Outline>,
    followed: Vec<bool>,
}

impl Visit {
    fn new(path: Option<PathBuf>, outline: Rc<Outline>) -> Self {
        Self { path, followed: vec![false; 1 + outline.macros.len()], outline }
    }
}

#[derive(Default)]
struct Survey {
    reach: Reach,
    visits: Vec<Visit>,
    strings: BTreeSet<String>,
    makes_strings: bool,
    /// Uses whose name is held in a variable, each with the file that it is in.
    indirect: Vec<(FileUse, Option<PathBuf>)>,
}

impl Surveyor {
    pub fn new(library: Library) -> Self {
        Self { library, outlines: HashMap::new() }
    }

    pub fn survey(&mut self, scene: &[u8]) -> Reach {
        let mut survey = Survey::default();
        survey.visits.push(Visit::new(None, Rc::new(Outline::of(scene))));
        while self.follow_new_blocks(&mut survey) {
            // A variable can hold only a string that is written somewhere, unless strings are made.
            let kinds: BTreeSet<_> = survey
                .indirect
                .iter()
                .map(|(it, _)| (it.keyword == "include", it.extensions))
                .collect();
            for name in survey.strings.clone() {
                for &(is_include, extensions) in &kinds {
                    self.add_file(&mut survey, &name, extensions, is_include);
                }
            }
        }
        if let Some((file_use, path)) = survey.indirect.first()
            && survey.makes_strings
        {
            survey.reach.note_computed(file_use, path.as_deref());
        }
        survey.reach
    }

    /// Follows each top level and mentioned macro not yet followed. Returns whether there was any.
    fn follow_new_blocks(&mut self, survey: &mut Survey) -> bool {
        let mut any = false;
        for index in 0..survey.visits.len() {
            let Visit { path, outline, .. } = &survey.visits[index];
            let (path, outline) = (path.clone(), Rc::clone(outline));
            let macros = outline.macros.iter().map(|(name, block)| (Some(name), block));
            for (number, (name, block)) in
                [(None, &outline.top)].into_iter().chain(macros).enumerate()
            {
                let runs = name.is_none_or(|name| survey.reach.words.contains(name));
                if runs && !std::mem::replace(&mut survey.visits[index].followed[number], true) {
                    self.follow(survey, block, path.as_deref());
                    any = true;
                }
            }
        }
        any
    }

    fn follow(&mut self, survey: &mut Survey, block: &Block, path: Option<&Path>) {
        survey.reach.words.extend(block.words.iter().cloned());
        survey.strings.extend(block.strings.iter().cloned());
        survey.makes_strings |= block.makes_strings;
        for file_use in &block.uses {
            let is_include = file_use.keyword == "include";
            match &file_use.name {
                FileName::Literal(name) => {
                    if !self.add_file(survey, name, file_use.extensions, is_include) && is_include {
                        survey.reach.missing_includes.push(name.clone());
                    }
                }
                FileName::Variable => {
                    survey.indirect.push((file_use.clone(), path.map(Path::to_owned)));
                }
                FileName::Computed => survey.reach.note_computed(file_use, path),
            }
        }
    }

    /// Adds the places where `name` could be. Returns whether it is an include that was found.
    fn add_file(
        &mut self,
        survey: &mut Survey,
        name: &str,
        extensions: &[&str],
        is_include: bool,
    ) -> bool {
        let mut found = false;
        for path in
            self.library.candidates(name, extensions).into_iter().filter(|it| !or_here(it).is_dir())
        {
            if let Some(outline) = is_include.then(|| self.outline(&path)).flatten() {
                found = true;
                if !survey.reach.includes.contains(&path) {
                    survey.reach.includes.push(path.clone());
                    survey.visits.push(Visit::new(Some(path.clone()), outline));
                }
            }
            survey.reach.files.insert(path);
        }
        found
    }

    fn outline(&mut self, path: &Path) -> Option<Rc<Outline>> {
        let read =
            || read_limited(path, LARGEST_SCENE).ok().map(|bytes| Rc::new(Outline::of(&bytes)));
        self.outlines.entry(path.to_owned()).or_insert_with(read).clone()
    }
}

impl Reach {
    fn note_computed(&mut self, file_use: &FileUse, path: Option<&Path>) {
        let place = || (file_use.keyword.clone(), path.map(Path::to_owned), file_use.offset);
        self.computed_name.get_or_insert_with(place);
    }
}
