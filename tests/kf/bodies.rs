//! BODY against the textbook, with shapes that POV-Ray measures.

use glam::DVec3;

use crate::support::{Folder, Loaded, RED, assert_near};

pub const G: f64 = 9.81;

pub const START: &str = "#version 3.7; global_settings { assumed_gamma 1 }
camera { location <0, 3, -8> look_at y } light_source { <5, 9, -9> rgb 1 }
#default { pigment { rgb 0.8 } }\n";

/// A scene that declares each of the `objects`, given as `Name = code`, and shows it.
pub fn scene_of(objects: &[&str]) -> String {
    let mut scene = START.to_owned();
    for object in objects {
        let name = object.split(' ').next().unwrap();
        scene += &format!("#declare {object}\nobject {{ {name} }}\n");
    }
    scene
}

pub fn simulate(script: &str, objects: &[&str]) -> Loaded {
    Folder::new(script, scene_of(objects)).load()
}

pub const FLOOR: &str = "Floor = plane { y, 0 }";

#[track_caller]
pub fn assert_within(found: f64, expected: f64, share: f64) {
    assert!((found - expected).abs() <= share * expected.abs(), "{found} is not {expected}");
}

/// The frame, at 24 a second, of a time in seconds.
pub fn at(seconds: f64) -> f64 {
    1.0 + 24.0 * seconds
}

#[test]
#[ignore = "needs povray"]
fn a_throw_is_a_parabola_from_where_the_scene_shows_the_ball() {
    let scene = format!(
        "{START}#declare Ball = sphere {{ 0, 0.2 }}\nobject {{ Ball rotate z * 90 translate <1, 2, 3> }}"
    );
    let loaded = Folder::new("FRAMES:25\nBODY:Ball:velocity=<3,4,0>:spin=<0,90,0>", scene).load();
    assert_eq!(loaded.parts("Ball.position", 1), [1.0, 2.0, 3.0]);
    assert_eq!(loaded.parts("Ball.velocity", 1), [3.0, 4.0, 0.0]);
    for seconds in [0.25, 0.51, 1.0] {
        let expected =
            [1.0 + 3.0 * seconds, 2.0 + 4.0 * seconds - G * seconds * seconds / 2.0, 3.0];
        assert_near(loaded.point("Ball.position", at(seconds)), expected, 0.005 * G / 2.0);
    }
    assert_near(loaded.point("Ball.velocity", at(1.0)), [3.0, 4.0 - G, 0.0], 1e-6);
    assert_eq!(loaded.point("Ball.head", 9), loaded.point("Ball.position", 9));
    // POV-Ray's `rotate y * 90` takes x to -z.
    assert_near(loaded.quat("Ball.world", at(1.0)) * DVec3::X, DVec3::NEG_Z, 1e-3);
}

#[test]
#[ignore = "needs povray"]
fn a_bounce_keeps_its_share_of_the_speed_in_any_units() {
    for (unit, drop, bounce) in
        [(1.0, 2.0, 0.8), (100.0, 2.0, 0.8), (1.0, 1.37, 0.5), (0.01, 3.1, 0.9)]
    {
        let script = format!(
            "FRAMES:3s\nPHYSICS:gravity=<0,{},0>\nBODY:Floor:fixed\nBODY:Ball:bounce={bounce}",
            -G * unit
        );
        let ball = format!("Ball = sphere {{ y * {}, {} }}", (drop + 0.1) * unit, 0.1 * unit);
        let loaded = simulate(&script, &[FLOOR, &ball]);
        let fall_time = (2.0 * drop / G).sqrt();
        let top = loaded.number("Ball.position.y", at(fall_time * (1.0 + bounce))) / unit - 0.1;
        assert_within(top, drop * bounce * bounce, 0.02);

        let frame_of_impact = at(fall_time).ceil();
        let impacts = loaded.series("Ball.impact");
        assert_eq!(
            impacts.iter().position(|&speed| speed > 0.0),
            Some(frame_of_impact as usize - 1)
        );
        assert_within(loaded.number("Floor.impact", frame_of_impact), G * fall_time * unit, 0.02);
        assert_eq!(loaded.number("Ball.impact", frame_of_impact + 2.0), 0.0);
    }
}

