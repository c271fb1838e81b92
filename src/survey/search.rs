//! Makes a survey: finds all the code that may run, then decides how each file's name is known.

use std::collections::{BTreeSet, HashMap};
use std::mem;
use std::sync::Arc;

use index_vec::IndexVec;

use super::values::Values;
use super::walk::ReachableCode;
use super::{
    FileFinder, FileReference, NameResolution, ReferenceId, SceneDependencies, may_name, scratch,
};
use crate::files::MIB;
use crate::pov::{FileKind, FileUse, Outline, Pattern, Purpose};
use crate::source::FileId;

/// Where more than this fits a computed `#include`, each file is read only once a frame reports it.
const MOST_BYTES_AHEAD: u64 = 256 * MIB;

type NamedOutline = (String, Arc<Outline>);

pub struct Search {
    finder: Arc<FileFinder>,
    stencils: HashMap<FileId, Arc<Outline>>,
    /// The includes that each name may lead to, or `None` if they cannot be listed.
    includes: HashMap<Pattern, Option<Vec<NamedOutline>>>,
}

/// What the last round of the search found.
#[derive(Default)]
struct Findings {
    names: Vec<BTreeSet<Pattern>>,
    private: BTreeSet<String>,
    /// `None` if it cannot be known.
    generated_words: Option<Vec<String>>,
}

impl Search {
    pub fn run(
        finder: Arc<FileFinder>,
        scene: Arc<Outline>,
        stencils: HashMap<FileId, Arc<Outline>>,
    ) -> SceneDependencies {
        let header = finder.options.value("include_header").and_then(|name| finder.include(name));
        let roots: Vec<Arc<Outline>> = [scene].into_iter().chain(header).collect();
        let mut search = Self { finder, stencils, includes: HashMap::new() };
        let (mut walk, mut findings) = (ReachableCode::default(), Findings::default());
        roots.iter().for_each(|root| walk.add_file(Arc::clone(root)));
        // New code may give a variable new values, and those may lead to more code.
        while walk.follow(|site| search.literal_include(site)) {
            findings = search.examine(&walk);
            let includes =
                walk.uses().zip(&findings.names).filter(|(site, _)| site.kind == FileKind::INCLUDE);
            let names =
                includes.flat_map(|(_, names)| names).filter(|name| !findings.is_private(name));
            let files: Vec<_> =
                names.flat_map(|name| search.includes_for(name).unwrap_or_default()).collect();
            files.into_iter().for_each(|(_, file)| walk.add_file(file));
            findings.generated_words.iter().flatten().for_each(|word| walk.mention(word));
        }
        search.conclude(walk, roots, findings)
    }

    fn literal_include(&mut self, site: &FileUse) -> Option<Arc<Outline>> {
        // In a block that writes, the file may be a private one, and an old copy says nothing.
        let name = site
            .literal()
            .filter(|name| site.kind == FileKind::INCLUDE && name.ends_with(".inc"))?;
        self.includes_for(&Pattern::new(name))?.pop().map(|(_, file)| file)
    }

    fn includes_for(&mut self, name: &Pattern) -> Option<Vec<(String, Arc<Outline>)>> {
        let finder = &self.finder;
        let list = || {
            let names = match name.exact() {
                Some(exact) => vec![exact.to_owned()],
                None if name.is_vague() => return None,
                None => {
                    let matching = finder.matching(FileKind::INCLUDE, name);
                    let bytes: u64 = matching
                        .iter()
                        .filter_map(|(_, path)| path.metadata().ok())
                        .map(|metadata| metadata.len())
                        .sum();
                    (bytes <= MOST_BYTES_AHEAD)
                        .then(|| matching.into_iter().map(|(name, _)| name).collect())?
                }
            };
            let with_outline = |name: String| {
                let outline = finder.include(&name)?;
                Some((name, self.stencils.get(&outline.file).cloned().unwrap_or(outline)))
            };
            Some(names.into_iter().filter_map(with_outline).collect())
        };
        self.includes.entry(name.clone()).or_insert_with(list).clone()
    }

    fn examine(&self, walk: &ReachableCode) -> Findings {
        if walk.uses().all(|site| site.literal().is_some() && !site.kind.writes()) {
            let names =
                walk.uses().map(|site| site.literal().into_iter().map(Pattern::new).collect());
            return Findings {
                names: names.collect(),
                generated_words: Some(Vec::new()),
                ..Findings::default()
            };
        }
        let declared = self
            .finder
            .options
            .all("declare")
            .filter_map(|setting| setting.value.split('=').next());
        let mut values = Values::new(walk, declared);
        let private = scratch::private_names(walk, &mut values);
        Findings {
            generated_words: scratch::generated_words(walk, &mut values, &private),
            names: walk.uses().map(|site| values.of(&site.name)).collect(),
            private,
        }
    }

