//! From saving the example's script to a fresh picture under the playhead.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Stdio;
use std::time::Instant;

use serde_json::Value;

use crate::measure::{Bench, KF, median, ratio};

fn state_after(address: &str, version: &Value) -> Value {
    let mut stream = TcpStream::connect(address).unwrap();
    write!(stream, "GET /state/{version} HTTP/1.0\r\nHost: {address}\r\n\r\n").unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap()
}

pub fn run() {
    let script = include_str!("../../Script.kfs").replace("test.pov", "scene.pov");
    let bench = Bench::new(&script, include_str!("../../test.pov"));
    bench.seconds(KF, "Script.kfs");
    let bare = median(
        (0..7)
            .map(|_| bench.seconds("povray", "+Iout/scene_0001.pov -D +W480 +H360 +Q8 -A"))
            .collect(),
    );

    let mut preview =
        bench.command(KF, "preview Script.kfs --port 0").stdout(Stdio::piped()).spawn().unwrap();
    let greeting = BufReader::new(preview.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let address = greeting.split('/').nth(2).unwrap();
    let mut state = state_after(address, &0.into());
    // Each edit lands while the pool is still busy with the one before.
    let edit = |revision: u64| {
        let started = Instant::now();
        if revision > 1 {
            std::fs::write(
                bench.path("Script.kfs"),
                script.replace(":10:-10", &format!(":{revision}.5:-10")),
            )
            .unwrap();
        }
        while state["revision"] != revision || !state["images"].as_str().unwrap().starts_with('f') {
            state = state_after(address, &state["version"]);
        }
        started.elapsed().as_secs_f64()
    };
    let fresh = median((1..=8).map(edit).skip(1).collect());
    bench.seconds("kill", &preview.id().to_string());
    preview.wait().unwrap();
    ratio("save to fresh picture / one bare povray run", fresh, bare);
}
