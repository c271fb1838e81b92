//! `--reuse=pixels`, judged against plain renders.

use crate::server::Preview;
use crate::support::{Folder, in_repository};

/// The floor is slow to trace, so that masks pay on any machine. The mirror and the glass are far
/// from whatever moves, which is near <-3, 0, -2>.
const SET: &str = "#version 3.7; global_settings { assumed_gamma 1 }
camera { location <0, 5, -10> look_at y right x * image_width / image_height }
light_source { <-9, 7, -7> rgb 1 area_light x, z, 3, 3 }
background { rgb 1 }
plane { y, 0 pigment { checker rgb 1 rgb 0.2 } }
sphere { <4, 1, 1>, 1 pigment { rgb 0 } finish { reflection 0.9 } }
sphere { <0.5, 3, -5>, 0.4 pigment { rgbf 1 } interior { ior 1.5 } }
";
const BALL: &str = "#declare Ball = sphere { <-3, 0.4, -2>, 0.4 pigment { rgb x } }\n";
const ROLL: &str = "MOVE:Ball:translate=x * clock";
const RENDER: &str = "render Script.kfs --size 250x150";

fn folder_with(script: &str, code: &str) -> Folder {
    Folder::new(&format!("FRAMES:12\n{script}"), format!("{SET}{code}\n"))
}

#[track_caller]
fn assert_same_images(folder: &Folder, one: &str, other: &str, case: &str) {
    let names = folder.list(one, ".png");
    assert!(!names.is_empty());
    for name in names {
        let is_same =
            folder.pixels(&format!("{one}/{name}")) == folder.pixels(&format!("{other}/{name}"));
        assert!(is_same, "{case}: {name} differs");
    }
}

/// Renders every frame as a patch, and three of them whole.
#[track_caller]
fn assert_patched_as_plain(folder: &Folder, options: &str, case: &str) {
    let render = RENDER.replace("kfs", "kfs patched");
    folder.kf(&format!("{render} --reuse --dry-run {options}")).clean().says("12 to render");
    folder.kf(&format!("{render} --reuse {options}")).clean().says("Tracing about");
    let render = RENDER.replace("kfs", "kfs plain");
    folder.kf(&format!("{render} --frames 1,6,12 {options}")).clean();
    assert_same_images(folder, "plain", "patched", case);
}

#[test]
#[ignore = "needs povray"]
fn an_object_is_patched_however_the_script_moves_it() {
    let arm = "BONE:Arm:length=0.5\nKEYS:Arm.angle:1=0:end=90";
    let rise = "EXPR:Rise:0.4 + clock";
    let show = format!("{BALL}object {{ Ball }}");
    for (script, code) in [
        (ROLL, &show[..]),
        ("MOVE:Ball:scale=clock:rotate=y * 90 * clock:visible=(frame != 6)", &show),
        (
            &format!("{arm}\nMOVE:Ball:bone=Arm"),
            "#declare Ball = box { 0, 0.4 pigment { rgb x } } object { Ball translate -3 * x }",
        ),
        (arm, "union { box { 0, 0.4 Arm.world } sphere { Arm.tail, 0.2 } translate -3 * x }"),
        (arm, "object { Arm.figure pigment { rgb x } translate <-3, 0.3, 0> }"),
        (rise, "#declare Rise = 0;\nsphere { <-3, Rise, -2>, 0.3 pigment { rgb Rise * x } }"),
        (rise, "difference { box { 0, 0.7 } sphere { Rise / 2, 0.4 } translate -3 * x }"),
        (
            ROLL,
            &format!(
                "{BALL}intersection {{ box {{ <-3, 0, -3>, <-2, 0.6, 0> }} object {{ Ball }} }}"
            ),
        ),
        (ROLL, &format!("{BALL}#macro Put(At) object {{ Ball translate At }} #end Put(0) Put(z)")),
        (
            ROLL,
            &format!(
                "{BALL}#macro Cut() clipped_by {{ sphere {{ <-2.5, 0.4, -2>, 0.3 }} }} #end object {{ Ball Cut() }}"
            ),
        ),
    ] {
        assert_patched_as_plain(&folder_with(script, code), "", &format!("{script} {code}"));
    }
}