    fn conclude(
        mut self,
        walk: ReachableCode,
        roots: Vec<Arc<Outline>>,
        mut findings: Findings,
    ) -> SceneDependencies {
        let mut uses: IndexVec<ReferenceId, FileReference> = IndexVec::new();
        let mut has_unseen_code = false;
        let tested: BTreeSet<Pattern> = walk
            .uses()
            .zip(&findings.names)
            .filter(|(site, _)| site.kind.purpose == Purpose::Test)
            .flat_map(|(_, names)| names.clone())
            .collect();
        for (site, mut names) in walk.uses().zip(mem::take(&mut findings.names)) {
            let private = names
                .first()
                .filter(|name| findings.is_private(name))
                .map(|name| name.as_str().to_owned());
            names.retain(|name| !name.as_str().is_empty() && private.is_none());
            let mut includes = Vec::new();
            for name in names.iter().filter(|_| site.kind == FileKind::INCLUDE) {
                let files = self.includes_for(name);
                // A file that the scene asks after first is only optional. Any other that kf cannot
                // find is in a folder that only POV-Ray knows.
                has_unseen_code |=
                    files.as_ref().is_none_or(|files| files.is_empty() && !tested.contains(name));
                includes.extend(files.into_iter().flatten().map(|(name, file)| (name, file.file)));
            }
            let access = private.map_or(NameResolution::Reported, NameResolution::Private);
            uses.push(FileReference { site: site.clone(), names, access, includes });
        }

        let runs_own_code = findings.generated_words.as_ref().is_none_or(|words| !words.is_empty());
        let trusts_variables = !(has_unseen_code || runs_own_code || walk.builds_words());
        self.fix_names(&mut uses, trusts_variables);
        let mut survey = SceneDependencies {
            finder: self.finder,
            stencils: self.stencils,
            obstacle: findings
                .generated_words
                .is_none()
                .then(|| "the scene writes code for itself, which may name any file".into()),
            generated_words: findings.generated_words.unwrap_or_default(),
            fixed: BTreeSet::new(),
            by_keyword: HashMap::new(),
            walk,
            uses,
            has_unseen_code,
            roots,
        };
        survey.obstacle = survey.obstacle.take().or_else(|| survey.find_obstacle());
        survey
    }

    /// A name need not be reported if it has one value, and kf finds its file, and no frame writes that.
    fn fix_names(&self, uses: &mut IndexVec<ReferenceId, FileReference>, trusts_variables: bool) {
        let writes = uses.iter().filter(|used| used.site.kind.writes());
        let written: Vec<Pattern> =
            writes.flat_map(|used| &used.names).filter(|name| !name.is_vague()).cloned().collect();
        for used in uses.iter_mut().filter(|used| used.access == NameResolution::Reported) {
            let kind = used.site.kind;
            let is_certain =
                used.names.len() <= 1 && (trusts_variables || used.site.literal().is_some());
            let is_settled = |name: &Pattern| {
                let is_found = |exact| {
                    self.finder.locate(kind, exact).is_some() || kind.purpose == Purpose::Test
                };
                !kind.writes()
                    && !written.iter().any(|written| may_name(kind, name, written))
                    && name.exact().is_some_and(is_found)
            };
            if is_certain && used.names.iter().all(is_settled) {
                used.access =
                    NameResolution::Fixed(used.names.first().map(|name| name.as_str().to_owned()));
            }
        }
    }
}

impl Findings {
    fn is_private(&self, name: &Pattern) -> bool {
        name.exact().is_some_and(|name| self.private.contains(name))
    }
}

impl SceneDependencies {
    fn find_obstacle(&self) -> Option<String> {
        if self.mentions_any(&["now", "input_file_name"]) {
            return Some(
                "the scene uses `now` or `input_file_name`, which differ from run to run".into(),
            );
        }
        let options = &self.finder.options;
        if options.runs_command("pre") {
            return Some("a shell command runs before the scene, and may change any file".into());
        }
        if options.is_on("radiosity_to_file") {
            return Some("the options save the radiosity in a file".into());
        }
        let lacks_header = options.value("include_header").filter(|_| self.roots.len() == 1);
        if let Some(header) = lacks_header {
            return Some(format!("kf cannot find `{header}`"));
        }
        let unreportable = self.uses.iter().find(|used| {
            !matches!(used.access, NameResolution::Fixed(_)) && !self.can_rewrite(used)
        })?;
        Some(format!(
            "kf cannot tell which file the `{}` at {} names",
            unreportable.site.kind.keyword,
            self.place(unreportable.site.keyword)
        ))
    }

    /// Whether a name can be wrapped or replaced without changing what the scene does.
    pub fn can_rewrite(&self, used: &FileReference) -> bool {
        let Some(operand) = used.site.operand else { return false };
        // POV-Ray keeps backslashes in a file's name, but not in a macro's argument.
        let has_backslash =
            operand.of(self.finder.sources().get(operand.file).bytes()).contains(&b'\\');
        // A header runs before anything that kf can put in the scene.
        let is_in_header = self
            .roots
            .get(1)
            .is_some_and(|header| self.with_includers([operand.file]).contains(&header.file));
        !has_backslash && !is_in_header
    }
}
