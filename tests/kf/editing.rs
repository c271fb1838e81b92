//! Changing a script through the preview's server.

use serde_json::{Value, json};

use crate::server::Preview;
use crate::support::{Folder, as_saved};

fn start(folder: &Folder, options: &str) -> Preview {
    let preview = Preview::start(folder, &format!("--povray ./none {options}"));
    preview.wait_for(|state| state["revision"] == 1);
    preview
}

/// Makes a change, and waits until kf has loaded the result.
fn change(preview: &Preview, mut change: Value) -> Result<(), String> {
    change["revision"] = preview.json("/state/0")["revision"].take();
    let (status, answer) = preview.edit(&change, &preview.origin(), &preview.secret);
    if status != 200 {
        return Err(answer);
    }
    preview.wait_for(|state| state["revision"] != change["revision"]);
    Ok(())
}

fn moved(key: usize, frame: Value, part: Value) -> Value {
    json!({ "action": "move", "key": key, "frame": frame, "part": part })
}

/// A request for a new key with the value 7.
fn add(frame: u32) -> Value {
    json!({ "action": "add", "frame": frame, "part": [0, 7] })
}

fn delete(key: usize) -> Value {
    json!({ "action": "delete", "key": key })
}

fn ease(key: usize, ease: Value) -> Value {
    json!({ "action": "ease", "key": key, "ease": ease })
}

