//! Finds all the code that a scene may run, and then decides how each file's name is known.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::finder::FileFinder;
use super::reachable::ReachableCode;
use super::reference::{FileReference, NameResolution, References, may_open};
use super::roots::Roots;
use super::scratch;
use super::string_values::StringValues;
use crate::files::MIB;
use crate::pov::{FileKind, FilePurpose, FileUse, Outline, Pattern};

/// Where more than this fits a computed `#include`, each file is read only once a frame reports it.
const MOST_BYTES_AHEAD: u64 = 256 * MIB;

/// What a search of a scene found.
pub struct SearchResult {
    pub code: ReachableCode,
    pub references: References,
    /// Whether the scene may include code that kf has not read.
    pub has_unseen_code: bool,
    /// The words in the code that the scene writes for itself, or `None` if they cannot be known.
    pub generated_words: Option<Vec<String>>,
}

pub fn search(finder: &FileFinder, roots: &Roots) -> SearchResult {
    let mut includes = IncludeLister { finder, roots, listed: HashMap::new() };
    let (code, names) = find_code(&mut includes);
    let mut references = list_references(&code, &names, &mut includes);
    let has_unseen_code = has_unseen_code(&references, &code, &names, &mut includes);

    // Code that kf cannot read may give any variable any value.
    let runs_own_code = names.generated_words.as_ref().is_none_or(|words| !words.is_empty());
    let trusts_variables = !has_unseen_code && !runs_own_code && !code.builds_words();
    let written = written_names(&references);
    for reference in &mut references {
        let is_certain = trusts_variables || reference.site.literal().is_some();
        if is_certain && needs_no_report(reference, &written, finder) {
            let name = reference.names.first().map(|name| name.as_str().to_owned());
            reference.resolution = NameResolution::Fixed(name);
        }
    }

    SearchResult { code, references, has_unseen_code, generated_words: names.generated_words }
}

/// Follows includes until they lead to no more code. It takes several rounds, because new code may
/// give a variable new values, and those may name more includes.
fn find_code(includes: &mut IncludeLister<'_>) -> (ReachableCode, FileNames) {
    let mut code = ReachableCode::default();
    includes.roots.add_to(&mut code);

    let mut names = FileNames::default();
    while code.follow(|site| includes.literal_include(site)) {
        names = FileNames::of(&code, includes.finder);

        let mut files = Vec::new();
        for (site, site_names) in code.sites().zip(&names.by_site) {
            if site.kind == FileKind::INCLUDE {
                for name in site_names.iter().filter(|name| !names.is_scratch(name)) {
                    files.extend_from_slice(includes.list(name).unwrap_or_default());
                }
            }
        }
        for file in files {
            code.add_file(file.outline);
        }
        for word in names.generated_words.as_deref().unwrap_or_default() {
            code.mention(word);
        }
    }
    (code, names)
}

/// One reference for each site in the code. None of them is marked as fixed yet.
fn list_references(
    code: &ReachableCode,
    names: &FileNames,
    includes: &mut IncludeLister<'_>,
) -> References {
    let mut references = References::new();
    for (site, site_names) in code.sites().zip(&names.by_site) {
        let mut reference = FileReference {
            site: site.clone(),
            names: BTreeSet::new(),
            resolution: NameResolution::Reported,
            includes: Vec::new(),
        };
        if let Some(name) = site_names.first().filter(|name| names.is_scratch(name)) {
            reference.resolution = NameResolution::Private(name.as_str().to_owned());
        } else {
            reference.names.extend(site_names.iter().filter(|name| !name.is_empty()).cloned());
        }

        if site.kind == FileKind::INCLUDE {
            for name in &reference.names {
                for file in includes.list(name).unwrap_or_default() {
                    reference.includes.push((file.name.clone(), file.outline.file));
                }
            }
        }
        references.push(reference);
    }
    references
}

/// Whether an `#include` may open a file that kf has not read.
fn has_unseen_code(
    references: &References,
    code: &ReachableCode,
    names: &FileNames,
    includes: &mut IncludeLister<'_>,
) -> bool {
    let tested: BTreeSet<&Pattern> = code
        .sites()
        .zip(&names.by_site)
        .filter(|(site, _)| site.kind.purpose == FilePurpose::Test)
        .flat_map(|(_, site_names)| site_names)
        .collect();

    let mut included_names = references
        .iter()
        .filter(|reference| reference.site.kind == FileKind::INCLUDE)
        .flat_map(|reference| &reference.names);
    included_names.any(|name| match includes.list(name) {
        None => true,
        // A file that the scene asks after first is only optional. Any other that kf cannot find is
        // in a folder that only POV-Ray knows.
        Some([]) => !tested.contains(name),
        Some(_) => false,
    })
}

