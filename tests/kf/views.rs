//! `--reuse=parse`, judged against plain renders.

use crate::server::Preview;
use crate::support::Folder;

const WORLD: &str = "#version 3.7; global_settings { assumed_gamma 1 }
light_source { <5, 9, -7> rgb 1 }
box { <-6, -1, -6>, <6, -0.001, 6> pigment { checker rgb 1 rgb 0.2 } }
sphere { <1, 1, 0>, 1 pigment { rgb <1, 0.2, 0.1> } finish { phong 1 reflection 0.3 } }
box { <-2, 0, -1>, <-1, 1.5, 0> pigment { rgb <0.2, 0.4, 1> } }
";
const CAMERA: &str = "camera { location <0.3, 3, -7> look_at <0.1, 1, 0> }";
const ORBIT: &str = "FRAMES:4\nCAMERA:orbit=25 * frame";
const RENDER: &str = "render Script.kfs";
const SIZE: &str = "--size 96x64";

/// A folder whose scene is long enough to be worth parsing once, and whose povray counts its runs.
fn folder_with(script: &str, code: &str) -> Folder {
    let folder = Folder::new(script, format!("{WORLD}{code}\n// {}", "-".repeat(7000)));
    folder.program("counting", "case \"$*\" in *image.*) echo >> runs;; esac; exec povray \"$@\"");
    folder
}

/// How alike the least alike of two folders' images are, in decibels.
fn worst_likeness(folder: &Folder, one: &str, other: &str) -> f64 {
    let names = folder.list(one, ".png");
    assert_eq!(names.len(), 4);
    let mut worst = f64::INFINITY;
    for name in names {
        let a = folder.pixels(&format!("{one}/{name}"));
        let b = folder.pixels(&format!("{other}/{name}"));
        assert_eq!(a.len(), b.len());
        let error: f64 = a.iter().zip(&b).map(|(a, b)| f64::from(a.abs_diff(*b)).powi(2)).sum();
        worst = worst.min(10.0 * (255.0 * 255.0 * a.len() as f64 / error).log10());
    }
    worst
}

#[test]
#[ignore = "needs povray"]
fn views_from_one_parse_look_like_plain_renders() {
    let orthographic =
        "camera { orthographic location <0.3, 3, -7> right 9 * x up 6 * y look_at 0.1 }";
    let mirrored =
        "camera { location <0.3, 3, -7> right -x * image_width / image_height look_at 0.1 }";
    for (script, camera, options) in [
        (ORBIT, CAMERA, ""),
        (ORBIT, mirrored, "--alpha"),
        (ORBIT, orthographic, ""),
        (ORBIT, &orthographic.replace("9 * x", "-9 * x"), ""),
        (&format!("{ORBIT}:fit:lights=fill:tilt=frame"), CAMERA, ""),
        (&format!("{ORBIT}:angle=30 + frame:roll=9:dolly=1.2"), CAMERA, "--blur 3"),
    ] {
        let folder = folder_with(script, camera);
        folder.kf(&format!("{RENDER} plain {SIZE} {options}")).clean().says("`--reuse` may parse");
        folder
            .kf(&format!("{RENDER} shared {SIZE} {options} --reuse -j1 --povray ./counting"))
            .clean();
        assert_eq!(folder.read("runs"), "\n", "{script} {camera}");
        let likeness = worst_likeness(&folder, "plain", "shared");
        assert!(likeness > 50.0, "{script} {camera}: {likeness} dB");
    }
}

#[test]
#[ignore = "needs povray"]
fn a_scene_with_an_early_version_or_with_none_keeps_its_gamma() {
    for opening in ["", "#version 3.1;", "#version 3.6; global_settings { assumed_gamma 2.2 }"] {
        let folder = folder_with(ORBIT, CAMERA);
        let scene = folder.read("scene.pov");
        folder.write("scene.pov", format!("{opening}\n{}", scene.split_once('\n').unwrap().1));
        let plain = folder.kf(&format!("{RENDER} plain {SIZE}")).ok();
        let shared = folder.kf(&format!("{RENDER} shared {SIZE} --reuse=parse")).ok();
        assert!(!shared.out.contains("No parse") && shared.err == plain.err, "{shared:?}");
        assert!(worst_likeness(&folder, "plain", "shared") > 50.0, "{opening}");
    }
}

