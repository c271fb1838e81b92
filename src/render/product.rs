//! A product is anything that a render makes: an image, saved light, sound, a sheet or a video.

use std::path::PathBuf;
use std::sync::Arc;

use super::sweep::Sweep;
use crate::frames::Moment;
use crate::project::{ShotFrame, ShotSourceId};

index_vec::define_index_type! {
    /// A product's place in its plan. It comes after those of its inputs, and frames keep their order.
    pub struct ProductId = u32;
}

/// One node of a plan's graph.
pub struct Product {
    pub recipe: Recipe,
    /// The hash of all that decides it but POV-Ray's version, with which it makes the key.
    pub hash: u128,
    /// The products that must be there before it can be made.
    pub inputs: Vec<ProductId>,
    /// Where it goes. Identical frames are one product, with a location for each.
    pub outputs: Vec<Location>,
}

/// How a product is made from its inputs.
pub enum Recipe {
    /// povray renders a moment of a scene. Any inputs are saved light, or serve its technique.
    Render {
        source: ShotSourceId,
        moment: Moment,
        purpose: Purpose,
        technique: Technique,
    },
    /// A blurred frame is the mean of its inputs, each of which stands for this many moments.
    AverageSamples {
        counts: Vec<u32>,
    },
    /// Saved radiosity is all the samples that its inputs gathered.
    JoinRadiosity,
    MixSound,
    DrawSheet,
    /// All the videos are one product, so that each picture is finished only once.
    EncodeVideos,
}

/// What povray is run for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The image of a sharp frame.
    Frame,
    /// One of the images that are averaged into a blurred frame.
    BlurSample,
    /// The photon map.
    Photons,
    /// The radiosity samples that one view adds to those that it loads.
    RadiosityView,
    /// A small, quick mask, which shows whether the real ones would pay.
    Probe,
    /// The blocks that the moving parts can reach during some moments. It is sought only within
    /// any outer mask that is among its inputs.
    Mask,
    /// The image of a scene without its moving parts.
    Plate,
}

/// How a render gets by with less work than a plain one.
#[derive(Clone)]
pub enum Technique {
    Plain,
    /// It shares one parse with other views of the world that has this hash.
    View {
        world: u128,
    },
    /// It traces only the blocks in a mask, and takes the rest from a plate. Both are among its
    /// inputs, but it does without them if they would not pay.
    Patch(PatchInputs),
    /// Stand-ins take the place of the scene's moving parts.
    StandIns(Arc<Sweep>),
}

#[derive(Clone, Copy)]
pub struct PatchInputs {
    pub mask: ProductId,
    pub plate: ProductId,
}

/// A place for a product. The store turns it into a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    /// The image of a frame.
    Image(ShotFrame),
    /// Among the blur samples that are kept until this frame has its image.
    BlurSample(ShotFrame),
    /// Among a source's saved light, which other runs share.
    SavedLight(ShotSourceId),
    /// Among the parts of a source's saved light, which last only as long as the run.
    PartialLight(ShotSourceId),
    /// Among what a source's patches are made with, which lasts only as long as the run.
    PatchInput(ShotSourceId),
    /// The mixed sound, which lasts only as long as the run.
    Soundtrack,
    /// A file that the user has named.
    Named(PathBuf),
}

impl Purpose {
    pub fn gathers_light(self) -> bool {
        matches!(self, Self::Photons | Self::RadiosityView)
    }

    pub fn prepares_patches(self) -> bool {
        matches!(self, Self::Probe | Self::Mask | Self::Plate)
    }

    /// Whether it gives what a frame shows, and so is the render that the user hears about.
    pub fn is_seen(self) -> bool {
        matches!(self, Self::Frame | Self::BlurSample)
    }
}

impl Product {
    /// The frames whose image this is, in order.
    pub fn images(&self) -> impl Iterator<Item = ShotFrame> {
        self.outputs.iter().filter_map(|location| match location {
            Location::Image(image) => Some(*image),
            _ => None,
        })
    }

    pub fn gathers_light(&self) -> bool {
        matches!(self.recipe, Recipe::Render { purpose, .. } if purpose.gathers_light())
    }

    /// Its mask and its plate, if it may be rendered as a patch.
    pub fn patch_inputs(&self) -> Option<PatchInputs> {
        match self.recipe {
            Recipe::Render { technique: Technique::Patch(inputs), .. } => Some(inputs),
            _ => None,
        }
    }

    pub fn prepares_patches(&self) -> bool {
        matches!(self.recipe, Recipe::Render { purpose, .. } if purpose.prepares_patches())
    }

    pub fn is_blur_sample(&self) -> bool {
        matches!(self.recipe, Recipe::Render { purpose: Purpose::BlurSample, .. })
    }

    pub fn is_photons(&self) -> bool {
        matches!(self.recipe, Recipe::Render { purpose: Purpose::Photons, .. })
    }

    /// Whether other runs may want it too, so that only one of them should make it.
    pub fn is_saved_light(&self) -> bool {
        matches!(self.outputs[..], [Location::SavedLight(_)])
    }
}
