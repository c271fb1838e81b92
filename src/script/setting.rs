//! SOURCE, FILENUMBER, FRAMES and FPS.

use super::line::Line;
use super::options::number_where;
use super::syntax::Field;
use super::syntax::plain_number;
use super::syntax::positive;
use super::syntax::seconds;
use crate::diagnostic::{Diagnostic, Problems};
use crate::source::Spanned;

/// How long an animation is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Frames(f64),
    Seconds(f64),
}

impl Length {
    pub fn in_frames(self, fps: f64) -> f64 {
        match self {
            Self::Frames(frames) => frames,
            Self::Seconds(seconds) => (seconds * fps).round().max(1.0),
        }
    }
}

pub fn source(line: &Line<'_>, already_known: bool) -> Result<Spanned<String>, Diagnostic> {
    let path = line.value()?;
    // A path may hold blanks, so only its extension tells `my scene.pov` from a sentence.
    let has_extension = path.text.rsplit_once('.').is_some_and(|(_, extension)| {
        !extension.is_empty() && extension.chars().all(|c| c.is_ascii_alphanumeric())
    });
    let is_quoted = path.unquoted() != path.text;
    if line.is_prose() && !is_quoted && (already_known || !has_extension) {
        return Err(line.misshapen("SOURCE needs a file name"));
    }
    Ok(path.span().holding(path.unquoted().to_owned()))
}

pub fn file_number(line: &Line<'_>) -> Result<Spanned<u64>, Diagnostic> {
    let allowed = |number: f64| number.fract() == 0.0 && (0.0..=1e15).contains(&number);
    line.value()?
        .spanned(|field| Ok(number_where(field, "a whole number from 0 to 1e15", allowed)? as u64))
}

pub fn frames(line: &Line<'_>) -> Result<Spanned<Length>, Diagnostic> {
    let whole = |number: f64| number.fract() == 0.0 && number >= 1.0;
    line.value()?.spanned(|field| match seconds(field) {
        Some(seconds) => positive(seconds).map(Length::Seconds),
        // A length that is worked out is rounded, as seconds are.
        None if plain_number(field).is_err() && positive(field).is_ok() => {
            positive(field).map(|frames| Length::Frames(frames.round().max(1.0)))
        }
        None => number_where(field, "a whole number from 1, or seconds as in `4s`", whole)
            .map(Length::Frames),
    })
}

pub fn fps(line: &Line<'_>) -> Result<Spanned<f64>, Diagnostic> {
    line.value()?.spanned(rate)
}

/// Reads a rate that came from outside a script.
pub fn parse_fps(text: &str) -> Result<f64, Diagnostic> {
    rate(Field::in_no_file(text))
}

fn rate(field: Field<'_>) -> Result<f64, Diagnostic> {
    number_where(field, "a rate from 0.001 to 10000", |fps| (0.001..=10_000.0).contains(&fps))
}

/// Stores a setting. The last line wins, with a warning if it disagrees with an earlier one, but a
/// script wins over those that it includes.
pub fn replace<T: PartialEq>(
    slot: &mut Option<Spanned<T>>,
    new: Spanned<T>,
    line: &Line<'_>,
    problems: &mut Problems,
) {
    if slot.as_ref().is_some_and(|old| old.span.file < new.span.file) {
        return;
    }
    if let Some(old) =
        slot.as_ref().filter(|old| old.value != new.value && old.span.file == new.span.file)
    {
        let warning = Diagnostic::warning(format!("{} is set twice", line.keyword));
        let labelled =
            warning.label(new.span, "this one is used").label(old.span, "this one is not");
        problems.push(labelled.help("remove one of the lines"));
    }
    *slot = Some(new);
}
