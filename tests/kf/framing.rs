//! CAMERA's `fit`, `up` and `lights`, judged by the pictures.

use rayon::prelude::*;

use crate::support::Folder;

const START: &str = "#version 3.7; global_settings { assumed_gamma 1 }\n";
/// A bar that is 8 long and 2 high, far from the origin. It shines by itself.
const BAR: &str =
    "#declare Bar = box { <96, 0, 49>, <104, 2, 51> pigment { rgb 1 } finish { ambient 1 } }
object { Bar }\n";
const BALL: &str = "sphere { 0, 1 pigment { rgb 1 } finish { ambient 0 diffuse 1 } }\n";
const BALL_CAMERA: &str = "camera { location -z * 4 look_at 0 }\n";
const TURN: &str = "FRAMES:4\nCAMERA:orbit=90 * (frame - 1)";

/// The images of a script's frames, as rows of red values.
struct Images {
    frames: Vec<Vec<u8>>,
    width: usize,
    messages: String,
}

impl Images {
    fn render(script: &str, scene: &str, [width, height]: [usize; 2]) -> Self {
        let folder = Folder::new(script, scene);
        let run = folder.kf(&format!("render Script.kfs --size {width}x{height} -- -A")).ok();
        let mut frames = Vec::new();
        for name in folder.list("out", ".png") {
            frames.push(folder.pixels(&format!("out/{name}")).into_iter().step_by(3).collect());
        }
        Self { frames, width, messages: run.err }
    }

    /// How near anything lit comes to an image's edge, from 0 at the middle to 1.
    fn reach(&self) -> f64 {
        let height = self.frames[0].len() / self.width;
        let mut reach: f64 = 0.0;
        for (index, &value) in self.frames.iter().flat_map(|frame| frame.iter().enumerate()) {
            let x = ((index % self.width) as f64 + 0.5) / self.width as f64;
            let y = ((index / self.width) as f64 + 0.5) / height as f64;
            if value > 0 {
                reach = reach.max((2.0 * x - 1.0).abs()).max((2.0 * y - 1.0).abs());
            }
        }
        reach
    }

    fn middle_pixels(&self) -> Vec<u8> {
        self.frames.iter().map(|frame| frame[frame.len() / 2]).collect()
    }

    fn assert_same_as(&self, other: &Self, case: &str) {
        let pairs = self.frames.concat().into_iter().zip(other.frames.concat());
        let wrong = pairs.filter(|(a, b)| a.abs_diff(*b) > 2).count();
        assert!(wrong <= 4, "{case}: {wrong} pixels differ");
    }
}

/// povray mostly sleeps, so the cases run at once.
fn check_each<T: Sync>(cases: &[T], check: impl Fn(&T) + Sync + Send) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(cases.len()).build().unwrap();
    pool.install(|| cases.par_iter().with_max_len(1).for_each(check));
}

#[test]
#[ignore = "needs povray"]
fn a_fitted_turn_reaches_the_margin_and_no_further() {
    let cases = [
        (START, "camera { location <1, 2, -6> look_at 0 angle 30 }", "fit", [64, 36], 0.9),
        (START, "camera { right -x direction -z }", "fit=Bar:margin=0.4", [64, 32], 0.6),
        (START, "camera { orthographic location <1, 2, -6> look_at 0 }", "fit", [36, 48], 0.9),
        (START, "camera { orthographic look_at <1, -1, 1> }", "fit:dolly=2", [64, 36], 0.45),
        ("#version 3.0;", "camera { look_at <1, -1, 1> orthographic }", "fit", [48, 36], 0.9),
        (START, "", "fit:tilt=40:roll=20:angle=20", [48, 36], 0.9),
    ];
    check_each(&cases, |&(start, camera, options, size, expected)| {
        let script = format!("FRAMES:6\nCAMERA:orbit=30 * frame:{options}");
        let images = Images::render(&script, &format!("{start}{camera}\n{BAR}"), size);
        let reach = images.reach();
        assert!(reach < expected + 0.01 && reach > expected - 0.1, "{camera} {options}: {reach}");
        assert!(!images.messages.contains("Script.kfs"), "{}", images.messages);
    });
}

#[test]
#[ignore = "needs povray"]
fn fit_keeps_the_handedness_and_the_focal_blur() {
    let balls = "sphere { -x, 1 pigment { rgb 1 } finish { ambient 1 } }
        sphere { x * 1.5, 0.5 pigment { rgb 1 } finish { ambient 1 } }";
    let cases = [
        ("right x", true, false),
        ("right -x aperture 1 blur_samples 9 focal_point z * 9", false, true),
    ];
    check_each(&cases, |&(items, is_left_brighter, is_blurred)| {
        let scene = format!("{START}camera {{ location -z * 9 {items} }} {balls}");
        let frame = &Images::render("FRAMES:1\nCAMERA:fit", &scene, [32, 24]).frames[0];
        let row = &frame[32 * 10..32 * 11];
        let [left, right] =
            [&row[..16], &row[16..]].map(|half| half.iter().filter(|&&red| red > 128).count());
        assert_eq!(left > right, is_left_brighter, "{items}");
        assert_eq!(frame.iter().any(|&red| red > 30 && red < 220), is_blurred, "{items}");
    });
}

