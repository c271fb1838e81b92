//! Working in the preview's picture, through its server. povray's own pixels are the judge.

use glam::{DAffine3, DMat3, DVec3, dvec3};
use serde_json::{Value, json};

use crate::server::Preview;
use crate::support::{Folder, assert_near, shared};

const ROOM: &str = "#version 3.7;
global_settings { assumed_gamma 1 }
camera { location <0, 2, -10> look_at <0, 2, 0> right x * 4 / 3 }
light_source { <5, 20, -20> rgb 1 }
plane { y, 0 pigment { checker rgb 1 rgb 0.5 scale 3 translate 0.1 } }
#declare Crate = box { -0.5, 0.5 pigment { rgb x } }
object { Crate scale 2 rotate y * 90 translate <-3, 1, 0> }
sphere { <3, 1, 0>, 1 pigment { rgb y } }union { sphere { 4 * y, 0.5 } pigment { rgb z } }
";

struct Room {
    // The preview must stop before its folder goes.
    preview: Preview,
    folder: Folder,
}

impl Room {
    fn new(script: &str, scene: &str) -> Self {
        Self::in_folder(Folder::new(script, scene), "Script.kfs")
    }

    fn in_folder(folder: Folder, file: &str) -> Self {
        let preview = Preview::start_on(file, &folder, "--size 64x48");
        preview.wait_for(|state| state["revision"] == 1);
        Self { preview, folder }
    }

    fn ask(&self, route: &str, body: &Value) -> Value {
        let (status, answer) = self.preview.post(route, body, "");
        assert_eq!(status, 200, "{answer}");
        serde_json::from_str(&answer).unwrap()
    }

    fn guides(&self, frame: u32) -> Value {
        self.ask("/guides", &picture(frame))
    }

    /// Makes a change, and waits until it is shown and rendered.
    fn change(&self, change: &Value) -> Value {
        let answer = self.preview.change(change);
        if answer["written"] == true {
            self.preview.wait_for(|state| {
                state["writes"] == answer["writes"] && state["rendering"] == false
            });
        }
        answer
    }

    fn pixels(&self, png: Vec<u8>) -> Vec<u8> {
        self.folder.write("got.png", png).pixels("got.png")
    }
}

fn picture(frame: u32) -> Value {
    json!({ "frame": frame, "size": [64, 48] })
}

fn vector(json: &Value) -> DVec3 {
    serde_json::from_value(json.clone()).unwrap()
}

fn placement(point: &Value) -> DAffine3 {
    let axes: [[f64; 3]; 3] = serde_json::from_value(point["placement"]["axes"].clone()).unwrap();
    DAffine3::from_mat3_translation(
        DMat3::from_cols_array_2d(&axes),
        vector(&point["placement"]["origin"]),
    )
}

/// The guides' viewpoint after an orbit of 40 degrees, a step aside, and a dolly by `factor`.
fn turned_view(guides: &Value, factor: f64) -> Value {
    let mut view = guides["viewpoint"].clone();
    let turn = DMat3::from_axis_angle(vector(&guides["up_axis"]), 40f64.to_radians());
    let pivot = vector(&view["pivot"]);
    let step = vector(&view["right"]).normalize();
    let window = if view["is_orthographic"] == true { factor } else { 1.0 };
    view["location"] = json!(pivot + step + turn * (vector(&view["location"]) - pivot) * factor);
    view["pivot"] = json!(pivot + step);
    for (name, scale) in [("direction", 1.0), ("up", window), ("right", window)] {
        view[name] = json!(turn * vector(&view[name]) * scale);
    }
    view
}

fn share_that_differs(one: &[u8], other: &[u8]) -> f64 {
    let differing = one.iter().zip(other).filter(|(a, b)| a.abs_diff(**b) > 20);
    differing.count() as f64 / one.len() as f64
}

#[test]
#[ignore = "needs povray"]
fn a_ray_names_what_it_meets_where_the_frame_has_moved_it() {
    let room = Room::new("FRAMES:2\nMOVE:@8:translate=y * 5 * clock", ROOM);
    let pick = |frame, origin: [f64; 3], direction: [f64; 3]| {
        room.ask(
            "/pick",
            &json!({ "picture": picture(frame), "origin": origin, "direction": direction }),
        )
    };
    for (picked, name, place, point) in [
        (pick(1, [-3.0, 1.0, -9.0], [0.0, 0.0, 1.0]), "Crate", "scene.pov:7", [-3.0, 1.0, -1.0]),
        (pick(1, [3.0, 9.0, 0.0], [0.0, -1.0, 0.0]), "sphere", "scene.pov:8", [3.0, 2.0, 0.0]),
        (pick(2, [3.0, 9.0, 0.0], [0.0, -1.0, 0.0]), "sphere", "scene.pov:8", [3.0, 7.0, 0.0]),
        (pick(2, [3.0, 3.0, 0.0], [0.0, -1.0, 0.0]), "plane", "scene.pov:5", [3.0, 0.0, 0.0]),
    ] {
        assert_eq!([&picked["name"], &picked["place"]], [name, place]);
        assert_near(vector(&picked["point"]), point, 1e-6);
    }
    assert_eq!(pick(1, [0.0, 9.0, 0.0], [0.0, 1.0, 0.0]), Value::Null);
}

