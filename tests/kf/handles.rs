//! CAMERA, MOVE and REPLACE, against the same change made by hand.

use rayon::prelude::*;

use crate::support::Folder;

const START: &str = "#version 3.7; global_settings { assumed_gamma 1 }\n";
const WORLD: &str =
    "light_source { <5, 9, -9> rgb 1 } plane { y, -1 pigment { checker rgb 1 rgb 0.2 } }
sphere { x, 0.7 pigment { rgb x } } box { -1, -0.2 pigment { rgb z } }\n";

/// Each case is a script, some code, and that code as the script should leave it. `scene_around`
/// makes a whole scene of such code.
fn assert_same_pictures(scene_around: fn(&str) -> String, cases: &[(&str, &str, &str)]) {
    // povray mostly sleeps, so many run at once.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap();
    pool.install(|| {
        cases.par_iter().with_max_len(1).for_each(|(script, code, expected)| {
            assert_same_picture(script, &scene_around(code), &scene_around(expected));
        });
    });
}

fn assert_same_picture(script: &str, scene: &str, expected_scene: &str) {
    let folder = Folder::new(&format!("FRAMES:1\n{script}"), scene);
    folder.write("expected.pov", expected_scene);
    folder.write("view.inc", "camera { location <0, 2, -6> look_at 0 }");
    folder.write(
        "parts.inc",
        "#declare Cone = cone { 0, 1, y, 0 pigment { rgb 1 } }\nobject { Cone }",
    );
    folder.kf("Script.kfs").clean();

    let found = render(&folder, "out/scene_0001.pov");
    let expected = render(&folder, "expected.pov");
    let wrong = found.iter().zip(&expected).filter(|(a, b)| a.abs_diff(**b) > 1).count();
    assert!(wrong * 200 < found.len(), "{script} on {scene}: {wrong} values differ");
}

fn render(folder: &Folder, scene: &str) -> Vec<u8> {
    folder.run("povray", &format!("+I{scene} +Oimage.png -D +W48 +H36 +WT1")).ok();
    folder.pixels("image.png")
}

fn scene_with_camera(camera: &str) -> String {
    format!("{START}{camera}\n{WORLD}")
}

/// A scene in any version of the language. Before 1.5, `<0 1 -1>` has three parts.
fn scene_with_version(code: &str) -> String {
    format!(
        "{code}\nlight_source {{ <5, 9, -9> color rgb <1, 1, 1> }}
        box {{ <0 1 -1>, <2, -1, 1> texture {{ pigment {{ color rgb <1, 1, 0> }} }} }}"
    )
}

fn scene_with_objects(objects: &str) -> String {
    format!("{START}{objects}\n#include \"view.inc\"\n{WORLD}")
}

fn slab_with(transforms: &str) -> String {
    format!("box {{ 0, <2, 1, 0.2> pigment {{ rgb y }} {transforms} }}")
}

fn second_frame(script: &str, scene: &str) -> String {
    Folder::new(&format!("FRAMES:2\n{script}"), scene).load().frame(2)
}

/// The line of script at the end of a line that `kf inspect` prints.
fn suggestion_in(line: &str) -> Option<&str> {
    let start = ["CAMERA:", "KEYS:", "MOVE:"].iter().find_map(|keyword| line.find(keyword))?;
    Some(&line[start..])
}

#[test]
#[ignore = "needs povray"]
fn each_camera_option_does_what_an_edit_would() {
    let plain = "camera { location <0, 2, -6> look_at y }";
    let placed = "camera { right -x * 1.5 angle 50 translate -z * 6 rotate x * 20 }";
    assert_same_pictures(
        scene_with_camera,
        &[
            ("CAMERA:location=<4,3,-4>", plain, "camera { location <4, 3, -4> look_at y }"),
            (
                "CAMERA:look_at=<1,0,0>\nCAMERA:angle=30",
                plain,
                "camera { location <0, 2, -6> look_at x angle 30 }",
            ),
            ("CAMERA:orbit=90", plain, "camera { location <-6, 2, 0> look_at y }"),
            (
                "CAMERA:orbit=90:around=<0,0,-1>",
                plain,
                "camera { location <-5, 2, -1> look_at <1, 1, -1> }",
            ),
            ("CAMERA:orbit=90:up=z", plain, "camera { location <-1, 1, -6> sky -x look_at y }"),
            ("CAMERA:dolly=0.5", plain, "camera { location <0, 1.5, -3> look_at y }"),
            (
                "CAMERA:tilt=30",
                "camera { location -z * 6 look_at 0 }",
                "camera { location <0, 3, -sqrt(27)> look_at 0 }",
            ),
            (
                "CAMERA:roll=20",
                "camera { location -z * 6 }",
                "camera { location -z * 6 rotate z * 20 }",
            ),
            (
                "CAMERA:aperture=0.5:focus=<0,2,-3>",
                plain,
                "camera { location <0, 2, -6> look_at y aperture 0.5 focal_point <0, 2, -3> blur_samples 24 }",
            ),
            (
                "CAMERA:orbit=40",
                placed,
                "camera { right -x * 1.5 angle 50 translate -z * 6 rotate <20, 40, 0> }",
            ),
            (
                "CAMERA:location=<3,3,-3>:look_at=<1,0,0>",
                placed,
                "camera { right -x * 1.5 angle 50 location <3, 3, -3> look_at x }",
            ),
            (
                "CAMERA:orbit=90",
                "camera { sky z location <0, 5, 1> look_at 0 }",
                "camera { sky z location <-5, 0, 1> look_at 0 }",
            ),
            (
                "CAMERA:orbit=90",
                "camera { orthographic location <0, 2, -6> look_at 0 }",
                "camera { orthographic location <-6, 2, 0> look_at 0 }",
            ),
        ],
    );
}

