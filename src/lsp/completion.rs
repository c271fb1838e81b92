//! What may be typed next. The editor narrows the list to what has been typed so far.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::protocol::Cursor;
use super::symbols::symbols;
use crate::curve::builtin_eases;
use crate::formula::function_names;
use crate::picture::Anchor;
use crate::project::Sketch;
use crate::rig::Channel;
use crate::script::{Keyword, TokenKind, quoted_if_needed, tokens};
use crate::timeline::BONE_TOKENS;

/// The protocol's kinds of item.
const FUNCTION: u8 = 3;
const FIELD: u8 = 5;
const VARIABLE: u8 = 6;
const PROPERTY: u8 = 10;
const VALUE: u8 = 12;
const KEYWORD: u8 = 14;

/// Each label, with its kind and a few words on it.
#[derive(Default)]
struct Items(BTreeMap<String, (u8, String)>);

impl Items {
    fn add(&mut self, labels: impl IntoIterator<Item: ToString>, kind: u8, detail: &str) {
        labels.into_iter().for_each(|label| {
            _ = self.0.entry(label.to_string()).or_insert_with(|| (kind, detail.to_owned()))
        });
    }

    fn add_names(&mut self, sketch: &Sketch, wanted: impl Fn(Keyword) -> bool) {
        symbols(&sketch.script).filter(|symbol| wanted(symbol.keyword)).for_each(|symbol| {
            self.add([&symbol.name.value], symbol.kinds().1, symbol.keyword.name())
        });
    }

    fn add_bones(&mut self, sketch: &Sketch) {
        self.add(sketch.graph.bone_names(), FIELD, "bone");
    }

    /// What may follow `owner` and a dot.
    fn add_members(&mut self, sketch: &Sketch, owner: &str) {
        let inside =
            |name: &'_ str| name.strip_prefix(owner).is_some_and(|rest| rest.starts_with('.'));
        self.add(sketch.graph.bone_names().filter(|name| inside(name)), FIELD, "joint");
        let suffixes = BONE_TOKENS.into_iter().chain(Channel::ALL.map(Channel::name)).chain([
            "model",
            "x",
            "y",
            "z",
            "direction",
            "length",
            "distance",
        ]);
        let dotted = suffixes.map(|suffix| format!("{owner}.{suffix}"));
        self.add(
            dotted.filter(|name| matches!(sketch.graph.token(name), Some(Ok(_)))),
            PROPERTY,
            "",
        );
    }
}

fn clips_of(sketch: &Sketch, figure: &str) -> Vec<String> {
    let costumes = sketch
        .graph
        .models
        .iter()
        .filter(|costume| sketch.graph.bones[costume.carrier].bone.name == figure);
    costumes
        .flat_map(|costume| &costume.model.animations)
        .map(|animation| quoted_if_needed(&animation.name))
        .collect()
}

