//! `min_extent`, `max_extent`, `center` and `ground`. The expected values are plain geometry.

use glam::{DVec3, dvec3};

use crate::support::{Folder, Loaded, assert_near};

const CAMERA: &str = "camera { location <0, 3, -12> look_at y } light_source { <9, 9, -9> 1 }\n";

/// Loads a script that has the tracks `Low` and `High` for the corners of a target's box.
fn corners_of(target: &str, scene: &str) -> Loaded {
    let script = format!("FRAMES:1\nEXPR:Low:min_extent({target})\nEXPR:High:max_extent({target})");
    Folder::new(&script, scene).load()
}

#[track_caller]
fn assert_box(loaded: &Loaded, low: [f64; 3], high: [f64; 3]) {
    let tolerance = 0.01 * (DVec3::from(high) - DVec3::from(low)).max_element();
    assert_near(loaded.point("Low", 1), low, tolerance);
    assert_near(loaded.point("High", 1), high, tolerance);
}

#[test]
#[ignore = "needs povray"]
fn bounds_are_tight_where_povrays_own_are_loose() {
    let scene = "#version 3.7; global_settings { assumed_gamma 1 }
#declare Ball = sphere { 0, 1 pigment { rgbt 1 } rotate 45 translate <5, 1, 0> no_image }
#declare Lamp = union { light_source { 100, 1 } cylinder { 0, 2 * y, 0.1 } rotate -90 * z translate 4000 * x }
#declare Wire = union { sphere { 0, 1 } cylinder { 0, 9 * y, 0.005 } rotate 45 * y }
#declare Sheet = mesh { triangle { 0, x, z } rotate 45 * y }
#declare Crate = box { 0, 1 }
#declare Crate = object { Crate scale <1, 2, 3> }
object { Crate translate 7 }";
    let mut script =
        String::from("FRAMES:1\nMOVE:Crate:translate=50 * y\nCONST:Placed:center(@8)\n");
    for name in ["Ball", "Lamp", "Wire", "Sheet", "Crate"] {
        script +=
            &format!("EXPR:Low{name}:min_extent({name})\nEXPR:High{name}:max_extent({name})\n");
    }
    let loaded = Folder::new(&script, scene).load();

    let half = 0.5_f64.sqrt();
    for (name, low, high) in [
        ("Ball", dvec3(4.0, 0.0, -1.0), dvec3(6.0, 2.0, 1.0)),
        ("Lamp", dvec3(4000.0, -0.1, -0.1), dvec3(4002.0, 0.1, 0.1)),
        ("Wire", DVec3::NEG_ONE, dvec3(1.0, 9.0, 1.0)),
        ("Sheet", dvec3(0.0, 0.0, -half), dvec3(half, 0.0, half)),
    ] {
        let tolerance = 0.01 * (high - low).max_element();
        assert_near(loaded.point(&format!("Low{name}"), 1), low, tolerance);
        assert_near(loaded.point(&format!("High{name}"), 1), high, tolerance);
    }
    assert_eq!(loaded.point("HighCrate", 1), dvec3(1.0, 2.0, 3.0));
    assert_eq!(loaded.point("Placed", 1), dvec3(7.5, 8.0, 8.5));
}

#[test]
#[ignore = "needs povray"]
fn a_sliver_of_a_huge_object_and_a_solid_of_planes_are_found() {
    let cap = "#declare Cap = difference { sphere { 0, 50 } box { -60, <60, 48, 60> } }";
    assert_box(&corners_of("Cap", cap), [-14.0, 48.0, -14.0], [14.0, 50.0, 14.0]);

    let corner = "intersection { plane { -x, 0 } plane { -y, 0 } plane { -z, 0 }
        plane { 1, 1 / sqrt(3) } rotate 45 * y rotate -45 * y translate 20 * x }";
    assert_box(&corners_of("@1", corner), [20.0, 0.0, 0.0], [21.0, 1.0, 1.0]);
    assert_box(&corners_of("subject", corner), [20.0, 0.0, 0.0], [21.0, 1.0, 1.0]);
}

