//! MOTION and RETARGET.

use super::Keyword;
use super::field::{Field, file, options};
use super::line::Line;
use super::literal::{count, number_where, positive, seconds, time};
use super::{Expression, Name, Time, expression};
use crate::diagnostic::Diagnostic;
use crate::motion::{ReadOptions, Smoothing};
use crate::source::Spanned;

#[derive(Debug)]
pub struct MotionLine {
    pub name: Name,
    pub file: Spanned<String>,
    pub reading: ReadOptions,
    pub scale: Option<f64>,
    pub height: Option<Spanned<f64>>,
    pub start: Option<Spanned<Time>>,
    pub from: Option<Spanned<ClipPoint>>,
    pub to: Option<Spanned<ClipPoint>>,
    pub speed: f64,
    pub fps: Option<f64>,
    pub z_up: bool,
    pub raw_axes: bool,
    pub parent: Option<Name>,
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

/// Whether the field is `yes` rather than `no`.
pub fn either(field: Field<'_>, yes: &str, no: &str) -> Result<bool, Diagnostic> {
    match field.text {
        text if text == yes || text == no => Ok(text == yes),
        _ => Err(field.expected(&format!("`{no}` or `{yes}`"))),
    }
}

pub fn motion(line: &Line<'_>) -> Result<MotionLine, Diagnostic> {
    let (name, fields) = line.identifier_and_fields()?;
    let (file, rest) = file(&fields).ok_or_else(|| line.misshapen("MOTION needs a file"))?;
    let mut motion = MotionLine {
        name,
        file,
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
            "scale" | "height" if motion.scale.is_some() || motion.height.is_some() => {
                return Err(key.error("`scale` and `height` both set the size").help("keep one"));
            }
            "scale" => motion.scale = Some(positive(field)?),
            "height" => motion.height = Some(field.spanned(positive)?),
            "start" => motion.start = Some(field.spanned(time)?),
            "from" => motion.from = Some(field.spanned(clip_point)?),
            "to" => motion.to = Some(field.spanned(clip_point)?),
            "speed" => motion.speed = positive(field)?,
            "fps" => (motion.fps, motion.reading.has_rate) = (Some(positive(field)?), true),
            "up" => motion.z_up = either(field, "z", "y")?,
            "axes" => motion.raw_axes = either(field, "raw", "pov")?,
            "parent" => motion.parent = Some(field.indexed_name()?),
            _ => kinect_option(&mut motion.reading, key, field)?,
        }
    }
    Ok(motion)
}

fn kinect_option(
    reading: &mut ReadOptions,
    key: Field<'_>,
    field: Field<'_>,
) -> Result<(), Diagnostic> {
    fn filter(reading: &mut ReadOptions) -> &mut Smoothing {
        reading.smoothing.get_or_insert_default()
    }
    let up_to = |most: f64| {
        number_where(field, &format!("a number from 0 to {most}"), |n| (0.0..=most).contains(&n))
    };
    match key.text {
        "seated" | "smooth" if !field.is_empty() => {
            return Err(field.error(format!("`{}` takes no value", key.text)));
        }
        "body" => reading.body = Some(count(field)? as usize),
        "time" if field.is_empty() => return Err(field.expected("a column's header or number")),
        "time" => reading.time = Some(field.unquoted().to_owned()),
        "seated" => reading.seated = true,
        "smooth" => reading.smoothing = Some(reading.smoothing.unwrap_or_default()),
        "smoothing" => filter(reading).smoothing = up_to(1.0)?,
        "correction" => filter(reading).correction = up_to(1.0)?,
        "prediction" => filter(reading).prediction = up_to(1000.0)?,
        "jitter" => filter(reading).jitter = up_to(1000.0)?,
        "deviation" => filter(reading).deviation = up_to(1000.0)?,
        _ => return Err(Keyword::Motion.unknown_option(key)),
    }
    Ok(())
}

pub fn retarget(line: &Line<'_>) -> Result<RetargetLine, Diagnostic> {
    let (clip, fields) = line.identifier_and_fields()?;
    if fields.is_empty() {
        return Err(line.misshapen("RETARGET needs at least one bone"));
    }
    let mut retarget = RetargetLine { clip, pairs: Vec::new(), weight: None };
    for (key, field) in options(&fields)? {
        match key.text {
            "weight" => retarget.weight = Some(expression::parse(field)?),
            _ if field.is_empty() => return Err(key.expected("`MyBone=Joint`")),
            _ => retarget.pairs.push((key.indexed_name()?, field.indexed_name()?)),
        }
    }
    Ok(retarget)
}
