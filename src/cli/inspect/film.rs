//! A film's cut list.

use std::path::Path;

use anyhow::Result;

use crate::cli::console::Reporting;
use crate::diagnostic::plural;
use crate::files::name_of;
use crate::frames::Timing;
use crate::math::Precision;
use crate::project::{CompiledScript, LoadOptions, Loader, Reel, Shot};

fn number(number: f64) -> String {
    Precision::DISPLAY.to_string(number)
}

fn shot_row(shot: &Shot, reel: &Reel, timing: &Timing) -> [String; 7] {
    let fades = [("in", shot.fade_in), ("out", shot.fade_out)]
        .into_iter()
        .filter(|&(_, length)| length > 0.0);
    [
        format!("{}-{}", shot.start, shot.end - 1.0),
        format!("{:.2}-{:.2}", timing.seconds_at(shot.start), timing.seconds_at(shot.end)),
        shot.name.clone(),
        format!("{}-{}", number(shot.from), number(shot.own_time(shot.end - 1.0))),
        number(shot.speed),
        fades.map(|(way, length)| format!("{way} {length}")).collect::<Vec<_>>().join(", "),
        reel.folder.clone(),
    ]
}

fn in_columns<const N: usize>(rows: &[[String; N]]) -> String {
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0)
    });
    let line = |row: &[String; N]| {
        let cells: String =
            row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        format!("{}\n", cells.trim_end())
    };
    rows.iter().map(line).collect()
}

fn titles_and_sounds(script: &CompiledScript) -> Vec<[String; 3]> {
    let timeline = &script.timeline;
    let titles = timeline.graph.titles.iter().map(|title| {
        let frames = format!("frames {}-{}", title.from.ceil(), title.until.ceil() - 1.0);
        ["title".into(), frames, timeline.first_words_of(title)]
    });
    let sounds = script.sounds.iter().map(|sound| {
        ["sound".into(), format!("from {:.2} s", sound.at), name_of(&sound.path).to_owned()]
    });
    titles.chain(sounds).collect()
}

pub fn describe_film(path: &Path) -> Result<String> {
    let mut loader = Loader::default();
    let film = loader.film(path, &LoadOptions::default());
    let film = Reporting::default().accept(film, &loader.report)?;
    let timing = film.timing();
    let seconds = f64::from(timing.frames) / timing.fps;
    let summary = format!(
        "{} at {} a second, {seconds:.2} seconds\n",
        plural(timing.frames as usize, "frame"),
        number(timing.fps)
    );
    let heading =
        ["Frames", "Seconds", "Shot", "Its frames", "Speed", "Fades", "Folder"].map(String::from);
    let rows = film.shots().map(|(shot, reel)| shot_row(shot, reel, timing));
    let cuts: Vec<_> =
        film.as_plain().is_none().then_some(heading).into_iter().chain(rows).collect();
    let parts = [summary, in_columns(&cuts), in_columns(&titles_and_sounds(&film.script))];
    Ok(parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n"))
}
