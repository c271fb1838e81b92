//! A video's subtitle tracks. They are gathered frame by frame, so they follow any cut, speed or choice of frames.

use crate::frames::Frame;
use crate::project::Film;
use crate::subtitles::Cue;
use crate::timeline::{SubtitleTrack, Timeline};

/// Each language that the film or any of its shots has a track in, the first that is written first.
pub fn languages_of(film: &Film) -> Vec<&str> {
    let shots = film.shots().map(|(_, source)| source.project.timeline());
    let mut languages = Vec::new();
    for timeline in [&film.script.timeline].into_iter().chain(shots) {
        for track in &timeline.graph.subtitle_tracks {
            if !languages.contains(&track.language.as_str()) {
                languages.push(track.language.as_str());
            }
        }
    }
    languages
}

/// The tracks for a video of `frames`, in that video's seconds. A track with no cues is left out.
pub fn tracks_of(film: &Film, frames: &[Frame]) -> Vec<SubtitleTrack> {
    let fps = film.timing().fps;
    let mut tracks = Vec::new();
    for language in languages_of(film) {
        let mut cues: Vec<Cue> = Vec::new();
        for (index, &frame) in frames.iter().enumerate() {
            let text = text_on(film, frame, language);
            let start = index as f64 / fps;
            let end = (index + 1) as f64 / fps;
            match cues.last_mut() {
                Some(last) if last.text == text && last.end == start => last.end = end,
                _ if !text.is_empty() => cues.push(Cue { start, end, text }),
                _ => {}
            }
        }
        if !cues.is_empty() {
            tracks.push(SubtitleTrack { language: language.to_owned(), cues });
        }
    }
    tracks
}

fn text_on(film: &Film, frame: Frame, language: &str) -> String {
    let mut texts = texts_at(&film.script.timeline, film.timing().time_of(frame), language);
    if film.as_plain().is_none() {
        for layer in film.layers(frame) {
            let project = &film.sources[layer.image.source].project;
            texts.extend(texts_at(
                project.timeline(),
                project.moment(layer.image.frame).time,
                language,
            ));
        }
    }
    texts.join("\n")
}

fn texts_at<'a>(timeline: &'a Timeline, time: f64, language: &str) -> Vec<&'a str> {
    let seconds = timeline.timing.seconds_at(time);
    let tracks = timeline.graph.subtitle_tracks.iter().filter(|track| track.language == language);
    tracks.filter_map(|track| track.text_at(seconds)).collect()
}
