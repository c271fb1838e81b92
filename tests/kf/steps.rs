//! Numbered steps: a SOURCE with a `*`, and such a pattern on the command line.

use std::fs;

use crate::server::Preview;
use crate::support::{BLUE, Folder, RED, shared, wall};

/// A folder with a step for each number. Its text holds that number, and a placeholder.
fn with_steps(script: &str, numbers: &[u32]) -> Folder {
    let folder = Folder::empty();
    folder.write("Script.kfs", script);
    for number in numbers {
        folder.write(&format!("steps/md_{number}.pov"), format!("sphere {{ {number}, Size }}"));
    }
    folder
}

/// The first number in each frame's text, which is that of its step.
fn shown(folder: &Folder, out: &str) -> Vec<u32> {
    let mut numbers = Vec::new();
    for name in folder.list(out, ".pov") {
        let text = folder.read(&format!("{out}/{name}"));
        numbers.push(text["sphere { ".len()..].split(',').next().unwrap().parse().unwrap());
    }
    numbers
}

#[test]
fn steps_play_in_the_order_of_their_numbers_with_the_scripts_tracks() {
    let folder = with_steps("SOURCE:steps/md_*.pov\nEXPR:Size:step + frame / 10", &[8, 9, 10, 11]);
    folder.kf("Script.kfs").clean().says("4 frames");
    assert_eq!(shown(&folder, "out"), [8, 9, 10, 11]);
    assert_eq!(folder.read("out/md_0003.pov"), "sphere { 10, 10.3 }");
    assert_eq!(folder.load().frame(3), "sphere { 10, 10.3 }");
    assert_eq!(folder.kf("values Script.kfs step --frames 2").clean().out, "frame,step\n2,9\n");
}

#[test]
fn an_expression_pauses_and_rewinds_and_the_rate_follows_time() {
    let script = "SOURCE:\"steps/md_*.pov\":step=Pace\nFRAMES:6\nKEYS:Pace:1=-5:2=19.9:3=20:4=99:5=10:6=0.1 * 100";
    let folder = with_steps(script, &[0, 10, 20]);
    folder.kf("Script.kfs").clean();
    assert_eq!(shown(&folder, "out"), [0, 10, 20, 20, 10, 10]);

    folder.write("Script.kfs", "SOURCE:steps/md_*.pov").kf("Script.kfs fast --fps 48").clean();
    assert_eq!(shown(&folder, "fast"), [0, 0, 10, 10, 20, 20]);

    folder.write("film.kfs", "SHOT:Script.kfs:speed=2").kf("film.kfs film").clean();
    let shot = folder.list("film", "").into_iter().find(|name| name.starts_with("Script")).unwrap();
    assert_eq!(shown(&folder, &format!("film/{shot}")), [0, 20]);
    folder.write("film.kfs", "SHOT:steps/md_*.pov").kf("check film.kfs").clean().says("3 frames");
}

#[test]
fn a_scripts_own_step_hides_the_built_in_one() {
    let folder = with_steps("SOURCE:steps/md_*.pov\nCONST:step:7\nEXPR:Size:step", &[0, 1]);
    folder.kf("Script.kfs").ok();
    assert_eq!(folder.read("out/md_0002.pov"), "sphere { 1, 7 }");
}

#[test]
fn a_list_from_a_shell_is_its_pattern_with_only_those_files() {
    let folder = with_steps("", &[1, 2, 10, 11, 12]);
    folder.kf("steps/md_10.pov steps/md_12.pov listed").clean();
    assert_eq!(shown(&folder, "listed"), [10, 12]);
    folder.kf("check steps/md_10.pov steps/md_11.pov").clean().says("2 frames");
    folder.kf("'steps/md_1*.pov'").ok().says("unevenly numbered: 10 follows 1");
    assert_eq!(shown(&folder, "steps/out"), [1, 10, 11, 12]);

    folder.write("other.pov", "").kf("steps/md_1.pov other.pov").fails("no series");
    folder.kf("Script.kfs a b").fails("b is one path too many");
}

#[test]
fn each_step_may_have_a_folder_of_its_own() {
    let folder = Folder::empty();
    folder.write("run_2/s.pov", "sphere { 2, 1 }").write("run_10/s.pov", "sphere { 10, 1 }");
    folder.write("run_11/log.txt", "").kf("'run_*/s.pov'").clean();
    assert_eq!(shown(&folder, "out"), [2, 10]);
}

