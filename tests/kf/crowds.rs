//! Crowds: figures that share a few poses.

use crate::support::{Folder, assert_near, files_in, in_repository, shared};

const SCENE: &str = "#version 3.7; global_settings { assumed_gamma 1 } background { rgb 0.5 }
camera { location <1.5, 2, -5> look_at <1.5, 1, 0> } light_source { <-5, 9, -9> rgb 1 }\n";

/// Four figures of different heights, which are three frames apart in their loop.
fn crowd(model: &str, clip: &str, options: &str) -> Folder {
    let script = format!(
        "FRAMES:12
FOR:i=0..3:MODEL:M[i]:{model}:height=1.5 + i / 10{options}
FOR:i=0..3:EXPR:M[i].translate:x * i
FOR:i=0..3:EXPR:M[i].rotate:y * 40 * i
FOR:i=0..3:PLAY:M[i]:{clip}:loop:to=1s:at=1 - 3 * i"
    );
    Folder::new(&script, SCENE)
}

fn scouts(options: &str) -> Folder {
    crowd(&in_repository("examples/scout/scout.gltf").display().to_string(), "Walk", options)
}

fn meshes_written(folder: &Folder) -> usize {
    let files = files_in(&folder.path("out"), "inc");
    files
        .iter()
        .filter(|file| std::fs::read_to_string(file).unwrap().contains("vertex_vectors"))
        .count()
}

#[test]
fn a_crowd_writes_each_of_its_poses_once() {
    let sharing = scouts(":poses=8");
    let separate = scouts("");
    sharing.kf("Script.kfs").clean();
    separate.kf("Script.kfs").clean();
    assert_eq!([meshes_written(&sharing), meshes_written(&separate)], [8, 48]);
}

#[test]
fn a_figures_bones_have_the_nearest_of_its_poses() {
    let sharing = scouts(":poses=8").load();
    let separate = scouts("").load();
    for (frame, nearest) in [(4, 4), (5, 4), (6, 7)] {
        let [own, exact] = [(&sharing, frame), (&separate, nearest)].map(|(animation, at)| {
            animation.point("M[0].LeftFoot.head", at) - animation.point("M[0].position", at)
        });
        assert_near(own, exact, 1e-6);
    }
}

#[test]
fn a_figure_that_cannot_share_says_why() {
    let folder = scouts(":poses=8");
    folder.write("Script.kfs", folder.read("Script.kfs") + "\nLOOK:M[1]:target=<0, 0, -9>");
    folder
        .kf("check Script.kfs")
        .ok()
        .says("this figure shares no poses, because a track, IK, AIM, LOOK");
}

#[test]
#[ignore = "needs povray and the shared models"]
fn on_a_sampled_frame_a_crowd_looks_as_separate_figures_do() {
    let scout = in_repository("examples/scout/scout.gltf").display().to_string();
    let knight = shared("models/knight.glb").display().to_string();
    for (model, clip, tint) in
        [(&scout, "Walk", ""), (&knight, "Walking_A", ":tint=<1, 1 - i / 4, 0.5>")]
    {
        let [sharing, separate] = [":poses=8", ""].map(|poses| {
            let folder = crowd(model, clip, &format!("{tint}{poses}"));
            folder.kf("render Script.kfs --frames 4 --size 160x120 --draft").ok();
            folder.pixels("out/scene_0004.png")
        });
        let differing = sharing.iter().zip(&separate).filter(|(a, b)| a.abs_diff(**b) > 2).count();
        let drawn = separate.iter().filter(|&&level| level != separate[0]).count();
        assert!(differing < 30 && drawn > 3000, "{clip}: {differing} of {drawn} samples differ");
    }
}
