//! `kf lsp`, spoken to as an editor would, and by Neovim itself.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Folder, KF, in_repository};

/// A running `kf lsp`, and the folder of the files that it is asked about.
struct Server {
    folder: Folder,
    child: Child,
    output: Receiver<Value>,
    /// The parameters of each message that the server has sent unasked since the last edit.
    published: Vec<Value>,
}

/// Reads on a thread of its own, so that a silent server fails a test and does not hang it.
fn messages(output: ChildStdout) -> Receiver<Value> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || {
        let mut output = BufReader::new(output);
        while let Some(message) = read_message(&mut output) {
            if sender.send(message).is_err() {
                break;
            }
        }
    });
    receiver
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let mut header = String::new();
    while !header.ends_with("\r\n\r\n") {
        if output.read_line(&mut header).ok()? == 0 {
            return None;
        }
    }
    let length = header.split_whitespace().nth(1).unwrap().parse().unwrap();
    let mut body = vec![0; length];
    output.read_exact(&mut body).ok()?;
    Some(serde_json::from_slice(&body).unwrap())
}

impl Server {
    fn start(folder: Folder) -> Self {
        Self::start_with(folder, json!({}))
    }

    /// `capabilities` says what the editor can do.
    fn start_with(folder: Folder, capabilities: Value) -> Self {
        let mut command = folder.command(KF, "lsp");
        let mut child = command.stdin(Stdio::piped()).stderr(Stdio::inherit()).spawn().unwrap();
        let output = messages(child.stdout.take().unwrap());

        let mut server = Self { folder, child, output, published: Vec::new() };
        server.request("initialize", json!({ "capabilities": capabilities }));
        server.notify("initialized", json!({}));
        server
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        let input = self.child.stdin.as_mut().unwrap();
        write!(input, "Content-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    fn receive(&mut self) -> Value {
        let message = self.output.recv_timeout(Duration::from_secs(60));
        let message = message.unwrap_or_else(|why| panic!("{why}, after {:?}", self.published));
        if let Some(params) = message.get("params") {
            self.published.push(params.clone());
        }
        message
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "id": 1, "method": method, "params": params }));
        loop {
            let mut message = self.receive();
            if message["id"] == 1 {
                return message["result"].take();
            }
        }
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
        let params = json!({
            "textDocument": { "uri": self.uri(name) },
            "contentChanges": [{ "text": text }],
        });
        self.notify("textDocument/didChange", params);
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

    /// Makes a request about a line and a column, both counted from 0.
    fn ask(&mut self, method: &str, name: &str, [line, character]: [usize; 2]) -> Value {
        let position = json!({ "line": line, "character": character });
        let params = json!({
            "textDocument": { "uri": self.uri(name) },
            "position": position,
            "range": { "start": position, "end": position },
        });
        self.request(&format!("textDocument/{method}"), params)
    }

    fn hover_text(&mut self, position: [usize; 2]) -> String {
        let hover = self.ask("hover", "Script.kfs", position);
        hover["contents"]["value"].as_str().unwrap().to_owned()
    }

    /// The labels of the completions at a place in Script.kfs.
    fn completions(&mut self, position: [usize; 2]) -> Vec<String> {
        let items = self.ask("completion", "Script.kfs", position);
        let items = items.as_array().unwrap().iter();
        items.map(|item| item["label"].as_str().unwrap().to_owned()).collect()
    }

    /// The locations that a request gives, each as `file:line:column`, counted from 0.
    fn places(&mut self, method: &str, position: [usize; 2]) -> Vec<String> {
        let mut places = Vec::new();
        for location in self.ask(method, "Script.kfs", position).as_array().unwrap() {
            let file = location["uri"].as_str().unwrap().rsplit('/').next().unwrap();
            let start = &location["range"]["start"];
            places.push(format!("{file}:{}:{}", start["line"], start["character"]));
        }
        places
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// The line, the first column and the end column of something that has a range.
fn columns(ranged: &Value) -> [u64; 3] {
    let range = &ranged["range"];
    [&range["start"]["line"], &range["start"]["character"], &range["end"]["character"]]
        .map(|number| number.as_u64().unwrap())
}

#[test]
fn diagnostics_follow_unsaved_text_and_hints_become_fixes() {
    let folder = Folder::empty();
    folder.write("é a/scene.pov", "Height Label");
    let mut server = Server::start(folder);
    let name = "é a/new.kfs";
    let script =
        "SOURCE:scene.pov\r\nFRAMES:9\r\nKEYS:Height:1=0\r\nTEXT:Label:1=\"é😀 {2 * Hieght}\"\r\n";
    server.edit(name, script);
    let found = server.diagnostics(name, 1).remove(0);
    assert_eq!(columns(&found), [3, 23, 29]);
    assert_eq!(found["severity"], 1);

    let fix = &server.ask("codeAction", name, [3, 0])[0]["edit"]["changes"][server.uri(name)][0];
    assert_eq!(columns(fix), [3, 23, 29]);
    assert_eq!(fix["newText"], "Height");

    // Only a check that reads the scene can give the next warning.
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
fn exit_without_shutdown_ends_with_code_1() {
    let mut server = Server::start(Folder::empty());
    server.send(json!({ "method": "exit" }));
    assert_eq!(server.child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_change_on_disk_renews_the_diagnostics() {
    let folder = Folder::new("", "Hieght");
    let watches =
        json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    let mut server = Server::start_with(folder, watches);
    let registration = &server.receive()["params"]["registrations"][0];
    assert_eq!(registration["method"], "workspace/didChangeWatchedFiles");

    server.edit("Script.kfs", "SOURCE:scene.pov\nFRAMES:2\nKEYS:Height:1=0");
    server.diagnostics("Script.kfs", 1);

    server.folder.write("scene.pov", "sphere { Height, 1 }");
    let changes = json!([{ "uri": server.uri("scene.pov"), "type": 2 }]);
    server.notify("workspace/didChangeWatchedFiles", json!({ "changes": changes }));
    server.diagnostics("Script.kfs", 0);
}

#[test]
fn a_mesh_needs_no_source_and_its_objects_are_offered() {
    let folder = crate::meshes::showing("m.obj");
    folder.write("m.obj", crate::meshes::OBJ).write("m.mtl", "newmtl poster\nnewmtl paint");
    let mut server = Server::start(folder);
    server.edit("Script.kfs", "FRAMES:2\nMODEL:M:m.obj:up=x");
    server.diagnostics("Script.kfs", 1);
    server.edit("Script.kfs", "FRAMES:2\nMODEL:M:m.obj:up=z\nEXPR:M.roof.translate:y");
    server.diagnostics("Script.kfs", 0);
    assert!(server.completions([2, 7]).iter().any(|label| label.contains("M.wall")));
}

#[test]
fn the_server_never_measures_a_scene_and_says_so() {
    // With povray on PATH, measuring this scene would give an error.
    let folder = Folder::new("FRAMES:1", "#error \"run\" #declare Chair = box { 0, Top }");
    let mut server = Server::start(folder);
    server.edit("Script.kfs", "SOURCE:scene.pov\nFRAMES:1\nEXPR:Top:1 / center(Chair).y");
    let found = server.diagnostics("Script.kfs", 1);
    assert!(found[0]["message"].as_str().unwrap().contains("has not been measured"), "{found:?}");
}

#[test]
fn an_address_may_name_localhost() {
    let mut server = Server::start(Folder::new("", "Height"));
    let uri = server.uri("Script.kfs").replace("file://", "file://localhost");
    let text = "SOURCE:scene.pov\nFRAMES:2\nKEYS:Height:1=0";
    server.notify("textDocument/didOpen", json!({ "textDocument": { "uri": uri, "text": text } }));
    assert_eq!(server.receive()["params"], json!({ "uri": uri, "diagnostics": [] }));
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
    assert_eq!(report["errors"], 1);
    assert_eq!(found["severity"], "error");
    assert_eq!(found["help"], "did you mean `Height`?");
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
        ("BONE:Hand: ", "parent", "Height"),
        ("CAMERA:", "orbit", "Height"),
        ("CAMERA:orbit=2 * He", "Height", "orbit"),
        ("EXPR:New:Arm.", "Arm.tail", "Arm.direction"),
        ("EXPR:New:Hero.", "Hero.Hips", "Arm.tail"),
        ("PLAY:Hero:", "Walk", "loop"),
        ("PLAY:Hero:Walk:", "blend", "Walk"),
        ("TITLE:\"é😀 {", "Height", "at"),
        ("TITLE:\"The End\":", "until", "Height"),
        ("AUDIO:tune.ogg:", "volume", "Height"),
        ("PLAY:Hero:a.bvh:up=", "z", "Height"),
    ] {
        server.edit("Script.kfs", &format!("{SCRIPT}{typed}"));
        let labels = server.completions([7, typed.encode_utf16().count()]);
        assert!(labels.contains(&offered.to_owned()), "{typed}: {labels:?}");
        assert!(!labels.contains(&not_offered.to_owned()), "{typed}: {labels:?}");
    }
}

#[test]
fn a_colon_in_parentheses_starts_no_option() {
    let mut server = project();
    let typed = "AIM:Arm:target=(Height ? x : ";
    server.edit("Script.kfs", &format!("{SCRIPT}{typed})"));
    let labels = server.completions([7, typed.len()]);
    assert!(labels.contains(&"Height".to_owned()), "{labels:?}");
    assert!(!labels.contains(&"weight".to_owned()), "{labels:?}");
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
        assert_eq!(server.hover_text([3, column]), line);
    }
    assert!(server.hover_text([1, 12]).starts_with("The distance from its joint to its tail."));
}

#[test]
fn hover_and_navigation_cross_from_script_to_scene() {
    let mut server = project();
    assert_eq!(server.hover_text([5, 12]), "Height runs from 0 to 4\nframe 1: 0\nframe 5: 4");
    assert!(server.hover_text([3, 1]).starts_with("A named time."));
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
            for method in [
                "completion",
                "hover",
                "definition",
                "references",
                "documentSymbol",
                "semanticTokens/full",
                "codeAction",
            ] {
                for column in [end / 2, end, 999] {
                    server.ask(method, "Script.kfs", [2, column]);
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
    let keywords = server.completions([0, 0]);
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
    let (_, from_setup) = manual.split_once("```lua\n").unwrap();
    let (setup, _) = from_setup.split_once("```").unwrap();
    folder.write("init.lua", setup.replace("\"kf\", \"lsp\"", &format!("{KF:?}, \"lsp\"")));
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

#[test]
fn the_server_never_simulates_but_uses_what_a_run_has_kept() {
    let folder = crate::joints::with_cubes("BODY:A\nJOINT:A:at=x:ball");
    folder.kf("Script.kfs").clean();
    let script = folder.read("Script.kfs");
    let mut server = Server::start(folder);
    server.edit("Script.kfs", &script.replace("at=x", "at=z"));
    let note = server.diagnostics("Script.kfs", 1).remove(0);
    assert!(note["message"].as_str().unwrap().contains("has not been simulated"), "{note}");
    server.edit("Script.kfs", &script);
    server.diagnostics("Script.kfs", 0);

    server.edit("Script.kfs", &format!("{script}\nEXPR:E:A."));
    let offers = server.ask("completion", "Script.kfs", [script.lines().count(), 9]).to_string();
    assert!(offers.contains("A.velocity") && offers.contains("A.impact"), "{offers}");
}
