//! SUBTITLES, read back from finished videos.

use crate::film::{FILM, decoded, flat_shots};
use crate::support::{Folder, as_saved};
use crate::video::probe;

const SRT: &str = "1\n00:00:00,250 --> 00:00:00,500\n<i>Café</i> {1} \\n\n\n2\n00:00:00,750 --> 00:00:09,000\n1 < 2 & 3\n";

#[test]
#[ignore = "needs povray and ffmpeg"]
fn subtitles_are_drawn_just_as_titles_are_however_they_are_saved() {
    let titles = r#"TITLE:"Café {{1}} \\n":from=7:until=13:at=bottom:size=0.05
TITLE:"1 < 2 & 3":from=19:at=bottom:size=0.05"#;
    let folder = flat_shots(&format!("SHOT:black.kfs\n{titles}"));
    let render = "render film.kfs --size 128x96 --frames 6,7,12,13,19 -o a.apng";
    folder.kf(render).clean();
    let expected = decoded(&folder, "a.apng");
    assert!(expected[0] != expected[1]);

    folder.write("film.kfs", "SHOT:black.kfs\nSUBTITLES:talk.srt");
    for (way, bytes) in as_saved(SRT) {
        folder.write("talk.srt", bytes).kf(render).clean().says("0 rendered");
        assert!(decoded(&folder, "a.apng") == expected, "{way}");
    }
}

fn track(folder: &Folder, file: &str, index: usize) -> String {
    let text =
        folder.run("ffmpeg", &format!("-v error -i {file} -map 0:s:{index} -f srt -")).clean().out;
    text.trim().replace('\r', "")
}

#[test]
#[ignore = "needs povray and ffmpeg"]
fn a_track_follows_its_shot_and_leaves_the_picture_alone() {
    let folder = flat_shots(
        "SHOT:own.kfs:from=10:speed=0.5\nSUBTITLES:de.vtt:track:language=deu:start=0.5s",
    );
    folder.write("own.kfs", "INCLUDE:black.kfs\nSUBTITLES:talk.srt:track:language=eng");
    folder
        .write("talk.srt", SRT.replace(" {1} \\n", ""))
        .write("de.vtt", "WEBVTT\n\n00:00.000 --> 00:00.250\nHallo");
    folder
        .kf(&format!("{FILM} -o a.mp4 -o a.webm -o a.mov -o a.gif"))
        .ok()
        .says("no subtitle track");
    for file in ["a.mp4", "a.webm", "a.mov"] {
        assert_eq!(track(&folder, file, 0), "1\n00:00:00,500 --> 00:00:00,750\nHallo");
        assert_eq!(
            track(&folder, file, 1),
            "1\n00:00:00,000 --> 00:00:00,250\nCafé\n\n2\n00:00:00,750 --> 00:00:01,250\n1 < 2 & 3"
        );
    }
    assert!(probe(&folder, "a.mp4", "stream_tags=language").ends_with("deu\neng"));
    assert!(decoded(&folder, "a.gif").concat().iter().all(|pixel| pixel[0] == 0));
}

#[test]
fn a_note_stays_a_note_and_a_faulty_file_is_named() {
    let folder = Folder::new("FRAMES:2\nSUBTITLES: to come\nSUBTITLES:later", "");
    folder.kf("check Script.kfs").ok();
    folder
        .write("a.srt", SRT)
        .script("FRAMES:2\nSUBTITLES:a.srt")
        .kf("check Script.kfs")
        .ok()
        .says("none shows");
    folder.write("a.srt", "1\n00:00:01,000 --> 00:00:0x\nA");
    folder.script("FRAMES:2\nSUBTITLES:a.srt").kf("check Script.kfs").fails("a.srt:2:1");
    folder
        .script("FRAMES:2\nSUBTITLES:a.srt:track:size=0.1")
        .kf("check Script.kfs")
        .fails("has no effect");
}
