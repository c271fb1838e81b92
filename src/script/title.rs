//! TITLE.

use super::line::Line;
use super::options::options;
use super::syntax::Field;
use super::syntax::duration as length;
use super::syntax::name;
use super::syntax::text_pieces as pieces;
use super::syntax::time;
use super::{Expression, KeysLine, Name, TextPiece, Time, WrittenKey, expression};
use crate::diagnostic::Diagnostic;
use crate::formula::Term;
use crate::math::Value;
use crate::picture::{Anchor, Colour};
use crate::source::{Span, Spanned};

#[derive(Debug)]
pub enum Wording {
    /// A TEXT of one key, with no name of its own.
    Written(KeysLine<Vec<TextPiece>>),
    Track(Name),
}

#[derive(Debug)]
pub struct TitleLine {
    pub span: Span,
    pub wording: Wording,
    pub from: Option<Time>,
    pub until: Option<Time>,
    /// In frames.
    pub fade: f64,
    pub anchor: Anchor,
    pub size: Option<Expression>,
    pub colour: Option<Expression>,
    pub opacity: Option<Expression>,
    pub font: Option<Spanned<String>>,
    /// Whether it is one bare word, which is taken for a note if there is no such TEXT.
    pub may_be_note: bool,
}

fn wording(field: Field<'_>) -> Result<Wording, Diagnostic> {
    if field.unquoted() == field.text {
        let neither = |_| field.expected("a text in double quotes, or the name of a TEXT");
        return field.spanned(name).map(Wording::Track).map_err(neither);
    }
    let key = WrittenKey {
        time: field.span().holding(Time::Frame(1.0)),
        value: field.spanned(pieces)?,
        ease: None,
    };
    Ok(Wording::Written(KeysLine { name: field.span().holding("TITLE".into()), keys: vec![key] }))
}

fn anchor(field: Field<'_>) -> Result<Anchor, Diagnostic> {
    let wanted = field.text.replace("centre", "center");
    let found = Anchor::NAMED.iter().find(|(name, _)| *name == wanted);
    found
        .map(|&(_, anchor)| anchor)
        .ok_or_else(|| field.unknown("place", &Anchor::NAMED.map(|(name, _)| name)))
}

fn colour(field: Field<'_>) -> Result<Expression, Diagnostic> {
    match field.unquoted().parse() {
        Ok(Colour(parts)) if field.scope.value_of(field.text).is_none() => Ok(Expression {
            terms: vec![field.span().holding(Term::Constant(Value::from_parts(&parts)))],
            span: field.span(),
        }),
        Err(hint) if field.text.starts_with('#') => Err(field.expected("a colour").help(hint)),
        _ => expression(field),
    }
}

pub fn title(line: &Line<'_>) -> Result<TitleLine, Diagnostic> {
    let fields = line.fields()?;
    let mut title = TitleLine {
        span: line.span(),
        wording: wording(fields[0])?,
        from: None,
        until: None,
        fade: 0.0,
        anchor: Anchor::CENTER,
        size: None,
        colour: None,
        opacity: None,
        font: None,
        may_be_note: fields.len() == 1,
    };
    for (key, field) in options(&fields[1..])? {
        match key.text {
            "from" => title.from = Some(time(field)?),
            "until" => title.until = Some(time(field)?),
            "fade" => title.fade = length(field)?,
            "at" => title.anchor = anchor(field)?,
            "size" => title.size = Some(expression(field)?),
            "color" | "colour" => title.colour = Some(colour(field)?),
            "opacity" => title.opacity = Some(expression(field)?),
            "font" => title.font = Some(field.span().holding(field.unquoted().to_owned())),
            "to" => return Err(key.error("unknown option `to`").help("did you mean `until`?")),
            _ => {
                return Err(line.keyword.unknown_option(key));
            }
        }
    }
    Ok(title)
}
