//! Renders one frame from a viewpoint that the script does not have.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;
use std::{fs, thread};

use anyhow::{Context, Result, bail};

use super::shown_scene::ShownScene;
use crate::frames::Frame;
use crate::preview::protocol::ViewRequest;
use crate::preview::scheduling::schedule;
use crate::preview::state::PreviewSession;
use crate::preview::view::AnimationView;
use crate::process::TICK;
use crate::render::{RenderSettings, Silent};

/// The draft as a PNG file. It is given up as soon as another is asked for, or a save has loaded.
pub fn render_draft(request: &ViewRequest, session: &PreviewSession) -> Result<Vec<u8>> {
    let number = session.draft_requests.fetch_add(1, SeqCst) + 1;
    let revision = session.state.borrow().revision;
    let povray = session.find_povray()?;
    let mut options = session.loading_with(Some(&povray));
    options.binding.viewpoint = Some(request.viewpoint.camera());
    options.povray.shares_parses = false;
    let film = session.loader().film(&session.options.script, &options);
    let animation =
        AnimationView::new(Arc::new(film.context("the script does not load as it is now")?));
    let image = ShownScene::of(request.picture, &animation, session)?.image;

    let settings = RenderSettings {
        shares_parses: false,
        reuses_pixels: false,
        ..session.options.settings.clone()
    };
    let frames = vec![Frame(request.picture.frame)];
    let mut scheduler = schedule(&animation.film, frames, &povray, settings, session)?;
    while !scheduler.is_idle() {
        if session.draft_requests.load(SeqCst) != number
            || session.state.borrow().revision != revision
        {
            bail!("the view or the scene has changed");
        }
        scheduler.collect(&Silent)?;
        scheduler.start_jobs()?;
        thread::sleep(TICK);
    }
    fs::read(scheduler.store().image_path(image)).context("POV-Ray failed on this frame")
}
