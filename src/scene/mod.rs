//! A scene as files of literal bytes with slots in them. Filled for a moment, they are a main
//! file and the side files that it includes.

mod bind;
mod edits;
mod filler;
mod link;
mod reports;
mod scale;

use std::collections::HashMap;
use std::sync::Arc;

use index_vec::IndexVec;

use crate::frames::Frame;
use crate::math::Precision;
use crate::pov::Outline;
use crate::source::{FileId, Source};
use crate::survey::{Finder, Survey};
use crate::timeline::Query;
pub use bind::{BindOptions, bind};
use edits::{Edits, Fill, FillId, Slot};
pub use filler::Filler;
pub use reports::read_report;

index_vec::define_index_type! { pub struct TemplateId = u32; }

/// The instant that one run of POV-Ray's parser shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// The frame that it belongs to, which gives `frame_number`.
    pub frame: Frame,
    /// In the script's frames.
    pub time: f64,
}

#[derive(Debug)]
pub struct Scene {
    /// The main file first.
    templates: IndexVec<TemplateId, Template>,
    /// Each is spelled once a moment, however many slots share it.
    fills: IndexVec<FillId, Fill>,
    /// What the script asked for, before the files were linked to each other.
    edits: Edits,
    precision: Precision,
}

#[derive(Debug)]
struct Template {
    source: Arc<Source>,
    /// In order, and apart from each other.
    slots: Vec<Slot>,
    /// The hash of all that is the same at every moment, in it and in the side files below it.
    identity: u128,
    /// The fills that may differ, likewise.
    varying: Vec<FillId>,
}

/// A scene with the checks that its frames need.
#[derive(Debug)]
pub struct Binding {
    pub scene: Scene,
    scales: Vec<scale::ScaleCheck>,
}

impl Scene {
    pub fn main(&self) -> &Arc<Source> {
        &self.templates[0].source
    }

    fn queries(&self) -> impl Iterator<Item = Query> {
        self.fills.iter().filter_map(Fill::query)
    }

    /// Finds what the scene reads at any moment.
    pub fn survey(&self, finder: &Arc<Finder>) -> Survey {
        let stencils: HashMap<FileId, Arc<Outline>> = self.edits.stencils().collect();
        Survey::new(Arc::clone(finder), Arc::clone(&stencils[&self.main().id]), stencils)
    }
}
