//! The time from saving the example's script to a fresh picture under the preview's playhead.

use std::io::{self, BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Instant;

use serde_json::Value;

use crate::measure::{Bench, KF, median, ratio};

pub fn run() {
    let script = include_str!("../../Script.kfs").replace("test.pov", "scene.pov");
    let bench = Bench::new(&script, include_str!("../../test.pov"));
    bench.run(KF, "Script.kfs");
    let bare = bench.median_seconds(7, "povray", "+Iout/scene_0001.pov -D +W480 +H360 +Q8 -A");

    let mut preview = RunningPreview::start(&bench);
    preview.wait_for_picture(1);

    // Each edit lands while the pool is still busy with the one before.
    let mut delays = Vec::new();
    for revision in 2..=8 {
        let started = Instant::now();
        bench.write("Script.kfs", &script.replace(":10:-10", &format!(":{revision}.5:-10")));
        preview.wait_for_picture(revision);
        delays.push(started.elapsed().as_secs_f64());
    }

    preview.stop(&bench);
    ratio("save to fresh picture / one bare povray run", median(delays), bare);
}

/// A `kf preview`, followed as its page follows it.
struct RunningPreview {
    process: Child,
    address: String,
    state: Value,
}

impl RunningPreview {
    fn start(bench: &Bench) -> Self {
        let mut command = bench.command(KF, "preview Script.kfs --port 0");
        let mut process = command.stdout(Stdio::piped()).spawn().unwrap();

        // Its first line holds `http://ADDRESS/`.
        let mut greeting = String::new();
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut greeting).unwrap();
        let address = greeting.trim_end().split('/').nth(2).unwrap().to_owned();

        let state = state_after(&address, &Value::from(0));
        Self { process, address, state }
    }

    /// Waits until the script's `revision` has loaded, and the image of its first frame is fresh.
    fn wait_for_picture(&mut self, revision: u64) {
        loop {
            // The state has a letter for each frame's image, and `f` means fresh.
            if self.state["revision"] == revision
                && self.state["images"].as_str().unwrap().starts_with('f')
            {
                return;
            }
            self.state = state_after(&self.address, &self.state["version"]);
        }
    }

    /// Stops it with SIGTERM, which lets it tidy up, as `Child::kill` would not.
    fn stop(mut self, bench: &Bench) {
        bench.run("kill", &self.process.id().to_string());
        self.process.wait().unwrap();
    }
}

/// The server's state, once it is newer than `version`.
fn state_after(address: &str, version: &Value) -> Value {
    let mut stream = TcpStream::connect(address).unwrap();
    write!(stream, "GET /state/{version} HTTP/1.0\r\nHost: {address}\r\n\r\n").unwrap();

    let response = io::read_to_string(stream).unwrap();
    let (_headers, body) = response.split_once("\r\n\r\n").unwrap();
    serde_json::from_str(body).unwrap()
}