/// `fields` are those before the one being typed, and `field` is that one up to its last word.
fn in_statement(
    items: &mut Items,
    cursor: &Cursor<'_>,
    sketch: &Sketch,
    keyword: Keyword,
    fields: &[&str],
    field: &str,
) {
    use Keyword::*;
    let declared = || cursor.analysis.declared.iter().map(|(name, _)| name);
    let has_name = !matches!(keyword, Camera | Blur);
    match (keyword, fields, field.split_once('=').map(|(option, _)| option.trim())) {
        (Source | Include | Template | Shot | Audio | Fps | FileNumber, [], _) => {}
        (Move, [], _) => items.add(declared(), VARIABLE, "in the scene"),
        (Ik | Aim | Attach, [], _) | (_, _, Some("parent" | "bone")) | (Attach, _, Some("to")) => {
            items.add_bones(sketch)
        }
        (Play | Retarget, [], _) => {
            items.add_names(sketch, |own| matches!(own, Model | Motion | Bone))
        }
        (Keys | AnimationPoint | Expr | Path | Const | Data | Text | Loop | Title, [], _)
            if field.is_empty() =>
        {
            items.add_names(sketch, |own| !matches!(own, Mark | Ease | Pose));
            items.add(declared(), VARIABLE, "in the scene");
        }
        (_, [], None) if has_name && field.is_empty() => {}
        (Play, [figure], None) => items.add(clips_of(sketch, figure), VALUE, "clip"),
        (Play, [figure, ..], Some("only")) => items.add(
            sketch
                .graph
                .bone_names()
                .filter_map(|name| name.strip_prefix(figure)?.strip_prefix('.')),
            FIELD,
            "joint",
        ),
        (Loop, [_], None) => items.add(["repeat", "pingpong", "offset"], VALUE, ""),
        (Title, _, Some("at")) => items.add(Anchor::NAMED.map(|(name, _)| name), VALUE, ""),
        (PoseKeys, _, Some(_)) => items.add_names(sketch, |own| own == Pose),
        (Pose | Retarget, _, None) => items.add_bones(sketch),
        (_, _, None) if field.is_empty() && !keyword.info().option_names().is_empty() => {
            items.add(keyword.info().option_names(), PROPERTY, "option")
        }
        (Keys | AnimationPoint | Path | PoseKeys | Text, _, None) => {
            builtin_eases()
                .iter()
                .filter(|_| keyword != Text)
                .for_each(|entry| items.add([&entry.name], FUNCTION, &entry.summary));
            items.add_names(sketch, |own| matches!(own, Mark | Const | Ease));
            items.add(["end"], VALUE, "the last frame");
        }
        _ => {
            items.add_names(sketch, |own| !matches!(own, Ease | Pose | PoseKeys));
            items.add(function_names(), FUNCTION, "function");
            items.add(["time", "frame", "frames", "clock", "fps", "end", "pi"], VALUE, "built in");
        }
    }
}

pub fn complete(cursor: &Cursor<'_>) -> Json {
    let (before, mut items) = (&cursor.line[..cursor.column], Items::default());
    let Some(sketch) = cursor.analysis.sketch.as_ref() else { return Json::Null };
    let tokens = tokens(before);
    let keyword = tokens.iter().rev().find_map(|token| {
        if let TokenKind::Keyword(keyword) = token.kind {
            Some((keyword, token.range.end))
        } else {
            None
        }
    });
    let mut fields: Vec<&str> = keyword.map_or(Vec::new(), |(_, end)| {
        before[end..].split(':').skip(1).map(str::trim_start).collect()
    });

    // A dash is part of an ease or an option, and otherwise a minus.
    let last = fields.pop();
    let is_bare = last
        .is_some_and(|field| field.chars().all(|c| c.is_ascii_lowercase() || c == '-'))
        && keyword.is_some_and(|(keyword, _)| keyword != Keyword::Expr);
    let start = before
        .trim_end_matches(|c: char| {
            c.is_alphanumeric() || "_.".contains(c) || (is_bare && c == '-')
        })
        .len();
    let word = &before[start..];
    let is_in_words = keyword.is_some()
        && tokens.last().is_some_and(|token| {
            matches!(token.kind, TokenKind::Note | TokenKind::Text)
                && before[token.range.end..].trim().is_empty()
        })
        && !before.ends_with('{');
    match (keyword, last, word.rsplit_once('.')) {
        _ if is_in_words => {}
        (Some(_), Some(_), Some((owner, _))) => items.add_members(sketch, owner),
        (Some((keyword, _)), Some(field), None) if keyword != Keyword::For => in_statement(
            &mut items,
            cursor,
            sketch,
            keyword,
            &fields,
            &field[..field.len().saturating_sub(word.len())],
        ),
        _ if before[..start].trim().is_empty() || keyword.is_some() => Keyword::ALL
            .iter()
            .for_each(|keyword| items.add([keyword.name()], KEYWORD, keyword.info().summary)),
        _ => {}
    }
    // Editors replace a plain word by themselves, and ranges would be most of a long list.
    let range = word.contains(['.', '-']).then(|| cursor.range(&(start..cursor.column)));
    let item = |(label, (kind, detail)): (String, (u8, String))| {
        let mut item = json!({ "label": label, "kind": kind, "detail": detail });
        if let Some(range) = &range {
            item["textEdit"] = json!({ "range": range, "newText": label });
        }
        item
    };
    items.0.into_iter().map(item).collect()
}