#[test]
#[ignore = "needs povray"]
fn the_subject_has_no_floor_sky_or_lamp_wherever_those_are_written() {
    let folder = Folder::new(
        "FRAMES:1\nEXPR:Low:min_extent(subject)\nEXPR:High:max_extent(subject)",
        format!(
            "#version 3.7;{CAMERA}#include \"set.inc\"
#declare Bulb = light_source {{ 20, 1 looks_like {{ sphere {{ 0, 1 }} }} }}
#declare Unplaced = union {{ Studio() box {{ 30, 31 }} }}
#declare World = union {{ plane {{ z, 40 }} object {{ Bulb }} sphere {{ -3 * x, 1 }} }}
Studio()object {{ World }}object {{ Bulb }}
#for (I, 0, 3) box {{ 0, 1 translate I * x }} #end"
        ),
    );
    folder.write(
        "set.inc",
        "global_settings { assumed_gamma 1 } fog { distance 1 rgb 1 } sky_sphere { pigment { rgb 1 } }
sphere { 0, 5000 hollow pigment { srgb 0.5 } } box { <-80, -2, -80>, <80, -1, 80> }
#macro Studio() plane { y, -5 } light_source { -50, 1 } cone { 0, 0.5, 3 * y, 0.2 } #end",
    );
    assert_box(&folder.load(), [-4.0, -1.0, -1.0], [4.0, 3.0, 1.0]);
}

#[test]
#[ignore = "needs povray"]
fn a_floor_is_found_among_thousands_of_atoms_and_in_a_scene_from_before_macros() {
    let mut scene = format!("#version 3.0\n{CAMERA}");
    for atom in 0..3000 {
        scene += &format!("sphere {{ <{}, {}, 0>, 0.5 }}", atom % 5, atom % 3);
        if atom == 1500 {
            scene += "box { <-90, -2, -90>, <90, -1, 90> }";
        }
    }
    assert_box(&corners_of("subject", &scene), [-0.5; 3], [4.5, 2.5, 0.5]);
}

#[test]
#[ignore = "needs povray"]
fn the_ground_is_the_top_of_any_shape() {
    let scene = "#declare Hill = sphere { 0, 4 }
#declare Slope = plane { <-0.1, 1, 0>, 0 }
#declare Stairs = union { #for (I, 0, 9) box { <I, 0, -1>, <I + 1, (I + 1) / 5, 1> } #end }
#declare Field = height_field { function 200, 200 { x * x } scale <10, 2, 10> }";
    let script =
        "FRAMES:3\nEXPR:A:ground(Hill, <frame, -9, 1>)\nEXPR:B:ground(Slope, 100 * frame * x)
EXPR:C:ground(Stairs, <1.97 + frame / 50, 9, 0>)\nKEYS:D:1=ground(Field, <5, 0, 1>)";
    let loaded = Folder::new(script, scene).load();
    for frame in [1.0_f64, 1.5, 3.0] {
        assert_near(loaded.point("A", frame), [frame, (15.0 - frame * frame).sqrt(), 1.0], 1e-4);
        assert_near(loaded.point("B", frame), [100.0 * frame, 10.0 * frame, 0.0], 1e-4);
    }
    assert_eq!(loaded.series("C.y"), [0.4, 0.6, 0.6]);
    assert_near(loaded.point("D", 1), [5.0, 0.5, 1.0], 1e-3);
}

#[test]
#[ignore = "needs povray"]
fn an_object_may_stand_on_another_that_is_measured_but_not_on_itself() {
    let scene = "#declare Desk = box { 0, 2 } #declare Vase = box { 0, 1 translate Top * y }";
    let folder =
        Folder::new("FRAMES:1\nEXPR:Top:max_extent(Desk).y\nEXPR:Rim:max_extent(Vase).y", scene);
    assert_eq!(folder.load().number("Rim", 1), 3.0);
    folder.script("FRAMES:1\nEXPR:Top:max_extent(Vase).y");
    folder.kf("values Script.kfs").fails("depends on its own measurement");
}

