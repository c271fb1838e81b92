//! JOINT. The bodies are copies of a model of a cube, so these tests need no povray.

use std::f64::consts::TAU;

use glam::DVec3;

use crate::bodies::{G, assert_within, at};
use crate::support::{Folder, Loaded, assert_near};

/// A cube with a side of 1, around the origin.
pub const CUBE: &str = "v -.5 -.5 -.5\nv .5 -.5 -.5\nv .5 .5 -.5\nv -.5 .5 -.5
v -.5 -.5 .5\nv .5 -.5 .5\nv .5 .5 .5\nv -.5 .5 .5
f 1 4 3 2\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";

/// A script in which `A` and `B` are small cubes.
pub fn with_cubes(lines: &str) -> Folder {
    let models = "MODEL:A:cube.obj:scale=0.1\nMODEL:B:cube.obj:scale=0.1";
    let folder = Folder::new(&format!("FRAMES:6s\n{models}\n{lines}"), "");
    folder.write("cube.obj", CUBE);
    folder
}

/// The seconds between the first two times at which a value falls through a level.
fn period(loaded: &Loaded, name: &str, level: f64) -> f64 {
    let values: Vec<f64> =
        (0..5000).map(|step| loaded.number(name, at(f64::from(step) / 1000.0))).collect();
    let falls: Vec<usize> = (1..values.len())
        .filter(|&step| values[step - 1] > level && values[step] <= level)
        .collect();
    (falls[1] - falls[0]) as f64 / 1000.0
}

#[test]
fn a_pendulum_has_its_period_and_keeps_swinging() {
    for (kind, degrees) in [("hinge=z", 5f64), ("ball", 1.0), ("rope", 10.0)] {
        let (sine, cosine) = degrees.to_radians().sin_cos();
        let loaded =
            with_cubes(&format!("BODY:A:at=<{sine},{},0>\nJOINT:A:at=<0,0,0>:{kind}", -cosine))
                .load();
        assert_within(period(&loaded, "A.position.x", 0.0), TAU / G.sqrt(), 0.02);
        assert_within(
            loaded.series("A.position.x")[80..].iter().copied().fold(0.0, f64::max),
            sine,
            0.05,
        );
    }
}

#[test]
fn a_weight_on_a_spring_has_its_frequency_and_hangs_where_hookes_law_says() {
    for kind in ["at=<0,2,0>", "slide=y"] {
        let sag = G / (TAU * TAU);
        let loaded =
            with_cubes(&format!("BODY:A:mass=7\nJOINT:A:{kind}:spring=1:damping=0")).load();
        assert_within(period(&loaded, "A.position.y", -sag), 1.0, 0.02);
        let loaded = with_cubes(&format!("BODY:A\nJOINT:A:{kind}:spring=1:damping=1")).load();
        assert_within(loaded.number("A.position.y", at(5.0)), -sag, 0.02);
    }
}

#[test]
fn a_limit_stops_a_hinge_and_a_slide() {
    let loaded = with_cubes("BODY:A:at=x\nJOINT:A:at=<0,0,0>:hinge=z:limit=-30..90\nBODY:B:at=z\nJOINT:B:slide=<0,-3,4>:limit=0..5").load();
    assert_near(loaded.point("A.position", at(5.0)), [0.75f64.sqrt(), -0.5, 0.0], 0.005);
    assert_near(loaded.point("B.position", at(5.0)), [0.0, -3.0, 5.0], 0.005);
}

#[test]
fn a_motor_turns_a_hinge_with_what_is_welded_to_it() {
    let loaded = with_cubes(
        "BODY:A\nJOINT:A:hinge=y:motor=90 * (time > 1)\nBODY:B:at=x * 0.2\nJOINT:B:to=A",
    )
    .load();
    assert_near(loaded.point("B.position", at(1.0)), [0.2, 0.0, 0.0], 0.004);
    assert_near(loaded.point("B.position", at(2.0)), [0.0, 0.0, -0.2], 0.004);
}

#[test]
fn a_body_hangs_from_one_that_is_driven() {
    let loaded = with_cubes("BODY:A:driven\nEXPR:A.translate:x * min(time, 1)\nBODY:B:at=-y:damping=4\nJOINT:B:to=A:rope:length=2").load();
    assert_near(loaded.point("B.position", at(5.9)), DVec3::new(1.0, -2.0, 0.0), 0.01);
}

#[test]
fn a_joint_that_makes_no_sense_says_why() {
    for (lines, message) in [
        ("JOINT:A:to=C", "unknown body `C`"),
        ("JOINT:A:to=A", "joined to itself"),
        ("JOINT:A:ball:motor=1", "`motor` goes only with `hinge` or `slide`"),
        ("JOINT:A:spring=2", "needs `to=` or `at=`"),
        ("JOINT:A:hinge=<0,0,0>", "expected a direction"),
        ("JOINT:A:hinge=y:motor=1 / (time - 1)", "`JOINT:A:motor` is not finite by frame 25"),
    ] {
        with_cubes(&format!("BODY:A\n{lines}")).kf("values Script.kfs").fails(message);
    }
}

#[test]
fn a_spring_keeps_its_frequency_on_a_hinge_beside_its_body() {
    let loaded =
        with_cubes("BODY:A:at=x:velocity=z * 0.5\nJOINT:A:at=<0,0,0>:hinge=y:spring=1:damping=0")
            .load();
    assert_within(period(&loaded, "A.position.z", 0.0), 1.0, 0.02);
}
