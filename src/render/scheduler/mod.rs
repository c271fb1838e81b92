//! Brings a plan's products up to date, each after its inputs.
//!
//! A render, a Slurm task and the preview all drive a [`Scheduler`] in the same way. They say which
//! products they [want](Scheduler::want), and then call [`Scheduler::collect`] and
//! [`Scheduler::start_jobs`] in turn until it is idle. It never waits for povray.

mod file_check;
mod patches;
mod renderings;
mod states;

use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::mem;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use index_vec::{IndexVec, index_vec};

use super::observer::Observer;
use super::product::{ProductId, Recipe};
use super::recipes;
use super::runner::{Job, JobQueue, Runner};
use super::staleness::{Reuse, StaleProduct, copy_or_find_stale};
use super::store::Store;
use crate::diagnostic::Report;
use crate::project::ShotFrame;
pub use file_check::FileChanged;
use file_check::FileCheck;
use patches::{Patches, unprofitable_inputs};
use renderings::{check_files, show_debug, store_rendering, wanted_locations};
use states::{ProductState, ProductStates};

/// Identical frames whose image has been made, or has failed.
pub struct Finished {
    pub images: Vec<ShotFrame>,
    /// The product whose render failed, if one did. The reason is in [`Scheduler::report`].
    pub failure: Option<ProductId>,
}

pub struct Scheduler {
    /// This is first, so that its processes stop before the store's folders go.
    runner: Box<dyn Runner>,
    store: Arc<Store>,
    states: ProductStates,
    queue: JobQueue,
    is_queue_sorted: bool,
    /// Jobs of a lower rank start first.
    ranks: IndexVec<ProductId, usize>,
    /// The products that kf can now make by itself.
    ready: BTreeSet<ProductId>,
    /// The saved light that another run may be making. It is not started until it is claimed.
    unclaimed: Vec<ProductId>,
    claims: HashMap<ProductId, File>,
    /// After a failure, no product past this one is made.
    last_wanted: Option<ProductId>,
    /// In a rough cut, the only images that there are.
    stand_ins: Option<BTreeSet<ShotFrame>>,
    files: FileCheck,
    patches: Patches,
}

impl Scheduler {
    pub fn new(store: Arc<Store>, runner: Box<dyn Runner>) -> Self {
        let count = store.plan.products.len();
        Self {
            runner,
            store,
            states: ProductStates::new(count),
            queue: JobQueue::default(),
            is_queue_sorted: true,
            ranks: index_vec![0; count],
            ready: BTreeSet::new(),
            unclaimed: Vec::new(),
            claims: HashMap::new(),
            last_wanted: None,
            stand_ins: None,
            files: FileCheck::default(),
            patches: Patches::default(),
        }
    }

    pub fn store(&self) -> &Arc<Store> {
        &self.store
    }

    /// Schedules those of `products` that are stale, with the stale inputs of those in turn, and
    /// returns the former.
    pub fn want(&mut self, products: &[ProductId], reuse: Reuse) -> Result<Vec<StaleProduct>> {
        let mut unexamined = products.to_vec();
        unexamined.retain(|&id| self.states.get(id) == ProductState::Unexamined);
        unexamined.sort();
        unexamined.dedup();
        let is_wanted = wanted_locations(&self.store, &self.states);
        let stale = copy_or_find_stale(&self.store, &unexamined, reuse, &is_wanted)?;
        drop(is_wanted);

        for id in unexamined {
            self.states.set(id, ProductState::Fresh);
        }
        let mut own = Vec::new();
        for product in &stale {
            self.states.set(product.id, ProductState::Pending);
            if self.store.plan.products[product.id].is_saved_light() {
                self.unclaimed.push(product.id);
            } else {
                own.push(product.id);
            }
        }
        self.schedule(&own, reuse)?;
        Ok(stale)
    }

    /// Wants those of a few `products` that would otherwise wait for a mask. Wanted by themselves,
    /// they are too few to have one.
    pub fn want_without_waiting(&mut self, products: &[ProductId]) -> Result<()> {
        let mut patches = products.to_vec();
        patches.retain(|&id| self.store.plan.products[id].patch_inputs().is_some());
        self.want(&patches, Reuse::WhatIsFresh).map(drop)
    }

