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

/// A scene of about 400 kB, with large statements of each kind that can be split, and with the
/// directives that must stay in the main file between them.
fn large_scene() -> String {
    let mut triangles = String::new();
    let mut vertices = String::new();
    let mut calls = String::new();
    for step in 0..3000 {
        let x = f64::from(step) / 1500.0 - 1.0;
        triangles += &format!("  triangle {{ <{x:.4}, 0, 0>, <{x:.4}, 1, 0>, <0, 0, 1> }}\n");
        vertices += &format!("  , <{x:.4}, -1.0000, 0.0000>\n");
        calls += &format!("Atom(<{x:.4}, 1.5, 0>, Radius)\n");
    }
    format!(
        "#version 3.7;
global_settings {{ assumed_gamma 1 }}
#macro Atom(At, Size) #local Half = Size / 2; sphere {{ At, Half pigment {{ rgb y }} }} #end
camera {{ location <0, 2, -6> look_at 0 }}
light_source {{ <4, 9, -5> rgb 1 }}
#declare Fan = mesh {{\n{triangles} pigment {{ rgb Tint }} }}
#local Radius = 0.4;
{calls}#for (Last, 0, 2) #end
mesh2 {{ vertex_vectors {{ 3001, -2 * y\n{vertices} }} face_indices {{ 1, <0, 1, 3000> }} pigment {{ rgb z }} }}
object {{ Fan translate Radius * Last * x }}
"
    )
}

const TURNTABLE: &str =
    "FRAMES:6\nCAMERA:orbit=20 * frame\nKEYS:Tint:1=x:6=y\nMOVE:Fan:translate=y";

#[test]
fn the_frames_of_a_large_scene_share_its_unchanged_text() {
    let folder = Folder::new(TURNTABLE, large_scene());
    folder.kf("Script.kfs").clean();
    assert!(folder.read("out/scene_0006.pov").len() < 2000);
    assert_eq!(side_file_texts(&folder, "scene").len(), 3);

    folder.kf("Script.kfs").says("0 written");
    folder.write("scene.pov", large_scene().replace("1.5, 0>", "1.6, 0>")).kf("Script.kfs").clean();
    let parts = side_file_texts(&folder, "scene");
    assert_eq!(parts.len(), 3);
    assert!(parts.iter().any(|part| part.contains("1.6, 0>")));
}

#[test]
fn a_large_include_that_changes_shares_its_unchanged_text() {
    let folder = Folder::new("FRAMES:6\nKEYS:Tint:1=x:6=y", "#include \"large.inc\"");
    let include = format!("#declare Tint = 0;\n{}", large_scene());
    folder.write("large.inc", &include).kf("Script.kfs").clean();

    let written: usize = side_file_texts(&folder, "large").iter().map(String::len).sum();
    assert!(written < include.len() * 11 / 10, "{written} bytes");
}

#[test]
fn a_large_template_with_no_side_files_stays_whole() {
    let folder = Folder::new("FRAMES:1\nKEYS:Tint:1=7", large_scene());
    folder.kf("Script.kfs").clean();
    assert!(folder.read("out/scene_0001.pov") == large_scene().replace("Tint", "7"));
}

#[test]
#[ignore = "needs povray"]
fn a_split_frame_renders_as_the_whole_scene_does_and_errors_keep_their_lines() {
    let folder = Folder::new(TURNTABLE, large_scene());
    let render = "render Script.kfs --frames 2 --size 32x24 -- -A";
    folder.kf(render).clean();
    folder.run("povray", "+Iout/scene_0002.pov +Osplit.png -D +W32 +H24").ok();
    assert!(folder.pixels("split.png") == folder.pixels("out/scene_0002.png"));

    // The calls start on line 3009.
    folder.write("scene.pov", large_scene().replace("Atom(<-0.9980", "Oops(<-0.9980"));
    folder.kf(render).fails("scene.pov:3012");
}
