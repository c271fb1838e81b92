//! Real scenes: Debian's `povray-examples`, and kf's own.

use std::path::Path;
use std::process::Child;

use crate::support::{Folder, Run, files_in};

pub const EXAMPLES: &str = "/usr/share/doc/povray/examples";

/// A folder with a one-frame script of these tracks, whose scene stays where it is.
fn animating(scene: &Path, tracks: &str) -> Folder {
    let folder = Folder::empty();
    folder.write("Script.kfs", format!("SOURCE:{}\nFRAMES:1\n{tracks}", scene.display()));
    folder
}

fn first_frame(folder: &Folder) -> Vec<u8> {
    let mut frame = Vec::new();
    folder.load().0.write_frame(1, &mut frame).unwrap();
    frame
}

#[test]
#[ignore = "needs povray-examples"]
fn every_debian_scene_passes_through_unchanged() {
    let scenes = files_in(Path::new(EXAMPLES), "pov");
    assert!(scenes.len() > 300);
    for scene in scenes {
        let frame = first_frame(&animating(&scene, "KEYS:NamedNowhere:1=1"));
        assert!(frame == std::fs::read(&scene).unwrap(), "{}", scene.display());
    }
}

/// A KEYS line for each `#declare Name = literal;` that is the only declaration of its name.
fn keys_of_own_values(scene: &str) -> String {
    let without_blanks = scene.replace([' ', '\t'], "");
    let mut lines = String::new();
    for (name, value) in scene.lines().filter_map(name_and_value) {
        let declaration_count = without_blanks.matches(&format!("#declare{name}=")).count();
        if is_literal(value) && declaration_count == 1 && !name.contains('[') {
            lines += &format!("KEYS:{name}:1={value}\n");
        }
    }
    lines
}

fn name_and_value(declaration: &str) -> Option<(&str, &str)> {
    let (name, rest) = declaration.strip_prefix("#declare ")?.split_once('=')?;
    let (value, _) = rest.split_once(';')?;
    Some((name.trim(), value.trim()))
}

/// Whether a value is a number, or a vector of numbers.
fn is_literal(value: &str) -> bool {
    let components = value.strip_prefix('<').and_then(|rest| rest.strip_suffix('>'));
    components.unwrap_or(value).split(',').all(|number| number.trim().parse::<f64>().is_ok())
}

fn start_povray(folder: &Folder, name: &str, library: &Path) -> Child {
    let arguments = format!("{name}.pov -D +W40 +H30 +WT1 +L{}", library.display());
    folder.command("povray", &arguments).spawn().unwrap()
}

#[test]
#[ignore = "needs povray and povray-examples"]
fn driving_declarations_with_their_own_values_keeps_the_pixels() {
    let mut compared = 0;
    for scene in files_in(Path::new(EXAMPLES), "pov") {
        let original = std::fs::read(&scene).unwrap();
        let text = String::from_utf8_lossy(&original);
        let folder = animating(&scene, &keys_of_own_values(&text));
        let frame = first_frame(&folder);
        let slow_words = ["radiosity", "photons", "isosurface", "media", "#fopen"];
        let is_slow = slow_words.iter().any(|word| text.contains(word));
        if frame == original || is_slow || compared == 16 {
            continue;
        }

        folder.write("before.pov", &original).write("after.pov", frame);
        let library = scene.parent().unwrap();
        let before = start_povray(&folder, "before", library);
        let after = start_povray(&folder, "after", library);
        let before = Run::finish(before);
        let after = Run::finish(after);

        // Some of these scenes do not render as they come.
        if before.code == Some(0) {
            assert_eq!(after.code, Some(0), "{}", scene.display());
            assert!(
                folder.pixels("before.png") == folder.pixels("after.png"),
                "{}",
                scene.display()
            );
            compared += 1;
        }
    }
    assert_eq!(compared, 16);
}

#[test]
#[ignore = "needs povray"]
fn every_example_renders_and_moves_without_a_warning() {
    for name in [
        "classic",
        "bounce",
        "flythrough",
        "caterpillar",
        "robot",
        "reach",
        "walk",
        "mocap",
        "turntable",
        "probe",
        "cup",
        "scout",
        "dominoes",
        "flag",
        "speaker",
    ] {
        let folder = Folder::empty();
        folder.kf(&format!("init . --example {name}")).clean();
        folder.kf("render Script.kfs --frames 1,7 --size 64x48 --name 'f#.pov'").clean();
        let images: Vec<_> = folder
            .list("out", ".png")
            .iter()
            .map(|image| folder.pixels(&format!("out/{image}")))
            .collect();
        assert!(images[0] != images[1], "{name}");
    }
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn the_film_example_makes_a_video_with_sound() {
    let folder = Folder::empty();
    folder.kf("init --example film").clean();
    folder.kf("render Script.kfs --fps 4 --size 64x48 -o film.mp4").clean();
    assert_eq!(
        crate::video::probe(&folder, "film.mp4", "stream=codec_name,duration"),
        "h264,8.250000\naac,8.250000"
    );
}
