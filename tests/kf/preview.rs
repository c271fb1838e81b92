//! `kf preview`. The page itself is tested in `tests/browser`.

use std::process::Command;

use glam::DVec3;
use serde_json::json;

use crate::film::flat_shots;
use crate::render::{RENDER, sliding};
use crate::server::Preview;
use crate::sound::{clicked_frames, clicks};
use crate::support::{BALL, Folder, KF, Run, in_repository, wait_until, wall};

/// A povray that first appends the number of the frame that it starts on to the file `calls`.
const FRAME_SPY: &str =
    r#"for a; do case $a in +SF*) printf %s "${a#+SF}" >> calls;; esac; done; exec povray "$@""#;

#[test]
fn it_answers_only_its_own_routes_and_only_a_loopback_host() {
    let folder = Folder::new(&sliding(3), BALL);
    let preview = Preview::start(&folder, "--povray ./none");
    assert!(preview.address.starts_with("127.0.0.1:"));
    assert_eq!(preview.ask("GET /", "Host: localhost\r\n").0, 200);
    for route in [
        "/scene.pov",
        "/../Script.kfs",
        "/image/..%2f..%2fscene.pov",
        "/image/0",
        "/moment/0",
        "/moment/4",
    ] {
        assert!([400, 404].contains(&preview.request(&format!("GET {route}")).0), "{route}");
    }
    for headers in [
        "",
        "Host: other.example\r\n",
        "Host: localhost.other.example\r\n",
        "Host: localhost\r\nOrigin: http://other.example\r\n",
    ] {
        assert_eq!(preview.ask("GET /animation", headers).0, 403, "{headers}");
    }
    folder.kf("preview Missing.kfs --port 0").fails("cannot read the script");
}

#[test]
fn without_povray_it_follows_saves_and_keeps_the_last_good_animation() {
    let folder = Folder::new("MOTION:M:clip.bvh", "M.figure");
    let preview = Preview::start(&folder, "--povray ./none");
    let hips = || preview.json("/moment/1")["bones"][0][0][1].clone();
    preview.wait_for(|state| state["messages"].to_string().contains("cannot find `clip.bvh`"));

    folder.write("clip.bvh", crate::bvh::SWING);
    preview.wait_for(|state| {
        state["revision"] == 1 && state["messages"].to_string().contains("apt install povray")
    });
    assert_eq!(hips(), 10.0);
    folder.write("clip.new", crate::bvh::SWING.replace("0 10 0", "0 20 0"));
    std::fs::rename(folder.path("clip.new"), folder.path("clip.bvh")).unwrap();
    wait_until(|| hips() == 20.0);

    folder.script("MOTION:M:clip.bvh:sclae=2");
    preview
        .wait_for(|state| state["messages"].to_string().contains("2 | MOTION:M:clip.bvh:sclae=2"));
    assert_eq!(hips(), 20.0);
    folder.script("MOTION:M:clip.bvh:scale=2");
    preview.wait_for(|state| !state["messages"].to_string().contains("error"));
    assert_eq!(hips(), 40.0);
}