#[test]
fn each_change_rewrites_only_its_own_text_and_is_undone_exactly() {
    let keys = "KEYS:A : 1=0.0 : linear : 0.5s=4 : end=1 // é";
    let ranges = "ANIMATIONPOINT:A:1:9:0:5:quad-in:9:20:5:2";
    let path = "PATH:A:1:21:0:1:4 // é";
    let poses = "BONE:B:length=1\nPOSE:up:B.angle=9\nPOSE:rest:B.scale=1\nPOSEKEYS:Wave:1=rest:9=up:20=rest";
    for (line, mut asked, expected) in [
        (path, moved(1, Value::Null, json!([0, 2])), Ok("PATH:A:1:21:0:2:4 // é")),
        (path, moved(2, json!(17), json!([0, 5])), Ok("PATH:A:1:17:0:1:5 // é")),
        (path, moved(1, json!(9), Value::Null), Err("steady speed")),
        (path, add(5), Ok("PATH:A:1:21:0:7:1:4 // é")),
        (path, add(7), Ok("PATH:A:1:21:0:1:7:4 // é")),
        (path, add(24), Ok("PATH:A:1:24:0:1:4:7 // é")),
        ("PATH:A:5:9:0:1", add(2), Ok("PATH:A:2:9:7:0:1")),
        ("PATH:A:1:9:0:1:closed", moved(2, json!(12), json!([0, 3])), Ok("PATH:A:1:12:3:1:closed")),
        (path, delete(0), Ok("PATH:A:1:21:1:4 // é")),
        ("PATH:A:1:9:0:1", delete(0), Err("needs two points")),
        (path, ease(1, json!("quad-in")), Ok("PATH:A:1:21:0:1:4:quad-in // é")),
        (
            poses,
            moved(1, json!(12), json!([0, 30])),
            Ok(&*poses.replace("=9", "=30").replace("9=", "12=")),
        ),
        (poses, moved(0, Value::Null, json!([0, 1])), Err("the pose `rest` does not set it")),
        (poses, ease(0, json!("hold")), Ok(&*poses.replace("rest:9", "rest:hold:9"))),
        (poses, delete(2), Ok(&*poses.replace(":20=rest", ""))),
        (poses, add(5), Err("a whole pose, at Script.kfs:6")),
        ("ANIMATIONPOINT:A:5:5:1:1", add(9), Ok("ANIMATIONPOINT:A:5:5:1:1:5:9:1:7")),
        ("ANIMATIONPOINT:A:5:5:1:1", add(2), Ok("ANIMATIONPOINT:A:2:5:7:1:5:5:1:1")),
        (
            keys,
            moved(1, json!(19), json!([0, 2.5])),
            Ok("KEYS:A : 1=0.0 : linear : 0.75s=2.5 : end=1 // é"),
        ),
        (keys, moved(1, json!(14), Value::Null), Ok("KEYS:A : 1=0.0 : linear : 14=4 : end=1 // é")),
        (
            "KEYS:A:1=< 1.0, 2 ,3>",
            moved(0, Value::Null, json!([1, -4])),
            Ok("KEYS:A:1=< 1.0, -4 ,3>"),
        ),
        (keys, add(5), Ok("KEYS:A : 1=0.0 : linear : 5=7 : linear : 0.5s=4 : end=1 // é")),
        ("KEYS:A:9=0", add(2), Ok("KEYS:A:2=7:9=0")),
        (keys, delete(0), Ok("KEYS:A : 0.5s=4 : end=1 // é")),
        ("KEYS:A:1=0:hold:9=1", delete(1), Ok("KEYS:A:1=0")),
        ("KEYS:A:5=2\nKEYS:A:1=0:9=1", delete(1), Ok("KEYS:A:1=0:9=1")),
        (keys, ease(0, Value::Null), Ok("KEYS:A : 1=0.0 : 0.5s=4 : end=1 // é")),
        (
            keys,
            ease(1, json!("bounce-out")),
            Ok("KEYS:A : 1=0.0 : linear : 0.5s=4 : bounce-out : end=1 // é"),
        ),
        (
            ranges,
            moved(1, json!(7), json!([0, 6])),
            Ok("ANIMATIONPOINT:A:1:7:0:6:quad-in:7:20:6:2"),
        ),
        (ranges, add(4), Ok("ANIMATIONPOINT:A:1:4:0:7:quad-in:4:9:7:5:quad-in:9:20:5:2")),
        (ranges, add(22), Ok("ANIMATIONPOINT:A:1:9:0:5:quad-in:9:20:5:2:20:22:2:7")),
        ("ANIMATIONPOINT:A:1:4+5:0:2*3", add(12), Ok("ANIMATIONPOINT:A:1:4+5:0:2*3:4+5:12:2*3:7")),
        (ranges, delete(1), Ok("ANIMATIONPOINT:A:1:20:0:2:quad-in")),
        (ranges, ease(1, json!("hold")), Ok("ANIMATIONPOINT:A:1:9:0:5:quad-in:9:20:5:2:hold")),
        (
            "MARK:A:0.5s // beat",
            json!({ "action": "mark", "name": "A", "frame": 7 }),
            Ok("MARK:A:0.25s // beat"),
        ),
        (
            "FOR:i=1..2:KEYS:A:i=3",
            moved(0, Value::Null, json!([0, 1])),
            Err("from a FOR, at Script.kfs:3"),
        ),
        (
            "MARK:m:3\nKEYS:A:m+1=3",
            moved(0, json!(9), Value::Null),
            Err("the expression `m+1`, at Script.kfs:4"),
        ),
        ("DATA:A:a.csv:time=t:value=v", add(2), Err("the data file `a.csv`")),
        ("EXPR:A:time", add(2), Err("an expression, at Script.kfs:3")),
        (keys, ease(0, json!("hold\nSOURCE:other")), Err("no such ease")),
        (keys, add(13), Err("a key on that frame already")),
        ("KEYS:A:1=0", delete(0), Err("no keys left")),
        (ranges, moved(1, json!(30), Value::Null), Err("before it starts")),
    ] {
        let folder = Folder::new(&format!("FRAMES:24\n{line}\n"), "A");
        let preview = start(folder.write("a.csv", "t,v\n0,1\n1,2\n"), "");
        let before = folder.read("Script.kfs");
        asked["track"] = if line == poses { "B.angle" } else { "A" }.into();
        match (change(&preview, asked.clone()), expected) {
            (Err(refusal), Err(reason)) => assert!(refusal.contains(reason), "{refusal}"),
            (Ok(()), Ok(expected)) => {
                assert_eq!(folder.read("Script.kfs"), before.replace(line, expected));
                change(&preview, json!({ "action": "undo" })).unwrap();
            }
            (answer, _) => panic!("{line} {asked}: {answer:?}"),
        }
        assert_eq!(folder.read("Script.kfs"), before);
    }
}

