//! Directing a figure: `arrive`, `face`, `ground`, LOOK, and its position, heading and gaze.

use glam::DVec3;

use crate::support::{Folder, Loaded, assert_near, in_repository, shared};

const WALK: &str = "PATH:R:1:end:<0,0,0>:<3,0,1>:<6,0,0>\nPLAY:M:Walk:loop:along=R";

fn scout_in(scene: &str, options: &str, lines: &str) -> Folder {
    let model = in_repository("examples/scout/scout.gltf");
    Folder::new(&format!("MODEL:M:{}:height=1.8{options}\n{lines}", model.display()), scene)
}

fn scout(lines: &str) -> Loaded {
    scout_in("", "", lines).load()
}

fn points(animation: &Loaded, name: &str) -> Vec<DVec3> {
    (1..=animation.0.frame_count()).map(|frame| animation.point(name, frame)).collect()
}

/// The largest change of velocity from one frame to the next.
fn roughness(points: &[DVec3]) -> f64 {
    points.array_windows().map(|[a, b, c]| (a - 2.0 * b + c).length()).fold(0.0, f64::max)
}

/// The way that the hips face, from the joints alone.
fn hips_forward(animation: &Loaded, frame: u32) -> DVec3 {
    let across =
        animation.point("M.LeftUpLeg.head", frame) - animation.point("M.RightUpLeg.head", frame);
    DVec3::Y.cross(across).normalize()
}

#[test]
fn a_walker_arrives_on_time_and_stays_on_the_mark() {
    let animation = scout(&format!("FRAMES:8s\n{WALK}:arrive=5s\nPLAY:M:Idle:loop:blend=0.4s"));
    for frame in [121, 126, 190] {
        assert_near(animation.point("M.position", frame), [6.0, 0.0, 0.0], 1e-6);
        assert_near(animation.point("M.Hips.head", frame).with_y(0.0), [6.0, 0.0, 0.0], 0.05);
    }
    assert!(animation.point("M.Hips.head", 115).x < 5.8);
    assert!(!animation.warns("pace"));
}

#[test]
fn an_arrival_that_cannot_work_gets_a_message() {
    assert!(scout(&format!("{WALK}:arrive=1s")).warns("times its own pace"));
    assert!(
        scout(&format!("{WALK}:arrive=5s\nPLAY:M:Idle:at=4s")).warns("before this one arrives")
    );
    for (lines, message) in [
        (format!("{WALK}:at=2s:arrive=1s"), "must arrive after"),
        (format!("{WALK}:arrive=5s:speed=2"), "both set the pace"),
        (format!("{}:arrive=5s", WALK.replace(":loop", "")), "ends before its path"),
        ("PLAY:M:Walk:arrive=5s".to_owned(), "needs a path"),
        (format!("{WALK}:face=x"), "cannot `face`"),
    ] {
        scout_in("", "", &lines).kf("check Script.kfs").fails(message);
    }
}

#[test]
fn position_and_heading_follow_the_figure_smoothly() {
    let animation = scout(&format!(
        "FRAMES:7s\nKEYS:M.translate:1=<0,2,0>\n{WALK}\nPLAY:M:Idle:loop:blend=0.4s"
    ));
    let positions = points(&animation, "M.position");
    let hips = points(&animation, "M.Hips.head");
    for (frame, (position, hips)) in (1..).zip(positions.iter().zip(&hips)) {
        assert_near(*position, hips.with_y(2.0), 0.15);
        assert_near(animation.point("M.heading", frame), hips_forward(&animation, frame), 0.25);
    }
    assert!(roughness(&positions) < 0.02, "{}", roughness(&positions));
    assert!(roughness(&points(&animation, "M.heading")) < 0.02);
}

