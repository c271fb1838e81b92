//! `kf inspect` on a script, which prints a film's cut list, and who plays what.

use std::path::Path;

use anyhow::Result;

use super::bodies::body_rows;
use crate::cli::console::Reporting;
use crate::diagnostic::plural;
use crate::files::name_of;
use crate::frames::Timing;
use crate::math::Precision;
use crate::project::{CompiledScript, LoadOptions, Loader, Shot, ShotSource};
use crate::timeline::{PlayedClip, Timeline};

const SHOT_HEADINGS: [&str; 7] =
    ["Frames", "Seconds", "Shot", "Its frames", "Speed", "Fades", "Folder"];

const CLIP_HEADINGS: [&str; 5] = ["Figure", "Clip", "Frames", "Seconds", "Pace"];

/// A script's length, and then its shots, clips, bodies, titles and sounds if it has any.
pub fn describe_film(path: &Path) -> Result<String> {
    let reporting = Reporting::default();
    let options = LoadOptions { measuring: reporting.measuring(), ..LoadOptions::default() };
    let mut loader = Loader::default();
    let film = loader.film(path, &options);
    let film = reporting.accept(film, &loader.report)?;

    let mut shot_rows = Vec::new();
    if film.as_plain().is_none() {
        shot_rows.push(SHOT_HEADINGS.map(String::from));
    }
    for (shot, source) in film.shots() {
        shot_rows.push(shot_row(shot, source, film.timing()));
    }

    let mut sections = vec![
        length_line(film.timing()),
        in_columns(&shot_rows),
        in_columns(&clip_rows(&film.script.timeline)),
        in_columns(&body_rows(&film.script.timeline)),
        in_columns(&title_and_sound_rows(&film.script)),
    ];
    sections.retain(|section| !section.is_empty());
    Ok(sections.join("\n"))
}

fn length_line(timing: &Timing) -> String {
    let frames = plural(timing.frames as usize, "frame");
    let seconds = f64::from(timing.frames) / timing.fps;
    format!("{frames} at {} a second, {seconds:.2} seconds\n", format_number(timing.fps))
}

/// A shot's cell under each of [`SHOT_HEADINGS`].
fn shot_row(shot: &Shot, source: &ShotSource, timing: &Timing) -> [String; 7] {
    let last_frame = shot.end - 1.0;
    [
        format!("{}-{last_frame}", shot.start),
        format!("{:.2}-{:.2}", timing.seconds_at(shot.start), timing.seconds_at(shot.end)),
        shot.name.clone(),
        format!("{}-{}", format_number(shot.from), format_number(shot.own_time(last_frame))),
        format_number(shot.speed),
        describe_fades(shot),
        source.folder.clone(),
    ]
}

fn describe_fades(shot: &Shot) -> String {
    let mut fades = Vec::new();
    if shot.fade_in > 0.0 {
        fades.push(format!("in {}", shot.fade_in));
    }
    if shot.fade_out > 0.0 {
        fades.push(format!("out {}", shot.fade_out));
    }
    fades.join(", ")
}

/// The headings and a row for each clip, or nothing if no figure plays any.
fn clip_rows(timeline: &Timeline) -> Vec<[String; 5]> {
    let timing = &timeline.timing;
    let mut rows = Vec::new();
    for PlayedClip { figure, clip } in timeline.played_clips() {
        // A last loop goes on to the end.
        let end = if clip.end.is_finite() {
            clip.end
        } else {
            f64::from(timing.script_frames).max(clip.start)
        };
        let mut pace = format!("{:.2} times its own", clip.seconds_per_frame * timing.script_fps);
        if let Some(ground) = clip.ground_per_frame {
            pace += &format!(", {:.2} units a second", ground * timing.script_fps);
        }
        rows.push([
            figure.to_owned(),
            clip.name,
            format!("{}-{}", clip.start.round(), end.round()),
            format!("{:.2}-{:.2}", timing.seconds_at(clip.start), timing.seconds_at(end)),
            pace,
        ]);
    }
    if !rows.is_empty() {
        rows.insert(0, CLIP_HEADINGS.map(String::from));
    }
    rows
}

/// Each row says what the thing is, when it plays, and which one it is.
fn title_and_sound_rows(script: &CompiledScript) -> Vec<[String; 3]> {
    let mut rows = Vec::new();
    for (title, words) in script.timeline.titles_with_opening_words() {
        let frames = format!("frames {}-{}", title.from.ceil(), title.until.ceil() - 1.0);
        rows.push(["title".into(), frames, words]);
    }
    for sound in &script.sounds {
        let start = format!("from {:.2} s", sound.at);
        rows.push(["sound".into(), start, name_of(&sound.path).to_owned()]);
    }
    rows
}

/// A line for each row, with its cells padded so that the columns line up.
fn in_columns<const N: usize>(rows: &[[String; N]]) -> String {
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
    });

    let mut text = String::new();
    for row in rows {
        let line: String =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        text += line.trim_end();
        text.push('\n');
    }
    text
}

fn format_number(number: f64) -> String {
    Precision::DISPLAY.to_string(number)
}
