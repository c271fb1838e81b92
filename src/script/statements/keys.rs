//! KEYS, POSEKEYS and TEXT, which give a value, a pose or a text at each of some times.

use crate::diagnostic::Diagnostic;
use crate::math::Value;
use crate::script::spec::{
    Defines, FieldInfo, FieldLayout, Line, NameKind, NoteRule, StatementInfo, StatementSpec,
    ValueKind,
};
use crate::script::syntax::lexer::leading_word;
use crate::script::syntax::{self, EaseCall, Field, Name, TextPiece, Time};
use crate::source::Spanned;

pub const KEYS: StatementSpec<KeysLine<Value>> = StatementSpec {
    info: StatementInfo {
        keyword: "KEYS",
        summary: "A smooth curve through keys. An ease between two keys shapes that stretch.",
        example: "KEYS:Name:1=0:12=5",
        layout: FieldLayout::DottedName,
        fields: &[
            FieldInfo::new("name", ValueKind::Track, "The track's name. Lines of one name join."),
            FieldInfo::new("key", ValueKind::CurvePart, "A `time=value`, or an ease.")
                .paired_with(ValueKind::Expression)
                .repeated(),
        ],
        notes: NoteRule::ORIGINAL,
        synonyms: &["KEYFRAME", "KEYFRAMES"],
        ..StatementInfo::DEFAULT
    },
    parse: |line| parse_keys(line, syntax::value),
    defines: Some(Defines { kind: NameKind::Track, name: |line| &line.name }),
};

pub const POSE_KEYS: StatementSpec<KeysLine<String>> = StatementSpec {
    info: StatementInfo {
        keyword: "POSEKEYS",
        summary: "Moves between poses.",
        example: "POSEKEYS:Name:1=stand:12=crouch",
        fields: &[
            FieldInfo::new(
                "name",
                ValueKind::NewName,
                "A name, by which LOOP can repeat the keys.",
            ),
            FieldInfo::new("key", ValueKind::CurvePart, "A `time=pose`, or an ease.")
                .paired_with(ValueKind::Pose)
                .repeated(),
        ],
        notes: NoteRule::ORIGINAL,
        ..StatementInfo::DEFAULT
    },
    parse: |line| parse_keys(line, syntax::name),
    defines: Some(Defines { kind: NameKind::PoseKeys, name: |line| &line.name }),
};

pub const TEXT: StatementSpec<KeysLine<Vec<TextPiece>>> = StatementSpec {
    info: StatementInfo {
        keyword: "TEXT",
        summary: "A text that changes at its keys, with values in braces.",
        example: "TEXT:Name:1=\"Launch\":2s=\"Height {Height:.2} m\"",
        fields: &[
            FieldInfo::new("name", ValueKind::Track, "The track's name. Lines of one name join."),
            FieldInfo::new(
                "key",
                ValueKind::Time,
                "A `time=\"text\"`, which holds until the next.",
            )
            .paired_with(ValueKind::Text)
            .repeated(),
        ],
        ..StatementInfo::DEFAULT
    },
    parse: parse_text,
    defines: Some(Defines { kind: NameKind::Track, name: |line| &line.name }),
};

/// A line of keys, each of which holds a `T`.
#[derive(Debug)]
pub struct KeysLine<T> {
    pub name: Name,
    pub keys: Vec<WrittenKey<T>>,
}

/// One `time=value`.
#[derive(Debug)]
pub struct WrittenKey<T> {
    pub time: Spanned<Time>,
    pub value: Spanned<T>,
    /// The ease that shapes the stretch which starts at this key.
    pub ease: Option<Spanned<EaseCall>>,
}

fn parse_keys<T>(
    line: &Line<'_>,
    parse_value: impl Fn(Field<'_>) -> Result<T, Diagnostic>,
) -> Result<KeysLine<T>, Diagnostic> {
    let (name, fields) = line.name_and_fields()?;
    let mut keys: Vec<WrittenKey<T>> = Vec::new();
    for field in fields {
        if let Some((time, value)) = field.split_once("=") {
            keys.push(WrittenKey {
                time: time.spanned(syntax::time)?,
                value: value.spanned(&parse_value)?,
                ease: None,
            });
        } else if let Some(key) = keys.last_mut()
            && key.ease.is_none()
            && may_be_ease(field)
        {
            key.ease = Some(field.spanned(syntax::ease)?);
        } else {
            let rule = "a key is `time=value`, and one ease may stand between two keys";
            return Err(field.expected("a key").help(rule));
        }
    }

    if keys.is_empty() {
        return Err(line.shape_error(format!("{} needs at least one key", line.keyword())));
    }
    Ok(KeysLine { name, keys })
}

/// Whether a field with no `=` is likelier to be an ease than a time that lacks its value.
fn may_be_ease(field: Field<'_>) -> bool {
    field.text != "end" && leading_word(field.text).is_some()
}

fn parse_text(line: &Line<'_>) -> Result<KeysLine<Vec<TextPiece>>, Diagnostic> {
    let text = parse_keys(line, syntax::text_pieces)?;
    if let Some(ease) = text.keys.iter().find_map(|key| key.ease.as_ref()) {
        let error = Diagnostic::error("a text holds until the next, so it takes no ease");
        return Err(error.at(ease.span));
    }
    Ok(text)
}