#[test]
fn face_turns_a_figure_about_its_own_place_toward_a_point_of_the_world() {
    let lines = format!(
        "FRAMES:7s\nKEYS:M.rotate:1=y * 90\nEXPR:Door:<-4, 1, -6>\n{WALK}:arrive=5s\nPLAY:M:Idle:loop:blend=0.5s:face=Door"
    );
    let animation = scout(&lines);
    for frame in 121..=140 {
        assert_near(animation.point("M.Hips.head", frame).with_y(0.0), [0.0, 0.0, -6.0], 0.05);
        let steps = ["M.LeftFoot.head", "M.RightFoot.head"]
            .map(|foot| animation.point(foot, frame).distance(animation.point(foot, frame + 1)));
        assert!(steps[0].min(steps[1]) < 0.02, "both feet move at frame {frame}: {steps:?}");
    }
    assert_near(animation.point("M.heading", 140), -DVec3::X, 0.02);
    assert_near(hips_forward(&animation, 140), -DVec3::X, 0.1);
    assert!(animation.0.warnings().is_empty(), "{:?}", animation.0.warnings());
}

#[test]
fn a_figure_may_face_a_point_before_it_sets_off() {
    let animation = scout(
        "PATH:R:1:end:<5,0,5>:<9,0,5>\nPLAY:M:Idle:loop:face=<5,0,9>\nPLAY:M:Walk:at=1s:blend=0.4s:loop:along=R",
    );
    assert_near(animation.point("M.heading", 10), DVec3::Z, 0.02);
    assert_near(animation.point("M.position", 10), [5.0, 0.0, 5.0], 0.05);
    assert_near(animation.point("M.heading", 50), DVec3::X, 0.02);
}

#[test]
fn look_follows_a_target_within_limits_and_never_jumps() {
    let ball = "EXPR:Ball:vrotate(-z * 4, y * (frame - 1)) + y * 2";
    let animation = scout(&format!("FRAMES:361\n{ball}\nPLAY:M:Idle:loop\nLOOK:M:target=Ball"));
    for frame in [1, 40, 80, 300] {
        let wanted =
            (animation.point("Ball", frame) - animation.point("M.Head.head", frame)).normalize();
        // The scout's joints have no rotation at rest, so its face looks along its head's -z.
        assert_near(animation.quat("M.Head.world", frame) * -DVec3::Z, wanted, 0.01);
        assert_near(animation.point("M.gaze", frame), wanted, 0.01);
    }
    let gazes = points(&animation, "M.gaze");
    assert!(gazes.iter().all(|gaze| gaze.z < 0.3), "it looks behind itself");
    assert!(gazes.array_windows().all(|[a, b]| a.distance(*b) < 0.06));

    let shoulders = animation.point("M.LeftArm.head", 80) - animation.point("M.RightArm.head", 80);
    assert!((0.1..0.5).contains(&shoulders.normalize().z.abs()), "the chest takes a share");
}

#[test]
fn a_looks_weight_shares_the_turn() {
    let animation = scout("FRAMES:2\nLOOK:M:target=M.Hips.head + x * 1e6:weight=(frame - 1) / 2");
    assert_near(animation.point("M.gaze", 1), -DVec3::Z, 1e-9);
    assert_near(animation.point("M.gaze", 2), (DVec3::X - DVec3::Z).normalize(), 1e-3);
}

#[test]
fn a_note_that_starts_with_look_is_still_a_note() {
    scout_in("", "", "FRAMES:1\nLOOK: warm, like an old film").kf("check Script.kfs").clean();
    scout_in("", "", "FRAMES:1\nLOOK:noir").kf("check Script.kfs").ok();
}

#[test]
fn aim_points_the_axis_that_it_is_given() {
    let animation = scout("FRAMES:1\nAIM:M.Head:target=M.Head.head + <1, 0, -1>:axis=-z");
    assert_near(
        animation.quat("M.Head.world", 1) * -DVec3::Z,
        DVec3::new(1.0, 0.0, -1.0).normalize(),
        1e-9,
    );
}

#[test]
fn inspect_says_who_plays_what_when_and_how_fast() {
    let folder = scout_in(
        "",
        "",
        "FRAMES:6s\nPATH:R:1:end:<0,0,0>:<5,0,0>\nPLAY:M:Walk:loop:along=R:arrive=4s\nPLAY:M:1:speed=2",
    );
    let listing = folder.kf("inspect Script.kfs").ok().out;
    let rows: Vec<Vec<&str>> =
        listing.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(rows[3][..4], ["M", "Walk", "1-97", "0.00-4.00"], "{listing}");
    assert!(listing.contains("1.25 units a second"), "{listing}");
    assert_eq!([rows[4][1], rows[4][4]], ["Idle", "2.00"], "{listing}");
}

