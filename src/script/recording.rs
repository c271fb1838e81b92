//! The options that say how to read a recording's file. MOTION and PLAY share them.

use super::options::flag;
use super::options::number_where;
use super::syntax::Field;
use super::syntax::count;
use super::syntax::positive;
use crate::diagnostic::Diagnostic;
use crate::motion::{ReadOptions, Smoothing};
use crate::source::Spanned;

/// How to read a BVH or Kinect file, and how to bring it into the scene's units and axes.
#[derive(Clone, Debug, Default)]
pub struct RecordingOptions {
    /// The options that apply while the file is read.
    pub reading: ReadOptions,
    /// The factor on every length. It is never given together with `height`.
    pub scale: Option<f64>,
    /// The height that the figure is scaled to.
    pub height: Option<Spanned<f64>>,
    /// The rows in a second, in place of the file's own rate.
    pub fps: Option<f64>,
    /// Whether the file has z upward, if `up=` says.
    pub z_up: Option<bool>,
    /// Whether the file's axes are kept, and not made left-handed.
    pub raw_axes: bool,
    /// The name of each of these options that the line gives, in the order written.
    pub written: Vec<Spanned<String>>,
}

impl RecordingOptions {
    /// Reads one option, and returns whether it was one of a recording's.
    pub(super) fn read(&mut self, key: Field<'_>, value: Field<'_>) -> Result<bool, Diagnostic> {
        match key.text {
            "scale" | "height" if self.scale.is_some() || self.height.is_some() => {
                return Err(key.error("`scale` and `height` both set the size").help("keep one"));
            }
            "scale" => self.scale = Some(positive(value)?),
            "height" => self.height = Some(value.spanned(positive)?),
            "fps" => {
                self.fps = Some(positive(value)?);
                self.reading.has_rate = true;
            }
            "up" => self.z_up = Some(either(value, "z", "y")?),
            "axes" => self.raw_axes = either(value, "raw", "pov")?,
            "body" => self.reading.body = Some(count(value)? as usize),
            "time" if value.is_empty() => return Err(value.expected("a column's header or number")),
            "time" => self.reading.time = Some(value.unquoted().to_owned()),
            "seated" => self.reading.seated = flag(key, value)?,
            "smooth" => {
                flag(key, value)?;
                self.filter();
            }
            "smoothing" => self.filter().smoothing = up_to(value, 1.0)?,
            "correction" => self.filter().correction = up_to(value, 1.0)?,
            "prediction" => self.filter().prediction = up_to(value, 1000.0)?,
            "jitter" => self.filter().jitter = up_to(value, 1000.0)?,
            "deviation" => self.filter().deviation = up_to(value, 1000.0)?,
            _ => return Ok(false),
        }
        self.written.push(key.to_spanned());
        Ok(true)
    }

    /// Turns the smoothing filter on, and returns its settings.
    fn filter(&mut self) -> &mut Smoothing {
        self.reading.smoothing.get_or_insert_default()
    }
}

fn up_to(field: Field<'_>, most: f64) -> Result<f64, Diagnostic> {
    let rule = format!("a number from 0 to {most}");
    number_where(field, &rule, |number| (0.0..=most).contains(&number))
}

/// Whether the field is `yes` rather than `no`.
pub fn either(field: Field<'_>, yes: &str, no: &str) -> Result<bool, Diagnostic> {
    match field.text {
        text if text == yes || text == no => Ok(text == yes),
        _ => Err(field.expected(&format!("`{no}` or `{yes}`"))),
    }
}
