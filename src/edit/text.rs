//! A script's text as lines of fields between colons, and splices that keep to its style.

use nom::Offset;

use crate::diagnostic::line_of;
use crate::files::name_of;
use crate::frames::Timing;
use crate::math::{Precision, Value};
use crate::source::{Source, Sources, Span};

/// A piece of a script, and the text that is to replace it.
#[derive(Debug)]
pub struct Splice {
    pub span: Span,
    pub text: String,
}

impl Splice {
    pub(super) fn new(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }
}

/// The splices of a change that the user may first have to agree to.
#[derive(Default)]
pub struct Change {
    pub splices: Vec<Splice>,
    /// Sentences on what else it changes, which the user may not expect.
    pub side_effects: Vec<String>,
}

impl From<Vec<Splice>> for Change {
    fn from(splices: Vec<Splice>) -> Self {
        Self { splices, side_effects: Vec::new() }
    }
}

/// The text of a script and of the files that it includes.
#[derive(Clone, Copy)]
pub struct ScriptText<'a> {
    pub sources: &'a Sources,
    pub timing: &'a Timing,
}

impl ScriptText<'_> {
    pub fn at(self, span: Span) -> String {
        self.sources.get(span.file).text().whole[span.start..span.end].to_owned()
    }

    /// The whole of the line that `span` is on, without its line break.
    pub fn line(self, span: Span) -> Span {
        let source = self.sources.get(span.file);
        let text = source.text().whole;
        let start = text[..span.start].rfind(['\n', '\r']).map_or(0, |newline| newline + 1);
        let end = text[span.end..].find(['\n', '\r']).map_or(text.len(), |more| span.end + more);
        span.moved(start, end)
    }

    pub fn location(self, span: Span) -> String {
        location(self.sources, span)
    }

    /// Formats a time like the one at `model`. Seconds stay seconds if three decimals are exact.
    pub fn format_time(self, time: f64, model: Span) -> String {
        let seconds = self.timing.seconds_at(time);
        let milliseconds = seconds * 1e3;
        let is_exact = (milliseconds.round() - milliseconds).abs() < 1e-9;
        if is_exact && self.at(model).ends_with('s') {
            format_number(seconds) + "s"
        } else {
            format_number(time)
        }
    }

    pub fn replace_time(self, span: Span, time: f64) -> Splice {
        Splice::new(span, self.format_time(time, span))
    }

    /// Writes one number of a value again, and leaves the others as they are.
    pub fn replace_part(self, value: Span, index: usize, number: f64) -> Result<Splice, String> {
        let written = self.at(value);
        let old = written_parts(&written).nth(index).ok_or("it has no such part")?;
        let start = value.start + written.as_str().offset(old);
        Ok(Splice::new(value.moved(start, start + old.len()), format_number(number)))
    }

    /// Adds lines at the end of a script, with its own kind of line break.
    pub fn append_lines(source: &Source, lines: &[String]) -> Splice {
        let old = source.text().whole;
        let line_break =
            ["\r\n", "\n", "\r"].into_iter().find(|&kind| old.contains(kind)).unwrap_or("\n");
        let mut text = String::new();
        if !old.ends_with(['\n', '\r']) {
            text += line_break;
        }
        for line in lines {
            text += line;
            text += line_break;
        }
        Splice::new(source.span(old.len(), old.len()), text)
    }

    pub fn insert_before(self, field: Span, new_fields: &[&str]) -> Splice {
        let separator = self.separator_like(field);
        Splice::new(field.moved(field.start, field.start), new_fields.join(&separator) + &separator)
    }

    pub fn insert_after(self, field: Span, new_fields: &[&str]) -> Splice {
        let separator = self.separator_like(field);
        let text = format!("{separator}{}", new_fields.join(&separator));
        Splice::new(field.moved(field.end, field.end), text)
    }

    pub fn remove_field(self, field: Span) -> Splice {
        Splice::new(self.separator_before(field).to(field), "")
    }

    /// Removes the statement that ends with `last_fields`, and its line too unless a comment follows.
    pub fn remove_statement(self, last_fields: Span) -> Splice {
        let line = self.line(last_fields);
        let source = self.sources.get(line.file);
        let rest = source.text().whole[last_fields.end..].trim_start_matches([' ', '\t', ':']);
        let rest = rest.strip_prefix("\r\n").or(rest.strip_prefix(['\n', '\r'])).unwrap_or(rest);
        Splice::new(line.moved(line.start, source.bytes().len() - rest.len()), "")
    }

    /// The colon before a field, with the blanks around it.
    fn separator_before(self, field: Span) -> Span {
        let line = self.line(field);
        let before = self.at(field.moved(line.start, field.start));
        let earlier_fields = before.trim_end().trim_end_matches(':').trim_end();
        field.moved(line.start + earlier_fields.len(), field.start)
    }

    /// A separator in the style of the one before `field`. It is ASCII, which suits any encoding.
    fn separator_like(self, field: Span) -> String {
        let separator = self.at(self.separator_before(field));
        if separator.is_ascii() { separator } else { ":".into() }
    }
}

/// Where `span` is, as in `walk.kfs:12`.
pub fn location(sources: &Sources, span: Span) -> String {
    let source = sources.get(span.file);
    format!("{}:{}", name_of(&source.path), line_of(source.bytes(), span.start))
}

pub fn format_number(number: f64) -> String {
    Precision::default().to_string(number)
}

pub fn format_value(value: Value) -> String {
    match value.parts() {
        &[number] => format_number(number),
        parts => {
            let parts: Vec<String> = parts.iter().copied().map(format_number).collect();
            format!("<{}>", parts.join(","))
        }
    }
}

/// The parts of a vector as it is written, or the one part of a number.
pub fn written_parts(value: &str) -> impl Iterator<Item = &str> {
    value.trim_start_matches('<').trim_end_matches('>').split(',').map(str::trim)
}

/// The numbers of a value that is written with nothing else.
pub fn plain_numbers(value: &str) -> Option<Vec<f64>> {
    written_parts(value).map(plain_number).collect()
}

pub fn plain_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}
