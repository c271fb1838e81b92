//! A keyword's help, or what a name stands for.

use std::cmp::Reverse;

use serde_json::{Value as Json, json};

use super::analysis::Analysis;
use super::protocol::Cursor;
use super::symbols::{starts_with_name, symbols};
use crate::curve::builtin_eases;
use crate::diagnostic::{line_of, line_span};
use crate::frames::Frame;
use crate::math::{Precision, Value};
use crate::plot::traces;
use crate::script::{Keyword, TokenKind};
use crate::timeline::Timeline;

const MOST_KEYS: usize = 12;
const LONGEST_LINE: usize = 400;

fn number(number: f64) -> String {
    Precision::DISPLAY.to_string(number)
}

fn spell(value: Value) -> String {
    let parts: Vec<String> = value.parts().iter().copied().map(number).collect();
    if parts.len() == 1 { parts.concat() } else { format!("<{}>", parts.join(", ")) }
}

fn of_keyword(keyword: Keyword) -> String {
    let options = Some(keyword.info().option_names().join(", "))
        .filter(|options| !options.is_empty())
        .map(|options| format!("\n\nOptions: {options}"));
    format!(
        "{}\n\n{}{}",
        keyword.info().summary,
        keyword.info().example,
        options.unwrap_or_default()
    )
}

fn of_value(timeline: &Timeline, name: &str) -> Option<String> {
    if let Some((_, time)) = timeline.graph.marks.iter().find(|(mark, _)| mark == name) {
        return Some(format!(
            "{name} is frame {}, at {} s",
            number(*time),
            number(timeline.timing.seconds_at(*time))
        ));
    }
    let trace = traces(
        timeline,
        &timeline.graph.probes(&[name.to_owned()]).ok()?,
        [Frame(1), Frame(timeline.timing.frames)],
    )
    .pop()?;
    let [least, most] = [f64::min, f64::max].map(|pick| {
        Value::from_fn(trace.lines.len(), |part| {
            trace.lines[part].iter().map(|point| point[1]).reduce(pick).unwrap_or(0.0)
        })
    });
    let range = if least == most {
        format!("{name} is {}", spell(least))
    } else {
        format!("{name} runs from {} to {}", spell(least), spell(most))
    };
    let keys = trace
        .keys
        .iter()
        .take(MOST_KEYS)
        .map(|&(frame, value)| format!("\nframe {}: {}", number(frame), spell(value)));
    Some(
        [range]
            .into_iter()
            .chain(keys)
            .chain((trace.keys.len() > MOST_KEYS).then(|| "\n...".into()))
            .collect(),
    )
}

/// The line that defines a name. It serves for what has no curve, and in a script that has yet to load.
fn of_definition(analysis: &Analysis, word: &str) -> Option<String> {
    let names = symbols(&analysis.sketch.as_ref()?.script).map(|symbol| symbol.name);
    let name = names
        .filter(|name| starts_with_name(word, &name.value))
        .min_by_key(|name| Reverse(name.value.len()))?;
    let script = analysis.scripts.iter().find(|script| script.id == name.span.file)?;
    let line = line_span(script, line_of(script.bytes(), name.span.start))?;
    Some(String::from_utf8_lossy(line.of(script.bytes())).chars().take(LONGEST_LINE).collect())
}

/// It is plain text, so that no name is taken for markup.
pub fn hover(cursor: &Cursor<'_>) -> Json {
    let Some(token) = cursor.token() else { return Json::Null };
    let field = cursor.line[..token.range.start]
        .rfind(':')
        .and_then(|colon| cursor.line[colon + 1..].split([':', '(', ' ']).next());
    let of_ease = || {
        builtin_eases()
            .iter()
            .find(|entry| Some(entry.name.as_str()) == field)
            .map(|entry| entry.summary.clone())
    };
    let (analysis, word) = (cursor.analysis, &cursor.line[token.range.clone()]);
    let of_name = || of_value(&analysis.film.as_ref()?.script.timeline, word);
    let text = match token.kind {
        TokenKind::Keyword(keyword) => Some(of_keyword(keyword)),
        TokenKind::Word => of_name().or_else(of_ease).or_else(|| of_definition(analysis, word)),
        _ => None,
    };
    text.map_or(Json::Null, |text| json!({ "contents": { "kind": "plaintext", "value": text }, "range": cursor.range(&token.range) }))
}
