//! Films as far as they go without povray: the cut, the frames that it needs, and its mistakes.

use crate::support::{Folder, as_saved};

/// `a.kfs` writes its own time into each of 96 frames, and `b.kfs` into 30, at 10 a second.
fn shots(film: &str) -> Folder {
    let folder = Folder::empty();
    folder.write("a.kfs", "SOURCE:a.pov\nFRAMES:4s\nMARK:grab:2s\nCONST:Zoom:1\nEXPR:Now:frame");
    folder.write("b.kfs", "SOURCE:a.pov\nFPS:10\nFRAMES:3s\nCONST:Zoom:1\nEXPR:Now:frame");
    folder.write("a.pov", "Now Zoom");
    folder.write("film.kfs", film);
    folder
}

/// The text of each frame in each folder of `out`, in the order of their names.
fn written(folder: &Folder) -> Vec<Vec<String>> {
    let mut shots = Vec::new();
    for shot in folder.list("out", "") {
        let names = folder.list(&format!("out/{shot}"), ".pov");
        shots.push(names.iter().map(|name| folder.read(&format!("out/{shot}/{name}"))).collect());
    }
    shots
}

#[test]
fn shots_meet_with_no_frame_lost_or_doubled_and_only_those_shown_are_made() {
    let folder = shots(
        "SHOT:a.kfs:from=grab-2:to=grab\nSHOT:a.kfs:from=grab:to=grab+2\nSHOT:a.kfs:from=48:to=50",
    );
    folder.kf("check film.kfs").clean().says("6 frames");
    folder.kf("film.kfs").clean().says("4 written");
    assert_eq!(
        folder.list("out/a", ".pov"),
        [47, 48, 49, 50].map(|frame| format!("a_00{frame}.pov"))
    );
    assert_eq!(written(&folder), [["47 1", "48 1", "49 1", "50 1"]]);
}

#[test]
fn another_speed_or_rate_samples_the_shot_afresh() {
    for (film, options, expected) in [
        ("SHOT:a.kfs:from=3:to=5:speed=0.5:set=Zoom=2", "", vec!["3 2", "3.5 2", "4 2", "4.5 2"]),
        ("SHOT:a.kfs:from=2:to=7:speed=2", "", vec!["2 1", "4 1", "6 1"]),
        ("FPS:25\nSHOT:b.kfs:to=0.2s", "", vec!["1 1", "1.4 1", "1.8 1", "2.2 1", "2.6 1"]),
        ("SHOT:a.kfs:from=10:to=12", "--fps 48", vec!["10 1", "10.5 1", "11 1", "11.5 1"]),
        ("SHOT:a.kfs:from=10:to=13\nSHOT:a.kfs:from=20:to=23", "--fps 12 --frames 3", vec!["21 1"]),
        (
            "CONST:Z:3\nFOR:i=1..2:SHOT:a.kfs:from=i*Z:to=i*Z+1:set=Zoom=Z",
            "--set Z=4",
            vec!["4 4", "8 4"],
        ),
    ] {
        let folder = shots(film);
        folder.kf(&format!("film.kfs {options}")).clean();
        assert_eq!(written(&folder).concat(), expected, "{film}");
    }
}