#[test]
fn faulty_steps_are_named() {
    let folder = with_steps("SOURCE:steps/md_*.pov", &[1, 2]);
    folder.kf("Script.kfs steps").fails("would lie among the steps");
    folder.kf("Script.kfs --ini").fails("cannot give each step its options");
    folder.kf("'steps/xy_*.pov'").fails("no numbered file fits `xy_*.pov`");
    folder.write("a1.xyz", "").write("a2.xyz", "").kf("a1.xyz a2.xyz").fails("join them in order");
    folder.write("graph.kfs", "SOURCE:steps/md_*.pov\nGRAPH:step").kf("check graph.kfs").clean();
    folder.kf("'*/md_*.pov'").fails("has one `*`");
    for (script, message) in [
        ("SOURCE:steps/md_1.pov:step=2", "this is one file"),
        ("SOURCE:steps/md_*.pov:stpe=2", "did you mean `step`"),
        ("SOURCE:steps/md_*.pov:step=x", "a step must be a number"),
        ("SOURCE:steps/md_*.pov:step=step + 1", "itself"),
        ("SOURCE:steps/md_*.pov:step=1 / (frame - 1)", "frame 1"),
        ("SOURCE:steps/md_*.pov\nREPLACE:\"{ 1\":3", "md_2.pov"),
    ] {
        folder.write("bad.kfs", script).kf("check bad.kfs").fails(message);
    }

    folder.write("steps/md_last.pov", "").kf("check Script.kfs").ok().says("with no number");
    folder.write("steps/md_02.pov", "").kf("check Script.kfs").fails("are both step 2");
}

#[test]
fn a_last_step_that_is_still_being_written_is_left_out() {
    let folder = with_steps("SOURCE:steps/md_*.pov", &[1, 2]);
    for partial in ["", "sphere { 3, ", "sphere { 3, 1 } sph"] {
        folder.write("steps/md_3.pov", partial);
        folder.kf("Script.kfs").ok().says("md_3.pov is left out").says("2 frames");
    }
    folder.write("steps/md_4.pov", "").kf("Script.kfs").ok().says("and so are the steps after it");
    fs::remove_file(folder.path("steps/md_4.pov")).unwrap();
    folder
        .write("steps/md_3.pov", "sphere { 3, 1 }")
        .kf("Script.kfs")
        .clean()
        .says("1 written, 2 unchanged");
}

#[test]
fn a_step_that_is_held_is_written_once() {
    let folder = Folder::empty();
    let scene = "sphere { <1, 2, 3>, 1 }\n".repeat(1000);
    folder.write("s0.pov", &scene).write("s1.pov", scene.replace('3', "4"));
    folder.write("Script.kfs", "SOURCE:s*.pov:step=clock\nFRAMES:40").kf("Script.kfs").clean();

    let mut total = 0;
    for part in ["out", "out/kf-parts"] {
        for entry in fs::read_dir(folder.path(part)).unwrap() {
            let metadata = entry.unwrap().metadata().unwrap();
            total += if metadata.is_file() { metadata.len() as usize } else { 0 };
        }
    }
    assert!((2 * scene.len()..2 * scene.len() * 11 / 10).contains(&total), "{total}");
}

#[test]
fn a_scene_that_includes_by_frame_number_is_warned_of_at_another_rate() {
    let folder =
        Folder::new("FRAMES:2", "#include concat(\"s\", str(frame_number, 0, 0), \".inc\")");
    folder.kf("check Script.kfs").clean();
    folder.kf("check Script.kfs --fps 48").ok().says("does not follow `--fps`");
}

fn colour_of(folder: &Folder, image: &str) -> [u8; 3] {
    folder.pixels(image)[..3].try_into().unwrap()
}

#[test]
#[ignore = "needs povray"]
fn only_the_frames_of_a_changed_or_a_new_step_are_rendered() {
    let folder = Folder::empty();
    let render = "render Script.kfs --size 4x4 --blur 3";
    folder.write("Script.kfs", "SOURCE:steps/s*.pov");
    folder.write("steps/s0.pov", wall("", "rgb x")).write("steps/s1.pov", wall("", "rgb y"));
    folder.kf(render).clean().says("2 rendered");

    // An include is sought beside its step, and then beside the script.
    folder.write("steps/s2.pov", wall("#include \"paint.inc\"", "rgb Paint"));
    folder
        .write("paint.inc", "#declare Paint = z;")
        .kf(render)
        .clean()
        .says("1 rendered, 2 reused");
    assert_eq!(colour_of(&folder, "out/s_0003.png"), BLUE);
    folder.write("steps/paint.inc", "#declare Paint = x;").kf(render).clean().says("1 rendered");
    assert_eq!(colour_of(&folder, "out/s_0003.png"), RED);

    folder.write("steps/s1.pov", wall("", "rgb z"));
    folder
        .kf(&format!("{render} --explain"))
        .ok()
        .says("frame 2: the step's scene changed")
        .says("1 rendered");

    folder.write("steps/s0.5.pov", wall("", "rgb y"));
    folder.kf(&format!("{render} --dry-run")).ok().says("1 to render");
    folder.kf(render).ok().says("1 rendered, 3 reused");
    assert_eq!(colour_of(&folder, "out/s_0003.png"), BLUE);
    assert_eq!(colour_of(&folder, "out/s_0004.png"), RED);
}

