//! What kf says about faulty input. The scripts and scenes are in `fixtures/faults`.

use crate::support::{Folder, KF, Run, in_repository};

#[test]
fn each_faulty_script_gets_its_messages() {
    let (folder, faults) = (Folder::empty(), in_repository("fixtures/faults"));
    for entry in faults.read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), folder.path("").join(entry.file_name())).unwrap();
    }
    for script in folder.list("", ".kfs") {
        let check = folder.kf(&format!("check {script}"));
        insta::assert_snapshot!(
            script.trim_end_matches(".kfs"),
            format!("{}{}exit {}", check.err, check.out, check.code.unwrap())
        );
        assert_eq!(folder.kf(&format!("{script} --deny-warnings")).code, Some(1));
        assert!(!folder.path("out").exists(), "{script} wrote something");
    }
}

#[test]
fn a_utf16_template_is_an_error() {
    Folder::new("FRAMES:1", b"\xff\xfea\0").kf("Script.kfs").fails("UTF-16");
}

#[test]
fn colour_is_only_for_those_who_want_it() {
    let folder = Folder::new("FRAMES:x", "");
    let is_coloured = |variables: &[(&str, &str)]| {
        Run::of(folder.command(KF, "Script.kfs").env_remove("NO_COLOR").envs(variables.to_vec()))
            .err
            .contains('\x1b')
    };
    assert!(is_coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!is_coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_flood_of_errors_is_cut_short_and_long_lines_keep_their_columns() {
    Folder::new(&"FRAMES:x\n".repeat(1500), "").kf("Script.kfs").fails("... and 500 more");
    let run = Folder::new(&format!("FRAMES:1\nEXPR:A:{}?", "1+".repeat(5000)), "").kf("Script.kfs");
    assert!(run.fails("Script.kfs:3:10008").err.len() < 1000);
}
