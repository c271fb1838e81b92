//! Works out what one frame read, from the names that it reported as it ran.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::finder::FileFinder;
use super::reachable::ReachableCode;
use super::reference::{
    NameResolution, NamedFile, ReferenceId, References, unknown_name_message, with_includers,
};
use super::roots::Roots;
use crate::diagnostic::quoted;
use crate::pov::{FileKind, FileUse, Outline};
use crate::source::{FileId, Span};

/// What a frame read beyond the files that every frame reads, and what it wrote.
#[derive(Debug, Default)]
pub struct FrameDependencies {
    pub files: BTreeSet<NamedFile>,
    /// The names of the files that the frame left behind.
    pub written: BTreeSet<String>,
    /// Why `files` may not be all that the frame read.
    pub incomplete_reason: Option<String>,
}

/// An `#include` that a frame carried out.
struct Include<'a> {
    name: &'a str,
    /// Whether the search of the scene knew that the `#include` could open this file.
    is_foreseen: bool,
}

/// The files that a frame reads without reporting them.
#[derive(Default)]
struct FollowedNames {
    files: BTreeSet<NamedFile>,
    /// Why `files` may not be all. Of several reasons, the last is kept.
    incomplete_reason: Option<String>,
    unforeseen_includes: Vec<FileId>,
}

/// Follows a scene's fixed names, from its roots and from the includes that a frame reported.
pub struct NameFollower<'a> {
    pub finder: &'a FileFinder,
    pub roots: &'a Roots,
    pub references: &'a References,
    pub references_by_keyword: &'a HashMap<Span, ReferenceId>,
    pub generated_words: &'a [String],
}

impl NameFollower<'_> {
    /// The files that every frame reads without reporting them.
    pub fn fixed_files(&self) -> BTreeSet<NamedFile> {
        self.follow(&[]).files
    }

    /// What a frame with these reports depends on, less the `fixed_files` of every frame.
    pub fn frame(
        &self,
        reports: &BTreeSet<(ReferenceId, String)>,
        fixed_files: &BTreeSet<NamedFile>,
    ) -> FrameDependencies {
        let mut frame = FrameDependencies::default();
        let mut includes = Vec::new();
        for (id, name) in reports {
            let Some(reference) = self.references.get(*id) else { continue };
            let kind = reference.site.kind;
            if kind.writes() {
                frame.written.insert(name.clone());
                continue;
            }
            if kind == FileKind::INCLUDE {
                let is_foreseen = reference.includes.iter().any(|(known, _)| known == name);
                includes.push(Include { name, is_foreseen });
            }
            if self.finder.is_missing(kind, name) {
                frame.incomplete_reason = Some(not_found_message(name));
            }
            frame.files.insert(NamedFile::new(kind, name));
        }

        if !includes.is_empty() {
            let followed = self.follow(&includes);
            frame
                .files
                .extend(followed.files.into_iter().filter(|file| !fixed_files.contains(file)));
            frame.incomplete_reason = frame.incomplete_reason.or(followed.incomplete_reason);
        }
        frame
    }

    fn follow(&self, includes: &[Include<'_>]) -> FollowedNames {
        let mut followed = FollowedNames::default();
        let mut code = ReachableCode::default();
        for word in self.generated_words {
            code.mention(word);
        }
        self.roots.add_to(&mut code);
        for include in includes {
            if let Some(outline) = self.open(include, &mut followed) {
                code.add_file(outline);
            }
        }

        code.follow(|site| self.visit(site, &mut followed));
        if let Some(reason) = self.unforeseen_code_reason(&followed.unforeseen_includes, &code) {
            followed.incomplete_reason = Some(reason);
        }
        followed
    }

    fn open(&self, include: &Include<'_>, followed: &mut FollowedNames) -> Option<Arc<Outline>> {
        let outline = self.roots.include(self.finder, include.name)?;
        if !include.is_foreseen {
            followed.unforeseen_includes.push(outline.file);
        }
        Some(outline)
    }

    /// Notes the file that `site` reads without a report, and returns it if it is an include.
    fn visit(&self, site: &FileUse, followed: &mut FollowedNames) -> Option<Arc<Outline>> {
        let known = self.references_by_keyword.get(&site.keyword);
        let name = match (known.map(|&id| &self.references[id].resolution), site.literal()) {
            (Some(NameResolution::Fixed(name)), _) => name.as_deref()?,
            (Some(_), _) => return None,
            (None, Some(name)) if !site.kind.writes() => name,
            (None, _) => {
                followed.incomplete_reason =
                    Some(unknown_name_message(site, self.finder.sources()));
                return None;
            }
        };

        if self.finder.is_missing(site.kind, name) {
            followed.incomplete_reason = Some(not_found_message(name));
        }
        followed.files.insert(NamedFile::new(site.kind, name));
        if site.kind != FileKind::INCLUDE {
            return None;
        }
        self.open(&Include { name, is_foreseen: known.is_some() }, followed)
    }

    /// Why the `unforeseen` includes may have made a frame depend on more than it reported.
    fn unforeseen_code_reason(
        &self,
        unforeseen: &[FileId],
        code: &ReachableCode,
    ) -> Option<String> {
        if unforeseen.is_empty() {
            return None;
        }

        // Only kf's own copy of a file makes reports, and an unforeseen name opens the original.
        let reporting = self.references.iter().filter(|reference| !reference.is_fixed());
        let reporting_files = reporting.map(|reference| reference.site.keyword.file);
        let copied = with_includers(self.references, reporting_files);
        if let Some(&file) = unforeseen.iter().find(|file| copied.contains(file)) {
            return Some(format!(
                "{} computes names, and is itself included by a computed name",
                self.finder.sources().path(file).display()
            ));
        }
        if code.words.contains("now") {
            return Some("the scene uses `now`, which differs from run to run".into());
        }
        None
    }
}

fn not_found_message(name: &str) -> String {
    format!(
        "kf cannot find {}, though POV-Ray did; give its folder with `-- +LFOLDER`",
        quoted(name)
    )
}
