//! The preview's routes. No part of a request is ever used as a path.

use std::net::TcpListener;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde_json::Value;

use super::assets::{ASSETS, PAGE_VERSION};
use super::history::EditError;
use super::playheads::Playhead;
use super::protocol::{
    self, Challenge, Curves, EditAnswer, EditRequest, Guides, Moment, Overview, PickRequest,
    Picked, PictureName, TrackSelection, ViewRequest,
};
use super::sound::soundtrack;
use super::space::{self, ShownScene};
use super::state::{FrameState, PreviewSession, lock};
use super::view::{self, AnimationView};
use super::{access, editing, selection};
use crate::diagnostic::{Diagnostic, Report};
use crate::frames::Frame;

/// A request for the state is answered after this long, even if nothing has changed.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

type SharedState = State<Arc<PreviewSession>>;
type HttpResult<T> = Result<T, StatusCode>;

/// Serves on a thread of its own, for as long as kf runs.
pub fn spawn(listener: TcpListener, session: Arc<PreviewSession>) -> Result<()> {
    let router = router(session);
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    thread::spawn(move || runtime.block_on(axum::serve(listener, router).into_future()));
    Ok(())
}

fn router(session: Arc<PreviewSession>) -> Router {
    let mut router = Router::new()
        .route("/state/{seen}", get(state))
        .route("/animation", get(animation))
        .route("/overview", get(overview))
        .route("/eases", get(eases))
        .route("/curves", post(curves))
        .route("/moment/{frame}", get(moment_of_all_tracks).post(moment))
        .route("/image/{frame}", get(image))
        .route("/sound", get(sound))
        .route("/playhead", post(set_playhead))
        .route("/playhead/{frame}", post(rest_on_frame))
        .route("/full/{frame}", post(ask_for_full_quality))
        .route("/edit", post(edit))
        .route("/proof", post(proof))
        .route("/guides", post(guides))
        .route("/pick", post(pick))
        .route("/view", post(draft_of_view));
    for asset in ASSETS {
        let response = ([(header::CONTENT_TYPE, asset.content_type)], asset.text);
        router = router.route(asset.route, get(response));
    }
    router.layer(middleware::from_fn(access::guard)).with_state(session)
}

/// Does slow work on another thread, where it holds up no other request.
async fn run_blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> HttpResult<T> {
    tokio::task::spawn_blocking(work).await.map_err(|_| StatusCode::INTERNAL_SERVER_ERROR)
}

fn shown_animation(session: &PreviewSession) -> HttpResult<Arc<AnimationView>> {
    session.state.borrow().shown.clone().ok_or(StatusCode::NOT_FOUND)
}

/// Answers as soon as the state differs from the version that the page has seen.
async fn state(State(session): SharedState, Path(seen): Path<u64>) -> Json<protocol::State> {
    let mut changes = session.state.subscribe();
    let change = changes.wait_for(|state| state.version != seen);
    // The answer is the same whether the state changed or the time ran out.
    drop(tokio::time::timeout(LONGEST_WAIT, change).await);

    let state = session.state.borrow();
    let messages = [&state.load_messages[..], &state.render_messages, &state.sound_messages];
    Json(protocol::State {
        run: session.run.clone(),
        page: PAGE_VERSION.clone(),
        version: state.version,
        revision: state.revision,
        writes: state.writes,
        messages: messages.concat(),
        images: state.frames.iter().map(image_letter).collect(),
        failed: frame_numbers(&state.frames, |frame| frame.has_failed),
        full: frame_numbers(&state.frames, |frame| frame.is_full_quality),
        awaited_in_full: state.awaited_in_full.map(|frame| frame.0),
        can_render: state.can_render,
        rendering: state.is_rendering,
        writable: session.options.secret.is_some(),
    })
}

/// Tells the page whether a frame's image is fresh, stale or missing.
fn image_letter(frame: &FrameState) -> char {
    if frame.is_fresh {
        'f'
    } else if frame.image.is_some() {
        's'
    } else {
        '-'
    }
}

fn frame_numbers(frames: &[FrameState], is_wanted: fn(&FrameState) -> bool) -> Vec<u32> {
    (1..).zip(frames).filter(|(_, frame)| is_wanted(frame)).map(|(number, _)| number).collect()
}

async fn overview(State(session): SharedState) -> HttpResult<Json<Overview>> {
    let shown = shown_animation(&session)?;
    run_blocking(move || Json(shown.overview().clone())).await
}

async fn animation(State(session): SharedState) -> HttpResult<Json<Value>> {
    let shown = shown_animation(&session)?;
    run_blocking(move || Json(shown.overview_with_curves())).await
}

async fn eases() -> Json<Value> {
    Json(view::eases())
}

async fn curves(
    State(session): SharedState,
    Json(tracks): Json<TrackSelection>,
) -> HttpResult<Json<Curves>> {
    let shown = shown_animation(&session)?;
    run_blocking(move || Json(selection::curves(&tracks, &shown.scripts))).await
}

async fn moment(
    State(session): SharedState,
    Path(frame): Path<u32>,
    Json(selection): Json<TrackSelection>,
) -> HttpResult<Json<Moment>> {
    let shown = shown_animation(&session)?;
    if !(1..=shown.film.timing().frames).contains(&frame) {
        return Err(StatusCode::NOT_FOUND);
    }
    Ok(Json(shown.moment(Frame(frame), &selection)))
}