#[test]
fn each_shot_may_set_a_text_to_words_of_its_own() {
    let folder =
        shots("SHOT:c.kfs:set=Label=\"One: {1}\"\nSHOT:c.kfs:set=Label=\"Two\"\nSHOT:c.kfs");
    folder.write("c.kfs", "SOURCE:c.pov\nFRAMES:1\nTEXT:Label:1=\"Draft\"");
    folder.write("c.pov", "Label");
    folder.kf("film.kfs").clean();

    let mut frames = written(&folder).concat();
    frames.sort();
    assert_eq!(frames, [r#""Draft""#, r#""One: {1}""#, r#""Two""#]);
}

#[test]
fn a_mistake_in_a_script_that_several_shots_include_is_reported_once() {
    let folder = shots("SHOT:wide.kfs\nSHOT:near/close.kfs");
    folder.write("common.kfs", "SOURCE:a.pov\nFRAMES:2\nKEYS:Now:1=0:bouncey:2=1");
    folder.write("wide.kfs", "INCLUDE:common.kfs");
    folder.write("near/close.kfs", "INCLUDE:../common.kfs");

    let run = folder.kf("check film.kfs").fails("the shot `near/close.kfs` does not load");
    assert_eq!(run.err.matches("unknown ease").count(), 1, "{}", run.err);
}

#[test]
fn no_frame_overwrites_a_sound_that_is_never_heard() {
    let folder = Folder::new("FRAMES:2\nAUDIO:out/scene_0002.pov:at=9s", "");
    folder.write("out/scene_0002.pov", "a sound");
    assert_eq!(folder.kf("Script.kfs").code, Some(1));
    assert_eq!(folder.read("out/scene_0002.pov"), "a sound");
}

#[test]
fn inspect_prints_the_cut_list_however_the_film_is_saved() {
    let film = "SHOT:a.kfs:to=3s
SHOT:b.kfs:from=1s:fade=0.5s
SHOT:a.kfs:from=3s:speed=0.5:fade-out=6
TITLE:\"Café\\n{frames}\":from=end-1s
AUDIO:a.pov:at=1s
";
    let folder = shots(film);
    let list = folder.kf("inspect film.kfs").clean().out;
    insta::assert_snapshot!(list);
    for (how, bytes) in as_saved(film) {
        folder.write("film.kfs", bytes);
        assert_eq!(folder.kf("inspect film.kfs").clean().out, list, "{how}");
    }
}

#[test]
fn each_mistake_is_named_with_its_place() {
    for (film, message) in [
        ("SHOT:aa.kfs", "did you mean `a.kfs`"),
        ("SHOT:a.kfs:to=5s", "this is frame 121, but the shot has 96 frames"),
        ("SHOT:a.kfs:to=grap", "did you mean `grab`"),
        ("MARK:mine:3\nSHOT:a.kfs:to=mine", "expected a time"),
        ("SHOT:a.kfs:from=9:to=9", "ends before it starts"),
        ("SHOT:a.kfs:to=4\nSHOT:a.kfs:fade=1s", "the shot before, once it has faded in, has 3"),
        ("SHOT:a.kfs:set=Zom=2", "the shot `a.kfs` does not load"),
        ("SHOT:a.kfs:speed=1e-9", "too many frames"),
        ("SHOT:a.kfs:to=1.001:speed=1e-6", "at this pace"),
        ("SHOT:film.kfs", "a film cannot be a shot of a film"),
        ("FRAMES:9\nSHOT:a.kfs", "as long as its shots"),
        ("SHOT:a.kfs\nTITLE:Name:at=top", "there is no TEXT called `Name`"),
        ("SHOT:a.kfs\nTITLE:\"x\":size=32", "share of the picture's height"),
        ("SHOT:a.kfs\nTITLE:\"x\":at=botom", "did you mean `bottom`"),
        ("SHOT:a.kfs\nTITLE:\"x\":color=#12", "expected a colour"),
        ("SHOT:a.kfs\nTITLE:\"{1 / (frame - 3)}\"", "not finite at frame 3"),
        ("SHOT:a.kfs\nTITLE:\"x\":font=a.pov", "no TrueType or OpenType font"),
        ("SHOT:a.kfs\nAUDIO:none.wav", "cannot find `none.wav`"),
        ("SHOT:a.kfs\nAUDIO:a.pov:from=2s:to=1s", "ends before it starts"),
    ] {
        shots(film).kf("check film.kfs").fails(message).says("film.kfs:");
    }
    shots("SHOT:a.kfs\nTITLE:\"Ωж ẽ 漢\"").kf("check film.kfs").ok().says("has no glyph for `漢`");
}

#[test]
fn notes_that_start_with_the_film_keywords_stay_notes() {
    let notes = "TITLE: My first film
TITLE: Intro
SHOT: 3
SHOT: the wide one: do again
AUDIO: none yet
AUDIO
";
    let folder = Folder::new(&format!("FRAMES:2\n{notes}"), "");
    assert_eq!(folder.kf("inspect Script.kfs").clean().out.lines().count(), 1);
    for note in [
        "TITLE: \"My film\"",
        "TITLE:Intro",
        "AUDIO: music.wav",
        "SHOT:12:wide",
        "SHOT:wide.kfs",
        "AUDIO:none",
    ] {
        folder.script(&format!("FRAMES:2\n{note}"));
        let run = folder.kf("inspect Script.kfs").ok().says("warning");
        assert_eq!(run.out.lines().count(), 1, "{note}");
    }
}