#[test]
#[ignore = "needs povray"]
fn each_step_has_its_own_ini_file_and_the_firsts_size() {
    let folder = Folder::empty();
    for (step, options) in ["+W6 +H4 Declare=Red=1", "+W9 +H9 Declare=Red=0"].iter().enumerate() {
        folder.write(&format!("s{step}.pov"), wall("", "rgb <Red, 0, 1 - Red>"));
        folder.write(&format!("s{step}.ini"), format!("+Iold/place/s{step}.pov {options}"));
    }
    for (pattern, out) in [("'s*.ini'", "a"), ("'s*.pov'", "b")] {
        folder.kf(&format!("render {pattern} {out}")).clean();
        assert_eq!(folder.pixels(&format!("{out}/s_0001.png")), RED.repeat(24));
        assert_eq!(folder.pixels(&format!("{out}/s_0002.png")), BLUE.repeat(24));
    }
}

#[test]
#[ignore = "needs povray"]
fn fit_holds_one_view_of_all_the_steps_whatever_their_own_cameras() {
    let folder = Folder::empty();
    let step = |place: i32| {
        format!(
            "#version 3.7; global_settings {{ assumed_gamma 1 }}
        camera {{ location <{place}, 0, -5> look_at x * {place} }}
        sphere {{ x * {place}, 1 pigment {{ rgb 1 }} finish {{ ambient 1 }} }}"
        )
    };
    folder.write("s1.pov", step(-4)).write("s2.pov", step(4));
    let render = "render Script.kfs --size 40x19";
    folder.write("Script.kfs", "SOURCE:s*.pov\nCAMERA:fit:orbit=2 * frame").kf(render).clean();
    for (image, lit, dark) in [("out/s_0001.png", 10, 29), ("out/s_0002.png", 29, 10)] {
        let row = folder.pixels(image)[9 * 40 * 3..][..40 * 3].to_vec();
        let columns: Vec<usize> = (0..40).filter(|column| row[column * 3] > 0).collect();
        assert!(
            columns.iter().all(|column| column.abs_diff(lit) < column.abs_diff(dark)),
            "{columns:?}"
        );
        assert!(
            columns.len() > 3 && columns[0] > 0 && columns[columns.len() - 1] < 39,
            "{columns:?}"
        );
    }

    folder.write("s3.pov", step(0)).kf(render).clean().says("1 rendered, 2 reused");
}

#[test]
#[ignore = "needs povray"]
fn the_preview_takes_up_a_new_step() {
    let folder = Folder::empty();
    folder.write("s1.pov", wall("", "rgb x"));
    let preview = Preview::start_on("s*.pov", &folder, "");
    preview.wait_for(|state| state["images"] == "f");
    folder.write("s2.pov", wall("", "rgb z"));
    preview.wait_for(|state| state["images"] == "ff");
}

#[test]
#[ignore = "needs povray and ../shared"]
fn a_real_steps_pixels_are_povrays_own() {
    let folder = Folder::copy_of(&shared("exports/ase"), 1);
    folder.kf("render 'md_*.ini' --frames 11").ok();
    folder.run("povray", "md_10.ini -P -J +WT1").ok();
    assert_eq!(folder.pixels("out/md_0011.png"), folder.pixels("md_10.png"));
}

#[test]
#[ignore = "needs povray"]
fn a_turntable_shares_its_frames_among_the_listed_steps() {
    let folder = with_steps("", &[]);
    for number in [0, 1, 50, 99] {
        folder.write(&format!("s{number}.pov"), format!("box {{ 0, 1 }} // step {number}"));
    }
    folder.kf("s0.pov s1.pov s50.pov --turntable=6").ok();
    for (frame, number) in [0, 0, 1, 1, 50, 50].iter().enumerate() {
        assert!(
            folder
                .read(&format!("out/s_000{}.pov", frame + 1))
                .contains(&format!("// step {number}\n"))
        );
    }
}

#[test]
#[ignore = "needs povray"]
fn a_steps_own_clock_is_kept() {
    let folder = Folder::empty();
    folder.write("scene.pov", wall("", "rgb <clock, 0, 1 - clock>"));
    folder.write("f1.ini", "+Iscene.pov +W2 +H2 Clock=1").write("f2.ini", "+Iscene.pov Clock=0");
    folder.kf("render 'f*.ini'").clean();
    assert_eq!(colour_of(&folder, "out/f_0001.png"), RED);
    assert_eq!(colour_of(&folder, "out/f_0002.png"), BLUE);
}