#[test]
#[ignore = "needs povray"]
fn what_cannot_be_measured_is_named_with_the_cause() {
    let scene = "#declare Floor = plane { y, 0 } #declare Sun = light_source { 9, 1 }
#declare Mat = box { 0, 1 } #if (0) #declare Ghost = box { 0, 1 } #end object { Floor } object { Sun }";
    let folder = Folder::new("", scene);
    for (expression, message) in [
        ("center(Floor)", "cannot measure `Floor`, because it goes on for ever"),
        ("center(Sun)", "cannot measure `Sun`, because it is a light"),
        ("center(Ghost)", "cannot measure `Ghost`, because it is never made"),
        ("center(subject)", "the scene has no subject: all of its objects go on for ever"),
        ("ground(Mat, frame * x / 1.5)", "`A` is not finite at frames 2-3"),
    ] {
        folder.script(&format!("FRAMES:3\nEXPR:A:{expression}"));
        folder.kf("values Script.kfs").fails(message).says("Script.kfs:3:");
    }

    folder.write("scene.pov", "#declare Mat = box {\n0, Nothing }");
    folder.kf("values Script.kfs").fails("POV-Ray failed while kf measured").says("scene.pov:2:");
}

#[test]
#[ignore = "needs povray"]
fn only_an_edit_to_what_was_measured_measures_again() {
    let script =
        "FRAMES:4\nMOVE:Cart:translate=ground(Hill, time * x) + max_extent(Cart)\nEXPR:Glow:1";
    let scene = "#include \"hill.inc\"\n#declare Cart = box { 0, 1 }\nsphere { 0, Glow }";
    let folder = Folder::new(script, scene);
    folder.write("hill.inc", "#declare Hill = sphere { 0, 9 }");
    folder.kf("Script.kfs --shard 1/2").clean();
    folder.kf("Script.kfs apart --shard 2/2").clean();
    folder.kf_without_povray("Script.kfs").clean();
    assert_eq!(folder.read("out/scene_0002.pov"), folder.read("apart/scene_0002.pov"));

    let edited = script.replace("Glow:1", "Glow:2\nCAMERA:orbit=5").replace("time", "2 * time");
    folder.script(&edited).write("scene.pov", format!("{scene} cone {{ 0, 1, y, 0 }}"));
    folder.kf_without_povray("Script.kfs --fps 12").clean();
    folder.kf_without_povray("values Script.kfs").clean();
    folder.kf_without_povray("plot Script.kfs").ok();

    folder.write("hill.inc", "#declare Hill = sphere { 0, 8 }");
    folder.kf_without_povray("Script.kfs").fails("needs POV-Ray to measure the scene");
}

#[test]
#[ignore = "needs povray"]
fn a_file_that_the_scene_reads_by_a_computed_name_is_watched_too() {
    let scene =
        "#declare N = 1; #fopen In concat(\"size\", str(N, 0, 0), \".txt\") read #read (In, Size)
#declare Cube = box { 0, Size }";
    let folder =
        Folder::new("FRAMES:1\nCAMERA:look_at=max_extent(Cube)\nEXPR:A:max_extent(Cube).x", scene);
    for size in ["2", "3"] {
        folder.write("size1.txt", size).kf("Script.kfs").ok();
        folder.kf_without_povray("values Script.kfs").ok().says(&format!("1,{size}"));
    }
}