/// A slab through the origin that slopes down toward +x, and a thing of this height on it.
fn on_a_slope(degrees: f64, thing: &str, script: &str) -> Loaded {
    let slope = format!("Slope = box {{ <-9, -1, -9>, <9, 0, 9> rotate -z * {degrees} }}");
    let thing = format!("Thing = object {{ {thing} rotate -z * {degrees} }}");
    simulate(&format!("FRAMES:3s\nBODY:Slope:fixed\n{script}"), &[&slope, &thing])
}

fn travel(loaded: &Loaded, seconds: f64) -> f64 {
    loaded.point("Thing.position", at(seconds)).distance(loaded.point("Thing.position", 1))
}

#[test]
#[ignore = "needs povray"]
fn a_ball_and_a_cylinder_roll_down_a_slope_at_their_own_rates() {
    for (thing, share) in [
        ("sphere { y * 0.2, 0.2 }", 5.0 / 7.0),
        ("cylinder { <0, 0.2, -0.3>, <0, 0.2, 0.3>, 0.2 }", 2.0 / 3.0),
    ] {
        let loaded = on_a_slope(20.0, thing, "BODY:Thing");
        assert_within(travel(&loaded, 2.0), share * G * 20f64.to_radians().sin() * 2.0, 0.02);
        assert!(loaded.series("Thing.impact")[..48].iter().all(|&speed| speed == 0.0));
    }
}

#[test]
#[ignore = "needs povray"]
fn a_box_starts_to_slide_at_its_angle_of_friction() {
    for friction in [0.3f64, 0.7] {
        let angle = friction.atan().to_degrees();
        let script = format!("BODY:Thing:friction={friction}");
        let [below, above] = [angle - 1.0, angle + 1.0].map(|degrees| {
            travel(&on_a_slope(degrees, "box { <-0.3, 0, -0.3>, <0.3, 0.2, 0.3> }", &script), 2.0)
        });
        assert!(below < 0.002 && above > 0.2, "{below} {above}");
    }
}

#[test]
#[ignore = "needs povray"]
fn a_fast_ball_never_passes_through_a_thin_wall() {
    for wall in ["fixed", "driven", "mass=1000", "fixed:shape=surface"] {
        let script = format!(
            "FRAMES:12\nPHYSICS:gravity=<0,0,0>\nBODY:Wall:{wall}
FOR:i=0..9:BODY:Shot[i]:object=Ball:at=<-0.021 * i, 0.15 * i, 0>:velocity=<50,0,0>"
        );
        let loaded = simulate(
            &script,
            &["Wall = box { <3, -3, -3>, <3.005, 3, 3> }", "Ball = sphere { 0, 0.03 }"],
        );
        for shot in 0..10 {
            let farthest =
                loaded.series(&format!("Shot[{shot}].position.x")).into_iter().fold(0.0, f64::max);
            assert!((1.9..3.0).contains(&farthest), "{wall}: {farthest}");
        }
    }
}

#[test]
#[ignore = "needs povray"]
fn a_stack_of_ten_boxes_stands_and_its_frames_become_identical() {
    for side in [1.0, 0.05] {
        let script = format!(
            "FRAMES:10s\nBODY:Floor:fixed\nFOR:i=0..9:BODY:Box[i]:object=Cube:at=y * (i * 1.001 + 0.5) * {side}"
        );
        let loaded =
            simulate(&script, &[FLOOR, &format!("Cube = box {{ -{side} / 2, {side} / 2 }}")]);
        for frame in [12, 48, 240] {
            assert_near(
                loaded.point("Box[9].position", frame),
                [0.0, 9.5 * side, 0.0],
                0.01 * side,
            );
        }
        assert!(loaded.number("Box[9].position.y", 240) < 9.501 * side);
        assert_eq!(loaded.frame(200), loaded.frame(240));
    }
}