#[test]
#[ignore = "needs povray"]
fn a_fitted_frame_is_the_same_whichever_frames_are_made() {
    let folder = Folder::new(&format!("{TURN}:fit"), format!("{START}{BAR}"));
    folder.kf("Script.kfs").clean();
    let among_all = folder.read("out/scene_0002.pov");
    std::fs::remove_file(folder.path("out/scene_0002.pov")).unwrap();
    folder.kf("render Script.kfs --frames 2 --size 9x30").ok();
    assert_eq!(folder.read("out/scene_0002.pov"), among_all);
}

#[test]
#[ignore = "needs povray"]
fn no_side_is_dark_with_lights() {
    let lamp = "light_source { -z * 9, rgb 1 }";
    let in_macro = "#macro Lamp(At) light_source { At, rgb 1 } #end union { Lamp(y * 0) box { 0, 0.1 } } Lamp(-z * 9)";
    let cases = [
        (lamp, "", 0..=0),
        (lamp, ":lights=follow", 250..=255),
        (lamp, ":fit:lights=fill", 130..=230),
        (in_macro, ":tilt=30:roll=70:lights=follow", 250..=255),
        (
            "light_source { 0, 0 }light_source { -z * 9, 1 parallel point_at 0 }",
            ":fit:lights=follow",
            250..=255,
        ),
        (
            "#declare Key = light_source { z * 9, 1 } object { Key }",
            ":lights=follow\nMOVE:Key:translate=-z * 18",
            250..=255,
        ),
    ];
    check_each(&cases, |(lamps, options, from_behind)| {
        let scene = format!("{START}{BALL_CAMERA}{lamps}\n{BALL}");
        let middles = Images::render(&format!("{TURN}{options}"), &scene, [15, 11]).middle_pixels();
        assert!(middles[0] >= 250 && from_behind.contains(&middles[2]), "{options}: {middles:?}");
    });
}

#[test]
#[ignore = "needs povray"]
fn lamps_that_follow_share_no_light_but_fill_lamps_do() {
    let settings = "global_settings { radiosity { count 4 recursion_limit 1 } }";
    let scene = format!("{START}{settings}{BALL_CAMERA}light_source {{ -z * 9, 1 }}{BALL}");
    check_each(&[("follow", true), ("fill", false)], |&(lights, is_refused)| {
        let folder = Folder::new(&format!("{TURN}:fit:lights={lights}"), &scene);
        let run = folder.kf("render Script.kfs --size 8x6 --reuse-light").ok();
        assert_eq!(run.out.contains("`CAMERA:orbit` changes"), is_refused, "{}", run.out);
    });
}

#[test]
#[ignore = "needs povray"]
fn a_camera_that_stays_inside_turns_as_it_would_with_no_fit() {
    let things = "light_source { <1, 2, -2>, 1 } camera { location <0, 1, -2> look_at y * 0.5 }
        box { <-0.5, 0, -0.5>, <0.5, 1, 0.5> pigment { rgb 1 } }";
    let cases = [
        (
            "sphere { <-3, 1, -4>, 1 pigment { rgb 1 } } sphere { <3, 1, 3>, 1 pigment { rgb 1 } }",
            "inside the subject",
        ),
        ("camera { fisheye location <0, 1, -2> look_at y * 0.5 }", "`fisheye` camera"),
    ];
    check_each(&cases, |&(more, reason)| {
        let scene = format!("{START}{things}{more}");
        let stayed =
            Images::render(&format!("{TURN}:fit:inside=stay:lights=follow"), &scene, [24, 18]);
        assert!(stayed.messages.contains(reason), "{}", stayed.messages);
        assert!(stayed.messages.contains("the scene's own distance and lights"));
        stayed.assert_same_as(&Images::render(TURN, &scene, [24, 18]), reason);
    });
}

#[test]
#[ignore = "needs povray"]
fn fit_refuses_a_view_that_it_cannot_frame() {
    let cases = [
        ("panoramic", "fit", "a `panoramic` camera"),
        ("orthographic", "fit:angle=30", "`angle` cannot go with `fit`"),
    ];
    check_each(&cases, |&(projection, options, message)| {
        let scene = format!("{START}camera {{ {projection} }}{BAR}");
        Folder::new(&format!("FRAMES:1\nCAMERA:{options}"), scene).kf("Script.kfs").fails(message);
    });
}

#[test]
fn options_that_contradict_each_other_are_errors() {
    let folder = Folder::new("", BALL);
    for (lines, message) in [
        ("CAMERA:fit\nCAMERA:look_at=x", "`look_at` cannot go with `fit`"),
        ("CAMERA:fit\nCAMERA:fit=Ball", "`fit` is given twice"),
        ("CAMERA:margin=0.2", "`margin` needs `fit`"),
    ] {
        folder.script(&format!("FRAMES:1\n{lines}")).kf("check Script.kfs").fails(message);
    }
}

#[test]
#[ignore = "needs povray"]
fn fit_warns_of_an_object_that_is_shown_somewhere_else() {
    let scene = format!("{BALL_CAMERA}#declare Ball = {BALL}object {{ Ball translate x * 4 }}");
    let folder = Folder::new("FRAMES:1\nCAMERA:fit=Ball", scene);
    folder.kf("check Script.kfs").ok().says("write `fit=@3`");
    folder.script("FRAMES:1\nCAMERA:fit=@3").kf("check Script.kfs").clean();
}
