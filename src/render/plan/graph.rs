//! Turns planned frames into products, and joins those that would be the same.

use std::collections::HashMap;
use std::path::Path;

use index_vec::IndexVec;

use super::frames::{BlurSample, FramePlan};
use super::light::SharedLight;
use crate::project::{ShotFrame, ShotSourceId};
use crate::render::key::hash_of_numbers;
use crate::render::product::{Location, Product, ProductId, Purpose, Recipe, Technique};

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
}

impl<'a> ProductGraph<'a> {
    /// Adds a frame's image, with whatever it is made from.
    pub fn add_image(&mut self, image: ShotFrame, planned: &'a FramePlan) -> ProductId {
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
        let outputs = vec![Location::Image(image)];
        let product = if let [only] = planned.samples[..] {
            let recipe = Recipe::Render {
                source: image.source,
                moment: only.moment,
                purpose: Purpose::Frame,
                technique: only.technique(),
            };
            Product { recipe, hash: planned.hash, inputs: light, outputs }
        } else {
            let counts = planned.samples.iter().map(|sample| sample.count).collect();
            let samples = planned.samples.iter();
            let inputs = samples.map(|sample| self.add_sample(image, sample, &light)).collect();
            Product {
                recipe: Recipe::AverageSamples { counts },
                hash: planned.hash,
                inputs,
                outputs,
            }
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

    fn add_sample(
        &mut self,
        image: ShotFrame,
        sample: &BlurSample,
        light: &[ProductId],
    ) -> ProductId {
        let source = image.source;
        let identity = Identity::BlurSample(sample.hash, source);
        if let Some(id) = self.add_output(identity, Location::BlurSample(image)) {
            return id;
        }
        let product = Product {
            recipe: Recipe::Render {
                source,
                moment: sample.moment,
                purpose: Purpose::BlurSample,
                technique: sample.technique(),
            },
            hash: sample.hash,
            inputs: light.to_vec(),
            outputs: vec![Location::BlurSample(image)],
        };
        self.add_known(identity, product)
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
