//! Scenes that write files, and frames that share a process.

use crate::render::{RENDER, assert_as_lone_render, assert_renders};
use crate::server::Preview;
use crate::support::{Folder, Run, wait_until, wall};

#[test]
#[ignore = "needs povray"]
fn a_file_written_only_to_be_read_back_is_private() {
    let script = "FRAMES:24\nEXPR:Grey:frame / 24";
    let plain = Folder::new(script, wall("", "rgb Grey"));
    let parsed = Folder::new(
        script,
        wall(r#"#include "strings.inc" #declare Level = Parse_String("Grey");"#, "rgb Level"),
    );
    assert_renders(&plain, "", 24);
    assert_renders(&parsed, "--jobs 8", 24).clean();
    assert!((1..=24).all(|frame| parsed.colour(frame) == plain.colour(frame)));
    assert_renders(&parsed, "", 0);
    assert_eq!(parsed.list("", ""), ["Script.kfs", "out", "scene.pov"]);
}

/// Each frame adds one to the count that the one before left, and stops if that was not its own.
const COUNTING: &str = r#"#declare Count = 0;
#if (frame_number > 1) #fopen In "count.txt" read #read (In, Count) #end
#if (Count != frame_number - 1) #error "out of order" #end
#fopen Out "count.txt" write #write (Out, Count + 1, ",") #fclose Out"#;

#[test]
#[ignore = "needs povray"]
fn state_passes_in_order_whatever_the_jobs_and_whoever_else_is_rendering() {
    let folder = Folder::new("FRAMES:4", wall(COUNTING, "rgb Count / 4"));
    let preview = Preview::start(&folder, "");
    let renders = ["one", "two"].map(|out| folder.start(&format!("{RENDER} {out} --jobs 4")));
    for render in renders {
        Run::finish(render).ok().says("4 rendered");
    }
    preview.wait_for(|state| state["revision"] == 1 && state["rendering"] == false);
    assert_eq!(preview.json("/state/0")["images"], "ffff");
    assert_eq!(folder.read("count.txt"), "4,");
}

#[test]
#[ignore = "needs povray"]
fn a_scene_that_writes_files_is_still_watched() {
    let folder = Folder::new("FRAMES:2", wall(&format!("#include \"a.inc\"\n{COUNTING}"), "rgb 1"));
    folder
        .write("a.inc", "")
        .program("meddler", "[ \"$1\" = --version ] || echo // >> a.inc; exec povray \"$@\"");
    folder.kf(&format!("{RENDER} --povray ./meddler")).fails("a.inc changed during the render");

    let preview = Preview::start(&folder, "");
    preview.wait_for(|state| state["revision"] == 1 && state["images"] == "ff");
    folder.write("a.inc", "// again");
    preview.wait_for(|state| state["revision"] == 2 && state["images"] == "ff");
}

#[test]
#[ignore = "needs povray"]
fn a_scene_may_show_its_own_last_image_but_not_a_later_one() {
    let showing = |offset: &str| {
        let name = format!(r#"concat("out/scene_", str(frame_number {offset}, -4, 0), ".png")"#);
        wall("", &format!("#if (file_exists({name})) image_map {{ png {name} }} #else rgb z #end"))
    };
    let folder = Folder::new("FRAMES:3", showing("- 1"));
    assert_renders(&folder, "", 3);
    assert_renders(&folder, "", 3);
    assert_eq!(folder.colour(3), [0, 0, 255]);
    let second = folder.bytes("out/scene_0002.png");
    folder
        .write("scene.pov", showing("+ 1"))
        .kf(RENDER)
        .fails("would overwrite out/scene_0002.png");
    assert_eq!(folder.bytes("out/scene_0002.png"), second);
}

#[test]
#[ignore = "needs povray"]
fn sharing_a_process_changes_no_frame() {
    let code = "#declare Unused = Number; #declare R = 1; #local R = 2; #undef R";
    let folder = Folder::new("FRAMES:36\nEXPR:Number:frame", wall(code, "rgb defined(R)"));
    assert_renders(&folder, "", 36);
    assert!((1..=36).all(|frame| folder.colour(frame) == [0; 3]));

    let folder = Folder::new("FRAMES:70", wall("", "rgb clock"));
    assert_renders(folder.write("povray.ini", "Frame_Step=2\nField_Render=on"), "", 70);
    assert_as_lone_render(&folder, 66, 70, "-UF");

    let folder = Folder::new("FRAMES:9", wall("", "rgb clock"));
    assert_renders(&folder, "-- +KC", 9);
    // 8/9 in sRGB.
    assert_eq!(folder.colour(9), [242; 3]);
}

#[test]
fn a_save_during_the_previews_first_load_is_noticed() {
    let slow = "BONE:A:length=1:limit.x=-20..20\nBONE:B:parent=A:length=1:hinge=z:limit.z=-90..0\nIK:B:target=<-2,1,frame>";
    let folder = Folder::new(&format!("FRAMES:20\n{slow}"), "B.tail");
    let preview = Preview::start(&folder, "--povray ./none");
    // The server answers only once kf has gone on to load.
    preview.request("GET /");
    folder.script(&format!("FRAMES:2\n{slow}"));
    wait_until(|| {
        String::from_utf8_lossy(&preview.request("GET /animation").1).contains("\"frames\":2,")
    });
}

#[test]
#[ignore = "needs povray"]
fn state_passes_through_the_frames_that_are_not_shown() {
    let folder = Folder::new("FRAMES:5", wall(COUNTING, "srgb Count * 10 / 255"));
    assert_renders(&folder, "--frames 3", 3).says("earlier frames are rendered too");
    assert_eq!(folder.colour(3), [20; 3]);

    folder.write("film.kfs", "SHOT:Script.kfs:speed=2");
    folder.kf("render film.kfs --size 8x6 -o a.apng").ok();
    assert_eq!(crate::film::reds(&folder, "a.apng"), [0, 20, 40]);
}