#[test]
#[ignore = "needs povray"]
fn a_ball_comes_to_rest_in_a_bowl_and_in_a_hollow_of_a_height_field() {
    for (ground, lowest) in [
        ("difference { sphere { 0, 2.02 } sphere { 0, 2 } plane { -y, 0 } translate y * 2 }", 0.0),
        ("sphere { y * 2, 2 clipped_by { plane { y, 2 } } }", 0.0),
        (
            "height_field { function 200, 200 { 0.1 + pow(x - 0.5, 2) + pow(y - 0.5, 2) } translate <-0.5, 0, -0.5> scale 5 }",
            0.5,
        ),
    ] {
        let objects = [&format!("Ground = {ground}"), "Ball = sphere { <1, 2, 0.3>, 0.2 }"];
        let loaded = simulate("FRAMES:12s\nBODY:Ground:fixed\nBODY:Ball:damping=1", &objects);
        let end = loaded.point("Ball.position", 288);
        assert!(
            end.with_y(0.0).length() < 0.1 && (end.y - lowest - 0.2).abs() < 0.005,
            "{ground}: {end}"
        );
    }
}

#[test]
#[ignore = "needs povray"]
fn a_table_falls_on_its_legs_and_a_cube_lands_on_a_thin_shelf() {
    let table = "Table = union { box { <-1, 0.7, -0.5>, <1, 0.73, 0.5> } #for (I, 0, 3)
cylinder { 0, y * 0.7, 0.03 translate <mod(I, 2) * 1.8 - 0.9, 0, div(I, 2) * 0.8 - 0.4> } #end rotate y * 25 }";
    let script = "FRAMES:3s\nBODY:Floor:fixed\nBODY:Table\nMOVE:Table:translate=y * 0.3";
    let loaded = simulate(script, &[FLOOR, table]);
    assert_near(
        loaded.point("Table.position", 72) - loaded.point("Table.position", 1),
        [0.0, -0.3, 0.0],
        0.01,
    );

    let room = "Room = union { box { <-5, -0.1, -5>, <5, 0, 5> } box { <-5, 0, 5>, <5, 3, 5.1> } object { Table } }";
    let loaded = simulate(
        "FRAMES:3s\nBODY:Room:fixed\nBODY:Cube",
        &[table, room, "Cube = box { -0.1, 0.1 translate y }"],
    );
    assert_near(loaded.point("Cube.position", 72), [0.0, 0.83, 0.0], 0.003);
}

#[test]
#[ignore = "needs povray"]
fn a_driven_body_pushes_and_a_thrown_one_keeps_its_speed() {
    let loaded = simulate(
        "FRAMES:2s\nBODY:Floor:fixed\nBODY:Cube\nBODY:Paddle:driven\nMOVE:Paddle:translate=x * time
BONE:Arm:axis=y:length=2:head=<0,0,5>\nEXPR:Arm.angle:-90 * time\nATTACH:Cup:to=Arm:until=0.5s\nBODY:Cup
BODY:Puck:from=1s\nMOVE:Puck:translate=z * -2 * time:rotate=y * 45 * time",
        &[
            FLOOR,
            "Cube = box { <0.5, 0, -0.2>, <0.9, 0.2, 0.2> }",
            "Paddle = box { <-0.1, 0, -1>, <0, 1, 1> }",
            "Cup = sphere { <0, 2, 5>, 0.1 }",
            "Puck = box { <-0.1, 9, -3.1>, <0.1, 9.2, -2.9> }",
        ],
    );
    assert_near(loaded.point("Cube.position", at(1.5)), [1.7, 0.1, 0.0], 0.01);
    assert_near(loaded.point("Paddle.velocity", at(1.0)), DVec3::X, 1e-9);

    // The cup leaves the arm at 45 degrees, along the tangent of its circle.
    let [radius, speed] = [2.0, std::f64::consts::PI].map(|length| length * 0.5f64.sqrt());
    assert_near(loaded.point("Cup.position", at(0.5)), [radius, radius, 5.0], 1e-9);
    let expected = [radius + speed * 0.25, radius - speed * 0.25 - G / 32.0, 5.0];
    assert_near(loaded.point("Cup.position", at(0.75)), expected, 0.01);

    assert_near(loaded.point("Puck.position", at(1.5)), [0.0, 9.1 - G / 8.0, -6.0], 0.01);
    assert_within(loaded.quat("Puck.world", at(1.5)).to_scaled_axis().y.to_degrees(), 67.5, 0.001);
}