#[test]
#[ignore = "needs povray"]
fn a_view_is_the_same_in_any_batch_and_is_cached_apart_from_a_plain_image() {
    let folder = folder_with(ORBIT, CAMERA);
    let options = "--size 70x45 --depth 16 --reuse=parse";
    folder.kf(&format!("{RENDER} whole {options} -j1")).clean();
    for frames in ["3", "1,4", "2"] {
        folder.kf(&format!("{RENDER} parts {options} --frames {frames}")).clean();
    }
    assert_eq!(worst_likeness(&folder, "whole", "parts"), f64::INFINITY);

    folder.kf(&format!("{RENDER} parts {options}")).clean().says("0 rendered");
    folder
        .kf(&format!("{RENDER} parts --size 70x45 --depth 16 --dry-run"))
        .says("sharing a parse is no longer used");
    folder
        .kf(&format!("{RENDER} {SIZE} --reuse --image exr --sheet s.png"))
        .clean()
        .says("4 rendered");
}

#[test]
#[ignore = "needs povray"]
fn what_cannot_share_a_parse_is_rendered_as_usual_with_the_reason() {
    for (script, code, reason) in [
        (&format!("{ORBIT}:aperture=0.1")[..], CAMERA, "has focal blur"),
        (&format!("{ORBIT}:lights=follow"), CAMERA, "`lights=fill`"),
        (&format!("{ORBIT}\nEXPR:Rise:frame"), "sphere { y * Rise, 1 }", "`Rise` changes"),
        (ORBIT, "sphere { 9, image_width / image_height }", "reads the image's size"),
        (ORBIT, "fog { distance 9 rgb 1 }", "out of fog"),
        (ORBIT, "sphere { 0, 8 interior { ior 1.3 } }", "into glass"),
        (
            &format!("{ORBIT}:fit=Toy"),
            "#declare Toy = sphere { 0, 1 } Toy box { 2, 8 interior { ior 1.3 } }",
            "into glass",
        ),
        (ORBIT, "camera { fisheye location -5 * z }", "not a plain perspective"),
        (ORBIT, "camera { location -5 * z normal { bumps 0.1 } }", "not a plain perspective"),
        ("FRAMES:4", "camera { location <clock, 1, -5> }", "that only CAMERA moves"),
    ] {
        let folder = folder_with(script, code);
        folder
            .kf(&format!("{RENDER} {SIZE} --reuse"))
            .ok()
            .says("No parse is shared for frames 1-4")
            .says(reason);
        folder.kf(&format!("{RENDER} {SIZE}")).ok().says("0 rendered");
    }
}

#[test]
#[ignore = "needs povray"]
fn switches_that_a_view_cannot_follow_are_rendered_as_usual() {
    for switches in ["+BS64", "+SR9", "+SC9", "+AM2", "+FNg"] {
        let folder = folder_with(ORBIT, CAMERA);
        folder
            .kf(&format!("{RENDER} {SIZE} --reuse=parse -- {switches}"))
            .ok()
            .says("No parse is shared");
    }
}

#[test]
#[ignore = "needs povray"]
fn an_error_in_the_scene_names_its_line() {
    let folder = folder_with(ORBIT, &format!("{CAMERA}\nsphere {{ 0 }}"));
    folder.kf(&format!("{RENDER} {SIZE} --reuse")).fails("scene.pov:7");
}

#[test]
#[ignore = "needs povray"]
fn the_preview_shares_a_parse_after_the_frame_under_the_playhead() {
    let folder = folder_with(&ORBIT.replace('4', "9"), CAMERA);
    let preview = Preview::start(&folder, &format!("{SIZE} -j1 --povray ./counting"));
    preview.wait_for(|state| state["revision"] == 1 && state["rendering"] == false);
    assert_eq!(folder.read("runs"), "\n\n");
}