    /// Wants the inputs of some pending products, and has each wait for those that it lacks. This and
    /// [`Self::want`] call each other, once for each level of the graph. `reuse` holds for blur
    /// samples, since they are parts of their images, but saved light is always reused.
    fn schedule(&mut self, products: &[ProductId], reuse: Reuse) -> Result<()> {
        let store = Arc::clone(&self.store);
        let unprofitable = unprofitable_inputs(&store.plan, products);
        let inputs = products.iter().flat_map(|&id| &store.plan.products[id].inputs);
        let (samples, others): (Vec<ProductId>, Vec<ProductId>) = inputs
            .filter(|input| !unprofitable.contains(input))
            .partition(|&&id| store.plan.products[id].is_blur_sample());
        if !samples.is_empty() {
            self.want(&samples, reuse)?;
        }
        if !others.is_empty() {
            self.want(&others, Reuse::WhatIsFresh)?;
        }
        for &id in products {
            let mut inputs = store.plan.products[id].inputs.clone();
            inputs.retain(|input| !unprofitable.contains(input));
            if inputs.iter().any(|&input| self.states.get(input) == ProductState::Failed) {
                // The images behind it were reported when that input failed.
                self.fail(id);
                continue;
            }
            self.states.add_inputs(id, &inputs);
            if self.states.is_ready(id) {
                self.enqueue(id);
            }
        }
        Ok(())
    }

    /// Takes the frames' images as they are, so that none is rendered for a sheet or a video. With
    /// `stand_ins`, the nearest of those is shown in place of each other image.
    pub fn render_no_images(&mut self, stand_ins: Option<BTreeSet<ShotFrame>>) {
        for &id in &self.store.plan.images {
            self.states.set(id, ProductState::Fresh);
        }
        self.stand_ins = stand_ins;
    }

    /// Takes up a product whose inputs are all there.
    fn enqueue(&mut self, id: ProductId) {
        if self.last_wanted.is_some_and(|last| id > last) {
            return;
        }
        if self.patches.rules_out(&self.store.plan, id) {
            self.finish(id);
            return;
        }

        let product = &self.store.plan.products[id];
        if let Recipe::Render { moment, purpose, ref technique, .. } = product.recipe {
            let technique = technique.clone();
            let setup = Arc::clone(self.store.plan.setup_for(id));
            let light = recipes::light_to_load(&self.store, product);
            let blocks = self.patches.blocks_for(product);
            let job = Job { product: id, setup, moment, purpose, light, technique, blocks };
            self.queue.jobs.push_back(job);
            self.is_queue_sorted = false;
        } else {
            self.ready.insert(id);
        }
    }

    /// Whether a product has yet to be made.
    pub fn is_pending(&self, product: ProductId) -> bool {
        self.states.get(product) == ProductState::Pending
    }

    /// Has the images of the lowest `rank` rendered first, with all that they need. A sequential
    /// scene keeps its own order.
    pub fn prioritize(&mut self, rank: impl Fn(ShotFrame) -> usize) {
        // Backwards, so that each product's dependents have their ranks already.
        for (id, product) in self.store.plan.products.iter_enumerated().rev() {
            if self.is_pending(id) {
                let of_dependents =
                    self.states.dependents(id).iter().map(|&other| self.ranks[other]);
                self.ranks[id] =
                    product.images().map(&rank).chain(of_dependents).min().unwrap_or(0);
            }
        }
        self.is_queue_sorted = false;
    }

    /// While this is set, one job at a time has the whole machine.
    pub fn set_exclusive(&mut self, is_exclusive: bool) {
        self.queue.is_exclusive = is_exclusive;
    }

    /// Starts as many jobs as the runner has room for.
    pub fn start_jobs(&mut self) -> Result<()> {
        if !mem::replace(&mut self.is_queue_sorted, true) {
            self.queue.jobs.make_contiguous().sort_by_cached_key(|job| {
                let is_sequential = job.policy().is_sequential;
                (if is_sequential { None } else { Some(self.ranks[job.product]) }, job.product)
            });
        }
        self.runner.start(&mut self.queue)
    }

    /// Pauses until it is worth calling [`Self::collect`] again.
    pub fn wait(&self) {
        self.runner.wait();
    }

