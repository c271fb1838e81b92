//! What each frame reads: an edit renders just the frames that it can change.

use crate::render::{RENDER, assert_renders};
use crate::support::{BLUE, Folder, KF, RED, Run, flat_png, wall};

const PAINT_RED: &str = "#declare Paint = rgb <1, 0, 0>;";
const PAINT_BLUE: &str = "#declare Paint = rgb <0, 0, 1>;";

/// Checks that the last frame is red and cached until `file` is saved in blue, and that the save
/// renders `count` frames again.
#[track_caller]
fn assert_follows(folder: &Folder, options: &str, file: &str, count: u32) {
    let is_image = file.ends_with(".png");
    let red = if is_image { flat_png(RED) } else { PAINT_RED.into() };
    let blue = if is_image { flat_png(BLUE) } else { PAINT_BLUE.into() };
    let last = folder.load().0.frame_count();
    folder.write(file, red).kf(&format!("{RENDER} {options}")).ok();
    assert_eq!(folder.colour(last), RED);
    assert_renders(folder, options, 0);
    assert_renders(folder.write(file, blue), options, count);
    assert_eq!(folder.colour(last), BLUE);
}

#[test]
#[ignore = "needs povray"]
fn editing_one_step_renders_one_frame() {
    let step = r#"concat("step", str(frame_number, 0, 0), ".inc")"#;
    for code in [
        format!("#include {step}"),
        format!("#declare Name = {step};\n#include Name"),
        format!("#include \"parts/loader.inc\"\nLoad({step})"),
        "#declare Steps = array[2] { \"step1.inc\", \"step2\" }\n#include Steps[frame_number - 1]".into(),
        "#fopen List \"list.txt\" read #for (I, 1, frame_number) #read (List, Name) #end\n#include Name".into(),
    ] {
        let folder = Folder::new("FRAMES:2", wall(&code, "Paint"));
        folder.write("parts/loader.inc", "#macro Load(File) #include File #end");
        folder.write("list.txt", "\"step1.inc\", \"step2.inc\"").write("step1.inc", PAINT_RED);
        assert_follows(&folder, "", "step2.inc", 1);
        // What only that step includes counts for only that frame too.
        assert_follows(folder.write("step2.inc", "#include \"inner.inc\""), "", "inner.inc", 1);
    }
}

