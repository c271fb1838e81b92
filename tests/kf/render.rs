//! `kf render`: the right pixels, and only the work that is needed.

use crate::support::{BALL, Folder, KF, Run, wall};

pub const RENDER: &str = "render Script.kfs --size 32x24";

pub fn sliding(frames: u32) -> String {
    format!("FRAMES:{frames}\nANIMATIONPOINT:Slide:1:end:-2:2\n")
}

pub fn image(folder: &Folder, frame: u32) -> Vec<u8> {
    folder.pixels(&format!("out/scene_{frame:04}.png"))
}

/// What povray itself makes of one frame's file.
#[track_caller]
pub fn assert_as_lone_render(folder: &Folder, frame: u32, frames: u32, options: &str) {
    let lone = format!(
        "out/scene_{frame:04}.pov -D +W32 +H24 +A0.3 -J +WT1 +KFF{frames} +SF{frame} +EF{frame} +O./lone.png {options}"
    );
    folder.run("povray", &lone).ok();
    let digits = frames.to_string().len();
    assert!(
        image(folder, frame) == folder.pixels(&format!("lone{frame:0digits$}.png")),
        "frame {frame}"
    );
}

#[track_caller]
pub fn assert_renders(folder: &Folder, options: &str, count: u32) -> Run {
    folder.kf(&format!("{RENDER} {options}")).ok().says(&format!(": {count} rendered"))
}

#[test]
#[ignore = "needs povray"]
fn pixels_equal_a_lone_render_with_or_without_a_version() {
    let clocked =
        "sphere { y * (2 * clock - 1), 0.3 + mod(frame_number, 3) / 9 pigment { rgb y } }";
    let unversioned = BALL.lines().skip(2).collect::<Vec<_>>().join("\n");
    for scene in [BALL, &unversioned, &format!("\u{feff}{BALL}")] {
        // Enough light frames that the later ones share processes.
        let folder = Folder::new(&sliding(80), format!("{scene}\n{clocked}"));
        assert_renders(&folder, "", 80);
        [1, 55, 80].into_iter().for_each(|frame| assert_as_lone_render(&folder, frame, 80, ""));
    }
}

#[test]
#[ignore = "needs povray"]
fn threads_are_added_only_where_they_cannot_change_pixels() {
    let cores = std::thread::available_parallelism().unwrap();
    for (extra, threads) in [
        ("", cores.get()),
        (
            "#include \"colors.inc\"\n#include \"stones.inc\"\n#include \"textures.inc\"",
            cores.get(),
        ),
        (
            "#include \"colors.inc\"\n#include \"stones.inc\"\nplane { z, 3 texture { T_Grnt19 } }",
            1,
        ),
        ("plane { z, 3 pigment { rgb 1 } finish { crand 0.5 } }", 1),
    ] {
        let folder = Folder::new(&sliding(2), format!("{BALL}{extra}"));
        folder.program("spy", "echo \"$@\" >> calls; exec povray \"$@\"");
        assert_renders(&folder, "--povray ./spy --frames 2 -- +Q3 +FN8", 1);
        assert!(folder.read("calls").contains(&format!("+WT{threads} ")));
        assert_as_lone_render(&folder, 2, 2, "+Q3");
    }
}

#[test]
#[ignore = "needs povray"]
fn a_single_frame_has_a_clock() {
    let folder = Folder::new(
        "FRAMES:1\nKEYS:Slide:1=0",
        format!("{BALL}#if (clock != 0 | frame_number != 1) #error \"no\" #end"),
    );
    assert_renders(&folder, "", 1);
}

#[test]
#[ignore = "needs povray"]
fn only_moved_frames_are_rendered_and_holds_only_once() {
    let folder = Folder::new("FRAMES:9\nKEYS:Slide:1=0:linear:3=1:linear:5=2", BALL);
    assert_renders(&folder, "", 5);
    assert!(image(&folder, 9) == image(&folder, 5) && image(&folder, 4) != image(&folder, 5));
    assert_renders(&folder, "", 0);
    assert_renders(folder.script("FRAMES:12\nKEYS:Slide:1=-1:linear:3=1:linear:5=2"), "", 2);
    assert_renders(folder.script("FRAMES:3\nKEYS:Slide:1=-1:linear:3=1"), "", 0);
    assert_eq!(folder.list("out", ".png").len(), 3);
    assert_renders(&folder, "--force", 3);

    let whole = folder.bytes("out/scene_0002.png");
    folder.write("out/scene_0002.png", &whole[..whole.len() - 1]);
    std::fs::remove_dir_all(folder.path("out/.kf")).unwrap();
    assert_renders(&folder, "", 1);
}