#[test]
#[ignore = "needs povray"]
fn it_renders_only_changed_frames_nearest_first_and_leaves_final_renders_alone() {
    let folder = Folder::new(
        "FRAMES:7\nKEYS:Slide:1=0:linear:4=1:linear:7=2",
        format!("{BALL}#include \"a.inc\""),
    );
    folder.write("a.inc", "").kf(RENDER).clean();
    let finished = folder.bytes("out/scene_0007.png");
    folder.program("spy", FRAME_SPY);
    let preview = Preview::start(&folder, "--povray ./spy --jobs 1");
    let settled = |revision: u32| {
        preview.wait_for(|state| state["revision"] == revision && state["images"] == "fffffff")
    };
    settled(1);

    preview.request("POST /playhead/7");
    folder.write("calls", "").script("FRAMES:7\nKEYS:Slide:1=0:linear:4=1:linear:7=3.3");
    settled(2);
    assert_eq!(folder.read("calls"), "765");
    folder.write("calls", "").write("a.inc", "background { 1 }");
    settled(3);
    assert_eq!(folder.read("calls"), "7654321");
    assert_eq!(folder.bytes("out/scene_0007.png"), finished);
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn it_shows_a_films_fades_and_titles_and_serves_its_sound() {
    let folder = flat_shots("");
    folder.write("click.wav", clicks(&[0.125], 1.0));
    folder.write("Script.kfs", "SHOT:black.kfs:to=4\nSHOT:white.kfs:to=4:fade=2\nTITLE:\"H\":until=2:size=0.8\nAUDIO:click.wav");
    let preview = Preview::start(&folder, "");
    preview.wait_for(|state| state["images"] == "ffff");
    let pixels = |frame: u32| {
        folder.write("got.png", preview.request(&format!("GET /image/{frame}")).1).pixels("got.png")
    };
    assert_eq!([1, 2, 3, 4].map(|frame| pixels(frame)[0]), [0, 0, 188, 255]);
    assert!(pixels(1).contains(&255) && !pixels(2).contains(&255));
    assert_eq!(
        clicked_frames(folder.write("got.wav", preview.request("GET /sound").1), "got.wav", 24.0),
        [4]
    );
}

#[test]
#[ignore = "needs povray"]
fn an_error_on_every_frame_stops_the_rest_and_clears_when_the_scene_is_mended() {
    let folder = Folder::new(&sliding(200), format!("{BALL}oops"));
    let preview = Preview::start(&folder, "");
    preview.wait_for(|state| state["revision"] == 1 && state["rendering"] == false);
    assert!((8..100).contains(&preview.json("/state/0")["failed"].as_array().unwrap().len()));

    folder.script("FRAMES:oops");
    preview.wait_for(|state| state["messages"].to_string().contains("FRAMES:oops"));
    folder.write("scene.pov", BALL);
    preview.wait_for(|state| {
        !state["messages"].to_string().contains("POV-Ray failed") && state["rendering"] == false
    });
}

#[test]
#[ignore = "needs povray"]
fn warnings_outlast_an_unchanged_save_and_pictures_a_deleted_folder() {
    let folder = Folder::new(&sliding(2), format!("{BALL}#warning \"mind this\""));
    let preview = Preview::start(&folder, "");
    let settled = |revision: u64| {
        preview.wait_for(|state| {
            state["revision"].as_u64() >= Some(revision) && state["images"] == "ff"
        });
        assert!(preview.json("/state/0")["messages"].to_string().contains("mind this"));
        assert_eq!(preview.request("GET /image/2").0, 200);
    };
    settled(1);
    folder.script(&(sliding(2) + "// a note"));
    settled(2);
    std::fs::remove_dir_all(folder.path("out")).unwrap();
    settled(3);
}

#[test]
#[ignore = "needs povray"]
fn a_draft_shows_fog_or_says_what_it_leaves_out_and_one_frame_can_have_it_all() {
    let hollow = |code: &str| wall(code, "rgb x").replace("z, 3", "z, 3 hollow");
    let fog = "fog { distance 0.01 rgb y }";
    let folder = Folder::new("FRAMES:1", hollow(fog));
    folder.kf(&format!("{RENDER} --draft")).clean();
    assert_eq!(folder.colour(1), [0, 255, 0]);
    folder
        .write("scene.pov", hollow(&format!("{fog} media {{}}")))
        .kf(&format!("{RENDER} --draft"))
        .ok()
        .says("leaves out this scene's fog and media");

    let preview = Preview::start(&folder, "");
    let corner = || {
        folder.write("got.png", preview.request("GET /image/1").1).pixels("got.png")[..3].to_vec()
    };
    preview.wait_for(|state| {
        state["images"] == "f" && state["messages"].to_string().contains("leaves out")
    });
    assert_eq!(corner(), [255, 0, 0]);
    preview.request("POST /full/1");
    preview.wait_for(|state| state["full"] == json!([1]));
    assert_eq!(corner(), [0, 255, 0]);
}

#[test]
#[ignore = "needs povray"]
fn each_page_has_its_own_playhead_and_playing_spreads_the_renders() {
    let folder = Folder::new(&sliding(8), BALL);
    folder.program("spy", FRAME_SPY);
    let preview = Preview::start(&folder, "--povray ./spy --jobs 1");
    preview.wait_for(|state| state["images"] == "ffffffff");
    for (revision, is_playing, order) in [(2, false, "18273645"), (3, true, "15372648")] {
        preview.post("/playhead", &json!({ "page": "one", "frame": 1, "playing": false }), "");
        preview.post(
            "/playhead",
            &json!({ "page": "other", "frame": 8, "playing": is_playing }),
            "",
        );
        folder.write("calls", "").write("scene.pov", format!("{BALL}// {revision}"));
        preview.wait_for(|state| state["revision"] == revision && state["images"] == "ffffffff");
        assert_eq!(folder.read("calls"), order);
    }
}

#[test]
fn the_skeletons_views_stand_still_unless_a_figure_travels_far() {
    let stage = |script: &str| {
        let folder = Folder::new(&format!("FRAMES:9\nBONE:A:axis=y:length=1\n{script}"), "A.world");
        let preview = Preview::start(&folder, "--povray ./none");
        preview.wait_for(|state| state["revision"] == 1);
        preview.json("/animation")["stage"].take()
    };
    let jump = stage("KEYS:A.translate:1=<0,0,0>:5=<1,4,0>:9=<2,0,0>");
    assert_eq!(jump["follows"], json!([false, false, false]));
    assert_eq!(jump["height"], 5.0);
    assert_eq!(
        stage("KEYS:A.translate:1=<0,0,0>:9=<20,0,0>")["follows"],
        json!([true, false, false])
    );
}

fn run_browser_tests(browser: &str) {
    let mut command = Command::new("node");
    command.args(["--test", "--test-concurrency=1"]).env("KF", KF).env("BROWSER", browser);
    Run::of(command.current_dir(in_repository("tests/browser"))).ok().says("fail 0");
}

#[test]
#[ignore = "needs Chromium, povray, ffmpeg, and `npm ci` in tests/browser"]
fn the_page_and_the_videos_work_in_chromium() {
    run_browser_tests("chromium");
}

#[test]
#[ignore = "needs Firefox, povray, ffmpeg, and `npm ci` in tests/browser"]
fn the_page_works_in_firefox() {
    run_browser_tests("firefox");
}

#[test]
fn a_figure_of_pivots_has_forearms_and_shins_on_every_frame() {
    let folder = Folder::empty();
    folder.kf("init . --example robot").clean();
    let preview = Preview::start(&folder, "--povray ./none");
    preview.wait_for(|state| state["revision"] == 1);
    for frame in 1..=48 {
        let moment = preview.json(&format!("/moment/{frame}"));
        let sticks: Vec<[[f64; 3]; 3]> = serde_json::from_value(moment["bones"].clone()).unwrap();
        let as_long_as = |length: f64| {
            let lengths =
                sticks.iter().map(|[head, tail, _]| DVec3::from(*head).distance((*tail).into()));
            lengths.filter(|found| (found - length).abs() < 1e-9).count()
        };
        // From shoulder to elbow, and from hip to knee, in the script.
        assert_eq!([as_long_as(0.95), as_long_as(1.1)], [4, 4], "frame {frame}");
    }
}

#[test]
fn a_looped_clips_bar_covers_all_of_its_cycles() {
    let end_with = |looping: &str| {
        let folder =
            Folder::new(&format!("FRAMES:99\nFPS:10\nMOTION:M:clip.bvh\n{looping}"), "M.figure");
        let preview =
            Preview::start(folder.write("clip.bvh", crate::bvh::SWING), "--povray ./none");
        preview.wait_for(|state| state["revision"] == 1);
        preview.json("/animation")["spells"][0][3].as_f64().unwrap()
    };
    let cycle = end_with("") - 1.0;
    assert_eq!(
        ["LOOP:M:repeat:times=3", "LOOP:M:offset"].map(end_with),
        [1.0 + 3.0 * cycle, 100.0]
    );
}

#[test]
#[ignore = "needs povray"]
fn a_frame_at_full_quality_has_its_motion_blur() {
    let scene = "#version 3.7; global_settings { assumed_gamma 1 } background { rgb Flash }";
    let folder =
        Folder::new("FRAMES:3\nKEYS:Flash:1=0:linear:2=1:linear:3=0\nBLUR:shutter=1", scene);
    let preview = Preview::start(&folder, "");
    let grey = || folder.write("got.png", preview.request("GET /image/2").1).pixels("got.png")[0];
    preview.wait_for(|state| state["images"] == "fff");
    assert_eq!(grey(), 255);
    preview.request("POST /full/2");
    preview.wait_for(|state| state["full"] == json!([2]));
    // Over half a frame to each side, the light is three quarters, which is 225 in sRGB.
    assert!(grey().abs_diff(225) <= 2, "{}", grey());
}
