//! `kf lsp`, spoken to as an editor would, and by Neovim itself.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Folder, KF, in_repository};

struct Server {
    folder: Folder,
    child: Child,
    output: Receiver<Value>,
    published: Vec<Value>,
}

/// On a thread of its own, so that a silent server fails a test and does not hang it.
fn messages(output: ChildStdout) -> Receiver<Value> {
    let (mut output, (sender, receiver)) = (BufReader::new(output), mpsc::channel());
    let mut next = move || {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            output.read_line(&mut header).ok().filter(|&length| length > 0)?;
        }
        let mut body = vec![0; header.split_whitespace().nth(1).unwrap().parse().unwrap()];
        output.read_exact(&mut body).ok()?;
        Some(serde_json::from_slice(&body).unwrap())
    };
    std::thread::spawn(move || {
        std::iter::from_fn(&mut next).try_for_each(|message| sender.send(message))
    });
    receiver
}

impl Server {
    fn start(folder: Folder) -> Self {
        let mut child = folder
            .command(KF, "lsp")
            .stdin(Stdio::piped())
            .stderr(Stdio::inherit())
            .spawn()
            .unwrap();
        let mut server = Self {
            output: messages(child.stdout.take().unwrap()),
            child,
            folder,
            published: Vec::new(),
        };
        server.request("initialize", json!({ "capabilities": {} }));
        server.send(json!({ "method": "initialized", "params": {} }));
        server
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        write!(
            self.child.stdin.as_mut().unwrap(),
            "Content-Length: {}\r\n\r\n{message}",
            message.to_string().len()
        )
        .unwrap();
    }