#[test]
#[ignore = "needs povray"]
fn every_kind_of_input_makes_a_frame_stale() {
    let scene = format!(
        "{BALL}#include \"shapes.inc\"\n#include \"parts/outer.inc\"
#declare Folder = \"out\"; #declare Font = \"font.ttf\"; text {{ ttf Font concat(\"a\", str(1, 0, 0)) 1, 0 }}
plane {{ z, 5 pigment {{ image_map {{ png \"map\" }} }} }}
#if (file_exists(\"later.txt\")) #end"
    );
    let folder = Folder::new(&sliding(1), scene);
    let standard =
        |name: &str| std::fs::read(format!("/usr/share/povray-3.7/include/{name}")).unwrap();
    folder.write("parts/outer.inc", "#include \"inner\"").write("inner.inc", "");
    folder.write("font.ttf", standard("timrom.ttf")).write("map.png", standard("plasma2.png"));
    assert_renders(&folder, "", 1).clean();
    assert_renders(folder.write("unrelated.inc", "x").write("inner.inc", ""), "", 0);
    for (name, bytes) in [
        ("inner.inc", b"#include \"colors.inc\"".to_vec()),
        ("colors.inc", b"// This one hides the standard one.".to_vec()),
        ("font.ttf", standard("crystal.ttf")),
        ("map.png", standard("plasma3.png")),
        ("later.txt", Vec::new()),
        ("povray.ini", b"Quality=5".to_vec()),
    ] {
        assert_renders(folder.write(name, bytes), "", 1);
    }
    folder
        .write("scene.pov", format!("{BALL}#fopen Data \"data.txt\" read #read (Data, Size)"))
        .write("data.txt", "1,");
    folder.write("mine.ini", "Library_Path=parts").write("parts/header.inc", "#version 3.7;");
    for options in ["", "--draft", "-- +A0.1", "-- mine.ini +HIheader.inc"] {
        assert_renders(&folder, options, 1);
        assert_renders(&folder, options, 0);
    }
    for (name, text) in [
        ("data.txt", "2,"),
        ("mine.ini", "Library_Path=parts\nOutput_File_Type=J"),
        ("parts/header.inc", "#version 3.7; //"),
    ] {
        assert_renders(folder.write(name, text), "-- mine.ini +HIheader.inc", 1);
    }
}

#[test]
#[ignore = "needs povray"]
fn the_version_and_the_loops_values_count_where_they_matter() {
    let folder = Folder::new("FRAMES:2\nKEYS:Slide:1=0", BALL);
    folder.program("newer", "[ \"$1\" = --version ] && exec cat version; exec povray \"$@\"");
    for (version, count) in [("3.7.1", 1), ("3.7.1", 0), ("3.7.2", 1)] {
        assert_renders(
            folder.write("version", format!("POV-Ray {version}\n")),
            "--povray ./newer",
            count,
        );
    }
    for (word, after_lengthening) in [("frame_number", 1), ("clock", 3)] {
        folder.write("scene.pov", format!("{BALL}#include \"a.inc\"\nUsed()"));
        folder.write("a.inc", format!("#macro Used() #local A = {word}; #end"));
        assert_renders(folder.script("FRAMES:2\nKEYS:Slide:1=0"), "", 2);
        assert_renders(folder.script("FRAMES:3\nKEYS:Slide:1=0"), "", after_lengthening);
    }
}

#[test]
#[ignore = "needs povray"]
fn awkward_folders_and_a_local_ini_change_nothing() {
    let awkward = format!("it's; a=#[caf\u{e9}] \"100%\"/{0}/{0}", "long".repeat(40));
    let folder =
        Folder::new(&sliding(2), format!("{BALL}#include \"colors.inc\"\n#include \"near.inc\""));
    folder.write("near.inc", "sphere { y, 0.5 pigment { Green } }");
    assert_renders(&folder, "", 2);
    for (name, bytes) in [
        ("sc\u{e8}ne 1.pov", folder.bytes("scene.pov")),
        ("near.inc", folder.bytes("near.inc")),
        ("povray.ini", b"Verbose=off".into()),
    ] {
        folder.write(&format!("{awkward}/{name}"), bytes);
    }
    folder.write(
        &format!("{awkward}/Script.kfs"),
        format!("SOURCE:sc\u{e8}ne 1.pov\n{}", sliding(2)),
    );
    let mut command = folder.command(KF, "render --size 32x24");
    Run::of(command.arg(format!("{awkward}/Script.kfs")).env("TMPDIR", folder.path(&awkward)))
        .clean();
    assert!(folder.pixels(&format!("{awkward}/out/sc\u{e8}ne 1_0002.png")) == image(&folder, 2));
}

#[test]
#[ignore = "needs povray"]
fn shards_at_once_leave_nothing_for_the_last_run() {
    let folder = Folder::new(&sliding(7), BALL);
    for shard in [1, 2, 3].map(|shard| folder.start(&format!("{RENDER} --shard {shard}/3"))) {
        Run::finish(shard).clean();
    }
    assert_renders(&folder, "", 0);
    assert_eq!(folder.list("out", "").len(), 7 + 7 + 1);
}

#[test]
#[ignore = "needs povray"]
fn the_ini_file_renders_the_same_pictures_in_povrays_own_loop() {
    let folder = Folder::new(
        &format!("FILENUMBER:0\n{}", sliding(3)),
        format!("{BALL}#include \"near.inc\""),
    );
    folder
        .write("near.inc", "sphere { y * clock, 0.5 pigment { rgb y } }")
        .kf("Script.kfs --ini")
        .clean();
    assert_eq!(folder.list("out", ".pov").len(), 3);
    Run::of(folder.command("povray", "scene.ini -D +W32 +H24").current_dir(folder.path("out")))
        .ok();
    assert_renders(&folder, "", 3);
    assert!(folder.pixels("out/scene-loop-3.png") == image(&folder, 2));
    folder.write("out/scene.ini", "; mine").kf("Script.kfs --ini").fails("kf did not write it");
}

#[test]
#[ignore = "needs povray"]
fn a_small_memory_budget_runs_one_process_at_a_time() {
    let folder = Folder::new(&sliding(4), BALL);
    // Each signs in before it looks, so that of two which start together one sees the other.
    let look = "echo $$ >> ids; for id in $(cat ids); do [ $id != $$ ] && kill -0 $id && echo > overlap; done";
    folder.program("spy", &format!("[ \"$1\" = --version ] || {{ {look}; }}; exec povray \"$@\""));
    assert_renders(&folder, "--povray ./spy --memory 10M", 4);
    assert!(!folder.path("overlap").exists());
    assert_renders(&folder, "--povray ./spy --force", 4);
    assert!(folder.path("overlap").exists());
}

#[test]
#[ignore = "needs povray"]
fn povray_itself_reads_the_options_file_that_its_gui_is_given() {
    let folder = Folder::new("", wall("#include \"a.inc\"", "rgb <clock, 0, Blue>"));
    folder.write("a.inc", "").write("old.ini", "[Short]\nInput_File_Name=scene.pov\nFinal_Frame=2\nDeclare=Blue=1\nPost_Frame_Command=false");
    folder.program(
        "pvengine64",
        "[ \"$1 $2 $#\" = '/NORESTORE /EXIT 3' ] && cd \"${3%/*}\" && exec povray \"$3\"",
    );
    let render = || folder.kf("render old.ini[Short] --size 8x6 --povray ./pvengine64");
    render().ok();
    assert_eq!([folder.colour(1), folder.colour(2)], [[0, 0, 255], [255, 0, 255]]);
    folder.write("a.inc", "// one\nsphere { 0, oops }\n");
    render().fails("a.inc:2");
}