    /// Stores what the runner has finished, and makes all that kf can then make by itself.
    pub fn collect(&mut self, observer: &dyn Observer) -> Result<Vec<Finished>> {
        let renderings = self.runner.collect(&mut self.queue)?;
        let all_reads = check_files(&self.store, &self.states, &mut self.files, &renderings)?;

        let mut finished = Vec::new();
        for (rendering, reads) in renderings.into_iter().zip(all_reads) {
            show_debug(&self.store, &rendering, observer);
            let id = rendering.product;
            if self.store.plan.products[id].prepares_patches() {
                self.patches.take_in(&self.store, &self.states, rendering, observer)?;
                self.finish(id);
            } else if rendering.image.is_some() {
                store_rendering(&self.store, &self.states, &mut self.files, rendering, reads)?;
                finished.extend(self.finish(id));
            } else {
                finished.push(self.fail(id));
            }
        }

        self.claim_light()?;
        while let Some(id) = self.ready.pop_first() {
            let product = &self.store.plan.products[id];
            recipes::make(&self.store, product, self.stand_ins.as_ref(), observer)?;
            finished.extend(self.finish(id));
        }
        Ok(finished)
    }

    /// Marks a product as made, and takes up those that waited for it. Returns news of an image.
    fn finish(&mut self, id: ProductId) -> Option<Finished> {
        self.claims.remove(&id);
        for ready in self.states.finish(id) {
            self.enqueue(ready);
        }
        let images: Vec<ShotFrame> = self.store.plan.products[id].images().collect();
        if images.is_empty() { None } else { Some(Finished { images, failure: None }) }
    }

    fn fail(&mut self, id: ProductId) -> Finished {
        let mut images = Vec::new();
        for failed in self.states.fail(id) {
            self.claims.remove(&failed);
            images.extend(self.store.plan.products[failed].images());
        }
        Finished { images, failure: Some(id) }
    }

    /// Takes up each saved light that no other run is making.
    fn claim_light(&mut self) -> Result<()> {
        let store = Arc::clone(&self.store);
        for id in mem::take(&mut self.unclaimed) {
            let Some(claim) = store.try_claim(&store.plan.products[id])? else {
                self.unclaimed.push(id);
                continue;
            };
            // The run that had the claim before may have made it.
            if copy_or_find_stale(&store, &[id], Reuse::WhatIsFresh, &|_| true)?.is_empty() {
                self.finish(id);
            } else {
                self.claims.insert(id, claim);
                self.schedule(&[id], Reuse::WhatIsFresh)?;
            }
        }
        Ok(())
    }

    /// Gives up on every product after this one, and on what has gone wrong with them.
    pub fn abandon_after(&mut self, product: ProductId) {
        let last = self.last_wanted.map_or(product, |earlier| earlier.min(product));
        self.last_wanted = Some(last);
        self.queue.jobs.retain(|job| job.product <= last);
        self.ready.retain(|&id| id <= last);
        self.unclaimed.retain(|&id| id <= last);
        self.runner.abandon_after(last);
    }

    pub fn is_idle(&self) -> bool {
        self.runner.is_idle()
            && self.queue.jobs.is_empty()
            && self.ready.is_empty()
            && self.unclaimed.is_empty()
    }

    /// Just after [`Self::start_jobs`], whether another kf is keeping every job from starting.
    pub fn is_locked_out(&self) -> bool {
        self.runner.is_idle() && !self.queue.jobs.is_empty()
    }

    /// Fails if a file of any scene with frames to show has changed. One shot may show the images of
    /// another, and is out of date once those have been rendered again.
    pub fn check_files_unchanged(&self) -> Result<(), FileChanged> {
        for source in &self.store.plan.sources {
            if !source.frames.is_empty() {
                self.files.check_unchanged(&source.setup)?;
            }
        }
        Ok(())
    }

    /// Whether a frame of this run has written the file.
    pub fn has_written(&self, path: &Path) -> bool {
        self.files.has_written(path)
    }

    /// What POV-Ray has had to say so far, and why any images will not be reused.
    pub fn report(&self) -> Report {
        let mut report = self.runner.messages();
        self.files.add_warnings(self.store.plan.film(), &mut report);
        report
    }
}
