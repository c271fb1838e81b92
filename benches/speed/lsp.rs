//! From a keystroke in a long script to the language server's completions, against a cold `kf check`.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::measure::{Bench, KF, median, ratio};

const LINES: usize = 1000;
const KEYSTROKES: usize = 21;

/// A running `kf lsp`.
struct Server {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Server {
    fn start(bench: &Bench) -> Self {
        let mut command = bench.command(KF, "lsp");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let input = child.stdin.take().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());

        let mut server = Self { child, input, output };
        server.request("initialize", json!({ "capabilities": {} }));
        server.send(json!({ "method": "initialized", "params": {} }));
        server
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        let framed = format!("Content-Length: {}\r\n\r\n{body}", body.len());
        self.input.write_all(framed.as_bytes()).unwrap();
    }

    /// Returns the request's result, and skips the notifications that come before it.
    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "id": 1, "method": method, "params": params }));
        loop {
            let mut message = self.receive();
            if message.get("id").is_some() {
                return message["result"].take();
            }
        }
    }

    fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert!(self.output.read_line(&mut header).unwrap() > 0, "the server has ended");
        }
        let length = header.split_whitespace().nth(1).unwrap().parse().unwrap();
        let mut body = vec![0; length];
        self.output.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    fn stop(mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

fn track_line(index: usize) -> String {
    if index.is_multiple_of(2) {
        format!("KEYS:K{index}:1=0:20={index}:ease-out:end=1\n")
    } else {
        format!("EXPR:E{index}:K{} * sin(time)\n", index - 1)
    }
}

/// The seconds from a change that leaves `typed` as the last line, until its completions arrive.
fn time_keystroke(server: &mut Server, document: &Value, script: &str, typed: &str) -> f64 {
    let changes = json!([{ "text": format!("SOURCE:scene.pov\n{script}{typed}") }]);
    let position = json!({ "line": LINES, "character": typed.len() });

    let started = Instant::now();
    let change = json!({ "textDocument": document, "contentChanges": changes });
    server.send(json!({ "method": "textDocument/didChange", "params": change }));
    let place = json!({ "textDocument": document, "position": position });
    let completions = server.request("textDocument/completion", place);
    let seconds = started.elapsed().as_secs_f64();

    assert!(completions.to_string().contains("K996"));
    seconds
}

pub fn run() {
    let tracks: String = (0..LINES - 3).map(track_line).collect();
    let script = format!("FRAMES:240\nMODEL:Tube:m.gltf\n{tracks}");
    let bench = Bench::new(&script, "Tube.model");
    crate::model::write_figure(&bench);
    let cold = bench.median_seconds(7, KF, "check Script.kfs");

    let mut server = Server::start(&bench);
    let document = json!({ "uri": format!("file://{}", bench.path("Script.kfs").display()) });
    let mut times = Vec::new();
    for count in 0..=KEYSTROKES {
        std::thread::sleep(Duration::from_millis(100));
        let typed = format!("EXPR:New:{count} + K");
        times.push(time_keystroke(&mut server, &document, &script, &typed));
    }
    server.stop();

    // The first change opens the script and reads its model, so it does not count.
    times.remove(0);
    ratio("a keystroke and its completions / a cold kf check", median(times), cold);
}
