//! Motion blur.

use crate::film::decoded;
use crate::render::RENDER;
use crate::support::{Folder, Run, files_in, signal, wait_until, wall};

/// One unit is one pixel of a 64x2 image. The bar is 8 wide, and its left edge is at `Left`.
const BAR: &str = "#version 3.7; global_settings { assumed_gamma 1 }
camera { orthographic location <32, 0, -9> right x * 64 up y * 2 }
box { <0, -9, 0>, <8, 9, 1> translate x * (Left) pigment { rgb 1 } finish { emission 1 diffuse 0 ambient 0 } }";

fn linear(byte: u8) -> f64 {
    let share = f64::from(byte) / 255.0;
    if share <= 0.04045 { share / 12.92 } else { ((share + 0.055) / 1.055).powf(2.4) }
}

fn first_row(folder: &Folder, frame: u32) -> Vec<f64> {
    folder
        .pixels(&format!("out/scene_{frame:04}.png"))
        .iter()
        .step_by(3)
        .take(64)
        .map(|&byte| linear(byte))
        .collect()
}

/// The times that povray is given for one frame, as the scene's `Now` has them.
fn times(script: &str, options: &str) -> Vec<f64> {
    let folder = Folder::new(
        &format!("EXPR:Now:frame\n{script}"),
        "#debug concat(\"=\", str(Now, 0, 5), \"\\n\") #declare Seen = Other;",
    );
    let run = folder.kf(&format!("{RENDER} --verbose {options}")).ok();
    let mut times: Vec<f64> =
        run.out.lines().filter_map(|line| line.strip_prefix('=')?.parse().ok()).collect();
    times.sort_by(f64::total_cmp);
    times
}

#[test]
#[ignore = "needs povray"]
fn a_moving_bar_gives_the_analytic_ramp_and_keeps_its_light() {
    // It moves 32 pixels a frame, so 16 while the shutter is open: from 20 to 36.
    let by_clock = ("FRAMES:3\nBLUR:samples=8", BAR.replace("Left", "-4 + 64 * clock"));
    for (script, scene) in
        [("FRAMES:3\nBLUR:shutter=0.5\nKEYS:Left:1=-4:linear:3=60", BAR.to_owned()), by_clock]
    {
        let folder = Folder::new(script, scene);
        folder.kf("render Script.kfs --size 64x2 --frames 2").clean();
        let row = first_row(&folder, 2);
        for (column, found) in row.iter().enumerate() {
            let centre = column as f64 + 0.5;
            let covered = (centre.min(36.0) - (centre - 8.0).max(20.0)).max(0.0) / 16.0;
            assert!((found - covered).abs() <= 1.0 / 8.0, "column {column}: {found} for {covered}");
        }
        assert!((row.iter().sum::<f64>() / 8.0 - 1.0).abs() < 0.01);
        for sharp in ["--blur 1", "--draft"] {
            folder.kf(&format!("render Script.kfs --size 64x2 --frames 2 {sharp}")).clean();
            assert_eq!(first_row(&folder, 2)[28..36], [1.0; 8]);
        }
    }
}

#[test]
#[ignore = "needs povray"]
fn moments_take_fewer_rays_at_an_edge_unless_the_depth_is_given() {
    // The bar covers 0.4 of column 8. POV-Ray averages a pixel's centre with its grid of rays.
    let folder = Folder::new("FRAMES:3", BAR.replace("Left", "0.4 + clock / 1000"));
    for (options, covered) in
        [("--blur 1", 3.0 / 10.0), ("--blur 4", 2.0 / 5.0), ("--blur 4 -- +R3", 3.0 / 10.0)]
    {
        folder.kf(&format!("render Script.kfs --size 64x2 --frames 2 {options}")).clean();
        let found = first_row(&folder, 2)[8];
        assert!((found - covered).abs() < 0.01, "{options}: {found}");
    }
}

