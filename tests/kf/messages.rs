//! What kf says about faulty input. The scripts and scenes are in `fixtures/faults`.

use crate::support::{Folder, KF, Run, in_repository};

#[test]
fn each_faulty_script_gets_its_messages() {
    let folder = Folder::empty();
    for entry in in_repository("fixtures/faults").read_dir().unwrap().map(Result::unwrap) {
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

/// Whether kf colours an error, given these environment variables.
fn colours_an_error(variables: &[(&str, &str)]) -> bool {
    let folder = Folder::new("FRAMES:x", "");
    let mut command = folder.command(KF, "Script.kfs");
    command.env_remove("NO_COLOR").envs(variables.to_vec());
    Run::of(&mut command).err.contains('\x1b')
}

#[test]
fn colour_is_only_for_those_who_want_it() {
    assert!(colours_an_error(&[("CLICOLOR_FORCE", "1")]));
    assert!(!colours_an_error(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_flood_of_errors_is_cut_short_and_long_lines_keep_their_columns() {
    Folder::new(&"FRAMES:x\n".repeat(1500), "").kf("Script.kfs").fails("... and 500 more");
    let run = Folder::new(&format!("FRAMES:1\nEXPR:A:{}?", "1+".repeat(5000)), "").kf("Script.kfs");
    assert!(run.fails("Script.kfs:3:10008").err.len() < 1000);
}

#[test]
fn a_channel_of_a_recorded_joint_can_be_asked_for_alone() {
    let bvh = "HIERARCHY
ROOT Hips { OFFSET 0 0 0 CHANNELS 1 Zrotation End Site { OFFSET 0 1 0 } }
MOTION
Frames: 1
Frame Time: 0.04
0
";
    let folder = Folder::new("MOTION:Walk:walk.bvh", "");
    folder.write("walk.bvh", bvh);
    folder.kf("values Script.kfs Walk.Hips.angle").clean().says("1,0\n");
}