#[test]
#[ignore = "needs povray"]
fn a_translation_is_drawn_and_dragged_in_the_space_that_the_scene_gives_it() {
    let room = Room::new("FRAMES:9\nMOVE:Crate:translate=<1, 0, 0> // here", ROOM);
    let point = room.guides(1)["points"][0].take();
    // The scene doubles the crate's x, and turns it to -z.
    assert_near(
        placement(&point).transform_point3(vector(&point["value"])),
        [-3.0, 1.0, -2.0],
        1e-4,
    );

    let shift = placement(&point).inverse().transform_vector3(dvec3(2.0, 0.0, 0.0)).round();
    room.change(&json!({ "action": "point", "name": point["name"], "frame": 1, "from": point["value"], "shift": shift }));
    assert!(room.folder.read("Script.kfs").ends_with("translate=<1, 0, 1> // here"));
    assert_near(vector(&room.guides(1)["boxes"][0][0]), [-2.0, 0.0, -3.0], 1e-4);
}

#[test]
#[ignore = "needs povray"]
fn a_keyed_view_has_the_pixels_of_its_draft() {
    let z_up =
        "camera { location <0, -10, 4> direction <0, 1, -0.3> up <0, 0.3, 1> right x * 4 / 3 }";
    let flat = "camera { orthographic location <0, 4, -10> look_at y angle 60 }";
    let right_handed = "camera { location <1, 3, -10> right -x * 4 / 3 look_at y }";
    for (script, camera) in [
        ("", ""),
        ("", z_up),
        ("", flat),
        ("CAMERA:orbit=30 * clock + 9:tilt=12:dolly=0.8:roll=5:angle=50", right_handed),
        ("CAMERA:orbit=20:dolly=1.2:around=<1, 0, 2>:look_at=<0, 1, 0>", ""),
        ("KEYS:Eye:1=<0,3,-9>:3=<4,3,-9>\nCAMERA:location=Eye", ""),
    ] {
        let room = Room::new(&format!("FRAMES:3\n{script}"), &format!("{ROOM}{camera}"));
        let viewpoint = turned_view(&room.guides(2), 0.7);
        let request = json!({ "action": "view", "picture": picture(2), "viewpoint": viewpoint });
        let draft = room.pixels(room.preview.post_for_bytes("/view", &request, "").1);
        room.preview.wait_for(|state| state["images"] == "fff");
        let frame = || room.pixels(room.preview.request("GET /image/2").1);
        assert!(share_that_differs(&draft, &frame()) > 0.1, "{script}{camera}");

        let answer = room.change(&request);
        let keyed = room.folder.read("Script.kfs");
        assert!(share_that_differs(&draft, &frame()) < 0.01, "{answer}\n{keyed}{camera}");
    }
}

#[test]
#[ignore = "needs povray"]
fn keying_a_view_says_what_else_it_would_move_or_why_it_cannot() {
    for (script, scene, field, expected) in [
        (
            "KEYS:Ball:1=<0,1,0>:3=<1,1,0>\nCAMERA:look_at=Ball",
            "sphere { Ball, 1 }",
            "question",
            "whatever else uses `Ball`",
        ),
        ("", "camera { location <clock, 2, -9> look_at y }", "question", "moves its own camera"),
        (
            "CAMERA:location=<0,3,-9>",
            "camera { location -z look_at <sin(pi * clock), 2, 0> }",
            "question",
            "moves its own camera",
        ),
        ("CAMERA:fit", "", "refused", "`fit` places the camera itself; remove it, at Script.kfs:3"),
        ("CAMERA:location=<time, 2, -9>", "", "refused", "takes no keys"),
    ] {
        let room = Room::new(&format!("FRAMES:3\n{script}"), &format!("{ROOM}{scene}"));
        let before = room.folder.read("Script.kfs");
        let viewpoint = turned_view(&room.guides(2), 1.0);
        let answer = room
            .change(&json!({ "action": "view", "picture": picture(2), "viewpoint": viewpoint }));
        assert!(answer[field].as_str().is_some_and(|text| text.contains(expected)), "{answer}");
        assert_eq!(room.folder.read("Script.kfs"), before);
    }
}