#[test]
fn a_paths_point_is_shown_when_the_path_passes_it() {
    // A quarter of the way along, which `quad-in` reaches in half of the time.
    let preview =
        start(&Folder::new("FRAMES:24\nPATH:A:1:21:<0,0>:<1,0>:<1,0>:<4,0>:quad-in", "A"), "");
    let curve = &preview.json("/animation")["curves"][0];
    let frames =
        curve["handles"].as_array().unwrap().iter().map(|key| key["frame"].as_f64().unwrap());
    assert_eq!(
        frames.map(|frame| format!("{frame:.3}")).collect::<Vec<_>>(),
        ["1.000", "11.000", "11.000", "21.000"]
    );
}

#[test]
fn an_included_script_is_edited_in_its_own_encoding() {
    let script = "// café €\nKEYS:A:1=0:9=5 # à\n";
    for ((how, before), (_, after)) in
        as_saved(script).into_iter().zip(as_saved(&script.replace("9=5", "12=-1.5")))
    {
        let folder = Folder::new("FRAMES:24\nINCLUDE:keys.kfs", "A");
        let preview = start(folder.write("keys.kfs", before), "");
        change(
            &preview,
            json!({ "action": "move", "track": "A", "key": 1, "frame": 12, "part": [0, -1.5] }),
        )
        .unwrap();
        assert!(folder.bytes("keys.kfs") == after, "{how}");
    }
}

#[test]
fn writing_needs_the_secret_the_pages_origin_and_the_current_text() {
    let folder = Folder::new("FRAMES:24\nKEYS:A:1=0:9=5", "A");
    let preview = start(&folder, "");
    let read_only = start(&folder, "--read-only");
    let before = folder.read("Script.kfs");
    let delete = json!({ "revision": 1, "action": "delete", "track": "A", "key": 0 });
    for (origin, secret) in [
        (preview.origin(), ""),
        (preview.origin(), &"0".repeat(32)),
        (read_only.origin(), &preview.secret),
        (String::new(), &preview.secret),
    ] {
        assert_eq!(preview.edit(&delete, &origin, secret).0, 403);
    }
    assert_eq!(read_only.edit(&delete, &read_only.origin(), "").0, 403);
    assert_eq!(folder.read("Script.kfs"), before);

    // A save that does not load leaves the revision as it was.
    for save in ["KEYS:A:1=0:9=oops", "KEYS:A:1=0:9=6"] {
        folder.script(&format!("FRAMES:24\n{save}"));
        assert_eq!(preview.edit(&delete, &preview.origin(), &preview.secret).0, 409);
        assert!(folder.read("Script.kfs").ends_with(save));
    }
    preview.wait_for(|_| preview.json("/animation")["curves"][0]["range"][1] == 6.0);
    change(&preview, delete).unwrap();
    folder.script("FRAMES:24\nKEYS:A:1=7");
    assert!(
        change(&preview, json!({ "action": "undo" })).unwrap_err().contains("changed elsewhere")
    );
}

