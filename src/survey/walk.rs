//! Follows includes and macros from a scene. Both sides of an `#if` count, and so does any macro
//! that is mentioned.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::pov::{Block, FileUse, Macro, Outline, Pattern, is_wildcard};
use crate::source::FileId;

/// A file, and the index of one of its macros, or `None` for its top level.
type Place = (Arc<Outline>, Option<usize>);

#[derive(Debug, Default)]
pub struct ReachableCode {
    /// The files in reach, in the order that they were found.
    pub files: Vec<Arc<Outline>>,
    /// Every word in the code that may run. A few may hold wildcards.
    pub words: HashSet<String>,
    patterns: Vec<Pattern>,
    known_files: HashSet<FileId>,
    reached: Vec<Place>,
    /// How many of `reached` have been followed.
    followed: usize,
    unmentioned_macros: HashMap<String, Vec<Place>>,
}

/// The pattern, if `word` holds a placeholder and is more than that.
pub fn word_pattern(word: &str) -> Option<Pattern> {
    (word.bytes().any(is_wildcard) && !word.bytes().all(is_wildcard)).then(|| Pattern::new(word))
}

impl ReachableCode {
    pub fn add_file(&mut self, outline: Arc<Outline>) {
        if !self.known_files.insert(outline.file) {
            return;
        }
        self.reached.push((Arc::clone(&outline), None));
        for (index, defined) in outline.macros.iter().enumerate() {
            let place = (Arc::clone(&outline), Some(index));
            if self.words.contains(&defined.name)
                || self.patterns.iter().any(|pattern| pattern.matches(&defined.name))
                || word_pattern(&defined.name).is_some()
            {
                self.reached.push(place);
            } else {
                self.unmentioned_macros.entry(defined.name.clone()).or_default().push(place);
            }
        }
        self.files.push(outline);
    }

    pub fn mention(&mut self, word: &str) {
        if self.words.contains(word) {
            return;
        }
        self.words.insert(word.to_owned());
        self.reached.extend(self.unmentioned_macros.remove(word).unwrap_or_default());
        if let Some(pattern) = word_pattern(word) {
            let matched = self.unmentioned_macros.extract_if(|name, _| pattern.matches(name));
            self.reached.extend(matched.flat_map(|(_, places)| places));
            self.patterns.push(pattern);
        }
    }

    /// Follows all that has been added, and the files that `includes` gives for each use.
    /// Returns whether there was anything to follow.
    pub fn follow(&mut self, mut includes: impl FnMut(&FileUse) -> Option<Arc<Outline>>) -> bool {
        let before = self.followed;
        while let Some((outline, index)) = self.reached.get(self.followed).cloned() {
            self.followed += 1;
            let declared = outline
                .declarations
                .iter()
                .filter(|_| index.is_none())
                .flat_map(|(_, words)| words);
            let block = outline.block(index);
            block.words.iter().chain(declared).for_each(|word| self.mention(word));
            block.uses.iter().filter_map(&mut includes).for_each(|file| self.add_file(file));
        }
        self.followed > before
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> + Clone {
        self.reached.iter().map(|(outline, index)| outline.block(*index))
    }

    pub fn uses(&self) -> impl Iterator<Item = &FileUse> {
        self.blocks().flat_map(|block| &block.uses)
    }

    pub fn macros_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (FileId, &'a Macro)> {
        let all = self
            .files
            .iter()
            .flat_map(|file| file.macros.iter().map(|defined| (file.file, defined)));
        all.filter(move |(_, defined)| defined.name == name)
    }

    /// Whether a macro, or any that it calls, has a word that passes a test.
    pub fn macro_has(&self, name: &str, wanted: impl Fn(&str) -> bool) -> bool {
        let (mut pending, mut seen) = (vec![name], HashSet::from([name]));
        while let Some(name) = pending.pop() {
            for (_, defined) in self.macros_named(name) {
                if defined.body.words.iter().any(|word| wanted(word)) {
                    return true;
                }
                pending.extend(
                    defined
                        .body
                        .flow
                        .calls
                        .iter()
                        .map(|(called, _)| called.as_str())
                        .filter(|called| seen.insert(called)),
                );
            }
        }
        false
    }

    /// Whether a name is put together from placeholders.
    pub fn builds_words(&self) -> bool {
        !self.patterns.is_empty()
    }

    /// The words less those of declarations that nothing uses, as in a library of textures.
    pub fn used_words<'a>(&'a self, extra: &'a [String]) -> HashSet<&'a str> {
        let mut named: HashMap<&str, Vec<&HashSet<String>>> = HashMap::new();
        for file in &self.files {
            let macros = file.macros.iter().map(|defined| (&defined.name, &defined.body.words));
            for (name, words) in
                file.declarations.iter().map(|(name, words)| (name, words)).chain(macros)
            {
                named.entry(name).or_default().push(words);
            }
        }
        let mut pending: Vec<&String> =
            self.files.iter().flat_map(|file| &file.top.words).chain(extra).collect();
        let built = named.extract_if(|name, _| {
            word_pattern(name).is_some()
                || self.patterns.iter().any(|pattern| pattern.matches(name))
        });
        pending.extend(built.flat_map(|(_, sets)| sets).flatten());
        let mut used = HashSet::new();
        while let Some(word) = pending.pop() {
            used.insert(word.as_str());
            pending.extend(named.remove(word.as_str()).into_iter().flatten().flatten());
        }
        used
    }
}