#[test]
#[ignore = "needs povray"]
fn a_driven_body_may_follow_a_free_one() {
    let loaded = simulate(
        "FRAMES:4s\nBODY:Ball:velocity=<2,0,0>:bounce=1:friction=0\nBODY:Bat:driven\nMOVE:Bat:translate=x * Ball.position.x",
        &["Ball = sphere { y, 0.1 }", "Bat = box { <-0.2, -0.1, -0.2>, <0.2, 0, 0.2> }"],
    );
    assert!(loaded.series("Ball.position.y").iter().all(|&height| height > 0.0));
    assert_within(loaded.number("Bat.position.x", at(3.0)), 6.0, 0.01);
}

#[test]
#[ignore = "needs povray"]
fn a_wall_is_solid_whichever_way_its_plane_faces() {
    for wall in ["plane { x, 2 }", "plane { -x, -2 }"] {
        let script = "FRAMES:2s\nPHYSICS:gravity=<0,0,0>\nBODY:Wall:fixed\nBODY:Ball:velocity=<2,0,0>:bounce=1";
        let loaded = simulate(script, &[&format!("Wall = {wall}"), "Ball = sphere { 0, 0.5 }"]);
        assert_near(loaded.point("Ball.position", at(1.5)), DVec3::ZERO, 0.03);
    }
}

#[test]
#[ignore = "needs povray"]
fn a_frame_shows_each_body_where_its_simulation_has_it() {
    let scene = format!(
        "{START}#declare Ball = sphere {{ 0, 0.5 }} #declare Tile = box {{ 0, <1, 2, 3> }}
object {{ Ball translate y * 9 }}
#debug concat(\"=\", vstr(3, Ball.position, \",\", 0, 6), \"\\n\")"
    );
    let script = "FRAMES:13\nBODY:Ball:velocity=x\nBODY:Copy:object=Tile:rotate=<0,90,0>:at=<5,0,0>:velocity=z";
    let folder = Folder::new(script, scene);
    folder.kf("Script.kfs out").ok();
    let probe = "\n#declare B = Kf_Body_1(sphere { y * 9, 0.5 }) #declare C = Kf_Body_2(Tile)
#debug concat(\"=\", vstr(3, min_extent(B), \",\", 0, 6), \"\\n\", \"=\", vstr(3, min_extent(C), \",\", 0, 6), \"\\n\")";
    let said = folder
        .write("probe.pov", folder.read("out/scene_0013.pov") + probe)
        .povray_says("probe.pov");
    let fall = G / 8.0;
    for (found, expected) in
        said.iter().zip([[0.5, 9.0 - fall, 0.0], [0.0, 8.5 - fall, -0.5], [5.0, -fall, -0.5]])
    {
        assert_near(DVec3::from_slice(found), expected, 0.01);
    }
    assert_eq!(said.len(), 3);
}

