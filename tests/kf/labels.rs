//! Titles that follow a point, held against the pixels that POV-Ray renders.

use glam::{DVec2, dvec2};

use crate::support::Folder;

const OPENING: &str = "#version 3.7; global_settings { assumed_gamma 1 }\n";
/// A red ball at `Spot`, on black.
const BALL: &str =
    "sphere { Spot, 0.25 pigment { rgb x } finish { emission 1 diffuse 0 ambient 0 } }";
const MOVING_SPOT: &str = "FRAMES:3\nKEYS:Spot:1=<1,0.5,0>:3=<-0.6,-0.3,0.8>\n";
/// A label of no width, whose green leader runs straight up from the point.
const UPWARD: &str = "TITLE:\" \":follow=Spot:at=top:color=#00ff00:size=0.1\n";

fn folder_with(script: &str, camera: &str) -> Folder {
    let scene = format!("{OPENING}{camera}\n{BALL}");
    Folder::new(&format!("{MOVING_SPOT}{script}"), scene)
}

/// The pixels of each frame of the video that a script makes.
pub fn video_frames(folder: &Folder, script: &str, [width, height]: [usize; 2]) -> Vec<Vec<u8>> {
    folder.kf(&format!("render {script} --size {width}x{height} -o film.apng")).clean();
    folder.run("ffmpeg", "-v error -y -i film.apng -f rawvideo -pix_fmt rgb24 film.rgb").ok();
    folder.bytes("film.rgb").chunks(width * height * 3).map(Vec::from).collect()
}

/// The middle of each pixel in which one of red, green and blue is more than half lit.
fn lit(pixels: &[u8], width: usize, channel: usize) -> Vec<DVec2> {
    const HALF_LIT: u8 = 188;

    let mut found = Vec::new();
    for (index, pixel) in pixels.chunks(3).enumerate() {
        if pixel[channel] > HALF_LIT {
            found.push(dvec2((index % width) as f64, (index / width) as f64) + 0.5);
        }
    }
    found
}

fn mean(points: &[DVec2]) -> DVec2 {
    points.iter().sum::<DVec2>() / points.len() as f64
}

/// The middle of the dot at the foot of an upward leader. The dot is three pixels across.
fn dot_of(frame: &[u8], width: usize) -> DVec2 {
    let mut green = lit(frame, width, 1);
    let foot = green.last().expect("there should be a leader").y;
    green.retain(|point| point.y > foot - 2.5);
    mean(&green)
}