#[test]
fn a_keys_id_outlasts_a_save_that_kf_has_not_loaded_yet() {
    let folder = Folder::new("FRAMES:41\nKEYS:K:1=0:11=4:21=1:31=2", "K");
    let preview = start(&folder, "");
    let id = preview.json("/animation")["curves"][0]["handles"][2]["id"].take();

    folder.script("FRAMES:41\nKEYS:K:1=0:11=4:16=7:21=1:31=2");
    let moved = preview.change(&json!({ "action": "move", "track": "K", "key": id, "frame": 25 }));
    preview.change(&json!({ "action": "move", "track": "K", "key": moved["id"], "part": [0, 9] }));
    assert!(folder.read("Script.kfs").ends_with("KEYS:K:1=0:11=4:16=7:25=9:31=2"));

    for key in [id, json!(1)] {
        let answer = preview.change(&json!({ "action": "delete", "track": "K", "key": key }));
        assert!(answer["refused"].as_str().unwrap().contains("changed elsewhere"));
    }
    preview.wait_for(|state| state["writes"] == 2);
}

#[test]
fn deleting_one_end_of_a_range_asks_first() {
    let folder = Folder::new("FRAMES:41\nANIMATIONPOINT:K:1:9:0:1:20:30:5:6", "K");
    let preview = start(&folder, "");
    let mut delete = json!({ "action": "delete", "track": "K", "key": "30=6" });
    assert!(preview.change(&delete)["question"].as_str().unwrap().contains("on frame 20"));
    assert!(folder.read("Script.kfs").ends_with(":5:6"));
    delete["confirmed"] = true.into();
    preview.change(&delete);
    assert!(folder.read("Script.kfs").ends_with("K:1:9:0:1"));
}

#[test]
fn a_shots_keys_and_ends_are_edited_in_the_films_frames() {
    let folder = Folder::new("FRAMES:48\nKEYS:K:1=0:15=4:48=0", "K");
    let film = "SHOT:Script.kfs:to=1s\nSHOT:Script.kfs:from=11:speed=0.5 // slow\n";
    let preview = Preview::start_on("film.kfs", folder.write("film.kfs", film), "--povray ./none");
    preview.wait_for(|state| state["revision"] == 1);
    let tracks = preview.json("/overview")["tracks"].take();
    let slow = &tracks[1]["track"];

    // The second shot starts on frame 25, and its time 15 comes 8 frames later.
    let curves = preview.post("/curves", &json!({ "tracks": [slow] }), "").1;
    let key = serde_json::from_str::<Value>(&curves).unwrap()["curves"][0]["handles"][0].take();
    assert_eq!(key["frame"], 33.0);
    let moment = preview.post("/moment/33", &json!({ "tracks": [tracks[0]["track"], slow] }), "").1;
    assert!(moment.contains(r#""values":[[],["4"]]"#), "{moment}");

    let shot = &slow["shot"];
    preview.change(
        &json!({ "action": "move", "shot": shot, "track": "K", "key": key["id"], "frame": 43 }),
    );
    assert!(folder.read("Script.kfs").ends_with("1=0:20=4:48=0"));
    let trimmed =
        preview.change(&json!({ "action": "trim", "shot": shot, "edge": "end", "by": -10 }));
    preview.change(&json!({ "action": "trim", "shot": trimmed["id"], "edge": "start", "by": 4 }));
    preview.change(
        &json!({ "action": "trim", "shot": tracks[0]["track"]["shot"], "edge": "end", "by": 12 }),
    );
    let trimmed = "SHOT:Script.kfs:to=1.5s\nSHOT:Script.kfs:from=13:speed=0.5:to=44 // slow\n";
    assert_eq!(folder.read("film.kfs"), trimmed);
}

#[test]
fn a_large_number_keeps_its_decimals_on_the_page_and_in_a_new_key() {
    let folder = Folder::new("FRAMES:9\nKEYS:Day:1=2460001.84:linear:9=2460009.84", "Day");
    let preview = start(&folder, "");
    assert_eq!(preview.json("/moment/1")["values"][0][0], "2460001.84");
    preview.change(&json!({ "action": "add", "track": "Day", "frame": 2 }));
    assert!(folder.read("Script.kfs").contains(":2=2460002.84:"));
}
