//! The connection to the editor: the protocol's life cycle, and which code answers each message.
//!
//! A message's parameters are read member by member, so that one that lacks a member which kf does
//! not need, such as a document's version, is still understood.

use std::time::Duration;

use anyhow::{Result, bail};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, RequestId, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Exit, Notification as _, PublishDiagnostics,
};
use lsp_types::request::{
    CodeActionRequest, Completion, DocumentSymbolRequest, GotoDefinition, HoverRequest, References,
    RegisterCapability, Request as _, SemanticTokensFullRequest,
};
use lsp_types::{
    CodeActionKind, CodeActionOptions, CompletionOptions, DidChangeWatchedFilesRegistrationOptions,
    FileSystemWatcher, GlobPattern, OneOf, Registration, RegistrationParams,
    SemanticTokensFullOptions, SemanticTokensLegend, SemanticTokensOptions, ServerCapabilities,
    TextDocumentSyncKind, TextDocumentSyncOptions,
};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::cursor::{AnalysedDocument, DocumentCursor};
use super::workspace::Workspace;
use super::{completion, diagnostics, hover, navigation, semantic};

/// How long to wait for a message before looking for work that has become due.
const TICK: Duration = Duration::from_millis(20);

/// Serves on standard input and output, until the editor says to stop.
pub fn run() -> Result<()> {
    let (connection, threads) = Connection::stdio();
    let params = connection.initialize(json!(capabilities()))?;
    if params["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true {
        connection.sender.send(watch_request().into())?;
    }

    serve(&connection)?;
    // The thread that writes to the editor ends once the connection is gone.
    drop(connection);
    Ok(threads.join()?)
}

fn serve(connection: &Connection) -> Result<()> {
    let mut workspace = Workspace::default();
    loop {
        match connection.receiver.recv_timeout(TICK) {
            Ok(Message::Request(request)) => {
                if connection.handle_shutdown(&request)? {
                    return Ok(());
                }
                connection.sender.send(answer(request, &mut workspace).into())?;
            }
            // The protocol asks for exit code 1 here.
            Ok(Message::Notification(notification)) if notification.method == Exit::METHOD => {
                bail!("the editor sent `exit` with no `shutdown` before it");
            }
            Ok(Message::Notification(notification)) => apply(&notification, &mut workspace),
            Err(error) if error.is_disconnected() => return Ok(()),
            Ok(Message::Response(_)) | Err(_) => {}
        }

        // Of several keystrokes that are waiting, only the last is worth compiling.
        if connection.receiver.is_empty() {
            for params in workspace.update() {
                let notification = Notification::new(PublishDiagnostics::METHOD.into(), params);
                connection.sender.send(notification.into())?;
            }
        }
    }
}

fn capabilities() -> ServerCapabilities {
    let sync = TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(TextDocumentSyncKind::FULL),
        save: Some(true.into()),
        ..Default::default()
    };
    let completion = CompletionOptions {
        trigger_characters: Some(vec![":".into(), "=".into(), ".".into()]),
        ..Default::default()
    };
    let code_actions = CodeActionOptions {
        code_action_kinds: Some(vec![CodeActionKind::QUICKFIX]),
        ..Default::default()
    };
    let semantic_tokens = SemanticTokensOptions {
        legend: SemanticTokensLegend {
            token_types: semantic::LEGEND.to_vec(),
            token_modifiers: Vec::new(),
        },
        full: Some(SemanticTokensFullOptions::Bool(true)),
        ..Default::default()
    };
    ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(completion),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(code_actions.into()),
        semantic_tokens_provider: Some(semantic_tokens.into()),
        ..Default::default()
    }
}

/// Asks the editor to report changes on disk. A scene may read a file of any name, so all are watched.
fn watch_request() -> Request {
    let watcher =
        FileSystemWatcher { glob_pattern: GlobPattern::String("**/*".into()), kind: None };
    let options = DidChangeWatchedFilesRegistrationOptions { watchers: vec![watcher] };
    let registration = Registration {
        id: "files".into(),
        method: DidChangeWatchedFiles::METHOD.into(),
        register_options: Some(json!(options)),
    };
    let params = RegistrationParams { registrations: vec![registration] };
    Request::new(RequestId::from("watch".to_owned()), RegisterCapability::METHOD.into(), params)
}

/// Acts on a notification. One that is malformed, or of no concern to kf, is passed over.
fn apply(Notification { method, params }: &Notification, workspace: &mut Workspace) {
    let document = &params["textDocument"];
    let uri = document["uri"].as_str().unwrap_or_default();
    match method.as_str() {
        DidOpenTextDocument::METHOD => {
            if let Some(text) = document["text"].as_str() {
                workspace.open(uri, text);
            }
        }
        DidChangeTextDocument::METHOD => {
            // Each change holds the whole text, so only the last matters.
            if let Some(change) = items_of(&params["contentChanges"]).last()
                && let Some(text) = change["text"].as_str()
            {
                workspace.change(uri, text);
            }
        }
        DidSaveTextDocument::METHOD => workspace.reload(),
        DidCloseTextDocument::METHOD => workspace.close(uri),
        DidChangeWatchedFiles::METHOD => {
            for change in items_of(&params["changes"]) {
                workspace.note_disk_change(change["uri"].as_str().unwrap_or_default());
            }
        }
        _ => {}
    }
}

fn items_of(array: &Json) -> &[Json] {
    array.as_array().map_or(&[], Vec::as_slice)
}

/// Computes the result of a request about a document, from the request's parameters.
type Handler = fn(AnalysedDocument<'_>, &Json) -> Json;

fn answer(Request { id, method, params }: Request, workspace: &mut Workspace) -> Response {
    let Some(handler) = handler_for(&method) else {
        let message = format!("kf does not offer {method}");
        return Response::new_err(id, ErrorCode::MethodNotFound as i32, message);
    };
    let uri = params["textDocument"]["uri"].as_str().unwrap_or_default();
    let result = workspace.document(uri).map(|document| handler(document, &params));
    Response::new_ok(id, result)
}

fn handler_for(method: &str) -> Option<Handler> {
    Some(match method {
        Completion::METHOD => {
            |document, params| json!(completion::complete(&cursor(document, params)))
        }
        HoverRequest::METHOD => |document, params| json!(hover::hover(&cursor(document, params))),
        GotoDefinition::METHOD => {
            |document, params| json!(navigation::definition(&cursor(document, params)))
        }
        References::METHOD => references,
        DocumentSymbolRequest::METHOD => |document, _| json!(navigation::outline(document)),
        SemanticTokensFullRequest::METHOD => {
            |document, _| json!(semantic::semantic_tokens(document))
        }
        CodeActionRequest::METHOD => |document, params| {
            json!(diagnostics::quick_fixes(document, or_default(&params["range"])))
        },
        _ => return None,
    })
}

fn references(document: AnalysedDocument<'_>, params: &Json) -> Json {
    let cursor = cursor(document, params);
    if params["context"]["includeDeclaration"] == false {
        json!(navigation::uses(&cursor))
    } else {
        json!(navigation::mentions(&cursor))
    }
}

fn cursor<'a>(document: AnalysedDocument<'a>, params: &Json) -> DocumentCursor<'a> {
    DocumentCursor::new(document, or_default(&params["position"]))
}

/// Reads one of the protocol's types, or gives its default if it is absent or malformed.
fn or_default<'a, T: Deserialize<'a> + Default>(member: &'a Json) -> T {
    T::deserialize(member).unwrap_or_default()
}
