//! DATA.

use super::line::Line;
use super::options::flag;
use super::options::options;
use super::syntax::Field;
use super::syntax::count;
use super::syntax::positive;
use super::syntax::split_file_name as file;
use super::syntax::time;
use super::{Name, Time};
use crate::curve::Joining;
use crate::diagnostic::Diagnostic;
use crate::source::Spanned;
use crate::table::{Clock, Column, Request};

#[derive(Debug)]
pub struct DataLine {
    pub name: Name,
    pub file: Spanned<String>,
    pub request: Request,
    pub joining: Joining,
    pub start: Option<Spanned<Time>>,
    pub speed: f64,
}

fn column(field: Field<'_>) -> Result<Spanned<Column>, Diagnostic> {
    // Only a FOR's counter makes a word a number, so that a CONST never hides a header.
    let counts = |word: &str| field.scope.counters.iter().any(|(counter, _)| counter == word);
    let is_number = field.text.bytes().all(|byte| byte.is_ascii_digit())
        || field.text.split(|c: char| !c.is_alphanumeric() && c != '_').any(counts);
    field.spanned(|field| match field.unquoted() {
        _ if field.is_empty() => Err(field.expected("a column's header or number")),
        text if is_number && text == field.text => {
            count(field).map(|number| Column::Numbered(number as usize))
        }
        text => Ok(Column::Named(text.to_owned())),
    })
}

fn columns(field: Field<'_>) -> Result<Vec<Spanned<Column>>, Diagnostic> {
    let Some(inside) = field.text.strip_prefix('<').and_then(|rest| rest.strip_suffix('>')) else {
        return Ok(vec![column(field)?]);
    };
    let mut in_quotes = false;
    let separates = |c: char| {
        in_quotes ^= c == '"';
        c == ',' && !in_quotes
    };
    let columns = inside
        .split(separates)
        .map(|part| column(field.slice(part).trim()))
        .collect::<Result<Vec<_>, _>>()?;
    if (2..=5).contains(&columns.len()) {
        Ok(columns)
    } else {
        Err(field.expected("2 to 5 columns"))
    }
}

pub fn data(line: &Line<'_>) -> Result<DataLine, Diagnostic> {
    let (name, fields) = line.identifier_and_fields()?;
    let (file, rest) = file(&fields).ok_or_else(|| line.misshapen("DATA needs a file"))?;
    let request = Request { clock: None, values: Vec::new(), by: None };
    let mut data =
        DataLine { name, file, request, joining: Joining::Straight, start: None, speed: 1.0 };
    for (key, field) in options(rest)? {
        match key.text {
            "time" | "frame" if data.request.clock.is_some() => {
                return Err(key
                    .error("`time` and `frame` both say when a row plays")
                    .help("keep one"));
            }
            "smooth" | "hold" if data.joining != Joining::Straight => {
                return Err(key
                    .error("a track cannot be both `smooth` and `hold`")
                    .help("keep one"));
            }
            "time" => data.request.clock = Some((Clock::Seconds, column(field)?)),
            "frame" => data.request.clock = Some((Clock::Frames, column(field)?)),
            "value" => data.request.values = columns(field)?,
            "by" => data.request.by = Some(column(field)?),
            "smooth" => data.joining = flag(key, field).map(|_| Joining::Smooth)?,
            "hold" => data.joining = flag(key, field).map(|_| Joining::Hold)?,
            "start" => data.start = Some(field.spanned(time)?),
            "speed" => data.speed = positive(field)?,
            _ => {
                return Err(line.keyword.unknown_option(key));
            }
        }
    }
    if data.request.values.is_empty() {
        return Err(line
            .misshapen("DATA needs `value=` and a column; `kf inspect` lists a table's columns"));
    }
    Ok(data)
}
