//! GRADE.

use crate::diagnostic::Diagnostic;
use crate::formula::Expression;
use crate::picture::Tone;
use crate::script::spec::{
    FieldLayout, Line, NoteRule, OptionSpec, StatementInfo, StatementSpec, ValueKind, ValueSpec,
    values,
};
use crate::script::syntax::Field;
use crate::source::Span;

pub const GRADE: StatementSpec<GradeLine> = StatementSpec {
    info: StatementInfo {
        keyword: "GRADE",
        summary: "Finishes the look of the video, without rendering again.",
        example: "GRADE:glow=0.3:vignette=0.2",
        layout: FieldLayout::NoName,
        options: &[&EXPOSURE, &GLOW, &VIGNETTE, &SATURATION, &TONE],
        notes: NoteRule::FILM_WORD,
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: None,
};

const EXPOSURE: OptionSpec<Expression> = OptionSpec::new(
    "exposure",
    values::EXPRESSION,
    "How many stops brighter it is; each doubles the light.",
);
const GLOW: OptionSpec<Expression> = OptionSpec::new(
    "glow",
    values::EXPRESSION,
    "The share of the highlights' light that spreads around them.",
);
const VIGNETTE: OptionSpec<Expression> = OptionSpec::new(
    "vignette",
    values::EXPRESSION,
    "The share of the light that the corners lose, from 0 to 1.",
);
const SATURATION: OptionSpec<Expression> = OptionSpec::new(
    "saturation",
    values::EXPRESSION,
    "How strong the colours are: 0 is grey, and 1 is as rendered.",
);
const TONE: OptionSpec<Tone> = OptionSpec::new(
    "tone",
    ValueSpec::new(ValueKind::Choice(|| TONES.to_vec()), "`linear` or `filmic`", "filmic", tone),
    "With `filmic`, bright light rolls off toward white, and is not cut off there.",
);

const TONES: [&str; 2] = ["linear", "filmic"];

#[derive(Debug)]
pub struct GradeLine {
    pub span: Span,
    pub exposure: Option<Expression>,
    pub glow: Option<Expression>,
    pub vignette: Option<Expression>,
    pub saturation: Option<Expression>,
    pub tone: Tone,
}

fn parse(line: &Line<'_>) -> Result<GradeLine, Diagnostic> {
    let mut options = line.options(&line.fields()?)?;
    Ok(GradeLine {
        span: line.span(),
        exposure: options.take(&EXPOSURE),
        glow: options.take(&GLOW),
        vignette: options.take(&VIGNETTE),
        saturation: options.take(&SATURATION),
        tone: options.take(&TONE).unwrap_or_default(),
    })
}

fn tone(field: Field<'_>) -> Result<Tone, Diagnostic> {
    Ok(if values::is_second_choice(field, TONES)? { Tone::Filmic } else { Tone::Linear })
}
