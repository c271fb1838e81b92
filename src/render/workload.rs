//! What a render has to do, which it can tell before it starts.

use super::explain::{Reason, explain};
use super::scheduler::Scheduler;
use super::staleness::StaleProduct;
use crate::output::Production;

pub struct Workload<'a> {
    pub production: &'a Production,
    /// How many images have to be rendered. Identical frames count once.
    pub renders: usize,
    /// How many moments povray has to render for those of them that are blurred.
    pub blur_samples: usize,
    /// How many photon maps and files of radiosity have to be gathered first.
    pub saved_lights: usize,
    pub reasons: Vec<Reason>,
}

impl<'a> Workload<'a> {
    /// The work of a scheduler that has just been asked for the images, of which these are `stale`.
    pub(super) fn of(scheduler: &'a Scheduler, stale: &[StaleProduct]) -> Self {
        let plan = &scheduler.store().plan;
        let mut blur_samples = 0;
        let mut saved_lights = 0;
        for (id, product) in plan.products.iter_enumerated() {
            if scheduler.is_pending(id) {
                blur_samples += usize::from(product.is_blur_sample());
                saved_lights += usize::from(product.is_saved_light());
            }
        }
        Self {
            production: &plan.production,
            renders: stale.len(),
            blur_samples,
            saved_lights,
            reasons: explain(plan, stale),
        }
    }

    /// A line for each reason, with the frames that it holds for.
    pub fn explanation(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for reason in &self.reasons {
            let frames = self.production.film.describe(reason.images.iter().copied());
            lines.push(format!("{frames}: {}", reason.text));
        }
        lines
    }
}