#[test]
#[ignore = "needs povray"]
fn an_item_may_have_two_numbers_with_no_comma() {
    assert_same_pictures(
        scene_with_camera,
        &[
            (
                "CAMERA:location=<0,2,-3>",
                "camera { spherical angle 200 90 location <1, 1, -4> look_at 0 }",
                "camera { spherical angle 200 90 location <0, 2, -3> look_at 0 }",
            ),
            (
                "CAMERA:orbit=90",
                "#declare Most = 3; camera { blur_samples 2 Most location <0, 2, -6> look_at y }",
                "camera { location <-6, 2, 0> look_at y }",
            ),
        ],
    );
}

#[test]
#[ignore = "needs povray"]
fn dolly_scales_an_orthographic_view() {
    assert_same_pictures(
        scene_with_camera,
        &[
            (
                "CAMERA:dolly=0.5",
                "camera { orthographic location <0, 8, -12> look_at 0 }",
                "camera { orthographic location <0, 4, -6> look_at 0 }",
            ),
            (
                "CAMERA:dolly=2",
                "#declare Plan = camera { orthographic location -z * 4 right x * 4 up y * 3 } camera { Plan }",
                "camera { orthographic location -z * 8 right x * 8 up y * 6 }",
            ),
            (
                "CAMERA:dolly=0.5:aperture=0",
                "#declare Plan = camera { orthographic } camera { location <0, 4, -12> look_at 0 }",
                "camera { location <0, 2, -6> look_at 0 }",
            ),
        ],
    );
}

#[test]
#[ignore = "needs povray"]
fn a_transformed_camera_keeps_its_own_point_in_focus() {
    assert_same_pictures(
        scene_with_camera,
        &[
            (
                "CAMERA:aperture=0.8",
                "camera { location <0, 2, -12> look_at <0, 0, -9> translate z * 6 }",
                "camera { location <0, 2, -6> look_at -z * 3 aperture 0.8 focal_point -z * 3 blur_samples 24 }",
            ),
            (
                "CAMERA:dolly=0.5",
                "camera { translate -z * 8 aperture 0.8 focal_point z * 8 blur_samples 9 }",
                "camera { location -z * 4 aperture 0.8 focal_point 0 blur_samples 9 }",
            ),
        ],
    );
}

#[test]
#[ignore = "needs povray"]
fn a_scene_from_before_macros_has_its_camera_moved() {
    assert_same_pictures(
        scene_with_version,
        &[
            (
                "CAMERA:orbit=90",
                "#version 3.0; camera { location <0, 2, -6> look_at y }",
                "#version 3.0; camera { location <-6, 2, 0> look_at y }",
            ),
            (
                "CAMERA:orbit=90",
                "#version 2.0 #declare View = camera { location <0, 2, -6> look_at y }; camera { View }",
                "#version 2.0 camera { location <-6, 2, 0> look_at y }",
            ),
            (
                "CAMERA:orbit=90",
                "#version 1.0; camera { location <0 2 -6> look_at <0 0 0> translate <0 0 -1> }",
                "#version 1.0; camera { location <-7, 2, 0> look_at <-1, 0, 0> }",
            ),
        ],
    );
}

#[test]
#[ignore = "needs povray"]
fn the_camera_is_found_wherever_it_is() {
    let orbit = "CAMERA:orbit=90";
    let turned = "camera { location <-6, 2, 0> look_at 0 }";
    assert_same_pictures(
        scene_with_camera,
        &[
            (orbit, "#include \"view.inc\"", turned),
            (
                orbit,
                "#macro View(At) camera { location At look_at 0 } #end View(<0, 2, -6>)",
                turned,
            ),
            (orbit, "#macro Aim() location <0, 2, -6> look_at 0 #end camera { Aim() }", turned),
            (
                orbit,
                "#if (1) camera { location <0, 2, -6> look_at 0 } #else camera { look_at x } #end",
                turned,
            ),
            (
                orbit,
                "#declare A = camera { location <0, 2, -6> look_at 0 } #declare B = camera {} camera { A }",
                turned,
            ),
            (orbit, "camera { look_at x } camera { location <0, 2, -6> look_at 0 }", turned),
            ("CAMERA:location=<-6,2,0>:look_at=<0,0,0>", "", turned),
        ],
    );
}

