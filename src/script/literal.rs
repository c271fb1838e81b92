//! Numbers, vectors, times, names and eases as a script writes them.

use nom::branch::alt;
use nom::bytes::complete::{tag, take_while, take_while1};
use nom::character::complete::{char, digit0, digit1, one_of, satisfy};
use nom::combinator::{all_consuming, opt, recognize};
use nom::sequence::delimited;
use nom::{IResult, Parser};

use super::expression::Seconds;
use super::field::Field;
use crate::diagnostic::{Diagnostic, quoted};
use crate::frames::Timing;
use crate::math::{LARGEST, Value, snap_to_whole};

/// Times stay within this many frames or seconds, where a double still resolves a millionth.
const LATEST: f64 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Time {
    Frame(f64),
    Seconds(f64),
    End,
}

impl Time {
    /// As a frame of the script.
    pub fn frame(self, timing: &Timing) -> f64 {
        match self {
            Self::Frame(frame) => frame,
            Self::Seconds(seconds) => snap_to_whole(1.0 + seconds * timing.script_fps),
            Self::End => f64::from(timing.script_frames),
        }
    }
}

/// An ease by name, with any arguments: `bezier(0.2, 0, 0.8, 1)`.
#[derive(Clone, Debug, PartialEq)]
pub struct EaseCall {
    pub name: String,
    pub arguments: Vec<f64>,
}

/// Digits with an optional point and exponent. Unlike nom's `double`, it knows no `nan` or `inf`,
/// and leaves an `e` that has no digits after it.
pub fn unsigned_number(input: &str) -> IResult<&str, &str> {
    let mantissa =
        alt((recognize((digit1, opt((char('.'), digit0)))), recognize((char('.'), digit1))));
    recognize((mantissa, opt((one_of("eE"), opt(one_of("+-")), digit1)))).parse(input)
}

pub fn word(input: &str) -> IResult<&str, &str> {
    let start = satisfy(|c| c.is_ascii_alphabetic() || c == '_');
    recognize((start, take_while(|c: char| c.is_ascii_alphanumeric() || c == '_'))).parse(input)
}

/// Whether POV-Ray would take `text` as a name.
pub fn is_identifier(text: &str) -> bool {
    text.len() <= 255 && all_consuming(word).parse(text).is_ok()
}

/// The family's name and the indices, if `name` is that of a member such as `Link[4]`.
pub fn family_of(name: &str) -> Option<(&str, Vec<usize>)> {
    let (family, indices) =
        name.strip_suffix(']')?.split_once('[').filter(|(family, _)| is_identifier(family))?;
    Some((family, indices.split("][").map(|index| index.parse().ok()).collect::<Option<_>>()?))
}

/// Whether `text` is an identifier, or names a member of a family.
pub fn is_name(text: &str) -> bool {
    is_identifier(text) || family_of(text).is_some()
}

/// An identifier, perhaps with indices.
pub fn name(field: Field<'_>) -> Result<String, Diagnostic> {
    match field.indexed_name()?.value {
        name if is_name(&name) => Ok(name),
        name if name.contains("[-") => {
            Err(field.error(format!("this is `{name}`, but indices start at 0")))
        }
        _ => identifier(field),
    }
}

pub fn identifier(field: Field<'_>) -> Result<String, Diagnostic> {
    if field.text.contains('=') {
        return Err(field.expected("a name and then a colon"));
    }
    if !is_identifier(field.text) {
        let rule = "a name has letters, digits and `_`, and does not start with a digit";
        return Err(field.expected("a name").help(rule));
    }
    Ok(field.text.to_owned())
}

fn is_number(text: &str) -> bool {
    all_consuming((opt(one_of("+-")), unsigned_number)).parse(text).is_ok()
}

/// A number, or a constant expression that gives one.
pub fn number(field: Field<'_>) -> Result<f64, Diagnostic> {
    computed_number(field, Seconds::Length).unwrap_or_else(|| plain_number(field))
}

fn computed_number(field: Field<'_>, seconds: Seconds) -> Option<Result<f64, Diagnostic>> {
    let value = (!is_number(field.text)).then(|| field.computed(seconds))??;
    Some(value.and_then(|value| value.as_number().ok_or_else(|| field.expected("a number"))))
}

pub fn plain_number(field: Field<'_>) -> Result<f64, Diagnostic> {
    if is_number(field.text) {
        let number = field.text.parse().ok().filter(|number: &f64| number.abs() <= LARGEST);
        return number
            .ok_or_else(|| field.error("this number is too large").help("the limit is 1e100"));
    }
    let with_point = field.text.replace(',', ".");
    if is_number(&with_point) {
        let error = field.error(format!("{} has a decimal comma", quoted(field.text)));
        return Err(error.help(format!(
            "use a point, as in {}, and nothing between thousands",
            quoted(&with_point)
        )));
    }
    let plain = field.text.replace(['\u{2212}', '\u{2013}'], "-");
    let hint = is_number(&plain).then(|| format!("use a plain minus sign: `{plain}`"));
    let hint = hint.or_else(|| field.context.hint(field.text));
    Err(field.expected("a number").help("numbers look like 5, -0.5 or 1e3").prefer_help(hint))
}

