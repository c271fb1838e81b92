//! A language server for scripts, with the compiler of the command line.
//!
//! A keystroke is answered from the script alone. Once the typing pauses, another thread makes all
//! the checks of `kf check`, which need the scenes.

mod analysis;
mod completion;
mod diagnostics;
mod hover;
mod navigation;
mod protocol;
mod semantic;
mod symbols;
mod workspace;

use std::time::Duration;

use anyhow::Result;
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde_json::{Value as Json, json};

use protocol::{Cursor, path_of};
use workspace::Workspace;

const TICK: Duration = Duration::from_millis(20);

fn capabilities() -> Json {
    json!({
        "textDocumentSync": { "openClose": true, "change": 1, "save": true },
        "completionProvider": { "triggerCharacters": [":", "=", "."] },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentSymbolProvider": true,
        "codeActionProvider": { "codeActionKinds": ["quickfix"] },
        "semanticTokensProvider": { "legend": { "tokenTypes": semantic::TYPES, "tokenModifiers": [] }, "full": true },
    })
}

/// Serves on standard input and output, until the editor says to stop.
pub fn run() -> Result<()> {
    let (connection, threads) = Connection::stdio();
    connection.initialize(capabilities())?;
    let mut workspace = Workspace::default();
    loop {
        match connection.receiver.recv_timeout(TICK) {
            Ok(Message::Request(request)) if connection.handle_shutdown(&request)? => break,
            Ok(Message::Request(request)) => {
                connection.sender.send(answer(request, &mut workspace).into())?
            }
            Ok(Message::Notification(notification)) => {
                take_note(&notification, &mut workspace).unwrap_or_default()
            }
            Err(error) if error.is_disconnected() => break,
            Ok(Message::Response(_)) | Err(_) => {}
        }
        // Of several keystrokes that are waiting, only the last is worth compiling.
        if connection.receiver.is_empty() {
            for published in workspace.news() {
                connection.sender.send(
                    Notification::new("textDocument/publishDiagnostics".into(), published).into(),
                )?;
            }
        }
    }
    drop(connection);
    Ok(threads.join()?)
}

/// `None` if it is malformed, or about something other than a file.
fn take_note(
    Notification { method, params }: &Notification,
    workspace: &mut Workspace,
) -> Option<()> {
    let uri = params["textDocument"]["uri"].as_str()?;
    match method.strip_prefix("textDocument/")? {
        "didOpen" => workspace.set_text(uri, params["textDocument"]["text"].as_str()?, true),
        "didChange" => workspace.set_text(
            uri,
            params["contentChanges"].as_array()?.last()?["text"].as_str()?,
            false,
        ),
        "didSave" => workspace.check_again(),
        "didClose" => workspace.close(uri),
        _ => {}
    }
    Some(())
}

fn answer(Request { id, method, params }: Request, workspace: &mut Workspace) -> Response {
    let handler: fn(&Cursor<'_>, &Json) -> Json =
        match method.strip_prefix("textDocument/").unwrap_or_default() {
            "completion" => |cursor, _| completion::complete(cursor),
            "hover" => |cursor, _| hover::hover(cursor),
            "definition" => |cursor, _| navigation::definition(cursor),
            "references" => |cursor, params| {
                navigation::references(cursor, params["context"]["includeDeclaration"] != false)
            },
            "documentSymbol" => |cursor, _| navigation::outline(cursor),
            "semanticTokens/full" => |cursor, _| semantic::semantic_tokens(cursor),
            "codeAction" => |cursor, params| diagnostics::quick_fixes(cursor, params),
            _ => {
                return Response::new_err(
                    id,
                    ErrorCode::MethodNotFound as i32,
                    format!("kf does not offer {method}"),
                );
            }
        };
    let cursor = params["textDocument"]["uri"]
        .as_str()
        .and_then(path_of)
        .and_then(|path| workspace.cursor(&path, &params["position"]));
    Response::new_ok(id, cursor.map_or(Json::Null, |cursor| handler(&cursor, &params)))
}
