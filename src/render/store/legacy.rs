//! The keys of version 1 stamps, so that the images which carry those stay fresh.
//!
//! Such a key hashes every file that could have answered to a name. It is made here from what kf
//! knows of the scene today, so it cannot match if the older kf missed a file. The text that is
//! hashed must never change.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

use super::stamp::{Record, SingleRun};
use crate::dependencies::{FileReference, NameResolution, NamedFile, SceneDependencies};
use crate::files::name_of;
use crate::frames::Frame;
use crate::pov::{Lexer, Outline, StringExpression};
use crate::render::key::ProductKey;
use crate::render::plan::SourcePlan;
use crate::render::setup::RenderSetup;

/// Makes the version 1 keys of one shot's source.
#[derive(Default)]
pub struct LegacyKeys {
    /// The hash of the scene's files, where that is the same for every frame.
    shared_files: OnceLock<Option<u128>>,
}

impl LegacyKeys {
    /// Returns `None` if version 1 could not have rendered this frame rightly.
    pub fn key(&self, planned: &SourcePlan, frame: Frame) -> Option<ProductKey> {
        let setup = &planned.setup;
        let project = &setup.project;
        let frame_plan = planned.frames.get(&frame)?;
        let needs_later_features = frame_plan.light.is_some()
            || frame_plan.is_blurred()
            || project.step_pattern().is_some()
            || project.numbering.number_of(Frame(1)) != 1
            || project.scene().has_side_files();
        if needs_later_features {
            return None;
        }

        let mut scene = Vec::new();
        let mut filler = setup.filler();
        filler.go_to(project.moment(frame));
        filler.copy_to_memory(&mut scene);

        let dependencies = setup.dependencies();
        let files = if dependencies.references.iter().any(has_placeholder) {
            hash_files_of_frame(setup, &scene)?
        } else {
            (*self.shared_files.get_or_init(|| hash_files(dependencies)))?
        };

        let mut hasher = Xxh3Default::new();
        hasher.update(heading(setup, frame, files).as_bytes());
        hasher.update(&scene);
        let text = format!("{} {}", setup.povray.version(), hasher.digest128());
        Some(ProductKey(xxh3_128(text.as_bytes())))
    }
}

/// A record for an image with a version 1 stamp, which may have read any name in the scene.
pub fn legacy_record(dependencies: &SceneDependencies, run_id: u64) -> Record {
    let mut reads = BTreeSet::new();
    let mut includes_by_computed_name = false;
    for reference in &dependencies.references {
        if reference.resolution == NameResolution::Reported {
            reads.extend(
                reference
                    .names
                    .iter()
                    .map(|name| NamedFile::new(reference.site.kind, name.as_str())),
            );
            includes_by_computed_name |= !reference.includes.is_empty();
        }
    }

    let mut record = Record::of_reads(&reads, &dependencies.finder);
    if includes_by_computed_name {
        let reason = "it is a copy of an older kf's image".into();
        record.only_for = Some(SingleRun { run_id, reason });
    }
    record
}

/// Whether one of the script's values is part of a file's name.
fn has_placeholder(reference: &FileReference) -> bool {
    matches!(&reference.site.name, StringExpression::Text(_) | StringExpression::Variable(_))
        && reference.names.iter().any(|name| name.exact().is_none() && !name.is_vague())
}

/// The line that is hashed before a frame's text.
fn heading(setup: &RenderSetup, frame: Frame, files: u128) -> String {
    let dependencies = setup.dependencies();
    let reads_number = dependencies.mentions_any(&["clock", "frame_number"]);
    let reads_count = dependencies.mentions_any(&["clock", "clock_delta", "final_frame"]);
    let number = format_optional(frame.0, reads_number);
    let count = format_optional(setup.project.timeline().timing.frames, reads_count);
    let quality = format_list(&setup.settings.quality(setup.options()));
    let options = format_list(&setup.settings.options);
    format!("{quality} {options} {files} ({number}, {count}, None)\n")
}

/// As [`hash_files`], for the names that one frame has once its values are in place.
fn hash_files_of_frame(setup: &RenderSetup, scene: &[u8]) -> Option<u128> {
    let project = &setup.project;
    let source = project.sources().add_bytes(&project.scene().main().path, scene.to_vec());
    let outline = Arc::new(Outline::of(&Lexer::new(&source)));
    let hash =
        hash_files(&SceneDependencies::new(Arc::clone(project.finder()), outline, HashMap::new()));
    project.sources().release(source.id);
    hash
}

/// Returns `None` for a scene whose version 1 images may have been wrong.
fn hash_files(dependencies: &SceneDependencies) -> Option<u128> {
    let finder = &dependencies.finder;
    let library = &finder.options.library;

    let mut paths = finder.options.ini_files.clone();
    for read in possible_reads(dependencies)? {
        paths.extend(library.places(read.kind, &read.name));
    }
    let mut lines = BTreeSet::new();
    for path in &paths {
        let Some(hash) = finder.hash(path) else { continue };
        lines.insert(format!("Some({}) {hash}\n", format_name(path, &library.working_folder)));
    }
    Some(xxh3_128(lines.into_iter().collect::<String>().as_bytes()))
}

/// Every name that version 1 took the scene to read, unless that list could not have been whole.
fn possible_reads(dependencies: &SceneDependencies) -> Option<BTreeSet<NamedFile>> {
    if dependencies.uncacheable_reason.is_some()
        || dependencies.has_unseen_code
        || dependencies.depends_on_being_main()
    {
        return None;
    }

    let mut reads = dependencies.fixed_files.clone();
    let mut kinds_named_by_variables = BTreeSet::new();
    for reference in &dependencies.references {
        for name in &reference.names {
            reads.insert(NamedFile::new(reference.site.kind, name.exact()?));
        }
        if reference.site.literal().is_none() {
            kinds_named_by_variables.insert(reference.site.kind);
        }
    }
    for read in &reads {
        if dependencies.finder.locate(read.kind, &read.name).is_some_and(|path| path.is_dir()) {
            return None;
        }
    }

    // A variable was taken to hold any string in the scene.
    for text in dependencies.code.blocks().flat_map(|block| &block.strings) {
        reads.extend(kinds_named_by_variables.iter().map(|kind| NamedFile::new(kind, text)));
    }
    Some(reads)
}

fn format_name(path: &Path, working_folder: &Path) -> String {
    match path.strip_prefix(working_folder) {
        Ok(relative) if relative.is_relative() => format_text(&relative.to_string_lossy()),
        _ => format_text(name_of(path)),
    }
}

// Version 1 hashed Rust's debug output, which these three write out so that it cannot drift.

fn format_text(text: &str) -> String {
    let mut quoted = String::from('"');
    for character in text.chars() {
        if character == '\'' {
            quoted.push(character);
        } else {
            quoted.extend(character.escape_debug());
        }
    }
    quoted + "\""
}

fn format_list(items: &[String]) -> String {
    let items: Vec<String> = items.iter().map(|item| format_text(item)).collect();
    format!("[{}]", items.join(", "))
}

fn format_optional(number: u32, is_given: bool) -> String {
    if is_given { format!("Some({number})") } else { "None".into() }
}