/// Checks the leader of each frame of a video against the ball in that frame's image.
#[track_caller]
fn assert_on_ball(folder: &Folder, script: &str, images: &str, size: [usize; 2]) {
    let frames = video_frames(folder, script, size);
    let names = folder.list(images, ".png");
    assert_eq!(frames.len(), names.len());
    for (frame, name) in frames.iter().zip(names) {
        let ball = mean(&lit(&folder.pixels(&format!("{images}/{name}")), size[0], 0));
        let dot = dot_of(frame, size[0]);
        assert!(dot.distance(ball) < 1.0, "{name}: {dot} is not {ball}: {}", folder.read(script));
    }
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_label_follows_its_point_through_any_camera_move() {
    let aimed = "camera { location <1, 2, -6> look_at 0 }";
    let flat = "camera { orthographic location <1, 2, -6> right -x * 6 up y * 4 look_at 0 }";
    for (line, camera) in [
        ("", aimed),
        ("CAMERA:orbit=80 * clock:tilt=20:roll=30 * clock:angle=50:dolly=1.2", aimed),
        ("CAMERA:orbit=80 * clock:dolly=1 + clock", flat),
        ("CAMERA:location=<3 * clock, 1, -7>:look_at=Spot / 2", ""),
    ] {
        let folder = folder_with(&format!("{UPWARD}{line}"), camera);
        assert_on_ball(&folder, "Script.kfs", "out", [120, 80]);
    }
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_label_is_right_at_any_size_of_image() {
    let sized = "camera { location -z * image_height / 14 right x * image_width / image_height }";
    let fitted = "camera { location -z * 9 } sphere { -1.5, 0.2 } sphere { 1.5, 0.2 }";
    for (line, camera) in [("", sized), ("CAMERA:fit:orbit=70 * clock", fitted)] {
        let folder = folder_with(&format!("{UPWARD}{line}"), camera);
        assert_on_ball(&folder, "Script.kfs", "out", [180, 70]);
        assert_on_ball(&folder, "Script.kfs", "out", [90, 120]);
    }
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_label_follows_a_camera_that_the_scene_moves_itself() {
    let driven = "camera { location <Slide, 0, -6> look_at 0 }";
    let folder = folder_with(&format!("{UPWARD}KEYS:Slide:1=0:3=5"), driven);
    assert_on_ball(&folder, "Script.kfs", "out", [120, 80]);

    // The shot's frames fall between those of its script.
    let folder = folder_with(UPWARD, "camera { location -z * 6 rotate y * 90 * clock }");
    folder.write("film.kfs", "SHOT:Script.kfs:speed=0.75");
    video_frames(&folder, "film.kfs", [120, 80]);
    let mut shots = folder.list("out", "");
    shots.retain(|name| name.starts_with("Script_"));
    assert_on_ball(&folder, "film.kfs", &format!("out/{}", shots[0]), [120, 80]);
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_label_is_seen_through_the_camera_of_a_model() {
    for lens in [
        r#""type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1}"#,
        r#""type": "orthographic", "orthographic": {"xmag": 2, "ymag": 2, "znear": 0, "zfar": 99}"#,
    ] {
        let lines = "MODEL:Rig:rig.gltf\nCAMERA:model=Rig:orbit=50 * clock";
        let folder = folder_with(&format!("{UPWARD}{lines}"), "");
        let model = format!(
            r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "cameras": [{{{lens}}}],
            "nodes": [{{"camera": 0, "translation": [1, 0, 6], "rotation": [0, 0.1, 0, 0.995]}}]}}"#
        );
        assert_on_ball(folder.write("rig.gltf", model), "Script.kfs", "out", [120, 80]);
    }
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_label_is_seen_through_the_camera_of_each_step() {
    let folder = Folder::empty();
    for (step, eye) in [(10, "<0, 0, -6>"), (20, "<4, 3, -5>")] {
        let camera = format!("camera {{ location {eye} look_at 0 }}");
        folder.write(&format!("md_{step}.pov"), format!("{OPENING}{camera}\n{BALL}"));
    }
    folder.write("Script.kfs", format!("SOURCE:md_*.pov\n{MOVING_SPOT}{UPWARD}CAMERA:roll=20"));
    assert_on_ball(&folder, "Script.kfs", "out", [120, 80]);
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_point_that_cannot_be_seen_has_no_label_and_a_new_label_renders_nothing() {
    let camera = "camera { location -z * 6 }";
    let folder = folder_with("", camera);
    let plain = video_frames(&folder, "Script.kfs", [60, 40]);

    folder.script(&format!(
        "{MOVING_SPOT}TITLE:\"behind\":follow=<0,0,-9>\nTITLE:\"aside\":follow=<9,0,0>
         TITLE:\"gone\":follow=<sqrt(1.5 - frame), 0, 0>"
    ));
    folder.kf("render Script.kfs --size 60x40").clean().says(" 0 rendered");
    let labelled = video_frames(&folder, "Script.kfs", [60, 40]);
    assert!(labelled[0] != plain[0] && labelled[1..] == plain[1..]);
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn an_atom_has_a_label_only_while_it_is_there() {
    let folder = Folder::empty();
    let alone = "1\n\nC 0 0 0\n";
    folder.write("run.xyz", format!("{alone}2\n\nC 0 0 0\nC 2 0 0\n{alone}"));
    let titles = ["", "EXPR:Held:Md[2]\nTITLE:\"C\":follow=Held", "TITLE:\"C\":follow=Md[2]"];
    let [plain, always, labelled] = titles.map(|title| {
        folder.write("a.kfs", format!("TRAJECTORY:Md:run.xyz:speed=0.5\n{title}"));
        video_frames(&folder, "a.kfs", [40, 30])
    });

    assert!(always[0] != plain[0] && labelled[1..4] == always[1..4]);
    assert!(labelled[0] == plain[0] && labelled[4] == plain[4]);
}

#[test]
fn what_a_label_cannot_follow_is_said() {
    let folder = folder_with(UPWARD, "camera { fisheye }");
    folder.kf("check Script.kfs").says("no title with `follow` is drawn through a `fisheye`");
    let folder = folder_with(UPWARD, "camera { normal { bumps 1 } }");
    folder.kf("check Script.kfs").says("may miss its point");

    folder.write("film.kfs", "SHOT:Script.kfs\nTITLE:\"a\":follow=<0,0,0>");
    folder.kf("check film.kfs").fails("a film has no scene of its own");
    folder
        .script("FRAMES:2\nTITLE:\"a\":follow=2")
        .kf("check Script.kfs")
        .fails("a vector of 3 parts");
}
