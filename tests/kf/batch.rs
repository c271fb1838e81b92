//! `kf render --dry-run` and `--format json`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::{Value as Json, json};

use crate::support::{BALL, Folder, Run};

const SLIDE: &str = "FRAMES:4\nANIMATIONPOINT:Slide:1:4:0:3";

/// When each file and folder at any depth was last changed.
fn times_in(folder: &Path) -> BTreeMap<PathBuf, SystemTime> {
    let mut times =
        BTreeMap::from([(folder.to_owned(), folder.metadata().unwrap().modified().unwrap())]);
    for entry in folder.read_dir().into_iter().flatten() {
        times.extend(times_in(&entry.unwrap().path()));
    }
    times
}

#[track_caller]
fn dry_run(folder: &Folder, arguments: &str) -> Run {
    let before = times_in(&folder.path(""));
    let run = folder.kf(&format!("render --dry-run {arguments}"));
    assert_eq!(times_in(&folder.path("")), before, "the dry run changed something");
    run
}

/// The events of one kind. Every line must be an event, and the last one the result.
#[track_caller]
fn events(run: &Run, kind: &str) -> Vec<Json> {
    let mut all: Vec<Json> =
        run.out.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(all.last().unwrap()["event"], "result");
    all.retain(|event| event["event"] == kind);
    all
}

pub fn frames_with(run: &Run, status: &str) -> Vec<u64> {
    let mut ended = events(run, "frame");
    ended.retain(|event| event["status"] == status);
    let mut frames: Vec<u64> = ended.iter().map(|event| event["frame"].as_u64().unwrap()).collect();
    frames.sort_unstable();
    frames
}

/// A folder whose povray and ffmpeg, both called `fake`, can do nothing.
fn with_fake_programs(script: &str) -> Folder {
    let folder = Folder::new(script, BALL);
    folder.program("fake", "echo 'POV-Ray 3.7.0'");
    folder
}

#[test]
fn a_dry_run_makes_no_folder() {
    let folder = with_fake_programs(SLIDE);
    let run =
        dry_run(&folder, "Script.kfs --povray ./fake --ffmpeg ./fake -o videos/a.mp4").clean();
    assert_eq!(
        run.out,
        "frames 1-4: there is no image\n4 images in out: 4 to render, 0 to reuse; would write videos/a.mp4\n"
    );

    let run =
        dry_run(&folder, "Script.kfs --povray ./fake --shard 2/2 --force --format json").clean();
    let reason = json!({
        "reason": "`--force` is given", "script": "Script.kfs", "folder": "out", "frames": [2, 4],
    });
    assert_eq!(events(&run, "plan")[0]["reasons"], json!([reason]));
    assert_eq!(events(&run, "result")[0]["status"], "dry-run");
}

#[test]
fn a_dry_run_submits_nothing() {
    let folder = with_fake_programs(SLIDE);
    for name in ["sbatch", "squeue", "scancel", "scontrol"] {
        folder.program(&format!("bin/{name}"), ": > called");
    }
    let mut command =
        folder.command(crate::support::KF, "render Script.kfs --povray ./fake --slurm --dry-run");
    Run::of(command.env("PATH", folder.path("bin"))).clean().says("4 to render");
    assert!(!folder.path("called").exists() && !folder.path("out").exists());
}

#[test]
fn a_dry_run_refuses_what_a_render_would() {
    let folder = with_fake_programs(SLIDE);
    folder
        .write("scene.pov", format!("{BALL}#include \"scene_0002.pov\""))
        .write("scene_0002.pov", "");
    dry_run(&folder, "Script.kfs . --povray ./fake").fails("would overwrite");
}

#[test]
fn a_script_that_fails_to_load_gives_the_diagnostics_of_check() {
    let folder = with_fake_programs("FRAMES:4\nKEYS:Slide:1=0:quad-inn:4=1");
    let checked: Json =
        serde_json::from_str(&folder.kf("check Script.kfs --format json").out).unwrap();
    let run = folder.kf("render Script.kfs --povray ./fake --format json").fails("quad-inn");

    let mut diagnostics = events(&run, "diagnostic");
    for diagnostic in &mut diagnostics {
        diagnostic.as_object_mut().unwrap().remove("event");
    }
    assert_eq!(Json::from(diagnostics), checked["diagnostics"]);
    assert_eq!(events(&run, "error")[0]["message"], "stopped by 1 error");
    assert_eq!(events(&run, "result")[0]["status"], "failed");
}

#[test]
fn a_missing_program_or_script_is_an_event_too() {
    let folder = with_fake_programs(SLIDE);
    for arguments in ["Script.kfs --povray ./absent", "absent.kfs --povray ./fake"] {
        let run = folder.kf(&format!("render {arguments} --format json")).fails("absent");
        assert!(run.out.contains("absent") && events(&run, "error").len() == 1, "{}", run.out);
    }
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_render_tells_its_plan_its_frames_and_its_result() {
    let folder = Folder::new(SLIDE, BALL);
    folder.kf("render Script.kfs --size 16x16 --frames 1-3").ok();
    folder.write("out/scene_0002.png", "damaged");
    std::fs::remove_dir_all(folder.path("out/.kf/povray")).unwrap();

    let arguments = "Script.kfs --size 16x16 -o a.mp4 --format json";
    let foretold = events(&dry_run(&folder, arguments).clean(), "plan");
    let run = folder.kf(&format!("render {arguments}")).clean();
    assert_eq!(events(&run, "plan"), foretold);
    assert_eq!(frames_with(&run, "done"), [2, 4]);

    let encoded = json!({ "event": "progress", "stage": "encoding", "done": 4, "total": 4 });
    assert_eq!(events(&run, "progress").last(), Some(&encoded));
    let result = &events(&run, "result")[0];
    assert_eq!([&result["rendered"], &result["reused"]], [2, 2]);
    assert_eq!(result["outputs"], json!(["a.mp4"]));
}

#[test]
#[ignore = "needs povray"]
fn a_frame_that_fails_is_an_event() {
    let folder = Folder::new(SLIDE, format!("{BALL}#if (Slide = 2) #error \"no\" #end"));
    let run = folder
        .kf("render Script.kfs --size 8x8 --keep-going --quiet --format json")
        .fails("frame 3");
    assert_eq!(frames_with(&run, "done"), [1, 2, 4]);
    assert_eq!(frames_with(&run, "failed"), [3]);
    assert_eq!(events(&run, "diagnostic")[0]["places"][0]["line"], 6);
    assert!(events(&run, "progress").is_empty());
}

#[test]
#[ignore = "needs povray"]
fn a_dry_run_measures_a_scene_but_keeps_no_measurement() {
    let folder = Folder::new("", BALL.replace("x * Slide", "0"));
    dry_run(&folder, "scene.pov --turntable=3 --size 8x8").ok().says("3 to render");
    folder.kf("render scene.pov --turntable=3 --size 8x8").ok();
    dry_run(&folder, "scene.pov --turntable=3 --size 8x8").ok().says("0 to render");
}

#[test]
#[ignore = "needs povray"]
fn a_dry_run_counts_an_image_that_can_be_copied_as_reused() {
    let folder = Folder::new("FRAMES:3\nANIMATIONPOINT:Slide:1:2:0:3", BALL);
    folder.kf("render Script.kfs --size 8x8 --frames 2").ok();
    dry_run(&folder, "Script.kfs --size 8x8").clean().says("1 to render, 2 to reuse");
    folder.kf("render Script.kfs --size 8x8").says("1 rendered, 2 reused");
}
