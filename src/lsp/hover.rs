//! The help for a keyword or an option, or what a name stands for.

use std::cmp::Reverse;

use lsp_types::{Hover, HoverContents, MarkupContent, MarkupKind};

use super::analysis::Analysis;
use super::cursor::DocumentCursor;
use super::names::starts_with_name;
use crate::curve::builtin_eases;
use crate::diagnostic::{line_of, line_span};
use crate::frames::Frame;
use crate::math::{Precision, Value};
use crate::plot::{Trace, traces};
use crate::script::{Keyword, OptionInfo, ScriptTokenKind};
use crate::timeline::Timeline;

const MOST_KEYS: usize = 12;
/// How many characters of a name's defining line to show.
const LONGEST_LINE: usize = 400;

/// The answer is plain text, so that no name is taken for markup.
pub fn hover(cursor: &DocumentCursor<'_>) -> Option<Hover> {
    let token = cursor.token()?;
    let text = match token.kind {
        ScriptTokenKind::Keyword(keyword) => describe_statement(keyword),
        ScriptTokenKind::Option(option) => describe_option(option),
        ScriptTokenKind::Word => {
            let analysis = cursor.document.analysis;
            let word = &cursor.line[token.range.clone()];
            describe_value(analysis, word)
                .or_else(|| describe_ease(cursor.line, token.range.start))
                .or_else(|| defining_line(analysis, word))?
        }
        ScriptTokenKind::Note | ScriptTokenKind::Text | ScriptTokenKind::Number => return None,
    };
    let contents =
        HoverContents::Markup(MarkupContent { kind: MarkupKind::PlainText, value: text });
    Some(Hover { contents, range: Some(cursor.range(token.range)) })
}

fn describe_statement(keyword: Keyword) -> String {
    let info = keyword.info();
    let mut text = format!("{}\n\n{}", info.summary, info.example);
    if !info.fields.is_empty() {
        text.push('\n');
    }
    for field in info.fields {
        text += &format!("\n{}: {}", field.name, field.help);
    }
    if !info.options.is_empty() {
        text += &format!("\n\nOptions: {}", info.option_names().join(", "));
    }
    text
}

fn describe_option(option: &OptionInfo) -> String {
    format!("{}\n\nIt takes {}: {}", option.help, option.value.description, option.example())
}

/// Describes a mark or a curve, as it was when the script last loaded.
fn describe_value(analysis: &Analysis, name: &str) -> Option<String> {
    let timeline = &analysis.check.film.as_ref()?.script.timeline;
    if let Some(&(_, frame)) = timeline.graph.marks.iter().find(|(mark, _)| mark == name) {
        let seconds = format_number(timeline.timing.seconds_at(frame));
        return Some(format!("{name} is frame {}, at {seconds} s", format_number(frame)));
    }
    Some(describe_trace(name, &trace_of(timeline, name)?))
}

fn trace_of(timeline: &Timeline, name: &str) -> Option<Trace> {
    let probes = timeline.graph.probes(&[name.to_owned()]).ok()?;
    traces(timeline, &probes, [Frame(1), Frame(timeline.timing.frames)]).pop()
}

fn describe_trace(name: &str, trace: &Trace) -> String {
    let least = extreme(trace, f64::min);
    let greatest = extreme(trace, f64::max);
    let mut text = if least == greatest {
        format!("{name} is {}", format_value(least))
    } else {
        format!("{name} runs from {} to {}", format_value(least), format_value(greatest))
    };

    for &(frame, value) in trace.keys.iter().take(MOST_KEYS) {
        text += &format!("\nframe {}: {}", format_number(frame), format_value(value));
    }
    if trace.keys.len() > MOST_KEYS {
        text += "\n...";
    }
    text
}

/// The least or the greatest that each part of a trace gets, according to `pick`.
fn extreme(trace: &Trace, pick: fn(f64, f64) -> f64) -> Value {
    Value::from_fn(trace.lines.len(), |part| {
        trace.lines[part].iter().map(|&[_, value]| value).reduce(pick).unwrap_or(0.0)
    })
}

fn format_number(number: f64) -> String {
    Precision::DISPLAY.to_string(number)
}

fn format_value(value: Value) -> String {
    let parts: Vec<String> = value.parts().iter().copied().map(format_number).collect();
    if parts.len() == 1 { parts.concat() } else { format!("<{}>", parts.join(", ")) }
}

/// Describes the built-in ease that starts the field around `offset`. A token is not enough to go by,
/// since it is only one word of a name such as `quad-out`.
fn describe_ease(line: &str, offset: usize) -> Option<String> {
    let field_start = line[..offset].rfind(':')? + 1;
    let name = line[field_start..].split([':', '(', ' ']).next()?;
    let ease = builtin_eases().iter().find(|ease| ease.name == name)?;
    Some(ease.summary.clone())
}

/// The line that defines the longest name that `word` starts with. It serves for a name that has no
/// curve, and in a script that has yet to load.
fn defining_line(analysis: &Analysis, word: &str) -> Option<String> {
    let names = analysis.defined_names().iter().map(|defined| &defined.name);
    let matching = names.filter(|name| starts_with_name(word, &name.value));
    let name = matching.min_by_key(|name| Reverse(name.value.len()))?;

    let script = analysis.scripts.iter().find(|script| script.id == name.span.file)?;
    let line = line_span(script, line_of(script.bytes(), name.span.start))?;
    Some(String::from_utf8_lossy(line.of(script.bytes())).chars().take(LONGEST_LINE).collect())
}
