//! ROPE and CLOTH, judged by the shapes in their frames.

use glam::DVec3;
use regex::Regex;

use crate::bodies::{G, assert_within, at};
use crate::joints::with_cubes;
use crate::support::{Folder, Loaded, assert_near};

fn simulate(lines: &str) -> Loaded {
    with_cubes(lines).write("scene.pov", "object { S.model }").load()
}

/// The middles of a rope's spheres, or a cloth's vertices.
fn points(loaded: &Loaded, frame: u32) -> Vec<DVec3> {
    points_in(&loaded.frame(frame))
}

fn points_in(text: &str) -> Vec<DVec3> {
    let shape = text.split("normal_vectors").next().unwrap().split("cylinder").next().unwrap();
    let vector = Regex::new("<([-0-9.e]+),([-0-9.e]+),([-0-9.e]+)>").unwrap();
    vector
        .captures_iter(shape)
        .map(|found| found.extract().1.map(|part| part.parse().unwrap()).into())
        .collect()
}

fn lowest(points: &[DVec3]) -> f64 {
    points.iter().map(|point| point.y).fold(f64::INFINITY, f64::min)
}

#[test]
fn a_rope_hangs_in_a_catenary_in_any_units() {
    for (parameter, unit) in [(1.0f64, 1.0), (0.45, 100.0), (3.0, 1.0)] {
        // Between x = -1 and 1, y = a cosh(x / a) has the length 2 a sinh(1 / a).
        let length = 2.0 * parameter * (1.0 / parameter).sinh() * unit;
        let script = format!(
            "PHYSICS:gravity=y * {}\nROPE:S:from=x * -{unit}:to=x * {unit}:length={length}",
            -G * unit
        );
        let height_at = |x: f64| parameter * ((x / parameter).cosh() - (1.0 / parameter).cosh());
        let hanging = points(&simulate(&script), 144);
        assert_within(lowest(&hanging) / unit, height_at(0.0), 0.02);
        for point in hanging.iter().map(|point| point / unit) {
            let slope = (point.x / parameter).sinh();
            let miss = (point.y - height_at(point.x)).abs() / slope.hypot(1.0);
            assert!(miss < 0.02 * -height_at(0.0), "{point} with {parameter}");
        }
    }
}

#[test]
fn a_ropes_ends_follow_their_points_and_a_loose_one_blows_downwind() {
    let moved = points(&simulate("ROPE:S:from=y * min(time, 1):to=x:length=2"), 13);
    assert_near(moved[0], [0.0, 0.5, 0.0], 1e-4);
    assert_near(moved[moved.len() - 1], DVec3::X, 1e-4);

    let still = *points(&simulate("ROPE:S:from=y:length=1"), 72).last().unwrap();
    assert_near(still, DVec3::ZERO, 0.01);
    let blown =
        *points(&simulate("PHYSICS:wind=z * 12\nROPE:S:from=y:length=1"), 72).last().unwrap();
    assert!(blown.z > 0.4, "{blown}");
}

#[test]
fn a_rope_holds_a_heavy_body_that_it_is_tied_to() {
    for end in ["A", "A.position"] {
        let loaded =
            simulate(&format!("BODY:A:at=<0.6,-0.8,0>:mass=500\nROPE:S:from=<0,0,0>:to={end}"));
        assert_within(loaded.series("A.position.y").into_iter().fold(0.0, f64::min), -1.0, 0.01);
        assert!(loaded.number("A.position.x", at(1.0)) < -0.5);
        assert_near(*points(&loaded, 25).last().unwrap(), loaded.point("A.position", 25), 0.02);
    }
}

const LEVEL_SQUARE: &str = "corners=<-1,1,-1>, <1,1,-1>, <1,1,1>, <-1,1,max(0, 1)>:cells=10";

#[test]
fn a_cloth_drapes_over_a_body_and_one_that_is_pinned_catches_a_body() {
    let loaded =
        simulate(&format!("MODEL:Table:cube.obj\nBODY:Table:fixed\nCLOTH:S:{LEVEL_SQUARE}"));
    let draped = points(&loaded, 144);
    assert_near(draped[draped.len() / 2], [0.0, 0.55, 0.0], 0.08);
    assert!(lowest(&draped) < 0.1 && draped.iter().all(|point| point.abs().max_element() > 0.48));

    let loaded = simulate(&format!("BODY:A:at=y * 2\nCLOTH:S:{LEVEL_SQUARE}:pin=1,2,3,4"));
    assert!((0.6..1.1).contains(&loaded.number("A.position.y", 144)));
}

