//! `kf preview`. The page itself is tested in `tests/browser`.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command};

use serde_json::Value;

use crate::film::flat_shots;
use crate::render::{RENDER, sliding};
use crate::sound::{clicked_frames, clicks};
use crate::support::{BALL, Folder, KF, Run, in_repository, signal, wait_until};

pub struct Preview {
    child: Child,
    address: String,
}

impl Preview {
    pub fn start(folder: &Folder, options: &str) -> Self {
        let mut child =
            folder.start(&format!("preview Script.kfs --port 0 --size 32x24 {options}"));
        let greeting =
            BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { child, address: greeting.split('/').nth(2).unwrap().to_owned() }
    }

    /// The status and the body.
    fn ask(&self, request: &str, headers: &str) -> (u16, Vec<u8>) {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        write!(stream, "{request} HTTP/1.0\r\n{headers}\r\n").unwrap();
        let mut response = Vec::new();
        stream.read_to_end(&mut response).unwrap();
        let body = response.windows(4).position(|four| four == b"\r\n\r\n").unwrap() + 4;
        (str::from_utf8(&response[9..12]).unwrap().parse().unwrap(), response[body..].to_vec())
    }

    pub fn request(&self, request: &str) -> (u16, Vec<u8>) {
        self.ask(request, &format!("Host: {}\r\n", self.address))
    }

    pub fn json(&self, route: &str) -> Value {
        serde_json::from_slice(&self.request(&format!("GET {route}")).1).unwrap()
    }

    pub fn wait_for(&self, is_so: impl Fn(&Value) -> bool) {
        wait_until(|| is_so(&self.json("/state/0")));
    }
}

impl Drop for Preview {
    fn drop(&mut self) {
        signal(self.child.id(), "INT");
        self.child.wait().unwrap();
    }
}

#[test]
fn it_answers_only_its_own_routes_and_only_a_loopback_host() {
    let folder = Folder::new(&sliding(3), BALL);
    let preview = Preview::start(&folder, "--povray ./none");
    assert!(preview.address.starts_with("127.0.0.1:"));
    assert_eq!(preview.ask("GET /", "Host: localhost\r\n").0, 200);
    for route in [
        "/scene.pov",
        "/../Script.kfs",
        "/image/..%2f..%2fscene.pov",
        "/image/0",
        "/moment/0",
        "/moment/4",
    ] {
        assert!([400, 404].contains(&preview.request(&format!("GET {route}")).0), "{route}");
    }
    for headers in [
        "",
        "Host: other.example\r\n",
        "Host: localhost.other.example\r\n",
        "Host: localhost\r\nOrigin: http://other.example\r\n",
    ] {
        assert_eq!(preview.ask("GET /animation", headers).0, 403, "{headers}");
    }
    folder.kf("preview Missing.kfs --port 0").fails("cannot read the script");
}

#[test]
fn without_povray_it_follows_saves_and_keeps_the_last_good_animation() {
    let folder = Folder::new("MOTION:M:clip.bvh", "M.figure");
    let preview = Preview::start(&folder, "--povray ./none");
    let hips = || preview.json("/moment/1")["bones"][0][0][1].clone();
    preview.wait_for(|state| state["messages"].to_string().contains("cannot find `clip.bvh`"));

    folder.write("clip.bvh", crate::bvh::SWING);
    preview.wait_for(|state| {
        state["revision"] == 1 && state["messages"].to_string().contains("apt install povray")
    });
    assert_eq!(hips(), 10.0);
    folder.write("clip.new", crate::bvh::SWING.replace("0 10 0", "0 20 0"));
    std::fs::rename(folder.path("clip.new"), folder.path("clip.bvh")).unwrap();
    wait_until(|| hips() == 20.0);

    folder.script("MOTION:M:clip.bvh:sclae=2");
    preview
        .wait_for(|state| state["messages"].to_string().contains("2 | MOTION:M:clip.bvh:sclae=2"));
    assert_eq!(hips(), 20.0);
    folder.script("MOTION:M:clip.bvh:scale=2");
    preview.wait_for(|state| !state["messages"].to_string().contains("error"));
    assert_eq!(hips(), 40.0);
}

#[test]
#[ignore = "needs povray"]
fn it_renders_only_changed_frames_nearest_first_and_leaves_final_renders_alone() {
    let folder = Folder::new(
        "FRAMES:7\nKEYS:Slide:1=0:linear:4=1:linear:7=2",
        format!("{BALL}#include \"a.inc\""),
    );
    folder.write("a.inc", "").kf(RENDER).clean();
    let finished = folder.bytes("out/scene_0007.png");
    folder.program("spy", "for a; do case $a in +SF*) printf %s \"${a#+SF}\" >> calls;; esac; done; exec povray \"$@\"");
    let preview = Preview::start(&folder, "--povray ./spy --jobs 1");
    let settled = |revision: u32| {
        preview.wait_for(|state| state["revision"] == revision && state["images"] == "fffffff")
    };
    settled(1);

    preview.request("POST /playhead/7");
    folder.write("calls", "").script("FRAMES:7\nKEYS:Slide:1=0:linear:4=1:linear:7=3.3");
    settled(2);
    assert_eq!(folder.read("calls"), "765");
    folder.write("calls", "").write("a.inc", "background { 1 }");
    settled(3);
    assert_eq!(folder.read("calls"), "7654321");
    assert_eq!(folder.bytes("out/scene_0007.png"), finished);
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn it_shows_a_films_fades_and_titles_and_serves_its_sound() {
    let folder = flat_shots("");
    folder.write("click.wav", clicks(&[0.125], 1.0));
    folder.write("Script.kfs", "SHOT:black.kfs:to=4\nSHOT:white.kfs:to=4:fade=2\nTITLE:\"H\":until=2:size=0.8\nAUDIO:click.wav");
    let preview = Preview::start(&folder, "");
    preview.wait_for(|state| state["images"] == "ffff");
    let pixels = |frame: u32| {
        folder.write("got.png", preview.request(&format!("GET /image/{frame}")).1).pixels("got.png")
    };
    assert_eq!([1, 2, 3, 4].map(|frame| pixels(frame)[0]), [0, 0, 188, 255]);
    assert!(pixels(1).contains(&255) && !pixels(2).contains(&255));
    assert_eq!(
        clicked_frames(folder.write("got.wav", preview.request("GET /sound").1), "got.wav", 24.0),
        [4]
    );
}

#[test]
#[ignore = "needs Chromium, povray, ffmpeg, and `npm ci` in tests/browser"]
fn the_page_and_the_videos_work_in_a_real_browser() {
    Run::of(
        Command::new("node")
            .arg("--test")
            .env("KF", KF)
            .current_dir(in_repository("tests/browser")),
    )
    .ok()
    .says("pass 2");
}
