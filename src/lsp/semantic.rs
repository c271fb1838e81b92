//! Semantic tokens, which colour a name by what it is.

use std::collections::HashMap;

use serde_json::{Value as Json, json};

use super::protocol::{Cursor, lines, utf16_length};
use super::symbols::symbols;
use crate::curve::builtin_eases;
use crate::formula::function_names;
use crate::script::{Keyword, TokenKind, family_of, tokens};

pub const TYPES: [&str; 9] = [
    "keyword",
    "comment",
    "string",
    "number",
    "property",
    "variable",
    "function",
    "enumMember",
    "class",
];

fn type_of_name(keyword: Keyword) -> &'static str {
    match keyword {
        Keyword::Ease => "function",
        Keyword::Mark | Keyword::Const | Keyword::Pose => "enumMember",
        Keyword::Bone | Keyword::Model | Keyword::Motion => "class",
        _ => "variable",
    }
}

pub fn semantic_tokens(cursor: &Cursor<'_>) -> Json {
    let functions = function_names()
        .chain(builtin_eases().iter().flat_map(|entry| entry.name.split('-')))
        .map(|name| (name, "function"));
    let own = cursor.analysis.sketch.iter().flat_map(|sketch| symbols(&sketch.script));
    let own = own.map(|symbol| {
        (
            family_of(&symbol.name.value).map_or(symbol.name.value.as_str(), |(family, _)| family),
            type_of_name(symbol.keyword),
        )
    });
    let types: HashMap<&str, &str> = functions.chain(own).collect();

    // Each place is counted from the one before.
    let (mut data, mut last) = (Vec::new(), (0, 0));
    let text = if cursor.analysis.is_script(&cursor.path) { cursor.text } else { "" };
    for (number, line) in lines(text).enumerate() {
        for token in tokens(line) {
            let text = &line[token.range.clone()];
            let name = match token.kind {
                TokenKind::Keyword(_) => "keyword",
                TokenKind::Note => "comment",
                TokenKind::Text => "string",
                TokenKind::Number => "number",
                TokenKind::Option(_) => "property",
                TokenKind::Word => text
                    .split('.')
                    .next()
                    .and_then(|first| types.get(first))
                    .copied()
                    .unwrap_or_default(),
            };
            let Some(index) = TYPES.iter().position(|known| *known == name) else { continue };
            let column = utf16_length(&line[..token.range.start]);
            data.extend([
                number - last.0,
                if number == last.0 { column - last.1 } else { column },
                utf16_length(text),
                index,
                0,
            ]);
            last = (number, column);
        }
    }
    json!({ "data": data })
}
