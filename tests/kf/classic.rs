//! KF.jar's scripts.

use proptest::prelude::*;

use crate::support::{Folder, as_saved, in_repository, load, seeded};

pub fn example() -> Folder {
    let folder = Folder::empty();
    for name in ["Script.kfs", "test.pov"] {
        folder.write(name, std::fs::read(in_repository(name)).unwrap());
    }
    folder
}

#[test]
fn the_manuals_example_gives_its_values() {
    let folder = example();
    folder.kf("script.kfs ./out").ok().says("65 frames in ./out: 65 written");
    let names: Vec<String> = (1..=65).map(|n| format!("test_{n:04}.pov")).collect();
    assert_eq!(folder.list("out", ".pov"), names);
    let moving = |frame: usize| {
        let text = folder.read(&format!("out/{}", names[frame - 1]));
        let lines = text.lines().rev().take(4).filter(|line| line.contains('<')).map(str::trim);
        format!("{frame}: {}\n", lines.collect::<Vec<_>>().join(" "))
    };
    insta::assert_snapshot!([1, 2, 20, 30, 31, 33, 60, 65].map(moving).concat());
}

#[test]
fn a_folder_is_kf_jars_way_and_out_defaults_beside_the_script() {
    let folder = Folder::empty();
    folder
        .write("shot/Script.kfs", "SOURCE=a.pov\nFILENUMBER 9999\nFRAMES 2")
        .write("shot/a.pov", "x");
    folder.kf("shot").clean();
    assert_eq!(folder.list("shot", ".pov"), ["a.pov", "a_09999.pov", "a_10000.pov"]);
    folder.kf("shot/Script.kfs --name 'take_######.inc' --quiet").clean();
    assert_eq!(folder.list("shot/out", ".inc"), ["take_009999.inc", "take_010000.inc"]);
}

#[test]
fn ranges_hold_outside_themselves_and_share_ends() {
    let series = |ranges: &str| {
        load(&format!("FRAMES:7\nFILENUMBER:50\nANIMATIONPOINT:A:{ranges}")).series("A")
    };
    assert_eq!(series("3:5:10:20"), [10.0, 10.0, 10.0, 15.0, 20.0, 20.0, 20.0]);
    assert_eq!(series("5:6:7:8:1:2:1:2"), [1.0, 2.0, 2.0, 2.0, 7.0, 8.0, 8.0]);
    assert_eq!(
        series("1:3:0:2\nANIMATIONPOINT:A:3:13:10:20"),
        [0.0, 1.0, 10.0, 11.0, 12.0, 13.0, 14.0]
    );
    assert_eq!(series("3:3:1:9"), [1.0, 1.0, 9.0, 9.0, 9.0, 9.0, 9.0]);
}

#[test]
fn a_script_gives_the_same_frames_however_it_was_saved() {
    let script =
        "SOURCE:scene.pov\nNOTE: caf\u{e9}\nFRAMES:3\nANIMATIONPOINT:H\u{f6}he:1:3:5:0.5\n";
    let typed = "  SOURCE = \"scene.pov\" // it\n\tFRAMES : +3 :\nANIMATIONPOINT: H\u{f6}he : 1 : 3e0 : +5 : .5 : # note\n\x1a";
    for (how, bytes) in as_saved(script).into_iter().chain([("loosely", typed.into())]) {
        for scene in ["<H\u{f6}he>".as_bytes(), b"<H\xf6he>"] {
            let folder = Folder::new("", scene);
            folder.write("Script.kfs", &bytes).kf("Script.kfs").clean();
            assert_eq!(folder.read("out/scene_0002.pov"), "<2.75>", "{how}");
        }
    }
}

#[test]
fn paths_from_another_machine_are_found() {
    for (source, warns) in [
        ("my scenes/a b.pov", false),
        (r"my scenes\a b.pov", false),
        (r#""my scenes\a b.pov""#, false),
        (r"My Scenes\A B.POV", true),
        (r"c:\KeyFrame\near.pov", true),
    ] {
        let folder = Folder::empty();
        folder.write("my scenes/a b.pov", "found").write("near.pov", "found");
        let animation = folder.write("Script.kfs", format!("SOURCE:{source}\nFRAMES:1")).load();
        assert_eq!(animation.frame(1), "found");
        assert_eq!(
            animation.warns("is used"),
            warns && !folder.path("NEAR.POV").exists() || source.starts_with("c:"),
            "{source}"
        );
    }
}

#[test]
fn notes_are_ignored_in_silence() {
    let notes = "NOTE: try this\nDONE: yes\nMATH: see the book\nFrames are fun\n# FRAMES:9\n// FRAMES:9\nFrame 1: start\nkey frames: many";
    Folder::new(&format!("FRAMES:2\n{notes}"), "").kf("Script.kfs").clean().says("2 frames");
}

#[test]
fn usage_errors_exit_with_2() {
    for arguments in [
        "",
        "x --shard 0/2",
        "x --frames 5-1",
        "x --name plain.pov",
        "x --jobs 0",
        "x --precision 18",
        "x --set A",
        "render x movie.mp4",
    ] {
        assert_eq!(Folder::empty().kf(arguments).code, Some(2), "{arguments}");
    }
}

#[test]
fn oversized_files_are_refused_unread() {
    for (name, size) in [("Script.kfs", 64 << 20), ("scene.pov", 1 << 30)] {
        let folder = Folder::new("FRAMES:1", "");
        std::fs::File::options()
            .write(true)
            .open(folder.path(name))
            .unwrap()
            .set_len(size + 1)
            .unwrap();
        folder.kf("Script.kfs").fails("larger than the limit");
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn ranges_in_any_order_have_exact_ends_and_straight_lines(
        shapes in prop::collection::vec((0..4u32, 1..9u32, -1e6..1e6f64, -1e6..1e6f64), 1..6),
        rotation in 0..6usize,
    ) {
        let mut end = 0;
        let ranges: Vec<_> = shapes.iter().map(|&(gap, length, from, to)| {
            let first = end + gap + 1;
            end = first + length;
            (first, end, from, to)
        }).collect();
        let mut lines: Vec<_> = ranges.iter().map(|(a, b, c, d)| format!("ANIMATIONPOINT:A:{a}:{b}:{c}:{d}\n")).collect();
        lines.rotate_left(rotation % ranges.len());
        let animation = load(&format!("FRAMES:80\n{}", lines.concat()));
        for (first, last, from, to) in ranges {
            prop_assert_eq!([animation.number("A", first), animation.number("A", last)], [from, to]);
            prop_assert!((animation.number("A", f64::from(first + last) / 2.0) - (from + to) / 2.0).abs() < 1e-6);
        }
    }

    #[test]
    fn any_name_without_a_colon_is_a_placeholder(name in "[!-9;-~][ -9;-~]{0,6}[!-9;-~]") {
        prop_assume!(!name.contains('/') && !name.starts_with('"'));
        let folder = Folder::new(&format!("FRAMES:1\nANIMATIONPOINT:{name}:1:2:7:8"), format!("\t{name}\t"));
        prop_assert_eq!(folder.load().frame(1), "\t7\t");
    }
}