#[test]
#[ignore = "needs povray"]
fn the_shutter_stops_at_every_kind_of_jump_and_at_the_ends() {
    let (whole, after, before) = ([4.75, 5.25], [5.125, 5.375], [4.625, 4.875]);
    for (other, options, expected) in [
        ("KEYS:Other:1=0:5=3:quad-in:9=0", "--frames 5", whole),
        ("KEYS:Other:1=0:linear:5=1:5=7:linear:9=0", "--frames 5", after),
        ("KEYS:Other:1=0:hold:5=1", "--frames 5", after),
        ("KEYS:Other:1=0:steps(2):9=1", "--frames 5", after),
        ("KEYS:Other:1=0:linear:5=1\nLOOP:Other:repeat", "--frames 5", after),
        ("EXPR:Other:frame + (frame > 5 ? 0.1 : 0)", "--frames 5", before),
        ("KEYS:Other:1=0:hold:5.3=1", "--frames 5", [4.7, 5.1]),
        ("CONST:Other:1", "--frames 1", [1.125, 1.375]),
        ("CONST:Other:1", "--frames 9", [8.625, 8.875]),
        ("CONST:Other:1", "--frames 3 --fps 12", [4.5, 5.5]),
    ] {
        assert_eq!(
            times(&format!("FRAMES:9\nBLUR:shutter=1:samples=2\n{other}"), options),
            expected,
            "{other}"
        );
    }
    assert_eq!(times("FRAMES:9\nCONST:Other:1", "--frames 5 --blur 2"), [4.875, 5.125]);
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn what_does_not_move_keeps_its_colour_in_every_format() {
    let moving = "box { 0, 0.1 translate <frame_number + clock, 0, -50> }";
    for (scene, options) in [
        (wall(moving, "rgb <0.1, 0.5, 0.9>"), ""),
        (wall(moving, "rgb <0.1, 0.5, 0.9>"), "-- File_Gamma=1.0"),
        (wall(moving, "rgbt <0.1, 0.5, 0.9, 0.5>"), "--alpha --depth 16"),
        (wall(moving, "rgb <0.1, 0.5, 0.9>").replace("gamma 1", "gamma 2.2"), ""),
        (
            wall(moving, "rgb <0.1, 0.5, 0.9>")
                .replace("3.7; global_settings { assumed_gamma 1 }", "3.6;"),
            "",
        ),
        (wall(moving, "rgbt <0.1, 0.5, 0.9, 0.5>"), "--alpha --image exr"),
    ] {
        let folder = Folder::new("FRAMES:3", scene);
        let image =
            format!("out/scene_0002.{}", if options.contains("exr") { "exr" } else { "png" });
        let [sharp, blurred] = [1, 3].map(|samples| {
            folder
                .kf(&format!("{RENDER} --frames 2 --blur {samples} {options}"))
                .ok()
                .says("1 rendered");
            (decoded(&folder, &image)[0][0], crate::video::probe(&folder, &image, "stream=pix_fmt"))
        });
        assert_eq!(sharp, blurred, "{options}");
    }
}

#[test]
#[ignore = "needs povray"]
fn a_blurred_edge_keeps_its_colour_and_loses_alpha() {
    let folder = Folder::new(
        "FRAMES:3\nBLUR:samples=8\nKEYS:Left:1=-4:linear:3=60",
        BAR.replace("rgb 1", "rgb x") + "background { rgbt <0, 1, 0, 1> }",
    );
    folder.kf("render Script.kfs --size 64x2 --frames 2 --alpha").clean();
    assert_eq!(folder.pixels("out/scene_0002.png")[4 * 32..][..4], [255, 0, 0, 128]);
}

#[test]
#[ignore = "needs povray"]
fn a_still_frame_costs_one_render_and_an_interrupt_keeps_the_finished_moments() {
    let folder = Folder::new("FRAMES:5\nBLUR:samples=4\nKEYS:Left:3=0:linear:5=9", BAR);
    // It hangs on its fourth render, once.
    folder.program("spy", "case $1 in --*) ;; *) echo >> calls; [ $(wc -l < calls) = 4 ] && exec sleep 60;; esac; exec povray \"$@\"");
    let render = |frames: &str| format!("{RENDER} --povray ./spy --jobs 1 --frames {frames}");
    let calls = || folder.read("calls").len();
    folder.kf(&render("1-2")).clean();
    assert_eq!(calls(), 1);
    folder.kf(&format!("{} --blur 1", render("1-2"))).clean().says("0 rendered");

    let running = folder.start(&render("4"));
    wait_until(|| calls() == 4);
    signal(running.id(), "INT");
    assert_eq!(Run::finish(running).code, Some(130));
    assert_eq!(folder.list("out/.kf/moments/scene_0004.png", "").len(), 2);
    folder.kf(&render("4")).clean();
    assert_eq!(calls(), 6);
    assert!(
        folder.list("out/.kf/moments", "").is_empty()
            && files_in(&folder.path("out"), "png").len() == 3
    );
}

#[test]
fn a_fault_between_frames_is_found_before_rendering() {
    let folder =
        Folder::new("FRAMES:5\nBLUR:samples=2\nEXPR:Left:sqrt(abs(frame - 3.125) - 0.01)", BAR);
    folder.kf("Script.kfs").clean();
    folder.kf("check Script.kfs").fails("not finite at frame 3");
    folder
        .script("FRAMES:5\nBLUR:shutter=180")
        .kf("check Script.kfs")
        .fails("0.5 is a 180-degree shutter");
    folder.script("FRAMES:5\nBLUR: maybe later\nBLUR").kf("check Script.kfs").clean();
}
