//! Turns planned frames into products, and joins those that would be the same.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use index_vec::IndexVec;

use super::frames::{BlurSample, FramePlan};
use super::light::SharedLight;
use super::patches::{MaskPlan, PatchPlan, PlatePlan};
use crate::project::{ShotFrame, ShotSourceId};
use crate::render::key::hash_of_numbers;
use crate::render::product::{
    Location, PatchInputs, Product, ProductId, Purpose, Recipe, Technique,
};
use crate::render::sweep::Sweep;

/// Collects products. Each is added after its inputs.
#[derive(Default)]
pub struct ProductGraph<'a> {
    pub products: IndexVec<ProductId, Product>,
    known: HashMap<Identity<'a>, ProductId>,
}

/// Products that agree in this are one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Identity<'a> {
    /// An image that any shot may share whose scene runs in the same folder. The folder counts,
    /// because a computed name could lead to another file elsewhere.
    SharedImage(u128, &'a Path),
    /// An image of a scene that passes state, which each source must render for itself.
    OwnImage(u128, ShotSourceId),
    BlurSample(u128, ShotSourceId),
    Light(u128, ShotSourceId),
    PatchInput(u128, ShotSourceId),
}

/// The render of one sample, which is either a sharp frame or a moment of a blurred one.
struct SampleRender {
    source: ShotSourceId,
    sample: BlurSample,
    technique: Technique,
    inputs: Vec<ProductId>,
}

impl SampleRender {
    fn into_product(self, purpose: Purpose, output: Location) -> Product {
        let Self { source, sample, technique, inputs } = self;
        let recipe = Recipe::Render { source, moment: sample.moment, purpose, technique };
        Product { recipe, hash: sample.hash, inputs, outputs: vec![output] }
    }
}

impl<'a> ProductGraph<'a> {
    /// Adds a frame's image, with whatever it is made from.
    pub fn add_image(
        &mut self,
        image: ShotFrame,
        planned: &'a FramePlan,
        patches: Option<&PatchPlan>,
    ) -> ProductId {
        let setup = &planned.setup;
        let identity = if setup.effects.passes_state() {
            Identity::OwnImage(planned.hash, image.source)
        } else {
            Identity::SharedImage(planned.hash, &setup.options().library.working_folder)
        };
        if let Some(id) = self.add_output(identity, Location::Image(image)) {
            return id;
        }

        let light = match &planned.light {
            Some(light) => self.add_light(image.source, light),
            None => Vec::new(),
        };
        let mut renders = Vec::new();
        for sample in &planned.samples {
            let mask = patches.and_then(|patches| patches.mask_for(planned, sample.hash));
            renders.push(self.render_of(image, sample, &light, mask));
        }

        let product = if planned.is_blurred() {
            let counts = planned.samples.iter().map(|sample| sample.count).collect();
            let inputs = renders.into_iter().map(|render| self.add_sample(image, render)).collect();
            let recipe = Recipe::AverageSamples { counts };
            Product { recipe, hash: planned.hash, inputs, outputs: vec![Location::Image(image)] }
        } else {
            renders.remove(0).into_product(Purpose::Frame, Location::Image(image))
        };
        self.add_known(identity, product)
    }

    /// Adds a product that is made afresh on every run, since it has no place for a stamp that
    /// could prove it up to date.
    pub fn add_unstamped(
        &mut self,
        recipe: Recipe,
        inputs: Vec<ProductId>,
        output: Location,
    ) -> ProductId {
        let hash = hash_of_numbers(b"inputs", inputs.iter().map(|&id| self.products[id].hash));
        self.products.push(Product { recipe, hash, inputs, outputs: vec![output] })
    }

    /// Adds what the render of one sample needs, besides its `light`.
    fn render_of(
        &mut self,
        image: ShotFrame,
        sample: &BlurSample,
        light: &[ProductId],
        mask: Option<&MaskPlan>,
    ) -> SampleRender {
        let source = image.source;
        let mut inputs = light.to_vec();
        let mut technique = Technique::Plain;
        if let Some(world) = sample.world {
            technique = Technique::View { world };
        } else if let Some(planned) = mask {
            let patch = self.add_mask_and_plate(source, planned);
            inputs.extend([patch.mask, patch.plate]);
            technique = Technique::Patch(patch);
        }
        SampleRender { source, sample: *sample, technique, inputs }
    }

