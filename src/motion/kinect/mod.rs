//! Kinect recordings: joint positions in metres, from which the bones' orientations are worked out.
//!
//! `ntu`, `headed` and `unheaded` each read one family of layouts into a [`KinectRecording`]. This
//! module then cleans that up, and `bones` makes a clip of it.

mod anatomy;
mod bodies;
mod bones;
mod headed;
mod header;
mod headings;
mod ntu;
mod options;
mod orientation;
mod proportions;
mod recording;
mod sensor;
mod smoothing;
mod table;
mod timestamps;
mod tracking;
mod unheaded;
mod values;

use glam::DVec3;
pub use options::ReadOptions;
pub use smoothing::Smoothing;

use super::clip::{Clip, Format};
use crate::diagnostic::{Diagnostic, Problems};
use crate::math::median;
use crate::source::Text;
use header::Header;
use recording::KinectRecording;
use table::KinectTable;
use timestamps::SENSOR_RATE;

/// Reads a `.skeleton` file of the NTU RGB+D data sets.
pub fn read_ntu(
    text: Text<'_>,
    options: &ReadOptions,
    problems: &mut Problems,
) -> Result<Clip, Diagnostic> {
    let recording = ntu::read(text, options.body.unwrap_or(1), problems)?;
    make_clip(recording, options, problems)
}

/// Reads a table that has a row for each frame, with or without a header.
pub fn read_table(
    text: Text<'_>,
    options: &ReadOptions,
    problems: &mut Problems,
) -> Result<Clip, Diagnostic> {
    let table = KinectTable::new(text);
    let recording = match Header::find(&table)? {
        Some(header) => headed::read(&table, &header, options, problems)?,
        None => unheaded::read(&table, options, problems)?,
    };
    make_clip(recording, options, problems)
}

fn make_clip(
    mut recording: KinectRecording,
    options: &ReadOptions,
    problems: &mut Problems,
) -> Result<Clip, Diagnostic> {
    if options.time.is_some() && recording.timestamps.is_none() {
        return Err(Diagnostic::error("this recording has no column of times")
            .help("remove `time=`, or use `fps=`"));
    }

    let inferred = tracking::apply_states(&mut recording.samples);
    let posture = tracking::bridge_gaps(&mut recording, options.posture(), problems)?;

    let KinectRecording { sensor, samples, timestamps } = recording;
    let mut positions: Vec<DVec3> = samples.into_iter().map(|sample| sample.position).collect();
    if sensor.format == Format::KinectAzure {
        convert_from_azure(&mut positions, problems);
    }
    if proportions::alternates_between_people(&positions, sensor.joint_count()) {
        let warning = Diagnostic::warning("the figure jumps back and forth from row to row")
            .help("if two people share the file, it needs a `BodyID` column that tells them apart");
        problems.push(warning);
    }
    if let Some(smoothing) = options.smoothing {
        smoothing.apply(&mut positions, &inferred, sensor.joint_count());
    }

    let mut rate = SENSOR_RATE;
    let mut unused_time_column = None;
    if let Some(timestamps) = timestamps {
        if options.time.is_some() {
            (positions, rate) = timestamps.resample(&positions, sensor.joint_count())?;
        } else if let Some(warning) = timestamps.warning_about_steady_rate(options) {
            problems.push(warning);
            unused_time_column = Some(timestamps.column_name);
        }
    }

    let mut clip = bones::make_clip(sensor, posture, &positions, rate);
    clip.time_column = unused_time_column;
    Ok(clip)
}

/// Gives Azure's positions the units and axes of the older sensors. It has x and y the other way
/// round, and counts millimetres, though some programs save metres.
fn convert_from_azure(positions: &mut [DVec3], problems: &mut Problems) {
    let is_in_metres = median(positions.iter().map(|position| position.length())) < 50.0;
    let units_per_metre = if is_in_metres { 1.0 } else { 1000.0 };
    let factors = DVec3::new(-1.0, -1.0, 1.0) / units_per_metre;
    for position in positions.iter_mut() {
        *position *= factors;
    }

    if positions.iter().all(|position| (0.001..0.01).contains(&position.z)) {
        let warning = Diagnostic::warning("every joint is within a centimetre of the sensor")
            .help("if `2,500` or `2.500` means 2500, save the file without thousands separators");
        problems.push(warning);
    }
}
