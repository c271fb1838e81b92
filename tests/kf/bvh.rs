//! BVH recordings, and the options of MOTION.

use glam::DVec3;

use crate::support::{Folder, Loaded, as_saved, assert_near, shared};

/// A root that walks along z, and an arm whose angle passes through 180.
pub const SWING: &str = include_str!("../../fixtures/swing.bvh");

fn with(recording: impl AsRef<[u8]>, options: &str) -> Folder {
    let folder = Folder::new(&format!("FPS:10\nMOTION:M:clip.bvh:{options}"), "M.figure");
    folder.write("clip.bvh", recording);
    folder
}

fn tips(animation: &Loaded) -> Vec<DVec3> {
    (1..=animation.0.frame_count()).map(|frame| animation.point("M.Arm.tail", frame)).collect()
}

/// Where Blender puts one joint on one frame.
struct BlenderJoint {
    frame: u32,
    name: String,
    position: DVec3,
}

fn read_blender_joints(table: &str) -> Vec<BlenderJoint> {
    let mut joints = Vec::new();
    for line in table.lines().skip(1) {
        let cells: Vec<&str> = line.split(',').collect();
        joints.push(BlenderJoint {
            frame: cells[0].parse().unwrap(),
            name: cells[1].trim_start_matches("mixamorig:").replace(['.', '-'], "_"),
            position: DVec3::from([2, 3, 4].map(|column| cells[column].parse().unwrap())),
        });
    }
    joints
}

/// The longest side of the box around the joints of the first frame.
fn figure_size(joints: &[BlenderJoint]) -> f64 {
    let first_frame = joints.iter().filter(|joint| joint.frame == joints[0].frame);
    let positions = first_frame.map(|joint| joint.position);
    let low = positions.clone().fold(DVec3::INFINITY, DVec3::min);
    let high = positions.fold(DVec3::NEG_INFINITY, DVec3::max);
    (high - low).max_element()
}

#[test]
#[ignore = "needs ../shared"]
fn real_recordings_match_blender() {
    let mut checked = 0;
    for entry in shared("motion/expected").read_dir().unwrap() {
        let expected = entry.unwrap().path();
        let recording = shared("motion").join(expected.with_extension("bvh").file_name().unwrap());
        let animation = with(std::fs::read(&recording).unwrap(), "axes=raw:fps=10").load();
        assert_eq!(animation.0.warnings(), [""; 0]);

        let joints = read_blender_joints(&std::fs::read_to_string(&expected).unwrap());
        let size = figure_size(&joints);
        let mut worst: f64 = 0.0;
        for joint in &joints {
            let found = animation.point(&format!("M.{}.head", joint.name), joint.frame);
            worst = worst.max(found.distance(joint.position) / size);
        }
        println!("{}: {worst:.1e}", recording.file_name().unwrap().display());
        assert!(worst < 1e-5);
        checked += 1;
    }
    assert_eq!(checked, 7);
}

#[test]
fn a_clip_plays_in_real_time_unmirrored_by_the_short_way() {
    let animation = with(SWING, "").load();
    assert_eq!(animation.0.frame_count(), 5);
    assert_near(animation.point("M.Arm.head", 1), [1.0, 12.0, 0.0], 1e-12);
    assert_near(animation.point("M.Hips.tail", 1), [0.0, 8.0, 0.0], 1e-12);
    assert_near(animation.point("M.Arm.tail", 2), [-2.0, 12.0, -1.0], 1e-12);
    // Z is listed first, so it applies last: x turns about y to -z, and stays there.
    assert_near(animation.point("M.Arm.tail", 5), [1.0, 13.0, -1.0], 1e-12);
    assert_eq!(animation.point("M.Arm.tail", 50), animation.point("M.Arm.tail", 5));
}

#[test]
fn options_place_trim_and_loop_a_clip() {
    for (options, frame, hips) in [
        ("axes=raw", 3, [0.0, 10.0, 2.0]),
        ("scale=2", 3, [0.0, 20.0, -4.0]),
        ("height=6", 3, [0.0, 5.0, -1.0]),
        ("up=z", 3, [0.0, 2.0, 10.0]),
        ("start=0.2s", 4, [0.0, 10.0, -1.0]),
        ("from=2", 1, [0.0, 10.0, -2.0]),
        ("to=0.2s", 9, [0.0, 10.0, -2.0]),
        ("speed=2", 2, [0.0, 10.0, -2.0]),
        ("fps=10", 2, [0.0, 10.0, -2.0]),
        ("parent=Cart\nBONE:Cart:head=<5,0,0>:rotate=<0,90,0>", 3, [3.0, 10.0, 0.0]),
        ("\nLOOP:M:repeat", 6, [0.0, 10.0, -1.0]),
        ("\nLOOP:M:offset", 10, [0.0, 10.0, -9.0]),
    ] {
        assert!(
            with(SWING, options).load().point("M.Hips.head", frame).distance(hips.into()) < 1e-9,
            "{options}"
        );
    }
}

#[test]
fn a_figure_that_rests_lying_down_is_measured_as_it_plays() {
    let upright = SWING.replace(" 0 0 0 170", " 0 90 0 180").replace(" 0 0 0 -170", " 0 90 0 180");
    let folder = with(upright, "up=z:height=6");
    folder.kf("inspect clip.bvh").says(":up=z:");
    let animation = folder.load();
    let height = animation.number("M.Arm.head.y", 1) - animation.number("M.Leg.tail.y", 1);
    assert!((height - 6.0).abs() < 1e-9);
}

