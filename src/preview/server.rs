//! The routes. No part of a request is ever used as a path.

use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Result;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde_json::{Value, json};

use super::curves::Selection;
use super::editing::{self, EditRequest, Refusal};
use super::playheads::Playhead;
use super::sound::soundtrack;
use super::view::{self, AnimationView};
use super::{FrameState, Shared, access, lock};
use crate::diagnostic::{Diagnostic, Report};
use crate::frames::Frame;

macro_rules! scripts {
    ($($name:literal),+) => {
        [$((concat!("/", $name, ".js"), "text/javascript; charset=utf-8", include_str!(concat!("page/", $name, ".js")))),+]
    };
}

/// Each route, with its type and its text.
type Asset = (&'static str, &'static str, &'static str);

const PAGE: [Asset; 2] = [
    ("/", "text/html; charset=utf-8", include_str!("page/index.html")),
    ("/style.css", "text/css; charset=utf-8", include_str!("page/style.css")),
];
const SCRIPTS: &[Asset] = &scripts!(
    "canvas", "curves", "eases", "handles", "main", "messages", "picture", "player", "server",
    "skeleton", "sound", "timeline", "window"
);
const LONGEST_WAIT: Duration = Duration::from_secs(20);

type Context = State<Arc<Shared>>;
type Answer<T> = Result<T, StatusCode>;

/// Serves on a thread of its own, for as long as kf runs.
pub fn spawn(listener: TcpListener, shared: Arc<Shared>) -> Result<()> {
    let mut router = Router::new()
        .route("/state/{seen}", get(state))
        .route("/animation", get(animation))
        .route("/eases", get(async || Json(view::eases())))
        .route("/curves", post(curves))
        .route(
            "/moment/{frame}",
            get(async |shared, frame| moment(shared, frame, Json(Selection::default())).await)
                .post(moment),
        )
        .route("/image/{frame}", get(image))
        .route("/sound", get(sound))
        .route("/playhead", post(playhead))
        .route(
            "/playhead/{frame}",
            post(async |shared, Path(frame)| {
                playhead(shared, Json(Playhead { page: String::new(), frame, playing: false }))
                    .await
            }),
        )
        .route("/full/{frame}", post(full))
        .route("/edit", post(edit));
    for &(route, kind, text) in PAGE.iter().chain(SCRIPTS) {
        router =
            router.route(route, get(move || async move { ([(header::CONTENT_TYPE, kind)], text) }));
    }
    let router = router.layer(middleware::from_fn(access::guard)).with_state(shared);

    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    std::thread::spawn(move || runtime.block_on(axum::serve(listener, router).into_future()));
    Ok(())
}

/// Does slow work where it holds up no other request.
async fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Answer<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
}

fn shown(shared: &Shared) -> Answer<Arc<AnimationView>> {
    shared.state.borrow().shown.clone().ok_or(StatusCode::NOT_FOUND)
}

/// Answers as soon as the state differs from the version that the page has seen.
async fn state(State(shared): Context, Path(seen): Path<u64>) -> Json<Value> {
    let mut changes = shared.state.subscribe();
    drop(tokio::time::timeout(LONGEST_WAIT, changes.wait_for(|state| state.version != seen)).await);
    let state = shared.state.borrow();
    let letter = |frame: &FrameState| {
        if frame.is_fresh {
            'f'
        } else if frame.image.is_some() {
            's'
        } else {
            '-'
        }
    };
    let those = |wanted: fn(&FrameState) -> bool| {
        (1u32..)
            .zip(&state.frames)
            .filter(|(_, frame)| wanted(frame))
            .map(|(number, _)| number)
            .collect::<Vec<_>>()
    };
    Json(json!({
        "version": state.version,
        "revision": state.revision,
        "messages": state.load_messages.iter().chain(&state.render_messages).chain(&state.sound_messages).collect::<Vec<_>>(),
        "images": state.frames.iter().map(letter).collect::<String>(),
        "failed": those(|frame| frame.has_failed),
        "full": those(|frame| frame.is_full_quality),
        "rendering": state.is_rendering,
        "writable": shared.options.secret.is_some(),
    }))
}

async fn animation(State(shared): Context) -> Answer<Json<Value>> {
    let shown = shown(&shared)?;
    aside(move || Json(shown.overview().clone())).await
}

async fn curves(State(shared): Context, Json(selection): Json<Selection>) -> Answer<Json<Value>> {
    let shown = shown(&shared)?;
    aside(move || Json(selection.curves(&shown.film.script))).await
}

async fn moment(
    State(shared): Context,
    Path(frame): Path<u32>,
    Json(selection): Json<Selection>,
) -> Answer<Json<Value>> {
    let shown =
        Some(shown(&shared)?).filter(|shown| (1..=shown.film.timing().frames).contains(&frame));
    shown.map(|shown| Json(shown.moment(Frame(frame), &selection))).ok_or(StatusCode::NOT_FOUND)
}

async fn image(State(shared): Context, Path(frame): Path<usize>) -> Answer<impl IntoResponse> {
    let known =
        shared.state.borrow().frames.get(frame.wrapping_sub(1)).cloned().unwrap_or_default();
    let png = aside(move || known.image?.png().ok()).await?;
    shared.has_lost_image.fetch_or(png.is_none() && known.is_fresh, Relaxed);
    Ok(([(header::CONTENT_TYPE, "image/png")], png.ok_or(StatusCode::NOT_FOUND)?))
}

async fn sound(State(shared): Context) -> Answer<impl IntoResponse> {
    let shown = shown(&shared)?;
    let wav = aside(move || soundtrack(&shown.film)).await?;
    let explain = |error: &anyhow::Error| {
        let plain = || Diagnostic::from(error).into_warning("there is no sound").into();
        error.downcast_ref::<Report>().cloned().unwrap_or_else(plain).texts(false)
    };
    shared
        .update(|state| state.sound_messages = wav.as_ref().err().map(explain).unwrap_or_default());
    Ok(([(header::CONTENT_TYPE, "audio/wav")], wav.map_err(|_| StatusCode::NOT_FOUND)?))
}

async fn playhead(State(shared): Context, Json(playhead): Json<Playhead>) -> StatusCode {
    lock(&shared.playheads).set(playhead);
    StatusCode::NO_CONTENT
}

async fn full(State(shared): Context, Path(frame): Path<u32>) -> StatusCode {
    *lock(&shared.wanted_in_full) = Some(Frame(frame));
    StatusCode::NO_CONTENT
}

async fn edit(
    State(shared): Context,
    headers: HeaderMap,
    Json(request): Json<EditRequest>,
) -> Answer<(StatusCode, Json<Value>)> {
    let refusal = |status: StatusCode, reason: &str| (status, Json(json!({ "refused": reason })));
    if let Err(reason) = access::check_writer(&headers, shared.options.secret.as_deref()) {
        return Ok(refusal(StatusCode::FORBIDDEN, reason));
    }
    Ok(match aside(move || editing::apply(&request, &shared)).await? {
        Ok(answer) => (StatusCode::OK, Json(answer)),
        Err(Refusal::Conflict) => {
            refusal(StatusCode::CONFLICT, "the script has been changed elsewhere")
        }
        Err(Refusal::Other(reason)) => refusal(StatusCode::UNPROCESSABLE_ENTITY, &reason),
    })
}
