//! A simulation together with the rest of kf: its cache, shards, frame rates, films and interrupts.

use std::fs;

use crate::bodies::{G, assert_within, at};
use crate::joints::{CUBE, with_cubes};
use crate::support::Folder;

/// Two cubes tumble onto a slab, with a rope and a cloth in the wind.
const TUMBLE: &str = "MODEL:Slab:cube.obj:scale=4\nBODY:Slab:fixed:at=y * -2
BODY:A:at=y:rotate=<10,20,30>:spin=<0,200,90>\nBODY:B:at=<0.03,1.3,0>:bounce=0.4
PHYSICS:wind=<3,0,1>\nROPE:R:from=y * 2:to=B:length=2\nCLOTH:C:corners=x,x+z,x+z+y,x+y:pin=3..4:cells=4
EXPR:Height:A.position.y";

fn tumble(lines: &str) -> Folder {
    let folder = with_cubes(&format!("{TUMBLE}\n{lines}"));
    folder.write("Script.kfs", folder.read("Script.kfs").replace("FRAMES:6s", "FRAMES:2s"));
    folder.write(
        "scene.pov",
        "#version 3.7; camera { location -z * 5 } #declare Height = 0; sphere { y * Height, 1 }",
    );
    folder
}

fn kept(folder: &Folder) -> Vec<String> {
    folder.list("out/.kf/simulations", ".bin")
}

/// This runs on Windows too, and must give the same digits there.
#[test]
fn a_chaotic_simulation_has_the_same_digits_on_every_platform() {
    let table =
        tumble("").kf("values Script.kfs A.position B.world.quat --frames 12,48").clean().out;
    insta::assert_snapshot!(table);
}

#[test]
fn shards_and_frame_rates_show_the_same_motion() {
    let folder = tumble("");
    folder.kf("Script.kfs out").clean();
    folder.kf("Script.kfs part --shard 2/3 --jobs 1").clean();
    folder.kf("Script.kfs slow --fps 96 --frames 93").clean();
    let frame = |path: &str| {
        folder
            .read(path)
            .replace("part/kf-parts", "out/kf-parts")
            .replace("slow/kf-parts", "out/kf-parts")
    };
    let names = folder.list("part", ".pov");
    assert_eq!(names.len(), 16);
    for name in names {
        assert_eq!(frame(&format!("part/{name}")), frame(&format!("out/{name}")));
    }
    assert_eq!(frame("slow/scene_0093.pov"), frame("out/scene_0024.pov"));
}

#[test]
fn only_a_change_to_the_physics_simulates_again() {
    let folder = tumble("");
    folder.kf("Script.kfs out").clean();
    let script = folder.read("Script.kfs");
    let [first] = &kept(&folder)[..] else { panic!("one simulation should be kept") };
    let path = folder.path(&format!("out/.kf/simulations/{first}"));
    let written = || fs::metadata(&path).unwrap().modified().unwrap();
    let first_written = written();

    let camera = "// A new line.\nSPRING:Aim:follow=A.position\nCAMERA:look_at=Aim\n";
    let tinted = script.replace("scale=4", "scale=4:tint=<1,0,0>");
    folder.write("Script.kfs", format!("{camera}{tinted}")).kf("Script.kfs out --fps 30").clean();
    assert_eq!((kept(&folder).len(), written()), (1, first_written));

    let edits = [
        ("bounce=0.4", "bounce=0.5"),
        ("<3,0,1>", "<3,0,2>"),
        ("y * 2", "y * 2.1"),
        ("scale=4", "scale=3.9"),
        ("3..4", "3,4"),
    ];
    for (index, (old, new)) in edits.into_iter().enumerate() {
        folder.write("Script.kfs", script.replace(old, new)).kf("Script.kfs out").clean();
        assert_eq!(kept(&folder).len(), index + 2, "{new}");
    }
}

#[test]
fn a_damaged_simulation_is_made_again() {
    let folder = tumble("");
    folder.kf("Script.kfs out").clean();
    let name = format!("out/.kf/simulations/{}", kept(&folder)[0]);
    let whole = folder.bytes(&name);
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 1;
    for damaged in [&flipped[..], &whole[..whole.len() / 3], b""] {
        folder.write(&name, damaged).kf("Script.kfs out").clean().says("48 unchanged");
        assert!(folder.bytes(&name) == whole);
    }
}

