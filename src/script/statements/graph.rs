//! GRAPH.

use super::title::{FADE, FROM, PLACE, UNTIL};
use crate::diagnostic::Diagnostic;
use crate::formula::Expression;
use crate::picture::Anchor;
use crate::script::spec::{
    Doubt, FieldInfo, FieldLayout, Line, LooseLine, NoteRule, OptionSpec, RefusedOption,
    StatementInfo, StatementSpec, ValueKind, ValueSpec, notes,
};
use crate::script::syntax::{
    Field, Time, evaluate_indices, expression, literal_text, number, number_in,
};
use crate::source::Span;

/// More values than this could not be told apart by their colours.
const MOST_VALUES: usize = 8;
const DEFAULT_SIZE: f64 = 0.3;

pub const GRAPH: StatementSpec<GraphLine> = StatementSpec {
    info: StatementInfo {
        keyword: "GRAPH",
        summary: "A plot of tracks that is drawn on the video, with a moving cursor.",
        example: "GRAPH:Energy:at=top-right",
        layout: FieldLayout::NoName,
        fields: &[FieldInfo::new(
            "values",
            ValueKind::Expression,
            "The tracks or the expressions to plot, with commas between them.",
        )],
        options: &[&FROM, &UNTIL, &FADE, &AT, &SIZE, &WIDTH, &MIN, &MAX, &LABEL, &X, &X_LABEL],
        refused_options: &[RefusedOption {
            name: "to",
            message: "unknown option `to`",
            help: "did you mean `until`?",
        }],
        notes: NoteRule {
            loose_line: LooseLine::NoteWithWarningIfQuoted,
            doubt: Doubt::UnlessTightWithOptions,
            ..NoteRule::FILM_WORD
        },
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: None,
};

const AT: OptionSpec<Anchor> = OptionSpec::new("at", PLACE, "Where it stands in the picture.");
const SIZE: OptionSpec<f64> =
    OptionSpec::new("size", SHARE, "Its height, as a share of the picture's height.");
const WIDTH: OptionSpec<f64> =
    OptionSpec::new("width", SHARE, "Its width, as a share of the picture's width.");
const MIN: OptionSpec<f64> = OptionSpec::new("min", NUMBER, "The value at the bottom.");
const MAX: OptionSpec<f64> = OptionSpec::new("max", NUMBER, "The value at the top.");
const LABEL: OptionSpec<String> = OptionSpec::new("label", WORDS, "Its heading.");
const X: OptionSpec<GraphValue> =
    OptionSpec::new("x", VALUE, "What runs from left to right, in place of seconds.");
const X_LABEL: OptionSpec<String> =
    OptionSpec::new("x-label", WORDS, "The name of the axis along the bottom.");

const SHARE: ValueSpec<f64> =
    ValueSpec::new(ValueKind::Expression, "a share of the picture", "0.4", |field| {
        number_in(field, 0.1..=1.0, "a share of the picture, from 0.1 to 1")
    });
const VALUE: ValueSpec<GraphValue> =
    ValueSpec::new(ValueKind::Expression, "an expression", "frame", graph_value);
const NUMBER: ValueSpec<f64> = ValueSpec::new(ValueKind::Expression, "a number", "0", number);
const WORDS: ValueSpec<String> = ValueSpec::new(ValueKind::Verbatim, "a text", "\"eV\"", |field| {
    Ok(literal_text(field).unwrap_or_else(|| field.text.to_owned()))
});

#[derive(Debug)]
pub struct GraphLine {
    pub span: Span,
    pub values: Vec<GraphValue>,
    /// What runs from left to right, if not seconds.
    pub x: Option<GraphValue>,
    pub from: Option<Time>,
    pub until: Option<Time>,
    /// How long the graph takes to fade in and to fade out, in frames.
    pub fade: f64,
    pub style: GraphStyle,
    /// Whether the line reads like a note, so that it is taken for one if it names no track.
    pub may_be_note: bool,
}

/// An expression to plot.
#[derive(Debug)]
pub struct GraphValue {
    /// The expression as it is written, by which the graph names it.
    pub name: String,
    pub expression: Expression,
}

/// The options that decide only how a graph looks.
#[derive(Clone, Debug)]
pub struct GraphStyle {
    pub anchor: Anchor,
    /// A share of the picture's height.
    pub height: f64,
    /// A share of the picture's width.
    pub width: Option<f64>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub label: Option<String>,
    pub x_label: Option<String>,
}

fn parse(line: &Line<'_>) -> Result<GraphLine, Diagnostic> {
    let fields = line.fields()?;
    let values = graph_values(fields[0])?;
    let mut options = line.options(&fields[1..])?;

    let min = options.take(&MIN);
    let max = options.take_spanned(&MAX);
    if let (Some(min), Some(max)) = (min, &max)
        && max.value <= min
    {
        return Err(Diagnostic::error("`max` must be above `min`").at(max.span));
    }
    let style = GraphStyle {
        anchor: options.take(&AT).unwrap_or(Anchor::BOTTOM_RIGHT),
        height: options.take(&SIZE).unwrap_or(DEFAULT_SIZE),
        width: options.take(&WIDTH),
        min,
        max: max.map(|max| max.value),
        label: options.take(&LABEL),
        x_label: options.take(&X_LABEL),
    };
    Ok(GraphLine {
        span: line.span(),
        values,
        x: options.take(&X),
        from: options.take(&FROM),
        until: options.take(&UNTIL),
        fade: options.take(&FADE).unwrap_or(0.0),
        style,
        may_be_note: notes::may_be_note(line),
    })
}

fn graph_value(field: Field<'_>) -> Result<GraphValue, Diagnostic> {
    // A name with a FOR's counter in it is shown with the counter's value.
    let name = match evaluate_indices(field) {
        Ok(name) if field.text.contains('[') => name.value,
        _ => field.text.to_owned(),
    };
    Ok(GraphValue { name, expression: expression(field)? })
}

fn graph_values(field: Field<'_>) -> Result<Vec<GraphValue>, Diagnostic> {
    if let Ok(single) = graph_value(field) {
        return Ok(vec![single]);
    }
    let items = split_list(field);
    if let Some(extra) = items.get(MOST_VALUES) {
        let error = extra.error(format!("a graph shows at most {MOST_VALUES} values"));
        return Err(error.help("add another GRAPH, with another `at`"));
    }
    items.into_iter().map(graph_value).collect()
}

/// Splits at the commas that are outside parentheses.
fn split_list(field: Field<'_>) -> Vec<Field<'_>> {
    let mut items = Vec::new();
    let mut start = 0;
    let mut depth = 0;
    for (offset, character) in field.text.char_indices() {
        match character {
            '(' => depth += 1,
            ')' => depth -= 1,
            ',' if depth == 0 => {
                items.push(field.slice(&field.text[start..offset]).trim());
                start = offset + 1;
            }
            _ => {}
        }
    }
    items.push(field.slice(&field.text[start..]).trim());
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_comma_between_expressions_parts_them() {
        for (text, names) in
            [("A, max(B, 0),C.x", &["A", "max(B, 0)", "C.x"][..]), ("<A, B>", &["<A, B>"])]
        {
            let values = graph_values(Field::in_no_file(text)).unwrap();
            assert_eq!(values.iter().map(|value| &value.name).collect::<Vec<_>>(), names);
        }
    }
}
