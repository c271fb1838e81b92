//! GRADE, read back from finished videos.

use crate::film::{FILM, decoded, flat_shots, reds};
use crate::support::{Folder, wall};

/// The byte that stands for an amount of light, by IEC 61966-2-1.
fn srgb(light: f64) -> u8 {
    (255.0 * (1.055 * light.powf(1.0 / 2.4) - 0.055)).round() as u8
}

#[track_caller]
fn assert_lights(found: &[u8], lights: &[f64]) {
    let expected: Vec<u8> = lights.iter().map(|&light| srgb(light)).collect();
    let is_near =
        found.iter().zip(&expected).all(|(found, expected)| found.abs_diff(*expected) <= 1);
    assert!(is_near && found.len() == lights.len(), "{found:?} is not {expected:?}");
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn one_stop_doubles_a_grey_and_renders_nothing_again() {
    let folder = Folder::new("FRAMES:3", wall("", "rgb 0.18"));
    folder.kf("render Script.kfs --size 8x8 -o a.apng").clean();
    folder.script("FRAMES:3\nKEYS:Iris:1=-1:linear:3=1\nGRADE:exposure=Iris");
    folder.kf("render Script.kfs --size 8x8 -o a.apng --sheet a.png").clean().says("0 rendered");
    assert_lights(&reds(&folder, "a.apng"), &[0.09, 0.18, 0.36]);
    assert!(folder.pixels("a.png").iter().any(|&byte| byte.abs_diff(srgb(0.36)) <= 1));
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_films_grade_follows_its_shots_and_lies_beneath_their_titles() {
    let folder = flat_shots("SHOT:own.kfs:to=3\nSHOT:white.kfs:to=2\nGRADE:exposure=-2");
    folder.write("own.kfs", "INCLUDE:white.kfs\nGRADE:exposure=frame - 1\nTITLE:\"█\":size=0.5");
    folder.kf(&format!("{FILM} -o a.apng")).clean();
    assert_lights(&reds(&folder, "a.apng"), &[0.25, 0.5, 0.25]);
    assert_eq!(decoded(&folder, "a.apng")[0][12 * 32 + 16], [255; 4]);
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn an_exrs_light_beyond_white_is_there_to_grade() {
    let folder = Folder::new("FRAMES:1\nGRADE:exposure=-3", wall("", "rgb 4"));
    for (kind, light) in [("exr", 0.5), ("png", 0.125)] {
        folder.kf(&format!("render Script.kfs --size 8x8 --image {kind} -o a.apng")).clean();
        assert_lights(&reds(&folder, "a.apng"), &[light]);
    }
}

#[test]
fn a_note_stays_a_note_and_a_faulty_grade_is_an_error() {
    let folder = Folder::new("FRAMES:2\nGRADE: ask about warmer colours\nGRADE:", "");
    assert!(!folder.kf("check Script.kfs").ok().err.contains("error:"));
    for (lines, message) in [
        ("GRADE:glow=1\nGRADE:glow=2", "only one GRADE"),
        ("GRADE:tone=warm", "`linear` or `filmic`"),
        ("GRADE:glow=x", "a number"),
        ("GRADE:exposure=1 / (frame - 1)", "GRADE:exposure"),
    ] {
        folder.script(&format!("FRAMES:2\n{lines}")).kf("check Script.kfs").fails(message);
    }
}
