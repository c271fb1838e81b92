//! Scripts before and after each kind of change.

use std::cmp::Reverse;
use std::fs;

use glam::dvec3;

use super::{EditResult, Editor, PartChange, ViewKey, ViewOption};
use crate::math::Value;
use crate::project::{LoadOptions, Loader};

const HEADER: &str = "SOURCE:scene.pov\nFRAMES:100\n";

/// The script's `lines` after a change, or the reason why that was refused.
fn edited(lines: &str, change: impl FnOnce(&Editor<'_>) -> EditResult) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.kfs");
    let mut text = format!("{HEADER}{lines}");
    fs::write(&path, &text).unwrap();
    let script = Loader::default().script(&path, &LoadOptions::default()).unwrap();

    let mut splices = match change(&Editor::new(&script)) {
        Ok(splices) => splices,
        Err(reason) => return reason,
    };
    splices.sort_by_key(|splice| Reverse(splice.span));
    for splice in splices {
        text.replace_range(splice.span.start..splice.span.end, &splice.text);
    }
    text[HEADER.len()..].to_owned()
}

fn with_key_added(lines: &str, time: f64) -> String {
    edited(lines, |editor| editor.track("X")?.add_key(time, Value::number(7.0)))
}

fn with_key_deleted(lines: &str, index: usize) -> String {
    edited(lines, |editor| editor.track("X")?.delete_key(index))
}

fn with_key_moved(lines: &str, index: usize, time: f64) -> String {
    edited(lines, |editor| editor.track("X")?.move_key(index, Some(time), &[]))
}

#[test]
fn moving_one_part_leaves_the_rest_as_written() {
    let part = PartChange { index: 1, number: 5.0 };
    let moved = edited("KEYS:X:1=<1.0, 2, 3>:9=<0,0,0>", |editor| {
        editor.track("X")?.move_key(0, Some(1.0), &[part])
    });
    assert_eq!(moved, "KEYS:X:1=<1.0, 5, 3>:9=<0,0,0>");
}

#[test]
fn seconds_stay_seconds_only_where_they_are_exact() {
    assert_eq!(with_key_moved("KEYS:X:1=0:1s=1", 1, 37.0), "KEYS:X:1=0:1.5s=1");
    assert_eq!(with_key_moved("KEYS:X:1=0:1s=1", 1, 26.0), "KEYS:X:1=0:26=1");
}

#[test]
fn ranges_that_meet_share_a_key() {
    let ranges = "ANIMATIONPOINT:X:1:10:0:1:10:20:1:2";
    assert_eq!(with_key_moved(ranges, 1, 12.0), "ANIMATIONPOINT:X:1:12:0:1:12:20:1:2");
    assert_eq!(with_key_deleted(ranges, 1), "ANIMATIONPOINT:X:1:20:0:2");
}

#[test]
fn a_new_key_copies_the_separator_and_the_ease() {
    let keys = "KEYS : X : 5=0 : quad-in : 20=1";
    assert_eq!(with_key_added(keys, 9.0), "KEYS : X : 5=0 : quad-in : 9=7 : quad-in : 20=1");
    assert_eq!(with_key_added(keys, 2.0), "KEYS : X : 2=7 : 5=0 : quad-in : 20=1");
    assert_eq!(with_key_added(keys, 5.0), "there is a key on that frame already");
}

#[test]
fn a_new_key_splits_a_range_or_adds_one() {
    let range = "ANIMATIONPOINT:X:5:20:0:1";
    assert_eq!(with_key_added(range, 2.0), "ANIMATIONPOINT:X:2:5:7:0:5:20:0:1");
    assert_eq!(with_key_added(range, 9.0), "ANIMATIONPOINT:X:5:9:0:7:9:20:7:1");
    assert_eq!(with_key_added(range, 30.0), "ANIMATIONPOINT:X:5:20:0:1:20:30:1:7");
}

#[test]
fn deleting_the_last_key_takes_the_ease_before_it() {
    assert_eq!(with_key_deleted("KEYS:X:1=0:5=1:quad-in:9=2", 2), "KEYS:X:1=0:5=1");
    assert_eq!(with_key_deleted("KEYS:X:1=0", 0), "the track would have no keys left");
}

#[test]
fn deleting_a_lines_only_key_removes_the_line_but_not_its_comment() {
    assert_eq!(with_key_deleted("KEYS:X:1=0\r\nKEYS:X:5=1:9=2", 0), "KEYS:X:5=1:9=2");
    assert_eq!(with_key_deleted("KEYS:X:1=0 // why\nKEYS:X:5=1:9=2", 0), "// why\nKEYS:X:5=1:9=2");
}

#[test]
fn a_computed_time_is_refused_with_its_place() {
    assert_eq!(
        with_key_moved("MARK:hit:5\nKEYS:X:1=0:hit=1", 1, 9.0),
        "it comes from the expression `hit`, at a.kfs:4"
    );
}

fn with_id_deleted(lines: &str, id: &str) -> String {
    edited(lines, |editor| {
        let track = editor.track("X")?;
        track.delete_key(track.index_of(id)?)
    })
}

#[test]
fn an_id_means_its_own_key_or_none() {
    assert_eq!(with_id_deleted("KEYS:X:1=0:5=9:11=4:21=1", "21=1"), "KEYS:X:1=0:5=9:11=4");
    assert_eq!(with_id_deleted("PATH:X:1:9:7:0:1:4", "1"), "PATH:X:1:9:7:0:4");
    let refusal = "that key has been changed elsewhere";
    assert_eq!(with_id_deleted("KEYS:X:11=0:21=4:31=1", "21=1"), refusal);
    assert_eq!(with_id_deleted("PATH:X:1:9:0:1:0:2", "0 (2 of 2)"), "PATH:X:1:9:0:1:2");
    assert_eq!(with_id_deleted("PATH:X:1:9:0:3:0:1:0", "0 (2 of 2)"), refusal);
}

#[test]
fn only_a_range_that_shares_no_end_loses_both() {
    let also_deleted = |index| {
        edited("ANIMATIONPOINT:X:1:5:0:1:5:9:1:2:20:30:7:8", |editor| {
            Err(format!("{:?}", editor.track("X")?.also_deleted(index)))
        })
    };
    assert_eq!(
        [0, 1, 2, 3, 4].map(also_deleted),
        ["None", "None", "None", "Some(30.0)", "Some(20.0)"]
    );
}

#[test]
fn a_new_key_of_poses_names_one_of_them() {
    let lines = "BONE:B:length=1\nPOSE:up:B.angle=9\nPOSE:down:B.angle=0\nPOSEKEYS:W:1=up:9=up";
    let with_pose = |pose| edited(lines, |editor| editor.track("B.angle")?.add_pose_key(5.0, pose));
    assert_eq!(with_pose("down"), lines.replace("1=up:", "1=up:5=down:"));
    assert_eq!(with_pose("down\nFRAMES:1"), "there is no such pose");
}

#[test]
fn a_texts_key_moves_only_in_time() {
    let texts = "TEXT:X:1=\"a:b\":9=\"c\"";
    assert_eq!(with_key_moved(texts, 1, 12.0), texts.replace('9', "12"));
    assert_eq!(with_key_deleted(texts, 0), "TEXT:X:9=\"c\"");
    assert_eq!(with_key_added(texts, 5.0), "a text is written in the script, at a.kfs:3");
}

#[test]
fn a_dragged_target_is_keyed_if_it_has_keys_and_otherwise_shifted() {
    let arm =
        "BONE:A:length=9\nKEYS:T:1=<1,1,0>:9=<1,1,0>\nPATH:P:1:9:<0,0,0>:<2,2,0>\nAIM:A:target=";
    let dragged = |target: &str, time| {
        edited(&format!("{arm}{target}"), |editor| {
            let from = editor.points(time)[0].value;
            Ok(editor.move_point("AIM:A", time, from, dvec3(0.0, 0.3, 0.0))?.splices)
        })
    };
    assert_eq!(dragged("<1.0, 1, 0>:weight=1", 5.0), format!("{arm}<1.0, 1.3, 0>:weight=1"));
    assert_eq!(dragged("T * 1", 5.0), format!("{arm}T * 1 + <0,0.3,0>"));
    assert_eq!(dragged("T + <0,-0.1,0>", 5.0), format!("{arm}T + <0,0.2,0>"));
    assert_eq!(dragged("T - <0,1,0>", 5.0), format!("{arm}T - <0,1,0> + <0,0.3,0>"));
    assert_eq!(dragged("T", 5.0), arm.replace(":9=", ":5=<1,1.3,0>:9=") + "T");
    assert_eq!(dragged("T", 9.0), arm.replace("9=<1,1,0>", "9=<1,1.3,0>") + "T");
    assert_eq!(dragged("P", 5.0), "it follows the path `P`, whose points can be dragged");
}

#[test]
fn a_new_track_of_the_view_keeps_the_views_that_are_keyed_and_takes_a_free_name() {
    let point = |x| Value::from_parts(&[x, 0.0, 0.0]);
    let option = |name, track_name| ViewOption {
        name,
        track_name,
        value: point(7.0),
        old_value: point(1.0),
        has_changed: true,
    };
    let view = ViewKey {
        time: 5.0,
        options: vec![option("location", "From"), option("look_at", "At")],
        up: None,
        scene_mentions: &|word| word == "At",
    };
    let keyed = edited("KEYS:Eye:1=<0,0,9>\nCAMERA:location=Eye:look_at=<1,0,0>", |editor| {
        Ok(editor.key_view(&view)?.splices)
    });
    assert_eq!(
        keyed,
        "KEYS:Eye:1=<0,0,9>:5=<7,0,0>\nCAMERA:location=Eye:look_at=At2\nKEYS:At2:1=<1,0,0>:5=<7,0,0>\n"
    );
}

#[test]
fn a_point_or_a_mark_that_is_no_longer_where_it_was_seen_stays() {
    let lines = "MARK:m:5\nBONE:A:length=9\nAIM:A:target=<1,5,3>";
    let point = edited(lines, |editor| {
        Ok(editor.move_point("AIM:A", 1.0, dvec3(4.0, 2.0, 0.0), dvec3(1.0, 0.0, 0.0))?.splices)
    });
    assert_eq!(point, "that point has been changed elsewhere");
    assert_eq!(
        edited(lines, |editor| editor.move_mark("m", Some(2.0), 3.0)),
        "that mark has been changed elsewhere"
    );
    assert_eq!(
        edited(lines, |editor| editor.move_mark("m", Some(5.0), 3.0)),
        lines.replace("m:5", "m:3")
    );
}
