//! SUBTITLES: adds a title for each cue, or keeps the cues for a track of the video.

use super::builder::GraphBuilder;
use super::loaded::Loaded;
use super::titles::{add_option, check_size};
use crate::diagnostic::{Diagnostic, Problems};
use crate::frames::Timing;
use crate::math::{Value, snap_to_whole};
use crate::script::SubtitlesLine;
use crate::subtitles::Cue;
use crate::timeline::ids::TrackId;
use crate::timeline::title::{SubtitleTrack, Title};
use crate::timeline::track::Phrase;

/// The size of subtitles that give none, as a share of the picture's height.
const USUAL_SIZE: f64 = 0.05;
/// A line of more characters than this is broken between its words.
const LONGEST_LINE: usize = 50;

pub fn add_subtitles(
    files: Vec<Loaded<'_, SubtitlesLine, Vec<Cue>>>,
    timing: &Timing,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    for Loaded { line, file } in files {
        let mut cues = file.unwrap_or_default();
        let delay = line.start.map_or(0.0, |start| timing.seconds_at(start.frame(timing)));
        for cue in &mut cues {
            cue.start += delay;
            cue.end += delay;
        }
        if cues
            .first()
            .is_some_and(|first| first.start * timing.script_fps >= f64::from(timing.script_frames))
        {
            problems.push(
                Diagnostic::warning("these subtitles start after the last frame, so none shows")
                    .at(line.file.span),
            );
        }
        if line.is_track {
            builder
                .graph
                .subtitle_tracks
                .push(SubtitleTrack { language: line.language.clone(), cues });
        } else {
            add_titles(line, &cues, timing, builder, problems);
        }
    }
}

fn add_titles(
    line: &SubtitlesLine,
    cues: &[Cue],
    timing: &Timing,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    if let Some(size) = &line.size {
        problems.note(check_size(size));
    }
    let size = add_option("size", line.size.as_ref(), &[1], builder, problems);
    let size = size.unwrap_or_else(|| add_constant(line, USUAL_SIZE, builder));
    let colour = add_option("color", line.colour.as_ref(), &[1, 3], builder, problems);
    for cue in cues {
        // A text's track gives the index of its words, and a title reads `\n` in them as a line break.
        let text = add_constant(line, 0.0, builder);
        let words = wrapped(&cue.text).replace('\\', r"\\");
        builder.graph.tracks[text].texts.push(vec![Phrase::Words(words)]);
        builder.graph.titles.push(Title {
            span: line.file.span,
            text,
            from: snap_to_whole(1.0 + cue.start * timing.script_fps),
            until: snap_to_whole(1.0 + cue.end * timing.script_fps),
            fade: 0.0,
            anchor: line.anchor,
            size: Some(size),
            colour,
            opacity: None,
            follow: None,
            font: line.font.clone(),
        });
    }
}

fn add_constant(line: &SubtitlesLine, value: f64, builder: &mut GraphBuilder) -> TrackId {
    let track = builder.add_anonymous_track("SUBTITLES".into(), line.file.span);
    builder.set_constant(track, Value::number(value));
    track
}

/// Breaks each long line into as few as will do, of about equal length.
fn wrapped(text: &str) -> String {
    let mut lines: Vec<String> = Vec::new();
    for line in text.lines() {
        let length = line.chars().count();
        let even_length = length.div_ceil(length.div_ceil(LONGEST_LINE).max(1));
        let mut words = line.split(' ');
        let mut current = words.next().unwrap_or_default().to_owned();
        for word in words {
            if current.chars().count() + word.chars().count() / 2 >= even_length {
                lines.push(current);
                current = word.to_owned();
            } else {
                current = format!("{current} {word}");
            }
        }
        lines.push(current);
    }
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_line_is_broken_and_then_near_its_middle() {
        assert_eq!(wrapped("Just a few words, and a\nbreak"), "Just a few words, and a\nbreak");
        assert_eq!(
            wrapped("The quick brown fox jumps over the lazy dog and runs away"),
            "The quick brown fox jumps over\nthe lazy dog and runs away"
        );
    }
}
