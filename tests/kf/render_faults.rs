//! `kf render` when things go wrong.

use crate::render::{RENDER, assert_as_lone_render, image, sliding};
use crate::support::{BALL, Folder, KF, Run, signal, wait_until};

#[test]
fn a_missing_program_is_named_before_any_work() {
    let folder = Folder::new(&sliding(1), BALL);
    Run::of(folder.command(KF, RENDER).env("PATH", "")).fails("apt install povray");
    folder
        .kf(&format!("{RENDER} --povray /bin/sh --ffmpeg ./nothing -o a.mp4"))
        .fails("apt install ffmpeg");
    assert!(!folder.path("out").exists());
    for option in ["+FJ", "+Oelsewhere", "Final_Frame=3"] {
        assert_eq!(folder.kf(&format!("{RENDER} -- {option}")).code, Some(2));
    }
}

#[test]
#[ignore = "needs povray"]
fn povrays_messages_are_shown_once_against_the_template() {
    let long = format!("{}/some part.inc", "deep".repeat(25));
    let scene = format!(
        "{BALL}#warning \"a doubt\"\n#if (frame_number = 3 | frame_number = 50) sphere {{ 0, Oops }} #end\n#include \"{long}\""
    );
    let folder = Folder::new(&sliding(70), scene);
    folder.write(&long, "\n#if (frame_number = 60) box { Worse } #end");
    let first = folder.kf(RENDER).fails("there is no fresh image of frame 3");
    insta::assert_snapshot!(
        first.err + &folder.kf(&format!("{RENDER} --keep-going")).fails("").err
    );
    assert_eq!(folder.list("out", ".png").len(), 67);
}

#[test]
#[ignore = "needs povray"]
fn only_the_earliest_error_is_shown_even_if_a_later_frame_fails_sooner() {
    let folder = Folder::new(&sliding(2), format!("{BALL}#error str(frame_number, 0, 0)"));
    let first_waits =
        "case \"$*\" in *+SF1*) until [ -e second ]; do sleep 0.1; done; sleep 0.3;; esac";
    folder.program(
        "late",
        &format!("{first_waits}; povray \"$@\"; code=$?; case \"$*\" in *+SF2*) touch second;; esac; exit $code"),
    );
    let run = folder.kf(&format!("{RENDER} --povray ./late")).fails("no fresh image of frame 1\n");
    assert_eq!(run.err.matches("POV-Ray failed").count(), 1, "{}", run.err);
}

#[test]
#[ignore = "needs povray"]
fn a_crash_or_a_cut_image_costs_only_its_own_frame() {
    let cut = "for a; do case $a in +O*) o=$(echo \"$a\" | cut -d'\"' -f2);; esac; done; head -c 200 out/scene_0001.png > \"${o%.png}2.png\"; exit 0";
    for (fault, message) in [("kill -SEGV $$", "SIGSEGV"), (cut, "no whole image")] {
        let folder = Folder::new(&sliding(3), BALL);
        folder.program(
            "faulty",
            &format!("case \"$*\" in *+SF2*) {fault};; esac; exec povray \"$@\""),
        );
        folder.write("movie.gif", "earlier");
        folder
            .kf(&format!(
                "{RENDER} --povray ./faulty --ffmpeg /bin/false --jobs 1 --keep-going -o movie.gif"
            ))
            .fails(message);
        assert_eq!(folder.list("out", ".png"), ["scene_0001.png", "scene_0003.png"]);
        assert_eq!(folder.read("movie.gif"), "earlier");
        folder.kf(RENDER).clean().says(": 1 rendered");
        assert_as_lone_render(&folder, 2, 3, "");
    }
}

fn is_running(process: &str) -> bool {
    let state = Folder::empty().run("ps", &format!("-o stat= -p {process}")).out;
    !state.is_empty() && !state.starts_with('Z')
}

#[test]
#[ignore = "needs povray"]
#[cfg(target_os = "linux")]
fn an_interrupted_render_stops_its_processes_and_carries_on() {
    // Frames after the second wait for a file, so the signal always finds them unfinished.
    let gated = format!("{BALL}#while (frame_number > 2 & !file_exists(\"gate\")) #end");
    for (name, code) in [("INT", Some(130)), ("TERM", Some(130)), ("KILL", None)] {
        let folder = Folder::new(&sliding(4), &gated);
        folder.program("spy", "[ \"$1\" = --version ] || echo $$ >> processes; exec povray \"$@\"");
        let child = folder.start(&format!("{RENDER} --povray ./spy"));
        wait_until(|| folder.list("out", ".png").len() == 2);
        signal(child.id(), name);
        assert_eq!(Run::finish(child).code, code);
        wait_until(|| !folder.read("processes").lines().any(is_running));
        assert_eq!(folder.list("out", "").len(), 4 + 2 + 1);

        folder.kf(&format!("{RENDER} --frames 1-2")).clean().says(": 0 rendered");
        folder.write("gate", "").kf(RENDER).clean();
        assert_as_lone_render(&folder, 4, 4, "");
        assert_eq!(folder.list("out/.kf/tmp", ""), [""; 0]);
    }
}

#[test]
#[ignore = "needs povray"]
fn a_file_saved_during_the_render_gives_no_stale_image() {
    let folder = Folder::new(&sliding(1), format!("{BALL}#include \"a.inc\""));
    folder.write("a.inc", "");
    folder.program(
        "meddler",
        "[ \"$1\" = --version ] || echo 'background { 1 }' > a.inc; exec povray \"$@\"",
    );
    folder.kf(&format!("{RENDER} --povray ./meddler")).fails("a.inc changed during the render");
    folder.write("a.inc", "").kf(RENDER).says(": 1 rendered");
    assert_eq!(image(&folder, 1)[..3], [0, 0, 0]);
}

#[test]
#[ignore = "needs povray, and root to mount a small disk"]
#[cfg(target_os = "linux")]
fn a_full_disk_keeps_the_finished_frames() {
    let folder = Folder::new(&sliding(8), BALL);
    // Each file takes one page: the frames fit, and only some of the images.
    let steps = format!(
        "mkdir out && mount -t tmpfs -o size=56k tmpfs out && ! \"$1\" {RENDER} && mount -o remount,size=1m out && \"$1\" {RENDER} && cp -r out kept"
    );
    let run = folder
        .program("steps", &steps)
        .run("unshare", &format!("--mount ./steps '{KF}'"))
        .ok()
        .says("No space left");
    assert!(!run.out.contains(" 0 reused") && !run.out.contains(" 0 rendered"), "{}", run.out);
    folder.kf(RENDER).clean();
    (1..=8).for_each(|frame| {
        assert!(folder.pixels(&format!("kept/scene_{frame:04}.png")) == image(&folder, frame))
    });
}