#[test]
#[ignore = "needs povray"]
fn a_doubtful_simulation_draws_a_warning_and_a_faulty_one_an_error() {
    let scene = scene_of(&[
        FLOOR,
        "Ball = sphere { y, 0.2 }",
        "Cube = box { 0, 1 }",
        "Both = union { plane { y, -1 } sphere { 0, 1 } }",
    ]) + "#declare Twin = sphere { 9, 1 } object { Twin } object { Twin translate x }
#declare Part = sphere { 5, 1 } union { object { Part } object { Twin } rotate y }";
    let run =
        |lines: &str| Folder::new(&format!("FRAMES:2s\n{lines}"), &scene).kf("check Script.kfs");
    for (lines, warning) in [
        ("BODY:Ball", "`Ball` falls out of the world by frame 24"),
        ("BODY:Floor:fixed\nBODY:Ball\nBODY:Cube", "`Cube` starts inside `Ball`"),
        (
            "BODY:Floor:fixed\nFOR:i=0..9:BODY:C[i]:object=Cube:at=<2 * i, -0.3, 0>",
            "`C[4]` starts inside `Floor`, and 5 more",
        ),
        (
            "BODY:Floor:fixed\nBODY:Ball\nMOVE:Ball:translate=x * time",
            "counts only on the first frame",
        ),
        ("BODY:Part:fixed", "does not show `Part` once and by itself"),
    ] {
        run(lines).ok().says(warning);
    }
    for (lines, error) in [
        ("BODY:Floor", "is a plane, which cannot fall"),
        ("BODY:Bal:mass=1", "did you mean `Ball`?"),
        ("BODY:Twin", "shows `Twin` more than once"),
        ("BODY:Both:fixed", "is more than one plane"),
        ("BODY:Ball:velocity=<1e30,0,0>", "blows up at `Ball`, at frame 2"),
        (
            "BODY:Ball:driven\nMOVE:Ball:translate=x * sqrt(1 - time)",
            "`Ball` is not finite by frame 26",
        ),
        ("BODY:Ball:driven\nMOVE:Ball:scale=0", "which no body can have"),
        (
            "PHYSICS:rate=100000\nFOR:i=0..200:BODY:C[i]:object=Cube",
            "201 moving things times 200000 steps",
        ),
        ("BODY:C:object=Cube\nMOVE:Cube:translate=x", "because a MOVE moves that"),
        (
            "BODY:Ball\nSPRING:S:follow=Ball.position\nPHYSICS:wind=S",
            "these simulations depend on each other",
        ),
    ] {
        run(lines).fails(error);
    }
}

#[test]
#[ignore = "needs povray"]
fn things_of_any_shape_land_on_any_floor_and_come_to_rest() {
    let things = [
        "cone { 0, 0.3, y * 0.5, 0 }",
        "union { cylinder { 0, y * 0.3, 0.15 } torus { 0.08, 0.02 rotate x * 90 translate <0.17, 0.15, 0> } }",
        "torus { 0.3, 0.1 translate y * 0.1 }",
        "superellipsoid { <0.3, 0.3> scale 0.2 translate y * 0.2 }",
        "sphere { y, 1 scale <0.4, 0.1, 0.3> }",
        "disc { 0, y, 0.3 }",
    ];
    let mut objects: Vec<String> = Vec::new();
    for (index, thing) in things.iter().enumerate() {
        objects.push(format!("T{index} = object {{ {thing} translate <{index}, 0.2, 0> }}"));
    }
    let slab = "Floor = box { <-9, -1, -9>, <9, 0, 9> }";
    for (floor, option) in [(FLOOR, ""), (slab, ""), (slab, ":shape=surface")] {
        let lines: String = (0..things.len()).map(|index| format!("\nBODY:T{index}")).collect();
        let objects: Vec<&str> = objects.iter().map(String::as_str).chain([floor]).collect();
        let loaded = simulate(&format!("FRAMES:6s\nBODY:Floor:fixed{option}{lines}"), &objects);
        for (index, thing) in things.iter().enumerate() {
            let name = format!("T{index}.position");
            let moved = loaded.point(&name, 144) - loaded.point(&name, 1);
            assert!(
                (moved.y + 0.2).abs() < 0.003 && moved.length() < 0.21,
                "{thing} on {floor}{option}: {moved}"
            );
            assert_eq!(
                loaded.point(&name, 120),
                loaded.point(&name, 144),
                "{thing} on {floor}{option}"
            );
        }
    }
}