#[test]
#[ignore = "needs povray"]
fn objects_and_lights_move_as_an_edit_would_move_them() {
    let slab = "#declare Slab = box { 0, <2, 1, 0.2> pigment { rgb y } } object { Slab }";
    let lamp = "#declare Lamp = light_source { y * 3, rgb x } light_source { Lamp }";
    assert_same_pictures(
        scene_with_objects,
        &[
            (
                "MOVE:Slab:rotate=z*90",
                slab,
                &slab_with("translate -<1, 0.5, 0> rotate z * 90 translate <1, 0.5, 0>"),
            ),
            (
                "MOVE:Slab:scale=0.5:pivot=<0,0,0>\nMOVE:Slab:translate=-x",
                slab,
                &slab_with("scale 0.5 translate -x"),
            ),
            ("MOVE:@2:translate=y", &slab_with(""), &slab_with("translate y")),
            ("MOVE:Slab:visible=0", slab, ""),
            ("MOVE:Slab:scale=0", slab, ""),
            (
                "BONE:B:length=1\nKEYS:B.rotate:1=<0,0,30>\nMOVE:Slab:bone=B",
                slab,
                &slab_with("rotate z * 30"),
            ),
            ("MOVE:Lamp:translate=-x*3", lamp, "light_source { <-3, 3, 0>, rgb x }"),
            ("MOVE:Lamp:visible=0", lamp, ""),
            (
                "MOVE:@2:rotate=x*10",
                "plane { z, 3 pigment { rgb 1 } }",
                "plane { z, 3 pigment { rgb 1 } rotate x * 10 }",
            ),
            (
                "MOVE:Cone:translate=y",
                "#include \"parts.inc\"",
                "cone { y, 1, y * 2, 0 pigment { rgb 1 } }",
            ),
            (
                "MOVE:parts.inc@2:translate=y",
                "#include \"parts.inc\"",
                "cone { y, 1, y * 2, 0 pigment { rgb 1 } }",
            ),
        ],
    );
}

#[test]
#[ignore = "needs povray"]
fn an_object_that_holds_a_light_turns_where_it_stands() {
    let shade = "box { <1, 1, 0>, <3, 1.4, 0.2> pigment { rgb y } }";
    let bulb = "light_source { <2, 3, -1> rgb x looks_like { sphere { 0, 0.2 } } }";
    let turn = "translate -<2, 1.2, 0> rotate z * 90 translate <2, 1.2, 0>";
    let lamp = format!("#declare Lamp = union {{ {shade} {bulb} }}");
    let turned = format!("union {{ {shade} {bulb} {turn} }}");
    let of_parts =
        format!("#declare Bulb = {bulb} #declare Lamp = merge {{ object {{ Bulb }} {shade} }}");
    let grown = format!(
        "#declare Lamp = {shade} #for (I, 1, 40) \
         #declare Lamp = union {{ object {{ Lamp }} light_source {{ <2, 3, -1> rgb 0.01 }} }} #end"
    );
    assert_same_pictures(
        scene_with_objects,
        &[
            (
                "MOVE:@3:rotate=z*90",
                &format!("{grown}\nobject {{ Lamp }}"),
                &format!("{grown} object {{ Lamp {turn} }}"),
            ),
            ("MOVE:Lamp:rotate=z*90", &format!("{lamp} object {{ Lamp }}"), &turned),
            (
                "MOVE:Lamp:rotate=z*90",
                &format!("{of_parts} object {{ Lamp }}"),
                &format!("{of_parts} object {{ Lamp {turn} }}"),
            ),
            (
                "MOVE:@3:rotate=z*90",
                &format!("{lamp}\nobject {{ Lamp translate -x }}"),
                &format!("object {{ {turned} translate -x }}"),
            ),
            (
                "MOVE:@2:rotate=z*90",
                &format!("light_group {{ {bulb} {shade} global_lights on }}"),
                &format!("light_group {{ {bulb} {shade} global_lights on {turn} }}"),
            ),
        ],
    );
}

