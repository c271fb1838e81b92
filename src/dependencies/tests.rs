//! Small scenes on disk, with what POV-Ray would read for each.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::sync::Arc;

use tempfile::TempDir;

use super::{FileFinder, NameResolution, NamedFile, ReadCertainty, ReferenceId, SceneDependencies};
use crate::pov::{Installation, Options};

/// The dependencies of `scene`, in a folder that also holds the other `files`.
fn analyse(scene: &str, files: &[(&str, &str)]) -> (SceneDependencies, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("main.pov"), scene).unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    let options = Options::read(&Installation::default(), folder.path(), None, &[]);
    let finder = Arc::new(FileFinder::new(options, Arc::default(), Arc::default()));
    let main = finder.include("main.pov").unwrap();
    (SceneDependencies::new(finder, main, HashMap::new()), folder)
}

fn names(files: &BTreeSet<NamedFile>) -> Vec<&str> {
    files.iter().map(|file| file.name.as_str()).collect()
}

/// The names that an `#include` of `expression` may have, with `#` for any number and `*` for any
/// text.
fn values(before: &str, expression: &str) -> Vec<String> {
    let (scene, _folder) = analyse(&format!("{before}\n#include {expression}\n"), &[]);
    let patterns = scene.references[0].names.iter();
    patterns.map(|name| name.as_str().replace('\x01', "#").replace('\x02', "*")).collect()
}

#[test]
fn string_functions_keep_what_is_known_of_a_name() {
    assert_eq!(values("", r#"concat("step", str(clock, 0, 0), ".inc")"#), ["step#.inc"]);
    assert_eq!(values("", r#"strupr(concat("a", "b"))"#), ["AB"]);
    assert_eq!(values("", r#"concat("a", substr("bcd", 1, 2))"#), ["a*"]);
}

#[test]
fn a_variable_may_hold_anything_that_is_assigned_to_it() {
    let branches = r#"#if (clock) #declare A = "x"; #else #declare A = "y"; #end #declare B = A;"#;
    assert_eq!(values(branches, r#"concat(B, ".inc")"#), ["x.inc", "y.inc"]);
    assert_eq!(values("", "Undeclared"), ["*"]);
    assert_eq!(values(r#"#declare A = "x"; #declare A = concat(A, "y");"#, "A"), ["*y", "x"]);
}

#[test]
fn a_macro_can_assign_to_its_argument() {
    let scene = r#"#macro Set(P) #declare P = "new"; #end #declare A = "old"; Set(A)"#;
    assert_eq!(values(scene, "A"), ["new", "old"]);
}

#[test]
fn only_macros_that_are_mentioned_read_files() {
    let library = r#"#macro Used() #include "a.inc" #end #macro Unused() #include "b.inc" #end"#;
    let files = [("library.inc", library), ("a.inc", ""), ("b.inc", "")];
    let (scene, _folder) = analyse(r#"#include "library.inc" Used()"#, &files);
    assert_eq!(names(&scene.fixed_files), ["a.inc", "library.inc"]);
    assert!(!scene.has_unseen_code);
}

#[test]
fn a_missing_include_is_unseen_code_unless_the_scene_tests_for_it() {
    assert!(analyse(r#"#include "gone.inc""#, &[]).0.has_unseen_code);
    let optional = r#"#if (file_exists("gone.inc")) #include "gone.inc" #end"#;
    assert!(!analyse(optional, &[]).0.has_unseen_code);
}

#[test]
fn a_frame_depends_on_what_its_reported_include_reads() {
    let files = [("1/part.inc", r#"#include "a.inc""#), ("2/part.inc", ""), ("a.inc", "")];
    let (scene, _folder) = analyse(r#"#include concat(str(clock, 0, 0), "/part.inc")"#, &files);
    assert_eq!(scene.references[0].includes.len(), 2);
    assert!(scene.fixed_files.is_empty());

    let frame = scene.reads_of(&BTreeSet::from([(ReferenceId::new(0), "1/part.inc".into())]));
    assert_eq!(names(&frame.files), ["1/part.inc", "a.inc"]);
    assert_eq!(frame.incomplete_reason, None);
}

#[test]
fn a_file_passes_state_only_if_it_may_be_read_before_it_is_written() {
    let write = r#"#fopen F "state.tmp" write #write (F, "1") #fclose F "#;
    let read = r#"#include "state.tmp" "#;

    let (scratch, _folder) = analyse(&[write, read].concat(), &[]);
    assert!(!scratch.passes_state());
    assert_eq!(scratch.references[1].resolution, NameResolution::Private("state.tmp".into()));

    assert!(analyse(&[read, write].concat(), &[]).0.passes_state());
}

#[test]
fn generated_code_that_names_a_file_makes_a_scene_uncacheable() {
    let scene = r##"#fopen F "a.tmp" write #write (F, "#include X") #fclose F #include "a.tmp""##;
    assert!(analyse(scene, &[]).0.uncacheable_reason.unwrap().contains("writes code for itself"));
}

#[test]
fn a_folders_inputs_include_computed_names_that_do_not_exist_yet() {
    let text = r#"image_map { png "maps/wood.png" }
        image_map { png concat("maps/f", str(clock, 0, 0), ".png") }
        image_map { jpeg concat("maps/", Unknown) }"#;
    let (scene, folder) = analyse(text, &[("maps/wood.png", "")]);

    let maps = scene.input_files().in_folder(&folder.path().join("maps"));
    assert_eq!(maps.of("wood.png"), ReadCertainty::Named);
    assert_eq!(maps.of("f12.png"), ReadCertainty::Computed);
    assert_eq!(maps.of("other.jpg"), ReadCertainty::Conceivable);
    assert_eq!(maps.of("other.png"), ReadCertainty::Never);
    assert_eq!(scene.input_files().in_folder(folder.path()).of("f12.png"), ReadCertainty::Never);
}
