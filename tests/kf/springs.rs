//! SPRING and SWAY.

use std::f64::consts::TAU;

use serde_json::{Value as Json, json};

use crate::models::Gltf;
use crate::support::{Folder, assert_near, load};

/// The textbook's response of a spring to a step from 0 to 1, some seconds after that step.
fn step_response(frequency: f64, damping: f64, seconds: f64) -> f64 {
    let rate = TAU * frequency;
    if damping == 1.0 {
        return 1.0 - (1.0 + rate * seconds) * (-rate * seconds).exp();
    }
    let root = (1.0 - damping * damping).abs().sqrt();
    let angle = rate * root * seconds;
    let [even, odd] =
        if damping < 1.0 { [angle.cos(), angle.sin()] } else { [angle.cosh(), angle.sinh()] };
    1.0 - (-damping * rate * seconds).exp() * (even + damping / root * odd)
}

#[test]
fn a_spring_answers_a_step_as_the_textbook_says() {
    for (frequency, damping, fps) in
        [(2.0, 0.3, 24), (2.0, 1.0, 25), (0.7, 3.0, 30), (5.0, 0.0, 24)]
    {
        let loaded = load(&format!(
            "FPS:{fps}\nFRAMES:60\nSPRING:Lag:follow=5 + (frame >= 10):frequency={frequency}:damping={damping}"
        ));
        assert_eq!([1, 10].map(|frame| loaded.number("Lag", frame)), [5.0, 5.0]);
        for thirds in 30..180 {
            let frame = f64::from(thirds) / 3.0;
            let expected = 5.0 + step_response(frequency, damping, (frame - 10.0) / f64::from(fps));
            let found = loaded.number("Lag", frame);
            assert!((found - expected).abs() < 0.005, "{found} is not {expected} at {frame}");
        }
    }
}

#[test]
fn a_spring_follows_a_vector_or_another_spring_and_stops_exactly() {
    let loaded = load(
        "FRAMES:10s\nBONE:Arm\nSPRING:Arm.translate:follow=First:damping=1
SPRING:First:follow=<1,2,3> * (time >= 1):damping=1",
    );
    // Two critical springs in a row have the response of four equal lags.
    let x = TAU * 2.0 * 0.25;
    let share = 1.0 - (-x).exp() * (1.0 + x + x * x / 2.0 + x * x * x / 6.0);
    assert_near(loaded.point("Arm.head", 31), [share, 2.0 * share, 3.0 * share], 0.002);
    assert_eq!(loaded.parts("Arm.head", 200), [1.0, 2.0, 3.0]);
}

#[test]
fn another_frame_rate_samples_the_same_spring_and_set_replaces_it() {
    let folder = Folder::new("FRAMES:13\nSPRING:Lag:follow=time * time", "");
    let last_value = |options: &str, row: usize| {
        let table = folder.kf(&format!("values Script.kfs{options}")).clean().out;
        table.lines().nth(row).unwrap().rsplit(',').next().unwrap().to_owned()
    };
    assert_eq!(last_value("", 13), last_value(" --fps 50", 26));
    assert_eq!(last_value(" --set Lag=7", 13), "7");
}

#[test]
fn a_spring_that_cannot_run_says_why() {
    for (script, message) in [
        ("FRAMES:9\nSPRING:A:follow=B\nEXPR:B:A", "depend on each other: "),
        ("FRAMES:9\nSPRING:A:frequency=3", "SPRING needs `follow=`"),
        (
            "FRAMES:9\nSPRING:A:follow=sqrt(abs(frame - 4.5) - 0.2)",
            "`A` is not finite at frames 5-9",
        ),
        ("FRAMES:500000\nFOR:i=0..9:SPRING:A[i]:follow=time", "too many springs"),
    ] {
        Folder::new(script, "").kf("values Script.kfs").fails(message);
    }
}

#[test]
fn the_tip_of_a_swaying_bone_is_on_a_spring() {
    let loaded = load(
        "FRAMES:4s\nBONE:Car\nBONE:Aerial:parent=Car:axis=y:length=2\nSWAY:Aerial:frequency=1.5
EXPR:Car.translate:<0.01 * (frame > 10), 0, 0>",
    );
    for frame in 11..60 {
        let expected = 0.01 * step_response(1.5, 0.3, f64::from(frame - 10) / 24.0);
        assert_near(loaded.point("Aerial.tail", frame), [expected, 2.0, 0.0], 2e-4);
    }
}

