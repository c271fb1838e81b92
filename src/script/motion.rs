//! MOTION and RETARGET.

use super::line::Line;
use super::options::number_where;
use super::options::options;
use super::syntax::Field;
use super::syntax::positive;
use super::syntax::seconds;
use super::syntax::split_file_name as file;
use super::syntax::time;
use super::{Expression, Name, RecordingOptions, Time, expression};
use crate::diagnostic::Diagnostic;
use crate::motion::ReadOptions;
use crate::source::Spanned;

#[derive(Debug)]
pub struct MotionLine {
    pub name: Name,
    pub file: Spanned<String>,
    pub recording: RecordingOptions,
    pub start: Option<Spanned<Time>>,
    pub from: Option<Spanned<ClipPoint>>,
    pub to: Option<Spanned<ClipPoint>>,
    pub speed: f64,
    pub parent: Option<Name>,
    #[deprecated(note = "use `recording.reading`")]
    pub reading: ReadOptions,
    #[deprecated(note = "use `recording.scale`")]
    pub scale: Option<f64>,
    #[deprecated(note = "use `recording.height`")]
    pub height: Option<Spanned<f64>>,
    #[deprecated(note = "use `recording.fps`")]
    pub fps: Option<f64>,
    #[deprecated(note = "use `recording.z_up`")]
    pub z_up: bool,
    #[deprecated(note = "use `recording.raw_axes`")]
    pub raw_axes: bool,
}

/// A moment in a recording.
#[derive(Clone, Copy, Debug)]
pub enum ClipPoint {
    /// Counted from 1.
    Row(f64),
    Seconds(f64),
    End,
}

#[derive(Debug)]
pub struct RetargetLine {
    pub clip: Name,
    /// Each of the script's bones, with the joint that drives it.
    pub pairs: Vec<(Name, Name)>,
    pub weight: Option<Expression>,
}

pub fn clip_point(field: Field<'_>) -> Result<ClipPoint, Diagnostic> {
    match seconds(field) {
        Some(seconds) => {
            number_where(seconds, "seconds from 0", |s| s >= 0.0).map(ClipPoint::Seconds)
        }
        None if field.text == "end" => Ok(ClipPoint::End),
        None => number_where(field, "a row from 1", |row| row >= 1.0).map(ClipPoint::Row),
    }
}

#[allow(deprecated)]
pub fn motion(line: &Line<'_>) -> Result<MotionLine, Diagnostic> {
    let (name, fields) = line.identifier_and_fields()?;
    let (file, rest) = file(&fields).ok_or_else(|| line.misshapen("MOTION needs a file"))?;
    let mut motion = MotionLine {
        name,
        file,
        recording: RecordingOptions::default(),
        reading: ReadOptions::default(),
        scale: None,
        height: None,
        start: None,
        from: None,
        to: None,
        speed: 1.0,
        fps: None,
        z_up: false,
        raw_axes: false,
        parent: None,
    };
    for (key, field) in options(rest)? {
        match key.text {
            "start" => motion.start = Some(field.spanned(time)?),
            "from" => motion.from = Some(field.spanned(clip_point)?),
            "to" => motion.to = Some(field.spanned(clip_point)?),
            "speed" => motion.speed = positive(field)?,
            "parent" => motion.parent = Some(super::syntax::indexed_name(field)?),
            _ if motion.recording.read(key, field)? => {}
            _ => return Err(line.keyword.unknown_option(key)),
        }
    }
    let RecordingOptions { reading, scale, height, fps, z_up, raw_axes, .. } =
        motion.recording.clone();
    let z_up = z_up == Some(true);
    Ok(MotionLine { reading, scale, height, fps, z_up, raw_axes, ..motion })
}

pub fn retarget(line: &Line<'_>) -> Result<RetargetLine, Diagnostic> {
    let (clip, fields) = line.identifier_and_fields()?;
    if fields.is_empty() {
        return Err(line.misshapen("RETARGET needs at least one bone"));
    }
    let mut retarget = RetargetLine { clip, pairs: Vec::new(), weight: None };
    for (key, field) in options(&fields)? {
        match key.text {
            "weight" => retarget.weight = Some(expression(field)?),
            _ if field.is_empty() => return Err(key.expected("`MyBone=Joint`")),
            _ => retarget
                .pairs
                .push((super::syntax::indexed_name(key)?, super::syntax::indexed_name(field)?)),
        }
    }
    Ok(retarget)
}