    fn receive(&mut self) -> Value {
        let message = self.output.recv_timeout(Duration::from_secs(60));
        let message = message.unwrap_or_else(|why| panic!("{why}, after {:?}", self.published));
        self.published.extend(message.get("params").cloned());
        message
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "id": 1, "method": method, "params": params }));
        std::iter::repeat_with(|| self.receive()).find(|message| message["id"] == 1).unwrap()["result"].take()
    }

    fn uri(&self, name: &str) -> String {
        let path = self
            .folder
            .path(name)
            .display()
            .to_string()
            .replace('\\', "/")
            .replace(' ', "%20")
            .replace('é', "%C3%A9");
        format!("file:///{}", path.trim_start_matches('/'))
    }

    fn edit(&mut self, name: &str, text: &str) {
        self.published.clear();
        self.send(json!({ "method": "textDocument/didChange", "params": { "textDocument": { "uri": self.uri(name) }, "contentChanges": [{ "text": text }] } }));
    }

    /// Waits until a file has this many diagnostics.
    fn diagnostics(&mut self, name: &str, count: usize) -> Vec<Value> {
        loop {
            let latest =
                self.published.iter().rfind(|published| published["uri"] == self.uri(name));
            match latest.map(|published| published["diagnostics"].as_array().unwrap()) {
                Some(found) if found.len() == count => return found.clone(),
                _ => drop(self.receive()),
            }
        }
    }

    fn ask(&mut self, what: &str, name: &str, [line, character]: [usize; 2]) -> Value {
        let position = json!({ "line": line, "character": character });
        self.request(&format!("textDocument/{what}"), json!({ "textDocument": { "uri": self.uri(name) }, "position": position, "range": { "start": position, "end": position } }))
    }

    /// Each as `file:line:column`, counted from 0.
    fn places(&mut self, what: &str, position: [usize; 2]) -> Vec<String> {
        let place = |place: &Value| {
            let start = &place["range"]["start"];
            format!(
                "{}:{}:{}",
                place["uri"].as_str().unwrap().rsplit('/').next().unwrap(),
                start["line"],
                start["character"]
            )
        };
        self.ask(what, "Script.kfs", position).as_array().unwrap().iter().map(place).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn columns(ranged: &Value) -> [u64; 3] {
    let range = &ranged["range"];
    [&range["start"]["line"], &range["start"]["character"], &range["end"]["character"]]
        .map(|number| number.as_u64().unwrap())
}

#[test]
fn diagnostics_follow_unsaved_text_and_hints_become_fixes() {
    let folder = Folder::empty();
    folder.write("é a/scene.pov", "Height Label");
    let (mut server, name) = (Server::start(folder), "é a/new.kfs");
    let script =
        "SOURCE:scene.pov\r\nFRAMES:9\r\nKEYS:Height:1=0\r\nTEXT:Label:1=\"é😀 {2 * Hieght}\"\r\n";
    server.edit(name, script);
    let found = server.diagnostics(name, 1).remove(0);
    assert_eq!((columns(&found), &found["severity"]), ([3, 23, 29], &json!(1)));
    let fix = &server.ask("codeAction", name, [3, 0])[0]["edit"]["changes"][server.uri(name)][0];
    assert_eq!((columns(fix), fix["newText"].as_str()), ([3, 23, 29], Some("Height")));

    // This one needs the scene.
    server.edit(name, &(script.replace("Hieght", "Height") + "KEYS:Spare:1=0"));
    assert!(
        server.diagnostics(name, 1)[0]["message"].as_str().unwrap().contains("never uses `Spare`")
    );
    server.edit(name, &script.replace("Hieght", "Height"));
    server.diagnostics(name, 0);
    server.request("shutdown", Value::Null);
    server.send(json!({ "method": "exit" }));
    assert!(server.child.wait().unwrap().success());
}

#[test]
fn a_script_is_not_taken_for_an_include_with_a_longer_name() {
    let folder = Folder::new("FRAMES:2\nINCLUDE:catwalk.kfs", "");
    folder.write("catwalk.kfs", "");
    let mut server = Server::start(folder);
    server.edit("walk.kfs", "SOURCE:scene.pov\nFRAMES:oops");
    assert_eq!(server.diagnostics("walk.kfs", 1)[0]["range"]["start"]["line"], 1);
}

#[test]
fn check_gives_the_same_diagnostics_as_json() {
    let folder =
        Folder::new("FRAMES:9\nKEYS:Height:1=0\nTEXT:Label:1=\"é😀 {2 * Hieght}\"", "Height Label");
    let report: Value =
        serde_json::from_str(&folder.kf("check Script.kfs --format json").fails("1 error").out)
            .unwrap();
    let found = &report["diagnostics"][0];
    assert_eq!(
        (&report["errors"], &found["severity"], &found["help"]),
        (&json!(1), &json!("error"), &json!("did you mean `Height`?"))
    );
    assert_eq!(
        found["places"],
        json!([{ "file": "Script.kfs", "line": 4, "column": 23, "end_column": 29, "label": null }])
    );
}

const SCRIPT: &str = "SOURCE:scene.pov\nFRAMES:9\nINCLUDE:rig.kfs\nMARK:grab:5\nKEYS:Height:1=0:quad-in:grab=4\nEXPR:Tall:Height + Arm.tail.y // Height\nMODEL:Hero:scout.gltf\n";

fn project() -> Server {
    let folder = Folder::new("", "#include \"a.inc\"\n/* é */ sphere { Tall, Height }");
    folder
        .write("a.inc", "\n#declare Shine = 1;")
        .write("rig.kfs", "BONE:Arm:length=1")
        .write("Script.kfs", SCRIPT);
    folder.write("scout.gltf", std::fs::read(in_repository("examples/scout/scout.gltf")).unwrap());
    let mut server = Server::start(folder);
    server.edit("Script.kfs", SCRIPT);
    server.diagnostics("Script.kfs", 0);
    server
}

#[test]
fn completion_offers_what_fits_the_place() {
    let mut server = project();
    for (typed, offered, not_offered) in [
        ("KE", "KEYS", "Height"),
        ("FOR:i=0..2:", "EXPR", "Height"),
        ("KEYS:", "Shine", "grab"),
        ("KEYS:Shine:1=0:quad-", "quad-out", "KEYS"),
        ("KEYS:Shine:", "grab", "Shine"),
        ("BONE:Hand:", "limit.x", "Arm"),
        ("BONE:Hand:parent=", "Arm", "Height"),
        ("CAMERA:", "orbit", "Height"),
        ("CAMERA:orbit=2 * He", "Height", "orbit"),
        ("EXPR:New:Arm.", "Arm.tail", "Arm.direction"),
        ("EXPR:New:Hero.", "Hero.Hips", "Arm.tail"),
        ("PLAY:Hero:", "Walk", "loop"),
        ("PLAY:Hero:Walk:", "blend", "Walk"),
        ("TITLE:\"é😀 {", "Height", "at"),
        ("TITLE:\"The End\":", "until", "Height"),
        ("AUDIO:tune.ogg:", "volume", "Height"),
    ] {
        server.edit("Script.kfs", &format!("{SCRIPT}{typed}"));
        let items = server.ask("completion", "Script.kfs", [7, typed.encode_utf16().count()]);
        let has = |label: &str| items.as_array().unwrap().iter().any(|item| item["label"] == label);
        assert!(has(offered) && !has(not_offered), "{typed}: {items}");
    }
}

#[test]
fn a_completion_replaces_all_of_a_dotted_or_dashed_word() {
    let mut server = project();
    for (typed, start) in [("KEYS:Shine:1=0:quad-o", 15), ("EXPR:New:2 * Arm.ta", 13)] {
        server.edit("Script.kfs", &format!("{SCRIPT}{typed}"));
        let item = &server.ask("completion", "Script.kfs", [7, typed.len()])[0];
        assert_eq!(columns(&item["textEdit"]), [7, start, typed.len() as u64]);
    }
}

#[test]
fn hover_shows_the_defining_line_when_there_is_no_curve() {
    let mut server = Server::start(Folder::empty());
    server.edit(
        "Script.kfs",
        "FRAMES:9\n BONE:Arm:length=2\nKEYS:Up:1=0\nEXPR:A:Up + Arm.tail.x + No",
    );
    for (column, line) in [(8, "KEYS:Up:1=0"), (13, "BONE:Arm:length=2")] {
        assert_eq!(server.ask("hover", "Script.kfs", [3, column])["contents"]["value"], line);
    }
}

#[test]
fn hover_and_navigation_cross_from_script_to_scene() {
    let mut server = project();
    let mut hover = |position| {
        server.ask("hover", "Script.kfs", position)["contents"]["value"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    assert_eq!(hover([5, 12]), "Height runs from 0 to 4\nframe 1: 0\nframe 5: 4");
    assert!(hover([3, 1]).starts_with("A named time."));
    assert_eq!(server.places("definition", [5, 12]), ["Script.kfs:4:5"]);
    assert_eq!(server.places("definition", [4, 6]), ["scene.pov:1:23"]);
    assert_eq!(server.places("definition", [5, 25]), ["rig.kfs:0:5"]);
    assert_eq!(server.places("definition", [2, 10]), ["rig.kfs:0:0"]);
    assert_eq!(
        server.places("references", [4, 6]),
        ["Script.kfs:4:5", "Script.kfs:5:10", "scene.pov:1:23"]
    );
    let symbols = server.ask("documentSymbol", "Script.kfs", [0, 0]);
    assert_eq!(
        symbols.as_array().unwrap().iter().map(|symbol| &symbol["name"]).collect::<Vec<_>>(),
        ["grab", "Height", "Tall", "Hero"]
    );

    // An included script is checked as part of the one that includes it.
    server.edit("rig.kfs", "BONE:Arm:length=grab // é");
    server.diagnostics("rig.kfs", 0);
    let tokens = server.ask("semanticTokens/full", "rig.kfs", [0, 0]);
    assert_eq!(
        tokens["data"],
        json!([0, 0, 4, 0, 0, 0, 5, 3, 8, 0, 0, 4, 6, 4, 0, 0, 7, 4, 7, 0, 0, 5, 4, 1, 0])
    );
    server.edit("Script.kfs", &format!("{SCRIPT}KEYS:Shine:1=0"));
    assert_eq!(server.places("definition", [7, 6]), ["a.inc:1:9"]);
}

#[test]
fn no_half_typed_line_ends_the_server() {
    let mut server = Server::start(Folder::new("", "Tall"));
    for line in [
        "FOR:i=0..2:KEYS:É[i].x:1s=<1, 2.>:steps(2) # é",
        "TITLE:\"😀 {a.b:.2} {{\":at=top\r",
        " \u{feff}PLAY : a\u{a0}:é.bvh:only=.",
    ] {
        for (end, _) in line.char_indices() {
            server.edit("Script.kfs", &format!("SOURCE:scene.pov\nFRAMES:2\n{}", &line[..end]));
            for what in [
                "completion",
                "hover",
                "definition",
                "references",
                "documentSymbol",
                "semanticTokens/full",
                "codeAction",
            ] {
                for column in [end / 2, end, 999] {
                    server.ask(what, "Script.kfs", [2, column]);
                }
            }
        }
    }
    assert!(server.ask("completion", "Script.kfs", [99, 0]).is_array());
}

#[test]
fn the_editors_grammars_have_just_the_parsers_keywords() {
    let mut server = Server::start(Folder::empty());
    server.edit("Script.kfs", "");
    let items = server.ask("completion", "Script.kfs", [0, 0]);
    let keywords: Vec<&str> =
        items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap()).collect();
    for file in ["editors/vim/syntax/kf.vim", "editors/vscode/kf.tmLanguage.json"] {
        let text = std::fs::read_to_string(in_repository(file)).unwrap();
        let lists: Vec<&str> =
            text.split(['(', ')']).filter(|group| group.contains("SOURCE|")).collect();
        assert_eq!(lists.len(), 2);
        for list in lists {
            let mut listed: Vec<&str> = list.split('|').collect();
            listed.sort();
            assert_eq!(listed, keywords, "{file}");
        }
    }
}

#[cfg(unix)]
#[test]
#[ignore = "needs Neovim"]
fn neovim_gets_a_diagnostic_a_completion_and_a_definition() {
    let folder = Folder::new("FRAMES:9\nKEYS:Height:1=0\nEXPR:Tall:Height + Hieght", "Tall");
    let manual = std::fs::read_to_string(in_repository("docs/editors.md")).unwrap();
    folder.write(
        "init.lua",
        manual
            .split("```lua\n")
            .nth(1)
            .unwrap()
            .split("```")
            .next()
            .unwrap()
            .replace("\"kf\", \"lsp\"", &format!("{KF:?}, \"lsp\"")),
    );
    folder.write("ask.lua", r#"
        vim.wait(60000, function() return #vim.diagnostic.get(0) > 0 end)
        local function ask(what, column)
          local place = { textDocument = vim.lsp.util.make_text_document_params(), position = { line = 3, character = column } }
          return select(2, next(vim.lsp.buf_request_sync(0, "textDocument/" .. what, place, 60000))).result
        end
        local found = vim.diagnostic.get(0)[1]
        local offers = vim.tbl_contains(vim.tbl_map(function(item) return item.label end, ask("completion", 12)), "Height")
        local colour = vim.fn.synIDattr(vim.fn.synID(3, 1, 1), "name")
        io.stdout:write(table.concat({ found.lnum, found.col, tostring(offers), ask("definition", 12)[1].range.start.line, colour }, " "))
    "#);
    let options = format!(
        "--headless -n -i NONE -u init.lua --cmd 'set rtp+={}' Script.kfs -c 'luafile ask.lua' -c qa!",
        in_repository("editors/vim").display()
    );
    let mut neovim = folder.command("nvim", &options);
    assert_eq!(
        crate::support::Run::of(neovim.env("HOME", folder.path(""))).ok().out,
        "3 19 true 2 kfKeyword"
    );
}
