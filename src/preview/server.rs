//! The routes. No part of a request is ever used as a path.

use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use axum::extract::{Path, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::task::spawn_blocking;

use super::Shared;
use super::sound::soundtrack;
use crate::diagnostic::{Diagnostic, Report};
use crate::frames::Frame;

const SCRIPT: &str = "text/javascript; charset=utf-8";

const ASSETS: [(&str, &str, &str); 8] = [
    ("/", "text/html; charset=utf-8", include_str!("page/index.html")),
    ("/style.css", "text/css; charset=utf-8", include_str!("page/style.css")),
    ("/main.js", SCRIPT, include_str!("page/main.js")),
    ("/canvas.js", SCRIPT, include_str!("page/canvas.js")),
    ("/curves.js", SCRIPT, include_str!("page/curves.js")),
    ("/picture.js", SCRIPT, include_str!("page/picture.js")),
    ("/sound.js", SCRIPT, include_str!("page/sound.js")),
    ("/skeleton.js", SCRIPT, include_str!("page/skeleton.js")),
];

const POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'";
const LONGEST_WAIT: Duration = Duration::from_secs(20);

type Context = State<Arc<Shared>>;

/// Serves on a thread of its own, for as long as kf runs.
pub fn spawn(listener: TcpListener, shared: Arc<Shared>) -> Result<()> {
    let mut router = Router::new()
        .route("/state/{seen}", get(state))
        .route("/animation", get(animation))
        .route("/moment/{frame}", get(moment))
        .route("/image/{frame}", get(image))
        .route("/sound", get(sound))
        .route("/playhead/{frame}", post(playhead));
    for (route, kind, text) in ASSETS {
        router =
            router.route(route, get(move || async move { ([(header::CONTENT_TYPE, kind)], text) }));
    }
    let router = router.layer(middleware::from_fn(guard)).with_state(shared);

    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    std::thread::spawn(move || runtime.block_on(axum::serve(listener, router).into_future()));
    Ok(())
}

fn is_loopback(authority: &str) -> bool {
    let with_port = authority.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let host = with_port.map_or(authority, |(host, _)| host);
    ["127.0.0.1", "localhost", "[::1]"].iter().any(|name| host.eq_ignore_ascii_case(name))
}

/// Another site can point its own name at 127.0.0.1, but it cannot make a browser send our Host.
async fn guard(request: Request, next: Next) -> Response {
    let headers = request.headers();
    let text = |name| {
        headers.get(name).map(|value: &header::HeaderValue| value.to_str().unwrap_or_default())
    };
    let is_local = text(header::HOST).is_some_and(is_loopback)
        && text(header::ORIGIN)
            .is_none_or(|origin| origin.strip_prefix("http://").is_some_and(is_loopback));
    if !is_local {
        return (StatusCode::FORBIDDEN, "kf preview answers only at 127.0.0.1 or localhost")
            .into_response();
    }
    let headers = [
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CACHE_CONTROL, "no-store"),
    ];
    (headers, next.run(request).await).into_response()
}

/// Answers as soon as the state differs from the version that the page has seen.
async fn state(State(shared): Context, Path(seen): Path<u64>) -> Json<Value> {
    let mut changes = shared.state.subscribe();
    drop(tokio::time::timeout(LONGEST_WAIT, changes.wait_for(|state| state.version != seen)).await);
    let state = shared.state.borrow();
    let letter = |(image, is_fresh): &(Option<_>, bool)| {
        if *is_fresh {
            'f'
        } else if image.is_some() {
            's'
        } else {
            '-'
        }
    };
    Json(json!({
        "version": state.version,
        "revision": state.revision,
        "messages": state.load_messages.iter().chain(&state.render_messages).chain(&state.sound_messages).collect::<Vec<_>>(),
        "images": state.images.iter().map(letter).collect::<String>(),
        "rendering": state.is_rendering,
    }))
}

async fn animation(State(shared): Context) -> Result<Json<Value>, StatusCode> {
    shared
        .state
        .borrow()
        .shown
        .as_ref()
        .map(|shown| Json(shown.overview.clone()))
        .ok_or(StatusCode::NOT_FOUND)
}

async fn moment(State(shared): Context, Path(frame): Path<u32>) -> Result<Json<Value>, StatusCode> {
    let shown = shared.state.borrow().shown.clone();
    let shown = shown.filter(|shown| (1..=shown.film.timing().frames).contains(&frame));
    shown.map(|shown| Json(shown.moment(Frame(frame)))).ok_or(StatusCode::NOT_FOUND)
}

async fn image(
    State(shared): Context,
    Path(frame): Path<usize>,
) -> Result<impl IntoResponse, StatusCode> {
    let image = shared
        .state
        .borrow()
        .images
        .get(frame.wrapping_sub(1))
        .and_then(|(image, _)| image.clone());
    let png = spawn_blocking(move || image?.png().ok()).await;
    Ok(([(header::CONTENT_TYPE, "image/png")], png.ok().flatten().ok_or(StatusCode::NOT_FOUND)?))
}

async fn sound(State(shared): Context) -> Result<impl IntoResponse, StatusCode> {
    let shown = shared.state.borrow().shown.clone().ok_or(StatusCode::NOT_FOUND)?;
    let wav =
        spawn_blocking(move || soundtrack(&shown.film)).await.map_err(|_| StatusCode::NOT_FOUND)?;
    let explain = |error: &anyhow::Error| {
        let plain = || Diagnostic::from(error).into_warning("there is no sound").into();
        error.downcast_ref::<Report>().cloned().unwrap_or_else(plain).texts(false)
    };
    shared
        .update(|state| state.sound_messages = wav.as_ref().err().map(explain).unwrap_or_default());
    Ok(([(header::CONTENT_TYPE, "audio/wav")], wav.map_err(|_| StatusCode::NOT_FOUND)?))
}

async fn playhead(State(shared): Context, Path(frame): Path<u32>) -> StatusCode {
    shared.playhead.store(frame, Relaxed);
    StatusCode::NO_CONTENT
}
