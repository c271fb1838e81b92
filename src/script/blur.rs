//! BLUR.

use super::line::Line;
use super::options::number_where;
use super::options::options;
use crate::diagnostic::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blur {
    /// How long it is open, in output frames.
    pub shutter: f64,
    pub samples: u32,
}

impl Blur {
    pub const MOST_SAMPLES: u32 = 1024;
}

impl Default for Blur {
    fn default() -> Self {
        Self { shutter: 0.5, samples: 8 }
    }
}

pub fn blur(line: &Line<'_>) -> Result<Blur, Diagnostic> {
    let mut blur = Blur::default();
    let is_count =
        |count: f64| count.fract() == 0.0 && (1.0..=f64::from(Blur::MOST_SAMPLES)).contains(&count);
    for (key, field) in options(&line.fields()?)? {
        match key.text {
            "shutter" => {
                blur.shutter = number_where(
                    field,
                    "a number of frames from 0 to 100, where 0.5 is a 180-degree shutter",
                    |frames| (0.0..=100.0).contains(&frames),
                )?
            }
            "samples" => {
                blur.samples =
                    number_where(field, "a whole number from 1 to 1024", is_count)? as u32
            }
            _ => return Err(line.keyword.unknown_option(key)),
        }
    }
    Ok(blur)
}
