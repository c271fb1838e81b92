//! What worked with release a0acdef, and what it stored.

use super::{assert_examples_keep_their_bytes, assert_options_are_offered};

#[test]
fn every_example_gives_the_released_bytes() {
    assert_examples_keep_their_bytes("a0acdef");
}

#[test]
fn every_released_option_is_still_offered() {
    assert_options_are_offered("a0acdef");
}

#[cfg(unix)]
mod unix {
    use serde_json::Value;

    use crate::release::released;
    use crate::server::Preview;
    use crate::support::{Folder, KF, Run};

    const OPTIONS: &str = "--size 32x24 --povray ./povray";
    /// The real povray, with a line in the file `runs` for each time that it starts.
    const COUNTED: &str = "echo >> runs; exec povray \"$@\"";

    fn stored(rendering: &str) -> Folder {
        crate::release::stored("a0acdef", rendering)
    }

    /// A later release may add fields to an object, and nothing else.
    fn assert_keeps(answer: &Value, released: &Value, place: &str) {
        match (answer, released) {
            (_, Value::Object(fields)) => {
                for (name, value) in fields {
                    assert_keeps(&answer[name], value, &format!("{place}.{name}"));
                }
            }
            (Value::Array(items), Value::Array(released)) if items.len() == released.len() => {
                for (index, item) in items.iter().enumerate() {
                    assert_keeps(item, &released[index], &format!("{place}[{index}]"));
                }
            }
            _ => assert_eq!(answer, released, "{place}"),
        }
    }

    #[test]
    fn the_previews_routes_keep_their_answers() {
        let folder = released("a0acdef/preview");
        let preview = Preview::start(&folder, "--povray ./none");
        preview.wait_for(|state| state["revision"] == 1 && state["rendering"] == false);
        for line in folder.read("routes.jsonl").lines() {
            let released: Value = serde_json::from_str(line).unwrap();
            let request = released["request"].as_str().unwrap();
            let (status, answer) = if released["body"].is_null() {
                let (status, bytes) = preview.request(request);
                (status, String::from_utf8(bytes).unwrap())
            } else {
                preview.post(request.trim_start_matches("POST "), &released["body"], "")
            };
            assert_eq!(status, released["status"], "{request}");
            if !released["answer"].is_null() {
                assert_keeps(&serde_json::from_str(&answer).unwrap(), &released["answer"], request);
            }
        }
    }

    #[test]
    fn a_stored_film_stays_fresh_until_something_that_it_reads_changes() {
        let render = format!("render film.kfs film {OPTIONS} --reuse-light --sheet sheet.png");
        let folder = stored("exit 1");
        let blurred = folder.bytes("film/Script/scene_0002.png");
        folder.kf(&render).ok().says("0 rendered, 7 reused");
        assert_eq!(folder.bytes("film/Script/scene_0002.png"), blurred);

        stored("exit 1").write("step0.inc", " ").kf(&render).fails("no fresh image");
    }

    #[test]
    fn stored_exr_images_of_an_ini_file_stay_fresh() {
        let render = format!("render scene.ini formats {OPTIONS} --image exr --alpha");
        stored("exit 1").kf(&render).ok().says("0 rendered, 2 reused");
    }

    #[test]
    fn stored_images_of_a_large_scene_stay_fresh() {
        let start = "#version 3.7;\nglobal_settings { assumed_gamma 1 }
camera { location -z * 6 look_at 0 }\nsphere { x, 1 finish { emission 1 } pigment { rgb 1 } }\n";
        let folder = stored("exit 1");
        folder.write("large.pov", start.to_owned() + &"#declare Unused = 1;\n".repeat(100_000));
        folder.kf(&format!("render large.kfs large {OPTIONS}")).ok().says("0 rendered, 2 reused");
    }

    #[test]
    fn stored_drafts_are_shown_without_a_render() {
        let folder = stored("exit 1");
        let preview = Preview::start(&folder, "--povray ./povray");
        preview.wait_for(|state| state["images"] == "fff" || state["failed"][0].is_number());
        assert_eq!(preview.json("/state/0")["images"], "fff");
    }

    #[test]
    fn the_stored_ledger_still_marks_the_side_files_that_no_frame_needs() {
        let folder = stored("exit 1");
        assert_eq!(folder.list("out/kf-parts", ".inc").len(), 3);
        folder.kf("Script.kfs --set Glow=0.1").ok();
        assert_eq!(folder.list("out/kf-parts", ".inc").len(), 1);
    }

    #[test]
    #[ignore = "needs povray"]
    fn stored_blur_samples_are_not_rendered_again() {
        let folder = stored(COUNTED);
        folder.kf(&format!("render Script.kfs {OPTIONS} --jobs 1")).says("2 rendered, 1 reused");
        assert_eq!(folder.read("runs").lines().count(), 3);
    }

    #[test]
    #[ignore = "needs povray"]
    fn stored_light_is_not_gathered_again() {
        let folder = stored(COUNTED);
        let image = "film/lit/lit_0002.png";
        let pixels = folder.pixels(image);
        std::fs::remove_file(folder.path(image)).unwrap();
        folder.kf(&format!("render film.kfs film {OPTIONS} --reuse-light")).says("1 rendered");
        assert_eq!(folder.read("runs").lines().count(), 1);
        assert_eq!(folder.pixels(image), pixels);
    }

    #[test]
    #[ignore = "needs povray"]
    fn a_stored_slurm_job_of_a_film_still_runs() {
        let folder = stored(COUNTED);
        let job = format!(
            "render --slurm-job cluster/.kf/slurm/job film.kfs cluster {OPTIONS} --slurm --detach \
             --sheet cluster.png"
        );
        for task in ["0", "1"] {
            Run::of(folder.command(KF, &job).env("SLURM_ARRAY_TASK_ID", task)).ok();
        }
        folder.kf(&job).ok();
        assert!(folder.path("cluster.png").exists());
        folder.kf(&format!("render film.kfs cluster {OPTIONS}")).says("0 rendered, 7 reused");
    }
}
