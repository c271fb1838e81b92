//! From a keystroke in a long script to the language server's completions, against a cold `kf check`.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::measure::{Bench, KF, median, ratio};

const LINES: usize = 1000;

fn send(input: &mut impl Write, mut message: Value) {
    message["jsonrpc"] = "2.0".into();
    let body = message.to_string();
    input.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes()).unwrap();
}

/// Skips the notifications before it.
fn answer(output: &mut impl BufRead) -> Value {
    loop {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert!(output.read_line(&mut header).unwrap() > 0, "the server has ended");
        }
        let length = header.split_whitespace().nth(1).unwrap().parse().unwrap();
        let mut body = vec![0; length];
        output.read_exact(&mut body).unwrap();
        let mut message: Value = serde_json::from_slice(&body).unwrap();
        if message.get("id").is_some() {
            return message["result"].take();
        }
    }
}

pub fn run() {
    let line = |index: usize| match index % 2 {
        0 => format!("KEYS:K{index}:1=0:20={index}:ease-out:end=1\n"),
        _ => format!("EXPR:E{index}:K{} * sin(time)\n", index - 1),
    };
    let tracks: String = (0..LINES - 3).map(line).collect();
    let script = format!("FRAMES:240\nMODEL:Tube:m.gltf\n{tracks}");
    let bench = Bench::new(&script, "Tube.model");
    crate::model::write_figure(&bench);
    let cold = median((0..7).map(|_| bench.seconds(KF, "check Script.kfs")).collect());

    let mut server =
        bench.command(KF, "lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) =
        (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
    send(&mut input, json!({ "id": 1, "method": "initialize", "params": { "capabilities": {} } }));
    answer(&mut output);
    send(&mut input, json!({ "method": "initialized", "params": {} }));
    let document = json!({ "uri": format!("file://{}", bench.path("Script.kfs").display()) });
    let keystroke = |count: usize| {
        std::thread::sleep(Duration::from_millis(100));
        let typed = format!("EXPR:New:{count} + K");
        let text = format!("SOURCE:scene.pov\n{script}{typed}");
        let position = json!({ "line": LINES, "character": typed.len() });
        let started = Instant::now();
        send(
            &mut input,
            json!({ "method": "textDocument/didChange", "params": { "textDocument": document, "contentChanges": [{ "text": text }] } }),
        );
        send(
            &mut input,
            json!({ "id": 1, "method": "textDocument/completion", "params": { "textDocument": document, "position": position } }),
        );
        let completions = answer(&mut output);
        let seconds = started.elapsed().as_secs_f64();
        assert!(completions.to_string().contains("K996"));
        seconds
    };
    let typing = median((0..22).map(keystroke).skip(1).collect());
    server.kill().unwrap();
    server.wait().unwrap();
    ratio("a keystroke and its completions / a cold kf check", typing, cold);
}