#[test]
#[ignore = "needs povray"]
fn measuring_leaves_the_users_folder_as_it_was() {
    let folder = Folder::empty();
    let absolute = folder.path("log.txt").display().to_string().replace('\\', "/");
    let scene = format!(
        "#fopen F \"{absolute}\" append #write (F, \"more\") #fclose F
#macro Save(Name) #fopen F Name write #write (F, \"#declare Size = 3;\") #fclose F #end
Save(concat(\"made/\", \"size.inc\")) #include \"made/size.inc\"
global_settings {{ photons {{ count 99 save_file \"light.ph\" }} }}
{CAMERA} box {{ 0, Size }}"
    );
    folder.script("FRAMES:1\nEXPR:High:max_extent(subject)").write("scene.pov", scene);
    folder.write("log.txt", "mine").write("made/size.inc", "#declare Size = 1;");
    folder.write("povray.ini", "All_File=all.txt\nPre_Scene_Command=touch ran");
    let before = folder.list(".", "");

    assert_eq!(folder.load().point("High", 1), DVec3::splat(3.0));
    assert_eq!(folder.list(".", ""), before);
    assert_eq!(folder.read("log.txt"), "mine");
    assert_eq!(folder.read("made/size.inc"), "#declare Size = 1;");
}

#[test]
#[ignore = "needs povray"]
fn each_shot_measures_its_own_scene_and_a_model_is_an_object() {
    let folder = crate::meshes::showing(
        "m.ply:height=2\nFRAMES:1\nEXPR:Tall:max_extent(M).y - min_extent(M).y",
    );
    folder.write("m.ply", crate::meshes::PLY);
    assert!((folder.load().number("Tall", 1) - 2.0).abs() < 0.02);

    folder.write("scene.pov", "#declare Cube = box { 0, 4 } // Top");
    folder.write("shot.kfs", "SOURCE:scene.pov\nFRAMES:1\nEXPR:Top:max_extent(Cube).y");
    folder.write("film.kfs", "SHOT:shot.kfs").kf("film.kfs").ok();
    assert!(folder.read("out/shot/scene_0001.pov").ends_with("// 4"));
    folder.write("film.kfs", "SHOT:shot.kfs\nEXPR:A:center(Cube)");
    folder.kf("film.kfs").fails("a film has no scene of its own to measure");
}

#[test]
fn a_script_that_measures_says_that_it_needs_povray_and_no_other_does() {
    let folder =
        Folder::new("FRAMES:2\nEXPR:Top:max_extent(Chair).y", "#declare Chair = box { 0, Top }");
    folder
        .kf_without_povray("Script.kfs")
        .fails("kf needs POV-Ray to measure the scene, and povray is not on PATH")
        .says("Script.kfs:3:21");
    assert_eq!(folder.list(".", ""), ["Script.kfs", "scene.pov"]);

    folder.script("FRAMES:2\nEXPR:Top:max_extent(Chiar).y");
    folder.kf_without_povray("check Script.kfs").fails("did you mean `Chair`?").says("1 error");
}

#[test]
fn a_scripts_own_names_hide_the_measuring_functions() {
    let script = "FRAMES:3\nKEYS:center:1=10:3=30\nKEYS:ground:1=5\nMARK:grab:3
EXPR:A:center(frame) + center(grab) + center(frame - 1) + ground(frame)";
    assert_eq!(crate::support::load(script).number("A", 2), 20.0 + 30.0 + 10.0 + 5.0);
}

#[test]
fn a_call_of_the_wrong_shape_is_shown_the_right_one() {
    let folder = Folder::new("", "#declare Hill = box { 0, 1 }");
    for (expression, message) in [
        ("center(1 + 2)", "`center` takes `subject`, or one object"),
        ("min_extent(Hill, x)", "`min_extent` takes `subject`, or one object"),
        ("ground(Hill)", "`ground` takes an object of the scene, and a point"),
        ("ground(subject, x)", "`subject` has no ground"),
        ("ground(Hill, 1)", "`ground` takes a point, not a number"),
        ("center(@0)", "Script.kfs:3:16"),
    ] {
        folder.script(&format!("FRAMES:1\nEXPR:A:{expression}"));
        folder.kf_without_povray("values Script.kfs").fails(message);
    }
}

#[test]
#[ignore = "needs povray"]
fn an_object_may_open_in_two_ways_lie_far_out_or_depend_on_the_images_shape() {
    let either = "#if (0) merge { #else union { #end box { 0, 1 } box { 1, 2 } }";
    assert_box(&corners_of("subject", either), [0.0; 3], [2.0; 3]);

    let far = "box { 0, <2.5, 2.5, 0.25> translate 1e6 * x }";
    assert_box(&corners_of("@1", far), [1e6, 0.0, 0.0], [1e6 + 2.5, 2.5, 0.25]);

    let by_aspect = "box { 0, 3 * image_width / image_height }";
    assert_box(&corners_of("subject", by_aspect), [0.0; 3], [4.0; 3]);
}

#[test]
#[ignore = "needs povray"]
fn a_missing_include_is_named() {
    let folder = Folder::new("FRAMES:1\nCAMERA:fit", "#include \"stage.inc\"\nbox { 0, 1 }");
    folder.kf("check Script.kfs").fails("Cannot open include file stage.inc");
}
