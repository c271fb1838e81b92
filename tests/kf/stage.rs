//! The stage that stands in for a SOURCE.

use glam::DVec3;

use crate::meshes::{MTL, OBJ, showing, tetrahedron};
use crate::server::Preview;
use crate::support::Folder;

/// A folder with `part.stl`, and a script that shows it with no SOURCE.
fn staged(lines: &str, origin: DVec3, size: f64) -> Folder {
    let folder = Folder::empty();
    folder.write("part.stl", tetrahedron(origin, size));
    folder.write("Script.kfs", format!("MODEL:Part:part.stl\n{lines}"));
    folder
}

/// Whether a pixel shows the model, which is blue where the stage is grey.
fn is_model(pixel: &[u8]) -> bool {
    pixel[2] > pixel[0].saturating_add(12)
}

/// The pixels of an image's outermost rows and columns.
fn border(pixels: &[u8], width: usize) -> Vec<&[u8]> {
    let height = pixels.len() / 3 / width;
    let mut found = Vec::new();
    for (index, pixel) in pixels.chunks(3).enumerate() {
        if [0, width - 1].contains(&(index % width)) || [0, height - 1].contains(&(index / width)) {
            found.push(pixel);
        }
    }
    found
}

#[test]
fn frames_are_named_after_the_first_model() {
    let folder = staged("FRAMES:2\nMODEL:Other:more/other.v2.stl", DVec3::ZERO, 1.0);
    folder.write("more/other.v2.stl", tetrahedron(DVec3::X, 1.0));
    folder.kf("Script.kfs").clean();
    assert_eq!(folder.list("out", ".pov"), ["part_0001.pov", "part_0002.pov"]);

    folder.write("Script.kfs", "FRAMES:1\nMODEL:Other:more/other.v2.stl");
    folder.kf("Script.kfs again").clean();
    assert_eq!(folder.list("again", ".pov"), ["other.v2_0001.pov"]);
}

#[test]
fn a_scripts_names_do_not_replace_the_stages_words() {
    let folder = staged("FRAMES:1\nEXPR:angle:77\nCAMERA:orbit=angle", DVec3::ZERO, 1.0);
    folder.kf("Script.kfs").clean();
    assert!(folder.read("out/part_0001.pov").contains("angle 2 * degrees"));
}

#[test]
fn a_model_too_small_for_povray_gets_a_warning() {
    staged("FRAMES:1", DVec3::ZERO, 1e-4).kf("check Script.kfs").ok().says("3.7e-4 units across");
}

#[test]
#[ignore = "needs povray"]
fn the_picture_is_the_same_whatever_the_units_and_the_position() {
    let mut pictures = Vec::new();
    for (origin, size) in [(DVec3::ZERO, 0.04), (DVec3::new(850.0, -420.0, 130.0), 20.0)] {
        let folder = staged("FRAMES:1", origin, size);
        folder.kf("render Script.kfs --size 48x36").clean();
        pictures.push(folder.pixels("out/part_0001.png"));
    }
    let differences = pictures[0].iter().zip(&pictures[1]).map(|(a, b)| a.abs_diff(*b));
    assert!(differences.filter(|&difference| difference > 8).count() < 20);

    let backdrop = pictures[0][0];
    let shadow = pictures[0].chunks(3).filter(|pixel| !is_model(pixel) && pixel[0] < backdrop - 20);
    assert!(shadow.count() > 10);
}

#[test]
#[ignore = "needs povray"]
fn a_moving_model_is_whole_and_lit_from_every_side_at_any_aspect() {
    let script = "FRAMES:4\nCAMERA:orbit=90 * frame\nEXPR:Part.translate:<frame / 2, 0, 0>";
    let folder = staged(script, DVec3::ZERO, 1.0);
    for (width, height) in [(96, 32), (32, 72)] {
        folder.kf(&format!("render Script.kfs --size {width}x{height}")).clean();
        for frame in 1..=4 {
            let pixels = folder.pixels(&format!("out/part_{frame:04}.png"));
            let model: Vec<&[u8]> = pixels.chunks(3).filter(|pixel| is_model(pixel)).collect();
            assert!(model.len() > 30 && model.iter().all(|pixel| pixel[2] > 90), "{frame}");
            assert!(!border(&pixels, width).into_iter().any(is_model), "{frame}");
        }
    }
}

#[test]
#[ignore = "needs povray"]
fn a_level_view_has_no_horizon_and_the_floor_hides_nothing_from_below() {
    let folder = staged("FRAMES:2\nCAMERA:tilt=16 - 33 * frame:dolly=2", DVec3::ZERO, 1.0);
    folder.kf("render Script.kfs --size 48x36").clean();
    for name in ["out/part_0001.png", "out/part_0002.png"] {
        let pixels = folder.pixels(name);
        assert!(border(&pixels, 48).iter().all(|pixel| pixel[0].abs_diff(pixels[0]) <= 1));
        assert!(pixels.chunks(3).any(is_model));
    }
}

#[test]
#[ignore = "needs povray"]
fn alpha_leaves_out_the_floor_and_the_background_but_not_the_light() {
    let folder = staged("FRAMES:1", DVec3::ZERO, 1.0);
    folder.kf("render Script.kfs --size 48x36 -- -A").clean();
    let on_stage = folder.pixels("out/part_0001.png");
    folder.kf("render Script.kfs --size 48x36 --alpha -- -A").clean();
    let alone = folder.pixels("out/part_0001.png");

    assert!(on_stage.chunks(3).any(is_model));
    for (on_stage, alone) in on_stage.chunks(3).zip(alone.chunks(4)) {
        if is_model(on_stage) {
            assert_eq!(alone, [on_stage, &[255]].concat());
        } else {
            assert_eq!(alone[3], 0);
        }
    }
}

#[test]
#[ignore = "needs povray"]
fn a_film_blurs_and_reuses_a_shot_on_the_stage() {
    let folder = staged("FRAMES:2\nCAMERA:orbit=30 * frame\nBLUR:samples=2", DVec3::ZERO, 1.0);
    folder.write("film.kfs", "SHOT:Script.kfs");
    folder.kf("render film.kfs --size 32x24").clean().says("2 rendered");
    assert!(folder.pixels("out/Script/part_0002.png").chunks(3).any(is_model));

    folder.kf("render film.kfs --size 32x24").clean().says("0 rendered");
    folder.write("part.stl", tetrahedron(DVec3::X, 2.0));
    folder.kf("render film.kfs --size 32x24").clean().says("2 rendered");
}

#[test]
#[ignore = "needs povray"]
fn the_preview_shows_the_stage_and_follows_a_meshs_materials() {
    let folder = showing("m.obj");
    folder.write("m.obj", OBJ);
    let preview = Preview::start(&folder, "");
    preview.wait_for(|state| state["images"] == "f");
    let state = preview.json("/state/0");

    folder.write("m.mtl", MTL.replace("Kd 1 0.5 0", "Kd 0 1 0"));
    preview.wait_for(|newer| newer["revision"] != state["revision"] && newer["images"] == "f");
}
