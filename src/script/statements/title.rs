//! TITLE.

use super::keys::{KeysLine, WrittenKey};
use crate::diagnostic::Diagnostic;
use crate::formula::{Expression, Term};
use crate::math::Value;
use crate::picture::{Anchor, Colour};
use crate::script::spec::{
    Doubt, FieldInfo, FieldLayout, Line, LooseLine, NoteRule, OptionSpec, RefusedOption,
    StatementInfo, StatementSpec, ValueKind, ValueSpec, notes, values,
};
use crate::script::syntax::{Field, Name, TextPiece, Time, expression, name, text_pieces};
use crate::source::{Span, Spanned};

pub const TITLE: StatementSpec<TitleLine> = StatementSpec {
    info: StatementInfo {
        keyword: "TITLE",
        summary: "Words that are drawn on the video.",
        example: "TITLE:\"The End\":from=2s:until=4s:fade=0.5s",
        layout: FieldLayout::NoName,
        fields: &[FieldInfo::new(
            "text",
            ValueKind::Text,
            "A text in quotes, or the name of a TEXT.",
        )],
        options: &[&FROM, &UNTIL, &FADE, &AT, &SIZE, &COLOR, &OPACITY, &FONT, &FOLLOW],
        refused_options: &[RefusedOption {
            name: "to",
            message: "unknown option `to`",
            help: "did you mean `until`?",
        }],
        notes: NoteRule {
            loose_line: LooseLine::NoteWithWarningIfQuoted,
            doubt: Doubt::UnlessOptions,
            ..NoteRule::FILM_WORD
        },
        ..StatementInfo::DEFAULT
    },
    parse,
    defines: None,
};

pub(super) const FROM: OptionSpec<Time> = OptionSpec::new("from", values::TIME, "When it appears.");
pub(super) const UNTIL: OptionSpec<Time> =
    OptionSpec::new("until", values::TIME, "When it has gone.");
pub(super) const FADE: OptionSpec<f64> =
    OptionSpec::new("fade", values::DURATION, "How long it takes to fade in, and out.");
const AT: OptionSpec<Anchor> = OptionSpec::new(
    "at",
    PLACE,
    "Where it stands in the picture, or on which side of the point that it follows.",
);
pub(super) const SIZE: OptionSpec<Expression> = OptionSpec::new(
    "size",
    values::EXPRESSION,
    "The font's size, as a share of the picture's height.",
);
pub(super) const COLOR: OptionSpec<Expression> =
    OptionSpec::new("color", COLOUR, "The colour of its letters.").with_alias("colour");
const OPACITY: OptionSpec<Expression> =
    OptionSpec::new("opacity", values::EXPRESSION, "How solid it is, from 0 to 1.");
pub(super) const FONT: OptionSpec<Spanned<String>> =
    OptionSpec::new("font", values::FILE, "The font to draw it in.");
const FOLLOW: OptionSpec<Expression> =
    OptionSpec::new("follow", values::VECTOR_EXPRESSION, "The point in the scene that it labels.");

pub(super) const PLACE: ValueSpec<Anchor> =
    ValueSpec::new(ValueKind::Choice(anchor_names), "a side, a corner or `center`", "top", anchor);
const COLOUR: ValueSpec<Expression> =
    ValueSpec::new(ValueKind::Expression, "a colour, or an expression", "#ffcc00", colour);

#[derive(Debug)]
pub struct TitleLine {
    pub span: Span,
    /// What the title says.
    pub text: TitleText,
    pub from: Option<Time>,
    pub until: Option<Time>,
    /// How long the title takes to fade in and to fade out, in frames.
    pub fade: f64,
    pub anchor: Anchor,
    pub size: Option<Expression>,
    pub colour: Option<Expression>,
    pub opacity: Option<Expression>,
    pub font: Option<Spanned<String>>,
    /// The point in the scene that the title labels.
    pub follow: Option<Expression>,
    /// Whether the line has no options, so that it is taken for a note if it names no TEXT.
    pub may_be_note: bool,
}

/// What a title says.
#[derive(Debug)]
pub enum TitleText {
    /// A text on the line itself, in the form of a TEXT with one key and no name of its own.
    Written(KeysLine<Vec<TextPiece>>),
    /// The name of a TEXT.
    Track(Name),
}

fn parse(line: &Line<'_>) -> Result<TitleLine, Diagnostic> {
    let fields = line.fields()?;
    let text = title_text(fields[0])?;
    let mut options = line.options(&fields[1..])?;
    let follow = options.take(&FOLLOW);
    let usual_place = if follow.is_some() { Anchor::TOP_RIGHT } else { Anchor::CENTER };
    Ok(TitleLine {
        span: line.span(),
        text,
        from: options.take(&FROM),
        until: options.take(&UNTIL),
        fade: options.take(&FADE).unwrap_or(0.0),
        anchor: options.take(&AT).unwrap_or(usual_place),
        size: options.take(&SIZE),
        colour: options.take(&COLOR),
        opacity: options.take(&OPACITY),
        font: options.take(&FONT),
        follow,
        may_be_note: notes::may_be_note(line),
    })
}

fn title_text(field: Field<'_>) -> Result<TitleText, Diagnostic> {
    if !field.is_quoted() {
        return match field.spanned(name) {
            Ok(track) => Ok(TitleText::Track(track)),
            Err(_) => Err(field.expected("a text in double quotes, or the name of a TEXT")),
        };
    }

    let span = field.span();
    let key = WrittenKey {
        time: span.holding(Time::Frame(1.0)),
        value: field.spanned(text_pieces)?,
        ease: None,
    };
    Ok(TitleText::Written(KeysLine { name: span.holding("TITLE".into()), keys: vec![key] }))
}

fn anchor(field: Field<'_>) -> Result<Anchor, Diagnostic> {
    let wanted = field.text.replace("centre", "center");
    match Anchor::NAMED.iter().find(|(name, _)| *name == wanted) {
        Some(&(_, anchor)) => Ok(anchor),
        None => Err(field.unknown("place", &anchor_names())),
    }
}

fn anchor_names() -> Vec<&'static str> {
    Anchor::NAMED.iter().map(|&(name, _)| name).collect()
}

/// Reads a colour by its name or its hex code, or else an expression. A constant hides a colour of
/// the same name.
fn colour(field: Field<'_>) -> Result<Expression, Diagnostic> {
    match field.unquoted().parse() {
        Ok(Colour(parts)) if field.scope.value_of(field.text).is_none() => {
            let term = Term::Constant(Value::from_parts(&parts));
            Ok(Expression { terms: vec![field.span().holding(term)], span: field.span() })
        }
        Err(hint) if field.text.starts_with('#') => Err(field.expected("a colour").help(hint)),
        _ => expression(field),
    }
}
