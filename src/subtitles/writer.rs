//! Writes cues as WebVTT, which unlike SRT can escape any text.

use super::Cue;

pub fn to_web_vtt(cues: &[Cue]) -> String {
    let mut file = String::from("WEBVTT\n");
    for cue in cues {
        let text = html_escape::encode_text(&cue.text);
        file += &format!("\n{} --> {}\n{text}\n", timestamp(cue.start), timestamp(cue.end));
    }
    file
}

fn timestamp(seconds: f64) -> String {
    let milliseconds = (seconds * 1000.0).round() as u64;
    let whole = milliseconds / 1000;
    format!(
        "{:02}:{:02}:{:02}.{:03}",
        whole / 3600,
        whole / 60 % 60,
        whole % 60,
        milliseconds % 1000
    )
}
