//! Starts the rendering of some frames for the preview.

use std::sync::Arc;

use anyhow::Result;

use super::state::{PreviewSession, lock};
use crate::frames::Frame;
use crate::output::Production;
use crate::project::Film;
use crate::render::{
    self, Deliverables, PlanOptions, Pool, Povray, RenderSettings, Reuse, Scheduler,
};

/// A scheduler that wants the images of some frames.
pub fn schedule(
    film: &Arc<Film>,
    frames: Vec<Frame>,
    povray: &Arc<Povray>,
    settings: RenderSettings,
    session: &PreviewSession,
) -> Result<Scheduler> {
    let production = Production::new(Arc::clone(film), frames, session.options.out.clone(), None);
    let pool = Box::new(Pool::new(&settings));
    let options =
        PlanOptions { povray: Arc::clone(povray), settings, deliverables: Deliverables::default() };
    let mut scheduler = render::open(production, options, render::fresh_run_id(), pool)?;
    let store = Arc::clone(scheduler.store());
    let mut watched = Vec::new();
    for frame in lock(&session.playheads).priority().resting {
        if frame.0 <= film.timing().frames {
            let layers = film.layers(frame).into_iter();
            watched.extend(layers.filter_map(|layer| store.plan.product_of(layer.image)));
        }
    }
    scheduler.want_without_waiting(&watched)?;

    let images = store.plan.images.clone();
    scheduler.want(&images, Reuse::WhatIsFresh)?;
    Ok(scheduler)
}
