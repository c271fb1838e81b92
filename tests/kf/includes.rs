//! Tracks in a scene's includes, and the side files that hold them.

use std::fs;

use crate::support::{BLUE, Folder, RED, wall};

const PAINT: &str = "KEYS:Paint:1=<1,0,0>:2=<1,0,0>:3=<0,0,1>";

/// A wall whose colour is declared two includes deep, and is red, red and then blue.
fn painted() -> Folder {
    let folder =
        Folder::new(&format!("FRAMES:3\n{PAINT}"), wall("#include \"lib/outer.inc\"", "Wall"));
    folder.write("lib/outer.inc", "#include \"lib/paint.inc\"\n#declare Wall = pigment { Paint }");
    folder.write("lib/paint.inc", "#declare Paint = rgb 1;");
    folder
}

/// The text of each side file whose name starts with `stem`.
fn side_file_texts(folder: &Folder, stem: &str) -> Vec<String> {
    let mut names = folder.list("out/kf-parts", "");
    names.retain(|name| name.starts_with(stem));
    names.iter().map(|name| folder.read(&format!("out/kf-parts/{name}"))).collect()
}

#[test]
fn side_files_are_shared_by_frames_and_removed_with_them() {
    let folder = painted();
    folder.kf("Script.kfs").clean();
    assert_eq!(side_file_texts(&folder, "paint").len(), 2);
    assert_eq!(folder.list("out", ".pov").len(), 3);
    folder.kf("Script.kfs").says("0 written");

    folder.script("FRAMES:1\nKEYS:Paint:1=<0,1,0>").kf("Script.kfs").clean();
    assert_eq!(side_file_texts(&folder, "paint"), ["#declare Paint = rgb <0,1,0>;"]);
    assert_eq!(folder.read("lib/paint.inc"), "#declare Paint = rgb 1;");
}

#[test]
fn another_scripts_side_files_stay() {
    let folder = painted();
    folder.write("Other.kfs", "SOURCE:scene.pov\nFILENUMBER:9\nFRAMES:1\nKEYS:Paint:1=<1,0,0>");
    folder.kf("Other.kfs").clean();
    let others = folder.list("out/kf-parts", "");
    folder.kf("Script.kfs").clean();
    folder.script("FRAMES:1\nKEYS:Paint:1=<0,1,0>").kf("Script.kfs").clean();

    let remaining = folder.list("out/kf-parts", "");
    assert_eq!(others.len(), 2);
    assert!(others.iter().all(|name| remaining.contains(name)));
}

#[test]
#[ignore = "needs povray"]
fn plain_povray_renders_side_files_from_either_folder_after_a_move() {
    let first = painted();
    let moved = Folder::empty();
    first.kf("Script.kfs --ini").clean();
    fs::rename(first.path(""), moved.path("film")).unwrap();
    for (from, arguments) in [("film", "out/scene_0003.pov"), ("film/out", "scene_0003.pov +L..")] {
        moved.run("env", &format!("-C {from} povray {arguments} +Oimage.png -D +W2 +H2")).ok();
        assert_eq!(moved.pixels(&format!("{from}/image.png"))[..3], BLUE);
    }
}

#[test]
#[ignore = "needs povray"]
fn side_files_are_rendered_cached_and_blamed_as_the_users_own() {
    let folder = painted();
    let render = "render Script.kfs --size 2x2";
    folder.kf(render).clean();
    assert_eq!([1, 2, 3].map(|frame| folder.colour(frame)), [RED, RED, BLUE]);
    folder.kf(render).says("0 rendered");

    folder.kf("Script.kfs --ini").clean();
    folder.run("env", "-C out povray scene.ini -D +W2 +H2 +SF3").ok();
    assert_eq!(folder.pixels("out/scene-loop-3.png")[..3], BLUE);

    folder.write("lib/paint.inc", "#declare Paint = rgb\n1;\nsphere { Oops }");
    assert!(!folder.kf(render).fails("lib/paint.inc:3").err.contains("kf-parts"));
}

#[test]
fn an_include_can_be_a_whole_template() {
    let folder = Folder::new("FRAMES:1\nKEYS:Turn:1=5\nBONE:Arm:length=1", "#include \"arm.inc\"");
    folder.write("arm.inc", "rotate Turn translate Arm.tail");
    folder.kf("check Script.kfs").ok().says("add the line `TEMPLATE:arm.inc`");
    folder
        .script("FRAMES:1\nKEYS:Turn:1=5\nBONE:Arm:length=1\nTEMPLATE:arm.inc")
        .kf("Script.kfs")
        .clean();
    let side = folder.list("out/kf-parts", ".inc").remove(0);
    assert_eq!(folder.read(&format!("out/kf-parts/{side}")), "rotate 5 translate <1,0,0>");
}

#[test]
fn a_track_that_changes_nothing_gets_a_warning() {
    let folder = Folder::empty();
    folder.write(
        "part.inc",
        "#declare Paint = rgb 1;\nsphere { 0, 1 pigment { Paint } } // Turn it later",
    );
    for (scene, track, message) in [
        ("#declare Eye = 1; // Eye", "Eye", "never reads it"),
        ("#declare Paint = 0;\n#include \"part.inc\"", "Paint", "declares `Paint` again"),
        ("#include \"part.inc\"", "Turn", "put its name where"),
        ("#include \"part.inc\"\npigment { Paint }", "Paint", "add the line `TEMPLATE:part.inc`"),
    ] {
        folder.write("scene.pov", scene).script(&format!("FRAMES:1\nKEYS:{track}:1=1"));
        folder.kf("check Script.kfs").ok().says(message);
    }
}

#[test]
#[ignore = "needs povray"]
fn a_track_may_pick_a_driven_include_from_an_array() {
    let code = r#"#declare Files = array[1] { "a.inc" }; #include Files[Pick]"#;
    let folder = Folder::new("FRAMES:2\nKEYS:Pick:1=0\nKEYS:Tint:1=x:2=z", wall(code, "rgb Tint"));
    folder.write("a.inc", "#declare Tint = y;").kf("render Script.kfs --size 4x3").ok();
    assert_eq!([folder.colour(1), folder.colour(2)], [RED, BLUE]);
}
