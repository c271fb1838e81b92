//! The plan of a render: a graph of every product that it could need.
//!
//! A plan is worked out from the film and the settings alone. It does not look at what is on disk
//! already, so every shard, Slurm task and preview of the same frames has the same products.

mod advice;
mod frames;
mod graph;
mod light;
mod obstacles;
mod patches;
mod reuse_advice;
mod views;
mod worlds;

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;

use anyhow::Result;
use index_vec::IndexVec;

use super::deliverables::Deliverables;
use super::key::ProductKey;
use super::product::{Location, Product, ProductId, Recipe};
use super::settings::RenderSettings;
use super::setup::RenderSetup;
use crate::diagnostic::Report;
use crate::frames::Frame;
use crate::output::{Output, Production};
use crate::programs::Povray;
use crate::project::{Film, SIDE_FOLDER, ShotFrame, ShotSourceId};
pub use advice::notes;
pub use frames::SourcePlan;
use graph::ProductGraph;
pub use reuse_advice::reuse_advice;

/// All that a render is planned from, besides the film.
#[derive(Clone)]
pub struct PlanOptions {
    pub povray: Arc<Povray>,
    pub settings: RenderSettings,
    pub deliverables: Deliverables,
}

pub struct Plan {
    /// What was asked for, with any earlier frames that those frames depend on.
    pub production: Production,
    pub options: PlanOptions,
    /// The number that marks the images which no other run may use.
    pub run_id: u64,
    pub sources: IndexVec<ShotSourceId, SourcePlan>,
    pub products: IndexVec<ProductId, Product>,
    /// The products that are frames' images, in order.
    pub images: Vec<ProductId>,
    pub soundtrack: Option<ProductId>,
    /// The sheet and the video, as far as they are wanted.
    pub deliverables: Vec<ProductId>,
    product_by_image: HashMap<ShotFrame, ProductId>,
}

/// A number that no other run will share.
pub fn fresh_run_id() -> u64 {
    RandomState::new().hash_one(std::process::id())
}

impl Plan {
    pub fn new(mut production: Production, options: PlanOptions, run_id: u64) -> Result<Self> {
        let settings = options.settings.for_film(&production.film);
        let mut sources = IndexVec::new();
        for output in &mut production.outputs {
            sources.push(plan_source(output, &options.povray, &settings)?);
        }

        let mut graph = ProductGraph::default();
        let mut product_by_image = HashMap::new();
        for (source, planned) in sources.iter_enumerated() {
            for (&frame, frame_plan) in &planned.frames {
                let image = ShotFrame { source, frame };
                product_by_image
                    .insert(image, graph.add_image(image, frame_plan, planned.patches.as_ref()));
            }
        }
        let mut images: Vec<ProductId> = product_by_image.values().copied().collect();
        images.sort();
        images.dedup();

        let wanted = &options.deliverables;
        let mut soundtrack = None;
        if wanted.needs_sound(&production.film) {
            soundtrack =
                Some(graph.add_unstamped(Recipe::MixSound, Vec::new(), Location::Soundtrack));
        }
        let mut deliverables = Vec::new();
        if let Some(path) = &wanted.sheet {
            let location = Location::Named(path.clone());
            deliverables.push(graph.add_unstamped(Recipe::DrawSheet, images.clone(), location));
        }
        let mut videos =
            wanted.videos.iter().map(|video| Location::Named(video.target.path.clone()));
        if let Some(first) = videos.next() {
            let inputs = images.iter().copied().chain(soundtrack).collect();
            let product = graph.add_unstamped(Recipe::EncodeVideos, inputs, first);
            graph.products[product].outputs.extend(videos);
            deliverables.push(product);
        }

        let products = graph.products;
        Ok(Self {
            production,
            options,
            run_id,
            sources,
            products,
            images,
            soundtrack,
            deliverables,
            product_by_image,
        })
    }

    pub fn film(&self) -> &Arc<Film> {
        &self.production.film
    }

    pub fn setup(&self, source: ShotSourceId) -> &Arc<RenderSetup> {
        &self.sources[source].setup
    }

    /// The setup that a planned frame is rendered with.
    pub fn setup_of(&self, image: ShotFrame) -> &Arc<RenderSetup> {
        &self.sources[image.source].frames[&image.frame].setup
    }

    /// The setup of the scene that povray renders a product from.
    pub fn setup_for(&self, product: ProductId) -> &Arc<RenderSetup> {
        match self.products[product].outputs[0] {
            Location::Image(image) | Location::BlurSample(image) => self.setup_of(image),
            Location::SavedLight(source)
            | Location::PartialLight(source)
            | Location::PatchInput(source) => self.setup(source),
            Location::Soundtrack | Location::Named(_) => unreachable!("these come from no scene"),
        }
    }

    /// The product that is a frame's image, if the frame is planned.
    pub fn product_of(&self, image: ShotFrame) -> Option<ProductId> {
        self.product_by_image.get(&image).copied()
    }

    pub fn key_of(&self, image: ShotFrame) -> ProductKey {
        self.sources[image.source].key(image.frame)
    }
}

fn plan_source(
    output: &mut Output,
    povray: &Arc<Povray>,
    settings: &RenderSettings,
) -> Result<SourcePlan> {
    let project = Arc::clone(&output.project);
    let mut effects = project.effects();
    let mut side_folder = None;
    // The preview writes no frames, and its images are nowhere that a scene would look.
    if !settings.is_preview {
        effects.reads_earlier_frames |=
            output.may_read_images_in(&output.folder, settings.format.extension());
        side_folder = Some(output.folder.join(SIDE_FOLDER));
    }
    if effects.reads_earlier_frames {
        add_earlier_frames(output)?;
    }
    let setup =
        RenderSetup::new(project, effects, Arc::clone(povray), settings.clone(), side_folder);
    Ok(SourcePlan::new(setup, &output.frames))
}

/// Widens an output to every frame up to its last, and checks the frames that this adds.
fn add_earlier_frames(output: &mut Output) -> Result<(), Report> {
    let Some(&last) = output.frames.last() else { return Ok(()) };
    if output.frames.len() == last.0 as usize {
        return Ok(());
    }
    output.frames = (1..=last.0).map(Frame).collect();
    let mut report = Report::default();
    output.project.audit(&output.frames, &mut report);
    if report.errors > 0 { Err(report) } else { Ok(()) }
}
