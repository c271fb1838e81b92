//! `--turntable`, and the script that `kf init --from` writes.

use std::fs;

use crate::server::Preview;
use crate::support::{Folder, in_repository, shared};

const SCENE: &str = "#version 3.7; global_settings { assumed_gamma 1 }
camera { location <0, 2, -8> look_at 0 }
light_source { <5, 9, -9> rgb 1 }
box { <-2, 0, 0>, <1, 1, 1> pigment { rgb x } }
";

fn with_scene() -> Folder {
    let folder = Folder::empty();
    folder.write("scene.pov", SCENE);
    folder
}

#[test]
fn the_wrong_kind_of_file_is_told_what_to_do() {
    let folder = Folder::new("FRAMES:1", SCENE);
    folder.write("part.glb", "").write("notes.txt", "").write("size.ini", "Width=32");
    for (arguments, message) in [
        ("scene.pov", "`kf render FILE --turntable`"),
        ("check part.glb", "part.glb is a model, not a script"),
        ("Script.kfs --turntable", "Script.kfs is a script"),
        ("notes.txt --turntable", "cannot show notes.txt"),
        ("scena.pov --turntable", "did you mean `scene.pov`"),
        ("size.ini --turntable", "size.ini names no scene"),
        ("scene.pov --turntable 4s", "write `--turntable=4s`"),
    ] {
        folder.kf(arguments).fails(message);
    }
    for length in ["0", "2.5", "-1s", "fast", "4s\nFPS:1"] {
        assert_eq!(folder.kf(&format!("scene.pov '--turntable={length}'")).code, Some(2));
    }
    assert!(!folder.path("out").exists());
}

#[test]
#[ignore = "needs povray"]
fn the_length_is_in_frames_or_in_seconds_at_any_rate() {
    let folder = with_scene();
    for (options, frames) in [
        ("--turntable", "144 frames"),
        ("--turntable=0.5s", "12 frames"),
        ("--turntable=10 --fps 30", "10 frames"),
        ("--turntable=1s --fps 12.5", "13 frames"),
    ] {
        folder.kf(&format!("check scene.pov {options}")).clean().says(frames);
    }
}

#[test]
#[ignore = "needs povray"]
fn a_turn_closes_even_where_the_rate_rounds_its_length() {
    // 0.3 seconds at 12.5 frames a second round to 4 frames, which must then be quarter turns.
    let folder = with_scene();
    folder.kf("scene.pov rounded --turntable=0.3s --fps 12.5").clean();
    folder.kf("scene.pov whole --turntable=4").clean();
    let rounded = folder.read("rounded/scene_0004.pov").replace("rounded/", "whole/");
    assert_eq!(rounded, folder.read("whole/scene_0004.pov"));
    assert!(rounded.contains("270"), "{rounded}");
}

#[test]
#[ignore = "needs povray"]
fn a_file_name_stays_text() {
    let folder = Folder::empty();
    for name in
        ["a b: (c) # d.pov", "'a' // {b}.pov", "a\" # \"b.pov", "a\nFRAMES:9\n.pov", " é[1].pov"]
    {
        folder.write(name, SCENE);
        let name = shlex::try_quote(name).unwrap();
        folder.kf(&format!("check {name} --turntable=2")).clean().says("2 frames");
    }
}

#[test]
#[ignore = "needs povray"]
fn shards_and_the_cache_share_a_turntables_images() {
    let folder = with_scene();
    let render = "render scene.pov --turntable=4 --size 32x24";
    folder.kf(&format!("{render} --shard 1/2")).clean().says("2 rendered");
    folder.kf(&format!("{render} --frames 1-2")).clean().says("1 rendered, 1 reused");
    folder.kf(render).clean().says("1 rendered, 3 reused");
}

#[test]
#[ignore = "needs povray"]
fn an_ini_file_gives_its_size_and_paths_and_its_animation_plays_once() {
    let folder = Folder::empty();
    folder.write("parts/body.inc", SCENE).write("scene.pov", "#version 3.7; #include \"body.inc\"");
    folder.write("view.ini", "[Small]\n+Iscene.pov +Lparts +W20 +H10 +KFF3 +SF2");
    folder
        .kf("render 'view.ini[Small]' --turntable=3")
        .ok()
        .says("plays once during the turn")
        .says("3 rendered");
    assert_eq!(folder.pixels("out/scene_0001.png").len(), 20 * 10 * 3);
}

#[test]
#[ignore = "needs povray"]
fn blur_smears_a_turntable_over_a_transparent_background() {
    let folder = with_scene();
    let mut partly_covered = Vec::new();
    for blur in [1, 3] {
        let options = format!("--frames 2 --size 32x24 --alpha --blur {blur} -- -A");
        folder.kf(&format!("render scene.pov --turntable=4 {options}")).clean();
        let pixels = folder.pixels("out/scene_0002.png");
        assert_eq!(pixels[3], 0);
        partly_covered.push(pixels.chunks(4).filter(|pixel| (1..255).contains(&pixel[3])).count());
    }
    assert!(partly_covered[0] == 0 && partly_covered[1] > 20, "{partly_covered:?}");
}

