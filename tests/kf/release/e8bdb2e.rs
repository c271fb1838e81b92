//! What worked with release e8bdb2e, and what it stored. The expected values are its own output.

use std::path::PathBuf;

use kf::{Animation, Eases, Error, Interpolator, Value};

use super::{assert_examples_keep_their_bytes, assert_options_are_offered};
use crate::support::Folder;

#[test]
fn every_example_gives_the_released_bytes() {
    assert_examples_keep_their_bytes("e8bdb2e");
}

#[test]
fn every_released_option_is_still_offered() {
    assert_options_are_offered("e8bdb2e");
}

fn small_rig() -> Folder {
    let script = "FRAMES:6\nFPS:12\nKEYS:Height:1=0:6=1\nPATH:Cam:1:end:<0,0,0>:<1,2,3>
BONE:Arm:length=2\nANIMATIONPOINT:Arm.angle:1:end:0:90";
    Folder::new(script, "Height aHeightb Cam Arm.world\n")
}

#[test]
fn the_released_options_keep_their_meanings() {
    let folder = small_rig();
    let output = |arguments: &str| folder.kf(arguments).clean().out;
    assert_eq!(
        output(
            "values Script.kfs Height Cam.y --format json --frames 2-3 --precision 3 --fps 6 \
             --set Height=4 --deny-warnings -q"
        ),
        "[\n{\"frame\":2,\"Height\":4,\"Cam.y\":0.8},\n{\"frame\":3,\"Height\":4,\"Cam.y\":1.6}\n]\n"
    );
    assert_eq!(
        output("check Script.kfs --fps 6 --set Height=1 --precision 3 --substring"),
        "Script.kfs: 3 frames, no errors, 0 warnings\n"
    );
    output("plot Script.kfs Height -o p.svg --frames 1-3 --fps 6 --set Cam=<1,1,1>");
    assert_eq!(crc32fast::hash(&folder.bytes("p.svg")), 0x0f45_ca11);

    output(
        "Script.kfs o --frames 2-5 --shard 1/2 --jobs 1 --name 'f##.pov' --precision 3 --fps 24 \
         --set Cam=<1,1,1> --substring --ini",
    );
    assert_eq!(folder.list("o", ""), [".kf", "f.driver", "f.ini", "f03.pov", "f05.pov"]);
    assert_eq!(
        folder.read("o/f05.pov"),
        "0.352 a0.352b <1,1,1> rotate <0,0,36> translate <0,0,0>\n"
    );
    assert!(folder.read("o/f.ini").contains("Output_File_Name=\"f-loop-.png\"\n"));
}

#[test]
fn the_library_keeps_its_signatures() {
    fn is_shareable<T: Send + Sync + std::fmt::Debug>(_: &T) {}
    let folder = small_rig();
    let mut eases: Eases = Eases::new().clone();
    let square = |t: f64| t * t;
    assert_eq!(Interpolator::progress(&square, 0.5), 0.25);
    eases.register("square", square);
    let script: PathBuf = folder.path("Script.kfs");
    let animation: Animation = Animation::load_with_eases(&script, &eases).unwrap();
    let (frames, fps, warnings): (u32, f64, &[String]) =
        (animation.frame_count(), animation.fps(), animation.warnings());
    assert_eq!((frames, fps, warnings.len()), (6, 12.0, 0));

    let value: Value = animation.sample("Cam", 6.0).unwrap();
    let copy = value;
    let (parts, number): (&[f64], Option<f64>) = (value.parts(), value.as_number());
    assert_eq!((parts, number, copy), (&[1.0, 2.0, 3.0][..], None, value));
    let mut frame = Vec::new();
    animation.write_frame(1, &mut frame).unwrap();
    assert_eq!(frame, b"0 aHeightb <0,0,0> rotate <0,0,0> translate <0,0,0>\n");

    let error: Error = Animation::load("missing.kfs").unwrap_err();
    is_shareable(&(animation, Eases::default(), &error));
    let error: Box<dyn std::error::Error + Send + Sync> = error.into();
    assert!(error.to_string().contains("missing.kfs"));
}

#[cfg(unix)]
mod unix {
    use serde_json::json;

    use super::*;
    use crate::release::released;
    use crate::server::Preview;
    use crate::support::{KF, Run};