async fn moment_of_all_tracks(session: SharedState, frame: Path<u32>) -> HttpResult<Json<Moment>> {
    moment(session, frame, Json(TrackSelection::default())).await
}

async fn image(
    State(session): SharedState,
    Path(number): Path<usize>,
) -> HttpResult<impl IntoResponse> {
    let index = number.checked_sub(1).ok_or(StatusCode::NOT_FOUND)?;
    let frame = session.state.borrow().frames.get(index).cloned().unwrap_or_default();
    let Some(png) = run_blocking(move || frame.image?.png().ok()).await? else {
        if frame.is_fresh {
            session.has_lost_image.store(true, Relaxed);
        }
        return Err(StatusCode::NOT_FOUND);
    };
    Ok(([(header::CONTENT_TYPE, "image/png")], png))
}

/// The answer to a question about a picture, or else the reason why there is none.
type SpaceResult<T> = HttpResult<Result<T, (StatusCode, String)>>;

fn unanswerable(error: Diagnostic) -> (StatusCode, String) {
    (StatusCode::UNPROCESSABLE_ENTITY, error.to_line())
}

async fn guides(
    State(session): SharedState,
    Json(picture): Json<PictureName>,
) -> SpaceResult<Json<Guides>> {
    let shown = shown_animation(&session)?;
    let guides =
        run_blocking(move || space::guides(&ShownScene::of(picture, &shown, &session)?)).await?;
    Ok(guides.map(Json).map_err(unanswerable))
}

async fn pick(
    State(session): SharedState,
    Json(ray): Json<PickRequest>,
) -> SpaceResult<Json<Option<Picked>>> {
    let shown = shown_animation(&session)?;
    let picked =
        run_blocking(move || space::pick(&ShownScene::of(ray.picture, &shown, &session)?, &ray))
            .await?;
    Ok(picked.map(Json).map_err(unanswerable))
}

async fn draft_of_view(
    State(session): SharedState,
    Json(request): Json<ViewRequest>,
) -> SpaceResult<Vec<u8>> {
    let png = run_blocking(move || space::render_draft(&request, &session)).await?;
    Ok(png.map_err(|error| unanswerable(Diagnostic::from(&error))))
}

async fn sound(State(session): SharedState) -> HttpResult<impl IntoResponse> {
    let shown = shown_animation(&session)?;
    let ffmpeg = session.options.loading.ffmpeg.clone();
    let wav = run_blocking(move || soundtrack(&shown.film, ffmpeg.as_deref())).await?;
    let messages = match &wav {
        Ok(_) => Vec::new(),
        Err(error) => explain_missing_sound(error),
    };
    session.update(|state| state.sound_messages = messages);

    let wav = wav.map_err(|_| StatusCode::NOT_FOUND)?;
    Ok(([(header::CONTENT_TYPE, "audio/wav")], wav))
}

fn explain_missing_sound(error: &anyhow::Error) -> Vec<String> {
    match error.downcast_ref::<Report>() {
        Some(report) => report.plain_texts(),
        None => {
            Report::from(Diagnostic::from(error).into_warning("there is no sound")).plain_texts()
        }
    }
}

async fn set_playhead(State(session): SharedState, Json(playhead): Json<Playhead>) -> StatusCode {
    lock(&session.playheads).set(playhead);
    StatusCode::NO_CONTENT
}

/// Sets the playhead of a client that does not name itself.
async fn rest_on_frame(session: SharedState, Path(frame): Path<u32>) -> StatusCode {
    set_playhead(session, Json(Playhead { page: String::new(), frame, playing: false })).await
}

async fn ask_for_full_quality(State(session): SharedState, Path(frame): Path<u32>) -> StatusCode {
    *lock(&session.wanted_in_full) = Some(Frame(frame));
    StatusCode::NO_CONTENT
}

async fn edit(
    State(session): SharedState,
    headers: HeaderMap,
    Json(request): Json<EditRequest>,
) -> HttpResult<(StatusCode, Json<EditAnswer>)> {
    if let Err(reason) = access::check_writer(&headers, session.options.secret.as_ref()) {
        return Ok(refusal(StatusCode::FORBIDDEN, reason));
    }
    Ok(match run_blocking(move || editing::apply(&request, &session)).await? {
        Ok(answer) => (StatusCode::OK, Json(answer)),
        Err(EditError::Conflict) => {
            refusal(StatusCode::CONFLICT, "the script has been changed elsewhere")
        }
        Err(EditError::Refused(reason)) => refusal(StatusCode::UNPROCESSABLE_ENTITY, &reason),
    })
}

fn refusal(status: StatusCode, reason: &str) -> (StatusCode, Json<EditAnswer>) {
    (status, Json(EditAnswer { refused: Some(reason.to_owned()), ..EditAnswer::default() }))
}

async fn proof(
    State(session): SharedState,
    Json(challenge): Json<Challenge>,
) -> HttpResult<Vec<u8>> {
    let secret = session.options.secret.as_ref().ok_or(StatusCode::NOT_FOUND)?;
    // Editing works even where the secret cannot be kept.
    drop(secret.keep());
    Ok(secret.proof(&challenge.nonce))
}