#[test]
#[ignore = "needs povray"]
fn the_preview_follows_the_scene_and_has_no_script_to_edit() {
    let folder = with_scene();
    let preview = Preview::start_on("scene.pov", &folder, "--turntable=2");
    preview.wait_for(|state| state["images"] == "ff");
    let state = preview.json("/state/0");
    assert_eq!(state["writable"], false);
    assert!(state["messages"].to_string().contains("has no script to edit"), "{state}");

    folder.write("scene.pov", SCENE.replace("rgb x", "rgb z"));
    preview.wait_for(|newer| newer["revision"] != state["revision"] && newer["images"] == "ff");
    assert_eq!(folder.list("", ""), ["out", "scene.pov"]);
}

#[test]
#[ignore = "needs povray"]
fn init_writes_the_script_that_turntable_stands_for() {
    let folder = with_scene();
    folder.kf("init --from scene.pov").clean();
    folder.kf("scene.pov --turntable --frames 1,50").clean().says("2 written");
    folder.kf("Script.kfs --frames 1,50").clean().says("0 written, 2 unchanged");
}

#[test]
fn init_takes_a_model_and_refuses_what_it_cannot_turn() {
    let folder = Folder::new("", SCENE);
    folder.write("my scout.gltf", fs::read(in_repository("examples/scout/scout.gltf")).unwrap());
    folder.kf("init shot --from 'my scout.gltf'").clean();
    let script = folder.read("shot/Script.kfs");
    assert!(script.starts_with("MODEL:Model:\"../my scout.gltf\"\n"), "{script}");
    assert!(script.contains("// PLAY:Model:"), "{script}");

    folder.kf("init other --from Script.kfs").fails("is a script already");
    folder.write("a\nb.pov", SCENE).kf("init other --from 'a\nb.pov'").fails("cannot name");
    assert!(!folder.path("other").exists());
}

#[test]
#[ignore = "needs povray"]
fn the_far_side_is_lit_unless_the_lights_are_fixed() {
    // The ball is far from where the camera looks, and its one lamp is on the near side.
    let folder = Folder::empty();
    folder.write(
        "scene.pov",
        "camera { direction -z } light_source { 0, 1 }
        sphere { <3, 0, -40>, 1 pigment { rgb 1 } finish { ambient 0 diffuse 1 } }",
    );
    for (lights, is_lit) in [("", true), ("--lights fill", true), ("--lights fixed", false)] {
        folder.kf(&format!("render scene.pov --turntable=2 --frames 2 --size 9x9 {lights}")).ok();
        let middle = folder.pixels("out/scene_0002.png")[40 * 3];
        assert_eq!(middle > 40, is_lit, "{lights}: {middle}");
    }
}

/// The least and the greatest column and row of the pixels that are not clear.
fn covered_box(pixels: &[u8], width: usize) -> [[usize; 2]; 2] {
    let mut low = [usize::MAX; 2];
    let mut high = [0; 2];
    for (index, _) in pixels.chunks(4).enumerate().filter(|(_, pixel)| pixel[3] > 0) {
        for (axis, place) in [index % width, index / width].into_iter().enumerate() {
            low[axis] = low[axis].min(place);
            high[axis] = high[axis].max(place);
        }
    }
    [low, high]
}

#[test]
#[ignore = "needs povray and ../shared"]
fn real_exports_stay_in_view_and_fill_the_picture() {
    for name in [
        "ase/md_0.ini",
        "pymol/peptide.pov",
        "vtk/isosurface.pov",
        "jmol/dipeptide.pov",
        "meshes/bracket_binary.stl",
        "meshes/pebble_ascii.ply",
    ] {
        let folder = Folder::empty();
        let path = shared("exports").join(name);
        let path = shlex::try_quote(path.to_str().unwrap()).unwrap();
        folder.kf(&format!("render {path} out --turntable=6 --size 80x60 --alpha")).ok();

        let mut widest: f64 = 0.0;
        for image in folder.list("out", ".png") {
            let [low, high] = covered_box(&folder.pixels(&format!("out/{image}")), 80);
            assert!(low[0] > 0 && low[1] > 0 && high[0] < 79 && high[1] < 59, "{name}: {image}");
            widest = widest.max((high[0] - low[0]) as f64 / 80.0);
            widest = widest.max((high[1] - low[1]) as f64 / 60.0);
        }
        assert!(widest > 0.5, "{name}: {widest}");
    }
}

#[test]
#[ignore = "needs povray"]
fn a_wall_that_would_hide_the_subject_is_left_out_but_the_floor_stays() {
    for wall in ["box { <-15, 0, 3>, <15, 12, 3.1>", "plane { -z, -3"] {
        let folder = Folder::empty();
        let floor = "plane { y, 0 pigment { rgb y } }";
        folder.write("scene.pov", format!("{SCENE}{floor}\n{wall} pigment {{ rgb z }} }}"));
        folder
            .kf("render scene.pov --turntable=2 --size 9x9")
            .ok()
            .says("scene.pov:6")
            .says("leaves it out");
        let behind = folder.pixels("out/scene_0002.png");
        assert!(behind[40 * 3] > 100 && behind[76 * 3 + 1] > 100, "{wall}: {behind:?}");
    }
}

#[test]
#[ignore = "needs povray"]
fn a_scene_with_no_camera_is_seen_from_outside() {
    let folder = Folder::empty();
    folder.write("scene.pov", "#version 3.7; sphere { 0, 1 }");
    folder.kf("check scene.pov --turntable").clean();
}
