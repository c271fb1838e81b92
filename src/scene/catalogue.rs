//! What a script can take hold of in a scene, with a line for each that does so.

use std::collections::HashSet;
use std::sync::Arc;
use std::{iter, mem};

use super::bind::SceneFiles;
use crate::diagnostic::line_starts;
use crate::files::name_of;
use crate::pov::{
    Cursor, Declaration, DeclarationKind, Lexer, Nesting, Token, declarations, is_colour_word,
    is_object,
};
use crate::script::{parse_value, quoted_if_needed};
use crate::source::Source;
use crate::survey::Finder;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Group {
    Camera,
    Value,
    Object,
    Light,
}

#[derive(Debug)]
pub struct Entry {
    pub group: Group,
    /// The file, as a script would name it, and the line.
    pub file: String,
    pub line: usize,
    /// Its name, or the kind of thing that it is.
    pub label: String,
    pub statement: String,
}

/// The cameras, the declared values, the objects and the lights of the user's own files.
pub fn catalogue(main: Arc<Source>, finder: Arc<Finder>) -> Vec<Entry> {
    let files = SceneFiles::new(main, finder);
    let folder = &files.finder.options.library.working_folder;
    let mut entries = Vec::new();
    for source in files.users_own() {
        let relative = source.path.strip_prefix(folder).ok().filter(|path| path.is_relative());
        let file = relative.map_or(name_of(&source.path).into(), |path| path.display().to_string());
        let starts: Vec<usize> = line_starts(source.bytes()).collect();
        let line_of =
            |token: &Token<'_>| starts.partition_point(|&start| start <= token.span.start);
        let mut add = |group: Group, token: &Token<'_>, statement: String| {
            entries.push(Entry {
                group,
                file: file.clone(),
                line: line_of(token),
                label: token.word().to_owned(),
                statement,
            });
        };

        let mut seen = HashSet::new();
        for found in declarations(Lexer::new(&source))
            .iter()
            .filter(|found| !found.in_macro && seen.insert(found.name.bytes))
        {
            let name = found.name.word();
            if files.may_be_object(found) {
                let group = if found.kind() == DeclarationKind::Light {
                    Group::Light
                } else {
                    Group::Object
                };
                add(group, &found.name, format!("MOVE:{name}:{}", suggestion(group)));
            } else if let Some(value) = plain_value(found) {
                add(Group::Value, &found.name, format!("KEYS:{name}:1={value}:end={value}"));
            }
        }
        let prefix =
            if source.id == files.main.id { String::new() } else { quoted_if_needed(&file) };
        let mut last_line = 0;
        for token in statements(&source) {
            let group = match token.word() {
                "camera" => Group::Camera,
                "light_source" => Group::Light,
                _ => Group::Object,
            };
            if group == Group::Camera {
                add(group, &token, "CAMERA:orbit=360 * time / 6".into());
            // Only the first object on a line can be named by it.
            } else if mem::replace(&mut last_line, line_of(&token)) != last_line {
                add(group, &token, format!("MOVE:{prefix}@{last_line}:{}", suggestion(group)));
            }
        }
    }
    entries.sort_by_key(|entry| entry.group);
    entries
}

fn suggestion(group: Group) -> &'static str {
    if group == Group::Light { "translate=x * time" } else { "rotate=y * 60 * time" }
}

/// A declaration's value as a script would write it, if it is made of plain numbers.
fn plain_value(declaration: &Declaration<'_>) -> Option<String> {
    let mut cursor = declaration.value.clone();
    let mut parts: Vec<(&str, String)> = Vec::new();
    loop {
        let word = iter::from_fn(|| cursor.next_if(|token| is_colour_word(token.word()))).last();
        if word.is_none() && !parts.is_empty() {
            break;
        }
        let start = cursor.clone();
        cursor.skip_expression()?;
        let text = start
            .take_while(|token| token.span.end <= cursor.end)
            .map(|token| String::from_utf8_lossy(token.bytes));
        parts.push((word.map_or("", |word| word.word()), text.collect()));
    }
    let part =
        |name: &str| parts.iter().find(|(word, _)| *word == name).map(|(_, text)| text.as_str());
    let value = match part("red").or(part("green")).or(part("blue")) {
        Some(_) => {
            let count = if part("transmit").is_some() {
                5
            } else {
                3 + usize::from(part("filter").is_some())
            };
            format!(
                "<{}>",
                ["red", "green", "blue", "filter", "transmit"]
                    .map(|name| part(name).unwrap_or("0"))[..count]
                    .join(",")
            )
        }
        None => parts.first().filter(|_| parts.len() == 1)?.1.clone(),
    };
    // What the scene computes, a script can still drive, from a value of the user's own.
    Some(if parse_value(&value).is_ok() {
        value
    } else {
        if value.contains('<') { "<0,0,0>" } else { "0" }.into()
    })
}

/// The first token of each camera, and of each object that stands by itself outside macros, with its lights.
fn statements(source: &Source) -> Vec<Token<'_>> {
    let (mut cursor, mut nesting, mut found) =
        (Cursor::new(Lexer::new(source)), Nesting::default(), Vec::new());
    let mut previous: Option<Token<'_>> = None;
    while let Some(token) = cursor.next() {
        let follows = |symbols: &[u8]| previous.is_some_and(|previous| previous.is_any(symbols));
        if follows(b"#") {
            nesting.step(token.word(), token.span.start);
        }
        let is_statement = is_object(token.word()) && !follows(b"=(,") && !nesting.in_macro();
        let inside = cursor.clone();
        if (token.word() == "camera" || is_object(token.word()))
            && cursor.skip_brackets(crate::pov::Bracket::Curly).is_some()
        {
            found.extend((is_statement || token.word() == "camera").then_some(token));
            let parts = inside.take_while(|part| part.span.end < cursor.end);
            found.extend(parts.filter(|part| is_statement && part.word() == "light_source"));
        }
        previous = Some(token);
    }
    found
}
