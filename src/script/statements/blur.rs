//! BLUR.

use crate::diagnostic::Diagnostic;
use crate::script::spec::{
    FieldLayout, Line, NoteRule, OptionSpec, StatementInfo, StatementSpec, ValueKind, ValueSpec,
};
use crate::script::syntax::{Field, number_in, whole_number_in};

pub const BLUR: StatementSpec<Blur> = StatementSpec {
    info: StatementInfo {
        keyword: "BLUR",
        summary: "Motion blur, from several moments of each frame.",
        example: "BLUR:shutter=0.5:samples=8",
        layout: FieldLayout::NoName,
        options: &[&SHUTTER, &SAMPLES],
        notes: NoteRule::FILM_WORD,
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: None,
};

const SHUTTER: OptionSpec<f64> = OptionSpec::new(
    "shutter",
    ValueSpec::new(ValueKind::Expression, "a number of frames from 0 to 100", "1", shutter),
    "How long the shutter is open; 0.5 by default.",
);
const SAMPLES: OptionSpec<u32> = OptionSpec::new(
    "samples",
    ValueSpec::new(ValueKind::Expression, "a whole number from 1 to 1024", "16", samples),
    "How many moments are rendered for each frame; 8 by default.",
);

/// The settings of motion blur, from a BLUR line or from the command line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blur {
    /// How long the shutter is open, in output frames.
    pub shutter: f64,
    /// How many moments are rendered for each frame.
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

fn parse(line: &Line<'_>) -> Result<Blur, Diagnostic> {
    let mut options = line.options(&line.fields()?)?;
    let default = Blur::default();
    Ok(Blur {
        shutter: options.take(&SHUTTER).unwrap_or(default.shutter),
        samples: options.take(&SAMPLES).unwrap_or(default.samples),
    })
}

fn shutter(field: Field<'_>) -> Result<f64, Diagnostic> {
    let wanted = "a number of frames from 0 to 100, where 0.5 is a 180-degree shutter";
    number_in(field, 0.0..=100.0, wanted)
}

fn samples(field: Field<'_>) -> Result<u32, Diagnostic> {
    let most = f64::from(Blur::MOST_SAMPLES);
    Ok(whole_number_in(field, 1.0..=most, "a whole number from 1 to 1024")? as u32)
}