/// The names that the scene may write, less those of which too little is known to compare.
fn written_names(references: &References) -> Vec<Pattern> {
    let writers = references.iter().filter(|reference| reference.writes());
    writers.flat_map(|writer| &writer.names).filter(|name| !name.is_vague()).cloned().collect()
}

/// A name need not be reported if it has one value, kf finds its file, and no frame writes that.
fn needs_no_report(reference: &FileReference, written: &[Pattern], finder: &FileFinder) -> bool {
    if !reference.is_reported() || reference.names.len() > 1 {
        return false;
    }
    let Some(name) = reference.names.first() else { return true };

    let kind = reference.site.kind;
    !kind.writes()
        && !written.iter().any(|written| may_open(kind, name, written))
        && name.exact().is_some_and(|exact| !finder.is_missing(kind, exact))
}

/// What is known of the names of files in the code that has been found so far.
#[derive(Default)]
struct FileNames {
    /// The possible names at each site, in the order of [`ReachableCode::sites`].
    by_site: Vec<BTreeSet<Pattern>>,
    scratch: BTreeSet<String>,
    /// The words in the code that the scene writes for itself, or `None` if they cannot be known.
    generated_words: Option<Vec<String>>,
}

impl FileNames {
    fn of(code: &ReachableCode, finder: &FileFinder) -> Self {
        Self::of_literals(code).unwrap_or_else(|| Self::of_expressions(code, finder))
    }

    /// Most scenes only read files whose names are written out, which needs no analysis.
    fn of_literals(code: &ReachableCode) -> Option<Self> {
        let mut by_site = Vec::new();
        for site in code.sites() {
            if site.kind.writes() {
                return None;
            }
            by_site.push(BTreeSet::from([Pattern::new(site.literal()?)]));
        }
        Some(Self { by_site, scratch: BTreeSet::new(), generated_words: Some(Vec::new()) })
    }

    fn of_expressions(code: &ReachableCode, finder: &FileFinder) -> Self {
        let declarations = finder.options.all("declare");
        let declared = declarations.filter_map(|setting| setting.value.split('=').next());
        let mut values = StringValues::new(code, declared);

        let scratch = scratch::scratch_names(code, &mut values);
        let generated_words = scratch::generated_words(code, &mut values, &scratch);
        let by_site = code.sites().map(|site| values.of(&site.name)).collect();
        Self { by_site, scratch, generated_words }
    }

    fn is_scratch(&self, name: &Pattern) -> bool {
        name.exact().is_some_and(|name| self.scratch.contains(name))
    }
}

#[derive(Clone)]
struct IncludedFile {
    name: String,
    outline: Arc<Outline>,
}

/// Lists the files that an `#include` may open, once for each name.
struct IncludeLister<'a> {
    finder: &'a FileFinder,
    roots: &'a Roots,
    listed: HashMap<Pattern, Option<Vec<IncludedFile>>>,
}

impl IncludeLister<'_> {
    /// The file that `site` includes, if that is plain before any names have been worked out.
    fn literal_include(&mut self, site: &FileUse) -> Option<Arc<Outline>> {
        // A file with another extension may be a scratch file, of which an old copy says nothing.
        let name = site.literal()?;
        if site.kind != FileKind::INCLUDE || !name.ends_with(".inc") {
            return None;
        }
        let file = self.list(&Pattern::new(name))?.last()?;
        Some(Arc::clone(&file.outline))
    }

    /// The files that `name` may lead to, or `None` if they cannot be listed.
    fn list(&mut self, name: &Pattern) -> Option<&[IncludedFile]> {
        let entry = self.listed.entry(name.clone());
        entry.or_insert_with(|| read_includes(name, self.finder, self.roots)).as_deref()
    }
}

fn read_includes(
    pattern: &Pattern,
    finder: &FileFinder,
    roots: &Roots,
) -> Option<Vec<IncludedFile>> {
    let mut files = Vec::new();
    for name in names_to_read(pattern, finder)? {
        if let Some(outline) = roots.include(finder, &name) {
            files.push(IncludedFile { name, outline });
        }
    }
    Some(files)
}

/// The names that fit `pattern`, unless it is too vague or their files are too large to read.
fn names_to_read(pattern: &Pattern, finder: &FileFinder) -> Option<Vec<String>> {
    if let Some(exact) = pattern.exact() {
        return Some(vec![exact.to_owned()]);
    }
    if pattern.is_vague() {
        return None;
    }

    let files = finder.matching(FileKind::INCLUDE, pattern);
    let sizes = files.iter().filter_map(|file| Some(file.path.metadata().ok()?.len()));
    if sizes.sum::<u64>() > MOST_BYTES_AHEAD {
        return None;
    }
    Some(files.into_iter().map(|file| file.name).collect())
}