#[test]
#[ignore = "needs povray"]
fn inspect_says_which_shape_each_body_has() {
    let turn = "rotate <20, 30, 40> translate <5, 6, 7>";
    let cases = [
        ("plane { <1, 9, 0>, -50 }", ":fixed", "a plane"),
        ("sphere { 1, 0.002 scale 0.5 }", "", "a sphere of radius 0.001"),
        ("box { 0, 1 scale <2, 0.05, 30> }", ":fixed", "a box of "),
        ("cylinder { 0, <3, 4, 0>, 0.25 }", ":driven", "a cylinder of radius 0.25 and length 5"),
        ("intersection { box { -1, 1 } box { 0, 2 } }", "", "a box of 1 by 1 by 1"),
        ("cylinder { 0, y, 1 open }", ":fixed", "its surface"),
        ("difference { box { -1, 1 } cylinder { -2 * y, 2 * y, 0.1 } }", ":fixed", "its surface"),
        ("cone { 0, 1, y, 0.9 }", "", "a hull"),
        ("sphere { 0, 1 scale <1, 1.02, 1> }", "", "a hull"),
        ("torus { 1, 0.5 }", ":shape=sphere", "a sphere of radius 1.4"),
        ("sphere { 0, 1 }", ":shape=box", "a box of 2"),
        ("box { 0, <2, 0.01, 300> }", ":fixed", "its surface"),
    ];
    let mut script = "FRAMES:1\nFOR:i=0..2:BODY:Copy[i]:object=T1:at=x * i".to_owned();
    let mut objects = Vec::new();
    for (index, (code, options, _)) in cases.iter().enumerate() {
        objects.push(format!("T{index} = object {{ {code} {turn} translate z * {index} * 9 }}"));
        script += &format!("\nBODY:T{index}{options}");
    }
    let objects: Vec<&str> = objects.iter().map(String::as_str).collect();
    let listing = Folder::new(&script, scene_of(&objects))
        .kf("inspect Script.kfs")
        .ok()
        .says("Copy[0] to Copy[2]  free")
        .out;
    for (index, (_, _, shape)) in cases.into_iter().enumerate() {
        let row = listing.lines().find(|line| line.starts_with(&format!("T{index} "))).unwrap();
        assert!(row.contains(shape), "{row}");
    }
}

#[test]
#[ignore = "needs povray"]
fn colliders_show_the_shapes_in_place_of_the_objects() {
    let scene = "#version 3.7; global_settings { assumed_gamma 1 } camera { orthographic location y * 9 direction -y right x * 8 up z * 8 }
#declare Ring = torus { 1, 0.3 pigment { rgb x } finish { emission 1 } } object { Ring translate x * -2 }";
    let folder = Folder::new("FRAMES:1\nBODY:Ring\nBODY:Copy:object=Ring:at=x * 2:fixed", scene);
    let colour_at = |column: usize| -> [u8; 3] {
        folder.pixels("out/scene_0001.png")[(16 * 32 + column) * 3..][..3].try_into().unwrap()
    };
    folder.kf("render Script.kfs --size 32x32").clean();
    assert_eq!([8, 12, 24, 28].map(colour_at), [[0; 3], RED, [0; 3], RED]);

    // The hull of the free ring has no hole, and the surface of the fixed one has.
    folder.kf("render Script.kfs --size 32x32 --colliders").clean();
    let [free_hole, free_rim, fixed_hole, fixed_rim] = [8, 12, 24, 28].map(colour_at);
    assert!(free_hole[1] > free_hole[0] && free_rim == free_hole);
    assert!(fixed_hole == [0; 3] && fixed_rim[2] > fixed_rim[0]);
}

#[test]
#[ignore = "needs povray"]
fn reuse_traces_only_the_bodies_and_a_body_at_rest_is_rendered_once() {
    let floor = "Floor = plane { y, 0 pigment { checker rgb 1 rgb 0.2 } } light_source { <-9, 7, -7> 1 area_light x, z, 4, 4 }";
    let scene =
        scene_of(&[floor, "Ball = sphere { <-3, 1, 0>, 0.2 }"]) + "#declare Cube = box { 0, 0.3 }";
    let folder = Folder::new(
        "FRAMES:3s\nBODY:Floor:fixed\nBODY:Ball:bounce=0.2\nBODY:Copy:object=Cube:at=<-2,1.5,0>",
        scene,
    );
    let said = folder
        .kf("render Script.kfs patched --size 250x150 --reuse")
        .clean()
        .says("Tracing about")
        .out;
    let rendered: u32 =
        said.split(" rendered").next().unwrap().rsplit(' ').next().unwrap().parse().unwrap();
    assert!(rendered < 50, "{said}");
    folder.kf("render Script.kfs plain --size 250x150 --frames 1,9,72").clean();
    for name in folder.list("plain", ".png") {
        assert!(
            folder.pixels(&format!("plain/{name}")) == folder.pixels(&format!("patched/{name}")),
            "{name}"
        );
    }
}