#[test]
fn a_flag_hangs_in_still_air_and_flutters_in_a_wind() {
    let flag = "CLOTH:S:corners=<0,0,0>,x * 1.5,<1.5,1,0>,y:pin=4..1:cells=12";
    let limp = points(&simulate(&format!("PHYSICS:wind=x * 0.2\n{flag}")), 144);
    assert!(lowest(&limp) < -0.6, "{}", lowest(&limp));
    assert_eq!([limp[0], limp[25 * 8]], [DVec3::ZERO, DVec3::Y * 0.5]);

    let loaded = simulate(&format!("PHYSICS:wind=x * 8\n{flag}"));
    let tips: Vec<DVec3> = (72..96).map(|frame| points(&loaded, frame)[25 * 9 - 1]).collect();
    assert!(tips.iter().all(|tip| (1.1..1.56).contains(&tip.x)), "{tips:?}");
    let crossings =
        tips.windows(3).filter(|three| (three[1].z - three[0].z) * (three[2].z - three[1].z) < 0.0);
    assert!(crossings.count() >= 3, "{tips:?}");
}

#[test]
#[ignore = "needs povray"]
fn a_cloths_picture_runs_from_its_first_corner() {
    let scene = "#version 3.7; global_settings { assumed_gamma 1 }
camera { orthographic location <1, 1, -3> right x * 2 up y * 2 }
object { Flag.model texture { uv_mapping finish { emission 1 diffuse 0 }
  pigment { average pigment_map { [gradient x color_map { [0 rgb 0] [1 rgb x * 2] }] [gradient y color_map { [0 rgb 0] [1 rgb y * 2] }] } } } }";
    let folder = Folder::new(
        "FRAMES:1\nCLOTH:Flag:corners=<0,0,0>,x * 2,<2,2,0>,y * 2\nROPE:Unseen:from=y * 9:length=1",
        scene,
    );
    folder.kf("render Script.kfs --size 16x16 -q").clean();
    let pixels = folder.pixels("out/scene_0001.png");
    let is_bright =
        |column: usize, row: usize| [0, 1].map(|part| pixels[(row * 16 + column) * 3 + part] > 180);
    assert_eq!(
        [is_bright(2, 13), is_bright(13, 13), is_bright(2, 2)],
        [[false, false], [true, false], [false, true]]
    );
}

#[test]
fn a_rope_or_a_cloth_that_cannot_be_made_says_why() {
    for (line, message) in [
        ("ROPE:S:from=x:to=-x:length=1", "too short for its ends, which start 2 apart"),
        ("ROPE:S:from=x:to=x", "it needs a `length`"),
        ("ROPE:S:from=x:to=3", "expected a vector of 3"),
        ("CLOTH:S:corners=x,y,z", "a cloth has 4 corners, not 3"),
        ("CLOTH:S:corners=-x,x,-x+y,x+y", "do not go around an area"),
        ("CLOTH:S:corners=-x,x,x+y,y-x:pin=1..3", "expected an edge"),
        ("CLOTH:S:corners=-x,x,x+y,y-x:cells=200", "this simulation is too large"),
        ("ROPE:S:from=x:length=1\nEXPR:E:S.position", "has only `S.model`"),
    ] {
        with_cubes(line).kf("values Script.kfs").fails(message);
    }
}

#[test]
fn a_pin_on_a_free_body_does_not_push_it() {
    let crate_on_slab =
        "MODEL:Slab:cube.obj:scale=4\nBODY:Slab:fixed:at=y * -2\nBODY:A:at=y * 0.05";
    for line in [
        "CLOTH:S:corners=A.position,A.position+y,A.position+x+y,A.position+x:pin=1..2:cells=3",
        "ROPE:S:from=y:to=A.position + y * 0.05:length=1.5",
    ] {
        let loaded = simulate(&format!("{crate_on_slab}\n{line}"));
        assert_near(loaded.point("A.position", 48), [0.0, 0.05, 0.0], 0.002);
    }
}

#[test]
#[ignore = "needs povray"]
fn a_wall_is_solid_on_the_side_away_from_a_cloth() {
    let script = "FRAMES:12\nBODY:Wall:fixed\nCLOTH:S:corners=y,x+y,x+2*y,2*y:pin=3..4:cells=3";
    let loaded = crate::bodies::simulate(script, &["Wall = plane { z, 3 }"]);
    let frame = loaded.frame(12);
    assert!(
        points_in(&frame[frame.find("vertex_vectors").unwrap()..])
            .iter()
            .all(|point| point.z.abs() < 0.01)
    );
}