#[test]
#[ignore = "needs povray"]
fn images_are_followed_however_they_are_named() {
    let faces =
        r#"#macro Face1() image_map { png "a" } #end #macro Face2() image_map { png "b" } #end"#;
    for (code, pigment, file, count) in [
        (faces, "Face$N$()", "b.png", 2),
        ("", r#"image_map { png "map$N$.png" }"#, "map2.png", 1),
        ("", r#"image_map { strlwr("B.PNG") }"#, "b.png", 1),
        (r#"#macro Name() "b" #end"#, "image_map { png Name() }", "b.png", 1),
        (
            r#"#macro Set(S) #declare S = "b"; #end #declare N = "a"; Set(N)"#,
            "image_map { png N }",
            "b.png",
            1,
        ),
        (r#"#macro Map(At, S) image_map { png S } #end"#, r#"Map(<1, 2>, "b")"#, "b.png", 1),
    ] {
        let folder = Folder::new("FRAMES:2\nANIMATIONPOINT:$N$:1:2:1:2", wall(code, pigment));
        folder.write("a.png", flat_png(RED)).write("map1.png", flat_png(RED));
        assert_follows(&folder, "", file, count);
    }
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn each_format_has_its_default_extension_and_a_folder_exists() {
    let folder = Folder::new("FRAMES:1", wall("", "image_map { bmp \"map\" }"));
    for colour in [RED, BLUE] {
        folder.write("flat.png", flat_png(colour)).run("ffmpeg", "-y -i flat.png map.bmp").ok();
        assert_renders(&folder, "", 1);
        assert_eq!(folder.colour(1), colour);
    }
    assert_renders(folder.write("scene.pov", wall("", "rgb z * file_exists(\"flag\")")), "", 1);
    assert_renders(folder.write("flag/inside", ""), "", 1);
    assert_eq!(folder.colour(1), BLUE);
}

#[test]
#[ignore = "needs povray"]
fn library_paths_are_read_as_povray_reads_them() {
    for (ini, options, library) in [
        ("", "-- '+A0.1 +Llib'", "lib"),
        ("", "-- lib/", "lib"),
        ("", r#"-- "Library_Path='my lib'""#, "my lib"),
        ("Library_Path=lib # mine", "", "lib"),
        ("Width=9\rLibrary_Path=decoy2, 'my lib'\r", "", "my lib"),
        ("+W9 +L\"my lib\" +H9", "", "my lib"),
        ("[unused]\n+Ldecoy", "-- 'more.ini[b]'", "lib"),
    ] {
        let folder = Folder::new("FRAMES:1", wall("#include \"paint.inc\"", "Paint"));
        folder.write("povray.ini", ini).write("more.ini", "[a]\n+Ldecoy\n[b]\n+Llib");
        assert_follows(
            folder.write("decoy/paint.inc", PAINT_RED),
            options,
            &format!("{library}/paint.inc"),
            1,
        );
    }

    let folder = Folder::new("FRAMES:1", wall("#include \"paint.inc\"", "Paint"));
    for (paint, summary) in
        [(PAINT_RED, "1 rendered"), (PAINT_RED, "0 rendered"), (PAINT_BLUE, "1 rendered")]
    {
        Run::of(folder.write("lib/paint.inc", paint).command(KF, RENDER).env("POVINC", "lib"))
            .clean()
            .says(summary);
    }
}

#[test]
#[ignore = "needs povray"]
fn saved_radiosity_is_an_input() {
    let scene = |sky: &str| {
        format!(
            "#version 3.7; global_settings {{ assumed_gamma 1 radiosity {{ count 20 }} }} background {{ rgb {sky} }} plane {{ z, 3 pigment {{ rgb 1 }} }}"
        )
    };
    let folder = Folder::new("FRAMES:1", scene("0.5"));
    for sky in ["x", "z"] {
        folder
            .write("bake.pov", scene(sky))
            .run("povray", "-D -F +W32 +H24 bake.pov +RFO +RFsaved")
            .ok();
        assert_renders(&folder, "-- +RFI +RFsaved", 1);
        assert_renders(&folder, "-- +RFI +RFsaved", 0);
    }
}

#[test]
#[ignore = "needs povray"]
fn ordinary_scenes_keep_their_cache_and_their_threads() {
    let cores = std::thread::available_parallelism().unwrap();
    for code in [
        r#"#include "colors.inc" #include "stones.inc" #include "textures.inc""#,
        r#"#include "shapes.inc" object { HF_Square(function { x }, 0, 0, <4, 4>, 0, "", 0, 1) }"#,
        r#"#declare Font = "timrom.ttf"; #declare Label = str(1, 0, 0); text { ttf Font Label 1, 0 }"#,
        r#"#include "strings.inc" #declare One = Parse_String("1");"#,
        r#"#if (file_exists("optional.inc")) #include "optional.inc" #end"#,
    ] {
        let folder = Folder::new("FRAMES:1", wall(code, "rgb 1"));
        folder.program("spy", "echo \"$@\" >> calls; exec povray \"$@\"");
        assert!(!assert_renders(&folder, "--povray ./spy", 1).err.contains("afresh"), "{code}");
        assert_renders(&folder, "--povray ./spy", 0);
        assert!(folder.read("calls").contains(&format!("+WT{cores} ")), "{code}");
    }
}

#[test]
#[ignore = "needs povray"]
fn what_kf_cannot_know_is_rendered_every_time_with_the_reason() {
    for (code, reason) in [
        ("#include \"hidden.inc\"", "kf cannot find `hidden.inc`, though POV-Ray did"),
        ("#include #if (1) \"colors.inc\" #end", "which file the `include` at scene.pov:2 names"),
        ("#declare Today = now;", "uses `now`"),
        (
            r##"#include "strings.inc" Parse_String("#include \"colors.inc\"")"##,
            "writes code for itself",
        ),
        ("#fopen Log \"log.txt\" write #fclose Log", "writes files"),
    ] {
        let folder = Folder::new("FRAMES:2", wall(code, "rgb 1"));
        folder.write("secret/hidden.inc", "").program("wrapper", "exec povray \"$@\" +Lsecret");
        assert_renders(&folder, "--povray ./wrapper", 2).says("renders frames 1-2 afresh");
        assert_renders(&folder, "--povray ./wrapper", 2).says(reason);
    }
}

#[test]
#[ignore = "needs povray"]
fn a_reported_file_that_is_saved_during_the_render_stops_it() {
    let code = r#"#include concat("step", str(frame_number, 0, 0), ".inc")"#;
    let folder = Folder::new("FRAMES:1", wall(code, "Paint"));
    let meddler =
        format!("[ \"$1\" = --version ] || echo '{PAINT_BLUE}' > step1.inc; exec povray \"$@\"");
    folder.write("step1.inc", PAINT_RED).program("meddler", &meddler);
    folder.kf(&format!("{RENDER} --povray ./meddler")).fails("step1.inc changed during the render");
    assert_eq!(folder.list("out", ".png"), [""; 0]);
}

#[test]
#[ignore = "needs povray"]
fn an_error_in_a_copied_include_names_the_users_file() {
    let folder = Folder::new("FRAMES:1", wall("#include \"parts/a.inc\"", "rgb 1"));
    folder
        .write("parts/a.inc", "#include concat(\"b\", str(1, 0, 0))\nbox { Oops }")
        .write("b1.inc", "");
    folder.kf(RENDER).fails("--> parts/a.inc:2:1");
}

#[test]
#[ignore = "needs povray"]
fn explain_names_what_changed_and_verbose_shows_debug() {
    let code = r#"#include "a.inc" #include concat("step", str(frame_number, 0, 0)) #debug concat("at ", str(Grey, 0, 1), "\n")"#;
    let folder = Folder::new("FRAMES:3\nKEYS:Grey:1=0:2=0.5:3=1", wall(code, "rgb Grey"));
    for name in ["a.inc", "step1.inc", "step2.inc", "step3.inc"] {
        folder.write(name, "");
    }
    let reasons =
        |options: &str| folder.kf(&format!("{RENDER} --quiet --explain {options}")).clean().out;
    assert_eq!(reasons(""), "frames 1-3: there is no image\n");
    folder.script("FRAMES:3\nKEYS:Grey:1=0:2=0.5:3=0.9").write("step1.inc", "//");
    assert_eq!(reasons(""), "frame 1: the file `step1` changed\nframe 3: `Grey` changed\n");
    folder.write("a.inc", "//");
    assert_eq!(
        reasons("-- +Q5"),
        "frames 1-3: the file `a.inc` changed; the option `+Q5` is new\n"
    );
    assert_eq!(
        reasons("--verbose --frames 2"),
        "frame 2: the option `+Q5` is no longer used\nframe 2:\nat 0.5\n"
    );
}
