//! REPLACE.

use super::scene_override::{OverrideLine, OverrideTarget, OverrideValue};
use crate::diagnostic::Diagnostic;
use crate::script::spec::{
    FieldInfo, FieldLayout, Line, OptionSpec, StatementInfo, StatementSpec, ValueKind, values,
};
use crate::script::syntax::expression;
use crate::source::Spanned;

pub const REPLACE: StatementSpec<OverrideLine> = StatementSpec {
    info: StatementInfo {
        keyword: "REPLACE",
        summary: "Puts a value in place of some of the scene's text.",
        example: "REPLACE:\"<1, 0.8, 0.6>\":Tint",
        layout: FieldLayout::NoName,
        fields: &[
            FieldInfo::new(
                "text",
                ValueKind::Verbatim,
                "Some of the scene's text, in double quotes.",
            ),
            FieldInfo::new("expression", ValueKind::Expression, "The value to put in its place."),
        ],
        options: &[&IN, &NTH],
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: None,
};

const IN: OptionSpec<Spanned<String>> =
    OptionSpec::new("in", values::FILE, "The include to search.");
const NTH: OptionSpec<u32> =
    OptionSpec::new("nth", values::COUNT, "Which of several matches to replace.");

fn parse(line: &Line<'_>) -> Result<OverrideLine, Diagnostic> {
    let fields = line.fields()?;
    let [text, value, rest @ ..] = fields.as_slice() else {
        return Err(line.shape_error("REPLACE needs a text and an expression"));
    };
    if !text.is_quoted() || text.unquoted().trim().is_empty() {
        return Err(text.expected("some of the scene's text, in double quotes"));
    }

    let mut options = line.options(rest)?;
    let target = OverrideTarget::Text {
        text: text.unquoted().to_owned(),
        file: options.take(&IN),
        nth: options.take_spanned(&NTH),
    };
    let value = OverrideValue {
        option: value.span().holding("value"),
        sizes: &[],
        expression: expression(*value)?,
    };
    Ok(OverrideLine {
        target: text.span().holding(target),
        values: vec![value],
        bone: None,
        settings: Vec::new(),
    })
}
