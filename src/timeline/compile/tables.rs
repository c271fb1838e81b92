//! DATA: makes tracks from the data in tables and in sounds.
//!
//! This takes two passes, because a table may decide the animation's length before any track is
//! added.

use std::sync::Arc;

use super::builder::{DottedNames, GraphBuilder};
use super::curves::BuiltCurve;
use super::loaded::Loaded;
use super::loops::Loops;
use super::name_table::NameTable;
use super::timing::start_time;
use crate::audio::Analysis;
use crate::curve::{Series, Shape};
use crate::diagnostic::Problems;
use crate::frames::Timing;
use crate::script::{DataLine, Name, Script};
use crate::table::{Clock, TableData};

/// What one DATA line gets from its file.
#[derive(Clone)]
pub enum DataFile {
    Table(TableData),
    Sound(Arc<Analysis>),
}

/// The data of one DATA line, placed in time.
pub struct DataSeries<'a> {
    line: &'a DataLine,
    /// Each track's name and curve. There is one track, or with `by=` a family of them.
    members: Vec<(Name, Series)>,
    /// The time of each beat, if it counts those of a sound.
    beats: Vec<f64>,
}

impl DataSeries<'_> {
    /// The first whole frame by which each of its tracks has played through.
    pub fn last_frames(&self) -> impl Iterator<Item = f64> {
        self.members.iter().map(|(_, series)| series.interval().last.ceil())
    }
}

/// Places each table's data in time.
pub fn time_tables<'a>(
    tables: Vec<Loaded<'a, DataLine, DataFile>>,
    script: &Script,
    timing: &Timing,
    names: &mut NameTable,
    problems: &mut Problems,
) -> Vec<DataSeries<'a>> {
    let mut timed = Vec::new();
    for Loaded { line, file } in tables {
        let start = problems.note(start_time(line.start, script, timing));
        if let Some(data) = file
            && let Some(start) = start
        {
            timed.push(match data {
                DataFile::Table(data) => time_table(line, data, start, timing),
                DataFile::Sound(analysis) => time_sound(line, &analysis, start, timing),
            });
        } else {
            names.mark_broken(&line.name.value);
        }
    }
    timed
}

fn time_table<'a>(
    line: &'a DataLine,
    data: TableData,
    start: Option<f64>,
    timing: &Timing,
) -> DataSeries<'a> {
    let units_per_frame = match line.request.clock {
        Some((Clock::Seconds, _)) => timing.script_fps.recip(),
        _ => 1.0,
    };
    // A column of frame numbers says for itself when the table starts.
    let default_start = match line.request.clock {
        Some((Clock::Frames, _)) => data.extent[0],
        _ => 1.0,
    };

    let mut members = Vec::new();
    for (index, parts) in data.tracks.into_iter().enumerate() {
        let name = match line.request.by {
            Some(_) => line.name.span.holding(format!("{}[{index}]", line.name.value)),
            None => line.name.clone(),
        };
        let series = Series {
            parts,
            joining: line.joining,
            measured: data.extent,
            start: start.unwrap_or(default_start),
            units_per_frame: units_per_frame * line.speed,
        };
        members.push((name, series));
    }
    DataSeries { line, members, beats: Vec::new() }
}

fn time_sound<'a>(
    line: &'a DataLine,
    analysis: &Analysis,
    start: Option<f64>,
    timing: &Timing,
) -> DataSeries<'a> {
    let start = start.unwrap_or(1.0);
    let units_per_frame = line.speed / timing.script_fps;
    let series = Series {
        parts: vec![analysis.signal()],
        joining: line.joining,
        measured: [0.0, analysis.seconds],
        start,
        units_per_frame,
    };
    let beats = analysis.beats().iter().map(|seconds| start + seconds / units_per_frame).collect();
    DataSeries { line, members: vec![(line.name.clone(), series)], beats }
}

pub fn add_data_tracks(
    tables: Vec<DataSeries<'_>>,
    loops: &mut Loops<'_>,
    builder: &mut GraphBuilder,
    problems: &mut Problems,
) {
    for table in tables {
        if builder.graph.beats.is_empty() {
            builder.graph.beats = table.beats;
        }
        // A LOOP on a family is for each member that has no LOOP of its own.
        let family_loop = loops.take(&table.line.name.value);
        for (name, series) in table.members {
            let looping = loops.take(&name.value).or(family_loop);
            if let Some(track) = builder.declare_track(&name, DottedNames::ChannelsOnly, problems) {
                let size = series.parts.len();
                let built =
                    BuiltCurve { shape: Shape::Series(series), size, has_custom_ease: false };
                builder.set_curve(track, built, looping);
            }
        }
    }
}