#[test]
#[ignore = "needs povray"]
fn what_is_seen_only_by_its_shadow_or_in_a_mirror_is_patched() {
    let behind_camera =
        "#declare Ball = sphere { <3, 4, -11>, 1.5 pigment { rgb x } } object { Ball }";
    let shadow_only = format!("{BALL}object {{ Ball no_image no_reflection }}");
    let dark_lamp = format!(
        "{shadow_only} light_source {{ <0, 9, 0> rgb -0.3 }} global_settings {{ assumed_gamma 2.2 }}"
    );
    for code in [behind_camera, &shadow_only] {
        assert_patched_as_plain(&folder_with(ROLL, code), "", code);
    }
    let folder = folder_with(ROLL, &dark_lamp);
    folder.write(
        "scene.pov",
        folder.read("scene.pov").replacen("global_settings { assumed_gamma 1 }", "", 1),
    );
    assert_patched_as_plain(&folder, "", &dark_lamp);
}

#[test]
#[ignore = "needs povray"]
fn a_model_is_patched() {
    let script = "MODEL:Hero:hero.gltf:height=1\nEXPR:Hero.translate:<clock - 3, 0, -2>";
    let folder = folder_with(script, "");
    folder.write("hero.gltf", std::fs::read(in_repository("examples/scout/scout.gltf")).unwrap());
    assert_patched_as_plain(&folder, "", script);
}

#[test]
#[ignore = "needs povray"]
fn patches_work_with_blur_and_with_each_kind_of_image() {
    let show = format!("{BALL}object {{ Ball }}");
    for options in ["--blur 2", "--alpha --depth 16", "--draft", "-- +AM2 +R2 +KC Render_Pattern=2"]
    {
        assert_patched_as_plain(&folder_with(ROLL, &show), options, options);
    }

    let folder = folder_with(ROLL, &show);
    for (name, options) in [("patched", "--reuse"), ("plain", "")] {
        let render = RENDER.replace("kfs", &format!("kfs {name}-exr"));
        folder.write(&format!("{name}/keep"), "");
        folder.kf(&format!("{render} --image exr --sheet {name}/sheet.png {options}")).clean();
    }
    assert_same_images(&folder, "plain", "patched", "EXR");
}

