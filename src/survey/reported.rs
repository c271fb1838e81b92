//! What one frame turned out to read, from the names that it reported.

use std::collections::BTreeSet;

use super::walk::ReachableCode;
use super::{NameResolution, ReferenceId, SceneDependencies};
use crate::diagnostic::quoted;
use crate::pov::{FileKind, Purpose};

/// A file, by the name that a scene gives it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct NamedFile {
    pub kind: &'static FileKind,
    pub name: String,
}

impl NamedFile {
    pub fn new(kind: &'static FileKind, name: &str) -> Self {
        Self { kind, name: name.to_owned() }
    }
}

/// What a frame read beyond the survey's fixed files.
#[derive(Debug, Default)]
pub struct FrameDependencies {
    pub files: BTreeSet<NamedFile>,
    /// The names of the files that it left behind.
    pub written: BTreeSet<String>,
    /// Why `files` may not be all.
    pub doubt: Option<String>,
}

impl SceneDependencies {
    pub fn reads_of(&self, reported: &BTreeSet<(ReferenceId, String)>) -> FrameDependencies {
        let mut reads = FrameDependencies::default();
        let mut included = Vec::new();
        for (used, name) in
            reported.iter().filter_map(|(id, name)| Some((self.uses.get(*id)?, name)))
        {
            let kind = used.site.kind;
            if kind.writes() {
                reads.written.insert(name.clone());
                continue;
            }
            if kind == FileKind::INCLUDE {
                included
                    .push((name.as_str(), used.includes.iter().any(|(known, _)| known == name)));
            }
            if self.finder.locate(kind, name).is_none() && kind.purpose != Purpose::Test {
                reads.doubt = Some(not_found(name));
            }
            reads.files.insert(NamedFile::new(kind, name));
        }
        if !included.is_empty() {
            let (files, doubt) = self.follow_fixed(&included);
            reads.files.extend(files.into_iter().filter(|file| !self.fixed.contains(file)));
            reads.doubt = reads.doubt.or(doubt);
        }
        reads
    }

    /// The files that are read without a report if the scene includes `included`, each of which is
    /// marked if it was foreseen. Also says why there may be more.
    pub(super) fn follow_fixed(
        &self,
        included: &[(&str, bool)],
    ) -> (BTreeSet<NamedFile>, Option<String>) {
        let (mut files, mut doubt, mut unforeseen) = (BTreeSet::new(), None, Vec::new());
        let mut include = |name: &str, is_foreseen: bool| {
            let outline = self.finder.include(name)?;
            unforeseen.extend((!is_foreseen).then_some(outline.file));
            Some(self.stencils.get(&outline.file).cloned().unwrap_or(outline))
        };
        let mut walk = ReachableCode::default();
        self.generated_words.iter().for_each(|word| walk.mention(word));
        let extra: Vec<_> =
            included.iter().filter_map(|&(name, is_foreseen)| include(name, is_foreseen)).collect();
        self.roots.iter().cloned().chain(extra).for_each(|file| walk.add_file(file));
        walk.follow(|site| {
            let surveyed = self.by_keyword.get(&site.keyword).map(|&id| &self.uses[id].access);
            let name = match (surveyed, site.literal()) {
                (Some(NameResolution::Fixed(name)), _) => name.as_deref()?,
                (Some(_), _) => return None,
                (None, Some(name)) if !site.kind.writes() => name,
                (None, _) => {
                    doubt = Some(format!(
                        "kf cannot tell which file the `{}` at {} names",
                        site.kind.keyword,
                        self.place(site.keyword)
                    ));
                    return None;
                }
            };
            if self.finder.locate(site.kind, name).is_none() && site.kind.purpose != Purpose::Test {
                doubt = Some(not_found(name));
            }
            files.insert(NamedFile::new(site.kind, name));
            (site.kind == FileKind::INCLUDE).then(|| include(name, surveyed.is_some()))?
        });

        if !unforeseen.is_empty() {
            // Only kf's own copy of a file makes reports.
            let reporting =
                self.uses.iter().filter(|used| !matches!(used.access, NameResolution::Fixed(_)));
            let copied = self.with_includers(reporting.map(|used| used.site.keyword.file));
            if let Some(&file) = unforeseen.iter().find(|file| copied.contains(file)) {
                doubt = Some(format!(
                    "{} computes names, and is itself included by a computed name",
                    self.finder.sources().path(file).display()
                ));
            } else if walk.words.contains("now") {
                doubt = Some("the scene uses `now`, which differs from run to run".into());
            }
        }
        (files, doubt)
    }
}

fn not_found(name: &str) -> String {
    format!(
        "kf cannot find {}, though POV-Ray did; give its folder with `-- +LFOLDER`",
        quoted(name)
    )
}