#[test]
fn a_driven_figure_pushes_a_crate_along_its_walk() {
    let scout = crate::support::in_repository("examples/scout/scout.gltf").display().to_string();
    let folder = crate::joints::with_cubes(&format!(
        "MODEL:Slab:cube.obj:scale=20\nBODY:Slab:fixed:at=y * -10\nMODEL:Crate:cube.obj\nBODY:Crate:at=<2,0.5,0>:friction=0.2
MODEL:Hero:{scout}:height=1.8\nPATH:Route:1:end:<0,0,0>:<4,0,0>\nPLAY:Hero:Walk:loop:along=Route\nBODY:Hero:driven:shape=cylinder"
    ));
    let loaded = folder.load();
    let lead = loaded.number("Crate.position.x", 100) - loaded.number("Hero.position.x", 100);
    assert!(loaded.number("Crate.position.x", 100) > 2.5 && (0.5..1.5).contains(&lead), "{lead}");
}

#[test]
fn a_scaled_body_collides_at_its_new_size() {
    let lines = "MODEL:Slab:cube.obj\nBODY:Slab:fixed:scale=8:at=y * -4\nBODY:A:scale=3:at=y";
    assert_near(
        crate::joints::with_cubes(lines).load().point("A.position", 99),
        [0.0, 0.15, 0.0],
        0.005,
    );
}

#[test]
#[ignore = "needs povray"]
fn the_dominoes_of_the_example_all_fall_and_bring_down_the_tower() {
    let folder = Folder::empty();
    folder.kf("init . --example dominoes").clean();
    let loaded = folder.load();
    for domino in 0..24 {
        assert!(
            (loaded.quat(&format!("Domino[{domino}].world"), 240) * DVec3::Y).y < 0.7,
            "{domino}"
        );
    }
    let [before, after] = [140, 240].map(|frame| loaded.number("Storey[5].position.y", frame));
    assert!((before - 3.44).abs() < 0.005 && after < 2.0, "{before} {after}");
}

#[test]
#[ignore = "needs povray"]
fn a_table_stands_on_thin_legs() {
    let table = "Table = union { box { <-1, 0.97, -0.5>, <1, 1, 0.5> }
#for (I, -1, 1, 2) #for (J, -1, 1, 2) cylinder { 0, y, 0.012 translate <0.9 * I, 0, 0.4 * J> } #end #end }";
    let loaded = simulate("FRAMES:48\nBODY:Floor:fixed\nBODY:Table", &[FLOOR, table]);
    assert_near(loaded.point("Table.position", 48), [0.0, 0.53, 0.0], 0.03);
}

#[test]
#[ignore = "needs povray"]
fn what_a_simulation_cannot_follow_draws_a_warning() {
    let load = |line: &str, modifiers: &str| {
        let scene = format!(
            "{START}#declare Far = 0; #declare Ball = sphere {{ 0, 1 }}\nobject {{ Ball {modifiers} }}"
        );
        Folder::new(&format!("FRAMES:2\nKEYS:Far:1=0:2=1\nBODY:Ball:driven\n{line}"), scene).load()
    };
    assert!(load("", "translate <Far, 0, 0>").warns("the scene animates `Ball`"));
    assert!(load("", "rotate 4 * clock").warns("the scene animates `Ball`"));
    assert!(!load("", "translate x pigment { rgb Far scale Far + 1 }").warns("the scene animates"));
    assert!(load("CAMERA:fit", "").warns("not what is simulated"));
}