/// A povray that first renders each patch into another folder, and logs how many pixels that took.
const COUNTING: &str = r#"
for argument; do case $argument in +O*.ppm*) image=${argument#+O?};; esac; done
if [ -n "$image" ] && mkdir copy$$ && cp "${image%/*}"/*.pov-state copy$$ 2> /dev/null; then
  povray "$@" +GS +Ocopy$$/image.ppm 2>> log
fi
exec povray "$@""#;

/// The count of rays shows that povray really skips the other blocks, whatever its images' numbers.
#[test]
#[ignore = "needs povray"]
fn povray_traces_only_the_blocks_of_the_mask() {
    for (script, options) in [(ROLL, ""), (ROLL, "--fps 198 --frames 88-99 -- +KC")] {
        let folder = folder_with(script, &format!("{BALL}object {{ Ball }}"));
        folder.program("counting", COUNTING);
        folder.kf(&format!("{RENDER} --reuse --povray ./counting {options}")).clean();
        let log = folder.read("log");
        let counts = log.lines().filter_map(|line| line.strip_prefix("Pixels:"));
        let counts: Vec<usize> =
            counts.map(|line| line.split_whitespace().next().unwrap().parse().unwrap()).collect();
        assert!(
            counts.len() == 12 && counts.iter().all(|&count| count < 250 * 150 / 2),
            "{counts:?}"
        );
    }
}

#[test]
#[ignore = "needs povray"]
fn what_a_probe_rules_out_is_rendered_whole() {
    let around_camera =
        "#declare Ball = union { sphere { <0, 5, -30>, 1 } sphere { <0, 1, 2>, 0.4 }
        sphere { -900, 1 } sphere { 900, 1 } } object { Ball }";
    let endless = "#declare Ball = union { sphere { y, 1 } plane { -z, -9 } } object { Ball }";
    for (code, reason) in [(around_camera, "too much of the image"), (endless, "has no bounds")] {
        let folder = folder_with(ROLL, code);
        folder.kf("render Script.kfs --size 64x48 --reuse").clean().says(reason);
        folder.kf("render Script.kfs plain --size 64x48 --frames 9").clean();
        assert_same_images(&folder, "plain", "out", code);
    }
}

#[test]
#[ignore = "needs povray"]
fn an_error_in_a_patched_scene_is_the_frames_own() {
    let folder = folder_with(ROLL, &format!("{BALL}object {{ Ball }}\nsphere {{ 0 }}"));
    let run = folder.kf(&format!("{RENDER} --reuse")).fails("scene.pov:10");
    assert_eq!(run.err.matches("POV-Ray failed on frame 1").count(), 1, "{run:?}");
}

#[test]
#[ignore = "needs povray"]
fn kf_says_why_it_cannot_bound_a_change() {
    let rise = "EXPR:Rise:frame";
    let show = format!("{BALL}object {{ Ball }}");
    for (script, code, reason) in [
        (&format!("{ROLL}\nCAMERA:orbit=frame")[..], &show[..], "`CAMERA:orbit` moves the camera"),
        (rise, "camera { location Rise }", "`Rise` moves the camera"),
        (rise, "light_source { Rise rgb 1 }", "`Rise` changes a lamp"),
        (
            ROLL,
            "#declare Ball = union { sphere { 0, 1 } light_source { 0 rgb 1 } } Ball",
            "changes a lamp",
        ),
        (
            ROLL,
            "#declare Ball = sphere { 0, 1 inverse } intersection { box { 0, 2 } object { Ball } }",
            "has `inverse` in it",
        ),
        (rise, "plane { y, Rise }", "`Rise` changes a plane"),
        (rise, "#declare Paint = pigment { rgb Rise }", "may reach more than one object"),
        (rise, "#declare Rise = 0; #declare Twice = 2 * Rise;", "may reach more than one object"),
        (rise, "#declare Rise = 0; #if (Rise > 3) sphere { 0, 1 } #end", "may reach more than one"),
        (rise, "#declare R = seed(1); sphere { Rise, rand(R) }", "or `rand` in it"),
        (ROLL, &format!("{show} sphere {{ min_extent(Ball), 1 }}"), "for more than showing it"),
        (
            ROLL,
            &format!("{BALL}box {{ 0, 1 pigment {{ object {{ Ball rgb 0 rgb 1 }} }} }}"),
            "for more than showing it",
        ),
        (ROLL, &format!("{BALL}#declare All = array[1] {{ Ball }}"), "for more than showing it"),
        (
            ROLL,
            &format!("{BALL}box {{ 0, 1 clipped_by {{ object {{ Ball }} }} }}"),
            "for more than showing it",
        ),
        (
            &format!("{ROLL}\nMOVE:Cart:rotate=y"),
            &format!("{BALL}#declare Cart = object {{ Ball }}"),
            "for more than showing it",
        ),
        (ROLL, &format!("{show} sphere {{ clock, 1 }}"), "`clock` or `frame_number`"),
        (ROLL, &format!("{show} sphere {{ 0, 1 finish {{ crand 0.1 }} }}"), "or `crand`"),
        ("MOVE:Ball:translate=x * min(frame, 11)", &show, "fewer than 12 images"),
    ] {
        let run = folder_with(script, code).kf(&format!("{RENDER} --reuse=pixels --dry-run"));
        run.ok().says("No pixels are reused for frames 1-12").says(reason);
    }
}

#[test]
#[ignore = "needs povray"]
fn kf_suggests_patches_only_for_the_frames_in_which_the_camera_rests() {
    let script = format!("FRAMES:20\n{ROLL}\nCAMERA:orbit=min(frame, 6)");
    let folder = Folder::new(&script, format!("{SET}{BALL}object {{ Ball }}"));
    folder.kf(&format!("{RENDER} --dry-run")).clean().says("Only some objects move in frames 6-20");
}

#[test]
#[ignore = "needs povray"]
fn the_preview_patches_its_drafts_but_not_the_one_under_the_playhead() {
    let script = format!("FRAMES:24\n{ROLL}");
    let folder = Folder::new(&script, format!("{SET}{BALL}object {{ Ball }}"));
    folder.program("spy", "echo \"$@\" >> calls; exec povray \"$@\"");
    let preview = Preview::start(&folder, "--size 480x360 --povray ./spy");
    preview.wait_for(|state| state["revision"] == 1 && state["rendering"] == false);

    let calls = folder.read("calls");
    let renders: Vec<&str> = calls.lines().filter(|call| call.contains("+O")).collect();
    assert!(renders[0].contains("+SF1 +EF1") && renders[0].contains("Type=N"), "{}", renders[0]);
    assert!(renders.last().unwrap().contains("+C "), "{calls}");

    folder.kf("render Script.kfs plain --draft --size 480x360 --frames 9").clean();
    folder.write("draft.png", preview.request("GET /image/9").1);
    assert!(folder.pixels("draft.png") == folder.pixels("plain/scene_0009.png"));
}