/// A number for which `allowed` holds, which `rule` puts in words.
pub fn number_where(
    field: Field<'_>,
    rule: &str,
    allowed: impl Fn(f64) -> bool,
) -> Result<f64, Diagnostic> {
    let number = number(field)?;
    if allowed(number) { Ok(number) } else { Err(field.expected(rule)) }
}

pub fn positive(field: Field<'_>) -> Result<f64, Diagnostic> {
    number_where(field, "a number from 1e-9 to 1e9", |number| (1e-9..=1e9).contains(&number))
}

/// A length of time, in frames.
pub fn length(field: Field<'_>) -> Result<f64, Diagnostic> {
    number_where(field, "a length, such as 6 or 0.25s", |frames| (0.0..=LATEST).contains(&frames))
}

/// A whole number from 1 up.
pub fn count(field: Field<'_>) -> Result<u32, Diagnostic> {
    let allowed = |number: f64| number.fract() == 0.0 && (1.0..=1e9).contains(&number);
    Ok(number_where(field, "a whole number from 1 to 1e9", allowed)? as u32)
}

fn number_list(field: Field<'_>) -> Result<Vec<f64>, Diagnostic> {
    field.text.split(',').map(|part| number(field.piece(part).trim())).collect()
}

/// A number, a vector such as `<1,2,3>`, or a constant expression.
pub fn value(field: Field<'_>) -> Result<Value, Diagnostic> {
    let is_plain =
        field.text.bytes().all(|byte| byte.is_ascii_digit() || b"<>,.-+ ".contains(&byte));
    let plain = is_plain.then(|| plain_value(field).ok().map(Ok)).flatten();
    plain.or_else(|| field.computed(Seconds::Length)).unwrap_or_else(|| plain_value(field))
}

fn plain_value(field: Field<'_>) -> Result<Value, Diagnostic> {
    if !field.text.starts_with('<') {
        return plain_number(field).map(Value::number);
    }
    let malformed = || field.expected("a vector of 2 to 5 parts").help("write it like `<1,2,3>`");
    let inside: IResult<&str, &str> =
        all_consuming(delimited(tag("<"), take_while(|c| c != '>'), tag(">"))).parse(field.text);
    let (_, inside) = inside.map_err(|_| malformed())?;
    if !(2..=5).contains(&inside.split(',').count()) {
        return Err(malformed());
    }
    Ok(Value::from_parts(&number_list(field.piece(inside))?))
}

/// Reads a value that came from outside a script.
pub fn parse_value(text: &str) -> Result<Value, Diagnostic> {
    value(Field::in_no_file(text).trim())
}

/// The number in `2.5s`, if the field has that form.
pub fn seconds(field: Field<'_>) -> Option<Field<'_>> {
    let number = field.piece(field.text.strip_suffix('s')?).trim();
    is_number(&number.text.replace(',', ".")).then_some(number)
}

pub fn time(field: Field<'_>) -> Result<Time, Diagnostic> {
    let in_range = |field| number_where(field, "a time within 1e9", |time| time.abs() <= LATEST);
    match seconds(field) {
        Some(seconds) => in_range(seconds).map(Time::Seconds),
        None if field.text == "end" => Ok(Time::End),
        None if is_number(&field.text.replace(',', ".")) => in_range(field).map(Time::Frame),
        None => match computed_number(field, Seconds::Time).transpose()? {
            Some(frame) if frame.abs() <= LATEST => Ok(Time::Frame(snap_to_whole(frame))),
            Some(_) => Err(field.expected("a time within 1e9")),
            None => Err(field
                .expected("a time")
                .help("a time is a frame (12), seconds (2.5s) or `end`")
                .prefer_help(field.context.hint(field.text))),
        },
    }
}

/// Whether a field that could be a time, a value or an ease is meant as an ease.
pub fn is_ease(field: Field<'_>) -> bool {
    let Ok((rest, first)) = word(field.text) else { return false };
    // `bounce-out` is an ease even beside a mark called `bounce`.
    let may_compute = rest.starts_with('[') || field.context.knows(first, rest.starts_with('('));
    !may_compute
        || (field.text != "end"
            && ease(field).is_ok()
            && !matches!(field.computed(Seconds::Time), Some(Ok(_))))
}

pub fn ease(field: Field<'_>) -> Result<EaseCall, Diagnostic> {
    let name = take_while1(|c: char| c.is_ascii_alphanumeric() || "_- ".contains(c));
    let arguments = delimited(tag("("), take_while(|c| c != ')'), tag(")"));
    let call: IResult<&str, (&str, Option<&str>)> =
        all_consuming((name, opt(arguments))).parse(field.text);
    let (_, (name, arguments)) =
        call.map_err(|_| field.expected("an ease").help("`kf eases` lists them"))?;
    let arguments = arguments.map(|list| number_list(field.piece(list))).transpose()?;
    Ok(EaseCall { name: name.trim().to_owned(), arguments: arguments.unwrap_or_default() })
}
