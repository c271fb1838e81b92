//! Real scenes: Debian's `povray-examples`, and kf's own.

use std::path::Path;

use crate::support::{Folder, Run, files_in};

pub const EXAMPLES: &str = "/usr/share/doc/povray/examples";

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
fn own_values(text: &str) -> Vec<String> {
    let declarations =
        || text.lines().filter_map(|line| line.strip_prefix("#declare ")?.split_once('='));
    let track = |(name, rest): (&str, &str)| {
        let (name, value) = (name.trim(), rest.split_once(';')?.0.trim());
        let parts = value.strip_prefix('<').and_then(|it| it.strip_suffix('>')).unwrap_or(value);
        let is_literal = parts.split(',').all(|part| part.trim().parse::<f64>().is_ok());
        let times = text.replace([' ', '\t'], "").matches(&format!("#declare{name}=")).count();
        (is_literal && times == 1 && !name.contains('['))
            .then(|| format!("KEYS:{name}:1={value}\n"))
    };
    declarations().filter_map(track).collect()
}

#[test]
#[ignore = "needs povray and povray-examples"]
fn driving_declarations_with_their_own_values_keeps_the_pixels() {
    let mut compared = 0;
    for scene in files_in(Path::new(EXAMPLES), "pov") {
        let original = std::fs::read(&scene).unwrap();
        let text = String::from_utf8_lossy(&original);
        let tracks = own_values(&text);
        let folder = animating(&scene, &tracks.concat());
        let frame = first_frame(&folder);
        let is_slow = ["radiosity", "photons", "isosurface", "media", "#fopen"]
            .iter()
            .any(|it| text.contains(it));
        if frame == original || is_slow || compared == 16 {
            continue;
        }
        folder.write("before.pov", &original).write("after.pov", frame);
        let library = scene.parent().unwrap().display();
        let render = |name| {
            folder
                .command("povray", &format!("{name}.pov -D +W40 +H30 +WT1 +L{library}"))
                .spawn()
                .unwrap()
        };
        // Some of these scenes do not render as they come.
        if let [Some(0), after] =
            ["before", "after"].map(render).map(|child| Run::finish(child).code)
        {
            assert!(
                after == Some(0) && folder.pixels("before.png") == folder.pixels("after.png"),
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
    ] {
        let folder = Folder::empty();
        folder.kf(&format!("init . --example {name}")).clean();
        folder.kf("render Script.kfs --frames 1,7 --size 64x48 --name 'f#.pov'").clean();
        let images: Vec<_> = folder
            .list("out", ".png")
            .iter()
            .map(|it| folder.pixels(&format!("out/{it}")))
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
