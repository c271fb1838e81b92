//! kf's messages as an editor shows them, and their hints as quick fixes.

use std::path::{Path, PathBuf};

use serde_json::{Value as Json, json};

use super::protocol::{Cursor, range, uri_of, utf16_length};
use crate::diagnostic::{Excerpt, Message, Severity};
use crate::files::real_path;

fn range_of(excerpt: &Excerpt, bytes: std::ops::Range<usize>) -> Json {
    let column = |at: usize| excerpt.utf16_column + utf16_length(&excerpt.spanned[..at]);
    range(excerpt.line - 1, column(bytes.start)..column(bytes.end))
}

/// The file that a message is about, and its diagnostic. One with no place goes at the top.
pub fn published(message: &Message, root: &Path) -> (PathBuf, Json) {
    let whole = |excerpt: &Excerpt| range_of(excerpt, 0..excerpt.spanned.len());
    let related = |excerpt: &Excerpt| json!({ "location": { "uri": uri_of(excerpt.file.as_ref()), "range": whole(excerpt) }, "message": excerpt.note });
    let (main, help) =
        (message.excerpts.first(), message.help.iter().map(|help| format!("\n{help}")));
    let diagnostic = json!({
        "range": main.map_or(range(0, 0..0), whole),
        "severity": match message.severity {
            Severity::Error => 1,
            Severity::Warning => 2,
            Severity::Note => 3,
        },
        "source": "kf",
        "message": message.title.clone() + &help.collect::<String>(),
        "relatedInformation": message.excerpts.iter().filter(|excerpt| !excerpt.note.is_empty()).map(related).collect::<Vec<_>>(),
    });
    (
        main.map(|main| &main.file)
            .or(message.file.as_ref())
            .map_or(root.to_owned(), |file| real_path(file.as_ref())),
        diagnostic,
    )
}

pub fn quick_fixes(cursor: &Cursor<'_>, params: &Json) -> Json {
    let [first, last] =
        ["start", "end"].map(|end| params["range"][end]["line"].as_u64().unwrap_or(0) as usize + 1);
    let action = |message: &Message| {
        let main = message.excerpts.first().filter(|main| (first..=last).contains(&main.line))?;
        let ((bytes, text), (path, diagnostic)) =
            (message.fix()?, published(message, &cursor.path));
        let changes = json!({ params["textDocument"]["uri"].as_str()?: [{ "range": range_of(main, bytes), "newText": text }] });
        (path == cursor.path).then(|| json!({ "title": format!("Change to {text}"), "kind": "quickfix", "diagnostics": [diagnostic], "edit": { "changes": changes } }))
    };
    cursor.analysis.messages.iter().filter_map(action).collect()
}