/// The height of some ground at an x.
type HeightAt<'a> = dyn Fn(f64) -> f64 + 'a;

/// How the planted feet of a walk over some ground differ from those of the same walk on the level.
#[derive(Debug, Default)]
struct FootErrors {
    height: f64,
    slide: f64,
    planted_frames: usize,
    /// The most that a foot rises or falls in one frame, besides what it does on the level.
    leap: f64,
}

/// A foot is planted where the level walk has it still and low.
fn foot_errors(
    level: &Loaded,
    uneven: &Loaded,
    feet: [&str; 2],
    ground: &HeightAt<'_>,
    cos_slope: f64,
) -> FootErrors {
    let mut errors = FootErrors::default();
    for foot in feet {
        let flat = points(level, foot);
        let fitted = points(uneven, foot);
        let mut heights: Vec<f64> = flat.iter().map(|point| point.y).collect();
        heights.sort_by(f64::total_cmp);
        let lowest = heights[heights.len() / 5];
        for (flat, fitted) in flat.array_windows::<2>().zip(fitted.array_windows::<2>()) {
            errors.leap =
                errors.leap.max((fitted[1].y - fitted[0].y - (flat[1].y - flat[0].y)).abs());
            let flat_step = flat[0].distance(flat[1]);
            if flat_step < 0.008 && flat[0].y.max(flat[1].y) < lowest + 0.02 {
                let clearance = (fitted[0].y - ground(fitted[0].x)) * cos_slope;
                errors.height = errors.height.max((clearance - flat[0].y).abs());
                errors.slide = errors.slide.max(fitted[0].distance(fitted[1]) - flat_step);
                errors.planted_frames += 1;
            }
        }
    }
    errors
}

