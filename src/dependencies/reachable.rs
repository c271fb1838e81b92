//! The code that a scene may run, found by following its includes and macros.
//!
//! Nothing is evaluated: both sides of an `#if` count, and so does any macro that is mentioned.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::pov::{CodeSummary, FileUse, Macro, Outline, Pattern, is_wildcard};
use crate::source::FileId;

/// The top level of a file, or the body of one of its macros.
#[derive(Clone, Debug)]
struct CodeUnit {
    outline: Arc<Outline>,
    /// This is `None` for the top level.
    macro_index: Option<usize>,
}

impl CodeUnit {
    fn block(&self) -> &CodeSummary {
        self.outline.code(self.macro_index)
    }
}

/// The files and macros that are in reach of a scene. It grows as files and words are added.
#[derive(Debug, Default)]
pub struct ReachableCode {
    /// The files in reach, in the order that they were found.
    pub files: Vec<Arc<Outline>>,
    /// Every word in the code that may run. A few may hold wildcards.
    pub words: HashSet<String>,
    /// Those of the `words` that are partly made of placeholders.
    word_patterns: Vec<Pattern>,
    file_ids: HashSet<FileId>,
    reached: Vec<CodeUnit>,
    /// How many of the `reached` units have had their words and includes followed.
    followed: usize,
    /// The macros that are defined but not yet mentioned, by name.
    unmentioned_macros: HashMap<String, Vec<CodeUnit>>,
}

impl ReachableCode {
    /// Adds a file's top level, and those of its macros that are mentioned already.
    pub fn add_file(&mut self, outline: Arc<Outline>) {
        if !self.file_ids.insert(outline.file) {
            return;
        }

        self.reached.push(CodeUnit { outline: Arc::clone(&outline), macro_index: None });
        for (index, definition) in outline.macros.iter().enumerate() {
            let unit = CodeUnit { outline: Arc::clone(&outline), macro_index: Some(index) };
            if self.words.contains(&definition.name) || self.may_be_built(&definition.name) {
                self.reached.push(unit);
            } else {
                self.unmentioned_macros.entry(definition.name.clone()).or_default().push(unit);
            }
        }
        self.files.push(outline);
    }

    /// Adds a word, and any macros that it may call.
    pub fn mention(&mut self, word: &str) {
        if self.words.contains(word) {
            return;
        }

        self.words.insert(word.to_owned());
        self.reached.extend(self.unmentioned_macros.remove(word).unwrap_or_default());
        if is_partly_wildcard(word) {
            let pattern = Pattern::new(word);
            for (_, units) in self.unmentioned_macros.extract_if(|name, _| pattern.matches(name)) {
                self.reached.extend(units);
            }
            self.word_patterns.push(pattern);
        }
    }

    /// Follows all that has been added since the last call, and returns whether there was any.
    /// `included_by` is shown each place that names a file, and may give a file to add.
    pub fn follow(
        &mut self,
        mut included_by: impl FnMut(&FileUse) -> Option<Arc<Outline>>,
    ) -> bool {
        let followed_before = self.followed;
        while let Some(unit) = self.reached.get(self.followed).cloned() {
            self.followed += 1;
            self.mention_words_of(&unit);
            for site in &unit.block().uses {
                if let Some(file) = included_by(site) {
                    self.add_file(file);
                }
            }
        }
        self.followed > followed_before
    }

    fn mention_words_of(&mut self, unit: &CodeUnit) {
        for word in &unit.block().words {
            self.mention(word);
        }
        if unit.macro_index.is_none() {
            for word in unit.outline.declared_blocks.iter().flat_map(|(_, words)| words) {
                self.mention(word);
            }
        }
    }

    pub fn blocks(&self) -> impl Iterator<Item = &CodeSummary> + Clone {
        self.reached.iter().map(CodeUnit::block)
    }

    /// Every place in the code that names a file.
    pub fn sites(&self) -> impl Iterator<Item = &FileUse> {
        self.blocks().flat_map(|block| &block.uses)
    }

    /// Each definition of the macro `name`, with the file that it is in.
    pub fn macros_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = (FileId, &'a Macro)> {
        self.files.iter().flat_map(move |outline| {
            let definitions = outline.macros.iter().filter(move |found| found.name == name);
            definitions.map(|definition| (outline.file, definition))
        })
    }

    /// Whether a macro, or any that it calls, has a word that `is_wanted`.
    pub fn macro_has(&self, name: &str, is_wanted: impl Fn(&str) -> bool) -> bool {
        let mut pending = vec![name];
        let mut seen = HashSet::from([name]);
        while let Some(name) = pending.pop() {
            for (_, definition) in self.macros_named(name) {
                if definition.body.words.iter().any(|word| is_wanted(word)) {
                    return true;
                }
                for (callee, _) in &definition.body.flow.calls {
                    if seen.insert(callee) {
                        pending.push(callee);
                    }
                }
            }
        }
        false
    }

    /// Whether any identifier is put together from placeholders.
    pub fn builds_words(&self) -> bool {
        !self.word_patterns.is_empty()
    }

    /// Whether `name` is put together from placeholders, or fits a word that is.
    fn may_be_built(&self, name: &str) -> bool {
        is_partly_wildcard(name) || self.word_patterns.iter().any(|pattern| pattern.matches(name))
    }

    /// The words, less those that are only in declarations which nothing uses, as in a library of
    /// textures. The `extra` words count as used.
    pub fn used_words<'a>(&'a self, extra: &'a [String]) -> HashSet<&'a str> {
        let mut definitions = self.words_by_definition();
        let mut pending: Vec<&String> =
            self.files.iter().flat_map(|file| &file.top_level.words).chain(extra).collect();
        for (_, words) in definitions.extract_if(|name, _| self.may_be_built(name)) {
            pending.extend(words.into_iter().flatten());
        }

        let mut used = HashSet::new();
        while let Some(word) = pending.pop() {
            used.insert(word.as_str());
            for words in definitions.remove(word.as_str()).unwrap_or_default() {
                pending.extend(words);
            }
        }
        used
    }

    /// For each name of a declaration or a macro, the words of each of its definitions.
    fn words_by_definition(&self) -> HashMap<&str, Vec<&HashSet<String>>> {
        let mut definitions: HashMap<&str, Vec<&HashSet<String>>> = HashMap::new();
        for file in &self.files {
            for (name, words) in &file.declared_blocks {
                definitions.entry(name).or_default().push(words);
            }
            for definition in &file.macros {
                definitions.entry(&definition.name).or_default().push(&definition.body.words);
            }
        }
        definitions
    }
}

/// Whether `word` holds a placeholder and is more than that. A placeholder by itself is a value.
fn is_partly_wildcard(word: &str) -> bool {
    word.bytes().any(is_wildcard) && !word.bytes().all(is_wildcard)
}