#[test]
fn a_long_tail_curves_behind_a_fast_move_keeps_its_length_and_settles() {
    let loaded = load(
        "FRAMES:12s\nBONE:Link[0]:axis=y\nKEYS:Link[0].translate:1=<0,0,0>:linear:25=<4,0,0>
FOR:i=1..20:BONE:Link[i]:parent=Link[i-1]:length=0.05\nSWAY:Link[1]",
    );
    let leans: Vec<f64> =
        (1..=20).map(|i| -loaded.direction(&format!("Link[{i}]"), 20).x).collect();
    assert!(leans.iter().all(|&lean| lean > 0.0 && lean < 0.9), "{leans:?}");
    let length = loaded.point("Link[20].tail", 20).distance(loaded.point("Link[20].head", 20));
    assert!((length - 0.05).abs() < 1e-9);
    assert_near(loaded.point("Link[20].tail", 280), [4.0, 1.0, 0.0], 1e-12);
}

#[test]
fn a_bone_that_cannot_sway_says_why() {
    for (lines, message) in [
        ("BONE:B\nSWAY:B", "has no length"),
        ("AIM:A:target=y\nSWAY:A", "an IK, an AIM or a LOOK turns it"),
        ("BONE:B:parent=A:length=1\nSWAY:A\nSWAY:B", "another line sways it already"),
    ] {
        let script = format!("FRAMES:9\nBONE:A:length=1\n{lines}");
        Folder::new(&script, "").kf("values Script.kfs").fails(message);
    }
}

/// A lock of hair that sticks out along x, with a ball below it that it may fall on.
fn lock_of_hair(version: u8, ball_radius: f64, lines: &str) -> Folder {
    let mut file = Gltf::square();
    file.0["nodes"] = json!([
        { "name": "Head", "children": [1], "mesh": 0 },
        { "name": "Hair", "children": [2] },
        { "name": "Tip", "translation": [0.1, 0, 0] },
    ]);
    let extensions: [Json; 2] = [
        json!({ "VRM": { "secondaryAnimation": {
            "boneGroups": [{
                "bones": [1], "stiffiness": 1, "gravityPower": 1, "gravityDir": { "y": -1 }, "colliderGroups": [0],
            }],
            "colliderGroups": [{
                "node": 0, "colliders": [{ "offset": { "x": 0.1, "y": -0.1 }, "radius": ball_radius }],
            }],
        } } }),
        json!({ "VRMC_springBone": {
            "springs": [{ "joints": [{ "node": 1, "gravityPower": 1 }, { "node": 2 }], "colliderGroups": [0] }],
            "colliderGroups": [{ "colliders": [0] }],
            "colliders": [{ "node": 0, "shape": { "capsule": {
                "offset": [0.1, -0.1, -1], "tail": [0.1, -0.1, 1], "radius": ball_radius,
            } } }],
        } }),
    ];
    file.0["extensions"] = extensions[usize::from(version)].clone();
    let folder = Folder::new(&format!("FRAMES:4s\nMODEL:M:m.gltf:scale=10:sway\n{lines}"), "");
    folder.write("m.gltf", file.0.to_string());
    folder
}

#[test]
fn a_vrms_hair_hangs_between_its_pose_and_its_weight_unless_a_collider_holds_it_up() {
    for version in [0, 1] {
        // The two pulls are equal, so it hangs at 45 degrees.
        let hanging = lock_of_hair(version, 0.0, "").load();
        assert_near(hanging.point("M.Tip.head", 1), [0.5f64.sqrt(), -(0.5f64.sqrt()), 0.0], 1e-3);

        let resting = lock_of_hair(version, 0.08, "").load().point("M.Tip.head", 1);
        assert!((resting.distance([1.0, -1.0, 0.0].into()) - 0.8).abs() < 0.01, "{resting}");
    }
}

#[test]
fn a_vrms_hair_trails_behind_it() {
    let loaded = lock_of_hair(1, 0.0, "KEYS:M.translate:1=<0,0,0>:linear:25=<0,0,9>").load();
    assert!(loaded.point("M.Tip.head", 25).z < 8.8);
    assert!((loaded.point("M.Tip.head", 90).z - 9.0).abs() < 1e-3);
}