    fn add_sample(&mut self, image: ShotFrame, render: SampleRender) -> ProductId {
        let identity = Identity::BlurSample(render.sample.hash, image.source);
        let location = Location::BlurSample(image);
        match self.add_output(identity, location.clone()) {
            Some(id) => id,
            None => self.add_known(identity, render.into_product(Purpose::BlurSample, location)),
        }
    }

    fn add_mask_and_plate(&mut self, source: ShotSourceId, mask: &MaskPlan) -> PatchInputs {
        let PlatePlan { probe, bare, whole } = &*mask.plate;
        let probe = self.add_stand_ins(source, Purpose::Probe, probe, Vec::new());
        let plate = self.add_stand_ins(source, Purpose::Plate, bare, vec![probe]);
        let outer = self.add_stand_ins(source, Purpose::Mask, whole, vec![probe]);
        let mask = self.add_stand_ins(source, Purpose::Mask, &mask.sweep, vec![probe, outer]);
        PatchInputs { mask, plate }
    }

    fn add_stand_ins(
        &mut self,
        source: ShotSourceId,
        purpose: Purpose,
        sweep: &Arc<Sweep>,
        inputs: Vec<ProductId>,
    ) -> ProductId {
        let hash = hash_of_numbers(b"purpose", [sweep.hash, purpose as u128]);
        let identity = Identity::PatchInput(hash, source);
        if let Some(&id) = self.known.get(&identity) {
            return id;
        }

        let technique = Technique::StandIns(Arc::clone(sweep));
        let recipe = Recipe::Render { source, moment: sweep.any_moment, purpose, technique };
        let outputs = vec![Location::PatchInput(source)];
        self.add_known(identity, Product { recipe, hash, inputs, outputs })
    }

    /// Returns the photons and the radiosity, or the one of them that the scene has.
    fn add_light(&mut self, source: ShotSourceId, light: &SharedLight) -> Vec<ProductId> {
        let mut products = Vec::new();
        if light.has_photons {
            products.push(self.add_photons(source, light));
        }
        if light.has_radiosity {
            products.push(self.add_radiosity(source, light, products.first().copied()));
        }
        products
    }

    fn add_photons(&mut self, source: ShotSourceId, light: &SharedLight) -> ProductId {
        let identity = Identity::Light(light.world_hash, source);
        if let Some(&id) = self.known.get(&identity) {
            return id;
        }
        let product = Product {
            recipe: Recipe::Render {
                source,
                moment: light.views[0].moment,
                purpose: Purpose::Photons,
                technique: Technique::Plain,
            },
            hash: light.world_hash,
            inputs: Vec::new(),
            outputs: vec![Location::SavedLight(source)],
        };
        self.add_known(identity, product)
    }

    /// Each view has only one thread. So that more cores can help, the views come in waves of 1, 2,
    /// 4 and 8, and each view loads the samples of the waves before its own.
    fn add_radiosity(
        &mut self,
        source: ShotSourceId,
        light: &SharedLight,
        photons: Option<ProductId>,
    ) -> ProductId {
        let identity = Identity::Light(light.hash, source);
        if let Some(&id) = self.known.get(&identity) {
            return id;
        }

        let mut views: Vec<ProductId> = Vec::new();
        for (index, view) in light.views.iter().enumerate() {
            let wave_start = (1 << (index + 1).ilog2()) - 1;
            let earlier_waves = views[..wave_start].iter().copied();
            views.push(self.products.push(Product {
                recipe: Recipe::Render {
                    source,
                    moment: view.moment,
                    purpose: Purpose::RadiosityView,
                    technique: Technique::Plain,
                },
                hash: hash_of_numbers(b"view", [light.hash, view.hash]),
                inputs: photons.into_iter().chain(earlier_waves).collect(),
                outputs: vec![Location::PartialLight(source)],
            }));
        }
        let product = Product {
            recipe: Recipe::JoinRadiosity,
            hash: light.hash,
            inputs: views,
            outputs: vec![Location::SavedLight(source)],
        };
        self.add_known(identity, product)
    }

    /// Gives one more location to a product that is there already, if there is one.
    fn add_output(&mut self, identity: Identity<'a>, location: Location) -> Option<ProductId> {
        let id = *self.known.get(&identity)?;
        self.products[id].outputs.push(location);
        Some(id)
    }

    fn add_known(&mut self, identity: Identity<'a>, product: Product) -> ProductId {
        let id = self.products.push(product);
        self.known.insert(identity, id);
        id
    }
}