#[test]
fn a_recording_reads_the_same_however_it_was_written() {
    let expected = tips(&with(SWING, "").load());
    let rewritten = [
        ("tabs", SWING.replace(' ', "\t")),
        (
            "lower case",
            SWING
                .replace("JOINT", "joint")
                .replace("End Site", "end site")
                .replace("MOTION", "Motion")
                .replace("rotation", "ROTATION"),
        ),
        ("numbers", SWING.replace("0.2", ".2").replace("170", "1.7e+2")),
        ("braces on the line", SWING.replace("\n{", " {")),
        ("a namespace", SWING.replace("ROOT ", "ROOT rig:").replace("JOINT ", "JOINT rig:")),
    ];
    for (how, bytes) in
        as_saved(SWING).into_iter().chain(rewritten.map(|(how, text)| (how, text.into_bytes())))
    {
        let animation = with(bytes, "").load();
        assert_eq!(tips(&animation), expected, "{how}");
        assert_eq!(animation.0.warnings(), [""; 0], "{how}");
    }
    let folder = with(SWING, "");
    assert_eq!(
        tips(&folder.script("FPS:10\nMOTION:M:C:\\Takes\\clip.bvh:speed=1").load()),
        expected
    );
}

#[test]
fn flaws_that_can_be_mended_draw_a_warning() {
    for (recording, warning, frames) in [
        (SWING.replace("Frames: 3", "Frames: 99999999999999999999"), "but holds 3", 5),
        (SWING[..SWING.len() - 9].to_owned(), "cut short", 3),
        (SWING.replace("0 10 2", "0 10 -nan(ind)"), "1 missing value filled in", 5),
    ] {
        let animation = with(recording, "").load();
        assert!(animation.warns(warning), "{warning}");
        assert_eq!(animation.0.frame_count(), frames);
        assert_eq!(animation.number("M.Hips.head.z", 3), -2.0);
    }
    let wide = with(SWING.replace("0 10 2", "0 10 2 7"), "").kf("Script.kfs");
    wide.fails("this row has 10 values, but 9 are needed").says("clip.bvh:29:1");
    let deep = format!("HIERARCHY\nROOT a {{\n{}", "JOINT a {\n".repeat(50_000));
    with(deep, "").kf("Script.kfs").fails("one too many");
}

#[test]
fn a_faulty_option_is_the_only_error_though_the_length_is_then_unknown() {
    let run = with(SWING, "sped=2").kf("check Script.kfs").fails("did you mean `speed`");
    assert!(!run.err.contains("FRAMES"), "{}", run.err);
}

fn joint(name: &str) -> String {
    format!("JOINT {name}\n{{\nOFFSET 0 1 0\nCHANNELS 0\n}}\n")
}

fn root(name: &str, children: &str) -> String {
    format!("ROOT {name}\n{{\nOFFSET 9 9 9\nCHANNELS 1 Xposition\n{children}}}\n")
}

#[test]
fn joints_get_usable_names_and_outrank_tokens() {
    let joints = ["head", "Left End Arm", "a.b", "a:b", "a_b_2", "2nd"].map(joint).concat();
    let recording = format!(
        "HIERARCHY\n{}{}MOTION\nFrames: 1\nFrame Time: .0083333\n4 5\n",
        root("End", &joints),
        root("Prop", "")
    );
    let folder = with(recording, "");
    insta::assert_snapshot!(folder.kf("inspect clip.bvh").clean().out);
    assert_eq!(
        folder.write("scene.pov", "M.head.head M.Prop.head.x").load().frame(1),
        "<4,10,-9> 5"
    );
}

/// A project that plays a recording of one joint with two channels.
fn one_joint(frames: &str, time: &str, rows: &str) -> Folder {
    let folder = Folder::new("MOTION:M:a.bvh", "M.figure");
    let joint = "ROOT Hips\n{\nOFFSET 0 1 0\nCHANNELS 2 Yposition Zrotation\nEnd Site\n{\nOFFSET 0 2 0\n}\n}";
    let recording =
        format!("HIERARCHY\n{joint}\nMOTION\nFrames: {frames}\nFrame Time: {time}\n{rows}");
    folder.write("a.bvh", recording);
    folder
}

#[test]
fn no_rows_are_the_rest_pose_and_short_or_huge_numbers_are_understood() {
    let rest = one_joint("0", "0.01", "").load();
    assert_eq!(rest.parts("M.Hips.tail", 1), [0.0, 3.0, 0.0]);
    assert_eq!(rest.0.warnings(), [""; 0]);
    one_joint("9", "0.01", "").kf("Script.kfs").fails("no whole rows");
    for (time, rate) in [
        ("0.0083", "120"),
        ("0.017", "60"),
        ("0.033", "30"),
        ("0.008", "125"),
        ("0.033367", "29.9697"),
        ("0.3", "3.33333"),
    ] {
        one_joint("1", time, "0 0")
            .kf("inspect a.bvh")
            .clean()
            .says(&format!(" {rate} rows a second"));
    }
    one_joint("1", "0.01", "0 9.09615e+33").kf("Script.kfs").fails("is too large");
}