#[test]
#[ignore = "needs povray"]
fn a_view_is_keyed_in_the_script_of_the_shot_that_the_film_shows() {
    let folder = Folder::new("FRAMES:9", ROOM);
    folder.write("film.kfs", "SHOT:Script.kfs:to=3\nSHOT:Script.kfs:from=5:speed=2");
    let room = Room::in_folder(folder, "film.kfs");
    let guides = room.guides(4);
    let viewpoint = turned_view(&guides, 1.0);
    room.change(&json!({ "action": "view", "picture": picture(4), "viewpoint": viewpoint }));
    // Ten units at 40 degrees are 6.43 across and 7.66 deep.
    let lines = "FRAMES:9\nKEYS:ViewFrom:7=<-5.43,2,-7.66>\nKEYS:ViewAt:7=<1,2,0>\nCAMERA:location=ViewFrom:look_at=ViewAt\n";
    let script = room.folder.read("Script.kfs").replace("-5.428", "-5.43");
    assert!(script.ends_with(lines), "{script}");
}

#[test]
#[ignore = "needs povray"]
fn bodies_and_models_are_found_where_they_are_shown() {
    let script =
        "FRAMES:24\nMODEL:Hero:knight.glb:height=2\nBODY:Falling:object=Crate:at=<6, 20, 0>";
    let folder = Folder::new(script, ROOM);
    folder.write("knight.glb", std::fs::read(shared("models/knight.glb")).unwrap());
    let room = Room::in_folder(folder, "Script.kfs");
    let from_above = |x: f64, y: f64| {
        room.ask(
            "/pick",
            &json!({ "picture": picture(13), "origin": [x, y, 0], "direction": [0, -1, 0] }),
        )
    };
    assert_eq!(from_above(0.0, 3.0)["name"], "Hero");
    let falling = from_above(6.0, 30.0);
    assert_eq!(falling["name"], "Falling");
    assert_near(vector(&falling["point"]), [6.0, 20.5 - 9.81 / 8.0, 0.0], 0.05);
}

#[test]
#[ignore = "needs the shared models"]
fn a_models_control_bones_are_not_drawn() {
    let folder = Folder::new("FRAMES:1\nMODEL:Hero:knight.glb:height=2", "");
    folder.write("knight.glb", std::fs::read(shared("models/knight.glb")).unwrap());
    let preview = Preview::start(&folder, "--povray ./none");
    preview.wait_for(|state| state["revision"] == 1);
    let bones = preview.json("/moment/1")["bones"].take();
    let loaded = folder.load();
    let is_drawn = |bone: &str| {
        let head = loaded.point(&format!("Hero.{bone}.head"), 1);
        bones.as_array().unwrap().iter().any(|stick| vector(&stick[0]).distance(head) < 1e-6)
    };
    assert!(is_drawn("lowerleg_l") && is_drawn("head"));
    assert!(!is_drawn("kneeIK_l") && !is_drawn("elbowIK_r") && !is_drawn("root"));
}

#[test]
#[ignore = "needs povray"]
fn a_view_orbits_the_parts_if_the_scene_looks_at_nothing_and_a_path_is_drawn_where_it_leads() {
    let scene = "camera { location 0 look_at z * 1000 } sphere { z * 2200, 50 } object { Arm.figure translate z * 2200 }";
    let script = "FRAMES:9\nBONE:Arm:length=1\nPATH:Lift:1:9:<0,0,0>:<0,1,0>\nAIM:Arm:target=<5, 0, 0> + Lift";
    let guides = Room::new(script, scene).guides(5);
    assert_near(vector(&guides["viewpoint"]["pivot"]), [0.0, 0.0, 2200.0], 1.0);
    assert_near(vector(&guides["path_placements"][0][1]["origin"]), [5.0, 0.0, 0.0], 1e-9);
}

#[test]
#[ignore = "needs povray"]
fn a_question_about_an_endless_scene_ends_once_that_is_mended() {
    let room = Room::new("FRAMES:1", &format!("{ROOM}#while (1) #end"));
    let viewpoint = json!({
        "is_orthographic": false, "location": [0, 0, 0], "pivot": [0, 0, 1],
        "direction": [0, 0, 1], "up": [0, 1, 0], "right": [1, 0, 0],
    });
    let view = json!({ "picture": picture(1), "viewpoint": viewpoint });
    std::thread::scope(|threads| {
        threads.spawn(|| room.preview.post_for_bytes("/guides", &picture(1), ""));
        threads.spawn(|| room.preview.post_for_bytes("/view", &view, ""));
        std::thread::sleep(std::time::Duration::from_millis(500));
        room.folder.write("scene.pov", ROOM);
    });
    room.preview.wait_for(|state| state["images"] == "f");
    assert_eq!(room.guides(1)["boxes"].as_array().unwrap().len(), 3);
}
