//! What only Windows has: drives, names that ignore case, open files, and POV-Ray as a GUI program.

use std::fs::File;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;

use crate::support::{Folder, KF, Run, wait_until};

const SCRIPT: &str = "FRAMES:8\nANIMATIONPOINT:Level:1:8:10:80";

#[test]
fn drives_backslashes_and_long_accented_paths_work() {
    let (folder, deep) = (Folder::empty(), "Größe é\\".repeat(32));
    folder
        .write(&format!("{deep}sub\\scène.pov"), "red Level")
        .write(&format!("{deep}keys.kfs"), SCRIPT);
    folder.write(
        "a.kfs",
        format!(
            "SOURCE:{}\nINCLUDE:{deep}keys.kfs",
            folder.path(&format!("{deep}sub\\scène.pov")).display()
        ),
    );
    let out = folder.path(&format!("{deep}out"));
    assert!(out.as_os_str().len() > 260);
    Run::of(folder.command(KF, "").arg(folder.path("a.kfs")).arg(&out)).clean().says("8 written");
    assert_eq!(folder.read(&format!("{deep}out\\scène_0008.pov")), "red 80");
}

#[test]
fn a_name_in_another_case_is_the_same_file() {
    let folder = Folder::new("FRAMES:2", "#include \"Part_0002.pov\"");
    folder
        .write("Part_0002.pov", "precious")
        .kf("SCRIPT.KFS . --name PART_####.POV")
        .fails("would overwrite");
    assert_eq!(folder.read("Part_0002.pov"), "precious");
}

#[test]
fn a_frame_that_is_open_is_replaced_once_it_is_closed_or_else_named() {
    const SHARE_READING: u32 = 1;
    let folder = Folder::new("FRAMES:2\nCONST:Level:1", "Level");
    folder.kf("Script.kfs").clean();
    let viewer = File::options()
        .read(true)
        .share_mode(SHARE_READING)
        .open(folder.path("out/scene_0002.pov"))
        .unwrap();
    folder
        .kf("Script.kfs --set Level=2")
        .fails("scene_0002.pov")
        .says("another program has it open");
    assert_eq!(folder.read("out/scene_0002.pov"), "1");

    let running = folder.start("Script.kfs --set Level=3");
    wait_until(|| {
        std::fs::read(folder.path("out/scene_0001.pov")).is_ok_and(|bytes| bytes == b"3")
    });
    drop(viewer);
    Run::finish(running).clean();
    assert_eq!(folder.read("out/scene_0002.pov"), "3");
}

#[test]
fn the_gui_is_found_where_it_installs_and_driven_by_its_own_rules() {
    let folder = Folder::new(SCRIPT, "red Level");
    let stand_in = std::fs::read(Path::new(KF).with_file_name("examples/pvengine64.exe"))
        .expect("`cargo build --examples` builds it");
    folder
        .write("Programs/POV-Ray/v3.7/bin/pvengine64.exe", stand_in)
        .write("Téléchargé/keep", "")
        .write("Public Files/keep", "");
    let render = || {
        let folders = [
            ("ProgramFiles", "Programs"),
            ("LOCALAPPDATA", "Programs"),
            ("TMP", "Téléchargé"),
            ("PUBLIC", "Public Files"),
        ];
        Run::of(
            folder
                .command(KF, "render Script.kfs --sheet sheet.png")
                .envs(folders.map(|(key, name)| (key, folder.path(name)))),
        )
    };
    render().clean().says("8 rendered");
    assert_eq!([1, 7, 8].map(|frame| folder.colour(frame)[0]), [10, 70, 80]);
    render().clean().says("0 rendered");
    folder.write("scene.pov", "blue Level");
    render().fails("POV-Ray failed on frame 1: No red.").says("scene.pov");
}
