//! CAMERA, MOVE, REPLACE and TEMPLATE: the statements that reach into a scene as it is.

use super::line::Line;
use super::options::options;
use super::syntax::Field;
use super::syntax::count;
use super::syntax::identifier;
use super::syntax::split_file_name as file;
use super::{Expression, Keyword, Name, expression};
use crate::diagnostic::Diagnostic;
use crate::source::Spanned;

/// An option, and the sizes that its value may have.
type OptionKind = (&'static str, &'static [usize]);

const CAMERA_OPTIONS: [OptionKind; 10] = [
    ("location", &[3]),
    ("look_at", &[3]),
    ("angle", &[1]),
    ("roll", &[1]),
    ("focus", &[3]),
    ("aperture", &[1]),
    ("orbit", &[1]),
    ("tilt", &[1]),
    ("dolly", &[1]),
    ("around", &[3]),
];
const MOVE_OPTIONS: [OptionKind; 5] =
    [("translate", &[3]), ("rotate", &[3]), ("scale", &[1, 3]), ("pivot", &[3]), ("visible", &[1])];

#[derive(Debug)]
pub struct HandleLine {
    pub target: Spanned<Target>,
    pub values: Vec<Driven>,
    /// The bone that carries an object, or the model whose camera to look through.
    pub bone: Option<Name>,
}

#[derive(Debug)]
pub struct Driven {
    pub option: Spanned<&'static str>,
    /// Any size will do if there are none.
    pub sizes: &'static [usize],
    pub expression: Expression,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Camera,
    Object(ObjectName),
    Text { text: String, file: Option<Spanned<String>>, nth: Option<Spanned<u32>> },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ObjectName {
    Declared(String),
    /// In this include, or else in the template.
    OnLine(Option<String>, u32),
}

/// A TEMPLATE or an INCLUDE.
#[derive(Debug)]
pub struct FileLine {
    pub file: Spanned<String>,
    /// Whether the line could as well be a note, which it is taken for if there is no such file.
    pub may_be_note: bool,
}

fn driven(
    kinds: &[OptionKind],
    keyword: Keyword,
    key: Field<'_>,
    value: Field<'_>,
) -> Result<Driven, Diagnostic> {
    let &(name, sizes) = kinds
        .iter()
        .find(|(name, _)| *name == key.text)
        .ok_or_else(|| keyword.unknown_option(key))?;
    Ok(Driven { option: key.span().holding(name), sizes, expression: expression(value)? })
}

pub fn camera(line: &Line<'_>) -> Result<HandleLine, Diagnostic> {
    let (models, others): (Vec<_>, Vec<_>) =
        options(&line.fields()?)?.into_iter().partition(|(key, _)| key.text == "model");
    let values =
        others.into_iter().map(|(key, value)| driven(&CAMERA_OPTIONS, line.keyword, key, value));
    Ok(HandleLine {
        target: line.span().holding(Target::Camera),
        values: values.collect::<Result<_, _>>()?,
        bone: models.first().map(|(_, name)| super::syntax::indexed_name(*name)).transpose()?,
    })
}

pub fn movement(line: &Line<'_>) -> Result<HandleLine, Diagnostic> {
    let fields = line.fields()?;
    let (name, rest) = (fields[0], &fields[1..]);
    let object = match name
        .text
        .rsplit_once('@')
        .map(|(file, number)| (name.slice(file).trim(), name.slice(number).trim()))
    {
        Some((file, number)) => ObjectName::OnLine(
            (!file.is_empty()).then(|| file.unquoted().to_owned()),
            count(number)?,
        ),
        None => ObjectName::Declared(identifier(name)?),
    };
    if rest.is_empty() {
        return Err(line.misshapen("MOVE needs at least one option"));
    }
    let mut movement = HandleLine {
        target: name.span().holding(Target::Object(object)),
        values: Vec::new(),
        bone: None,
    };
    for (key, value) in options(rest)? {
        match key.text {
            "bone" if value.is_empty() => return Err(value.expected("a bone's name")),
            "bone" => movement.bone = Some(super::syntax::indexed_name(value)?),
            _ => movement.values.push(driven(&MOVE_OPTIONS, line.keyword, key, value)?),
        }
    }
    Ok(movement)
}

pub fn replacement(line: &Line<'_>) -> Result<HandleLine, Diagnostic> {
    let fields = line.fields()?;
    let [text, value, rest @ ..] = fields.as_slice() else {
        return Err(line.misshapen("REPLACE needs a text and an expression"));
    };
    if text.unquoted() == text.text || text.unquoted().trim().is_empty() {
        return Err(text.expected("some of the scene's text, in double quotes"));
    }
    let (mut file, mut nth) = (None, None);
    for (key, field) in options(rest)? {
        match key.text {
            "in" => file = Some(field.span().holding(field.unquoted().to_owned())),
            "nth" => nth = Some(field.spanned(count)?),
            _ => return Err(line.keyword.unknown_option(key)),
        }
    }
    let driven = Driven {
        option: value.span().holding("value"),
        sizes: &[],
        expression: expression(*value)?,
    };
    let target = Target::Text { text: text.unquoted().to_owned(), file, nth };
    Ok(HandleLine { target: text.span().holding(target), values: vec![driven], bone: None })
}

pub fn file_line(line: &Line<'_>) -> Result<FileLine, Diagnostic> {
    match file(&line.fields()?) {
        Some((file, [])) => {
            Ok(FileLine { may_be_note: !line.is_tight() || !file.value.contains('.'), file })
        }
        _ => Err(line.misshapen(format!("{} takes one file", line.keyword))),
    }
}