/// Walks a figure up and down a ramp of 25 degrees, and stairs that rise `rise` in each 0.3.
fn assert_feet_lie_on_the_ground(model: &str, clip: &str, feet: [&str; 2], rise: f64) {
    let tangent = 25_f64.to_radians().tan();
    let stairs = format!(
        "union {{ #for (K, -9, 29) box {{ <K * 0.3, -9, -2>, <K * 0.3 + 0.3, K * {rise}, 2> }} #end }}"
    );
    let ramp = |x: f64| x * tangent;
    let steps = |x: f64| (x / 0.3).floor() * rise;
    let grounds: [(&str, &HeightAt<'_>, f64); 2] = [
        ("plane { y, 0 rotate z * 25 }", &ramp, 25_f64.to_radians().cos()),
        (&stairs, &steps, 1.0),
    ];

    for (object, ground, cos_slope) in grounds {
        for path in ["<0,7,0>:<6,0,0>", "<6,0,0>:<0,0,0>"] {
            let scene = format!("#version 3.7; #declare Hill = {object} object {{ Hill }}");
            let script = |options: &str, path: &str| {
                format!(
                    "MODEL:M:{model}:height=1.8{options}\nPATH:R:1:end:{path}\nPLAY:M:{clip}:loop:along=R"
                )
            };
            let level = Folder::new(&script("", &path.replace('7', "0")), &scene).load();
            let uneven = Folder::new(&script(":ground=Hill", path), &scene).load();

            let errors = foot_errors(&level, &uneven, feet, ground, cos_slope);
            println!("{clip} on {} along {path}: {errors:?}", &object[..5]);
            assert!(
                errors.height < 0.018
                    && errors.slide < 0.004
                    && errors.planted_frames > 20
                    && errors.leap < 0.13,
                "{errors:?}"
            );
            for position in points(&uneven, "M.position") {
                assert!((position.y - ground(position.x)).abs() <= rise, "{position}");
            }
        }
    }
}

#[test]
#[ignore = "needs povray"]
fn the_scouts_planted_feet_lie_on_ramps_and_stairs() {
    let scout = in_repository("examples/scout/scout.gltf").display().to_string();
    assert_feet_lie_on_the_ground(&scout, "Walk", ["M.LeftFoot.head", "M.RightFoot.head"], 0.17);
}

#[test]
#[ignore = "needs povray and the shared data"]
fn a_recorded_walks_planted_feet_lie_on_ramps_and_stairs() {
    let model = shared("models/mannequiny.glb").display().to_string();
    let clip = format!("{}:from=1s", shared("motion/cmu_walk.bvh").display());
    assert_feet_lie_on_the_ground(&model, &clip, ["M.foot_l.head", "M.foot_r.head"], 0.17);
}

#[test]
#[ignore = "needs povray"]
fn the_scenes_objects_serve_as_ground_and_as_points() {
    let scene = "#version 3.7; #declare Deck = box { <-1, 0, -1>, <4, 2, 2> } #declare Door = sphere { <-9, 3, 0>, 1 }
        object { Deck pigment { rgb 1 scale 2 } } object { Door }";
    let folder =
        scout_in(scene, ":ground=Deck", "FRAMES:9\nPLAY:M:Idle:loop:face=Door\nLOOK:M:target=Door");
    folder.kf("values Script.kfs M.gaze").clean();
    let standing = folder.load();
    assert_near(standing.point("M.position", 5), [0.0, 2.0, 0.0], 0.03);
    assert_near(standing.point("M.heading", 5), -DVec3::X, 0.02);

    scout_in(scene, ":ground=Deck", WALK)
        .kf("Script.kfs")
        .fails("`M` is neither above nor below `Deck` at frame");
    scout_in(scene, "", "FRAMES:9\nMOVE:Door:translate=x\nLOOK:M:target=Door")
        .kf("Script.kfs")
        .fails("a MOVE takes `Door` away");
}

#[test]
#[ignore = "needs povray"]
fn a_scene_may_show_what_stands_on_its_endless_ground() {
    let scene = "#version 3.7; object { M.model } sphere { M.position, 0.1 }
        #declare Hill = union { plane { y, 1 } sphere { 0, 2 } } object { Hill }";
    let animation = scout_in(scene, ":ground=Hill", "FRAMES:2\nKEYS:M.translate:1=x * 0.5").load();
    assert_near(animation.point("M.position", 1), [0.5, 3.75_f64.sqrt(), 0.0], 0.03);
}

#[test]
#[ignore = "needs povray"]
fn an_object_that_is_not_where_it_is_declared_draws_a_warning() {
    for (options, lines, scene, cause) in [
        ("", "LOOK:M:target=It", "sphere { x, 1 } object { It translate x }", "the scene moves it"),
        (
            "",
            "EXPR:Far:frame\nLOOK:M:target=It",
            "sphere { x * Far, 1 } object { It }",
            "the script changes it",
        ),
        (":ground=It", "MOVE:It:translate=y", "sphere { 0, 1 } object { It }", "a MOVE moves it"),
    ] {
        let folder = scout_in(
            &format!("#version 3.7; #declare It = {scene}"),
            options,
            &format!("FRAMES:2\n{lines}"),
        );
        folder.kf("check Script.kfs").ok().says(cause);
    }
}

#[test]
#[ignore = "needs povray"]
fn a_figure_that_jumps_to_other_ground_stands_on_each_in_turn() {
    let scene =
        "#version 3.7; #declare Hill = union { plane { y, 0 } box { <3, 0, -2>, <7, 2, 2> } } Hill";
    let animation =
        scout_in(scene, ":ground=Hill", "FRAMES:48\nEXPR:M.translate:x * 5 * (frame >= 25)").load();
    let standing = animation.number("M.Hips.head.y", 1);
    for (frame, ground) in [(21, 0.0), (24, 0.0), (25, 2.0), (28, 2.0)] {
        assert!(
            (animation.number("M.Hips.head.y", frame) - standing - ground).abs() < 1e-6,
            "{frame}"
        );
    }
}
