//! Decides, as a render goes, which images are traced only where their moving parts can reach.
//!
//! Such an image is the same as a whole one. So a probe, a mask or a plate that would not pay, or
//! that fails, counts as made all the same, and its images are then traced whole.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use anyhow::Result;

use super::states::ProductStates;
use crate::picture::Picture;
use crate::project::ShotFrame;
use crate::render::blocks::{BLOCK, BlockMask};
use crate::render::observer::Observer;
use crate::render::plan::Plan;
use crate::render::product::{PatchInputs, Product, ProductId, Purpose, Recipe, Technique};
use crate::render::runner::Rendering;
use crate::render::store::stamp::Record;
use crate::render::store::{Content, Store};
use crate::render::sweep::{Estimate, FEWEST_FOR_MASK, PROBE_SCALE, fewest_for_probe};

/// An image that needs more of its blocks than this is not worth laying over a plate.
const LARGEST_SHARE: f64 = 0.9;

/// What has come of the probes, the masks and the plates so far.
#[derive(Default)]
pub struct Patches {
    /// The probes whose masks will pay, and the masks and plates that povray has rendered.
    usable: HashSet<ProductId>,
    masks: HashMap<ProductId, Arc<BlockMask>>,
}

/// The masks and the plates that too few of these stale `products` would use.
pub fn unprofitable_inputs(plan: &Plan, products: &[ProductId]) -> HashSet<ProductId> {
    let mut users_by_mask: HashMap<ProductId, usize> = HashMap::new();
    let mut plate_by_mask = HashMap::new();
    for &id in products {
        if let Some(PatchInputs { mask, plate }) = plan.products[id].patch_inputs() {
            *users_by_mask.entry(mask).or_default() += 1;
            plate_by_mask.insert(mask, plate);
        }
    }

    let mut users_by_plate: HashMap<ProductId, usize> = HashMap::new();
    for (mask, &users) in &users_by_mask {
        let total = users_by_plate.entry(plate_by_mask[mask]).or_default();
        if users >= FEWEST_FOR_MASK {
            *total += users;
        }
    }

    let mut unprofitable = HashSet::new();
    for (plate, users) in users_by_plate {
        if users < fewest_for_probe(plan.setup_for(plate)) {
            unprofitable.insert(plate);
        }
    }
    for (mask, users) in users_by_mask {
        if users < FEWEST_FOR_MASK || unprofitable.contains(&plate_by_mask[&mask]) {
            unprofitable.insert(mask);
        }
    }
    unprofitable
}

impl Patches {
    /// Whether a product is a mask or a plate that its probe or its outer mask has ruled out.
    pub fn rules_out(&self, plan: &Plan, id: ProductId) -> bool {
        let product = &plan.products[id];
        product.prepares_patches()
            && product.inputs.iter().any(|input| !self.usable.contains(input))
    }

    /// The blocks that a product needs traced, unless it needs them all.
    pub fn blocks_for(&self, product: &Product) -> Option<Arc<BlockMask>> {
        let has_plate =
            product.patch_inputs().is_some_and(|inputs| self.usable.contains(&inputs.plate));
        if !has_plate && !product.prepares_patches() {
            return None;
        }
        product.inputs.iter().find_map(|input| self.masks.get(input)).cloned()
    }

    /// Takes in the rendering of a probe, a mask or a plate, whether or not it has an image.
    pub fn take_in(
        &mut self,
        store: &Store,
        states: &ProductStates,
        rendering: Rendering,
        observer: &dyn Observer,
    ) -> Result<()> {
        let id = rendering.product;
        let product = &store.plan.products[id];
        let Recipe::Render { purpose, .. } = product.recipe else { return Ok(()) };
        match (purpose, &rendering.image) {
            (Purpose::Probe, _) => self.judge_probe(&store.plan, states, &rendering, observer)?,
            (Purpose::Mask, Some(image)) => {
                let blocks = BlockMask::of(&Picture::decode(image)?, BLOCK);
                if blocks.share() <= LARGEST_SHARE {
                    self.masks.insert(id, Arc::new(blocks));
                }
                self.usable.insert(id);
            }
            (Purpose::Plate, Some(image)) => {
                let content = Content { bytes: image.clone(), record: Record::default() };
                store.put(product, &product.outputs, &content)?;
                self.usable.insert(id);
            }
            _ => {}
        }
        Ok(())
    }

    fn judge_probe(
        &mut self,
        plan: &Plan,
        states: &ProductStates,
        rendering: &Rendering,
        observer: &dyn Observer,
    ) -> Result<()> {
        let frames = describe_frames(plan, rendering.product);
        let Some(image) = &rendering.image else {
            observer.status(&format!(
                "No pixels are reused for {frames}, because a moving object has no bounds, or \
                 POV-Ray could not draw the box around it"
            ));
            return Ok(());
        };

        let picture = Picture::decode(image)?;
        let mut estimate = Estimate {
            images: 0,
            masks: 0,
            pixels: picture.layout.width * picture.layout.height * PROBE_SCALE * PROBE_SCALE,
            share: BlockMask::of(&picture, BLOCK / PROBE_SCALE).share(),
            times: rendering.times,
        };
        for &dependent in states.dependents(rendering.product) {
            let users = count_mask_users(plan, states, dependent);
            if users > 0 {
                estimate.images += users;
                estimate.masks += 1;
            }
        }

        if let Some(reason) = estimate.objection() {
            observer.status(&format!("No pixels are reused for {frames}, because {reason}"));
        } else {
            let percent = (100.0 * estimate.share).round();
            observer.status(&format!("Tracing about {percent}% of each image, for {frames}"));
            self.usable.insert(rendering.product);
        }
        Ok(())
    }
}

/// How many of the wanted images have this product as their mask.
fn count_mask_users(plan: &Plan, states: &ProductStates, mask: ProductId) -> usize {
    let dependents = states.dependents(mask).iter();
    let patches = dependents.filter_map(|&image| plan.products[image].patch_inputs());
    patches.filter(|inputs| inputs.mask == mask).count()
}

/// The frames that a probe is made for.
fn describe_frames(plan: &Plan, probe: ProductId) -> String {
    let Recipe::Render { source, technique: Technique::StandIns(ref sweep), .. } =
        plan.products[probe].recipe
    else {
        unreachable!("a probe has stand-ins")
    };
    plan.film().describe(sweep.frames.iter().map(|&frame| ShotFrame { source, frame }))
}