#[test]
fn notes_that_start_with_a_keyword_of_physics_stay_notes() {
    let notes = "BODY: see the sketch\nPHYSICS: ask about the bounce\nJOINT: left knee\nSPRING: April, in the garden
SWAY: a little more\nROPE: later\nCLOTH: red silk";
    Folder::new(&format!("FRAMES:2\n{notes}"), "").kf("Script.kfs").clean();
    Folder::new("FRAMES:2\nBODY: Torso\nSWAY: gently", "")
        .kf("Script.kfs")
        .ok()
        .says("taken for a note");
    Folder::new("FRAMES:2\nBODY:Intro\nSWAY:gently\nTRAJECTORY:Intro:later", "#declare Intra = 1;")
        .kf_without_povray("Script.kfs")
        .ok()
        .says("ignored, because the scene does not declare `Intro`")
        .says("did you mean `Intra`")
        .says("ignored, because unknown bone `gently`");
}

/// This would take minutes.
#[cfg(unix)]
const ENDLESS: &str =
    "PHYSICS:rate=100000\nFRAMES:60s\nMODEL:A:cube.obj\nBODY:A\nJOINT:A:at=x:hinge=z
FOR:i=1..300:EXPR:W[i]:sin(W[i - 1] + time)\nEXPR:W[0]:1\nPHYSICS:wind=x * W[300]";

#[test]
#[cfg(unix)]
fn ctrl_c_stops_a_simulation() {
    let folder = with_cubes("");
    let child = folder.script(ENDLESS).start("Script.kfs out");
    std::thread::sleep(std::time::Duration::from_millis(700));
    crate::support::signal(child.id(), "INT");
    assert_eq!(crate::support::Run::finish(child).code, Some(130));
    assert!(!folder.path("out/.kf/simulations").exists());
}

#[test]
#[cfg(unix)]
fn the_preview_drops_a_long_simulation_when_the_script_is_saved() {
    let folder = with_cubes("");
    let preview = crate::server::Preview::start(folder.script(ENDLESS), "");
    std::thread::sleep(std::time::Duration::from_millis(700));
    assert_eq!(preview.request("GET /").0, 200);
    folder.script("FRAMES:99\nMODEL:A:cube.obj\nBODY:A");
    preview.wait_for(|state| state["messages"].to_string().contains("falls out of the world"));
}

#[test]
fn a_body_that_is_freed_later_feels_a_steady_wind() {
    let loaded = with_cubes("PHYSICS:gravity=<0,0,0>:wind=x * 5\nBODY:A:damping=1:from=1s").load();
    assert_within(loaded.number("A.velocity.x", at(2.0)), 5.0 * (1.0 - (-1.0_f64).exp()), 0.01);
}

#[test]
fn a_body_that_is_slow_to_get_going_is_not_put_to_sleep() {
    let huge = with_cubes("BODY:A:scale=3000:at=y * 500").load();
    assert_within(500.0 - huge.number("A.position.y", at(4.0)), G * 8.0, 0.01);

    // Its centre is just beyond its edge.
    let folder = with_cubes(
        "MODEL:Slab:cube.obj:scale=20\nBODY:Slab:fixed:at=y * -10\nMODEL:Pole:pole.obj\nBODY:Pole:rotate=z * 1.6:at=y * 0.0014",
    );
    let mut pole = String::new();
    for line in CUBE.lines() {
        pole += &match line
            .strip_prefix("v ")
            .map(|point| point.split(' ').map(|part| part.parse().unwrap()).collect::<Vec<f64>>())
        {
            Some(point) => {
                format!("v {} {} {}\n", point[0] / 10.0, point[1] * 4.0 + 2.0, point[2] / 10.0)
            }
            None => format!("{line}\n"),
        };
    }
    assert!(folder.write("pole.obj", pole).load().number("Pole.position.y", at(5.9)) < 0.5);
}

#[test]
fn default_masses_are_the_same_on_the_moon() {
    // A cube of wood with a side of 0.1 weighs half a kilogram, so the two swap their speeds.
    let loaded = with_cubes(
        "PHYSICS:gravity=y * -1.62\nBODY:A:mass=0.5:velocity=x * 2:bounce=1\nBODY:B:at=x * 0.5",
    )
    .load();
    assert_within(loaded.number("B.velocity.x", at(1.0)), 2.0, 0.05);
}

#[test]
fn a_jump_as_a_body_is_freed_gives_it_no_speed() {
    let loaded =
        with_cubes("KEYS:P:1=<0,0,0>:hold:10=<3,0,0>\nMOVE:A:translate=P\nBODY:A:from=10").load();
    assert_within(loaded.number("A.position.x", 24), 3.0, 1e-9);
}
