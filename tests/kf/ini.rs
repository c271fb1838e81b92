//! An INI file as the SOURCE, or in place of a script.

use std::path::Path;

use rayon::prelude::*;

use crate::scenes::EXAMPLES;
use crate::support::{BLUE, Folder, RED, files_in, wall};

fn steps() -> Folder {
    let folder = Folder::new(
        "FRAMES:2",
        wall("#include concat(\"step\", str(frame_number, 0, 0), \".inc\")", "rgb C"),
    );
    folder.write("lib/step0.inc", "#declare C = x;").write("lib/step1.inc", "#declare C = z;");
    folder.write(
        "scene.ini",
        "Input_File_Name=scene.pov\nInitial_Frame=0\nFinal_Frame=1\n+W3 +H2 +Llib",
    );
    folder
}

#[test]
#[ignore = "needs povray"]
fn frame_numbers_follow_the_ini_file_however_it_is_given() {
    let folder = steps();
    folder.kf("render Script.kfs -- scene.ini").clean();
    assert_eq!([folder.colour(1), folder.colour(2)], [RED, BLUE]);

    let folder = steps();
    folder.kf("render scene.ini").clean();
    assert_eq!([folder.colour(0), folder.colour(1)], [RED, BLUE]);
    assert_eq!(folder.pixels("out/scene_0000.png").len(), 3 * 2 * 3);
    folder.kf("render scene.ini").says("0 rendered");

    folder
        .write("Script.kfs", "SOURCE:scene.ini\nFILENUMBER:7\nFRAMES:1")
        .kf("render Script.kfs --size 1x1")
        .clean();
    assert_eq!(folder.pixels("out/scene_0007.png"), RED);
}

#[test]
#[ignore = "needs povray"]
fn its_shell_commands_are_not_run() {
    let folder = steps();
    folder
        .write("scene.ini", folder.read("scene.ini") + "\nPre_Scene_Command=touch ran\n[Big]\n+W5");
    folder.kf("render scene.ini[Big]").ok().says("are not run");
    assert!(!folder.path("ran").exists());
    assert_eq!(folder.pixels("out/scene_0000.png").len(), 5 * 2 * 3);
}

#[test]
fn a_subset_past_the_end_draws_a_warning() {
    let folder = Folder::new("", "");
    folder.write("a.ini", "+Iscene.pov\nFinal_Frame=4\nSubset_Start_Frame=9");
    folder.kf("a.ini").says("subset holds no frames");
}

#[test]
#[ignore = "needs povray"]
fn a_still_is_not_the_first_frame_of_an_animation() {
    let folder = Folder::empty();
    folder.write("scene.pov", wall("", "rgb <1 - frame_number, 0, frame_number>"));
    folder.write("a.ini", "+Iscene.pov +W3 +H2");
    for (frames, colour) in [(1, RED), (2, BLUE)] {
        folder.write("Script.kfs", format!("SOURCE:a.ini\nFRAMES:{frames}"));
        folder.kf("render Script.kfs --frames 1").ok();
        assert_eq!(folder.colour(1), colour);
    }
}

#[test]
fn one_that_leads_nowhere_is_an_error() {
    let folder = Folder::empty();
    folder.write("a.ini", "Width=3").kf("a.ini").fails("names no scene");
    folder.write("a.ini", "+Igone.pov").kf("a.ini").fails("cannot find `gone.pov`");
}

#[test]
#[ignore = "needs povray and povray-examples"]
fn every_debian_animation_matches_povrays_own_loop() {
    let compare = |ini: &std::path::PathBuf| {
        let (folder, name) =
            (Folder::copy_of(ini.parent().unwrap(), 1), ini.file_name().unwrap().to_str().unwrap());
        if name == "reflection.ini" {
            // As shipped, it names a scene that is not there.
            folder.kf(name).fails("cannot find `reflect.pov`");
            folder.write("reflect.pov", folder.bytes("reflection.pov"));
        }
        folder.kf(name).ok();
        let frames = folder.list("out", ".pov");
        let sampled = [0, frames.len() / 3, frames.len() - 1];
        let list = sampled.map(|index| (index + 1).to_string()).join(",");
        folder.kf(&format!("render {name} --size 32x24 --frames {list}")).ok();
        for frame in sampled.map(|index| frames[index].trim_end_matches(".pov")) {
            let number: u32 = frame.rsplit('_').next().unwrap().parse().unwrap();
            let options =
                format!("{name} +W32 +H24 -D -J +FN +WT1 +SF{number} +EF{number} +Oloop{number}/");
            folder.write(&format!("loop{number}/keep"), "").run("povray", &options).ok();
            let image =
                format!("loop{number}/{}", folder.list(&format!("loop{number}"), ".png")[0]);
            assert!(
                folder.pixels(&image) == folder.pixels(&format!("out/{frame}.png")),
                "{name}, frame {number}"
            );
        }
    };
    let all = files_in(&Path::new(EXAMPLES).join("animations"), "ini");
    assert_eq!(all.len(), 17);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(6).build().unwrap();
    pool.install(|| all.par_iter().with_max_len(1).for_each(compare));
}

#[test]
#[ignore = "needs povray"]
fn each_section_of_an_ini_file_has_its_own_images() {
    let folder = Folder::empty();
    folder.write("scene.pov", wall("", "rgb <1 - Blue, 0, Blue>"));
    folder
        .write("a.ini", "Input_File_Name=scene.pov\n[Red]\nDeclare=Blue=0\n[Blue]\nDeclare=Blue=1");
    folder.kf("render a.ini[Red] --size 8x6").clean();
    let explained = folder.kf("render a.ini[Blue] --size 8x6 --explain").clean();
    explained.says("the INI file's section changed");
    assert_eq!(folder.colour(1), crate::support::BLUE);

    folder.write("film.kfs", "SHOT:a.ini[Red]\nSHOT:a.ini[Blue]");
    folder.kf("render film.kfs film --size 8x6").clean().says("2 rendered");
}

#[test]
fn a_bracket_in_the_name_of_an_ini_file_starts_no_section() {
    let folder = Folder::empty();
    folder.write("run[1]/scene.pov", "");
    folder.write("run[1]/take[2].ini", "+Iscene.pov +KFF2\n[Long]\n+Iscene.pov +KFF3");
    folder.kf("check 'run[1]/take[2].ini'").clean().says("2 frames");
    folder.kf("check 'run[1]/take[2].ini[Long]'").clean().says("3 frames");
}