    #[test]
    fn the_previews_routes_keep_their_answers() {
        let folder = small_rig();
        let preview = Preview::start(&folder, "--povray ./none");
        preview.wait_for(|state| state["revision"] == 1 && state["rendering"] == false);
        let state = preview.json("/state/0");
        assert!(state["version"].is_u64() && state["messages"][0].is_string());
        assert_eq!(state["images"], "------");

        let animation = preview.json("/animation");
        let fields = ["name", "frames", "fps"].map(|field| &animation[field]);
        assert_eq!(json!(fields), json!(["Script.kfs", 6, 12.0]));
        assert_eq!(animation["stage"]["centre"], json!([1.0, 1.0, 0.0]));
        let curve = &animation["curves"][0];
        assert_eq!(
            json!([curve["name"], curve["range"], curve["keys"], curve["lines"][0][0]]),
            json!(["Height", [0.0, 1.0], [[1.0, [0.0]], [6.0, [1.0]]], [1.0, 0.0]])
        );

        let moment = preview.json("/moment/2");
        assert_eq!(moment["values"], json!([["0.104"], ["0.2", "0.4", "0.6"], ["18"]]));
        assert_eq!(moment["bones"][0][1], json!([1.9021130325903073, 0.6180339887498949, 0.0]));
        assert_eq!(preview.request("POST /playhead/2").0, 204);
        assert_eq!(preview.request("GET /image/2").0, 404);
        for page in
            ["", "style.css", "main.js", "canvas.js", "curves.js", "picture.js", "skeleton.js"]
        {
            assert_eq!(preview.request(&format!("GET /{page}")).0, 200, "{page}");
        }
    }

    const RENDER_STORED: &str = "Script.kfs --size 32x24 --povray ./povray";

    fn stored(rendering: &str) -> Folder {
        crate::release::stored("e8bdb2e", rendering)
    }

    #[test]
    fn stored_images_stay_fresh_until_something_that_they_read_changes() {
        let render = |folder: &Folder, option: &str| {
            folder.kf(&format!("render {RENDER_STORED} --frames 1-3 -- {option}"))
        };
        let folder = stored("exit 1");
        let image = folder.bytes("out/scene_0002.png");
        render(&folder, "+A0.2").ok().says("0 rendered, 3 reused");
        assert_eq!(folder.bytes("out/scene_0002.png"), image);

        render(&folder, "+A0.1").fails("no fresh image");
        for name in ["lib/parts.inc", "parts", "map.png", "extra.inc", "povray.ini"] {
            render(stored("exit 1").write(name, " "), "+A0.2").fails("no fresh image");
        }
    }

    #[test]
    fn the_stored_ledger_and_stamps_still_mark_what_is_surplus() {
        let folder = stored("exit 1");
        folder.script("FRAMES:2\nANIMATIONPOINT:Slide:1:3:-2:2");
        // `clock` now runs faster, so the images that remain are out of date.
        folder.kf(&format!("render {RENDER_STORED} -- +A0.2")).fails("no fresh image");
        assert_eq!(folder.list("out", ".pov"), ["scene_0001.pov", "scene_0002.pov"]);
        assert_eq!(folder.list("out", ".png"), ["scene_0001.png", "scene_0002.png"]);
    }

    #[test]
    #[ignore = "needs povray"]
    fn a_stored_slurm_job_still_runs() {
        let folder = stored("exec povray \"$@\"");
        let job = format!(
            "render --slurm-job out/.kf/slurm/job {RENDER_STORED} --slurm --sheet sheet.png -- +A0.2"
        );
        Run::of(folder.command(KF, &job).env("SLURM_ARRAY_TASK_ID", "0")).ok();
        folder.kf(&job).ok().says("`Slide` is replaced in this string");
        assert!(folder.path("sheet.png").exists());
        folder.kf(&format!("render {RENDER_STORED} -- +A0.2")).says("0 rendered, 4 reused");
        folder.write("map.png", "").kf(&job).fails("changed after the job was submitted");
    }

    #[test]
    #[ignore = "needs Debian 12's povray"]
    fn stored_images_of_a_scene_with_standard_includes_stay_fresh() {
        released("e8bdb2e/standard")
            .kf("render Script.kfs --size 32x24")
            .clean()
            .says("0 rendered");
    }
}
