//! kf never replaces or removes a file that an animation reads, and never loses a finished image.

use crate::render::{RENDER, assert_renders};
use crate::support::{Folder, RED, Run, flat_png, signal, wait_until, wall};

/// These stop before povray is started, so any program will do for it.
const UNRENDERED: &str = "render Script.kfs --povray /bin/false --ffmpeg /bin/false";

#[test]
fn no_image_replaces_one_that_a_computed_name_could_read() {
    for (code, name) in [
        ("", r#"concat("out/scene_", str(frame_number, -4, 0), ".png")"#),
        ("", r#""out/scene_000$N$""#),
        (r#"#declare Folder = "out/";"#, r#"concat(Folder, "scene_0002")"#),
        (r#"#fopen List "list.txt" read #read (List, Name)"#, "Name"),
        ("", r#"concat("link", str(frame_number, 0, 0))"#),
    ] {
        let folder = Folder::new(
            "FRAMES:2\nANIMATIONPOINT:$N$:1:2:1:2",
            wall(code, &format!("image_map {{ png {name} }}")),
        );
        folder.write("out/scene_0002.png", flat_png(RED));
        std::os::unix::fs::symlink("out/scene_0002.png", folder.path("link2.png")).unwrap();
        folder.kf(UNRENDERED).fails("an image would overwrite out/scene_0002.png");
    }
}

#[test]
fn no_frame_replaces_a_file_that_a_computed_name_could_read() {
    let folder =
        Folder::new("FRAMES:2", r#"#include concat("scene_", str(frame_number, -4, 0), ".pov")"#);
    folder.write("scene_0002.pov", "precious").kf(".").fails("could read by a computed name");
    assert_eq!(folder.read("scene_0002.pov"), "precious");
}

#[test]
fn no_sheet_video_or_plot_replaces_an_input() {
    let code = r#"#include "strings.inc" #fopen Log "log" append sky_sphere { pigment { image_map { gif "map" } } }"#;
    let folder = Folder::new("FRAMES:2\nKEYS:V:1=0", wall(code, "image_map { png \"map.png\" } V"));
    folder.write("map.png", "precious").write("map.gif", "precious");
    std::os::unix::fs::symlink("map.gif", folder.path("link.gif")).unwrap();
    for option in ["--sheet map.png", "-o map.gif", "-o link.gif"] {
        folder.kf(&format!("{UNRENDERED} {option}")).fails("one of the animation's own files");
    }
    folder
        .write("Plot.kfs", "SOURCE:a.svg\nFRAMES:2\nKEYS:V:1=0")
        .write("a.svg", "V #include \"b.svg\"")
        .write("b.svg", "");
    for name in ["a.svg", "b.svg"] {
        folder.kf(&format!("plot Plot.kfs -o {name}")).fails("one of the animation's own files");
    }
}

#[test]
fn no_shot_replaces_a_file_that_another_reads() {
    for (name, code, what) in [
        ("out/Script/scene_0001.png", r#"pigment { image_map { png "NAME" } }"#, "an image"),
        ("out/Script/scene_0001.pov", r#"#include "NAME""#, "a frame"),
    ] {
        let folder = Folder::new("FRAMES:1", "");
        folder.write("film.kfs", "SHOT:Script.kfs\nSHOT:poster.kfs").write(name, "precious");
        folder.write("poster.kfs", "SOURCE:poster.pov\nFRAMES:1");
        folder.write("poster.pov", code.replace("NAME", name));
        let render = UNRENDERED.replace("Script", "film");
        folder.kf(&render).fails(&format!("{what} would overwrite {name}"));
        assert_eq!(folder.read(name), "precious");
    }
}

#[test]
fn no_video_replaces_a_sound_that_is_never_heard() {
    let folder = Folder::new("FRAMES:2\nAUDIO:talk.mp4:at=5s", "");
    folder.write("talk.mp4", "precious").write("film.kfs", "SHOT:Script.kfs");
    for script in ["Script", "film"] {
        let render = UNRENDERED.replace("Script", script);
        folder.kf(&format!("{render} -o talk.mp4")).fails("one of the animation's own files");
    }
}

#[test]
fn odd_things_in_the_output_folder_are_left_alone() {
    let folder = Folder::new("FRAMES:1", "");
    folder.write(".kf", "mine").kf(".").clean();
    assert_eq!(folder.read(".kf"), "mine");
    folder.run("mkfifo", "scene.ini").ok();
    folder.kf(". --ini").fails("scene.ini is in the way");
    assert_eq!(folder.kf(&format!(". --name '{}'", "#".repeat(70_000))).code, Some(2));
}

#[test]
#[ignore = "needs povray"]
fn surplus_removal_spares_what_is_still_needed() {
    let grey = |frames: u32| format!("FRAMES:{frames}\nEXPR:Grey:frame / 10");
    let folder = Folder::new(&grey(3), wall("", "rgb Grey"));
    assert_renders(&folder, "", 3);
    folder
        .script("FRAMES:2")
        .write("scene.pov", wall("", "image_map { png \"out/scene_0003.png\" }"));
    assert_renders(&folder, "", 1);
    assert_eq!(folder.list("out", ".png").len(), 3);

    let folder = Folder::new(&format!("FILENUMBER:9997\n{}", grey(3)), wall("", "rgb Grey"));
    assert_renders(&folder, "", 3);
    folder.script(&format!("FILENUMBER:9997\n{}", grey(4)));
    assert_renders(&folder, "--frames 4", 1);
    assert_renders(&folder, "", 0);
    assert_eq!(folder.list("out", ".png").len(), 4);

    let folder = Folder::new(&grey(4), wall("", "rgb Grey"));
    assert_renders(folder.write("Other.kfs", folder.bytes("Script.kfs")), "", 4);
    folder.kf("render Other.kfs --size 32x24").says("0 rendered");
    assert_renders(folder.script(&grey(2)), "", 0);
    folder.kf("render Other.kfs --size 32x24").says("0 rendered");
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_video_that_cannot_be_made_is_found_before_rendering_and_a_link_is_written_through() {
    let folder = Folder::new("FRAMES:1", wall("", "rgb 1"));
    folder.program("lean", "exec ffmpeg $(echo \"$@\" | sed s/libx264/libx999/)");
    folder.kf(&format!("{RENDER} -o a.mp4 --ffmpeg ./lean")).fails("Unknown encoder");
    folder.kf(&format!("{RENDER} -o /proc/a.mp4")).fails("cannot write /proc/a.mp4");
    assert_eq!(folder.list("out", ".png"), [""; 0]);

    std::os::unix::fs::symlink("www/a.gif", folder.path("a.gif")).unwrap();
    folder.write("www/a.gif", "old").kf(&format!("{RENDER} -o a.gif")).clean();
    assert!(folder.path("a.gif").is_symlink() && folder.bytes("www/a.gif").starts_with(b"GIF"));
}

/// Each stall would outlast the test, so ending at all shows that kf did not wait for it.
#[test]
#[ignore = "needs povray"]
fn one_signal_ends_kf_whatever_has_stalled() {
    let endless = "FRAMES:10000000\nBONE:A:length=1:limit.x=-20..20\nBONE:B:parent=A:length=1:hinge=z:limit.z=-90..0\nIK:B:target=<-2,1,frame>";
    let folder = Folder::new("FRAMES:3000", wall("", "rgb 1"));
    folder
        .program("stall", "touch \"$(dirname \"$0\")/stalled\"; exec sleep 1000")
        .write("Slow.kfs", format!("SOURCE:scene.pov\n{endless}"));
    assert_renders(&folder, "", 1);
    for options in ["--ffmpeg ./stall -o a.mp4", "--povray ./stall"] {
        let mut child = folder.start(&format!("{RENDER} {options}"));
        wait_until(|| std::fs::remove_file(folder.path("stalled")).is_ok());
        signal(child.id(), "TERM");
        wait_until(|| child.try_wait().unwrap().is_some());
        assert_eq!(Run::finish(child).code, Some(130));
    }
    let mut child = folder.start("preview Slow.kfs --port 0");
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0]).unwrap();
    signal(child.id(), "INT");
    wait_until(|| child.try_wait().unwrap().is_some());
    assert_eq!(Run::finish(child).code, Some(130));
}

#[test]
#[ignore = "needs povray"]
fn a_shot_that_shows_anothers_image_is_not_left_stale() {
    let folder = Folder::new("FRAMES:1", wall("", "rgb z"));
    folder.write("film.kfs", "SHOT:Script.kfs\nSHOT:poster.kfs");
    folder.write("poster.kfs", "SOURCE:poster.pov\nFRAMES:1");
    folder.write("poster.pov", wall("", "image_map { png \"out/Script/scene_0001.png\" }"));
    let render = "render film.kfs --size 8x6 --jobs 1";
    folder.kf(&format!("{render} --frames 1")).clean();
    folder.kf(render).clean();

    folder.write("scene.pov", wall("", "rgb x"));
    folder.kf(render).fails("scene_0001.png changed during the render");
    folder.kf(render).clean().says("1 rendered");
    assert_eq!(folder.pixels("out/poster/poster_0001.png")[..3], RED);
}