#[test]
fn an_object_whose_middle_cannot_be_found_draws_a_warning() {
    for (parts, reason) in [
        ("box { 0, rand(R) } light_source { 0, 1 }", "it holds a light"),
        ("box { 0, 1 } Bulb()", "it holds a light"),
        ("box { 0, 1 } plane { y, 0 }", "it holds a plane"),
    ] {
        let start = "#declare R = seed(1); #macro Bulb() light_source { 0, 1 } #end";
        let scene = format!("{start} #declare Lamp = union {{ {parts} }}");
        let folder = Folder::new("FRAMES:1\nMOVE:Lamp:scale=2", scene);
        folder.kf("check Script.kfs").ok().says("its pivot is the origin").says(reason);
        for options in ["scale=2:pivot=y", "translate=x"] {
            folder.script(&format!("FRAMES:1\nMOVE:Lamp:{options}")).kf("check Script.kfs").clean();
        }
    }
}

#[test]
fn replace_matches_tokens_and_keeps_the_lines() {
    let scene = "rgb < 1.0,0.8 , /* warm */\n0.6> angle 40 // angle 40\nscale 40 scale 40";
    assert_eq!(
        second_frame("REPLACE:\"<1.0, 0.8, 0.6>\":x*frame", scene),
        "rgb <2,0,0>\n  angle 40 // angle 40\nscale 40 scale 40"
    );
    assert!(
        second_frame("REPLACE:\"angle 40\":-frame", scene)
            .ends_with("angle (-2) // angle 40\nscale 40 scale 40")
    );
    assert!(second_frame("REPLACE:\"40\":frame:nth=3", scene).ends_with("scale 40 scale 2"));

    let folder = Folder::new("FRAMES:2\nREPLACE:\"40\":frame", scene);
    folder.kf("check Script.kfs").ok().says("in 3 places").says("nth=3");
    folder.script("FRAMES:2\nREPLACE:\"41\":1").kf("Script.kfs").fails("does not have this text");
    folder.script("FRAMES:2\nREPLACE:\"40\":1:nth=4").kf("Script.kfs").fails("only 3 places");
}

#[test]
fn a_target_that_is_not_there_is_an_error() {
    let folder = Folder::new("", "#declare Ball = sphere { 0, 1 }\n#declare Size = 2;");
    for (line, message) in [
        ("MOVE:Bal:translate=x", "did you mean `Ball`"),
        ("MOVE:Size:translate=x", "not an object or a light"),
        ("MOVE:@2:translate=x", "no object or light starts on line 2"),
        ("MOVE:Ball:translate=1", "expected a vector"),
        ("CAMERA:orbet=1", "did you mean `orbit`"),
        ("CAMERA:fit:margin=1", "expected a number from 0 to 0.99"),
        ("CAMERA:up=<0,0,0>", "expected a direction"),
        ("CAMERA:lights=on", "expected `follow`, `fill` or `fixed`"),
        ("CAMERA:orbit=1\nCAMERA:orbit=2", "twice"),
    ] {
        folder.script(&format!("FRAMES:1\n{line}")).kf("check Script.kfs").fails(message);
    }
}

#[test]
fn notes_that_start_with_a_newer_keyword_stay_notes() {
    let notes = "CAMERA: pans left\nMOVE the lamp later\nREPLACE: this with a better take\nTEMPLATE: the old one\nCAMERA";
    let folder = Folder::new(&format!("FRAMES:1\nKEYS:X:1=2\n{notes}"), "X");
    folder.kf("Script.kfs").clean();
    assert_eq!(folder.read("out/scene_0001.pov"), "2");
}

#[test]
#[ignore = "needs povray"]
fn every_line_that_inspect_suggests_works() {
    let folder = Folder::new(
        "",
        format!(
            "{START}#include \"my parts.inc\"\ncamera {{}}\n#declare Size = 2;\nsphere {{ 0, Size }}"
        ),
    );
    let parts = "#declare Tint = rgb <1, 0.5, 0>;\n#declare Lamp = light_source { 0, Tint }\nunion {\nlight_source { 0, 1 } }";
    let listing = folder.write("my parts.inc", parts).kf("inspect scene.pov").clean().out;
    let lines: Vec<&str> = listing.lines().filter_map(suggestion_in).collect();
    assert_eq!(lines.len(), 7, "{listing}");
    folder.script(&format!("FRAMES:2\n{}", lines.join("\n"))).kf("Script.kfs").clean();

    folder.kf("init shot --from scene.pov").clean();
    assert!(lines[1..].iter().all(|line| folder.read("shot/Script.kfs").contains(line)));
    folder.kf("shot/Script.kfs").clean().says("144 written");
}

#[test]
#[ignore = "needs povray"]
fn a_message_about_the_camera_names_the_scripts_line() {
    let script = "FRAMES:1\nCAMERA:location=<0,1,0>";
    let folder = Folder::new(script, scene_with_camera("camera { location -z * 6 look_at y }"));
    let run = folder.kf("render Script.kfs --size 8x6").fails("the same point");
    assert!(!run.says("Script.kfs:3").err.contains("kf_camera"));
}
